//! The buffer that a pass works on in place of an image with atomics. The image is copied into it before the pass and
//! back afterwards, so everything else sees a texture.

use std::sync::Arc;

use shadepad_sketch::error::{Error, Result};
use wgpu::BufferUsages;

use super::gpu::Gpu;
use super::texture::{Texture, extent};

/// The image's extent comes before its texels.
const HEADER_BYTES: u64 = 16;
const TEXEL_BYTES: u32 = 4;

#[derive(Clone)]
pub(super) struct AtomicImage {
    pub buffer: wgpu::Buffer,
    pub texture: Arc<Texture>,
}

impl AtomicImage {
    pub(super) fn new(gpu: &Gpu, texture: Arc<Texture>) -> Result<Self> {
        let [width, height, depth] = texture.size();
        let bytes = HEADER_BYTES + u64::from(row_bytes(width)) * u64::from(height) * u64::from(depth);
        let limit = gpu.device.limits().max_storage_buffer_binding_size;
        if bytes > limit {
            return Err(Error::new(format!(
                "an image with atomics is beyond this graphics adapter's limit of {limit} bytes"
            )));
        }
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let buffer = gpu.with_error_scope(|| gpu.buffer(bytes, usage))?;
        gpu.queue.write_buffer(
            &buffer,
            0,
            bytemuck::cast_slice(&[width, height, depth, row_bytes(width) / TEXEL_BYTES]),
        );
        Ok(Self { buffer, texture })
    }

    pub(super) fn load(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.copy_texture_to_buffer(self.texture.raw.as_image_copy(), self.texels(), extent(self.texture.size()));
    }

    pub(super) fn store(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.copy_buffer_to_texture(self.texels(), self.texture.raw.as_image_copy(), extent(self.texture.size()));
    }

    fn texels(&self) -> wgpu::TexelCopyBufferInfo<'_> {
        let [width, height, _] = self.texture.size();
        let (bytes_per_row, rows_per_image) = (Some(row_bytes(width)), Some(height));
        let layout = wgpu::TexelCopyBufferLayout { offset: HEADER_BYTES, bytes_per_row, rows_per_image };
        wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout }
    }
}

fn row_bytes(width: u32) -> u32 {
    (TEXEL_BYTES * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
