//! Creates the wgpu pipeline for a step's program.

use std::time::Instant;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::mesh::Vertex;
use shadepad_sketch::model::{Blend, Cull, Draw, Format, Geometry, Topology};
use shadepad_sketch::plan::{Plan, Step};
use shaderc_core::Stage;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, ColorWrites, PrimitiveTopology, ShaderModule};

use super::geometry;
use super::gpu::{Gpu, log_driver_time};

#[derive(Clone)]
pub(crate) enum Pipeline {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

/// This is where the driver compiles, which can take seconds.
pub(crate) fn create(
    gpu: &Gpu,
    plan: &Plan,
    step: &Step,
    wgsl: &str,
    layout: &wgpu::PipelineLayout,
) -> Result<Pipeline> {
    let module = create_module(gpu, step, wgsl)?;
    let began = Instant::now();
    let pipeline = match step.pass.draw() {
        Some(draw) => render_pipeline(gpu, plan, step, draw, &module, layout).map(Pipeline::Render),
        None => gpu.with_error_scope(|| {
            Pipeline::Compute(gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&step.pass.name),
                layout: Some(layout),
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            }))
        }),
    };
    log_driver_time(began.elapsed(), format_args!("a pipeline for `{}`", step.pass.name));
    pipeline
}

fn wgsl_descriptor(wgsl: &str) -> wgpu::ShaderModuleDescriptor<'_> {
    wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(wgsl.into()) }
}

/// wgpu's loop bounding counts every loop's iterations in 64 bits, and keeps the driver from unrolling. It is off if the
/// pass has a loop budget of its own, except on a driver that takes too long to unroll.
#[expect(unsafe_code, reason = "wgpu's only way to leave loops alone")]
fn trusted_module(gpu: &Gpu, step: &Step, wgsl: &str) -> ShaderModule {
    let force_loop_bounding = step.pass.options.loop_budget.is_none() || gpu.is_old_lavapipe();
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: without the bounding, no loop may be endless. In a program compiled with a loop budget, each is proven
    // finite or breaks when the budget is spent. `wgsl` is that program or its live or quick form, which take the same
    // iterations, and emulated texture filtering adds none. Every other check stays on.
    unsafe { gpu.device.create_shader_module_trusted(wgsl_descriptor(wgsl), checks) }
}

/// The WGSL is known to be valid, but it may need a feature that this adapter lacks.
fn create_module(gpu: &Gpu, step: &Step, wgsl: &str) -> Result<ShaderModule> {
    let (program, mut messages) = (&step.program, Vec::new());
    let created = gpu.with_error_scope(|| {
        let module = trusted_module(gpu, step, wgsl);
        messages = pollster::block_on(module.get_compilation_info()).messages;
        module
    });
    // The source map fits only the program's own text, and not one with emulated filtering or with its numbers in a buffer.
    let place = if wgsl == program.wgsl { messages.iter().find_map(|message| message.location) } else { None };
    created.map_err(|error| error.at(place.and_then(|place| program.locate(place.offset as usize))))
}

fn render_pipeline(
    gpu: &Gpu,
    plan: &Plan,
    step: &Step,
    draw: &Draw,
    program: &ShaderModule,
    layout: &wgpu::PipelineLayout,
) -> Result<wgpu::RenderPipeline> {
    let reflection = &step.program.reflection;
    let has_mesh = matches!(draw.geometry, Geometry::Mesh(_));
    let (vertex, attributes) = match draw.geometry {
        Geometry::Fullscreen => {
            let wgsl = geometry::fullscreen_vertex_shader(&reflection.inputs, draw.tile);
            (gpu.with_error_scope(|| gpu.device.create_shader_module(wgsl_descriptor(&wgsl)))?, Vec::new())
        }
        _ => (program.clone(), geometry::vertex_attributes(&reflection.inputs, has_mesh)?),
    };
    let mesh = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &attributes,
    };
    let buffers = if has_mesh { vec![Some(mesh)] } else { Vec::new() };

    // The plan has already checked that every output names a target.
    let target = |(location, name): (usize, &String)| {
        let write_mask = if step.output_at(location).is_some() { ColorWrites::ALL } else { ColorWrites::empty() };
        Some(wgpu::ColorTargetState { format: plan.target(name)?.format.0, blend: blend(draw.blend), write_mask })
    };
    let targets: Vec<_> = draw.outputs.iter().enumerate().map(target).collect();
    let fragment = step.has_stage(Stage::Fragment).then(|| wgpu::FragmentState {
        module: program,
        entry_point: None,
        compilation_options: Default::default(),
        targets: &targets,
    });
    if fragment.is_none() && draw.depth.is_none() {
        return Err(Error::new("a vertex shader by itself draws nothing")
            .hint("open it after a fragment shader: `shadepad a.frag a.vert`"));
    }

    gpu.with_error_scope(|| {
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&step.pass.name),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module: &vertex,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: primitive(draw),
            depth_stencil: draw.depth.as_ref().map(|_| wgpu::DepthStencilState {
                format: Format::DEPTH.0,
                // Translucent geometry must not hide what is drawn behind it later.
                depth_write_enabled: Some(draw.blend == Blend::None),
                depth_compare: Some(wgpu::CompareFunction::LessEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment,
            multiview_mask: None,
            cache: None,
        })
    })
}

fn primitive(draw: &Draw) -> wgpu::PrimitiveState {
    // The compiler negates clip y to get OpenGL's row order, which turns counter-clockwise into clockwise.
    let base = wgpu::PrimitiveState { front_face: wgpu::FrontFace::Cw, ..Default::default() };
    if draw.geometry == Geometry::Fullscreen {
        return base;
    }
    let topology = match draw.topology {
        Topology::Points => PrimitiveTopology::PointList,
        Topology::Lines => PrimitiveTopology::LineList,
        Topology::LineStrip => PrimitiveTopology::LineStrip,
        Topology::Triangles => PrimitiveTopology::TriangleList,
        Topology::TriangleStrip => PrimitiveTopology::TriangleStrip,
    };
    let cull_mode = match draw.cull {
        Cull::None => None,
        Cull::Back => Some(wgpu::Face::Back),
        Cull::Front => Some(wgpu::Face::Front),
    };
    let strip_index_format = topology.is_strip().then_some(wgpu::IndexFormat::Uint32);
    wgpu::PrimitiveState { topology, strip_index_format, cull_mode, ..base }
}

fn blend(blend: Blend) -> Option<BlendState> {
    let add =
        BlendComponent { src_factor: BlendFactor::One, dst_factor: BlendFactor::One, operation: BlendOperation::Add };
    match blend {
        Blend::None => None,
        Blend::Alpha => Some(BlendState::ALPHA_BLENDING),
        Blend::Premultiplied => Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        Blend::Add => Some(BlendState { color: add, alpha: add }),
    }
}
