//! A copy of the state that one step of a simulation leaves for the next, so that the simulation can go back to it.

use std::collections::HashMap;
use std::sync::Arc;

use shadepad_sketch::error::Result;
use shadepad_sketch::plan::Plan;

use super::encoder::Encoder;
use super::gpu::Gpu;
use super::store::{Store, copy_buffer, duplicate_buffer};
use super::texture::Texture;

#[derive(Default)]
pub struct Checkpoint {
    targets: HashMap<String, Texture>,
    buffers: HashMap<String, wgpu::Buffer>,
    /// The targets among those that are no state, but hold the last frame of a scene.
    held: Vec<String>,
    /// The store's record of the passes that run once. `None` while the checkpoint is empty.
    once_digests: Option<HashMap<String, u64>>,
}

impl Checkpoint {
    pub(super) fn is_empty(&self) -> bool {
        self.once_digests.is_none()
    }

    /// Empties a checkpoint. Its memory is kept for reuse, unless that is shared.
    pub(super) fn discard(checkpoint: &mut Arc<Self>) {
        match Arc::get_mut(checkpoint) {
            Some(own) => own.once_digests = None,
            None => *checkpoint = Arc::default(),
        }
    }

    pub fn bytes(&self) -> u64 {
        let targets = self.targets.values().map(|texture| texture.description.bytes());
        targets.chain(self.buffers.values().map(wgpu::Buffer::size)).sum()
    }

    /// What [`Self::take`] would need.
    pub(super) fn bytes_for(plan: &Plan, held: &[String], store: &Store) -> u64 {
        let targets = targets(plan, held).filter_map(|name| Some(store.target(name)?.front.description.bytes()));
        targets.chain(buffers(plan).filter_map(|name| Some(store.buffer(name)?.size()))).sum()
    }

    pub(super) fn take(
        &mut self,
        gpu: &Gpu,
        (plan, held): (&Plan, &[String]),
        store: &Store,
        encoder: &mut Encoder,
    ) -> Result<()> {
        let mut former = std::mem::take(self);
        for name in targets(plan, held) {
            let Some(target) = store.target(name) else { continue };
            self.targets.insert(name.clone(), target.front.duplicate(gpu, former.targets.remove(name), encoder)?);
        }
        for name in buffers(plan) {
            let Some(buffer) = store.buffer(name) else { continue };
            self.buffers.insert(name.clone(), duplicate_buffer(gpu, buffer, former.buffers.remove(name), encoder)?);
        }
        self.held = held.into();
        self.once_digests = Some(store.once_digests.clone());
        Ok(())
    }

    /// Restores as much as still fits.
    pub(super) fn restore(&self, plan: &Plan, store: &mut Store, encoder: &mut Encoder) {
        let Some(digests) = &self.once_digests else { return };
        // Only passes that seed a simulation have to run again. The output of others that run once is still valid.
        for name in plan.all_passes.iter().filter(|pass| pass.shares_outputs).map(|pass| &pass.desc.name) {
            store.once_digests.remove(name);
            store.once_digests.extend(digests.get(name).map(|&digest| (name.clone(), digest)));
        }
        for name in targets(plan, &self.held) {
            if let Some((target, copy)) = store.target(name).zip(self.targets.get(name)) {
                target.front.copy_from(copy, encoder);
                target.front.make_mipmaps(encoder);
            }
        }
        for name in buffers(plan) {
            if let Some((buffer, copy)) = store.buffer(name).zip(self.buffers.get(name)) {
                copy_buffer(copy, buffer, encoder);
            }
        }
    }

    /// Clears the state that restoring would not overwrite whole, as what the checkpoint lacks was empty at its time.
    /// Says whether there was any, so that the store has to be prepared again.
    pub(super) fn clear_misfits(&self, plan: &Plan, store: &mut Store) -> bool {
        let (form, size) = (|texture: &Texture| (texture.size(), texture.description.format), wgpu::Buffer::size);
        let is_other_target =
            |name: &&String| store.target(name).map(|it| form(&it.front)) != self.targets.get(*name).map(form);
        let is_other_buffer = |name: &&String| store.buffer(name).map(size) != self.buffers.get(*name).map(size);
        let misfits = Vec::from_iter(
            targets(plan, &[]).filter(is_other_target).chain(buffers(plan).filter(is_other_buffer)).cloned(),
        );
        store.clear(&misfits);
        !misfits.is_empty()
    }
}

fn targets<'a>(plan: &'a Plan, held: &'a [String]) -> impl Iterator<Item = &'a String> {
    let state = plan.simulation.as_ref().map_or(&[][..], |simulation| &simulation.targets);
    state.iter().chain(held.iter().filter(|name| !state.contains(name)))
}

fn buffers(plan: &Plan) -> impl Iterator<Item = &String> {
    plan.simulation.iter().flat_map(|simulation| &simulation.buffers)
}
