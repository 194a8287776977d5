//! Keeps the keyframes that stand for cues in step with those cues.
//!
//! A control with keyframes ignores cues, so its first keyframe brings keyframes for the cues with it. Nothing marks
//! those: they are known by their beats, values and easings. When the cues change, they are taken out of the track and
//! written again, with the values and easings that the user has given them. All other keyframes stay as they are.

use super::cue_curves::{Change, CuedLooks};
use crate::plan::Plan;
use crate::timeline::{Easing, JUMP_BEATS, Keyframe, Timeline, Track};

/// Call this when the cues have changed from `old` to `new`. `moves` has the old and the new beat of each that has moved.
pub(super) fn update(timeline: &mut Timeline, plan: &Plan, [old, new]: [&CuedLooks; 2], moves: &[[f64; 2]]) {
    for (control, index) in plan.numbers() {
        let Some(track) = timeline.track(control, index) else { continue };
        let Some(parts) = TrackParts::of(track, old.changes(control, index)) else { continue };
        let changes = new.changes(control, index);
        // A recording writes the keyframes of a new cue itself, for a control that has been moved.
        let is_recorded = |change: &Change| {
            let keyframes = CueKeyframes::at(track, change).filter(|it| is_same(it.end.value, change.to));
            parts.former(change, moves).is_none() && keyframes.is_some_and(|it| it.look_recorded(change))
        };
        if !changes.iter().any(is_recorded) {
            let (name, track) = (timeline.name_of(control, index), parts.rewritten(&changes, moves));
            match track.keyframes() {
                [] => timeline.tracks.remove(&name),
                _ => timeline.tracks.insert(name, track),
            };
        }
    }
}

/// The keyframes that a track has for one cue.
#[derive(Clone, Copy)]
struct CueKeyframes {
    /// A jump needs none if the keyframe before it holds its value.
    start: Option<Keyframe>,
    end: Keyframe,
}

/// A track, divided into the keyframes of the cues and the user's own.
struct TrackParts {
    own: Track,
    /// The keyframe at beat 0 that holds the value from before the first cue.
    opening: Option<Keyframe>,
    cues: Vec<(Change, Option<CueKeyframes>)>,
    /// The easing of the track's last keyframe, if that is a cue's. Keyframes that are added later take it.
    last_easing: Option<Easing>,
}

impl TrackParts {
    /// `None` if no keyframe stands for a cue.
    fn of(track: &Track, changes: Vec<Change>) -> Option<Self> {
        let follows_cues = changes.iter().any(|change| is_shown_by(track, change));
        let (mut own, mut cues) = (track.clone(), Vec::<(Change, Option<CueKeyframes>)>::new());
        let mut last_easing = None;
        // Where two fades touch, one keyframe ends the first and has the easing of the second. So the last cue comes first.
        for change in changes.into_iter().rev() {
            let next_start = cues.iter().rev().find_map(|(_, keyframes)| *keyframes).and_then(|it| it.start);
            let mut found = CueKeyframes::at(track, &change).map(|mut keyframes| {
                if next_start == Some(keyframes.end) {
                    keyframes.end.easing = Easing::Step;
                }
                keyframes
            });
            found.take_if(|keyframes| !((follows_cues && !change.is_flat()) || keyframes.look_recorded(&change)));
            if let Some(CueKeyframes { start, end }) = &mut found {
                if track.keyframes().last() == Some(end) {
                    last_easing = Some(std::mem::replace(&mut end.easing, Easing::Step));
                }
                for keyframe in start.iter().chain([&*end]) {
                    own.remove(keyframe.beat);
                }
            }
            cues.push((change, found));
        }
        cues.reverse();
        let first_value = cues.first()?.0.from;
        let is_opening = |it: &Keyframe| it.easing == Easing::Step && is_same(it.value, first_value);
        let opening = own.keyframe_at(0.0).copied().filter(is_opening).and_then(|_| own.remove(0.0));
        cues.iter().any(|(_, found)| found.is_some()).then_some(Self { own, opening, cues, last_easing })
    }

