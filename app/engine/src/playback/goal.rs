//! The frame that a simulation is working towards, and how it takes the steps on the way.

use std::time::Instant;

use super::snapshots::INTERVAL;

#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub time: f64,
    pub approach: Approach,
    /// The time of the first step on the way, once that is known.
    pub from: Option<f64>,
    /// Steps on the way may be left out, unless they are recorded.
    pub skips: bool,
    /// A snapshot is taken before each step whose number is a multiple of this.
    pub interval: u32,
    pub began: Instant,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Approach {
    /// Every step is played.
    Play,
    /// Every step has its logged input.
    Seek,
    /// A seek whose last step is played: the start of the sketch, or of a loop.
    Start,
}

impl Goal {
    pub(super) fn new(time: f64, approach: Approach) -> Self {
        Self { time, approach, from: None, skips: false, interval: INTERVAL, began: Instant::now() }
    }
}
