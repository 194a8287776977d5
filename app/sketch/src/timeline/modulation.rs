//! Oscillators and audio followers that are added to the values of controls.
//!
//! A modulator has no state. Its attack and release are computed afresh from the recent past, over a fixed grid of
//! times, so any frame rate and any seek give the same value.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::tempo::Tempo;

/// By the name of a control, or by the [`track_name`](super::track_name) of one of its numbers, which takes precedence.
pub type Modulation = BTreeMap<String, Modulator>;

/// Gives the amplitude between two frequencies in hertz, so many [ticks](AUDIO_RATE) ago. A full-scale sine gives 1.
pub type Audio<'a> = dyn FnMut([f64; 2], u32) -> f64 + 'a;

/// The ticks in a second at which audio is measured.
pub const AUDIO_RATE: f64 = 60.0;
pub const ALL_FREQUENCIES: [f64; 2] = [20.0, 20_000.0];
/// The steps in a second at which an oscillator's attack and release are computed.
const SMOOTHING_RATE: f64 = 240.0;
/// An attack or a release covers 99% of a jump in its time, which is this many time constants.
const TIME_CONSTANTS: f64 = 4.6;
/// Smoothing begins so many of its times ago. What came before has then faded to a thousandth.
const MEMORY: f64 = 1.5;
/// An onset is a tick that is this much louder than the loudest of the ticks before it.
const ONSET_RATIO: f64 = 1.4;
const ONSET_FLOOR: f64 = 0.01;
/// Those ticks, counted back. The latest is left out, as the analysis spreads an attack over several.
const BEFORE_ONSET: std::ops::RangeInclusive<u32> = 2..=6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Sine,
    Triangle,
    Saw,
    Square,
    Noise,
    /// Jumps to 1 at the start of each period, and falls to 0.
    Pulse,
    Level,
    Band,
    /// Is 1 while a band grows suddenly louder, and otherwise 0.
    Onset,
}

impl Source {
    pub const ALL: [Self; 9] = [
        Self::Sine,
        Self::Triangle,
        Self::Saw,
        Self::Square,
        Self::Noise,
        Self::Pulse,
        Self::Level,
        Self::Band,
        Self::Onset,
    ];

    pub fn is_audio(self) -> bool {
        matches!(self, Self::Level | Self::Band | Self::Onset)
    }

    pub fn range(self) -> [f64; 2] {
        [if self.is_audio() || self == Self::Pulse { 0.0 } else { -1.0 }, 1.0]
    }
}

