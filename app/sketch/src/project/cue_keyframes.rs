//! Keeps the keyframes that stand for cues in step with those cues.
//!
//! A control with keyframes ignores cues, so its first keyframe brings keyframes for the cues with it, which are marked
//! as [`Keyframe::is_cued`]. When the cues change, those are taken out of the track and written again, with the values and
//! easings that the user has given them. All other keyframes stay as they are.

use super::cue_curves::{Change, CuedLooks};
use crate::plan::Plan;
use crate::timeline::{Easing, JUMP_BEATS, Keyframe, Timeline, Track};

/// Call this when the cues have changed from `old` to `new`. `moves` has the old and the new beat of each that has moved.
pub(super) fn update(timeline: &mut Timeline, plan: &Plan, [old, new]: [&CuedLooks; 2], moves: &[[f64; 2]]) {
    for control in plan.settings() {
        let numbers = 0..control.default.len();
        let tracks = Vec::from_iter(numbers.filter_map(|index| Some((index, timeline.track(control, index)?.clone()))));
        if !tracks.iter().flat_map(|(_, track)| track.keyframes()).any(|keyframe| keyframe.is_cued) {
            continue;
        }
        for (index, track) in tracks {
            let parts = TrackParts::of(track, old.changes(control, index));
            let (name, track) = (timeline.name_of(control, index), parts.rewrite(&new.changes(control, index), moves));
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
    /// The user has turned a jump into a ramp from the keyframe before it.
    is_ramp: bool,
}

/// How a track followed a cue before the edit.
#[derive(Clone, Copy)]
struct FormerCue {
    change: Change,
    /// It has none if it changes nothing, or if the user has removed them.
    keyframes: Option<CueKeyframes>,
    /// The value that the keyframes before it left.
    held: f64,
    /// The track had the cue's value where its change ends.
    is_reached: bool,
}

impl FormerCue {
    /// The value from which the cue is to start, now that it makes `change`. `None` if it goes on from the keyframes
    /// before it.
    fn start_value(&self, change: &Change) -> Option<f64> {
        match self.keyframes?.start?.value {
            value if is_same(value, self.held) => None,
            // It starts from the look before it, whichever that is now.
            value if is_same(value, self.change.from) => Some(change.from),
            value => Some(value),
        }
    }

    /// Whether the user's keyframes have taken the cue's place. One that changed nothing comes back with another value.
    fn is_replaced(&self, change: &Change) -> bool {
        self.keyframes.is_none() && !self.is_reached && (!self.change.is_flat() || self.change.to == change.to)
    }
}

/// A track, divided into the keyframes of the cues and the user's own.
struct TrackParts {
    own: Track,
    /// The value before the first cue, if the cues give the track its beginning.
    opening: Option<Keyframe>,
    cues: Vec<FormerCue>,
    /// The easing of the track's last keyframe, if that is a cue's. Keyframes that are added later take it.
    last_easing: Option<Easing>,
}

impl TrackParts {
    fn of(track: Track, changes: Vec<Change>) -> Self {
        let mut found = Vec::from_iter(changes.iter().map(|change| CueKeyframes::find(&track, change)));
        let (mut own, mut last_easing, mut next_start) = (track.clone(), None, None);
        for CueKeyframes { start, end, .. } in found.iter_mut().rev().flatten() {
            // A keyframe that ends one fade and starts the next has the easing of the second.
            if std::mem::replace(&mut next_start, *start) == Some(*end) {
                end.easing = Easing::Step;
            } else if track.keyframes().last() == Some(end) {
                last_easing = Some(std::mem::replace(&mut end.easing, Easing::Step));
            }
            for keyframe in start.iter().chain([&*end]) {
                own.remove(keyframe.beat);
            }
        }
        // Where a cue at beat 0 has taken the opening's place, the opening is written anew.
        let first = track.keyframe_at(0.0).filter(|first| first.is_cued);
        let anew = || Some(cued(0.0, changes.first()?.from, Easing::Step));
        let opening = first.and_then(|_| own.remove(0.0).or_else(anew));

        let mut so_far = Track::from_iter(own.keyframes().iter().copied().chain(opening));
        let cues = changes.into_iter().zip(found).map(|(change, keyframes)| {
            let held = held_before(&so_far, &change);
            if let Some(keyframes) = keyframes {
                so_far.set(keyframes.end);
            }
            let is_reached = track.value(change.end).is_some_and(|value| is_same(value, change.to));
            FormerCue { change, keyframes, held, is_reached }
        });
        Self { cues: cues.collect(), own, opening, last_easing }
    }

    /// What `change` was before the edit. `None` for a new cue.
    fn former(&self, change: &Change, moves: &[[f64; 2]]) -> Option<&FormerCue> {
        let beat = moves.iter().find(|[_, to]| *to == change.cue).map_or(change.cue, |[from, _]| *from);
        self.cues.iter().find(|former| former.change.cue == beat)
    }

    fn rewrite(mut self, changes: &[Change], moves: &[[f64; 2]]) -> Track {
        // Where a control has been moved, a recording has already given the new cue its first keyframe.
        let recorded = Vec::from_iter(changes.iter().map(|change| {
            let start = self.own.keyframe_at(change.start).copied().filter(|it| it.is_cued && moves.is_empty())?;
            self.own.remove(start.beat).map(|start| start.value)
        }));
        // A keyframe that has been moved off its cue is the user's own.
        self.own = self.own.keyframes().iter().map(|&keyframe| Keyframe { is_cued: false, ..keyframe }).collect();
        let mut track = self.own.clone();
        if let Some(opening) = self.opening.filter(|_| !changes.is_empty()) {
            track.set(opening);
        }
        let mut last = None;
        for (change, recorded) in changes.iter().zip(recorded) {
            let former = self.former(change, moves);
            // A recording ends by repeating its last cue, which only marks the length and must not take back a move.
            let marks_end = change.is_flat() && !change.fades && Some(change) == changes.last();
            if recorded.is_none() && former.map_or(marks_end, |former| former.is_replaced(change)) {
                continue;
            }
            let held = held_before(&track, change);
            let from = recorded.or(former.and_then(|former| former.start_value(change))).unwrap_or(held);
            let former = former.and_then(|former| Some((former.change, former.keyframes?)));
            let to = former.filter(|(former, _)| former.to == change.to).map_or(change.to, |(_, it)| it.end.value);
            if !is_same(from, to) || !is_same(held, to) {
                last = Some(self.write(&mut track, &Change { from, to, ..*change }, former));
            }
        }
        if let Some((last, easing)) = last.filter(|last| track.keyframes().last() == Some(last)).zip(self.last_easing) {
            track.set(Keyframe { easing, ..last });
        }
        track
    }

    /// Writes the keyframes for one cue, beside any of the user's own that are in the way. Returns the last.
    fn write(&self, track: &mut Track, change: &Change, former: Option<(Change, CueKeyframes)>) -> Keyframe {
        let is_free = |beat| self.own.keyframe_at(beat).is_none();
        let [start, end] = places(change).map(|[beat, aside]| if is_free(beat) { beat } else { aside });
        let before = track.within([f64::MIN, start]).last();
        let holds = before.is_some_and(|before| before.easing == Easing::Step);
        let hold = cued(start, change.from, Easing::Step);
        let first = match former.filter(|(former, _)| former.fades == change.fades) {
            Some((former, kept)) if change.fades || (kept.is_ramp && former.end == change.end) => kept.start,
            Some((_, kept)) => kept.start.or((!holds).then_some(hold)),
            None if change.fades => Some(Keyframe { easing: Easing::Linear, ..hold }),
            None => (!holds || before.is_some_and(|before| !is_same(before.value, change.from))).then_some(hold),
        };
        if let Some(first) = first.filter(|_| start < end && is_free(start)) {
            track.set(Keyframe { beat: start, value: change.from, ..first });
        }
        let last = Keyframe { beat: end, value: change.to, ..former.map_or(hold, |(_, keyframes)| keyframes.end) };
        track.set(last);
        last
    }
}

impl CueKeyframes {
    fn find(track: &Track, change: &Change) -> Option<Self> {
        let at = |beat| track.keyframe_at(beat).copied().filter(|keyframe| keyframe.is_cued);
        let [start, end] = places(change).map(|[beat, aside]| at(beat).or_else(|| at(aside)));
        let (start, end) = (start.filter(|start| end.is_some_and(|end| start.beat < end.beat)), end?);
        // A fade that changes nothing may lie between the keyframes of its neighbours.
        let has_own = !change.is_flat() || !change.fades || start.is_some_and(|start| start.easing != Easing::Step);
        let is_ramp = track.easing_at(end.beat - JUMP_BEATS / 2.0).is_some_and(|easing| easing != Easing::Step);
        has_own.then_some(Self { start, end, is_ramp })
    }
}

fn cued(beat: f64, value: f64, easing: Easing) -> Keyframe {
    Keyframe { is_cued: true, ..Keyframe::new(beat, value, easing) }
}

/// For the start and for the end of a change: its beat, and the one that it takes if the user has a keyframe there.
fn places(change: &Change) -> [[f64; 2]; 2] {
    let aside = if change.fades { JUMP_BEATS } else { -JUMP_BEATS };
    [[change.start, change.start + aside], [change.end, change.end - aside]].map(|beats| beats.map(|it| it.max(0.0)))
}

/// The value that a change finds, in a `track` that has no keyframes for it or for later cues.
fn held_before(track: &Track, change: &Change) -> f64 {
    match track.within([f64::MIN, change.start]).last() {
        Some(last) if last.is_cued => last.value,
        last => last.and(track.value(change.start)).unwrap_or(change.from),
    }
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
            piece.set("a", cued(4.0 + fade, 0.7, Easing::Step));
            if fade > 0.0 {
                piece.set("a", cued(16.0, 0.99, Easing::Linear));
                piece.set("a", cued(8.0, 0.7, Easing::Smooth));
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

    #[test]
    fn a_cue_whose_keyframes_are_gone_leaves_those_of_the_user_that_it_lands_on() {
        let mut piece = Piece::new([cue(4.0, "blue", 0.0), cue(12.0, "clover", 0.0)]);
        let (remove, add) = [12.0, 13.0].map(|beat| Selection::single("a", cued(beat, 0.5, Easing::Step))).into();
        piece.apply(Edit::Keyframes { remove, add });
        for [from, to] in [[12.0, 13.0], [13.0, 14.0], [14.0, 13.0]] {
            piece.move_cue(from, to);
        }
        piece.apply(Edit::RemoveCues(vec![4.0, 13.0]));
        assert_eq!(piece.data.timeline.tracks["a"].keyframes(), [Keyframe::new(13.0, 0.5, Easing::Step)]);
    }

    #[test]
    fn a_new_cue_starts_from_the_value_that_the_users_keyframes_leave() {
        for fade in [0.0, 2.0] {
            let mut piece = Piece::new([cue(4.0, "blue", fade)]);
            piece.set("a", Keyframe::new(8.0, 0.5, Easing::Linear));
            piece.apply(Edit::AddCue(cue(12.0, "clover", fade)));
            assert_eq!([10.0, 11.5, 14.0].map(|beat| piece.value("a", beat)), [0.5, 0.5, 0.25]);
        }
    }

    #[test]
    fn a_recorded_move_holds_until_whichever_cue_comes_next() {
        let recorded = || {
            let mut piece = Piece::new([cue(4.0, "blue", 1.0), cue(8.0, "clover", 1.0)]);
            piece.set("a", Keyframe::new(12.0, 0.5, Easing::Linear));
            for (beat, preset) in [(16.0, "amber"), (20.0, "amber"), (24.0, "clover")] {
                piece.apply(Edit::AddCue(cue(beat, preset, 1.0)));
            }
            piece
        };
        let values = |piece: &Piece| [14.0, 15.0, 19.0, 22.0, 23.0, 26.0].map(|beat| piece.value("a", beat));
        assert_eq!(values(&recorded()), [0.5, 0.5, 0.0, 0.0, 0.0, 0.25]);
        for ([from, to], expected) in
            [([16.0, 22.0], [0.5, 0.5, 0.5, 0.0, 0.0, 0.25]), ([8.0, 14.0], [0.5, 0.25, 0.0, 0.0, 0.0, 0.25])]
        {
            let mut piece = recorded();
            piece.move_cue(from, to);
            assert_eq!(values(&piece), expected, "from {from} to {to}");
        }
        let mut piece = recorded();
        piece.apply(Edit::RemoveCues(vec![16.0, 20.0]));
        assert_eq!(values(&piece), [0.5, 0.5, 0.5, 0.5, 0.5, 0.25]);
    }

    #[test]
    fn a_jump_stays_one_when_the_cue_before_it_is_deleted() {
        let mut piece = Piece::new([cue(12.0, "blue", 1.0), cue(16.0, "clover", 0.0)]);
        piece.set("a", Keyframe::new(10.0, 0.5, Easing::Linear));
        piece.apply(Edit::RemoveCues(vec![12.0]));
        assert_eq!([14.0, 16.0].map(|beat| piece.value("a", beat)), [0.5, 0.25]);
    }

    #[test]
    fn a_control_has_no_keyframes_left_once_its_cues_are_gone() {
        let mut piece = Piece::new([cue(4.0, "blue", 2.0), cue(8.0, "clover", 0.0)]);
        piece.apply(Edit::RemoveCues(vec![4.0, 8.0]));
        assert!(piece.data.timeline.tracks.is_empty());
    }
}
