//! The sizes that the frame had before the user chose others, so that those choices can be undone.

use std::time::{Duration, Instant};

use super::sizing::Sizing;

/// Changes that follow each other this closely are one, as when a width is dragged.
const ONE_CHANGE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct FormerSizes {
    stack: Vec<FormerSize>,
    changed_at: Option<Instant>,
}

pub(super) struct FormerSize {
    pub sizing: Sizing,
    /// The time of the simulation's step when the size was changed, if there is one.
    pub step_time: Option<f64>,
    /// The project's last undo step then.
    project_step: u64,
}

impl FormerSizes {
    pub(super) fn push(&mut self, sizing: Sizing, step_time: Option<f64>, project_step: u64) {
        let is_continued = self.changed_at.replace(Instant::now()).is_some_and(|it| it.elapsed() < ONE_CHANGE);
        if !is_continued || self.stack.is_empty() {
            self.stack.push(FormerSize { sizing, step_time, project_step });
        }
    }

    pub(super) fn pop(&mut self) -> Option<FormerSize> {
        self.stack.pop()
    }

    pub(super) fn count(&self) -> usize {
        self.stack.len()
    }

    /// Whether there is a change of size that no edit of the project follows.
    pub(super) fn is_latest_change(&self, project_step: u64) -> bool {
        self.stack.last().is_some_and(|former| former.project_step == project_step)
    }
}
