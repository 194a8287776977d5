//! A ring buffer with the last few seconds from a microphone.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::sample::{Frame, interpolate};

/// This is more than any analysis looks back.
const SECONDS_KEPT: usize = 9;

pub struct Recording {
    rate: u32,
    buffer: Mutex<RingBuffer>,
}

struct RingBuffer {
    frames: VecDeque<Frame>,
    /// How many frames have been dropped from the front.
    dropped: i64,
    /// The factor for frames that are appended.
    gain: f32,
}

impl Recording {
    pub fn new(rate: u32) -> Self {
        let frames = VecDeque::with_capacity(SECONDS_KEPT * rate as usize);
        Self { rate, buffer: Mutex::new(RingBuffer { frames, dropped: 0, gain: 1.0 }) }
    }

    /// This never allocates, so a device's callback may call it.
    pub fn append(&self, frames: impl Iterator<Item = Frame>) {
        let mut buffer = self.buffer();
        for frame in frames {
            if buffer.frames.len() == SECONDS_KEPT * self.rate as usize {
                buffer.frames.pop_front();
                buffer.dropped += 1;
            }
            let gain = buffer.gain;
            buffer.frames.push_back(frame.map(|sample| sample * gain));
        }
    }

    pub fn set_gain(&self, gain: f32) {
        self.buffer().gain = gain;
    }

    /// The greatest magnitude of a sample in the last tenth of a second, for a meter.
    pub fn peak(&self) -> f32 {
        let buffer = self.buffer();
        buffer
            .frames
            .iter()
            .rev()
            .take(self.rate as usize / 10)
            .flatten()
            .fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// The seconds that have been recorded in all.
    pub(super) fn seconds(&self) -> f64 {
        let buffer = self.buffer();
        (buffer.dropped + buffer.frames.len() as i64) as f64 / f64::from(self.rate)
    }

    pub(super) fn at_each(&self, times: impl Iterator<Item = f64>) -> Vec<Frame> {
        let buffer = self.buffer();
        let frame =
            |index: i64| usize::try_from(index - buffer.dropped).ok().and_then(|at| buffer.frames.get(at).copied());
        times.map(|time| interpolate(time * f64::from(self.rate), |index| frame(index).unwrap_or_default())).collect()
    }

    fn buffer(&self) -> MutexGuard<'_, RingBuffer> {
        self.buffer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
