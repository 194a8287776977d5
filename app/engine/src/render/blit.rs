//! Draws one texture into another, to make mipmaps, to cross-fade, and to flip and scale frames for export.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use wgpu::{CommandEncoder, RenderPass, RenderPipeline, TextureFormat, TextureView};

use super::averaging::Averaging;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Copies texel for texel, so that a NaN does not spread.
    Flip,
    FlipAndScale,
    /// Each square of `factor` by `factor` texels becomes one.
    FlipAndAverage {
        factor: u32,
        averaging: Averaging,
    },
    /// Filters bilinearly, which at half the size makes the next mip level.
    Scale,
    /// Makes the slice with this index of the volume's next mip level.
    HalveVolume(u32),
    /// Mixes two textures. The second has this weight, out of [`FULL_WEIGHT`].
    Mix(u32),
}

/// It must match the constant in `blit.wgsl`.
const FULL_WEIGHT: f64 = 65536.0;

impl Mode {
    /// The mode for exporting a texture of the first size as an image of the second.
    pub(super) fn between([width, height, _]: [u32; 3], size: [u32; 2], averaging: Averaging) -> Self {
        match width / size[0] {
            _ if [width, height] == size => Self::Flip,
            factor if [width, height] == size.map(|side| side * factor) => Self::FlipAndAverage { factor, averaging },
            _ => Self::FlipAndScale,
        }
    }

    fn entry_point(self) -> &'static str {
        match self {
            Self::Flip => "flip",
            Self::FlipAndScale => "flip_and_scale",
            Self::FlipAndAverage { averaging: Averaging::Plain, .. } => "flip_and_average",
            Self::FlipAndAverage { averaging: Averaging::Clamped, .. } => "flip_and_average_clamped",
            Self::FlipAndAverage { averaging: Averaging::ByAlpha, .. } => "flip_and_average_by_alpha",
            Self::Scale => "scale",
            Self::HalveVolume(_) => "halve_volume",
            Self::Mix(_) => "mix_images",
        }
    }

    fn slice(self) -> Option<u32> {
        if let Self::HalveVolume(slice) = self { Some(slice) } else { None }
    }

    /// The mode's parameter, which the shader gets as its instance index.
    fn number(self) -> u32 {
        match self {
            Self::FlipAndAverage { factor: number, .. } | Self::HalveVolume(number) | Self::Mix(number) => number,
            Self::Flip | Self::FlipAndScale | Self::Scale => 0,
        }
    }

    fn binding(self) -> u32 {
        self.slice().is_some().into()
    }
}

pub struct Blitter {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    pipelines: Mutex<HashMap<(&'static str, TextureFormat), RenderPipeline>>,
}

/// A copy that is ready to be run any number of times.
#[derive(Clone)]
pub struct Blit {
    pipeline: RenderPipeline,
    source: wgpu::BindGroup,
    mode: Mode,
}

impl Blitter {
    pub fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("blit.wgsl"));
        Self { device: device.clone(), module, pipelines: Mutex::default() }
    }

    /// Prepares a copy from `source` to any target of `format`.
    pub fn prepare(&self, mode: Mode, source: &TextureView, format: TextureFormat) -> Blit {
        self.prepare_from(mode, &[(mode.binding(), source)], format)
    }

    pub(super) fn prepare_mix(&self, [under, over]: [&TextureView; 2], format: TextureFormat) -> Blit {
        self.prepare_from(Mode::Mix(0), &[(0, under), (2, over)], format)
    }

    /// Each of the `sources` is given with its binding.
    fn prepare_from(&self, mode: Mode, sources: &[(u32, &TextureView)], format: TextureFormat) -> Blit {
        let entry =
            |&(binding, view)| wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::TextureView(view) };
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let create = || pipeline(&self.device, &self.module, mode.entry_point(), format);
        let pipeline = pipelines.entry((mode.entry_point(), format)).or_insert_with(create).clone();
        let source = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &Vec::from_iter(sources.iter().map(entry)),
        });
        Blit { pipeline, source, mode }
    }
}

/// A pipeline for a module with one vertex shader. Its layout is derived, so a texture that is only loaded from need
/// not be filterable.
pub(super) fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    entry_point: &str,
    target: impl Into<wgpu::ColorTargetState>,
) -> RenderPipeline {
    let compilation_options = wgpu::PipelineCompilationOptions::default();
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(entry_point),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options.clone(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry_point),
            compilation_options,
            targets: &[Some(target.into())],
        }),
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        multiview_mask: None,
        cache: None,
    })
}

impl Blit {
    /// The same mix, in which the second texture has a weight from 0 to 1.
    pub(super) fn with_weight(&self, weight: f64) -> Self {
        Self { mode: Mode::Mix((weight * FULL_WEIGHT).round() as u32), ..self.clone() }
    }

    /// Fills the whole of `target`.
    pub fn run(&self, encoder: &mut CommandEncoder, target: &TextureView) {
        let mut pass = begin_on_black(encoder, target, self.mode.slice());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.source, &[]);
        pass.draw(0..3, self.mode.number()..self.mode.number() + 1);
    }
}

pub fn begin_on_black<'a>(
    encoder: &'a mut CommandEncoder,
    view: &TextureView,
    depth_slice: Option<u32>,
) -> RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let color_attachments = &[Some(wgpu::RenderPassColorAttachment { view, depth_slice, resolve_target: None, ops })];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
}
