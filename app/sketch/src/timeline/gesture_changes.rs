//! The gestures of a clip's steps. Most steps repeat the one before or only move the pointer, and those take little memory.

use crate::gestures::Gestures;

/// There is at least one change, and the first is in step 0.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct GestureChanges {
    /// The gestures after each change that was more than a move of the pointer.
    states: Vec<Gestures>,
    changes: Vec<Change>,
}

/// The first change that refers to a state has that state as it is. Each later one moves its pointer to `position`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Change {
    step: u32,
    state: u32,
    position: [f32; 2],
}

impl GestureChanges {
    pub(super) fn new(first: Gestures) -> Self {
        Self { states: vec![first], changes: vec![Change { step: 0, state: 0, position: [0.0; 2] }] }
    }

    /// Adds the gestures of a step after the last, unless they are the same.
    pub(super) fn push(&mut self, step: usize, gestures: &Gestures) {
        if self.in_step(step) == *gestures {
            return;
        }
        let position = gestures.pointer.hover.unwrap_or_default().map(|coordinate| coordinate as f32);
        let mut change = Change { step: step as u32, state: self.states.len() as u32 - 1, position };
        if self.moved(change) != *gestures {
            self.states.push(gestures.clone());
            change.state += 1;
        }
        self.changes.push(change);
    }

    pub(super) fn states(&self) -> &[Gestures] {
        &self.states
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.states[..]) + size_of_val(&self.changes[..])
    }

    pub(super) fn in_step(&self, step: usize) -> Gestures {
        self.after_change(self.index_in(step))
    }

    /// The change that holds in a step and all later ones, each with its own step.
    pub(super) fn since(&self, step: usize) -> impl Iterator<Item = (usize, Gestures)> {
        let indices = self.index_in(step)..self.changes.len();
        indices.map(|index| (self.changes[index].step as usize, self.after_change(index)))
    }

    fn index_in(&self, step: usize) -> usize {
        self.changes.partition_point(|change| change.step as usize <= step) - 1
    }

    fn after_change(&self, index: usize) -> Gestures {
        let change = self.changes[index];
        let is_move = self.changes[..index].last().is_some_and(|before| before.state == change.state);
        if is_move { self.moved(change) } else { self.states[change.state as usize].clone() }
    }

    fn moved(&self, change: Change) -> Gestures {
        let mut gestures = self.states[change.state as usize].clone();
        gestures.pointer.move_to(change.position.map(f64::from));
        gestures
    }
}
