//! The ways out of the renderer, all of which put the top row first.

use std::collections::HashMap;

use image::Rgba32FImage;
use shaderc_core::reflect::ViewDimension;
use wgpu::{ColorWrites, CommandEncoder, RenderPass, TextureFormat, TextureSampleType, TextureUsages, TextureView};

use super::blit::{Blit, Mode, begin_on_black};
use super::texture::{Description, extent};
use super::{Gpu, Texture};
use crate::fault::{Fault, Result};

/// A picture is read back in bands of at most this many bytes, as an adapter may limit buffers to 256 MiB.
const BAND_BYTES: u32 = 64 << 20;

/// Draws a texture for people to see: upright, and without its alpha.
pub(crate) struct Presenter {
    format: TextureFormat,
    /// By source. A target with feedback alternates between two.
    blits: HashMap<(TextureView, Mode), Blit>,
}

impl Presenter {
    /// For passes that draw to `format`.
    pub(crate) fn new(format: TextureFormat) -> Self {
        Self { format, blits: HashMap::new() }
    }

    /// Fills the viewport of `pass`, which has `size`.
    pub(crate) fn draw(&mut self, gpu: &Gpu, source: &Texture, size: [u32; 2], pass: &mut RenderPass) -> Result<()> {
        let key = (visible_layer(source)?.clone(), mode(source, size));
        if self.blits.len() >= 2 && !self.blits.contains_key(&key) {
            self.blits.clear();
        }
        let prepare =
            |(view, mode): &(TextureView, Mode)| gpu.blitter.prepare(*mode, view, self.format, ColorWrites::COLOR);
        self.blits.entry(key).or_insert_with_key(prepare).draw(pass);
        Ok(())
    }
}

/// A small 8-bit copy of a texture.
pub(crate) struct Thumbnail {
    texture: Texture,
    presenter: Presenter,
}

impl Thumbnail {
    pub(crate) fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let format = TextureFormat::Rgba8Unorm;
        Ok(Self { texture: canvas(gpu, size, format)?, presenter: Presenter::new(format) })
    }

    pub(crate) fn view(&self) -> &TextureView {
        &self.texture.base
    }

    /// A texture that cannot be shown leaves it black.
    pub(crate) fn update(&mut self, gpu: &Gpu, source: &Texture, encoder: &mut CommandEncoder) {
        let [width, height, _] = self.texture.size();
        _ = self.presenter.draw(gpu, source, [width, height], &mut begin_on_black(encoder, &self.texture.base, None));
    }
}

/// The texels of `source`, scaled to `size`. Waits for the GPU.
pub(crate) fn read_back(gpu: &Gpu, source: &Texture, size: [u32; 2]) -> Result<Rgba32FImage> {
    let canvas = canvas(gpu, size, TextureFormat::Rgba32Float)?;
    let mut encoder = gpu.encoder();
    let blit =
        gpu.blitter.prepare(mode(source, size), visible_layer(source)?, canvas.description.format, ColorWrites::ALL);
    blit.run(&mut encoder, &canvas.base);
    gpu.queue.submit([encoder.finish()]);

    let [width, height] = size;
    let row_bytes = (width * 16).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let band_rows = (BAND_BYTES / row_bytes).min(height);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(band_rows * row_bytes),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };

    let mut picture = Rgba32FImage::new(width, height);
    let mut rows = picture.chunks_exact_mut(4 * width as usize);
    for y in (0..height).step_by(band_rows as usize) {
        let from =
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..canvas.raw.as_image_copy() };
        let band = extent([width, band_rows.min(height - y), 1]);
        let mut encoder = gpu.encoder();
        encoder.copy_texture_to_buffer(from, wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, band);
        gpu.queue.submit([encoder.finish()]);
        // If mapping fails, so does `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.finish()?;
        let bytes = buffer
            .get_mapped_range(..)
            .map_err(|error| Fault::new(format!("cannot read the picture back: {error}")))?;
        for (padded, row) in bytes.chunks_exact(row_bytes as usize).zip(&mut rows) {
            bytemuck::cast_slice_mut(row).copy_from_slice(&padded[..16 * width as usize]);
        }
        drop(bytes);
        buffer.unmap();
    }
    Ok(picture)
}

fn canvas(gpu: &Gpu, [width, height]: [u32; 2], format: TextureFormat) -> Result<Texture> {
    let usage = TextureUsages::RENDER_ATTACHMENT;
    Texture::new(gpu, Description { usage, ..Description::new([width, height, 1], ViewDimension::D2, format) })
}

pub(super) fn visible_layer(texture: &Texture) -> Result<&TextureView> {
    let sample_type = texture.description.format.sample_type(None, None);
    let is_integer = matches!(sample_type, Some(TextureSampleType::Sint | TextureSampleType::Uint));
    let layer = texture.layers.first().filter(|_| !is_integer && texture.description.samples == 1);
    layer.ok_or_else(|| {
        Fault::new("a volume or a target of integers cannot be shown").hint("add a pass that draws it in colour")
    })
}

fn mode(source: &Texture, size: [u32; 2]) -> Mode {
    if source.size()[..2] == size { Mode::Flip } else { Mode::FlipAndScale }
}