    /// The index of what `change` was before the edit. A new cue has none.
    fn former(&self, change: &Change, moves: &[[f64; 2]]) -> Option<usize> {
        let beat = moves.iter().find(|[_, to]| *to == change.cue).map_or(change.cue, |[from, _]| *from);
        self.cues.iter().position(|(former, _)| former.cue == beat)
    }

    /// The value from which a cue now starts, unless it went on from the keyframe of the cue before it.
    fn own_start_value(&self, index: usize, change: &Change) -> Option<f64> {
        let (former, keyframes) = self.cues[index];
        let left = self.cues[..index].iter().rev().find_map(|(_, keyframes)| Some(keyframes.as_ref()?.end.value));
        let value = keyframes?.start?.value;
        let own = if is_same(value, former.from) { change.from } else { value };
        (!is_same(value, left.unwrap_or(former.from))).then_some(own)
    }

    fn rewritten(&self, changes: &[Change], moves: &[[f64; 2]]) -> Track {
        let mut track = self.own.clone();
        if let Some(opening) = self.opening {
            track.set(opening);
        }
        // If no cue changes the number any more, one still gets keyframes, by which the track is known to follow cues.
        let mut needs_sign = changes.iter().all(Change::is_flat);
        let mut last: Option<Keyframe> = None;
        for change in changes {
            let index = self.former(change, moves);
            let former = index.map(|index| self.cues[index]);
            if former.is_some_and(|(former, keyframes)| keyframes.is_none() && !former.is_flat()) {
                // The user has taken this cue's keyframes away.
                last = None;
                continue;
            }
            let former = former.and_then(|(former, keyframes)| Some((former, keyframes?)));
            let own_start = index.and_then(|index| self.own_start_value(index, change));
            let from = own_start.or(last.map(|last| last.value)).unwrap_or(change.from);
            let to = former.filter(|(former, _)| former.to == change.to).map_or(change.to, |(_, it)| it.end.value);
            let is_idle = change.is_flat() && former.is_none_or(|(former, _)| !former.is_flat() && is_same(from, to));
            if !is_idle || std::mem::take(&mut needs_sign) {
                last = Some(self.write(&mut track, &Change { from, to, ..*change }, former));
            }
        }
        if let (Some(last), Some(easing)) = (last, self.last_easing)
            && track.keyframes().last() == Some(&last)
            && changes.iter().rfind(|change| change.end <= last.beat + 2.0 * JUMP_BEATS).is_some_and(|it| !it.is_flat())
        {
            track.set(Keyframe { easing, ..last });
        }
        track
    }

    /// Writes the keyframes for one cue, beside any of the user's own that are in the way. Returns the last.
    fn write(&self, track: &mut Track, change: &Change, former: Option<(Change, CueKeyframes)>) -> Keyframe {
        let [start, end] = places(change).map(|[beat, aside]| self.own.keyframe_at(beat).map_or(beat, |_| aside));
        // A jump that changes nothing is known only by its two keyframes, for which beat 0 has no room.
        let end = if change.is_flat() { end.max(JUMP_BEATS) } else { end };
        let kept = former.filter(|(former, _)| former.fades == change.fades).map(|(_, keyframes)| keyframes.start);
        let has_stayed = former.is_some_and(|(former, _)| former.end == change.end);
        let is_held = track.within([f64::MIN, start]).last().is_some_and(|before| match kept {
            Some(_) => has_stayed || before.easing == Easing::Step,
            None => before.easing == Easing::Step && is_same(before.value, change.from),
        });
        let first = match kept.flatten() {
            Some(first) => Some(first),
            None if change.fades => kept.is_none().then(|| Keyframe::new(start, change.from, Easing::Linear)),
            None => (change.is_flat() || !is_held).then(|| Keyframe::new(start, change.from, Easing::Step)),
        };
        if let Some(first) = first.filter(|_| start < end && self.own.keyframe_at(start).is_none()) {
            track.set(Keyframe { beat: start, value: change.from, ..first });
        }
        let last = former.map_or(Keyframe::new(end, change.to, Easing::Step), |(_, keyframes)| keyframes.end);
        let last = Keyframe { beat: end, value: change.to, ..last };
        track.set(last);
        last
    }
}

