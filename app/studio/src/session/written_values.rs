//! Makes "Write values into the source" one undo step, although it changes the text and, a build later, the project.

use shadepad_engine::Engine;
use shadepad_sketch::error::Result;
use shadepad_sketch::files::Texts;
use shadepad_sketch::project::{Edit, EditSource, ProjectData};

pub(super) struct WrittenValues {
    /// The texts that were built before the values were written, and the project then.
    before: (Texts, ProjectData),
    /// The same once the values have become defaults. The texts are not known until they have been built.
    after: Option<(Texts, ProjectData)>,
    is_undone: bool,
    /// The text was saved at once, and so is what Undo and Redo make of it.
    pub is_saved: bool,
}

impl WrittenValues {
    pub(super) fn new(engine: &Engine, is_saved: bool) -> Self {
        Self { before: state(engine), after: None, is_undone: false, is_saved }
    }

    /// Call this for each good build. It drops the values that are now defaults, or brings them back if the text has
    /// been undone. Returns whether the project may have changed.
    pub(super) fn follow_build(&mut self, engine: &mut Engine) -> Result<bool> {
        let Some(after) = &self.after else {
            let is_built = engine.sketch.texts != self.before.0;
            if is_built {
                engine.apply_from(Edit::ForgetDefaultValues, EditSource::Text)?;
                self.after = Some(state(engine));
            }
            return Ok(is_built);
        };
        let [from, to] = if self.is_undone { [&self.before, after] } else { [after, &self.before] };
        if engine.sketch.texts != to.0 {
            return Ok(false);
        }
        engine.apply_from(Edit::Merge(Box::new([from.1.clone(), to.1.clone()])), EditSource::Text)?;
        self.is_undone ^= true;
        Ok(true)
    }
}

fn state(engine: &Engine) -> (Texts, ProjectData) {
    (engine.sketch.texts.clone(), engine.project.data().clone())
}
