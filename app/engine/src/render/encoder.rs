//! A command encoder that never puts too many passes into one submission.

use std::ops::{Deref, DerefMut};

use wgpu::{CommandBuffer, CommandEncoder, SubmissionIndex};

/// wgpu's Metal back end takes two command buffers for each pass, and loses the device when 4,096 are waiting to be
/// submitted. Several threads may be encoding at once, so each stays far below that.
const MAX_PASSES: usize = 256;

pub struct Encoder {
    device: wgpu::Device,
    queue: wgpu::Queue,
    raw: CommandEncoder,
    /// The passes that `raw` holds.
    passes: usize,
}

impl Encoder {
    pub(super) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let raw = device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        Self { device: device.clone(), queue: queue.clone(), raw, passes: 0 }
    }

    /// The encoder to begin one more pass on. If it is full, what it holds is submitted first.
    pub(super) fn for_pass(&mut self) -> &mut CommandEncoder {
        if self.passes == MAX_PASSES {
            self.flush();
        }
        self.passes += 1;
        &mut self.raw
    }

    /// Submits the commands so far, and continues with an empty encoder.
    pub(super) fn flush(&mut self) {
        let empty = Self::new(&self.device, &self.queue);
        std::mem::replace(self, empty).submit();
    }

    /// Changes a buffer for the commands that follow, but not for those encoded so far.
    pub(super) fn write_buffer_in_order(&mut self, buffer: &wgpu::Buffer, bytes: &[u8]) {
        self.flush();
        self.queue.write_buffer(buffer, 0, bytes);
    }

    pub fn submit(self) -> SubmissionIndex {
        self.queue.submit([self.raw.finish()])
    }

    /// Ends encoding, for a caller that submits the commands together with others.
    pub fn finish(self) -> CommandBuffer {
        self.raw.finish()
    }
}

impl Deref for Encoder {
    type Target = CommandEncoder;

    fn deref(&self) -> &CommandEncoder {
        &self.raw
    }
}

impl DerefMut for Encoder {
    fn deref_mut(&mut self) -> &mut CommandEncoder {
        &mut self.raw
    }
}

#[cfg(test)]
mod tests {
    use shaderc_core::reflect::ViewDimension;

    use super::*;
    use crate::render::texture::TextureDesc;
    use crate::render::{Gpu, Texture};

    #[test]
    fn thousands_of_passes_are_submitted_a_few_hundred_at_a_time() {
        let gpu = Gpu::for_tests();
        let array = TextureDesc::new([4, 4, 200], ViewDimension::D2Array, wgpu::TextureFormat::Rgba8Unorm);
        let texture = Texture::new(&gpu, TextureDesc { has_mipmaps: true, ..array }).unwrap();
        let mut encoder = gpu.encoder();
        for _ in 0..6 {
            texture.make_mipmaps(&mut encoder);
        }
        // Each of the 200 layers has two smaller levels.
        assert_eq!(encoder.passes, 6 * 400 % MAX_PASSES);
        encoder.submit();
        gpu.finish().unwrap();
    }
}
