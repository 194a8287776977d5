//! Records the moves of controls as keyframes while the sketch plays, whether a panel or a controller moves them.
//!
//! A move lasts from a number's first change to its last, and replaces only the keyframes in between.

use std::collections::BTreeMap;

use super::state::Controls;
use crate::plan::{Control, Plan};
use crate::project::Edit;
use crate::timeline::{Easing, Keyframe, Selection, Timeline};

/// A MIDI knob has no moment of release, so a move ends when its number has not moved for so many seconds.
const IDLE_SECONDS: f64 = 1.0;
/// How far the simplified curve may lie from the moves, as a fraction of the control's range.
const TOLERANCE: f64 = 0.005;
/// The whole image moves with the camera, so a much smaller error would show.
const CAMERA_TOLERANCE: f64 = 0.0002;

#[derive(Default)]
pub struct Recorder {
    pub is_armed: bool,
    /// By track.
    moves: BTreeMap<String, Move>,
    /// The beat of the previous frame, and the controls as they were then.
    previous: Option<(f64, Controls)>,
}

struct Move {
    control: String,
    /// The beats of the move's first and last keyframes.
    span: [f64; 2],
    tolerance: f64,
}

impl Recorder {
    pub fn is_in_move(&self) -> bool {
        !self.moves.is_empty()
    }

    /// Call this before each frame, with the project's `timeline`. Returns the edit that records what has moved. No
    /// move ends while `is_dragging`.
    pub fn record(
        &mut self,
        plan: &Plan,
        controls: &mut Controls,
        time: f64,
        timeline: &Timeline,
        is_dragging: bool,
    ) -> Option<Edit> {
        let beat = controls.timeline.tempo.beat(time);
        let mut recorded = timeline.clone();
        match self.previous.take() {
            Some((previous_beat, previous)) if previous_beat <= beat => {
                for control in plan.controls.values().filter(|control| control.is_adjustable) {
                    // What the control would be now if nobody had touched it since the previous frame.
                    let untouched = controls.keyed_value(control, &previous.overridden);
                    let untouched = untouched.or(previous.without_keyframes(control)).unwrap_or(&control.default);
                    for (index, (&before, &now)) in untouched.iter().zip(controls.value(control)).enumerate() {
                        if before as f32 != now as f32 && (before + now).is_finite() {
                            self.extend_move(control, index, [(previous_beat, before), (beat, now)], &mut recorded);
                        }
                    }
                }
            }
            // Time has jumped back, or recording has just begun.
            _ => self.end_moves(controls, &mut recorded, |_| true),
        }
        let idle_since = beat - controls.timeline.tempo.beats_in(IDLE_SECONDS);
        self.end_moves(controls, &mut recorded, |ongoing| ongoing.span[1] < idle_since && !is_dragging);
        self.previous = Some((beat, controls.clone()));
        edit_between(timeline, &recorded)
    }

    /// Ends every move, and returns the edit that simplifies their curves.
    pub fn stop(&mut self, controls: &mut Controls, timeline: &Timeline) -> Option<Edit> {
        self.previous = None;
        if self.moves.is_empty() {
            return None;
        }
        let mut recorded = timeline.clone();
        self.end_moves(controls, &mut recorded, |_| true);
        edit_between(timeline, &recorded)
    }

    /// The `ends` are the beats and values before and after one change.
    fn extend_move(&mut self, control: &Control, index: usize, ends: [(f64, f64); 2], timeline: &mut Timeline) {
        let name = timeline.name_of(control, index);
        let [from, to] = ends.map(|(beat, value)| Keyframe::new(beat, value, Easing::default_for(control)));
        let [low, high] = control.reach(index);
        let ongoing = self.moves.entry(name.clone()).or_insert_with(|| Move {
            control: control.name.clone(),
            span: [from.beat; 2],
            tolerance: if control.is_camera { CAMERA_TOLERANCE } else { TOLERANCE } * (high - low).abs(),
        });
        let track = timeline.tracks.entry(name).or_default();
        let latest = track.keyframe_at(ongoing.span[1]).copied();
        track.replace([ongoing.span[1], to.beat], latest.into_iter().chain([from, to]));
        ongoing.span[1] = to.beat;
    }

    fn end_moves(&mut self, controls: &mut Controls, timeline: &mut Timeline, is_over: impl Fn(&Move) -> bool) {
        for (name, ongoing) in self.moves.extract_if(.., |_, ongoing| is_over(ongoing)) {
            if let Some(track) = timeline.tracks.get_mut(&name) {
                track.simplify(ongoing.span, ongoing.tolerance);
            }
            controls.overridden.remove(&ongoing.control);
        }
        // A control that is being recorded must follow the user, and not the keyframes that it has just been given.
        controls.overridden.extend(self.moves.values().map(|ongoing| ongoing.control.clone()));
    }
}

fn edit_between(old: &Timeline, new: &Timeline) -> Option<Edit> {
    let remove = Selection::difference(&old.tracks, &new.tracks);
    let add = Selection::difference(&new.tracks, &old.tracks);
    if remove.is_empty() && add.is_empty() { None } else { Some(Edit::Keyframes { remove, add }) }
}
