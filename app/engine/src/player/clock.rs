//! The time that a frame is drawn for.

use shadepad_sketch::model::StepRate;
use shadepad_sketch::timeline::TIME_EPSILON;

/// The times of the frames of a steady run, such as an export.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The time of frame 0.
    pub start: f64,
    pub fps: f64,
    /// The sketch itself begins at `start`, with empty buffers, and takes one step for each frame. Otherwise it has been
    /// running since time 0.
    pub is_cold: bool,
}

impl Timing {
    /// The clock of a frame, as a sketch without a simulation gets it. The frames before the start are negative.
    pub fn clock(self, frame: i64) -> Clock {
        let (before, frame) = (self.frames_before_start() as f64, frame as f64);
        // A run that starts on a frame of the run from 0 has exactly the times of that run.
        let is_aligned = (before / self.fps - self.start).abs() < TIME_EPSILON * 1e-3;
        let time = if is_aligned { (before + frame) / self.fps } else { self.start + frame / self.fps };
        Clock { time, ..Clock::steady(0.0, self.fps, (before + frame).min(i32::MAX.into()) as u32) }
    }

    pub(super) fn frames_before_start(self) -> i64 {
        if self.is_cold { 0 } else { ((self.start + TIME_EPSILON) * self.fps).max(0.0) as i64 }
    }
}

impl Default for Timing {
    fn default() -> Self {
        Self { start: 0.0, fps: StepRate::DEFAULT, is_cold: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub time: f64,
    /// For a sample of motion blur, how far `time` lies after the frame's own time.
    pub shutter_offset: f64,
    pub delta: f64,
    pub frame: u32,
    pub rate: f64,
}

impl Clock {
    /// The clock at one frame of a steady run.
    pub fn steady(start: f64, rate: f64, frame: u32) -> Self {
        Self { time: start + f64::from(frame) / rate, shutter_offset: 0.0, delta: rate.recip(), frame, rate }
    }

    /// Jumps to a time, and to the frame number that a run from 0 has there.
    pub(crate) fn jump_to(&mut self, time: f64) {
        self.time = time;
        self.frame = Timing { start: time, ..Timing::default() }.clock(0).frame;
    }

    /// The time that audio and video are read at. A video frame has its own motion blur, and blending it with its
    /// neighbour would only show both.
    pub(crate) fn media_time(&self) -> f64 {
        self.time - self.shutter_offset
    }

    /// Moves on to a frame that comes `delta` seconds later.
    pub fn advance(&mut self, delta: f64) {
        self.advance_at(delta, 1.0);
    }

    /// Moves on to a frame that is drawn `elapsed` seconds later, in which time passes at `speed`.
    pub(crate) fn advance_at(&mut self, elapsed: f64, speed: f64) {
        // The rate is the number of frames in about the last half second, which is steady enough to read.
        let weight = (2.0 * elapsed).min(1.0);
        let rate = self.rate + weight * (elapsed.max(1e-4).recip() - self.rate);
        let delta = elapsed * speed;
        *self = Self { time: self.time + delta, delta, frame: self.frame.wrapping_add(1), rate, ..*self };
    }
}

impl Default for Clock {
    fn default() -> Self {
        Self::steady(0.0, 60.0, 0)
    }
}
