//! Turns cues into curves, so that whatever plays keyframes also plays cues.

use super::preset::Preset;
use crate::plan::{Control, Plan};
use crate::timeline::{Cue, Easing, Keyframe, Modulation, Selection, Timeline, Track, track_name};
use crate::values::Values;

/// The looks through which the cues lead.
pub(super) struct CuedLooks {
    pub first: Preset,
    pub cues: Vec<(Cue, Preset)>,
}

/// What one cue does to one number.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Change {
    /// The cue's beat.
    pub cue: f64,
    /// The last beat with the value `from`, and the first with the value `to`.
    pub start: f64,
    pub end: f64,
    pub from: f64,
    pub to: f64,
    /// Whether the number changes gradually.
    pub fades: bool,
}

impl CuedLooks {
    /// Adds the curves that lead through the looks. A control that has keyframes keeps them. One that no cue changes is
    /// held at its first value, unless that is its `current` one anyway, or it is the camera's.
    pub(super) fn add_to(&self, timeline: &mut Timeline, plan: &Plan, current: &Values) {
        for control in plan.settings() {
            if timeline.has_keyframes(control) {
                continue;
            }
            let (current, start) = (current.get(control), self.first.values.get(control));
            for index in 0..control.default.len() {
                let mut track = curve(&self.changes(control, index));
                if track.keyframes().is_empty() && start[index] != current[index] && !control.is_camera {
                    track.set(Keyframe::new(0.0, start[index], Easing::Step));
                }
                if !track.keyframes().is_empty() {
                    timeline.tracks.insert(track_name(control, index), track);
                }
            }
        }
        timeline.modulation.clone_from(&self.first.modulation);
        let mut layers: Vec<&Modulation> = vec![&self.first.modulation];
        for (_, preset) in &self.cues {
            if !layers.contains(&&preset.modulation) {
                layers.push(&preset.modulation);
            }
        }
        if layers.len() > 1 {
            let weight = |layer: &Modulation| curve(&self.changes_of(false, |it| f64::from(it.modulation == *layer)));
            timeline.cued_modulation = layers.into_iter().map(|layer| (layer.clone(), weight(layer))).collect();
        }
    }

    /// One for each cue, even if that leaves the number as it is.
    pub(super) fn changes(&self, control: &Control, index: usize) -> Vec<Change> {
        self.changes_of(control.is_choice(), |preset| preset.values.get(control)[index])
    }

    fn changes_of(&self, is_choice: bool, number: impl Fn(&Preset) -> f64) -> Vec<Change> {
        let mut value = number(&self.first);
        let changes = self.cues.iter().enumerate().map(|(index, (cue, preset))| {
            let to = number(preset);
            let [start, end] = cue.keyframe_beats(is_choice, self.cues.get(index + 1).map(|(next, _)| next));
            Change {
                cue: cue.beat,
                start,
                end,
                from: std::mem::replace(&mut value, to),
                to,
                fades: cue.fades(is_choice),
            }
        });
        changes.collect()
    }
}

impl Change {
    pub(super) fn is_flat(&self) -> bool {
        self.from == self.to
    }
}

/// The curves that the cues have given a control in the `played` timeline, as keyframes that can be edited.
pub(crate) fn as_keyframes(played: &Timeline, control: &Control) -> Selection {
    let mut keyframes = Selection::default();
    for index in 0..control.default.len() {
        let Some([earlier @ .., last]) = played.track(control, index).map(Track::keyframes) else { continue };
        if !earlier.is_empty() {
            // A keyframe that is added later takes the easing of the last, and should not jump as a cue does.
            let all = earlier.iter().copied().chain([Keyframe { easing: Easing::default_for(control), ..*last }]);
            // The curve of cues begins before the timeline does.
            let track = Track::from_iter(all.map(|it| Keyframe { beat: it.beat.max(0.0), is_cued: true, ..it }));
            keyframes.add(&played.name_of(control, index), track.keyframes().iter().copied());
        }
    }
    keyframes
}

/// The curve of one number, which has no keyframes if no cue changes it.
fn curve(changes: &[Change]) -> Track {
    let mut track = Track::default();
    for change in changes.iter().filter(|change| !change.is_flat()) {
        if track.keyframes().is_empty() {
            track.set(Keyframe::new(change.cue.min(0.0) - 1.0, change.from, Easing::Step));
        }
        if change.fades {
            track.set(Keyframe::new(change.start, change.from, Easing::Linear));
        }
        track.set(Keyframe::new(change.end, change.to, Easing::Step));
    }
    track
}
