//! Reads buffers and textures back from the GPU without blocking.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use image::Rgba32FImage;
use shadepad_sketch::error::{Error, Result};
use wgpu::{BufferUsages, CommandEncoder};

use super::gpu::Gpu;
use super::texture::{Texture, extent};

/// An image is read back in bands of at most this many bytes, as an adapter may limit buffers to 256 MiB.
const BAND_BYTES: u32 = 64 << 20;

pub(super) struct Readback {
    buffer: wgpu::Buffer,
    /// Present from a request until it is read. It is set when the mapping has succeeded or failed.
    arrival: Option<Arc<OnceLock<()>>>,
}

impl Readback {
    pub(super) fn idle(gpu: &Gpu, size: u64) -> Self {
        Self { buffer: gpu.buffer(size, BufferUsages::COPY_DST | BufferUsages::MAP_READ), arrival: None }
    }

    pub(super) fn new(
        gpu: &Gpu,
        size: u64,
        encoder: &mut CommandEncoder,
        fill: impl FnOnce(&mut CommandEncoder, &wgpu::Buffer),
    ) -> Self {
        let mut readback = Self::idle(gpu, size);
        readback.request(encoder, fill);
        readback
    }

    /// Starts a readback, which must not be pending already. `fill` encodes a copy to the buffer that it is given.
    pub(super) fn request(
        &mut self,
        encoder: &mut CommandEncoder,
        fill: impl FnOnce(&mut CommandEncoder, &wgpu::Buffer),
    ) {
        fill(encoder, &self.buffer);
        let signal = Arc::clone(self.arrival.insert(Arc::default()));
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, .., move |_| _ = signal.set(()));
    }

    pub(super) fn is_pending(&self) -> bool {
        self.arrival.is_some()
    }

    pub(super) fn has_arrived(&self, gpu: &Gpu) -> bool {
        let Some(arrival) = &self.arrival else { return false };
        // A failure here is a lost device, which its own callback reports.
        _ = gpu.poll(wgpu::PollType::Poll);
        arrival.get().is_some()
    }

    /// `None` if it has not arrived, or could not be mapped.
    pub(super) fn read<T: bytemuck::Pod>(self) -> Option<Vec<T>> {
        self.copy_out()
    }

    /// Like [`Self::read`], but keeps the buffer for another request.
    pub(super) fn take<T: bytemuck::Pod>(&mut self, gpu: &Gpu) -> Option<Vec<T>> {
        if !self.has_arrived(gpu) {
            return None;
        }
        self.arrival = None;
        self.copy_out().inspect(|_| self.buffer.unmap())
    }

    fn copy_out<T: bytemuck::Pod>(&self) -> Option<Vec<T>> {
        bytemuck::try_cast_slice(&self.buffer.get_mapped_range(..).ok()?).ok().map(<[T]>::to_vec)
    }
}

/// Reads whole `Rgba32Float` textures back, without flipping them.
#[derive(Default)]
pub struct Download {
    readback: Option<Readback>,
    submission: Option<wgpu::SubmissionIndex>,
    width: usize,
}

impl Download {
    fn row_bytes(width: u32) -> u32 {
        (16 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }

    pub(super) fn bytes(texture: &Texture) -> u64 {
        u64::from(Self::row_bytes(texture.size()[0])) * u64::from(texture.size()[1])
    }

    /// Every texture must have the same size, and the last one must have been taken.
    pub fn request(&mut self, gpu: &Gpu, texture: &Texture) {
        self.request_rows(gpu, texture, 0..texture.size()[1]);
    }

    /// Reads a texture of any size, and waits for the GPU.
    pub(super) fn image(gpu: &Gpu, texture: &Texture) -> Result<Rgba32FImage> {
        let [width, height, _] = texture.size();
        let (band_rows, mut texels) =
            (BAND_BYTES / Self::row_bytes(width), Vec::with_capacity(width as usize * height as usize));
        for first in (0..height).step_by(band_rows as usize) {
            let mut band = Self::default();
            band.request_rows(gpu, texture, first..height.min(first + band_rows));
            texels.extend(band.wait(gpu)?);
        }
        Rgba32FImage::from_raw(width, height, texels.into_flattened()).ok_or_else(unreadable)
    }

    fn request_rows(&mut self, gpu: &Gpu, texture: &Texture, rows: Range<u32>) {
        let ([width, ..], height) = (texture.size(), rows.len() as u32);
        let (mut encoder, row_bytes) = (gpu.encoder(), Self::row_bytes(width));
        let readback =
            self.readback.get_or_insert_with(|| Readback::idle(gpu, u64::from(row_bytes) * u64::from(height)));
        readback.request(&mut encoder, |encoder, buffer| {
            let layout =
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
            let to = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.at_corner([0, rows.start]), to, extent([width, height, 1]));
        });
        self.submission = Some(encoder.submit());
        self.width = width as usize;
    }

    /// The texels, if they have arrived. It never blocks.
    pub fn take(&mut self, gpu: &Gpu) -> Option<Vec<[f32; 4]>> {
        let padded: Vec<[f32; 4]> = self.readback.as_mut()?.take(gpu)?;
        let stride = Self::row_bytes(self.width as u32) as usize / 16;
        Some(if stride == self.width {
            padded
        } else {
            Vec::from_iter(padded.chunks(stride).map(|row| &row[..self.width])).concat()
        })
    }

    /// Waits for the texels, but not for anything that was submitted later.
    pub(super) fn wait(&mut self, gpu: &Gpu) -> Result<Vec<[f32; 4]>> {
        let waited = gpu.poll(wgpu::PollType::Wait { submission_index: self.submission.take(), timeout: None });
        gpu.take_error().and(waited)?;
        // The mapping's callback runs on whichever thread has polled first, and may not have finished there yet.
        while self.readback.as_ref().is_some_and(|readback| readback.is_pending() && !readback.has_arrived(gpu))
            && !gpu.is_lost()
        {
            std::thread::yield_now();
        }
        self.take(gpu).ok_or_else(unreadable)
    }
}

fn unreadable() -> Error {
    Error::new("cannot read the frame back")
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;
    use crate::render::canvas;

    #[test]
    fn a_frame_is_read_back_while_another_thread_polls_the_device() {
        let (gpu, is_done) = (Gpu::for_tests(), AtomicBool::new(false));
        let texture = canvas(&gpu, [3, 2], wgpu::TextureFormat::Rgba32Float).unwrap();
        let failures = std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    _ = gpu.poll(wgpu::PollType::Poll);
                }
            });
            let failures = (0..2000).filter(|_| Download::image(&gpu, &texture).is_err()).count();
            is_done.store(true, Ordering::Relaxed);
            failures
        });
        assert_eq!(failures, 0);
    }
}
