//! Estimates the tempo and the first beat of music that keeps one tempo.
//!
//! The rises in loudness of a few bands are summed into an onset envelope. A steady beat shows in the envelope's spectrum
//! as a series of harmonics, and folding the envelope by that period shows where in it the beat falls.

use std::f64::consts::TAU;

use realfft::RealFftPlanner;
use shadepad_sketch::timeline::Tempo;

use super::clip::Clip;

/// The samples of the envelope in a second.
const RATE: f64 = 200.0;
/// Loudness is compared over so many of those samples, which span a cycle of the lowest notes.
const SPAN: usize = 4;
const SECONDS_HEARD: f64 = 120.0;
/// The envelope is padded to this length, which resolves a fiftieth of a beat a minute.
const TRANSFORM_LENGTH: usize = 1 << 19;
/// Where the bands meet, in hertz.
const CROSSOVERS: [f64; 3] = [150.0, 600.0, 3000.0];
const BPM: [f64; 2] = [70.0, 180.0];
const HARMONICS: usize = 4;
/// The best tempo has to score so many times the median, or else there is no beat.
const LEAST_CONTRAST: f64 = 4.0;

/// `None` if no steady beat is heard. Music often fits half or double its tempo as well.
pub fn find_tempo(clip: &Clip) -> Option<Tempo> {
    let envelope = onset_envelope(clip);
    let bpm = find_bpm(&envelope)?;
    let first_beat = find_first_beat(&envelope, 60.0 / bpm);
    Some(Tempo { bpm, first_beat: (first_beat * 1000.0).round() / 1000.0, ..Tempo::default() })
}

fn onset_envelope(clip: &Clip) -> Vec<f64> {
    let (rate, length) = (f64::from(clip.rate), (clip.seconds().min(SECONDS_HEARD) * RATE) as usize);
    let factors = CROSSOVERS.map(|hertz| 1.0 - (-TAU * hertz / rate).exp());
    let mut lows = [0.0; CROSSOVERS.len()];
    // Silence comes first, so that a beat at the very start is an onset.
    let mut energies = vec![[0.0; CROSSOVERS.len() + 1]; length + 2 * SPAN];
    for index in 0..(length as f64 / RATE * rate) as usize {
        let [left, right] = clip.at(index as f64 / rate);
        let sample = if (left + right).is_finite() { f64::from(left + right) } else { 0.0 };
        for (low, factor) in lows.iter_mut().zip(factors) {
            *low += factor * (sample - *low);
        }
        let bands = [lows[0], lows[1] - lows[0], lows[2] - lows[1], sample - lows[2]];
        for (energy, band) in energies[SPAN + (index as f64 * RATE / rate) as usize].iter_mut().zip(bands) {
            *energy += band * band;
        }
    }
    let loudness = |from: usize, band: usize| energies[from..from + SPAN].iter().map(|it| it[band]).sum::<f64>().sqrt();
    let rise =
        |at: usize| (0..=CROSSOVERS.len()).map(|band| (loudness(at + SPAN, band) - loudness(at, band)).max(0.0)).sum();
    (0..length).map(rise).collect()
}

fn find_bpm(envelope: &[f64]) -> Option<f64> {
    let mean = envelope.iter().sum::<f64>() / envelope.len() as f64;
    let mut padded = Vec::from_iter(envelope.iter().map(|rise| rise - mean));
    padded.resize(TRANSFORM_LENGTH, 0.0);
    let transform = RealFftPlanner::new().plan_fft_forward(TRANSFORM_LENGTH);
    let mut spectrum = transform.make_output_vec();
    transform.process(&mut padded, &mut spectrum).ok()?;

    let strength = |bpm: f64| spectrum[(bpm / 60.0 / RATE * TRANSFORM_LENGTH as f64).round() as usize].norm();
    let score = |bpm: f64| (1..=HARMONICS).map(|harmonic| strength(bpm * harmonic as f64)).sum::<f64>();
    let hundredths = (100.0 * BPM[0]) as u32..=(100.0 * BPM[1]) as u32;
    let mut scored = Vec::from_iter(hundredths.map(|it| f64::from(it) / 100.0).map(|bpm| (score(bpm), bpm)));
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (&(best, bpm), (median, _)) = (scored.last()?, scored[scored.len() / 2]);
    // Most music has a whole number as its tempo.
    let bpm = if (bpm - bpm.round()).abs() < 0.035 { bpm.round() } else { bpm };
    (best > LEAST_CONTRAST * median).then_some(bpm)
}

