//! Keeps a control's value, keyframes and bindings with it through a rename in the source, and through Undo and Redo of that.
//!
//! Until the text is saved, the file still has the other name, so the project keeps the control's entries under both.

use shadepad_engine::Engine;
use shadepad_sketch::error::Result;
use shadepad_sketch::project::{Edit, EditSource, Renaming};

#[derive(Default)]
pub(super) struct RenamedControls(Vec<Rename>);

struct Rename {
    /// The name that the control had before, and the one that it has in the latest text.
    names: [String; 2],
    has_former_entries: bool,
}

impl RenamedControls {
    pub(super) fn add(&mut self, names: [String; 2], engine: &mut Engine) -> Result<()> {
        let rename = Rename { names, has_former_entries: true };
        rename.copy(engine)?;
        self.0.push(rename);
        Ok(())
    }

    /// Call this for each good build. `is_saved` says that it was made from the files.
    pub(super) fn follow_build(&mut self, engine: &mut Engine, is_saved: bool) -> Result<()> {
        let Some(plan) = engine.sketch.plan.clone() else { return Ok(()) };
        for rename in &mut self.0 {
            let [has_former, has_latest] = rename.names.each_ref().map(|name| plan.control(name).is_some());
            if has_former == has_latest {
                continue;
            }
            if has_former {
                rename.names.reverse();
                rename.has_former_entries = true;
                rename.copy(engine)?;
            }
            if is_saved && std::mem::take(&mut rename.has_former_entries) {
                apply(Edit::ForgetControl(rename.names[0].clone()), engine)?;
            }
        }
        Ok(())
    }
}

impl Rename {
    fn copy(&self, engine: &mut Engine) -> Result<()> {
        apply(Edit::ForgetControl(self.names[1].clone()), engine)?;
        let renaming = Renaming { controls: vec![self.names.clone()], keeps_old: true, ..Renaming::default() };
        apply(Edit::Rename(renaming), engine)
    }
}

/// The edit counts as a controller's, so that Undo still applies to the renamed text.
fn apply(edit: Edit, engine: &mut Engine) -> Result<()> {
    engine.apply_from(edit, EditSource::Controller)
}
