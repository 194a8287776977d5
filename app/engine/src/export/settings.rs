//! The size, the timing and the sampling of an export.

use std::ops::Range;

use shadepad_sketch::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub size: [u32; 2],
    /// Frame k has time `start + k / fps`.
    pub start: f64,
    pub fps: f64,
    pub frames: u32,
    /// Each pixel is the mean of this many samples each way.
    pub supersample: u32,
    /// Each frame is the mean of this many samples in time.
    pub motion_blur: u32,
    /// The fraction of a frame's time that the samples of motion blur are spread over.
    pub shutter: f64,
    /// Files of 8-bit pixels keep the alpha that the shader wrote.
    pub is_transparent: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: [1280, 720],
            start: 0.0,
            fps: 60.0,
            frames: 1,
            supersample: 1,
            motion_blur: 1,
            shutter: 0.5,
            is_transparent: false,
        }
    }
}

impl Settings {
    /// This is over 90 hours at 60 frames a second.
    pub const MAX_FRAMES: u32 = 20_000_000;

    pub fn frames_in(seconds: f64, fps: f64) -> Result<u32> {
        let (frames, limit) = ((seconds * fps - 1e-6).ceil(), Self::MAX_FRAMES);
        if frames > limit.into() {
            return Err(Error::new(format!(
                "{seconds} s at {fps} frames a second are beyond the limit of {limit} frames"
            )));
        }
        Ok((frames as u32).max(1))
    }

    pub(super) fn seconds(&self) -> Range<f64> {
        self.start..self.start + f64::from(self.frames) / self.fps
    }
}