/// The first beat that is not before the music begins, in seconds.
fn find_first_beat(envelope: &[f64], period: f64) -> f64 {
    let on_beats = |first: usize| {
        let samples = (0..).map(|beat| first + (f64::from(beat) * period * RATE).round() as usize);
        samples.map_while(|at| envelope.get(at)).sum::<f64>()
    };
    let phase = (0..(period * RATE).ceil() as usize).max_by(|&a, &b| on_beats(a).total_cmp(&on_beats(b))).unwrap_or(0);
    let loudest = envelope.iter().copied().fold(0.0, f64::max);
    let begins = envelope.iter().position(|&rise| rise > loudest / 10.0).unwrap_or(0);
    let [phase, begins] = [phase, begins].map(|at| at as f64 / RATE);
    phase + ((begins - phase) / period - 0.1).ceil() * period
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE_RATE: u32 = 11_025;

    fn clip(mut sample: impl FnMut(f64) -> f64) -> Clip {
        let times = (0..20 * SAMPLE_RATE).map(|index| f64::from(index) / f64::from(SAMPLE_RATE));
        Clip::new(SAMPLE_RATE, &Vec::from_iter(times.map(|time| [0.4 * sample(time) as f32; 2])))
    }

    /// A kick on the beats in `kicks`, a snare on the second and fourth, hi-hats on eighths, and a chord.
    fn drums(bpm: f64, first_beat: f64, kicks: &[f64]) -> Clip {
        let mut random = fastrand::Rng::with_seed(7);
        clip(|time| {
            let beat = (time - first_beat) * bpm / 60.0;
            let since = |start: f64, every: f64| (beat - start).rem_euclid(every) * 60.0 / bpm;
            let kick = kicks.iter().map(|&start| since(start, 4.0)).fold(f64::MAX, f64::min);
            let hiss = 0.6 * (-25.0 * since(1.0, 2.0)).exp() + 0.25 * (-80.0 * since(0.0, 0.5)).exp() + 0.02;
            let chord = [220.0, 277.0, 330.0].map(|hertz| 0.1 * (TAU * hertz * time).sin()).iter().sum::<f64>();
            let all = (TAU * 60.0 * kick).sin() * (-14.0 * kick).exp() + hiss * (2.0 * random.f64() - 1.0) + chord;
            if beat < 0.0 { 0.0 } else { all }
        })
    }

    #[test]
    fn tempos_from_80_to_175_are_found_with_their_first_beat() {
        for index in 0..=13 {
            let (bpm, first_beat) = (80.0 + 95.0 * f64::from(index) / 13.0, 0.11 * f64::from(index));
            for kicks in [&[0.0, 1.0, 2.0, 3.0][..], &[0.0, 2.5]] {
                let found = find_tempo(&drums(bpm, first_beat, kicks)).unwrap();
                let is_right = [0.5, 1.0, 2.0].iter().any(|factor| (found.bpm * factor - bpm).abs() < 0.5);
                assert!(is_right, "{found:?} for {bpm} with {kicks:?}");
                let is_same_grid = found.bpm > 0.75 * bpm;
                assert!(!is_same_grid || (found.first_beat - first_beat).abs() < 0.03, "{found:?} for {first_beat}");
            }
        }
    }

    #[test]
    fn silence_noise_and_an_empty_clip_have_no_tempo() {
        let mut random = fastrand::Rng::with_seed(7);
        for clip in [clip(|_| 0.0), clip(|_| random.f64() - 0.5), Clip::new(SAMPLE_RATE, &[])] {
            assert_eq!(find_tempo(&clip), None);
        }
    }
}
