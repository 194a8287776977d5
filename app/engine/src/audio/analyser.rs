//! Spectra that depend only on the signal and the time.
//!
//! Other tools smooth from one frame to the next, so their images depend on the frame rate and on where playing
//! began. Here the smoothing runs over a fixed grid of sixty ticks a second, back from the time that is asked for.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::sync::Arc;

use realfft::RealFftPlanner;
use shadepad_sketch::model::SAMPLE_RATE;
use shadepad_sketch::timeline::{Modulator, Tempo, modulation};

use super::sample::Frame;
use super::signal::Signal;

const TICKS_A_SECOND: f64 = modulation::AUDIO_RATE;
/// No texture looks back further.
pub(super) const TICKS_KEPT: i64 = 256;
/// Modulation looks back no further than this, with its longest release and a delay.
const AMPLITUDES_KEPT: i64 = 512;
/// Where the bass, the low and high mids and the treble begin and end, in hertz.
const BAND_EDGES: [f32; 5] = [20.0, 250.0, 1000.0, 4000.0, 22_050.0];
/// The mean of the square of a Blackman window.
const BLACKMAN_POWER: f32 = 0.3046;

/// The loudness of the whole signal and of four bands. In each, a sine wave at full scale gives 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Levels {
    pub all: f32,
    pub bands: [f32; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Window {
    Flat,
    Hann,
    Blackman,
}

/// The parameters of a Fourier transform.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct FftParams {
    pub length: usize,
    pub window: Window,
    /// The left (0) or right (1) channel, or `None` for their mean.
    pub side: Option<usize>,
}

impl FftParams {
    /// As in a browser's `AnalyserNode`, which Shadertoy uses.
    pub(super) const BROWSER: Self = Self { length: 2048, window: Window::Blackman, side: None };
    pub(super) const PLAIN: Self = Self { window: Window::Flat, ..Self::BROWSER };

    pub(super) fn sample(self, frame: Frame) -> f32 {
        self.side.map_or(0.5 * (frame[0] + frame[1]), |side| frame[side])
    }
}

pub struct Analyser {
    signal: Signal,
    /// How many of a clip's blocks were still missing when the cached results were computed.
    gaps: usize,
    seconds: f64,
    planner: RealFftPlanner<f32>,
    spectra: HashMap<(FftParams, i64), Arc<[f32]>>,
    peaks: HashMap<i64, f32>,
    /// By the range of bins and the tick.
    amplitudes: HashMap<([usize; 2], i64), f32>,
    /// The modulator that [`Self::history`] was last asked about, and its signal by tick.
    history: (Option<(Modulator, Tempo)>, HashMap<i64, f64>),
    /// The state of the integral after every `TICKS_KEPT` ticks, so that seeking need not start from time 0.
    snapshots: Vec<Integral>,
    latest: Integral,
}

#[derive(Clone)]
struct Integral {
    ticks: i64,
    smoothed: Vec<f32>,
    sums: Vec<f32>,
}

impl Default for Integral {
    fn default() -> Self {
        Self { ticks: 0, smoothed: vec![0.0; 1024], sums: vec![0.0; 1024] }
    }
}

impl Analyser {
    pub fn new(signal: Signal) -> Self {
        Self {
            signal,
            gaps: 0,
            seconds: 0.0,
            planner: RealFftPlanner::new(),
            spectra: HashMap::new(),
            peaks: HashMap::new(),
            amplitudes: HashMap::new(),
            history: Default::default(),
            snapshots: Vec::new(),
            latest: Integral::default(),
        }
    }

    pub fn analyses(&self, signal: &Signal) -> bool {
        self.signal.is(signal)
    }

