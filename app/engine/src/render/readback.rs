//! Reads buffers and textures back from the GPU without blocking.

use std::sync::{Arc, OnceLock};

use shadepad_sketch::error::{Error, Result};
use wgpu::{BufferUsages, CommandEncoder};

use super::gpu::Gpu;
use super::texture::Texture;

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
        let (mut encoder, bytes_per_row) = (gpu.encoder(), Some(Self::row_bytes(texture.size()[0])));
        let readback = self.readback.get_or_insert_with(|| Readback::idle(gpu, Self::bytes(texture)));
        readback.request(&mut encoder, |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
            let to = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.raw.as_image_copy(), to, texture.raw.size());
        });
        self.submission = Some(encoder.submit());
        self.width = texture.size()[0] as usize;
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
        self.take(gpu).ok_or_else(|| Error::new("cannot read the frame back"))
    }
}
