//! Puts an edit of the text in order among the steps of the window's other histories.

/// How far those histories have come.
#[derive(Clone, Copy, Default)]
pub(crate) struct UndoPosition {
    /// The project's last step that the user has made.
    pub project_step: u64,
    pub pass_steps: usize,
    pub resizes: usize,
    /// How many steps the project has had. Undo does not take this back, so it shows whether there is a new one.
    pub project_steps_made: u64,
}

impl UndoPosition {
    pub(super) fn is_at(self, other: Self) -> bool {
        (self.project_step, self.pass_steps, self.resizes) == (other.project_step, other.pass_steps, other.resizes)
    }
}
