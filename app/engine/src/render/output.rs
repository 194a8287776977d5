//! Thumbnails, and reading a texture back as an image. Both put the top row first.

use glam::Vec2;
use image::{Rgba32FImage, imageops};
use shadepad_sketch::error::{Error, Result};
use shaderc_core::reflect::{Scalar, ViewDimension};
use wgpu::{CommandEncoder, TextureFormat, TextureUsages, TextureView};

use super::averaging::Averaging;
use super::blit::{Mode, begin_on_black};
use super::gpu::Gpu;
use super::readback::Download;
use super::texture::{Texture, TextureDesc};
use super::viewer::{DisplayOptions, Placement, Viewer};

/// Up to so many pixels, flipping on the CPU takes less than a blit, whose pipeline the driver may still have to compile.
const FEW_PIXELS: u32 = 1 << 16;

/// A small 8-bit copy of a texture.
pub struct Thumbnail {
    texture: Texture,
    viewer: Viewer,
}

impl Thumbnail {
    /// In pixels.
    pub const SIZE: [u32; 2] = [168, 112];

    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let format = TextureFormat::Rgba8Unorm;
        Ok(Self { texture: canvas(gpu, size, format)?, viewer: Viewer::new(gpu, format) })
    }

    pub fn view(&self) -> &TextureView {
        &self.texture.base
    }

    /// Draws the first layer of `source` into the thumbnail.
    pub fn update(&mut self, gpu: &Gpu, source: &Texture, encoder: &mut CommandEncoder) {
        let [width, height, _] = self.texture.size();
        let size = Vec2::new(width as f32, height as f32);
        let placement = Placement { texture: source, layer: 0, origin: Vec2::ZERO, size };
        let display = DisplayOptions { range: DisplayOptions::usual_range(source), ..DisplayOptions::default() };
        self.viewer.draw(gpu, placement, &display, &mut begin_on_black(encoder, &self.texture.base, None));
    }
}

/// The texels of `source`, scaled to `size`. Waits for the GPU.
pub fn read_back(gpu: &Gpu, source: &Texture, size: [u32; 2]) -> Result<Rgba32FImage> {
    if needs_no_blit(source, size) {
        return Download::image(gpu, source).map(|image| imageops::flip_vertical(&image));
    }
    let canvas = canvas(gpu, size, TextureFormat::Rgba32Float)?;
    let mut encoder = gpu.encoder();
    let blit = gpu.blitter.prepare(
        Mode::between(source.size(), size, Averaging::Plain),
        visible_layer(source)?,
        canvas.description.format,
    );
    blit.run(&mut encoder, &canvas.base);
    encoder.submit();
    Download::image(gpu, &canvas)
}

/// Whether `source` is small, and has the size and the format that it is read back in.
pub(super) fn needs_no_blit(source: &Texture, [width, height]: [u32; 2]) -> bool {
    let TextureDesc { size, shape, format, .. } = source.description;
    (size, shape, format) == ([width, height, 1], ViewDimension::D2, TextureFormat::Rgba32Float)
        && width.saturating_mul(height) <= FEW_PIXELS
}

/// A copy of `source` at another size, with its bottom row first like every texture.
pub(crate) fn scaled_copy(gpu: &Gpu, source: &Texture, size: [u32; 2]) -> Result<Texture> {
    let (copy, mut encoder) = (canvas(gpu, size, TextureFormat::Rgba32Float)?, gpu.encoder());
    gpu.blitter.prepare(Mode::Scale, visible_layer(source)?, copy.description.format).run(&mut encoder, &copy.base);
    encoder.submit();
    Ok(copy)
}

/// A 2D texture to draw into.
pub fn canvas(gpu: &Gpu, [width, height]: [u32; 2], format: TextureFormat) -> Result<Texture> {
    let usage = TextureUsages::RENDER_ATTACHMENT;
    Texture::new(gpu, TextureDesc { usage, ..TextureDesc::new([width, height, 1], ViewDimension::D2, format) })
}

pub(super) fn visible_layer(texture: &Texture) -> Result<&TextureView> {
    match texture.layers.first() {
        Some(layer) if texture.scalar() == Scalar::Float && texture.description.samples == 1 => Ok(layer),
        _ => {
            Err(Error::new("a volume or a target of integers cannot be shown")
                .hint("add a pass that draws it in colour"))
        }
    }
}
