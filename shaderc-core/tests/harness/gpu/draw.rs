//! Runs fragment programs, alone or after their vertex stage.

use std::ops::Range;

use shaderc_core::reflect::{Reflection, Scalar, Varying};
use shaderc_core::{Program, Stage};
use wgpu::{TextureUsages, VertexFormat};

use super::outcome::Slot;
use super::texels::Format;
use super::{Bindings, Gpu, Inputs, Layout, Outcome, textures};

/// The vertex stage of a program that has none.
pub(super) const FULL_SCREEN: &str = "
    @vertex fn full_screen(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(select(-1f, 3f, index == 1u), select(1f, -3f, index == 2u), 0.5f, 1f);
    }";

/// Every attribute's column is given as four components.
const COLUMN_SIZE: u64 = 16;

/// Where and how much to draw. Colours are cleared to zero and depth to one.
pub(crate) struct Target {
    pub width: u32,
    pub height: u32,
    /// Whether there is a depth buffer. It is written and never tested.
    pub depth: bool,
    /// The vertices of a list of triangles.
    pub vertices: Range<u32>,
    pub instances: Range<u32>,
}

impl Target {
    pub(crate) fn new(width: u32, height: u32) -> Self {
        Self { width, height, depth: false, vertices: 0..3, instances: 0..1 }
    }
}

impl Gpu {
    /// Draws once for each of `draws` with one pipeline, each into the next `target.height` rows of one image.
    pub(crate) fn draw(&self, program: &Program, target: &Target, draws: &[Inputs]) -> Result<Outcome, String> {
        let reflection = &program.reflection;
        let formats = colour_formats(reflection);
        // A pass needs some attachment, even if the shader writes none.
        let depth = (target.depth || formats.is_empty()).then_some(Format::DEPTH_TARGET);
        let layout = self.scoped(|| Ok(Layout::new(self, reflection)))?;
        let pipeline = self.scoped(|| Ok(self.render_pipeline(program, &layout, &formats, depth)))?;
        let bindings: Vec<_> =
            self.scoped(|| draws.iter().map(|inputs| Bindings::new(self, reflection, &layout, inputs)).collect())?;

        self.submit(program, |encoder, readback| {
            let size = [target.width, target.height * draws.len().max(1) as u32, 1];
            let colours: Vec<_> = formats.iter().map(|it| it.map(|format| self.target_view(size, format))).collect();
            let depth = depth.map(|format| self.target_view(size, format));
            let mut pass = begin_pass(encoder, &colours, depth.as_ref());
            pass.set_pipeline(&pipeline);
            for (band, (inputs, bindings)) in (0..).zip(draws.iter().zip(&bindings)) {
                let [top, width, height] = [band * target.height, target.width, target.height].map(|it| it as f32);
                pass.set_viewport(0.0, top, width, height, 0.0, 1.0);
                (0..).zip(&bindings.groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
                let vertices = vertex_bytes(reflection, inputs, target.vertices.end as usize);
                if !vertices.is_empty() {
                    pass.set_vertex_buffer(0, self.buffer(&vertices, wgpu::BufferUsages::VERTEX).slice(..));
                }
                pass.draw(target.vertices.clone(), target.instances.clone());
            }
            drop(pass);

            for (location, (view, format)) in (0..).zip(colours.iter().zip(&formats)) {
                if let (Some(view), Some(format)) = (view, format) {
                    readback.texture(encoder, Slot::Colour(location), view.texture(), *format);
                }
            }
            if let Some(view) = depth {
                readback.texture(encoder, Slot::Depth, view.texture(), Format::DEPTH_TARGET);
            }
            if let Some(last) = bindings.last() {
                last.read_back(encoder, readback);
            }
        })
    }

    fn target_view(&self, size: [u32; 3], format: Format) -> wgpu::TextureView {
        let descriptor = textures::descriptor(size, format, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    fn render_pipeline(
        &self,
        program: &Program,
        layout: &Layout,
        colours: &[Option<Format>],
        depth: Option<Format>,
    ) -> wgpu::RenderPipeline {
        let module = self.module(&program.wgsl);
        let entry = |stage| program.reflection.entry_points.iter().find(|it| it.stage == stage).map(|it| &*it.name);
        let vertex = match entry(Stage::Vertex) {
            Some(name) => (&module, name),
            None => (&self.module(FULL_SCREEN), "full_screen"),
        };
        let fragment = (&module, entry(Stage::Fragment).expect("a program that draws has a fragment stage"));
        let targets: Vec<_> = colours.iter().map(|it| it.map(|format| format.wgpu.into())).collect();
        let attributes = &vertex_attributes(&program.reflection);
        let array_stride = COLUMN_SIZE * attributes.len() as u64;
        let buffers = [Some(wgpu::VertexBufferLayout { array_stride, step_mode: Default::default(), attributes })];

        let mut descriptor = pipeline_descriptor(vertex, fragment, &targets);
        descriptor.layout = Some(&layout.pipeline);
        descriptor.vertex.buffers = if attributes.is_empty() { &[] } else { &buffers };
        descriptor.depth_stencil = depth.map(|format| wgpu::DepthStencilState {
            format: format.wgpu,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        });
        self.device.create_render_pipeline(&descriptor)
    }
}

/// Describes a pipeline from the module and entry point of each stage.
pub(super) fn pipeline_descriptor<'a>(
    vertex: (&'a wgpu::ShaderModule, &'a str),
    fragment: (&'a wgpu::ShaderModule, &'a str),
    targets: &'a [Option<wgpu::ColorTargetState>],
) -> wgpu::RenderPipelineDescriptor<'a> {
    wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: vertex.0,
            entry_point: Some(vertex.1),
            compilation_options: Default::default(),
            buffers: &[],
        },
        // Vertex entry points negate y, which turns OpenGL's counter-clockwise front faces around.
        primitive: wgpu::PrimitiveState { front_face: wgpu::FrontFace::Cw, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: fragment.0,
            entry_point: Some(fragment.1),
            compilation_options: Default::default(),
            targets,
        }),
        multiview_mask: None,
        cache: None,
    }
}

