//! The time that a frame is drawn for.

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
