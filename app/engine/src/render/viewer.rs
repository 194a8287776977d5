//! Draws a texture of any format and shape for people to see: upright, at any place and scale.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use glam::Vec2;
use shaderc_core::reflect::Scalar;
use wgpu::{BufferUsages, RenderPass, RenderPipeline, TextureFormat, TextureView};

use super::blit;
use super::gpu::Gpu;
use super::texture::{Texture, wgsl_scalar};

/// From this many pixels to a texel, texels are shown as squares.
const SHARP_SCALE: f32 = 2.5;
/// The most bilinear samples, each way, that make one pixel of a reduced texture.
const MOST_TAPS: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Channel {
    #[default]
    Rgb,
    Red,
    Green,
    Blue,
    Alpha,
}

/// What the texels stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Plain,
    /// The answer to [`Question::Value`](shaderc_core::inspect::Question::Value). Where there is none, it is hatched.
    Value,
    /// The answer to [`Question::NonFinite`](shaderc_core::inspect::Question::NonFinite). Only its marks are drawn.
    Origins,
}

/// How values become colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// A single one is shown in grey.
    pub channel: Channel,
    /// Values are doubled so many times.
    pub exposure: f32,
    /// The values that then show as black and as white.
    pub range: [f32; 2],
    /// The colours for NaN, infinity and minus infinity, if those are marked.
    pub marks: Option<[[u8; 4]; 3]>,
    /// The colours from black to white, evenly spaced, that a single channel gets in place of greys.
    pub ramp: Option<[[u8; 4]; 6]>,
    pub meaning: Meaning,
    /// If alpha is shown, the side in pixels of the squares of the checkerboard behind the texture.
    pub checkerboard: Option<f32>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            channel: Channel::Rgb,
            exposure: 0.0,
            range: [0.0, 1.0],
            marks: None,
            ramp: None,
            meaning: Meaning::Plain,
            checkerboard: None,
        }
    }
}

impl Look {
    /// The range in which the values of a texture are likeliest to lie.
    pub fn usual_range(texture: &Texture) -> [f32; 2] {
        if texture.scalar() == Scalar::Float { [0.0, 1.0] } else { [0.0, 255.0] }
    }
}

/// One layer, face or slice of a texture, and where all of it would lie in the target, in pixels.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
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
    taps: [u32; 2],
    mark_colors: [[f32; 4]; 3],
    ramp: [[f32; 4]; 6],
    has_ramp: u32,
    hatches: u32,
    unreached: f32,
    checker_side: f32,
}

/// It has one set of uniforms, and so can draw once in each submission.
pub struct Viewer {
    format: TextureFormat,
    uniforms: wgpu::Buffer,
    /// A target with feedback alternates between two sources, and has its still shown during a sliced frame.
    groups: HashMap<(TextureView, RenderPipeline), wgpu::BindGroup>,
}

impl Viewer {
    /// A target of this format gets the bits of the texels, and no colours.
    pub(super) const RAW: TextureFormat = TextureFormat::Rgba32Uint;

    /// For passes that draw to `format`.
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let uniforms = gpu.buffer(size_of::<Uniforms>() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        Self { format, uniforms, groups: HashMap::new() }
    }

    /// Fills the scissor rectangle of `pass`. A multisampled texture is not drawn.
    pub fn draw(&mut self, gpu: &Gpu, placed: Placed, look: &Look, pass: &mut RenderPass) {
        let texture = placed.texture;
        if texture.description.samples > 1 {
            return;
        }
        let placed = Placed { layer: placed.layer.min(texture.size()[2] - 1), ..placed };
        let uniforms = uniforms(placed, look);
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        let step = Vec2::from(uniforms.step);
        let entry_point = match self.format {
            Self::RAW => "raw",
            _ if look.meaning == Meaning::Origins => "origins",
            _ if step == Vec2::ONE || step.max_element() * SHARP_SCALE <= 1.0 => "nearest",
            _ => "filtered",
        };
        let (view, slice) = texture.attachment(placed.layer);
        let variant =
            Variant { scalar: texture.scalar(), is_volume: slice.is_some(), entry_point, format: self.format };
        let key = (view.clone(), gpu.view_pipelines.get(&gpu.device, variant));
        if self.groups.len() >= 3 && !self.groups.contains_key(&key) {
            self.groups.clear();
        }
        pass.set_pipeline(&key.1);
        let group = self.groups.entry(key).or_insert_with_key(|(view, pipeline)| {
            let resources = [(0, wgpu::BindingResource::TextureView(view)), (1, self.uniforms.as_entire_binding())];
            let entries = &resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
            let layout = &pipeline.get_bind_group_layout(0);
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
        });
        pass.set_bind_group(0, &*group, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn uniforms(Placed { texture, layer, origin, size }: Placed, look: &Look) -> Uniforms {
    let [width, height, _] = texture.size();
    let step = Vec2::new(width as f32, height as f32) / size;
    let [black, white] = look.range;
    let span = if white == black { f32::EPSILON } else { white - black };
    let is_grey = look.channel == Channel::Rgb && texture.description.format.components() == 1;
    let to_floats = |color: [u8; 4]| color.map(|byte| f32::from(byte) / 255.0);
    Uniforms {
        origin: origin.into(),
        step: step.into(),
        gain: look.exposure.exp2() / span,
        bias: -black / span,
        channel: if is_grey { 0 } else { look.channel as i32 - 1 },
        marks: look.marks.is_some().into(),
        slice: layer,
        is_top_first: texture.is_cube().into(),
        taps: step.to_array().map(|texels| (texels / 2.0).ceil().clamp(1.0, MOST_TAPS) as u32),
        mark_colors: look.marks.unwrap_or_default().map(to_floats),
        ramp: look.ramp.unwrap_or_default().map(to_floats),
        has_ramp: (look.ramp.is_some() && look.channel != Channel::Rgb).into(),
        hatches: (look.meaning == Meaning::Value).into(),
        unreached: shaderc_core::inspect::UNREACHED,
        checker_side: look.checkerboard.unwrap_or(0.0),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    scalar: Scalar,
    is_volume: bool,
    entry_point: &'static str,
    format: TextureFormat,
}

/// Each is made when it is first needed.
#[derive(Default)]
pub(super) struct Pipelines(Mutex<HashMap<Variant, RenderPipeline>>);

impl Pipelines {
    fn get(&self, device: &wgpu::Device, variant: Variant) -> RenderPipeline {
        let create = || {
            let source = wgpu::ShaderSource::Wgsl(variant.wgsl().into());
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            blit::pipeline(device, &module, variant.entry_point, variant.format)
        };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(variant).or_insert_with(create).clone()
    }
}

impl Variant {
    fn wgsl(self) -> String {
        let scalar = wgsl_scalar(self.scalar);
        let (dimension, at) = if self.is_volume { ("3d", "vec3(at, view.slice)") } else { ("2d", "at") };
        format!(
            "alias Source = texture_{dimension}<{scalar}>;
             fn load(at: vec2i) -> vec4<{scalar}> {{ return textureLoad(source, {at}, 0); }}
             {}",
            include_str!("viewer.wgsl")
        )
    }
}
