//! The files that the command line gives. They take precedence over the project's until the user chooses others.

use std::collections::HashMap;
use std::path::PathBuf;

use shadepad_sketch::project::Edit;
use shadepad_sketch::request::{Overrides, TextureChoice};

pub(super) struct FileArguments {
    textures: Vec<TextureChoice>,
    soundtrack: Option<PathBuf>,
}

impl FileArguments {
    /// Removes from `overrides` the files that `edit` replaces. If there are any, it returns the arguments as they were.
    pub(super) fn remove_replaced(overrides: &mut Overrides, edit: &Edit) -> Option<Self> {
        let before = Self { textures: overrides.textures.clone(), soundtrack: overrides.soundtrack.clone() };
        match edit {
            Edit::SetSoundtrack(_) => overrides.soundtrack = None,
            Edit::Wire(_, wiring) if !wiring.has_source() => {}
            Edit::SetTexture(sampler, _) | Edit::Wire(sampler, _) => {
                overrides.textures.retain(|choice| !sampler.is_chosen_by(choice));
            }
            _ => {}
        }
        (overrides.textures != before.textures || overrides.soundtrack != before.soundtrack).then_some(before)
    }
}

/// By the number of an undo step that has replaced an argument, the arguments on the other side of that step.
#[derive(Default)]
pub(super) struct ArgumentHistory(HashMap<u64, FileArguments>);

impl ArgumentHistory {
    pub(super) fn record(&mut self, step: u64, before: FileArguments) {
        self.0.insert(step, before);
    }

    /// Call this when a step is undone or redone. Says whether that changes the `overrides`.
    pub(super) fn swap(&mut self, step: u64, overrides: &mut Overrides) -> bool {
        let Some(other) = self.0.get_mut(&step) else { return false };
        std::mem::swap(&mut other.textures, &mut overrides.textures);
        std::mem::swap(&mut other.soundtrack, &mut overrides.soundtrack);
        true
    }

    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.0
            .values_mut()
            .flat_map(|it| it.textures.iter_mut().map(|choice| &mut choice.file).chain(&mut it.soundtrack))
    }
}
