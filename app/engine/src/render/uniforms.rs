//! The buffer behind a step's uniform blocks. Every run in a frame has its own share of it.

use std::ops::Range;

use shadepad_sketch::error::Result;
use shadepad_sketch::plan::{Control, Plan, Step, base_name};

use super::binding::Bindings;
use super::frame::Frame;
use super::frame_values::Run;
use super::gpu::Gpu;

pub(super) struct Uniforms {
    pub buffer: wgpu::Buffer,
    /// The bytes of one share.
    stride: u64,
    members: Vec<Member>,
}

/// A uniform that is used.
struct Member {
    /// Into the reflection's uniforms.
    uniform: usize,
    /// Into the plan's parameters.
    control: usize,
    /// The bytes of its block within a run's share.
    block: Range<usize>,
}

impl Uniforms {
    pub(super) fn new(gpu: &Gpu, plan: &Plan, step: &Step, bindings: &Bindings) -> Self {
        let stride = bindings.uniform_stride;
        Self { buffer: uniform_buffer(gpu, stride), stride, members: members(plan, step, bindings) }
    }

    pub(super) fn controls<'a>(&self, plan: &'a Plan) -> impl Iterator<Item = &'a Control> {
        self.members.iter().map(|member| &plan.controls[member.control])
    }

    /// Says whether that took a new buffer.
    pub(super) fn make_room(&mut self, gpu: &Gpu, runs: u32) -> Result<bool> {
        let length = self.stride * u64::from(runs);
        let is_short = length > self.buffer.size();
        if is_short {
            self.buffer = gpu.scoped(|| uniform_buffer(gpu, length))?;
        }
        Ok(is_short)
    }

    pub(super) fn write<'a>(&self, step: &Step, frame: &Frame, runs: impl ExactSizeIterator<Item = Run<'a>>) {
        if self.stride == 0 {
            return;
        }
        let (mut bytes, mut fed) = (vec![0; self.stride as usize * runs.len()], Vec::new());
        for (share, run) in bytes.chunks_exact_mut(self.stride as usize).zip(runs) {
            for member in &self.members {
                let control = &frame.plan.controls[member.control];
                let values = match (frame.host.tweaked(control), step.pass.feeds.get(&control.name)) {
                    (Some(values), _) => values,
                    (None, None) => &control.default,
                    (None, Some(feed)) => {
                        fed.clear();
                        frame.host.feed(feed, &run, &mut fed);
                        &fed
                    }
                };
                step.program.reflection.uniforms[member.uniform].write(&mut share[member.block.clone()], values);
            }
        }
        frame.gpu.queue.write_buffer(&self.buffer, 0, &bytes);
    }
}

fn members(plan: &Plan, step: &Step, bindings: &Bindings) -> Vec<Member> {
    let mut members = Vec::new();
    for (block, offset) in &bindings.uniform_blocks {
        // The elements of an array of blocks have one set of uniforms between them.
        let name = block.name.split('[').next();
        let range = *offset as usize..*offset as usize + block.size as usize;
        let uniforms = step.program.reflection.uniforms.iter().enumerate();
        members.extend(uniforms.filter(|(_, uniform)| uniform.used && name == Some(&uniform.block)).filter_map(
            |(index, uniform)| {
                let control = plan.controls.index_of(base_name(uniform))?;
                Some(Member { uniform: index, control, block: range.clone() })
            },
        ));
    }
    members
}

fn uniform_buffer(gpu: &Gpu, size: u64) -> wgpu::Buffer {
    gpu.buffer(size, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST)
}
