//! Reads the exact value of one texel, without waiting for the GPU.

use glam::Vec2;
use shadepad_sketch::error::Result;
use shaderc_core::reflect::Scalar;

use super::blit::begin_on_black;
use super::gpu::Gpu;
use super::output::canvas;
use super::readback::Readback;
use super::texture::{Texture, extent};
use super::viewer::{DisplayOptions, Placement, Viewer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texel {
    /// The coordinates that `texelFetch` would take.
    pub position: [u32; 2],
    scalar: Scalar,
    bits: [u32; 4],
    channels: usize,
}

impl Texel {
    pub fn is_unreached(&self) -> bool {
        self.scalar == Scalar::Float && self.bits[0] == shaderc_core::inspect::UNREACHED.to_bits()
    }

    /// The value of each channel that the format has, in the fewest digits that identify it exactly.
    pub fn numbers(&self) -> impl Iterator<Item = String> {
        self.bits[..self.channels].iter().map(|&bits| match self.scalar {
            Scalar::Float => format!("{:?}", f32::from_bits(bits)),
            Scalar::Int => bits.cast_signed().to_string(),
            Scalar::Uint | Scalar::Bool => bits.to_string(),
        })
    }
}

/// Reads one texel at a time.
pub struct TexelReader {
    viewer: Viewer,
    canvas: Texture,
    /// The readback that is under way, and the texel whose bits it will fill in.
    pending: Option<(Texel, Readback)>,
}

impl TexelReader {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { viewer: Viewer::new(gpu, Viewer::RAW), canvas: canvas(gpu, [1, 1], Viewer::RAW)?, pending: None })
    }

    pub fn is_waiting(&self) -> bool {
        self.pending.is_some()
    }

    /// `cell` is counted from the top left of the texture as it is shown.
    pub fn request(&mut self, gpu: &Gpu, texture: &Texture, layer: u32, cell: [u32; 2]) {
        let [width, height, _] = texture.size();
        let [x, y] = [cell[0].min(width - 1), cell[1].min(height - 1)];
        let (origin, size) = (-Vec2::new(x as f32, y as f32), Vec2::new(width as f32, height as f32));
        let mut encoder = gpu.encoder();
        let mut pass = begin_on_black(&mut encoder, &self.canvas.base, None);
        self.viewer.draw(gpu, Placement { texture, layer, origin, size }, &DisplayOptions::default(), &mut pass);
        drop(pass);
        let readback = Readback::new(gpu, size_of::<[u32; 4]>() as u64, &mut encoder, |encoder, buffer| {
            let to = wgpu::TexelCopyBufferInfo { buffer, layout: wgpu::TexelCopyBufferLayout::default() };
            encoder.copy_texture_to_buffer(self.canvas.raw.as_image_copy(), to, extent([1; 3]));
        });
        encoder.submit();
        let position = [x, if texture.is_cube() { y } else { height - 1 - y }];
        let channels = texture.description.format.components().into();
        self.pending = Some((Texel { position, scalar: texture.scalar(), bits: [0; 4], channels }, readback));
    }

    /// The texel that was last asked for, once it has arrived.
    pub fn collect(&mut self, gpu: &Gpu) -> Option<Texel> {
        let (texel, readback) = self.pending.take_if(|(_, readback)| readback.has_arrived(gpu))?;
        Some(Texel { bits: *readback.read()?.first()?, ..texel })
    }
}
