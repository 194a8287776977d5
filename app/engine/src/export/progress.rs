//! Reports how far an export has come, and lets the caller cancel it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use shadepad_sketch::error::{Error, Result};

/// What an export is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It counts seconds.
    Audio,
    /// A simulation is on its way to the first frame. It counts steps.
    RunUp,
    /// It counts frames, or a still's tiles.
    Frames,
}

impl Stage {
    pub fn name(self) -> &'static str {
        ["Audio", "Run-up", "Frames"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub stage: Stage,
    pub done: u32,
    pub total: u32,
    /// Since the stage began.
    pub elapsed: Duration,
}

impl Progress {
    pub fn time_left(&self) -> Option<Duration> {
        (self.done > 0)
            .then(|| self.elapsed.mul_f64(f64::from(self.total.saturating_sub(self.done)) / f64::from(self.done)))
    }
}

/// Calls an observer, and turns its `Break` into an error.
pub(super) struct ProgressReporter<'a> {
    pub observer: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    /// The current stage, and when it began.
    pub stage: Option<(Stage, Instant)>,
}

impl ProgressReporter<'_> {
    pub(super) fn report(&mut self, stage: Stage, done: u32, total: u32) -> Result<()> {
        self.stage.take_if(|(current, _)| *current != stage);
        let (_, began) = self.stage.get_or_insert_with(|| (stage, Instant::now()));
        let answer = (self.observer)(Progress { stage, done, total, elapsed: began.elapsed() });
        answer.continue_value().ok_or_else(|| Error::new("the export was cancelled"))
    }
}
