//! One stretch of recorded input: the time of every step, and the gestures in each.

use super::gesture_changes::GestureChanges;
use super::ticks::{TIME_EPSILON, Tick, Ticks, recordable};
use crate::gestures::{GestureUse, Gestures};

/// A clip whose number of steps is within this fraction of what its rate gives has kept that rate.
const RATE_TOLERANCE: f64 = 0.1;

/// A clip covers the time after its start, up to its last tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// A simulation keeps its own step rate here, and takes only the gestures from the clip.
    pub is_even: bool,
    start: f64,
    ticks: Ticks,
    changes: GestureChanges,
}

impl Clip {
    pub fn new(rate: f64, start: f64, tick: Tick, gestures: Gestures) -> Self {
        let (ticks, changes) = (Ticks::new(rate, tick), GestureChanges::new(gestures));
        Self { is_even: false, start: recordable(start, rate), ticks, changes }
    }

    /// The same clip, with another [`Self::is_even`].
    pub(super) fn even_if(self, is_even: bool) -> Self {
        Self { is_even, ..self }
    }

    /// The step rate when it was recorded.
    pub(super) fn rate(&self) -> f64 {
        self.ticks.rate
    }

    /// Adds a tick at the end.
    fn push(&mut self, tick: Tick, gestures: &Gestures) {
        self.changes.push(self.ticks.count(), gestures);
        self.ticks.push(tick);
    }

    /// Whether `next` goes on where this clip ends, and is of the same kind.
    pub(super) fn is_continued_by(&self, next: &Self) -> bool {
        (self.end() - next.start).abs() < TIME_EPSILON && (self.rate(), self.is_even) == (next.rate(), next.is_even)
    }

    pub(super) fn append(&mut self, next: &Self) {
        for (tick, gestures) in next.steps() {
            self.push(tick, &gestures);
        }
    }

    pub fn start(&self) -> f64 {
        self.start
    }

    pub fn end(&self) -> f64 {
        self.ticks.at(self.ticks.count() - 1).time
    }

    pub fn span(&self) -> [f64; 2] {
        [self.start, self.end()]
    }

    pub fn contains(&self, time: f64) -> bool {
        self.start + TIME_EPSILON < time && time <= self.end() + TIME_EPSILON
    }

    pub fn step_count(&self) -> usize {
        self.ticks.count()
    }

    pub fn bytes(&self) -> usize {
        self.ticks.bytes() + self.changes.bytes()
    }

    /// Whether it has about as many steps as its rate gives. A slow GPU leaves steps out.
    pub fn has_kept_its_rate(&self) -> bool {
        let expected = (self.end() - self.start) * self.rate();
        (self.ticks.count() as f64 - expected).abs() <= RATE_TOLERANCE * expected
    }

    /// Whether a simulation that runs at `rate` takes the clip's own steps. It does unless steps at its own rate are
    /// nearly the same thing, since the number of steps decides how most simulations turn out.
    pub(super) fn sets_steps(&self, rate: f64) -> bool {
        !self.is_even && (self.rate() == rate || !self.has_kept_its_rate())
    }

    /// If the clip lacks steps of `rate` from one time to another, the time of its first step there. Where it has none,
    /// that of the one before.
    pub fn step_before_gaps(&self, [from, to]: [f64; 2], rate: f64) -> Option<f64> {
        let (first, end) = (self.ticks.count_up_to(from), self.ticks.count_up_to(to));
        let kept = first.min(end.checked_sub(1)?);
        let time = self.ticks.at(kept).time;
        let due = ((to.min(self.end()) - time + TIME_EPSILON) * rate).floor();
        (due > (end - 1 - kept) as f64).then_some(time)
    }

    pub(super) fn tick_after(&self, time: f64) -> Option<Tick> {
        self.ticks.get(self.ticks.count_up_to(time))
    }

    /// The part from one time to another. `None` if that has no tick.
    pub fn slice(&self, [from, to]: [f64; 2]) -> Option<Self> {
        let start = recordable(from.max(self.start), self.rate());
        let mut steps = (self.ticks.count_up_to(start)..self.ticks.count_up_to(to)).map(|index| self.step(index));
        let (tick, gestures) = steps.next()?;
        let mut part = Self::new(self.rate(), start, tick, gestures).even_if(self.is_even);
        for (tick, gestures) in steps {
            part.push(tick, &gestures);
        }
        // A simulation has steps between the ticks of an even clip. Without a last tick, they would let go of a drag.
        let end = recordable(to.min(self.end()), self.rate());
        if self.is_even && part.end() + TIME_EPSILON < end {
            let tick = Tick::new(end, end - part.end());
            part.push(tick, &self.gestures(tick));
        }
        Some(part)
    }

    /// The gestures for a step that may lie between the clip's own. It gets all presses and releases since the step
    /// before it, and a pointer that is on its way to the next recorded position.
    pub(super) fn gestures(&self, Tick { time, delta }: Tick) -> Gestures {
        let (first, end) = (self.ticks.count_up_to(time - f64::from(delta)), self.ticks.count_up_to(time));
        let latest = end.saturating_sub(1);
        let (from, mut gestures) = self.step(latest);
        if first >= end {
            gestures.end_frame();
        } else if first < latest {
            for (_, skipped) in self.changes.since(first).take_while(|(step, _)| *step < latest) {
                gestures.add_events_of(&skipped);
            }
        }
        if time > from.time + TIME_EPSILON
            && let Some(to) = self.ticks.get(end)
        {
            let next = self.changes.in_step(end).pointer_on(gestures.screen);
            gestures.pointer.move_towards(&next, (time - from.time) / (to.time - from.time));
        }
        gestures
    }

    /// The gestures after each change that was more than a move of the pointer.
    pub(super) fn states(&self) -> &[Gestures] {
        self.changes.states()
    }

    pub fn first_gestures(&self) -> Gestures {
        self.changes.in_step(0)
    }

    pub fn last_gestures(&self) -> Gestures {
        self.changes.in_step(usize::MAX)
    }

    /// The times after `time` at which something happens that the sketch would notice.
    pub fn activity(&self, time: f64, used: GestureUse) -> impl Iterator<Item = f64> {
        let is_held_at_first = used.buttons && self.first_gestures().pointer.is_pressed();
        let opening = (is_held_at_first && self.ticks.at(0).time > time).then_some(0);
        let mut before = None;
        let changes = self.changes.since(self.ticks.count_up_to(time).saturating_sub(1));
        let noticed = changes.filter_map(move |(step, gestures)| {
            let is_noticed = before.as_ref().is_some_and(|before| used.distinguishes(before, &gestures));
            before = Some(gestures);
            is_noticed.then_some(step)
        });
        opening.into_iter().chain(noticed).map(|step| self.ticks.at(step).time)
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = (Tick, Gestures)> {
        (0..self.ticks.count()).map(|index| self.step(index))
    }

    fn step(&self, index: usize) -> (Tick, Gestures) {
        (self.ticks.at(index), self.changes.in_step(index))
    }
}