impl CueKeyframes {
    /// The keyframes at the beats of `change`, whatever they hold.
    fn at(track: &Track, change: &Change) -> Option<Self> {
        let [start, end] =
            places(change).map(|[beat, aside]| track.keyframe_at(aside).or(track.keyframe_at(beat)).copied());
        let end = end?;
        Some(Self { start: start.filter(|start| start.beat < end.beat), end })
    }

    /// Whether they have the easings of a cue, which the user's own keyframes are unlikely to have at the same beats.
    fn look_recorded(&self, change: &Change) -> bool {
        let is_fade = |start: Keyframe| start.easing != Easing::Step && self.end.easing == Easing::Step;
        self.start.is_some_and(|start| !change.fades || is_fade(start))
    }
}

/// For the start and for the end of a change: its beat, and the one that it takes if the user has a keyframe there.
fn places(change: &Change) -> [[f64; 2]; 2] {
    let aside = if change.fades { JUMP_BEATS } else { -JUMP_BEATS };
    [[change.start, change.start + aside], [change.end, change.end - aside]].map(|beats| beats.map(|it| it.max(0.0)))
}

/// Whether the track fades or jumps to a new value just as the cue does.
fn is_shown_by(track: &Track, change: &Change) -> bool {
    let Some(CueKeyframes { start, end }) = CueKeyframes::at(track, change) else { return false };
    let jumps = || track.easing_at(change.end - JUMP_BEATS / 2.0).is_none_or(|easing| easing == Easing::Step);
    !change.is_flat() && is_same(end.value, change.to) && (start.is_some() || (!change.fades && jumps()))
}

