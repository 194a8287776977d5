//! Displays a texture of any format and shape: upright, at any position and scale.

use std::collections::HashMap;

use glam::Vec2;
use shaderc_core::reflect::Scalar;
use wgpu::{BufferUsages, RenderPass, RenderPipeline, TextureFormat, TextureView};

use super::gpu::Gpu;
use super::texture::{Texture, wgsl_scalar};
use super::view_pipelines::Variant;

/// From this many pixels to a texel, texels are shown as squares.
const SHARP_SCALE: f32 = 2.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Channel {
    #[default]
    Rgb,
    Red,
    Green,
    Blue,
    Alpha,
}

/// What a texture's texels mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TexelKind {
    Plain,
    /// The answer to [`Question::Value`](shaderc_core::inspect::Question::Value). Where there is none, it is hatched.
    Value,
    /// The answer to [`Question::NonFinite`](shaderc_core::inspect::Question::NonFinite). Only its marks are drawn.
    Origins,
}

/// How a texture's values are mapped to colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DisplayOptions {
    /// A single channel is shown in grey.
    pub channel: Channel,
    /// In stops.
    pub exposure: f32,
    /// The values that are shown as black and as white, after exposure.
    pub range: [f32; 2],
    /// The colours for NaN, infinity and minus infinity, if those are marked.
    pub marks: Option<[[u8; 4]; 3]>,
    /// The colours from black to white, evenly spaced, that a single channel gets in place of greys.
    pub ramp: Option<[[u8; 4]; 6]>,
    pub texel_kind: TexelKind,
    /// If alpha is shown, the side in pixels of the squares of the checkerboard behind the texture.
    pub checkerboard: Option<f32>,
}

impl Default for DisplayOptions {
    fn default() -> Self {
        Self {
            channel: Channel::Rgb,
            exposure: 0.0,
            range: [0.0, 1.0],
            marks: None,
            ramp: None,
            texel_kind: TexelKind::Plain,
            checkerboard: None,
        }
    }
}

impl DisplayOptions {
    /// The range in which a texture's values are most likely to lie.
    pub fn usual_range(texture: &Texture) -> [f32; 2] {
        if texture.scalar() == Scalar::Float { [0.0, 1.0] } else { [0.0, 255.0] }
    }
}

/// One layer, face or slice of a texture, and the rectangle that it covers in the target, in pixels.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub texture: &'a Texture,
    pub layer: u32,
    pub origin: Vec2,
    pub size: Vec2,
}

/// See `View` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniforms {
    origin: [f32; 2],
    step: [f32; 2],
    gain: f32,
    bias: f32,
    channel: i32,
    marks: u32,
    slice: u32,
    is_top_first: u32,
    support: [f32; 2],
    mark_colors: [[f32; 4]; 3],
    ramp: [[f32; 4]; 6],
    has_ramp: u32,
    hatches: u32,
    unreached: f32,
    checker_side: f32,
}

/// A viewer has one uniform buffer, and so can draw only once in each submission.
pub struct Viewer {
    format: TextureFormat,
    is_additive: bool,
    uniforms: wgpu::Buffer,
    /// Up to three are cached: the front and back of a target with feedback, and the copy shown during a sliced frame.
    groups: HashMap<(TextureView, RenderPipeline), wgpu::BindGroup>,
}

impl Viewer {
    /// A target of this format gets the bits of the texels, and no colours.
    pub(super) const RAW: TextureFormat = TextureFormat::Rgba32Uint;

    /// A viewer for render passes that draw to `format`.
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let uniforms = gpu.buffer(size_of::<Uniforms>() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        Self { format, is_additive: false, uniforms, groups: HashMap::new() }
    }

    /// A viewer that adds its colours, times the blend constant, to those of the target.
    pub(crate) fn additive(gpu: &Gpu, format: TextureFormat) -> Self {
        Self { is_additive: true, ..Self::new(gpu, format) }
    }

    /// Fills the scissor rectangle of `pass`. A multisampled texture is not drawn.
    pub fn draw(&mut self, gpu: &Gpu, placement: Placement, display: &DisplayOptions, pass: &mut RenderPass) {
        let Some((uniforms, pipeline, group)) = self.bind(gpu, placement, display) else { return };
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }

    /// Makes what [`Self::draw`] would need, so that it creates nothing later.
    pub fn prepare(&mut self, gpu: &Gpu, placement: Placement, display: &DisplayOptions) {
        self.bind(gpu, placement, display);
    }

    fn bind(
        &mut self,
        gpu: &Gpu,
        placement: Placement,
        display: &DisplayOptions,
    ) -> Option<(Uniforms, RenderPipeline, wgpu::BindGroup)> {
        let texture = placement.texture;
        if texture.description.samples > 1 {
            return None;
        }
        let placement = Placement { layer: placement.layer.min(texture.size()[2] - 1), ..placement };
        let uniforms = uniforms(placement, display);
        let step = Vec2::from(uniforms.step);
        let entry_point = match self.format {
            Self::RAW => "raw",
            _ if display.texel_kind == TexelKind::Origins => "origins",
            _ if step == Vec2::ONE || step.max_element() * SHARP_SCALE <= 1.0 => "nearest",
            _ => "filtered",
        };
        let (view, slice) = texture.attachment(placement.layer);
        let variant = Variant {
            scalar: wgsl_scalar(texture.scalar()),
            is_volume: slice.is_some(),
            entry_point,
            format: self.format,
            is_additive: self.is_additive,
        };
        let key = (view.clone(), gpu.view_pipelines.get(&gpu.device, variant));
        if self.groups.len() >= 3 && !self.groups.contains_key(&key) {
            self.groups.clear();
        }
        let pipeline = key.1.clone();
        let group = self.groups.entry(key).or_insert_with_key(|(view, pipeline)| {
            let resources = [(0, wgpu::BindingResource::TextureView(view)), (1, self.uniforms.as_entire_binding())];
            let entries = &resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
            let layout = &pipeline.get_bind_group_layout(0);
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
        });
        Some((uniforms, pipeline, group.clone()))
    }
}

fn uniforms(Placement { texture, layer, origin, size }: Placement, display: &DisplayOptions) -> Uniforms {
    let [width, height, _] = texture.size();
    let step = Vec2::new(width as f32, height as f32) / size;
    let [black, white] = display.range;
    let span = if white == black { f32::EPSILON } else { white - black };
    let is_grey = display.channel == Channel::Rgb && texture.description.format.components() == 1;
    let to_floats = |color: [u8; 4]| color.map(|byte| f32::from(byte) / 255.0);
    Uniforms {
        origin: origin.into(),
        step: step.into(),
        gain: display.exposure.exp2() / span,
        bias: -black / span,
        channel: if is_grey { 0 } else { display.channel as i32 - 1 },
        marks: display.marks.is_some().into(),
        slice: layer,
        is_top_first: texture.is_cube().into(),
        support: step.to_array().map(|texels| texels.max(1.0) + texels.clamp(1.0, 2.0)),
        mark_colors: display.marks.unwrap_or_default().map(to_floats),
        ramp: display.ramp.unwrap_or_default().map(to_floats),
        has_ramp: (display.ramp.is_some() && display.channel != Channel::Rgb).into(),
        hatches: (display.texel_kind == TexelKind::Value).into(),
        unreached: shaderc_core::inspect::UNREACHED,
        checker_side: display.checkerboard.unwrap_or(0.0),
    }
}
