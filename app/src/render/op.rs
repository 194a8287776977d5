//! One piece of GPU work with all that it needs, so that it can be encoded at any later time.

use std::ops::Range;
use std::sync::Arc;

use wgpu::{CommandEncoder, LoadOp, Operations, StoreOp};

use super::Texture;
use super::geometry::MeshBuffers;
use super::store::copy_buffer;

/// The most bands that a drawing is cut into. Thinner ones would leave most of a large GPU idle.
const BANDS: u32 = 64;

pub(super) type Groups = Vec<(u32, wgpu::BindGroup)>;

pub(super) enum Op {
    Copy { from: Arc<Texture>, to: Arc<Texture> },
    CopyBuffer { from: wgpu::Buffer, to: wgpu::Buffer },
    Clear { buffer: wgpu::Buffer, from: u64 },
    Mipmaps(Arc<Texture>),
    Draw(Box<Drawing>),
    Dispatch { pipeline: wgpu::ComputePipeline, groups: Groups, workgroups: [u32; 3] },
}

pub(super) struct Drawing {
    pub pipeline: wgpu::RenderPipeline,
    pub groups: Groups,
    pub colors: Vec<Option<Arc<Texture>>>,
    pub clear: Option<wgpu::Color>,
    pub depth: Option<Arc<Texture>>,
    pub clears_depth: bool,
    pub layer: u32,
    pub size: [u32; 2],
    /// The columns and the rows that are drawn.
    pub window: [Range<u32>; 2],
    pub mesh: Option<MeshBuffers>,
    /// Of a mesh, its indices.
    pub vertices: u32,
    pub instances: u32,
    /// Whether running its vertex stage once for each band is harmless.
    pub is_divisible: bool,
}

/// The queries to write when an op begins and ends. At least one is there.
pub(super) struct Stamps<'a> {
    pub set: &'a wgpu::QuerySet,
    pub begin: Option<u32>,
    pub end: Option<u32>,
}

impl Op {
    /// The number of pieces that it can be encoded in.
    pub(super) fn pieces(&self) -> usize {
        match self {
            Self::Draw(drawing) => (drawing.window[1].len() as u32).div_ceil(drawing.band_height()).max(1) as usize,
            _ => 1,
        }
    }

    /// Only what runs a sketch's shader takes stamps.
    pub(super) fn is_timed(&self) -> bool {
        matches!(self, Self::Draw(_) | Self::Dispatch { .. })
    }

    pub(super) fn encode(&self, pieces: Range<usize>, stamps: Option<Stamps>, encoder: &mut CommandEncoder) {
        match self {
            Self::Copy { from, to } => to.copy_from(from, encoder),
            Self::CopyBuffer { from, to } => copy_buffer(from, to, encoder),
            Self::Clear { buffer, from } => encoder.clear_buffer(buffer, *from, None),
            Self::Mipmaps(texture) => texture.make_mipmaps(encoder),
            Self::Draw(drawing) => drawing.encode(pieces, stamps, encoder),
            Self::Dispatch { pipeline, groups, workgroups: [x, y, z] } => {
                let timestamp_writes = stamps.map(|Stamps { set, begin, end }| wgpu::ComputePassTimestampWrites {
                    query_set: set,
                    beginning_of_pass_write_index: begin,
                    end_of_pass_write_index: end,
                });
                let mut pass =
                    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
                pass.set_pipeline(pipeline);
                groups.iter().for_each(|(index, group)| pass.set_bind_group(*index, group, &[]));
                pass.dispatch_workgroups(*x, *y, *z);
            }
        }
    }
}

impl Drawing {
    /// A multiple of four, so that no band cuts through the blocks of pixels that are shaded together.
    fn band_height(&self) -> u32 {
        if self.is_divisible { self.size[1].div_ceil(BANDS).next_multiple_of(4) } else { self.size[1] }
    }

    fn encode(&self, bands: Range<usize>, stamps: Option<Stamps>, encoder: &mut CommandEncoder) {
        // Clearing takes no notice of the scissor, so only the first band does it.
        let is_first = bands.start == 0;
        let ops = operations(self.clear.filter(|_| is_first));
        let colors = self.colors.iter().map(|texture| {
            let (view, depth_slice) = texture.as_ref()?.attachment(self.layer);
            Some(wgpu::RenderPassColorAttachment { view, depth_slice, resolve_target: None, ops })
        });
        let depth = self.depth.as_ref().map(|texture| wgpu::RenderPassDepthStencilAttachment {
            view: texture.attachment(self.layer).0,
            depth_ops: Some(operations((self.clears_depth && is_first).then_some(1.0))),
            stencil_ops: None,
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colors.collect::<Vec<_>>(),
            depth_stencil_attachment: depth,
            timestamp_writes: stamps.map(|Stamps { set, begin, end }| wgpu::RenderPassTimestampWrites {
                query_set: set,
                beginning_of_pass_write_index: begin,
                end_of_pass_write_index: end,
            }),
            ..Default::default()
        });

        // A pass whose mesh could not be read only clears.
        if self.vertices == 0 {
            return;
        }
        let [columns, rows] = &self.window;
        let [first, end] =
            [bands.start, bands.end].map(|band| (rows.start + band as u32 * self.band_height()).min(rows.end));
        pass.set_scissor_rect(columns.start, first, columns.len() as u32, end - first);
        pass.set_pipeline(&self.pipeline);
        self.groups.iter().for_each(|(index, group)| pass.set_bind_group(*index, group, &[]));
        let Some(mesh) = &self.mesh else { return pass.draw(0..self.vertices, 0..self.instances) };
        pass.set_vertex_buffer(0, mesh.vertices.slice(..));
        pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.vertices, 0, 0..self.instances);
    }
}

fn operations<V>(clear: Option<V>) -> Operations<V> {
    Operations { load: clear.map_or(LoadOp::Load, LoadOp::Clear), store: StoreOp::Store }
}