pub(super) fn attachment(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() }
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colours: &[Option<wgpu::TextureView>],
    depth: Option<&wgpu::TextureView>,
) -> wgpu::RenderPass<'a> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
    let depth_attachment = |view| wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colours.iter().map(|view| view.as_ref().map(attachment)).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.map(depth_attachment),
        ..Default::default()
    })
}

fn locations(varying: &Varying) -> Range<u32> {
    varying.location..varying.location + varying.array_size * u32::from(varying.ty.columns)
}

/// The format at each location, up to the last that is written.
fn colour_formats(reflection: &Reflection) -> Vec<Option<Format>> {
    let outputs = || reflection.outputs.iter().filter(|output| output.used);
    let count = outputs().map(|output| locations(output).end).max().unwrap_or(0);
    let output_at = |location| outputs().find(|output| locations(output).contains(&location));
    (0..count).map(|location| output_at(location).map(|output| Format::four(output.ty.scalar))).collect()
}

fn attributes(reflection: &Reflection) -> impl Iterator<Item = &Varying> {
    reflection.inputs.iter().filter(|input| input.used)
}

fn vertex_attributes(reflection: &Reflection) -> Vec<wgpu::VertexAttribute> {
    let columns = attributes(reflection).flat_map(|input| locations(input).map(|at| (at, input.ty.scalar)));
    let attribute = |(index, (shader_location, scalar)): (u64, _)| {
        let format = match scalar {
            Scalar::Float => VertexFormat::Float32x4,
            Scalar::Int => VertexFormat::Sint32x4,
            Scalar::Uint | Scalar::Bool => VertexFormat::Uint32x4,
        };
        wgpu::VertexAttribute { format, offset: COLUMN_SIZE * index, shader_location }
    };
    (0..).zip(columns).map(attribute).collect()
}

/// All attributes of `count` vertices, interleaved as [`vertex_attributes`] describes them.
fn vertex_bytes(reflection: &Reflection, inputs: &Inputs, count: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for vertex in 0..count {
        for input in attributes(reflection) {
            let values = inputs.attributes.get(&input.name).map_or(&[0.0][..], Vec::as_slice);
            let (columns, rows) = (locations(input).len(), usize::from(input.ty.rows));
            for column in vertex * columns..(vertex + 1) * columns {
                let components = std::array::from_fn(|row| values[(column * rows + row) % values.len()]);
                bytes.extend(Format::four(input.ty.scalar).encode(components));
            }
        }
    }
    bytes
}
