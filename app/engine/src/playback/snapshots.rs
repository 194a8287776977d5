//! Copies of a simulation's state at earlier steps, within a budget of memory.

use std::sync::Arc;

use crate::player::SimulationStep;
use crate::render::{Checkpoint, Renderer};

pub const DEFAULT_REWIND_BYTES: u64 = 512 << 20;
/// There is a snapshot before every step whose number is a multiple of this, until they have to be thinned.
pub(super) const INTERVAL: u32 = 60;
/// A small state would otherwise go on filling the budget for hours.
const MAX_COUNT: usize = 128;
/// Within about so many steps of the present, snapshots are kept equally dense.
const RECENT_STEPS: f64 = 600.0;

pub(super) struct Snapshot {
    /// The step whose result it holds.
    pub step: SimulationStep,
    pub state: Arc<Checkpoint>,
}

/// In order of their steps.
#[derive(Default)]
pub(super) struct Snapshots(Vec<Snapshot>);

impl Snapshots {
    pub(super) fn all(&self) -> &[Snapshot] {
        &self.0
    }

    pub(super) fn bytes(&self) -> u64 {
        self.0.iter().map(|snapshot| snapshot.state.bytes()).sum()
    }

    /// Drops those that hold a step after `time`.
    pub(super) fn forget_after(&mut self, time: f64) {
        self.0.retain(|snapshot| snapshot.step.is_due_by(time));
    }

    /// Adds the state that `step` has left in the renderer, with the `held` render targets. A snapshot that cannot be
    /// allocated is left out, which only makes some seeks longer.
    pub(super) fn add(&mut self, step: SimulationStep, renderer: &Renderer, held: &[String], budget: u64) {
        let bytes = renderer.snapshot_bytes(held);
        if bytes > budget || self.0.iter().any(|snapshot| snapshot.step.number == step.number) {
            return;
        }
        let mut spare = None;
        while self.0.len() >= MAX_COUNT || self.bytes() + bytes > budget {
            let numbers = Vec::from_iter(self.0.iter().map(|snapshot| snapshot.step.number));
            spare = Arc::into_inner(self.0.remove(least_useful(&numbers, step.number)).state);
        }
        if let Ok(state) = renderer.snapshot(held, spare.unwrap_or_default()) {
            let index = self.0.partition_point(|snapshot| snapshot.step.number < step.number);
            self.0.insert(index, Snapshot { step, state: Arc::new(state) });
        }
    }
}

/// The index of the snapshot that leaves the smallest gap for its distance from the `present` step, which is about to
/// get one. The gaps so grow in proportion to their age.
fn least_useful(numbers: &[u32], present: u32) -> usize {
    let loss = |index: usize| {
        let number = numbers[index];
        let before = numbers[..index].last().copied().max((present < number).then_some(present)).unwrap_or(0);
        let after = numbers.get(index + 1).copied().into_iter().chain((present > number).then_some(present)).min();
        let gap = after.unwrap_or(number.saturating_add(INTERVAL)) - before;
        f64::from(gap) / (f64::from(number.abs_diff(present)) + RECENT_STEPS)
    };
    (0..numbers.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_half_an_hour_recent_snapshots_are_dense_and_no_gap_is_long_for_its_age() {
        let (mut numbers, present) = (Vec::new(), 30 * 60 * INTERVAL);
        for number in (INTERVAL..=present).step_by(INTERVAL as usize) {
            if numbers.len() == MAX_COUNT {
                numbers.remove(least_useful(&numbers, number));
            }
            numbers.push(number);
        }
        for [earlier, later] in [&[0], &numbers[..]].concat().array_windows() {
            let (gap, age) = (later - earlier, present - later);
            assert!(gap == INTERVAL || (age > 300 && gap < (age + 600) / 10), "{gap} steps at an age of {age}");
        }
    }
}