    /// Sets the time to analyse. A live signal ignores it, and is analysed at its latest sample.
    pub fn seek(&mut self, seconds: f64) {
        let (gaps, seconds) = match &self.signal {
            // Long after the end nothing changes any more.
            Signal::Clip(clip) => (clip.gaps(0.0..f64::MAX).count(), seconds.clamp(-1.0, clip.seconds() + 5.0)),
            Signal::Live(recording) => (0, recording.seconds()),
        };
        if gaps != self.gaps {
            *self = Self { gaps, ..Self::new(self.signal.clone()) };
        }
        self.seconds = seconds;
        let kept = self.tick() - TICKS_KEPT..=self.tick();
        self.spectra.retain(|(_, tick), _| kept.contains(tick));
        self.peaks.retain(|tick, _| kept.contains(tick));
        self.amplitudes.retain(|(_, tick), _| (kept.end() - AMPLITUDES_KEPT..=*kept.end()).contains(tick));
    }

    pub(crate) fn levels(&mut self) -> Levels {
        let spectrum = self.smoothed(FftParams::BROWSER, 0.6);
        let amplitude = |from, to| amplitude(&spectrum, [from, to].map(bin));
        let bands = [0, 1, 2, 3].map(|band| amplitude(BAND_EDGES[band], BAND_EDGES[band + 1]));
        Levels { all: amplitude(BAND_EDGES[0], BAND_EDGES[4]), bands }
    }

    /// The amplitude between two frequencies, so many ticks ago and without smoothing. A band has one bin at least.
    pub fn amplitude(&mut self, band: [f64; 2], ago: u32) -> f64 {
        let [from, to] = band.map(|hertz| bin(hertz as f32));
        let key = ([from, to.max(from + 1)], self.tick() - i64::from(ago));
        if !self.amplitudes.contains_key(&key) {
            let amplitude = amplitude(&self.spectrum(FftParams::BROWSER, ago.into()), key.0);
            self.amplitudes.insert(key, if amplitude.is_finite() { amplitude } else { 0.0 });
        }
        self.amplitudes[&key].into()
    }

    /// The signal of a modulator that follows audio, in each of the last `ticks` ticks. The latest is first.
    pub fn history(&mut self, modulator: Modulator, tempo: Tempo, ticks: u32) -> Vec<f64> {
        let ((known_for, mut known), now) = (std::mem::take(&mut self.history), self.tick());
        known.retain(|tick, _| known_for == Some((modulator, tempo)) && (0..ticks.into()).contains(&(now - tick)));
        let signal = |ago: u32| {
            let compute =
                || modulator.signal(0, tempo, 0.0, &mut |band, more| self.amplitude(band, ago.saturating_add(more)));
            *known.entry(now - i64::from(ago)).or_insert_with(compute)
        };
        let signals = (0..ticks).map(signal).collect();
        self.history = (Some((modulator, tempo)), known);
        signals
    }

    fn tick(&self) -> i64 {
        (self.seconds * TICKS_A_SECOND + 1e-6).floor() as i64
    }

    pub(super) fn waveform(&self, count: usize) -> Vec<Frame> {
        self.signal.frames_before(self.seconds, count)
    }

    /// The magnitudes of the lower half of the bins, so many ticks ago.
    pub(super) fn spectrum(&mut self, params: FftParams, ago: i64) -> Arc<[f32]> {
        let key = (params, self.tick() - ago);
        if !self.spectra.contains_key(&key) {
            let spectrum = self.transform(params, key.1);
            self.spectra.insert(key, spectrum.into());
        }
        Arc::clone(&self.spectra[&key])
    }

    fn transform(&mut self, params: FftParams, tick: i64) -> Vec<f32> {
        let frames = self.signal.frames_before(tick as f64 / TICKS_A_SECOND, params.length);
        let weight = |index: usize| {
            let angle = TAU * index as f32 / params.length as f32;
            match params.window {
                Window::Flat => 1.0,
                Window::Hann => 0.5 - 0.5 * angle.cos(),
                Window::Blackman => 0.42 - 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos(),
            }
        };
        let mut samples: Vec<f32> =
            frames.into_iter().enumerate().map(|(at, it)| weight(at) * params.sample(it)).collect();
        let plan = self.planner.plan_fft_forward(params.length);
        let mut bins = plan.make_output_vec();
        // It fails only on lengths that are not the plan's.
        _ = plan.process(&mut samples, &mut bins);
        bins[..params.length / 2].iter().map(|bin| bin.norm()).collect()
    }

