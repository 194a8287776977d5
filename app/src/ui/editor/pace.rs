//! When typing leads to a build, and to a draft.

use std::time::{Duration, Instant};

use egui::Context;

/// The most typing that a crash can cost.
const DRAFT_DELAY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Pace {
    pub draft: Deadline,
    /// Of the unsaved text that was seen last.
    stamp: Option<u64>,
    is_hurried: bool,
}

impl Pace {
    /// The next frame builds, whether or not typing does.
    pub(super) fn hurry(&mut self) {
        self.is_hurried = true;
    }

    /// Says whether to build. Every key does, as the build itself waits for a pause unless only numbers have changed.
    pub(super) fn notice(&mut self, stamp: u64, is_live: bool, is_clean: bool) -> bool {
        let (now, is_changed) = (Instant::now(), self.stamp.replace(stamp) != Some(stamp));
        let is_hurried = std::mem::take(&mut self.is_hurried);
        if is_changed && is_clean {
            self.draft.0 = Some(now);
        } else if is_changed {
            self.draft.0.get_or_insert(now + DRAFT_DELAY);
        }
        is_hurried || is_changed && (is_live || is_clean)
    }
}

#[derive(Default)]
pub(super) struct Deadline(Option<Instant>);

impl Deadline {
    /// True once. Until then, it sees to it that there will be a frame.
    pub(super) fn has_come(&mut self, context: &Context) -> bool {
        let left = self.0.and_then(|due| due.checked_duration_since(Instant::now())).filter(|left| !left.is_zero());
        left.inspect(|left| context.request_repaint_after(*left)).is_none() && self.0.take().is_some()
    }
}
