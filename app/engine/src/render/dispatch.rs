//! One run of a compute pass, which can be encoded a few workgroups at a time.

use std::ops::Range;

use super::binding::Groups;
use super::encoder::Encoder;
use super::split;
use super::timer::Stamps;

pub(super) struct Dispatch {
    pub pipeline: wgpu::ComputePipeline,
    pub groups: Groups,
    pub workgroups: [u32; 3],
    /// An upper estimate of one workgroup's operations.
    pub workgroup_operations: f64,
    /// The buffer behind [`Block::DISPATCH`](shaderc_core::reflect::Block::DISPATCH), if the shader reads its IDs.
    pub offsets: Option<wgpu::Buffer>,
}

impl Dispatch {
    /// A piece is one workgroup.
    pub(super) fn pieces(&self) -> usize {
        self.workgroups.iter().map(|&count| count as usize).product::<usize>().max(1)
    }

    pub(super) fn most_operations(&self) -> f64 {
        self.workgroup_operations * self.pieces() as f64
    }

    pub(super) fn encode(&self, pieces: Range<usize>, stamps: Stamps, encoder: &mut Encoder) {
        if pieces.len() == self.pieces() {
            return self.encode_pass(self.workgroups, stamps, encoder);
        }
        let boxes = Vec::from_iter(split::boxes(pieces, self.workgroups));
        for (index, part) in boxes.iter().enumerate() {
            let size = part.each_ref().map(|side| side.len() as u32);
            let omitted = [0, 1, 2].map(|axis| self.workgroups[axis] - size[axis]);
            self.write_offsets(part.each_ref().map(|side| side.start), omitted, encoder);
            self.encode_pass(size, stamps.only(index == 0, index + 1 == boxes.len()), encoder);
        }
        // A whole dispatch relies on zeros, so that a steady frame writes nothing.
        self.write_offsets([0; 3], [0; 3], encoder);
    }

    fn write_offsets(&self, first: [u32; 3], omitted: [u32; 3], encoder: &mut Encoder) {
        if let Some(buffer) = &self.offsets {
            let block = [first, omitted].map(|[x, y, z]| [x, y, z, 0]);
            encoder.write_buffer_in_order(buffer, bytemuck::bytes_of(&block));
        }
    }

    fn encode_pass(&self, [x, y, z]: [u32; 3], stamps: Stamps, encoder: &mut Encoder) {
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes: stamps.for_compute_pass() };
        let mut pass = encoder.for_pass().begin_compute_pass(&descriptor);
        pass.set_pipeline(&self.pipeline);
        for (index, group) in &self.groups {
            pass.set_bind_group(*index, group, &[]);
        }
        pass.dispatch_workgroups(x, y, z);
    }
}
