//! Creates the wgpu pipeline for a pass's program.

use std::time::Instant;

use shadepad_sketch::error::Result;
use shadepad_sketch::mesh::Vertex;
use shadepad_sketch::model::{Draw, Geometry};
use shadepad_sketch::plan::{LinkedPass, Plan};
use shaderc_core::Stage;
use wgpu::ShaderModule;

use super::descriptors::DrawState;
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
    pass: &LinkedPass,
    wgsl: &str,
    layout: &wgpu::PipelineLayout,
) -> Result<Pipeline> {
    let module = create_module(gpu, pass, wgsl)?;
    let began = Instant::now();
    let pipeline = match pass.desc.draw() {
        Some(draw) => render_pipeline(gpu, plan, pass, draw, &module, layout).map(Pipeline::Render),
        None => gpu.with_error_scope(|| {
            Pipeline::Compute(gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&pass.desc.name),
                layout: Some(layout),
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            }))
        }),
    };
    log_driver_time(began.elapsed(), format_args!("a pipeline for `{}`", pass.desc.name));
    pipeline
}

fn wgsl_descriptor(wgsl: &str) -> wgpu::ShaderModuleDescriptor<'_> {
    wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(wgsl.into()) }
}

/// wgpu's loop bounding counts every loop's iterations in 64 bits, and keeps the driver from unrolling. It is off if the
/// pass has a loop budget of its own, except on a driver that takes too long to unroll.
#[expect(unsafe_code, reason = "wgpu's only way to leave loops alone")]
fn trusted_module(gpu: &Gpu, pass: &LinkedPass, wgsl: &str) -> ShaderModule {
    let force_loop_bounding = pass.desc.options.loop_budget.is_none() || gpu.is_old_lavapipe();
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding, ..wgpu::ShaderRuntimeChecks::checked() };
    // SAFETY: without the bounding, no loop may be endless. In a program compiled with a loop budget, each is proven
    // finite or breaks when the budget is spent. `wgsl` is that program or its live or quick form, which take the same
    // iterations, and emulated texture filtering adds none. Every other check stays on.
    unsafe { gpu.device.create_shader_module_trusted(wgsl_descriptor(wgsl), checks) }
}

/// The WGSL is known to be valid, but it may need a feature that this adapter lacks.
fn create_module(gpu: &Gpu, pass: &LinkedPass, wgsl: &str) -> Result<ShaderModule> {
    let (program, mut messages) = (&pass.program, Vec::new());
    let created = gpu.with_error_scope(|| {
        let module = trusted_module(gpu, pass, wgsl);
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
    pass: &LinkedPass,
    draw: &Draw,
    program: &ShaderModule,
    layout: &wgpu::PipelineLayout,
) -> Result<wgpu::RenderPipeline> {
    let DrawState { attributes, primitive, depth_stencil, targets } = DrawState::new(plan, pass, draw)?;
    let vertex = if draw.geometry == Geometry::Fullscreen {
        let wgsl = geometry::fullscreen_vertex_shader(&pass.program.reflection.inputs, draw.tile);
        gpu.with_error_scope(|| gpu.device.create_shader_module(wgsl_descriptor(&wgsl)))?
    } else {
        program.clone()
    };
    let mesh = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &attributes,
    };
    let buffers = if matches!(draw.geometry, Geometry::Mesh(_)) { vec![Some(mesh)] } else { Vec::new() };
    let fragment = pass.has_stage(Stage::Fragment).then(|| wgpu::FragmentState {
        module: program,
        entry_point: None,
        compilation_options: Default::default(),
        targets: &targets,
    });
    gpu.with_error_scope(|| {
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&pass.desc.name),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module: &vertex,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive,
            depth_stencil,
            multisample: Default::default(),
            fragment,
            multiview_mask: None,
            cache: None,
        })
    })
}