/// The values file may round a number to what a shader can hold.
fn is_same(a: f64, b: f64) -> bool {
    a as f32 == b as f32
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::super::tests::plan;
    use super::super::{Edit, Preset, ProjectData};
    use super::*;
    use crate::timeline::{Cue, Selection};

    const PRESETS: [(&str, f64); 3] = [("amber", 0.0), ("blue", 0.75), ("clover", 0.25)];

    /// The controls `a` and `b` have the same values in every preset, and `a` has keyframes for the cues.
    struct Piece {
        data: ProjectData,
        plan: std::sync::Arc<Plan>,
    }

    fn cue(beat: f64, preset: &str, fade: f64) -> Cue {
        Cue { beat, preset: preset.into(), fade }
    }

    impl Piece {
        fn new(cues: impl IntoIterator<Item = Cue>) -> Self {
            let mut piece = Self { data: ProjectData::default(), plan: plan(tempfile::tempdir().unwrap().path()) };
            for (name, value) in PRESETS {
                let mut preset = Preset::default();
                for control in piece.plan.settings() {
                    preset.values.set(control, vec![value]);
                }
                piece.data.presets.insert(name.into(), preset);
            }
            for cue in cues {
                piece.apply(Edit::AddCue(cue));
            }
            let add = piece.data.cues_as_keyframes(&piece.plan.controls["a"], &piece.plan);
            piece.apply(Edit::Keyframes { remove: Selection::default(), add });
            piece
        }

        fn apply(&mut self, edit: Edit) {
            edit.apply_to(&mut self.data, Some(&self.plan)).unwrap();
        }

        fn set(&mut self, track: &str, keyframe: Keyframe) {
            self.apply(Edit::Keyframes { remove: Selection::default(), add: Selection::single(track, keyframe) });
        }

        fn move_cue(&mut self, from: f64, to: f64) {
            let cue = Cue { beat: to, ..self.data.timeline.cues.at(from).unwrap().clone() };
            self.apply(Edit::ChangeCues(vec![(from, cue)]));
        }

        fn value(&self, name: &str, beat: f64) -> f64 {
            self.data.played_timeline(&self.plan).tracks.get(name).and_then(|track| track.value(beat)).unwrap_or(0.0)
        }
    }

    #[test]
    fn after_any_edits_of_the_cues_their_keyframes_play_what_they_do() {
        for seed in 0..150 {
            let mut rng = Rng::with_seed(seed);
            let random = |rng: &mut Rng| cue(rng.u8(..12).into(), PRESETS[rng.usize(..3)].0, rng.u8(..4).into());
            let mut piece = Piece::new([random(&mut rng), random(&mut rng), cue(12.0, "blue", 1.0)]);
            for step in 0..12 {
                let (cues, new) = (piece.data.timeline.cues.all(), random(&mut rng));
                let old = cues[rng.usize(..cues.len())].clone();
                piece.apply(match rng.u8(..5) {
                    0 => Edit::AddCue(new),
                    1 if cues.len() > 1 => Edit::RemoveCues(vec![old.beat]),
                    2 => Edit::ChangeCues(vec![(old.beat, Cue { beat: old.beat, ..new })]),
                    _ => Edit::ChangeCues(vec![(old.beat, Cue { beat: new.beat, ..old })]),
                });
                for beat in (0..32).map(|half| f64::from(half) / 2.0) {
                    let [keyed, cued] = ["a", "b"].map(|name| piece.value(name, beat));
                    assert!((keyed - cued).abs() < 1e-9, "seed {seed}, step {step}, beat {beat}: {keyed} for {cued}");
                }
            }
        }
    }

    #[test]
    fn a_fade_reaches_its_value_before_a_jump_that_ends_it() {
        let piece = Piece::new([cue(0.0, "blue", 4.0), cue(4.0, "clover", 0.0)]);
        let values = [2.0, 3.999, 4.0].map(|beat| (piece.value("b", beat) * 1e3).round());
        assert_eq!(values, [375.0, 750.0, 250.0]);
    }

    #[test]
    fn a_cue_that_passes_other_cues_and_keyframes_and_comes_back_changes_nothing() {
        for fade in [0.0, 2.0] {
            let mut piece = Piece::new([cue(4.0, "blue", fade), cue(8.0, "clover", fade), cue(16.0, "amber", fade)]);
            piece.set("a", Keyframe::new(13.0, 0.99, Easing::Step));
            piece.set("a", Keyframe::new(4.0 + fade, 0.7, Easing::Step));
            if fade > 0.0 {
                piece.set("a", Keyframe::new(8.0, 0.7, Easing::Smooth));
            }
            let before = piece.data.timeline.tracks.clone();
            let there = [4.0, 6.0, 7.0, 9.0, 11.0, 13.0, 14.0];
            for (&from, &to) in there.iter().zip(&there[1..]).chain(there.iter().rev().zip(there.iter().rev().skip(1)))
            {
                piece.move_cue(from, to);
                assert_eq!(piece.value("a", 13.0), 0.99, "with the cue at {to}");
            }
            assert_eq!(piece.data.timeline.tracks, before);
        }
    }

    #[test]
    fn keyframes_that_only_share_the_beats_of_cues_stay() {
        let mut piece = Piece::new([cue(4.0, "amber", 4.0), cue(8.0, "amber", 4.0), cue(16.0, "blue", 0.0)]);
        for (beat, value) in [(4.0, 0.5), (8.0, 0.0), (12.0, 0.0), (16.0, 0.75)] {
            piece.set("b", Keyframe::new(beat, value, Easing::Linear));
        }
        let before = piece.data.timeline.tracks["b"].clone();
        piece.move_cue(4.0, 2.0);
        piece.apply(Edit::RemoveCues(vec![2.0, 8.0, 16.0]));
        assert_eq!(piece.data.timeline.tracks["b"], before);
    }
}
