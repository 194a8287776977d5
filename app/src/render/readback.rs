//! A few bytes on their way back from the GPU, which nobody waits for.

use std::sync::{Arc, OnceLock};

use wgpu::{BufferUsages, CommandEncoder};

use super::Gpu;

pub(super) struct Readback {
    buffer: wgpu::Buffer,
    /// Set when the mapping has succeeded or failed.
    arrival: Arc<OnceLock<()>>,
}

impl Readback {
    /// `fill` encodes a copy to the buffer that it is given.
    pub(super) fn new(
        gpu: &Gpu,
        size: u64,
        encoder: &mut CommandEncoder,
        fill: impl FnOnce(&mut CommandEncoder, &wgpu::Buffer),
    ) -> Self {
        let buffer = gpu.buffer(size, BufferUsages::COPY_DST | BufferUsages::MAP_READ);
        fill(encoder, &buffer);
        let arrival = Arc::new(OnceLock::new());
        let signal = Arc::clone(&arrival);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| _ = signal.set(()));
        Self { buffer, arrival }
    }

    pub(super) fn has_arrived(&self, gpu: &Gpu) -> bool {
        // A failure here is a lost device, which its own callback tells.
        _ = gpu.device.poll(wgpu::PollType::Poll);
        self.arrival.get().is_some()
    }

    /// `None` if it has not arrived, or could not be mapped.
    pub(super) fn read<T: bytemuck::Pod>(self) -> Option<Vec<T>> {
        let bytes = self.buffer.get_mapped_range(..).ok()?;
        Some(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
    }
}
