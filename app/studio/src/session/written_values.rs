//! Makes "Write values into the source" one undo step, although it changes the text and, a build later, the project.

use std::sync::Arc;

use shadepad_engine::Engine;
use shadepad_sketch::error::Result;
use shadepad_sketch::files::Texts;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::{Edit, EditSource, ProjectData};

use crate::edit::Workspace;

pub(super) struct WrittenValues {
    /// The revision of the edit that wrote them.
    edit: u64,
    /// The texts that were built before the values were written, and the project then.
    before: (Texts, ProjectData),
    plan_before: Option<Arc<Plan>>,
    /// The texts and the project once the values have become defaults, which takes a build.
    after: Option<(Texts, ProjectData)>,
    /// The project is as it is with the edit in effect.
    is_applied: bool,
    /// The text was saved at once, and so is what Undo and Redo make of it.
    is_saved: bool,
}

impl WrittenValues {
    /// Call this just after the edit of the text.
    pub(super) fn new(engine: &Engine, workspace: &Workspace, is_saved: bool) -> Self {
        Self {
            edit: workspace.last_edit(),
            before: state(engine),
            plan_before: engine.sketch.plan.clone(),
            after: None,
            is_applied: false,
            is_saved,
        }
    }

    /// Call this for each good build of the editor's present text. It drops the values that are now defaults, or brings
    /// them back if the edit has been undone. Returns whether the project may have changed.
    pub(super) fn follow_build(&mut self, engine: &mut Engine, workspace: &Workspace) -> Result<bool> {
        if (workspace.has_edit(self.edit) && !self.has_former_defaults(engine)) == self.is_applied {
            return Ok(false);
        }
        self.is_applied ^= true;
        let Some(after) = &self.after else {
            engine.project.apply_provisionally(Edit::ForgetDefaultValues, EditSource::Text)?;
            self.after = Some(state(engine));
            return Ok(true);
        };
        let states = if self.is_applied { [&self.before, after] } else { [after, &self.before] };
        engine
            .project
            .apply_provisionally(Edit::Merge(Box::new(states.map(|(_, data)| data.clone()))), EditSource::Text)?;
        Ok(true)
    }

    /// Whether the source is back at the defaults that it had, as it is after reverting to the saved text.
    fn has_former_defaults(&self, engine: &Engine) -> bool {
        let Some((old, new)) = self.plan_before.as_ref().zip(engine.sketch.plan.as_ref()) else { return false };
        let mut written = old.settings().filter(|control| self.before.1.values.tweaked(control).is_some());
        written.all(|control| new.control(&control.name).is_some_and(|now| now.default == control.default))
    }

    pub(super) fn is_applied(&self) -> bool {
        self.is_applied
    }

    /// Whether `texts` are to be saved, as they are just what this edit or its Undo has left. The same text stays unsaved
    /// if it has come back in another way, as from the history of builds.
    pub(super) fn saves(&self, texts: &Texts, workspace: &Workspace) -> bool {
        self.is_saved
            && workspace.has_edit(self.edit) == self.is_applied
            && self.after.iter().chain([&self.before]).any(|(own, _)| own == texts)
    }
}

fn state(engine: &Engine) -> (Texts, ProjectData) {
    (engine.sketch.texts.clone(), engine.project.data().clone())
}
