//! Draws one texture into another: for mipmaps, and on the way out to the window or a file.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use wgpu::{ColorWrites, CommandEncoder, RenderPass, RenderPipeline, TextureFormat, TextureView};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    /// Texel for texel, so that a NaN stays where it is.
    Flip,
    FlipAndScale,
    Halve,
    /// Makes this slice.
    HalveVolume(u32),
}

impl Mode {
    fn entry_point(self) -> &'static str {
        match self {
            Self::Flip => "flip",
            Self::FlipAndScale => "flip_and_scale",
            Self::Halve => "halve",
            Self::HalveVolume(_) => "halve_volume",
        }
    }

    fn slice(self) -> Option<u32> {
        if let Self::HalveVolume(slice) = self { Some(slice) } else { None }
    }

    fn binding(self) -> u32 {
        self.slice().is_some().into()
    }
}

pub(crate) struct Blitter {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    pipelines: Mutex<HashMap<(&'static str, TextureFormat, ColorWrites), RenderPipeline>>,
}

/// A copy that is ready to be run any number of times.
pub(crate) struct Blit {
    pipeline: RenderPipeline,
    source: wgpu::BindGroup,
    slice: Option<u32>,
}

impl Blitter {
    pub(crate) fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("blit.wgsl"));
        Self { device: device.clone(), module, pipelines: Mutex::default() }
    }

    /// For a target of `format`, of which only `channels` are written.
    pub(crate) fn prepare(
        &self,
        mode: Mode,
        source: &TextureView,
        format: TextureFormat,
        channels: ColorWrites,
    ) -> Blit {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let pipeline = pipelines.entry((mode.entry_point(), format, channels));
        let pipeline = pipeline.or_insert_with(|| self.pipeline(mode, format, channels)).clone();
        let source = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: mode.binding(),
                resource: wgpu::BindingResource::TextureView(source),
            }],
        });
        Blit { pipeline, source, slice: mode.slice() }
    }

    /// The layout is derived: a texture that is only loaded from need not be filterable.
    fn pipeline(&self, mode: Mode, format: TextureFormat, write_mask: ColorWrites) -> RenderPipeline {
        let (module, compilation_options) = (&self.module, wgpu::PipelineCompilationOptions::default());
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(mode.entry_point()),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: compilation_options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(mode.entry_point()),
                compilation_options,
                targets: &[Some(wgpu::ColorTargetState { format, blend: None, write_mask })],
            }),
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: None,
            multisample: wgpu::MultisampleState::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

impl Blit {
    /// Fills the whole of `target`.
    pub(crate) fn run(&self, encoder: &mut CommandEncoder, target: &TextureView) {
        self.draw(&mut begin_on_black(encoder, target, self.slice));
    }

    /// Fills the viewport of `pass`.
    pub(crate) fn draw(&self, pass: &mut RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.source, &[]);
        let slice = self.slice.unwrap_or(0);
        pass.draw(0..3, slice..slice + 1);
    }
}

pub(crate) fn begin_on_black<'a>(
    encoder: &'a mut CommandEncoder,
    view: &TextureView,
    depth_slice: Option<u32>,
) -> RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let color_attachments = &[Some(wgpu::RenderPassColorAttachment { view, depth_slice, resolve_target: None, ops })];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
}
