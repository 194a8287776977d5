//! The sizes that the frame had before the user chose others, so that those choices can be undone.

use std::time::{Duration, Instant};

use super::sizing::Sizing;

/// Changes that follow each other this closely are one, as when a width is dragged.
const ONE_CHANGE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct FormerSizes {
    stack: Vec<FormerSize>,
    /// What Undo has taken back, for Redo.
    undone: Vec<FormerSize>,
    changed_at: Option<Instant>,
}

#[derive(Clone, Copy)]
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
        self.undone.clear();
        if !is_continued || self.stack.is_empty() {
            self.stack.push(FormerSize { sizing, step_time, project_step });
        }
    }

    pub(super) fn undo(&mut self, present: Sizing) -> Option<FormerSize> {
        let former = self.stack.pop()?;
        self.undone.push(FormerSize { sizing: present, ..former });
        Some(former)
    }

    pub(super) fn redo(&mut self, step_time: Option<f64>, present: Sizing) -> Option<Sizing> {
        let undone = self.undone.pop()?;
        self.stack.push(FormerSize { sizing: present, step_time, ..undone });
        Some(undone.sizing)
    }

    pub(super) fn count(&self) -> usize {
        self.stack.len()
    }

    /// Whether the project is where it was at the change that is next to undo, or else to redo.
    pub(super) fn is_next(&self, is_undo: bool, project_step: u64) -> bool {
        let changes = if is_undo { &self.stack } else { &self.undone };
        changes.last().is_some_and(|change| change.project_step == project_step)
    }
}
