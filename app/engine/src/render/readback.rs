//! Bytes on their way back from the GPU, which nobody waits for.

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

    /// For one that is not pending. `fill` encodes a copy to the buffer that it is given.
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
        // A failure here is a lost device, which its own callback tells.
        self.arrival.as_ref().inspect(|_| _ = gpu.poll(wgpu::PollType::Poll)).is_some_and(|it| it.get().is_some())
    }

    /// `None` if it has not arrived, or could not be mapped.
    pub(super) fn read<T: bytemuck::Pod>(self) -> Option<Vec<T>> {
        self.copy_out()
    }

    /// The same, but once it has arrived it can be requested again.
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

/// Brings back whole textures of four floats, in the order of their rows.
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

    /// All must have one size, and the last must have been taken.
    pub fn request(&mut self, gpu: &Gpu, texture: &Texture) {
        let (mut encoder, bytes_per_row) = (gpu.encoder(), Some(Self::row_bytes(texture.size()[0])));
        let readback = self.readback.get_or_insert_with(|| Readback::idle(gpu, Self::bytes(texture)));
        readback.request(&mut encoder, |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
            let to = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(texture.raw.as_image_copy(), to, texture.raw.size());
        });
        (self.submission, self.width) = (Some(encoder.submit()), texture.size()[0] as usize);
    }

    /// Never waits.
    pub fn take(&mut self, gpu: &Gpu) -> Option<Vec<[f32; 4]>> {
        let (padded, stride): (Vec<[f32; 4]>, _) =
            (self.readback.as_mut()?.take(gpu)?, Self::row_bytes(self.width as u32) as usize / 16);
        Some(if stride == self.width {
            padded
        } else {
            Vec::from_iter(padded.chunks(stride).map(|row| &row[..self.width])).concat()
        })
    }

    /// Waits for it, but for nothing that was submitted later.
    pub(super) fn wait(&mut self, gpu: &Gpu) -> Result<Vec<[f32; 4]>> {
        let waited = gpu.poll(wgpu::PollType::Wait { submission_index: self.submission.take(), timeout: None });
        gpu.take_error().and(waited)?;
        self.take(gpu).ok_or_else(|| Error::new("cannot read the picture back"))
    }
}
