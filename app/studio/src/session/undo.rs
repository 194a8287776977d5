//! Undo and redo of values and of the timeline.

use std::collections::VecDeque;

use shadepad_sketch::timeline::Timeline;
use shadepad_sketch::values::Values;

const MOST_STEPS: usize = 500;

pub(super) type Snapshot = (Values, Timeline);

/// A step is what there was before and after it. Only their difference is undone, so what came from elsewhere stays.
#[derive(Default)]
pub(super) struct Undo {
    done: VecDeque<[Snapshot; 2]>,
    undone: Vec<[Snapshot; 2]>,
    /// The latest step came from a controller.
    is_remote: bool,
}

impl Undo {
    /// Steps from controllers that follow each other are one, or a stream of messages would push out all others.
    pub(super) fn record(&mut self, before: Snapshot, after: Snapshot, is_remote: bool) {
        if before == after {
            return;
        }
        let joins = std::mem::replace(&mut self.is_remote, is_remote) && is_remote;
        if let Some([_, (values, timeline)]) = self.done.back_mut().filter(|_| joins) {
            return apply_diff(values, timeline, &before, &after);
        }
        if self.done.len() == MOST_STEPS {
            self.done.pop_front();
        }
        self.done.push_back([before, after]);
        self.undone.clear();
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(super) fn undo(&mut self, values: &mut Values, timeline: &mut Timeline) {
        self.is_remote = false;
        if let Some([before, after]) = self.done.pop_back() {
            apply_diff(values, timeline, &after, &before);
            self.undone.push([before, after]);
        }
    }

    pub(super) fn redo(&mut self, values: &mut Values, timeline: &mut Timeline) {
        if let Some([before, after]) = self.undone.pop() {
            apply_diff(values, timeline, &before, &after);
            self.done.push_back([before, after]);
        }
    }
}

fn apply_diff(values: &mut Values, timeline: &mut Timeline, old: &Snapshot, new: &Snapshot) {
    values.apply_diff(&old.0, &new.0);
    timeline.apply_diff(&old.1, &new.1);
}
