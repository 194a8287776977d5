//! The texels of each convention's audio textures.

use shadepad_sketch::model::Layout;

use super::analyser::{Analyser, FftParams, TICKS_KEPT, Window};

const BONZOMATIC_SCALE: f32 = 2.0 / 1024.0;

/// The texels in the layout's size and format, with row 0 first.
pub(crate) fn texels(analyser: &mut Analyser, layout: Layout) -> Vec<u8> {
    let floats = |values: Vec<f32>| values.into_iter().flat_map(f32::to_le_bytes).collect();
    let scaled = |values: &[f32]| values.iter().map(|value| BONZOMATIC_SCALE * value).collect();
    match layout {
        Layout::Shadertoy => shadertoy(analyser),
        Layout::Glslviewer => glslviewer(analyser),
        Layout::Fft => floats(scaled(&analyser.spectrum(FftParams::PLAIN, 0))),
        Layout::FftSmoothed => floats(scaled(&analyser.smoothed(FftParams::PLAIN, 0.9))),
        Layout::FftIntegrated => floats(analyser.integral(BONZOMATIC_SCALE)),
        Layout::Spectrum(width) => grey([0, 1].into_iter().flat_map(|side| amplitudes(analyser, side, width as usize))),
        Layout::Waveform(width) => {
            let frames = analyser.waveform(width as usize);
            grey([0, 1].into_iter().flat_map(|side| frames.iter().map(move |frame| 0.5 + 0.5 * frame[side])))
        }
    }
}

/// A row of the spectrum from -100 to -30 dB, and a row of the waveform.
fn shadertoy(analyser: &mut Analyser) -> Vec<u8> {
    let decibels = |magnitude: &f32| 20.0 * (magnitude / 2048.0).log10();
    let spectrum = analyser.smoothed(FftParams::BROWSER, 0.8);
    let spectrum = spectrum[..512].iter().map(|magnitude| (255.0 * (decibels(magnitude) + 100.0) / 70.0) as u8);
    spectrum.chain(analyser.waveform(512).into_iter().map(|frame| wave_byte(FftParams::PLAIN.sample(frame)))).collect()
}

/// Red is a spectrum that jumps up and sinks slowly, green the waveform, and blue the peaks, which scroll leftwards.
fn glslviewer(analyser: &mut Analyser) -> Vec<u8> {
    let params = FftParams { length: 1024, window: Window::Hann, side: None };
    let mut heights = [0.0_f32; 256];
    for ago in (0..TICKS_KEPT * 3 / 4).rev() {
        for (height, magnitude) in heights.iter_mut().zip(&*analyser.spectrum(params, ago)) {
            *height = (0.97 * *height).max((50.0 * magnitude.sqrt()).min(255.0));
        }
    }
    let waveform = analyser.waveform(256);
    let texel = |x: usize| {
        let peak = (255.0 * analyser.peak(255 - x as i64)) as u8;
        [heights[x] as u8, wave_byte(params.sample(waveform[x])), peak, u8::MAX]
    };
    (0..256).flat_map(texel).collect()
}

/// One channel's amplitudes up to half the sample rate. Each column has the greatest among its bins.
fn amplitudes(analyser: &mut Analyser, side: usize, width: usize) -> Vec<f32> {
    let bins = analyser.spectrum(FftParams { length: 2048, window: Window::Hann, side: Some(side) }, 0);
    let column = |x: usize| {
        let first = x * bins.len() / width;
        let end = ((x + 1) * bins.len() / width).max(first + 1);
        bins[first..end].iter().copied().fold(0.0, f32::max) * 4.0 / 2048.0
    };
    (0..width).map(column).collect()
}

fn wave_byte(sample: f32) -> u8 {
    (128.0 * (1.0 + sample)) as u8
}

/// Opaque grey texels, each of four half floats.
fn grey(values: impl Iterator<Item = f32>) -> Vec<u8> {
    values
        .flat_map(|value| [value, value, value, 1.0])
        .flat_map(|value| half::f16::from_f32(value).to_le_bytes())
        .collect()
}
