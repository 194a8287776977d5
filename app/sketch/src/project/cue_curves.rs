//! Turns cues into curves, so that whatever plays keyframes also plays cues.

use super::preset::Preset;
use crate::plan::{Control, Plan};
use crate::timeline::{Cue, Easing, Keyframe, Modulation, Selection, Timeline, Track, track_name};
use crate::values::Values;

/// Adds the curves that lead from `first` through the cued presets. A control that has keyframes keeps them. One that no
/// cue changes is held at its first value, unless that is its `current` one anyway, or it is the camera's.
pub(super) fn add(timeline: &mut Timeline, plan: &Plan, current: &Values, first: &Preset, cues: &[(&Cue, Preset)]) {
    for control in plan.settings() {
        if timeline.has_keyframes(control) {
            continue;
        }
        let (current, start) = (current.get(control), first.values.get(control));
        for index in 0..control.default.len() {
            let mut track = curve(first, cues, control.is_choice(), |preset| preset.values.get(control)[index]);
            if track.keyframes().is_empty() && start[index] != current[index] && !control.is_camera {
                track.set(Keyframe::new(0.0, start[index], Easing::Step));
            }
            if !track.keyframes().is_empty() {
                timeline.tracks.insert(track_name(control, index), track);
            }
        }
    }
    timeline.modulation.clone_from(&first.modulation);
    let mut layers: Vec<&Modulation> = vec![&first.modulation];
    for (_, preset) in cues {
        if !layers.contains(&&preset.modulation) {
            layers.push(&preset.modulation);
        }
    }
    if layers.len() > 1 {
        let weight = |layer: &Modulation| curve(first, cues, false, |preset| f64::from(preset.modulation == *layer));
        timeline.cued_modulation = layers.into_iter().map(|layer| (layer.clone(), weight(layer))).collect();
    }
}

/// The curves that [`add`] has given a control in the `played` timeline, as keyframes that can be edited.
pub(crate) fn as_keyframes(played: &Timeline, control: &Control) -> Selection {
    let mut keyframes = Selection::default();
    for index in 0..control.default.len() {
        let Some([earlier @ .., last]) = played.track(control, index).map(Track::keyframes) else { continue };
        if !earlier.is_empty() {
            // A keyframe that is added later takes the easing of the last, and should not jump as a cue does.
            let all = earlier.iter().copied().chain([Keyframe { easing: Easing::default_for(control), ..*last }]);
            // The curve of cues begins before the timeline does.
            let track = Track::from_iter(all.map(|it| Keyframe { beat: it.beat.max(0.0), ..it }));
            keyframes.add(&played.name_of(control, index), track.keyframes().iter().copied());
        }
    }
    keyframes
}

/// The curve of one number, which has no keyframes if no cue changes it. A fade ends at the next cue at the latest. A
/// choice changes halfway through.
fn curve(first: &Preset, cues: &[(&Cue, Preset)], is_choice: bool, number: impl Fn(&Preset) -> f64) -> Track {
    let (mut track, mut value) = (Track::default(), number(first));
    for (index, (cue, preset)) in cues.iter().enumerate() {
        let target = number(preset);
        if target == value {
            continue;
        }
        let end = cues.get(index + 1).map_or(f64::MAX, |(next, _)| next.beat).min(cue.beat + cue.fade);
        if track.keyframes().is_empty() {
            track.set(Keyframe::new(cue.beat.min(0.0) - 1.0, value, Easing::Step));
        }
        if is_choice {
            track.set(Keyframe::new(cue.beat.midpoint(end), target, Easing::Step));
        } else {
            track.set(Keyframe::new(cue.beat, value, Easing::Linear));
            track.set(Keyframe::new(end, target, Easing::Step));
        }
        value = target;
    }
    track
}
