//! Makes "Write values into the source" one undo step, although it changes the text and, a build later, the project.

use shadepad_engine::Engine;
use shadepad_sketch::error::Result;
use shadepad_sketch::files::Texts;
use shadepad_sketch::project::Edit;

pub(super) struct WrittenValues {
    /// The texts that were built before the values were written, and the project's last undo step then.
    before: (Texts, u64),
    /// The same once the values have become defaults. The texts are not known until they have been built.
    after: Option<(Texts, u64)>,
    is_undone: bool,
    /// The text was saved at once, and so is what Undo and Redo make of it.
    pub is_saved: bool,
}

impl WrittenValues {
    pub(super) fn new(engine: &Engine, is_saved: bool) -> Self {
        Self {
            before: (engine.sketch.texts.clone(), engine.project.last_step()),
            after: None,
            is_undone: false,
            is_saved,
        }
    }

    /// Call this for each good build. It drops the values that are now defaults, or brings them back if the text has
    /// been undone. Returns whether the project may have changed.
    pub(super) fn follow_build(&mut self, engine: &mut Engine) -> Result<bool> {
        let (texts, step) = (&engine.sketch.texts, engine.project.last_step());
        match &self.after {
            Some((_, after)) if *texts == self.before.0 && step == *after && !self.is_undone => {
                while engine.project.last_step() > self.before.1 {
                    engine.undo();
                }
                self.is_undone = true;
                Ok(true)
            }
            Some((after, _)) if !(self.is_undone && texts == after) => Ok(false),
            None if *texts == self.before.0 => Ok(false),
            _ => {
                engine.apply(Edit::ForgetDefaultValues)?;
                (self.after, self.is_undone) = (Some((engine.sketch.texts.clone(), engine.project.last_step())), false);
                Ok(true)
            }
        }
    }
}
