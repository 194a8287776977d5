//! One stretch of recorded input: the time of every step, and the gestures in each.

use crate::gestures::{GestureUse, Gestures};

/// Times this close, in seconds, count as the same.
pub const TIME_EPSILON: f64 = 1e-6;
/// Recorded times are rounded to this many parts of a step, so that they can be written exactly.
const SUBSTEPS: f64 = 1000.0;
/// A clip whose number of steps is within this fraction of what its rate gives has kept that rate.
const RATE_TOLERANCE: f64 = 0.1;

/// When a step of a simulation, or a frame of any other sketch, takes place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tick {
    pub time: f64,
    /// The seconds that the step covers, as the shader gets them.
    pub delta: f32,
}

impl Tick {
    pub fn new(time: f64, delta: f64) -> Self {
        Self { time, delta: delta as f32 }
    }

    /// The first tick after `time`, of those that come `rate` times a second from time 0.
    pub fn regular_after(time: f64, rate: f64) -> Self {
        let next = (((time + TIME_EPSILON) * rate).floor() + 1.0) / rate;
        let is_whole_step = ((next - time) * rate - 1.0).abs() < 1.0 / SUBSTEPS;
        Self::new(next, if is_whole_step { rate.recip() } else { next - time })
    }
}

/// A time in steps of `rate`, as a take holds it.
pub(super) fn position(time: f64, rate: f64) -> f64 {
    (time * rate * SUBSTEPS).round() / SUBSTEPS + 0.0
}

/// The nearest time that a take with this rate can hold.
pub fn recordable(time: f64, rate: f64) -> f64 {
    position(time, rate) / rate
}

/// A clip covers the time after its start, up to its last tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// The step rate when it was recorded.
    pub(super) rate: f64,
    /// A simulation keeps its own step rate here, and takes only the gestures from the clip.
    pub is_even: bool,
    pub(super) start: f64,
    /// In order of time. There is at least one.
    pub(super) ticks: Vec<Tick>,
    /// The gestures of the first tick and of each in which they changed, with the tick's index.
    pub(super) changes: Vec<(usize, Gestures)>,
}

impl Clip {
    pub fn new(rate: f64, start: f64, tick: Tick, gestures: Gestures) -> Self {
        Self { rate, is_even: false, start: recordable(start, rate), ticks: vec![tick], changes: vec![(0, gestures)] }
    }

    /// Adds a tick at the end.
    pub(super) fn push(&mut self, tick: Tick, gestures: &Gestures) {
        if self.changes.last().is_none_or(|(_, last)| last != gestures) {
            self.changes.push((self.ticks.len(), gestures.clone()));
        }
        self.ticks.push(tick);
    }

    /// Whether `next` goes on where this clip ends, and is of the same kind.
    pub(super) fn is_continued_by(&self, next: &Self) -> bool {
        (self.end() - next.start).abs() < TIME_EPSILON && (self.rate, self.is_even) == (next.rate, next.is_even)
    }

    pub(super) fn append(&mut self, next: &Self) {
        for (tick, gestures) in next.steps() {
            self.push(tick, gestures);
        }
    }

    pub fn start(&self) -> f64 {
        self.start
    }

    pub fn end(&self) -> f64 {
        self.ticks.last().map_or(self.start, |tick| tick.time)
    }

    pub fn span(&self) -> [f64; 2] {
        [self.start, self.end()]
    }

    pub fn contains(&self, time: f64) -> bool {
        self.start + TIME_EPSILON < time && time <= self.end() + TIME_EPSILON
    }

    pub fn step_count(&self) -> usize {
        self.ticks.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.ticks[..]) + size_of_val(&self.changes[..])
    }

    /// Whether it has about as many steps as its rate gives. A slow GPU leaves steps out.
    pub fn has_kept_its_rate(&self) -> bool {
        let expected = (self.end() - self.start) * self.rate;
        (self.ticks.len() as f64 - expected).abs() <= RATE_TOLERANCE * expected
    }

    /// Whether a simulation that runs at `rate` takes the clip's own steps. It does unless steps at its own rate are
    /// nearly the same thing, since the number of steps decides how most simulations turn out.
    pub(super) fn sets_steps(&self, rate: f64) -> bool {
        !self.is_even && (self.rate == rate || !self.has_kept_its_rate())
    }

    pub(super) fn tick_after(&self, time: f64) -> Option<Tick> {
        self.ticks.get(self.count_up_to(time)).copied()
    }

    /// The part from one time to another. `None` if that has no tick.
    pub fn slice(&self, [from, to]: [f64; 2]) -> Option<Self> {
        let start = recordable(from.max(self.start), self.rate);
        let (first, end) = (self.count_up_to(start), self.count_up_to(to));
        let ticks = self.ticks.get(first..end).filter(|ticks| !ticks.is_empty())?.to_vec();
        let changes = self.changes[self.change_index(first)..=self.change_index(end - 1)].iter();
        let changes = changes.map(|(index, gestures)| (index.saturating_sub(first), gestures.clone())).collect();
        Some(Self { start, ticks, changes, ..*self })
    }

    /// The gestures for a step that may lie between the clip's own. It gets all presses and releases since the step
    /// before it, and a pointer that is on its way to the next recorded position.
    pub(super) fn gestures(&self, Tick { time, delta }: Tick) -> Gestures {
        let (first, end) = (self.count_up_to(time - f64::from(delta)), self.count_up_to(time));
        let latest = end.saturating_sub(1);
        let mut gestures = self.gestures_of(latest).clone();
        if first >= end {
            gestures.end_frame();
        } else if first < latest {
            for (_, skipped) in &self.changes[self.change_index(first)..self.change_index(latest)] {
                gestures.add_events_of(skipped);
            }
        }
        if let Some([from, to]) = self.ticks.get(latest..=end)
            && time > from.time + TIME_EPSILON
        {
            let next = self.gestures_of(end).pointer_on(gestures.screen);
            gestures.pointer.move_towards(&next, (time - from.time) / (to.time - from.time));
        }
        gestures
    }

    pub fn first_gestures(&self) -> &Gestures {
        self.gestures_of(0)
    }

    pub fn last_gestures(&self) -> &Gestures {
        self.gestures_of(usize::MAX)
    }

    /// The times after `time` at which something happens that the sketch would notice.
    pub fn activity(&self, time: f64, used: GestureUse) -> impl Iterator<Item = f64> {
        let first = self.change_index(self.count_up_to(time).saturating_sub(1));
        let is_held_at_first = used.buttons && self.first_gestures().pointer.is_pressed();
        let opening = self.ticks.first().filter(|tick| is_held_at_first && tick.time > time);
        let changes = self.changes[first..].array_windows().filter(move |[a, b]| used.distinguishes(&a.1, &b.1));
        opening.into_iter().chain(changes.map(|[_, (index, _)]| &self.ticks[*index])).map(|tick| tick.time)
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = (Tick, &Gestures)> {
        self.ticks.iter().enumerate().map(|(index, &tick)| (tick, self.gestures_of(index)))
    }

    fn gestures_of(&self, tick: usize) -> &Gestures {
        &self.changes[self.change_index(tick)].1
    }

    fn change_index(&self, tick: usize) -> usize {
        self.changes.partition_point(|(index, _)| *index <= tick) - 1
    }

    /// The number of ticks at or before `time`.
    fn count_up_to(&self, time: f64) -> usize {
        self.ticks.partition_point(|tick| tick.time <= time + TIME_EPSILON)
    }
}
