//! A copy of the state that one frame leaves for the next, so that a frame can be redrawn without advancing a
//! simulation.

use std::collections::{HashMap, HashSet};

use shadepad_sketch::error::Result;
use shadepad_sketch::model::{Content, Formula, Schedule};
use shadepad_sketch::plan::{Plan, Step};
use shaderc_core::reflect::Access;

use super::encoder::Encoder;
use super::gpu::Gpu;
use super::store::{Store, copy_buffer, duplicate_buffer};
use super::texture::Texture;

#[derive(Default)]
pub struct Checkpoint {
    targets: HashMap<String, Texture>,
    buffers: HashMap<String, wgpu::Buffer>,
    /// The store's record of the passes that run once. `None` while the checkpoint is empty.
    done: Option<HashMap<String, u64>>,
}

impl Checkpoint {
    /// Whether restoring this checkpoint undoes every effect that a frame of `plan` has on later frames.
    pub(crate) fn covers(&self, plan: &Plan) -> bool {
        self.done.is_some() || !Self::is_needed_by(plan)
    }

    /// Whether a frame of `plan` leaves any state for the next.
    pub(crate) fn is_needed_by(plan: &Plan) -> bool {
        !carried_targets(plan).is_empty() || !carried_buffers(plan).is_empty()
    }

    /// Whether any of that state is sized by the screen, and so would be cropped if the screen were to shrink.
    pub(crate) fn is_sized_by_screen(plan: &Plan) -> bool {
        let mut targets = carried_targets(plan).into_iter().filter_map(|name| plan.target(name));
        let mut buffers = carried_buffers(plan).into_iter().filter_map(|name| plan.buffers.get(name));
        targets.any(|target| target.size.depends_on_screen())
            || buffers.any(|it| !matches!(it.elements, Formula::Number(_)))
    }

    pub fn is_empty(&self) -> bool {
        self.done.is_none() || self.bytes() == 0
    }

    /// Empties the checkpoint, but keeps its memory for reuse.
    pub fn discard(&mut self) {
        self.done = None;
    }

    pub fn bytes(&self) -> u64 {
        let targets = self.targets.values().map(|texture| texture.description.bytes());
        targets.chain(self.buffers.values().map(wgpu::Buffer::size)).sum()
    }

    pub fn take(&mut self, gpu: &Gpu, plan: &Plan, store: &Store, encoder: &mut Encoder) -> Result<()> {
        let mut former = std::mem::take(self);
        for name in carried_targets(plan) {
            let Some(target) = store.target(name) else { continue };
            self.targets.insert(name.into(), target.front.duplicate(gpu, former.targets.remove(name), encoder)?);
        }
        for name in carried_buffers(plan) {
            let Some(buffer) = store.buffer(name) else { continue };
            self.buffers.insert(name.into(), duplicate_buffer(gpu, buffer, former.buffers.remove(name), encoder)?);
        }
        self.done = Some(store.done.clone());
        Ok(())
    }

    /// Restores as much as still fits. Says whether that was all the state that `plan` has.
    pub fn restore(&self, plan: &Plan, store: &mut Store, encoder: &mut Encoder) -> bool {
        let Some(done) = &self.done else { return false };
        // Only passes that seed a simulation have to run again. The output of others that run once is still valid.
        for name in plan.steps.iter().filter(|step| step.shares_outputs).map(|step| &step.pass.name) {
            store.done.remove(name);
            store.done.extend(done.get(name).map(|&digest| (name.clone(), digest)));
        }
        let mut is_complete = true;
        for name in carried_targets(plan) {
            let pair = store.target(name).zip(self.targets.get(name));
            is_complete &= pair.is_some_and(|(target, copy)| {
                target.front.copy_from(copy, encoder);
                target.front.make_mipmaps(encoder);
                target.front.size() == copy.size() && target.front.description.format == copy.description.format
            });
        }
        for name in carried_buffers(plan) {
            is_complete &= store.buffer(name).zip(self.buffers.get(name)).is_some_and(|(buffer, copy)| {
                copy_buffer(copy, buffer, encoder);
                buffer.size() == copy.size()
            });
        }
        is_complete
    }
}

fn each_frame(plan: &Plan) -> impl Iterator<Item = &Step> {
    plan.passes().iter().filter(|step| step.pass.schedule != Schedule::Once)
}

/// The targets that change in every frame, and that a frame reads or adds to before it has replaced them.
fn carried_targets(plan: &Plan) -> HashSet<&str> {
    let (mut replaced, mut carried) = (HashSet::new(), HashSet::new());
    for step in each_frame(plan) {
        let read = step.textures().filter_map(|(texture, input)| match &input.content {
            Content::Target(name) if texture.used && texture.storage.is_none_or(|it| it.access != Access::Write) => {
                Some(name)
            }
            _ => None,
        });
        let (whole, partial): (Vec<_>, Vec<_>) = step.writes.iter().partition(|name| step.replaces(name));
        carried.extend(read.chain(partial).filter(|name| !replaced.contains(name)).map(String::as_str));
        replaced.extend(whole);
    }
    each_frame(plan).flat_map(|step| &step.writes).map(String::as_str).filter(|name| carried.contains(name)).collect()
}

fn carried_buffers(plan: &Plan) -> HashSet<&str> {
    each_frame(plan).flat_map(Step::written_buffers).collect()
}
