//! The last few seconds of what a microphone has heard.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Frame, interpolate};

/// More than any analysis looks back.
const SECONDS_KEPT: usize = 6;

pub struct Recording {
    rate: u32,
    tape: Mutex<Tape>,
}

struct Tape {
    frames: VecDeque<Frame>,
    /// How many came before them.
    dropped: i64,
}

impl Recording {
    pub fn new(rate: u32) -> Self {
        let frames = VecDeque::with_capacity(SECONDS_KEPT * rate as usize);
        Self { rate, tape: Mutex::new(Tape { frames, dropped: 0 }) }
    }

    /// It never allocates, so a device's callback may call it.
    pub fn append(&self, frames: impl Iterator<Item = Frame>) {
        let mut tape = self.tape();
        for frame in frames {
            if tape.frames.len() == SECONDS_KEPT * self.rate as usize {
                tape.frames.pop_front();
                tape.dropped += 1;
            }
            tape.frames.push_back(frame);
        }
    }

    /// Since it began.
    pub(super) fn seconds(&self) -> f64 {
        let tape = self.tape();
        (tape.dropped + tape.frames.len() as i64) as f64 / f64::from(self.rate)
    }

    pub(super) fn at_each(&self, times: impl Iterator<Item = f64>) -> Vec<Frame> {
        let tape = self.tape();
        let frame = |index: i64| usize::try_from(index - tape.dropped).ok().and_then(|at| tape.frames.get(at).copied());
        times.map(|time| interpolate(time * f64::from(self.rate), |index| frame(index).unwrap_or_default())).collect()
    }

    fn tape(&self) -> MutexGuard<'_, Tape> {
        self.tape.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