/// Above zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Period {
    Beats(f64),
    Seconds(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modulator {
    pub source: Source,
    pub period: Period,
    /// The factor of the source.
    pub depth: f64,
    /// The fraction of a period by which an oscillator is ahead, or of a beat by which audio is delayed. From 0 to 1.
    pub phase: f64,
    /// The seconds that a rise takes, up to [`Self::LONGEST_SMOOTHING`].
    pub attack: f64,
    /// The same for a fall.
    pub release: f64,
    /// The frequencies of a band or of its onsets, in hertz.
    pub band: [f64; 2],
    /// Chooses among noises.
    pub seed: u32,
}

impl Modulator {
    pub const LONGEST_SMOOTHING: f64 = 4.0;

    /// Has the defaults of the values file.
    pub fn new(source: Source) -> Self {
        let period = Period::Beats(1.0);
        Self { source, period, depth: 1.0, phase: 0.0, attack: 0.0, release: 0.0, band: ALL_FREQUENCIES, seed: 0 }
    }

    pub fn is_smoothed(&self) -> bool {
        self.attack > 0.0 || self.release > 0.0
    }

    /// The source at a time, with attack and release. `index` is that of the control's number, each of which has a noise
    /// of its own.
    pub fn signal(&self, index: usize, tempo: Tempo, seconds: f64, audio: &mut Audio) -> f64 {
        let memory = MEMORY * self.attack.max(self.release);
        if self.source.is_audio() {
            let delay = (tempo.duration_of(self.phase) * AUDIO_RATE).round() as u32;
            let ticks = (0..=(memory * AUDIO_RATE).ceil() as u32).rev();
            let measures = ticks.map(|ago| self.measure(audio, ago.saturating_add(delay)));
            return measures.reduce(|value, target| self.approach(value, target, AUDIO_RATE.recip())).unwrap_or(0.0);
        }
        let wave = |seconds| self.wave(index, self.cycles(tempo, seconds));
        if !self.is_smoothed() {
            return wave(seconds);
        }
        // Each step holds the wave's value at its middle. The last one is cut short.
        let (last, count) = ((seconds * SMOOTHING_RATE).floor(), (memory * SMOOTHING_RATE).ceil() as u32);
        let starts = (0..=count).rev().map(|ago| (last - f64::from(ago)) / SMOOTHING_RATE);
        starts.fold(wave(seconds - memory), |value, start| {
            let length = (seconds - start).clamp(0.0, SMOOTHING_RATE.recip());
            self.approach(value, wave(start + length / 2.0), length)
        })
    }

    /// The periods that have passed at a time.
    pub fn cycles(&self, tempo: Tempo, seconds: f64) -> f64 {
        // A frame that falls on a beat must not miss it by rounding.
        const EPSILON: f64 = 1e-9;
        let cycles = match self.period {
            Period::Beats(beats) => tempo.beat(seconds) / beats,
            Period::Seconds(period) => seconds / period,
        };
        cycles + self.phase + EPSILON
    }

    pub fn period_in_seconds(&self, tempo: Tempo) -> f64 {
        match self.period {
            Period::Beats(beats) => tempo.duration_of(beats),
            Period::Seconds(seconds) => seconds,
        }
    }

    fn wave(&self, index: usize, cycles: f64) -> f64 {
        let fraction = |ahead: f64| (cycles + ahead).rem_euclid(1.0);
        match self.source {
            Source::Sine => (TAU * fraction(0.0)).sin(),
            Source::Triangle => 1.0 - 4.0 * (fraction(0.25) - 0.5).abs(),
            Source::Saw => 2.0 * fraction(0.5) - 1.0,
            Source::Square => 1.0 - 2.0 * f64::from(fraction(0.0) >= 0.5),
            Source::Pulse => (1.0 - fraction(0.0)).powi(4),
            Source::Noise => {
                let (cell, t) = (cycles.floor() as i64 as u32, fraction(0.0));
                let [from, to] =
                    [0, 1].map(|next| random(cell.wrapping_add(next).wrapping_add(self.noise_offset(index))));
                from + (to - from) * t * t * (3.0 - 2.0 * t)
            }
            Source::Level | Source::Band | Source::Onset => 0.0,
        }
    }

    /// Where in the one sequence of random values this noise begins.
    pub fn noise_offset(&self, index: usize) -> u32 {
        self.seed.wrapping_mul(0x0100_0193).wrapping_add((index as u32).wrapping_mul(0x9e37_79b9))
    }

    fn measure(&self, audio: &mut Audio, ago: u32) -> f64 {
        let band = if self.source == Source::Level { ALL_FREQUENCIES } else { self.band };
        let amplitude = audio(band, ago);
        if self.source != Source::Onset {
            return amplitude;
        }
        let before = BEFORE_ONSET.map(|more| audio(band, ago.saturating_add(more))).fold(0.0, f64::max);
        f64::from(amplitude > ONSET_RATIO * before + ONSET_FLOOR)
    }

    fn approach(&self, value: f64, target: f64, seconds: f64) -> f64 {
        let time = if target > value { self.attack } else { self.release };
        if time > 0.0 { target + (value - target) * (-TIME_CONSTANTS * seconds / time).exp() } else { target }
    }
}

/// From -1 to 1. It uses only 32-bit operations, so that GLSL and JavaScript can compute the same.
fn random(mut bits: u32) -> f64 {
    for factor in [0x85eb_ca6b_u32, 0xc2b2_ae35] {
        bits = (bits ^ bits >> 15).wrapping_add(0x632b_e5ab).wrapping_mul(factor);
    }
    f64::from(bits >> 8) / f64::from(1 << 23) - 1.0
}

/// A step of a fade, where `fraction` runs from 0 at `from` to 1 at `to`. A modulator that changes only its depth does
/// so gradually. Any other fades out in the first half, and its successor fades in.
pub fn blend([from, to]: [&Modulation; 2], fraction: f64) -> Modulation {
    let scaled = |modulator: &Modulator, weight: f64| Modulator { depth: modulator.depth * weight, ..*modulator };
    let blended = |name: &String| match (from.get(name), to.get(name)) {
        (old, _) if fraction <= 0.0 => old.copied(),
        (_, new) if fraction >= 1.0 => new.copied(),
        (Some(old), Some(new)) if scaled(old, 0.0) == scaled(new, 0.0) => {
            Some(Modulator { depth: old.depth + (new.depth - old.depth) * fraction, ..*new })
        }
        (Some(old), Some(_)) if fraction < 0.5 => Some(scaled(old, 1.0 - 2.0 * fraction)),
        (Some(_), Some(new)) => Some(scaled(new, 2.0 * fraction - 1.0)),
        (old, new) => old.map(|old| scaled(old, 1.0 - fraction)).or(new.map(|new| scaled(new, fraction))),
    };
    from.keys().chain(to.keys()).filter_map(|name| Some((name.clone(), blended(name)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(modulator: Modulator, seconds: f64) -> f64 {
        modulator.signal(0, Tempo::default(), seconds, &mut |_, _| 0.0)
    }

    #[test]
    fn oscillators_rise_through_zero_at_beat_zero_and_a_pulse_falls_from_it() {
        let eighths =
            |source| [0, 1, 2, 3, 5, 7].map(|it| (at(Modulator::new(source), f64::from(it) / 16.0) * 100.0).round());
        assert_eq!(eighths(Source::Sine), [0.0, 71.0, 100.0, 71.0, -71.0, -71.0]);
        assert_eq!(eighths(Source::Triangle), [0.0, 50.0, 100.0, 50.0, -50.0, -50.0]);
        assert_eq!(eighths(Source::Saw), [0.0, 25.0, 50.0, 75.0, -75.0, -25.0]);
        assert_eq!(eighths(Source::Square), [100.0, 100.0, 100.0, 100.0, -100.0, -100.0]);
        assert_eq!(eighths(Source::Pulse), [100.0, 59.0, 32.0, 15.0, 2.0, 0.0]);
    }

    #[test]
    fn attack_and_release_are_exponential() {
        let square =
            Modulator { period: Period::Seconds(8.0), attack: 0.5, release: 2.0, ..Modulator::new(Source::Square) };
        for after in [0.01, 0.123, 0.5, 1.7] {
            let left = |time: f64| 2.0 * 0.01_f64.powf(after / time);
            assert!((at(square, 8.0 + after) - (1.0 - left(0.5))).abs() < 0.003, "{after}");
            assert!((at(square, 12.0 + after) - (left(2.0) - 1.0)).abs() < 0.003, "{after}");
        }
    }

    #[test]
    fn noise_is_continuous_fills_its_range_and_differs_by_seed() {
        let noise = |seed| Modulator { seed, ..Modulator::new(Source::Noise) };
        let values = Vec::from_iter((-500..20_000).map(|step| at(noise(0), f64::from(step) / 100.0)));
        assert!(values.array_windows().all(|[a, b]| (a - b).abs() < 0.061 && a.abs() <= 1.0));
        assert!(values.iter().any(|&it| it > 0.9) && values.iter().any(|&it| it < -0.9));
        assert!((values.iter().sum::<f64>() / values.len() as f64).abs() < 0.1);
        assert_ne!(at(noise(0), 1.0), at(noise(1), 1.0));
    }
}
