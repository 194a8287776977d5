//! Records the moves of controls as keyframes while the sketch plays, whether a panel or a controller moves them.
//!
//! A move lasts from a number's first change to its last, and replaces only the keyframes in between.
//!
//! A control with keyframes ignores cues. So that a performance with both plays back as it was, a control that is moved
//! gets keyframes for the cues too.

use std::collections::{BTreeMap, BTreeSet};

use super::state::Controls;
use crate::plan::{Control, Plan};
use crate::project::{Edit, ProjectData, cue_curves};
use crate::timeline::{Cue, Easing, Keyframe, Selection, Timeline};

/// A MIDI knob has no moment of release, so a move ends when its number has not moved for so many seconds.
const IDLE_SECONDS: f64 = 1.0;
/// How far the simplified curve may lie from the moves, as a fraction of the control's range.
const TOLERANCE: f64 = 0.005;
/// The whole image moves with the camera, so a much smaller error would show.
const CAMERA_TOLERANCE: f64 = 0.0002;
/// A recording that stops within so many seconds of its last change is not lengthened.
const SHORTEST_HOLD: f64 = 0.25;

#[derive(Default)]
pub struct Recorder {
    pub is_armed: bool,
    /// By track.
    moves: BTreeMap<String, Move>,
    /// The beat of the previous frame, and the controls as they were then.
    previous: Option<(f64, Controls)>,
    /// The controls that have been moved since the recorder was armed.
    moved: BTreeSet<String>,
    /// A cue has been recorded since then.
    has_cued: bool,
    /// The track that has been recorded last since then.
    last_track: Option<String>,
    /// The controls whose moves have ended since [`Self::take_recorded`] was last called.
    recorded: BTreeSet<String>,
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

    /// The controls whose moves have become keyframes since the last call.
    pub fn take_recorded(&mut self) -> BTreeSet<String> {
        std::mem::take(&mut self.recorded)
    }

    /// Call this before `control` is moved at `beat`. Returns the edit that gives it keyframes for what the cues do to it.
    pub fn key_earlier_cues(control: &Control, plan: &Plan, data: &ProjectData, beat: f64) -> Option<Edit> {
        if !data.timeline.has_cues() || data.timeline.has_keyframes(control) || control.is_trigger() {
            return None;
        }
        let (played, mut keyed) = (data.played_timeline(plan), data.timeline.clone());
        cue_curves::as_keyframes(&played, control).add_to(&mut keyed.tracks);
        let shown = played.animate(control, data.values.get(control), played.tempo.seconds(beat));
        for (index, &value) in shown.as_deref().unwrap_or(data.values.get(control)).iter().enumerate() {
            // The curve has to hold its value up to the move, or to the next cue.
            let track = keyed.tracks.entry(played.name_of(control, index)).or_default();
            let last = track.keyframes().last().copied().unwrap_or(Keyframe::new(beat, value, Easing::Step));
            track.set(Keyframe { easing: Easing::Step, ..last });
        }
        edit_between(&data.timeline, &keyed)
    }

    /// Call this before `cue` is added. Returns the edit that lets the controls that have been moved go on to it from
    /// where they are. Adding the cue then completes their keyframes.
    pub fn key_cue(&mut self, cue: &Cue, plan: &Plan, controls: &mut Controls, data: &ProjectData) -> Option<Edit> {
        data.preset(&cue.preset).ok()?;
        let mut keyed = data.timeline.clone();
        self.end_moves(controls, &mut keyed, |_| true);
        // That a control goes back to its keyframes must not count as another move.
        self.previous = None;
        self.has_cued = true;
        for control in plan.settings().filter(|control| self.moved.contains(&control.name)) {
            let [start, _] = cue.keyframe_beats(control.is_choice(), None);
            let easing = if cue.fades(control.is_choice()) { Easing::Linear } else { Easing::Step };
            for (index, &saved) in data.values.get(control).iter().enumerate() {
                let name = keyed.name_of(control, index);
                let (track, span) = (keyed.tracks.entry(name).or_default(), [start, cue.beat + cue.fade]);
                let first = Keyframe::new(start, track.value(cue.beat).unwrap_or(saved), easing);
                let follows_cue = track.within([f64::MIN, cue.beat]).last().is_some_and(|last| last.is_cued);
                let cued = Vec::from_iter(track.within(span).iter().copied().filter(|it| it.is_cued));
                track.replace(
                    span,
                    cued.into_iter().chain((!follows_cue).then_some(Keyframe { is_cued: true, ..first })),
                );
            }
        }
        edit_between(&data.timeline, &keyed)
    }

    /// Call this once the recorder is no longer armed. Unless its `given_length` reaches further, a sketch would end
    /// just as its last change is made. This returns the edit that holds that change until `time`: the last cue again,
    /// or else one more keyframe.
    pub fn close(&mut self, timeline: &Timeline, time: f64, given_length: Option<f64>) -> Option<Edit> {
        let (has_cued, last_track) = (std::mem::take(&mut self.has_cued), self.last_track.take());
        let last_change = timeline.last_time()?;
        if given_length.is_some_and(|length| last_change <= length) || time < last_change + SHORTEST_HOLD {
            return None;
        }
        let beat = timeline.tempo.beat(time);
        if has_cued {
            return Some(Edit::AddCue(Cue::rounded(beat, timeline.cues.all().last()?.preset.clone(), 0.0)));
        }
        let mut held = timeline.clone();
        let track = held.tracks.get_mut(&last_track?)?;
        track.set(Keyframe { beat, is_cued: false, ..*track.keyframes().last()? });
        edit_between(timeline, &held)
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
        if !self.is_armed {
            self.moved.clear();
        }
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
        self.moved.insert(control.name.clone());
        self.last_track = Some(name.clone());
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
            self.recorded.insert(ongoing.control);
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
