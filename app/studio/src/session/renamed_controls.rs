//! Keeps a control's value, keyframes and bindings with it through a rename in the source, and through Undo and Redo of that.
//!
//! Until the text is saved, the file still has the other name, so the project keeps the control's entries under both.

use shadepad_engine::Engine;
use shadepad_sketch::error::Result;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::{Edit, EditSource, Renaming};

#[derive(Default)]
pub(super) struct RenamedControls {
    done: Vec<Rename>,
    /// Each is reversed, so that it leads to the present names too.
    undone: Vec<Rename>,
}

/// The old and the new names of all the controls that one rename has changed. A new name may be another's old one.
struct Rename(Vec<[String; 2]>);

impl RenamedControls {
    pub(super) fn add(&mut self, names: Vec<[String; 2]>, engine: &mut Engine) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        self.undone.clear();
        self.done.push_mut(Rename(names)).copy(engine)
    }

    /// Call this for each good build. `is_saved` says that it was made from the files.
    pub(super) fn follow_build(&mut self, engine: &mut Engine, is_saved: bool) -> Result<()> {
        let Some(plan) = engine.sketch.plan.clone() else { return Ok(()) };
        let is_reverted = |rename: &mut Rename| rename.is_in(&plan) == [true, false];
        if let Some(rename) = self.done.pop_if(is_reverted) {
            self.undone.push_mut(rename.reversed()).copy(engine)?;
        } else if let Some(rename) = self.undone.pop_if(is_reverted) {
            self.done.push_mut(rename.reversed()).copy(engine)?;
        }
        let latest = [self.done.last(), self.undone.last()].map(|rename| rename.map(|it| it.is_in(&plan)));
        if latest.contains(&Some([true, true])) {
            // An old name has been given to another control, so its return would no longer mean an undo.
            *self = Self::default();
        } else if is_saved && latest.iter().flatten().all(|&sides| sides == [false, true]) {
            for name in self.done.iter().chain(&self.undone).flat_map(|rename| rename.own_names(0)) {
                apply(Edit::ForgetControl(name.clone()), engine)?;
            }
        }
        Ok(())
    }
}

impl Rename {
    /// The names that only the old side (0) has, or only the new one (1).
    fn own_names(&self, side: usize) -> impl Iterator<Item = &String> {
        let names = self.0.iter().map(move |pair| &pair[side]);
        names.filter(move |&name| self.0.iter().all(|pair| pair[1 - side] != *name))
    }

    /// Whether the plan has any of the old names, and any of the new ones.
    fn is_in(&self, plan: &Plan) -> [bool; 2] {
        [0, 1].map(|side| self.own_names(side).any(|name| plan.control(name).is_some()))
    }

    fn reversed(self) -> Self {
        Self(self.0.into_iter().map(|[old, new]| [new, old]).collect())
    }

    fn copy(&self, engine: &mut Engine) -> Result<()> {
        apply(Edit::Rename(Renaming { controls: self.0.clone(), keeps_old: true, ..Renaming::default() }), engine)
    }
}

/// The edit counts as a controller's, so that Undo still applies to the renamed text.
fn apply(edit: Edit, engine: &mut Engine) -> Result<()> {
    engine.apply_from(edit, EditSource::Controller)
}
