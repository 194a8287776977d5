//! Moves the keyframes that stand for a cue, in controls that have keyframes and so no longer follow cues.

use crate::plan::Plan;
use crate::timeline::{Cue, Keyframe, Selection, Timeline, Tracks};
use crate::values::Values;

#[derive(Default)]
pub(super) struct KeyframeMove {
    remove: Selection,
    add: Selection,
}

impl KeyframeMove {
    /// A cue's keyframes are one that has its value where its change ends, and any from which that change starts. A lone
    /// keyframe counts only if the cued `looks` differ in that number, as it could otherwise be there by chance.
    pub(super) fn new(
        (cue, values): (&Cue, &Values),
        beats: f64,
        looks: &[&Values],
        timeline: &Timeline,
        plan: &Plan,
    ) -> Self {
        let mut own = Selection::default();
        for control in plan.settings() {
            let [start, end] = cue.keyframe_beats(control.is_choice());
            for (index, &value) in values.get(control).iter().enumerate() {
                let Some(track) = timeline.track(control, index) else { continue };
                let last = track.keyframe_at(end).filter(|last| last.value as f32 == value as f32);
                let first = track.keyframe_at(start).filter(|_| start < end);
                if last.is_some() && (first.is_some() || looks.iter().any(|look| look.get(control)[index] != value)) {
                    own.add(&timeline.name_of(control, index), first.into_iter().chain(last).copied());
                }
            }
        }
        // Where two fades touch, the other one still needs the keyframe between them.
        let others = timeline.cues.all().iter().filter(|other| *other != cue);
        let is_only_own = |keyframe: &Keyframe| !others.clone().any(|other| other.is_bounded_by(keyframe.beat));
        Self {
            remove: own.map(|_, keyframe| Some(keyframe).filter(is_only_own)),
            add: own.map(|_, keyframe| Some(Keyframe { beat: (keyframe.beat + beats).max(0.0), ..keyframe })),
        }
    }

    /// Whether a keyframe would land on one that stays, and has another value.
    pub(super) fn replaces_any_in(&self, tracks: &Tracks) -> bool {
        self.add.keyframes().any(|(name, moved)| {
            let other = tracks.get(name).and_then(|track| track.keyframe_at(moved.beat));
            other.is_some_and(|other| other.value != moved.value && !self.remove.contains(name, other.beat))
        })
    }

    pub(super) fn apply_to(&self, tracks: &mut Tracks) {
        self.remove.remove_from(tracks);
        self.add.add_to(tracks);
    }
}
