//! The undo history of a project.
//!
//! Undo and redo are merges. They change only the entries that their step changed, and of those only the ones that
//! nobody else has changed since.

use std::collections::VecDeque;

use super::data::ProjectData;
use crate::diff::OnConflict;

const MAX_STEPS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditSource {
    /// A panel, a shortcut or the keyframe recorder.
    User,
    /// MIDI or OSC, whose streams have no moment of release.
    Controller,
    /// What follows from an edit of the source text. It is no undo step, as undoing the text takes it back.
    Text,
    /// A change of the frame's shape. It is no undo step, as the viewport undoes it along with a simulation's state.
    Viewport,
}

/// The project before and after a run of edits.
struct Change {
    before: ProjectData,
    after: ProjectData,
}

/// What one undo takes back. A step has several changes only if the values file changed between its edits.
#[derive(Default)]
struct Step {
    changes: Vec<Change>,
    has_user_edit: bool,
    /// Counted from 1, in the order in which the steps ended.
    number: u64,
}

impl Step {
    fn push(&mut self, mut change: Change) {
        if let Some(last) = self.changes.pop_if(|last| last.after == change.before) {
            change.before = last.before;
        }
        if change.before != change.after {
            self.changes.push(change);
        }
    }
}

#[derive(Default)]
pub(super) struct History {
    /// The step that edits are being added to.
    open: Step,
    done: VecDeque<Step>,
    undone: Vec<Step>,
    /// The last thing that happened was the end of a controller's step, so the next such step continues it.
    is_streaming: bool,
    ended_steps: u64,
}

impl History {
    pub(super) fn record(&mut self, before: ProjectData, after: ProjectData, source: EditSource) {
        self.open.push(Change { before, after });
        self.open.has_user_edit |= source == EditSource::User;
    }

    /// Consecutive steps from controllers become one, or a stream of messages would push out all other steps.
    pub(super) fn end_step(&mut self) {
        let step = std::mem::take(&mut self.open);
        if step.changes.is_empty() {
            return;
        }
        self.undone.clear();
        let continues_stream = self.is_streaming && !step.has_user_edit;
        self.is_streaming = !step.has_user_edit;
        if continues_stream && let Some(last) = self.done.back_mut() {
            for change in step.changes {
                last.push(change);
            }
            return;
        }
        if self.done.len() == MAX_STEPS {
            self.done.pop_front();
        }
        self.ended_steps += 1;
        self.done.push_back(Step { number: self.ended_steps, ..step });
    }

    pub(super) fn last_step(&self) -> u64 {
        if self.open.changes.is_empty() { self.done.back().map_or(0, |step| step.number) } else { self.ended_steps + 1 }
    }

    pub(super) fn last_user_step(&self) -> u64 {
        if self.open.has_user_edit && !self.open.changes.is_empty() {
            return self.ended_steps + 1;
        }
        self.done.iter().rfind(|step| step.has_user_edit).map_or(0, |step| step.number)
    }

    pub(super) fn ended_steps(&self) -> u64 {
        self.ended_steps
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.done.is_empty() || !self.open.changes.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.undone.is_empty() && self.open.changes.is_empty()
    }

    /// What Undo, or else Redo, would change.
    pub(super) fn describe_next(&self, is_undo: bool) -> Option<String> {
        let step = match is_undo {
            true if self.open.changes.is_empty() => self.done.back()?,
            true => &self.open,
            false => self.undone.last()?,
        };
        step.changes.last().map(|change| change.after.describe_change(&change.before))
    }

    pub(super) fn undo(&mut self, data: &mut ProjectData) {
        self.end_step();
        self.is_streaming = false;
        let Some(step) = self.done.pop_back() else { return };
        for change in step.changes.iter().rev() {
            data.merge(&change.after, &change.before, OnConflict::Keep);
        }
        self.undone.push(step);
    }

    pub(super) fn redo(&mut self, data: &mut ProjectData) {
        self.end_step();
        let Some(step) = self.undone.pop() else { return };
        for change in &step.changes {
            data.merge(&change.before, &change.after, OnConflict::Keep);
        }
        self.done.push_back(step);
    }

    pub(super) fn snapshots_mut(&mut self) -> impl Iterator<Item = &mut ProjectData> {
        let steps = self.done.iter_mut().chain(&mut self.undone).chain([&mut self.open]);
        steps.flat_map(|step| &mut step.changes).flat_map(|change| [&mut change.before, &mut change.after])
    }
}
