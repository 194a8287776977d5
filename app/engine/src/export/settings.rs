//! The size, the timing and the sampling of an export.

use std::ops::{Range, RangeInclusive};

use shadepad_sketch::error::{Error, Result};

use crate::player::{Run, Timing};

/// A length in whole audio samples may exceed one in whole frames by so many seconds, which is worth no further frame.
const SLACK: f64 = 1e-4;
/// The frames that a cross-fade begins with wait in memory.
const MAX_CROSS_FADE_BYTES: u64 = 4 << 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub size: [u32; 2],
    /// In the sketch's own time, whatever the speed.
    pub timing: Timing,
    /// The seconds of the sketch that pass in one second of a video or of audio.
    pub speed: f64,
    pub frames: u32,
    /// For a part of a sequence, the first frame to write. The part ends before `frames`.
    pub part_start: Option<u32>,
    /// Each pixel is the mean of this many samples each way.
    pub supersample: u32,
    /// Each frame is the mean of this many samples in time.
    pub motion_blur: u32,
    /// The fraction of a frame's time that the samples of motion blur are spread over.
    pub shutter: f64,
    /// A simulation runs through the frames once before, and goes on from there in the first.
    pub is_loop: bool,
    /// The first so many seconds fade in from what would follow the last frame, so that the export loops.
    pub cross_fade: f64,
    /// A video gets no audio.
    pub is_muted: bool,
    /// Files of 8-bit pixels keep the alpha that the shader wrote.
    pub is_transparent: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: [1280, 720],
            timing: Timing::default(),
            speed: 1.0,
            frames: 1,
            part_start: None,
            supersample: 1,
            motion_blur: 1,
            shutter: 0.5,
            is_loop: false,
            cross_fade: 0.0,
            is_muted: false,
            is_transparent: false,
        }
    }
}

impl Settings {
    pub const MAX_FRAMES: u32 = Run::MAX_STEPS;

    /// The slowest and the fastest speed.
    pub const SPEEDS: RangeInclusive<f64> = 0.01..=100.0;

    /// The frames in a second of the file.
    pub fn frame_rate(&self) -> f64 {
        self.timing.fps * self.speed
    }

    pub fn frames_in(seconds: f64, fps: f64) -> Result<u32> {
        let (frames, limit) = ((seconds * fps - (SLACK * fps).min(0.01)).ceil(), Self::MAX_FRAMES);
        if frames > limit.into() {
            return Err(Error::new(format!(
                "{seconds} s at {fps} frames a second are beyond the limit of {limit} frames"
            )));
        }
        Ok((frames as u32).max(1))
    }

    /// The number of frames in the cross-fade.
    pub fn cross_fade_frames(&self) -> Result<u32> {
        let frames = (self.cross_fade * self.timing.fps).round() as u32;
        let frame_bytes = self.size.map(u64::from).iter().product::<u64>().saturating_mul(size_of::<[f32; 4]>() as u64);
        let most = MAX_CROSS_FADE_BYTES / frame_bytes.max(1);
        if u64::from(frames) > most {
            let limit = most as f64 / self.timing.fps;
            return Err(Error::new(format!("at this size, the cross-fade is beyond the limit of {limit:.2} s")));
        }
        if frames > self.frames {
            return Err(Error::new("the cross-fade is longer than the export"));
        }
        Ok(frames)
    }

    pub(super) fn seconds(&self) -> Range<f64> {
        self.timing.start..self.timing.start + f64::from(self.frames) / self.timing.fps
    }

    /// The frames of a video or a sequence that are written.
    pub fn range(&self) -> Range<u32> {
        self.part_start.unwrap_or(0)..self.frames
    }

    /// A still is the last frame.
    pub(super) fn last_frame(&self) -> Range<u32> {
        self.frames.saturating_sub(1)..self.frames
    }
}
