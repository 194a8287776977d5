//! The texels of each convention's audio textures.

use shadepad_sketch::model::Layout;

use super::Analyser;
use super::analyser::{Recipe, TICKS_KEPT, Window};

const BONZOMATIC_SCALE: f32 = 2.0 / 1024.0;

impl Analyser {
    /// In the size and the format of the layout, with row 0 first.
    pub(crate) fn texels(&mut self, layout: Layout) -> Vec<u8> {
        let floats = |values: Vec<f32>| values.into_iter().flat_map(f32::to_le_bytes).collect();
        let scaled = |values: &[f32]| values.iter().map(|value| BONZOMATIC_SCALE * value).collect();
        match layout {
            Layout::Shadertoy => self.shadertoy(),
            Layout::Glslviewer => self.glslviewer(),
            Layout::Fft => floats(scaled(&self.spectrum(Recipe::PLAIN, 0))),
            Layout::FftSmoothed => floats(scaled(&self.smoothed(Recipe::PLAIN, 0.9))),
            Layout::FftIntegrated => floats(self.integral(BONZOMATIC_SCALE)),
            Layout::Spectrum(width) => grey([0, 1].into_iter().flat_map(|side| self.spectrum_of(side, width as usize))),
            Layout::Waveform(width) => {
                let frames = self.waveform(width as usize);
                grey([0, 1].into_iter().flat_map(|side| frames.iter().map(move |frame| 0.5 + 0.5 * frame[side])))
            }
        }
    }

    fn shadertoy(&mut self) -> Vec<u8> {
        let decibels = |size: &f32| 20.0 * (size / 2048.0).log10();
        let spectrum = self.smoothed(Recipe::BROWSER, 0.8);
        let spectrum = spectrum[..512].iter().map(|size| (255.0 * (decibels(size) + 100.0) / 70.0) as u8);
        spectrum.chain(self.waveform(512).into_iter().map(|frame| wave_byte(Recipe::PLAIN.sample(frame)))).collect()
    }

    /// The spectrum jumps up and sinks slowly, and the peaks scroll in from the right.
    fn glslviewer(&mut self) -> Vec<u8> {
        let recipe = Recipe { length: 1024, window: Window::Hann, side: None };
        let mut heights = [0.0_f32; 256];
        for ago in (0..TICKS_KEPT * 3 / 4).rev() {
            let sizes = self.spectrum(recipe, ago);
            heights
                .iter_mut()
                .zip(&*sizes)
                .for_each(|(height, size)| *height = (0.97 * *height).max((50.0 * size.sqrt()).min(255.0)));
        }
        let waveform = self.waveform(256);
        let texel = |x: usize| {
            [
                heights[x] as u8,
                wave_byte(recipe.sample(waveform[x])),
                (255.0 * self.peak(255 - x as i64)) as u8,
                u8::MAX,
            ]
        };
        (0..256).flat_map(texel).collect()
    }

    /// Amplitudes up to half of the rate, each the greatest among its bins.
    fn spectrum_of(&mut self, side: usize, width: usize) -> Vec<f32> {
        let bins = self.spectrum(Recipe { length: 2048, window: Window::Hann, side: Some(side) }, 0);
        let column = |x: usize| {
            let first = x * bins.len() / width;
            bins[first..((x + 1) * bins.len() / width).max(first + 1)].iter().fold(0.0, |a: f32, &b| a.max(b)) * 4.0
                / 2048.0
        };
        (0..width).map(column).collect()
    }
}

fn wave_byte(sample: f32) -> u8 {
    (128.0 * (1.0 + sample)) as u8
}

/// Opaque, in four half floats.
fn grey(values: impl Iterator<Item = f32>) -> Vec<u8> {
    values
        .flat_map(|value| [value, value, value, 1.0])
        .flat_map(|value| half::f16::from_f32(value).to_le_bytes())
        .collect()
}