    /// The spectrum with exponential smoothing, in which each tick gives `weight` to the old value and the rest to the
    /// new.
    pub(super) fn smoothed(&mut self, params: FftParams, weight: f32) -> Vec<f32> {
        let mut sum = vec![0.0; params.length / 2];
        let (mut factor, mut ago) = (1.0 - weight, 0);
        while factor > 1e-5 {
            for (sum, magnitude) in sum.iter_mut().zip(&*self.spectrum(params, ago)) {
                *sum += factor * magnitude;
            }
            factor *= weight;
            ago += 1;
        }
        sum
    }

    /// The greatest magnitude of a sample in one tick.
    pub(super) fn peak(&mut self, ago: i64) -> f32 {
        let tick = self.tick() - ago;
        *self.peaks.entry(tick).or_insert_with(|| {
            let frames = self
                .signal
                .frames_before(tick as f64 / TICKS_A_SECOND, (f64::from(SAMPLE_RATE) / TICKS_A_SECOND) as usize);
            frames.into_iter().fold(0.0, |peak, frame| peak.max(FftParams::PLAIN.sample(frame).abs()))
        })
    }

    /// Bonzomatic's running sum, since time 0, of the plain spectrum times `scale`.
    pub(super) fn integral(&mut self, scale: f32) -> Vec<f32> {
        let ticks = self.tick().max(0);
        let snapshot = self.snapshots[..self.snapshots.partition_point(|it| it.ticks <= ticks)].last();
        if self.latest.ticks > ticks || snapshot.is_some_and(|it| it.ticks > self.latest.ticks) {
            self.latest = snapshot.cloned().unwrap_or_default();
        }
        // A microphone's older samples are gone.
        if matches!(self.signal, Signal::Live(_)) {
            self.latest.ticks = self.latest.ticks.max(ticks - TICKS_KEPT);
        }
        while self.latest.ticks < ticks {
            let spectrum = self.transform(FftParams::PLAIN, self.latest.ticks + 1);
            let Integral { ticks, smoothed, sums } = &mut self.latest;
            for ((smoothed, sum), size) in smoothed.iter_mut().zip(sums).zip(spectrum) {
                *smoothed = 0.6 * *smoothed + 0.4 * scale * size;
                *sum = (*sum + *smoothed) % 1024.0;
            }
            *ticks += 1;
            // A live signal never goes back.
            if *ticks == TICKS_KEPT * (self.snapshots.len() as i64 + 1) && matches!(self.signal, Signal::Clip(_)) {
                self.snapshots.push(self.latest.clone());
            }
        }
        self.latest.sums.clone()
    }
}

/// The bin of [`FftParams::BROWSER`] that is nearest to a frequency.
fn bin(hertz: f32) -> usize {
    ((hertz * 2048.0 / SAMPLE_RATE as f32).round() as usize).min(1024)
}

fn amplitude(spectrum: &[f32], [from, to]: [usize; 2]) -> f32 {
    let power: f32 = spectrum.iter().take(to).skip(from).map(|size| (size / 2048.0).powi(2)).sum();
    (4.0 * power / BLACKMAN_POWER).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::Recording;

    #[test]
    fn a_modulators_history_needs_no_earlier_frames() {
        let recording = Arc::new(Recording::new(SAMPLE_RATE));
        let tone = |amplitude: f32| (0..SAMPLE_RATE).map(move |index| [amplitude * (index as f32 * 0.1).sin(); 2]);
        recording.append(tone(0.8).chain(tone(0.2)));
        let mut analyser = Analyser::new(Signal::Live(recording));
        analyser.seek(0.0);
        let modulator = Modulator { attack: 0.0, release: 0.0, ..Modulator::new(modulation::Source::Level) };
        let history = analyser.history(modulator, Tempo::default(), 150);
        assert_eq!([30, 90, 140].map(|ago| (10.0 * history[ago]).round()), [2.0, 8.0, 0.0]);
    }
}
