//! The uniform buffer of a pass. A pass runs once for each of its iterations and each layer of
//! its target, and every such run has its own range of the buffer.

use std::ops::Range;

use shadepad_sketch::error::Result;
use shadepad_sketch::plan::{Control, LinkedPass, Plan, base_name};

use super::binding::Bindings;
use super::frame::Frame;
use super::frame_values::PassRun;
use super::gpu::Gpu;

pub(super) struct Uniforms {
    pub buffer: wgpu::Buffer,
    /// The bytes that one run takes.
    stride: u64,
    members: Vec<Member>,
}

/// A uniform that the shader uses.
struct Member {
    /// An index into the reflection's uniforms.
    uniform: usize,
    /// An index into the plan's controls, which has an entry for every uniform, built-in ones too.
    control: usize,
    /// The bytes of the uniform's block, within one run's range.
    block: Range<usize>,
}

impl Uniforms {
    pub(super) fn new(gpu: &Gpu, plan: &Plan, pass: &LinkedPass, bindings: &Bindings) -> Self {
        let stride = bindings.uniform_stride;
        Self { buffer: uniform_buffer(gpu, stride), stride, members: members(plan, pass, bindings) }
    }

    pub(super) fn controls<'a>(&self, plan: &'a Plan) -> impl Iterator<Item = &'a Control> {
        self.members.iter().map(|member| &plan.controls[member.control])
    }

    /// Ensures capacity for `runs` runs. Returns true if it has reallocated, so that bind groups must be made again.
    pub(super) fn make_room(&mut self, gpu: &Gpu, runs: u32) -> Result<bool> {
        let length = self.stride * u64::from(runs);
        let needs_to_grow = length > self.buffer.size();
        if needs_to_grow {
            self.buffer = gpu.with_error_scope(|| uniform_buffer(gpu, length))?;
        }
        Ok(needs_to_grow)
    }

    /// A uniform gets the user's value, or else its built-in value (its feed), or else its default.
    pub(super) fn write<'a>(&self, pass: &LinkedPass, frame: &Frame, runs: impl ExactSizeIterator<Item = PassRun<'a>>) {
        if self.stride == 0 {
            return;
        }
        let (mut bytes, mut fed) = (vec![0; self.stride as usize * runs.len()], Vec::new());
        for (run_bytes, run) in bytes.chunks_exact_mut(self.stride as usize).zip(runs) {
            for member in &self.members {
                let control = &frame.plan.controls[member.control];
                let values = match (frame.inputs.tweaked(control), pass.desc.feeds.get(&control.name)) {
                    (Some(values), _) => values,
                    (None, None) => &control.default,
                    (None, Some(feed)) => {
                        fed.clear();
                        frame.inputs.feed(feed, &run, &mut fed);
                        &fed
                    }
                };
                pass.program.reflection.uniforms[member.uniform].write(&mut run_bytes[member.block.clone()], values);
            }
        }
        frame.gpu.queue.write_buffer(&self.buffer, 0, &bytes);
    }
}

fn members(plan: &Plan, pass: &LinkedPass, bindings: &Bindings) -> Vec<Member> {
    let mut members = Vec::new();
    for (block, offset) in &bindings.uniform_blocks {
        // Reflection lists the members of an array of blocks once, so every element gets the same values.
        let name = block.name.split('[').next();
        let range = *offset as usize..*offset as usize + block.size as usize;
        for (index, uniform) in pass.program.reflection.uniforms.iter().enumerate() {
            if uniform.used
                && name == Some(&uniform.block)
                && let Some(control) = plan.controls.get_index_of(pass.desc.control_name(base_name(uniform)))
            {
                members.push(Member { uniform: index, control, block: range.clone() });
            }
        }
    }
    members
}

fn uniform_buffer(gpu: &Gpu, size: u64) -> wgpu::Buffer {
    gpu.buffer(size, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST)
}
