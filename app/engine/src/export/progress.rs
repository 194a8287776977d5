//! Reports how far an export has come, and lets the caller cancel it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use shadepad_sketch::error::{Error, Result};

/// It counts frames, or a still's tiles, or seconds of audio.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub done: u32,
    pub total: u32,
    pub elapsed: Duration,
}

impl Progress {
    pub fn time_left(&self) -> Option<Duration> {
        (self.done > 0).then(|| self.elapsed.mul_f64(f64::from(self.total - self.done) / f64::from(self.done)))
    }
}

/// Calls an observer, and turns its `Break` into an error.
pub(super) struct ProgressReporter<'a> {
    pub observer: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    pub began: Instant,
}

impl ProgressReporter<'_> {
    pub(super) fn report(&mut self, done: u32, total: u32) -> Result<()> {
        let answer = (self.observer)(Progress { done, total, elapsed: self.began.elapsed() });
        answer.continue_value().ok_or_else(|| Error::new("the export was cancelled"))
    }
}
