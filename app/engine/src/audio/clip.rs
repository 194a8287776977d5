//! A stretch of stereo audio, which may be played while it is still being filled.

use std::io::{Seek, Write};
use std::ops::Range;
use std::sync::OnceLock;

use shadepad_sketch::model::SOUND_BLOCK_SIDE;

use super::sample::{Frame, interpolate};

const BLOCK: usize = (SOUND_BLOCK_SIDE * SOUND_BLOCK_SIDE) as usize;
/// The frames that one entry of a block's `peaks` stands for.
const FRAMES_PER_PEAK: usize = 256;

/// A clip is silent before its start, after its end, and in blocks that have not been filled.
pub struct Clip {
    pub rate: u32,
    frames: usize,
    blocks: Vec<OnceLock<Block>>,
}

struct Block {
    frames: Vec<Frame>,
    /// The greatest magnitude of a sample in each grain.
    peaks: Vec<f32>,
}

/// Collects frames in blocks, so that a long file is never in memory twice.
#[derive(Default)]
pub(super) struct ClipBuilder {
    blocks: Vec<Vec<Frame>>,
}

impl ClipBuilder {
    pub(super) fn push(&mut self, frame: Frame) {
        match self.blocks.last_mut() {
            Some(block) if block.len() < BLOCK => block.push(frame),
            _ => self.blocks.push(vec![frame]),
        }
    }

    pub(super) fn frame_count(&self) -> usize {
        self.blocks.last().map_or(0, |last| (self.blocks.len() - 1) * BLOCK + last.len())
    }

    /// Lowers the level of the whole if any of it would be clipped.
    pub(super) fn fit_to_full_scale(&mut self) {
        let samples = self.blocks.iter().flatten().flatten().filter(|sample| sample.is_finite());
        let peak = samples.fold(1.0, |peak: f32, sample| peak.max(sample.abs()));
        for sample in self.blocks.iter_mut().flatten().flatten() {
            *sample /= peak;
        }
    }

    pub(super) fn finish(self, rate: u32) -> Clip {
        let clip = Clip::unfilled(rate, self.frame_count());
        for (index, block) in self.blocks.into_iter().enumerate() {
            clip.fill(index, block.into_iter());
        }
        clip
    }
}

impl Clip {
    pub(crate) fn unfilled(rate: u32, frames: usize) -> Self {
        Self { rate, frames, blocks: (0..frames.div_ceil(BLOCK)).map(|_| OnceLock::new()).collect() }
    }

    #[cfg(test)]
    pub fn new(rate: u32, frames: &[Frame]) -> Self {
        let mut clip = ClipBuilder::default();
        for &frame in frames {
            clip.push(frame);
        }
        clip.finish(rate)
    }

    /// Fills a block, unless it is filled already. Samples are clipped, and NaN becomes silence.
    pub fn fill(&self, block: usize, frames: impl Iterator<Item = Frame>) {
        let Some(slot) = self.blocks.get(block) else { return };
        let sanitise = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
        let frames: Vec<Frame> =
            frames.take(self.frames.saturating_sub(block * BLOCK)).map(|it| it.map(sanitise)).collect();
        let peak = |grain: &[Frame]| grain.as_flattened().iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        let peaks = frames.chunks(FRAMES_PER_PEAK).map(peak).collect();
        _ = slot.set(Block { frames, peaks });
    }

    /// The blocks within these seconds that have not been filled.
    pub fn gaps(&self, seconds: Range<f64>) -> impl Iterator<Item = usize> {
        let [first, last] = [seconds.start, seconds.end].map(|time| (time * f64::from(self.rate)) as usize / BLOCK);
        (first..self.blocks.len().min(last.saturating_add(1))).filter(|&block| self.blocks[block].get().is_none())
    }

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.rate)
    }

    pub fn at(&self, seconds: f64) -> Frame {
        interpolate(seconds * f64::from(self.rate), |index| {
            let index = usize::try_from(index).ok();
            index
                .and_then(|index| self.blocks.get(index / BLOCK)?.get()?.frames.get(index % BLOCK).copied())
                .unwrap_or_default()
        })
    }

    /// The greatest magnitude of a sample in these seconds, give or take a few milliseconds.
    pub fn peak(&self, seconds: Range<f64>) -> f32 {
        let [first, end] =
            [seconds.start, seconds.end].map(|time| time * f64::from(self.rate) / FRAMES_PER_PEAK as f64);
        let grains = first as usize..(end.ceil() as usize).min(self.frames.div_ceil(FRAMES_PER_PEAK));
        let peak = |grain: usize| {
            self.blocks[grain * FRAMES_PER_PEAK / BLOCK].get()?.peaks.get(grain % (BLOCK / FRAMES_PER_PEAK)).copied()
        };
        grains.filter_map(peak).fold(0.0, f32::max)
    }

    /// Writes these seconds as 16-bit WAV, higher in pitch at a higher `speed`. With a `period`, the clip begins
    /// again after so many seconds.
    pub fn write(
        &self,
        seconds: Range<f64>,
        speed: f64,
        period: Option<f64>,
        to: impl Write + Seek,
    ) -> hound::Result<()> {
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: self.rate,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let (mut writer, rate) = (hound::WavWriter::new(to, spec)?, f64::from(self.rate));
        let (first, count) = ((seconds.start * rate).round(), ((seconds.end - seconds.start) * rate / speed).round());
        for index in 0..count as u64 {
            let time = (first + index as f64 * speed) / rate;
            for sample in self.at(period.map_or(time, |period| time.rem_euclid(period))) {
                writer.write_sample((sample * 32767.0).round() as i16)?;
            }
        }
        writer.finalize()
    }
}
