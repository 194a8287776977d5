//! The context in which a frame's passes are recorded, and the area, vertices and workgroups that each covers.

use std::sync::Arc;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::Work;
use shadepad_sketch::plan::{LinkedPass, Plan, limits};

use super::frame_values::FrameValues;
use super::gpu::Gpu;
use super::split::Rectangle;
use super::store::Store;
use super::texture::Texture;

/// How much of each pass a sample runs: the side of a square of pixels, vertices, and workgroups each way.
const SAMPLE_SIDE: u32 = 4;
const SAMPLE_VERTICES: u32 = 1 << 12;
const SAMPLE_WORKGROUPS: u32 = 1;

pub(super) struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub plan: &'a Plan,
    pub inputs: &'a dyn FrameValues,
    pub store: &'a mut Store,
    /// Only a few pixels and workgroups of each pass are run.
    pub is_sample: bool,
}

impl Frame<'_> {
    /// The part of a target of `size` that a pass draws.
    pub(super) fn area(&self, pass: &LinkedPass, size: [u32; 2]) -> Rectangle {
        if let Some(region) = self.inputs.region()
            && self.plan.is_only_shown(pass)
        {
            return region.pixels(size);
        }
        let is_traced = pass.debug_view.as_ref().is_some_and(|debug_view| !debug_view.question.paints());
        [0, 1].map(|axis| {
            let (start, length) = match (is_traced, self.is_sample) {
                (true, _) => (self.inputs.aim().pixel[axis], 1),
                (false, true) => (size[axis].saturating_sub(SAMPLE_SIDE) / 2, SAMPLE_SIDE),
                (false, false) => (0, size[axis]),
            };
            start.min(size[axis])..start.saturating_add(length).min(size[axis])
        })
    }

    /// The vertices and the instances that are drawn.
    pub(super) fn counts(&self, vertices: u32, instances: u32) -> [u32; 2] {
        if !self.is_sample {
            return [vertices, instances];
        }
        [vertices.min(SAMPLE_VERTICES), instances.min((SAMPLE_VERTICES / vertices.max(1)).max(1))]
    }

    pub(super) fn front(&self, target: &str) -> Option<Arc<Texture>> {
        Some(Arc::clone(&self.store.target(target)?.front))
    }

    /// The size of what a pass draws, or its invocations.
    pub(super) fn size(&self, pass: &LinkedPass) -> Option<[u32; 3]> {
        let size_of = |name: &String| Some(self.store.target(name)?.front.description.size_in_shader());
        let written = pass.writes.iter().map(size_of).collect::<Option<Vec<_>>>()?;
        if let Work::Compute(Some(size)) = &pass.desc.work {
            return Some(size.value(self.inputs));
        }
        let elements = || {
            let block = pass.buffers().find(|block| block.runtime_stride > 0)?;
            let buffer = self.plan.buffers.get(&block.name)?;
            Some([buffer.elements.count(self.inputs), 1, 1])
        };
        Some(written.first().copied().or_else(elements).unwrap_or_else(|| pass.workgroup_size()))
    }

    pub(super) fn workgroups(&self, pass: &LinkedPass, size: [u32; 3]) -> Result<[u32; 3]> {
        let [x, y, z] = [0, 1, 2].map(|axis| size[axis].div_ceil(pass.workgroup_size()[axis]));
        let limit = self.gpu.device.limits().max_compute_workgroups_per_dimension;
        if x.max(y).max(z) > limit {
            let message =
                format!("{x}x{y}x{z} workgroups are beyond this graphics adapter's limit of {limit} each way");
            return Err(Error::new(message).hint("raise the shader's `local_size`"));
        }
        limits::check_invocations(size)?;
        Ok([x, y, z].map(|count| if self.is_sample { count.min(SAMPLE_WORKGROUPS) } else { count }))
    }
}
