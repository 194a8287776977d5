//! Samples a modulator, so that keyframes can take its place.

use std::sync::Arc;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::plan::Control;
use shadepad_sketch::timeline::modulation::AUDIO_RATE;
use shadepad_sketch::timeline::{Easing, Keyframe, Modulation, Modulator, Timeline, Track, Tracks, track_name};

use super::player::Player;
use crate::audio::{Analyser, Signal};

/// A sketch with no length gets keyframes for so many beats.
const DEFAULT_BEATS: f64 = 32.0;
const LONGEST_SECONDS: f64 = 900.0;
/// How far the keyframes may lie from the modulated value, as a fraction of the depth.
const TOLERANCE: f64 = 0.01;

/// The tracks that give a control the values that it has with the modulator of this name, over the sketch's length.
pub(crate) fn sample(player: &mut Player, control: &Control, (name, modulator): (&str, Modulator)) -> Result<Tracks> {
    let played = Arc::clone(&player.input.controls.timeline);
    let length = player.length();
    let length = length.fixed().unwrap_or(length.of_content().unwrap_or(0.0).max(played.tempo.seconds(DEFAULT_BEATS)));
    if length > LONGEST_SECONDS {
        return Err(Error::new(format!("at most {LONGEST_SECONDS} seconds of modulation can become keyframes")));
    }
    // Cues may bring the modulator for a part of the time only.
    let alone = |layer: &Modulation| Modulation::from_iter(layer.get(name).map(|modulator| (name.into(), *modulator)));
    let timeline = Timeline {
        modulation: alone(&played.modulation),
        cued_modulation: played.cued_modulation.iter().map(|(layer, weight)| (alone(layer), weight.clone())).collect(),
        ..Timeline::clone(&played)
    };
    let mut analyser = None;
    if timeline.all_modulators().any(|(_, modulator)| modulator.source.is_audio()) {
        let clip = player.complete_soundtrack(0.0..length)?;
        let clip = clip.ok_or_else(|| Error::new("modulation by audio needs a soundtrack to become keyframes"))?;
        analyser = Some(Analyser::new(Signal::Clip(clip)));
    }
    // A number with a modulator of its own does not follow that of its control.
    let follows = |&index: &usize| {
        let own = track_name(control, index);
        timeline.modulators(control, index).next().is_some() && (own == name || !played.modulation.contains_key(&own))
    };
    let mut tracks = Vec::from_iter((0..control.default.len()).filter(follows).map(|index| (index, Track::default())));
    let saved = player.input.controls.values.get(control);
    for tick in 0..=(length * AUDIO_RATE).ceil().max(1.0) as u32 {
        let time = f64::from(tick) / AUDIO_RATE;
        if let Some(analyser) = &mut analyser {
            analyser.seek(time);
        }
        let mut audio = |band, ago| analyser.as_mut().map_or(0.0, |analyser| analyser.amplitude(band, ago));
        let base = timeline.animate(control, saved, time).unwrap_or_else(|| saved.into());
        let numbers = timeline.modulate(control, &base, time, &mut audio).unwrap_or(base);
        for (index, track) in &mut tracks {
            track.set(Keyframe::new(timeline.tempo.beat(time), numbers[*index], Easing::default_for(control)));
        }
    }
    let simplified = |(index, mut track): (usize, Track)| {
        track.simplify([f64::MIN, f64::MAX], TOLERANCE * modulator.depth.abs());
        (timeline.name_of(control, index), track)
    };
    Ok(tracks.into_iter().map(simplified).collect())
}
