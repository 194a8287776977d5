//! Undo and redo of values.

use std::collections::VecDeque;

use crate::player::Values;

const MOST_STEPS: usize = 500;

/// A step is the values before and after it. Only their difference is undone, so what came from elsewhere stays.
#[derive(Default)]
pub(crate) struct Undo {
    done: VecDeque<[Values; 2]>,
    undone: Vec<[Values; 2]>,
}

impl Undo {
    pub(crate) fn record(&mut self, before: &Values, after: &Values) {
        if before == after {
            return;
        }
        if self.done.len() == MOST_STEPS {
            self.done.pop_front();
        }
        self.done.push_back([before.clone(), after.clone()]);
        self.undone.clear();
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(crate) fn undo(&mut self, values: &mut Values) {
        if let Some([before, after]) = self.done.pop_back() {
            values.carry(&after, &before);
            self.undone.push([before, after]);
        }
    }

    pub(crate) fn redo(&mut self, values: &mut Values) {
        if let Some([before, after]) = self.undone.pop() {
            values.carry(&before, &after);
            self.done.push_back([before, after]);
        }
    }
}
