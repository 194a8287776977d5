//! Draws the frames of an export, and reads each back while the next is drawn.

use image::Rgba32FImage;
use shadepad_sketch::error::Result;

use super::settings::Settings;
use super::shutter;
use crate::player::{Clock, Loaded, Player};
use crate::render::{Averaging, FrameCapture, FrameMode};

/// How many frames that are not read back may be queued on the GPU. Without a bound, memory would grow with their
/// number.
const FRAMES_IN_FLIGHT: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct Frames {
    pub settings: Settings,
    /// Whether every frame is delivered, or only the last.
    pub keeps_all: bool,
    pub averaging: Averaging,
}

impl Frames {
    /// `report` is given the number of frames that are done, between frames and between the slices of a slow one. An
    /// error from it stops the export.
    pub(super) fn draw(
        &self,
        sketch: &mut Loaded,
        report: &mut dyn FnMut(u32) -> Result<()>,
        mut deliver: impl FnMut(u32, Rgba32FImage) -> Result<()>,
    ) -> Result<()> {
        let Settings { size, start, fps, frames, supersample, motion_blur, .. } = self.settings;
        let input = &mut sketch.player.input;
        input.screen = size.map(|side| side.saturating_mul(supersample));
        input.pointer.resize([1; 2], [supersample; 2]);
        input.pointer.pixel_density *= f64::from(supersample);
        let first_date = input.date;
        let (mut capture, mut blur) = (FrameCapture::new(size, self.averaging), Blur::default());
        let mut hand_over = |sample: Option<(u32, Rgba32FImage)>| {
            if let Some((frame, image)) = sample
                && let Some(image) = blur.add(image, *self)
            {
                deliver(frame, image)?;
            }
            Result::<()>::Ok(())
        };
        for frame in 0..frames {
            report(frame)?;
            let frame_clock = Clock::steady(start, fps, frame);
            let mut draw_at = |sketch: &mut Loaded, clock: Clock, mode| {
                sketch.player.input.date = first_date.after(clock.time - start);
                draw(sketch, clock, mode, &mut || report(frame))
            };
            if !self.keeps_all && frame + 1 < frames {
                draw_at(sketch, frame_clock, FrameMode::Next)?;
                if frame.is_multiple_of(FRAMES_IN_FLIGHT) {
                    sketch.player.renderer.await_reports()?.check()?;
                }
                continue;
            }
            for sample in 0..motion_blur {
                let (clock, mode) = self.sample(&sketch.player, frame_clock, sample);
                draw_at(sketch, clock, mode)?;
                let player = &mut sketch.player;
                let earlier = capture.wait(&player.gpu)?;
                // This gives the reports of the earlier image, and asks for those of the new one.
                player.renderer.poll_reports().check()?;
                capture.request(&player.gpu, player.screen()?, frame)?;
                hand_over(earlier)?;
            }
        }
        sketch.player.renderer.await_reports()?.check()?;
        hand_over(capture.wait(&sketch.player.gpu)?)?;
        report(frames)
    }

    /// The clock and the mode for one sample of motion blur. All samples of a frame start from the same state, so a
    /// simulation takes one step however many there are.
    fn sample(&self, player: &Player, frame: Clock, sample: u32) -> (Clock, FrameMode) {
        let Settings { fps, motion_blur, shutter, .. } = self.settings;
        let time =
            shutter::sample_time(&player.input.controls.timeline, frame.time, shutter / fps, sample, motion_blur);
        let mode = match (motion_blur, sample) {
            (1, _) => FrameMode::Next,
            (_, 0) => FrameMode::NextRepeatable,
            _ => FrameMode::Redraw,
        };
        (Clock { time, shutter_offset: time - frame.time, ..frame }, mode)
    }
}

/// Submits one frame, and calls `between_slices` if that takes several.
pub(super) fn draw(
    sketch: &mut Loaded,
    clock: Clock,
    mode: FrameMode,
    between_slices: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    sketch.player.input.clock = clock;
    sketch.update_constants()?;
    sketch.player.draw_in_slices(mode, between_slices)
}

/// The sum of a frame's samples so far.
#[derive(Default)]
struct Blur {
    sum: Option<Rgba32FImage>,
    count: u32,
}

impl Blur {
    /// Adds a sample, and returns the mean once the frame has all its samples.
    fn add(&mut self, image: Rgba32FImage, frames: Frames) -> Option<Rgba32FImage> {
        let wanted = frames.settings.motion_blur;
        if wanted == 1 {
            return Some(image);
        }
        let sum = self.sum.get_or_insert_with(|| Rgba32FImage::new(image.width(), image.height()));
        for (sum, pixel) in sum.pixels_mut().zip(image.pixels()) {
            for (sum, term) in sum.0.iter_mut().zip(frames.averaging.term(pixel.0)) {
                *sum += term / wanted as f32;
            }
        }
        self.count = (self.count + 1) % wanted;
        let mut mean = self.sum.take_if(|_| self.count == 0)?;
        for pixel in mean.pixels_mut() {
            pixel.0 = frames.averaging.result(pixel.0);
        }
        Some(mean)
    }
}
