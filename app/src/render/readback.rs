//! A few bytes on their way back from the GPU, which nobody waits for.

use std::sync::{Arc, OnceLock};

use wgpu::{BufferUsages, CommandEncoder};

use super::Gpu;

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
