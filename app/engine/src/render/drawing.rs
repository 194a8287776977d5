//! One run of a render pass, which can be encoded a few tiles or a few primitives at a time.

use std::ops::Range;
use std::sync::Arc;

use shadepad_sketch::error::Result;
use shadepad_sketch::model::{Draw, Geometry, Topology};
use shadepad_sketch::plan::{LinkedPass, limits};
use shaderc_core::Stage;
use wgpu::{LoadOp, Operations, RenderPass, StoreOp};

use super::binding::Groups;
use super::encoder::Encoder;
use super::frame::Frame;
use super::geometry::MeshBuffers;
use super::split::{Primitives, Rectangle, Tiles};
use super::texture::Texture;
use super::timer::Stamps;

/// Every tile runs the vertex stage again, which cannot store anything. That cost is negligible up to `FEW_VERTICES`.
/// Up to `SOME_VERTICES` it is worth paying if a fragment may take `LONG_FRAGMENT` operations.
const FEW_VERTICES: u64 = 1 << 8;
const SOME_VERTICES: u64 = 1 << 15;
const LONG_FRAGMENT: f64 = (1 << 16) as f64;
/// How often one instance of a mesh is taken to cover a pixel, at most.
const MESH_OVERDRAW: f64 = 8.0;

pub(super) struct Drawing {
    pub most_operations: f64,
    pipeline: wgpu::RenderPipeline,
    groups: Groups,
    colors: Vec<Option<Arc<Texture>>>,
    clear: Option<wgpu::Color>,
    depth: Option<Arc<Texture>>,
    clears_depth: bool,
    layer: u32,
    /// The pixels that are drawn.
    area: Rectangle,
    mesh: Option<MeshBuffers>,
    /// The number of vertices, or for a mesh, of indices.
    vertices: u32,
    instances: u32,
    split: Split,
}

enum Split {
    Tiles(Tiles),
    Primitives(Primitives),
}

impl Drawing {
    pub(super) fn new(
        (pipeline, groups): (&wgpu::RenderPipeline, Groups),
        (pass, draw): (&LinkedPass, &Draw),
        mesh: Option<&MeshBuffers>,
        [width, height, layer]: [u32; 3],
        frame: &Frame,
    ) -> Result<Self> {
        let vertices = match &draw.geometry {
            Geometry::Fullscreen => 3,
            Geometry::Vertices(count) => count.count(frame.inputs),
            Geometry::Mesh(_) => mesh.map_or(0, |mesh| mesh.range.len() as u32),
        };
        let instances = draw.instances.count(frame.inputs);
        limits::check_vertices(vertices, instances)?;
        let (area, [vertices, instances]) = (frame.area(pass, [width, height]), frame.counts(vertices, instances));
        let outputs = if pass.has_stage(Stage::Fragment) { &draw.outputs[..] } else { &[] };
        Ok(Self {
            most_operations: most_operations(pass, draw, &area, vertices, instances),
            pipeline: pipeline.clone(),
            groups,
            colors: outputs.iter().map(|name| frame.front(name)).collect(),
            clear: draw.clear.map(|[r, g, b, a]| wgpu::Color { r, g, b, a }),
            depth: draw.depth.as_ref().and_then(|name| frame.front(name)),
            clears_depth: pass.clears_depth,
            layer,
            split: Split::choose(pass, draw, &area, vertices, instances),
            area,
            mesh: mesh.cloned(),
            vertices,
            instances,
        })
    }

    pub(super) fn pieces(&self) -> usize {
        match &self.split {
            Split::Tiles(tiles) => tiles.count(),
            Split::Primitives(primitives) => primitives.count(),
        }
    }

    pub(super) fn encode(&self, pieces: Range<usize>, stamps: Stamps, encoder: &mut Encoder) {
        // Clearing takes no notice of the scissor, so only the first piece does it.
        let is_first = pieces.start == 0;
        let ops = operations(if is_first { self.clear } else { None });
        let colors = self.colors.iter().map(|texture| {
            let (view, depth_slice) = texture.as_ref()?.attachment(self.layer);
            Some(wgpu::RenderPassColorAttachment { view, depth_slice, resolve_target: None, ops })
        });
        let depth = self.depth.as_ref().map(|texture| wgpu::RenderPassDepthStencilAttachment {
            view: texture.attachment(self.layer).0,
            depth_ops: Some(operations((self.clears_depth && is_first).then_some(1.0))),
            stencil_ops: None,
        });
        let mut pass = encoder.for_pass().begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors.collect::<Vec<_>>(),
            depth_stencil_attachment: depth,
            timestamp_writes: stamps.for_render_pass(),
            ..Default::default()
        });

        // A pass whose mesh could not be read only clears.
        if self.vertices == 0 {
            return;
        }
        pass.set_pipeline(&self.pipeline);
        for (index, group) in &self.groups {
            pass.set_bind_group(*index, group, &[]);
        }
        if let Some(mesh) = &self.mesh {
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.set_index_buffer(mesh.indices.slice(4 * u64::from(mesh.range.start)..), wgpu::IndexFormat::Uint32);
        }
        match &self.split {
            Split::Tiles(tiles) => {
                for area in tiles.rectangles(pieces) {
                    self.draw(&area, [0..self.vertices, 0..self.instances], &mut pass);
                }
            }
            Split::Primitives(primitives) => {
                for ranges in primitives.ranges(pieces) {
                    self.draw(&self.area, ranges, &mut pass);
                }
            }
        }
    }

    fn draw(&self, [columns, rows]: &Rectangle, [vertices, instances]: [Range<u32>; 2], pass: &mut RenderPass) {
        pass.set_scissor_rect(columns.start, rows.start, columns.len() as u32, rows.len() as u32);
        match self.mesh {
            Some(_) => pass.draw_indexed(vertices, 0, instances),
            None => pass.draw(vertices, instances),
        }
    }
}

impl Split {
    fn choose(pass: &LinkedPass, draw: &Draw, area: &Rectangle, vertices: u32, instances: u32) -> Self {
        let total = u64::from(vertices) * u64::from(instances);
        if total <= FEW_VERTICES {
            Self::Tiles(Tiles::new(area.clone(), Tiles::MAX_CELLS_A_SIDE))
        } else if total <= SOME_VERTICES && pass.most_operations(Stage::Fragment) >= LONG_FRAGMENT {
            Self::Tiles(Tiles::new(area.clone(), 2))
        } else {
            let topology = if draw.geometry == Geometry::Fullscreen { Topology::Triangles } else { draw.topology };
            Self::Primitives(Primitives::new(topology, vertices, instances))
        }
    }
}

fn most_operations(pass: &LinkedPass, draw: &Draw, area: &Rectangle, vertices: u32, instances: u32) -> f64 {
    let ([width, height], vertices) = (area.each_ref().map(|side| side.len() as f64), f64::from(vertices));
    let fragments = match (&draw.geometry, draw.topology) {
        (Geometry::Fullscreen, _) => width * height,
        (_, Topology::Points) => vertices,
        (_, Topology::Lines | Topology::LineStrip) => vertices * width.max(height),
        (Geometry::Mesh(_), _) => (vertices / 6.0).min(MESH_OVERDRAW) * width * height,
        (Geometry::Vertices(_), _) => vertices / 3.0 * width * height,
    };
    let instance = vertices * pass.most_operations(Stage::Vertex) + fragments * pass.most_operations(Stage::Fragment);
    f64::from(instances) * instance
}

fn operations<V>(clear: Option<V>) -> Operations<V> {
    Operations { load: clear.map_or(LoadOp::Load, LoadOp::Clear), store: StoreOp::Store }
}
