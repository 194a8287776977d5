//! Draws the frames of an export, and reads each back while the next is drawn.

use std::ops::Range;

use glam::Vec4;
use image::Rgba32FImage;
use shadepad_sketch::error::Result;

use super::progress::Stage;
use super::settings::Settings;
use super::shutter;
use crate::player::{Loaded, Run};
use crate::render::{Averaging, FrameCapture};

/// This is given how much of a stage is done, and how much there is. An error from it stops the export.
type Report<'a> = &'a mut dyn FnMut(Stage, u32, u32) -> Result<()>;

pub(super) struct Frames {
    pub settings: Settings,
    /// The frames that are delivered.
    pub range: Range<u32>,
    pub averaging: Averaging,
}

impl Frames {
    pub(super) fn draw(
        &self,
        sketch: &mut Loaded,
        report: Report,
        mut deliver: impl FnMut(u32, Rgba32FImage) -> Result<()>,
    ) -> Result<()> {
        let Settings { size, supersample, .. } = self.settings;
        let input = &mut sketch.player.input;
        input.screen = size.map(|side| side.saturating_mul(supersample));
        input.pointer.resize([1; 2], [supersample; 2]);
        input.pixel_density *= f64::from(supersample);

        let fade = self.settings.cross_fade_frames()?;
        let mut continuation = self.continuation(sketch, fade, report)?.into_iter();
        self.draw_range(sketch, self.range.clone(), report, |frame, mut image| {
            if let Some(under) = continuation.next() {
                self.fade_in(&mut image, &under, frame as f32 / fade as f32);
            }
            deliver(frame, image)
        })
    }

    /// So many frames that follow the last one. The sketch is left as it was.
    fn continuation(&self, sketch: &mut Loaded, count: u32, report: Report) -> Result<Vec<Rgba32FImage>> {
        let (later, mut images) = (self.range.end..self.range.end + count, Vec::new());
        if count > 0 {
            let input = sketch.player.input.clone();
            self.draw_range(sketch, later, &mut |_, done, total| report(Stage::RunUp, done, total), |_, image| {
                images.push(image);
                Ok(())
            })?;
            sketch.player.restart();
            sketch.player.input = input;
        }
        Ok(images)
    }

    fn fade_in(&self, image: &mut Rgba32FImage, under: &Rgba32FImage, weight: f32) {
        for (pixel, under) in image.pixels_mut().zip(under.pixels()) {
            let [over, under] = [pixel.0, under.0].map(|sample| Vec4::from(self.averaging.term(sample)));
            pixel.0 = self.averaging.result(under.lerp(over, weight).into());
        }
    }

    fn draw_range(
        &self,
        sketch: &mut Loaded,
        range: Range<u32>,
        report: Report,
        mut deliver: impl FnMut(u32, Rgba32FImage) -> Result<()>,
    ) -> Result<()> {
        let Settings { size, timing, motion_blur, shutter, .. } = self.settings;
        let (mut capture, mut blur) = (FrameCapture::new(size, self.averaging), Blur::default());
        let mut hand_over = |sample: Option<(u32, Rgba32FImage)>| {
            if let Some((frame, image)) = sample
                && let Some(image) = blur.add(image, self)
            {
                deliver(frame, image)?;
            }
            Result::<()>::Ok(())
        };
        let (mut run, total) = (Run::new(sketch, timing)?, range.len() as u32);
        if self.settings.is_loop {
            run.warm_up(sketch, self.settings.frames, &mut |steps, all_steps| report(Stage::RunUp, steps, all_steps))?;
        }
        for (done, frame) in (0..).zip(range) {
            run.seek(sketch, frame, &mut |steps, all_steps| match done {
                0 => report(Stage::RunUp, steps, all_steps),
                _ => report(Stage::Frames, done, total),
            })?;
            let observer = &mut || report(Stage::Frames, done, total);
            observer()?;
            for sample in 0..motion_blur {
                if motion_blur == 1 {
                    run.draw(sketch, observer)?;
                } else {
                    let timeline = &sketch.player.input.controls.timeline;
                    let time = shutter::sample_time(timeline, run.time(), shutter / timing.fps, sample, motion_blur);
                    run.draw_sample(sketch, time, observer)?;
                }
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
        report(Stage::Frames, total, total)
    }
}

/// The sum of a frame's samples so far.
#[derive(Default)]
struct Blur {
    sum: Option<Rgba32FImage>,
    count: u32,
}

impl Blur {
    /// Adds a sample, and returns the mean once the frame has all its samples.
    fn add(&mut self, image: Rgba32FImage, frames: &Frames) -> Option<Rgba32FImage> {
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
