//! The keyframes of one number, and the curve through them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::easing::Easing;
use crate::diff::{Group, OnConflict};

/// Beats this close count as the same, since converting from rows, frames and seconds rounds differently.
pub(super) const BEAT_EPSILON: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe {
    pub beat: f64,
    pub value: f64,
    /// The interpolation to the next keyframe.
    pub easing: Easing,
    /// The change in value per beat with which a spline passes through, if the user has dragged its handle.
    pub slope: Option<f64>,
    /// It was written for a cue, and follows when that is moved or changed.
    pub is_cued: bool,
}

impl Keyframe {
    pub fn new(beat: f64, value: f64, easing: Easing) -> Self {
        Self { beat, value, easing, slope: None, is_cued: false }
    }
}

/// Keyframes in order of time, with at most one at a beat and only finite numbers. Copies share their keyframes until
/// one is changed, so a timeline is cheap to copy and to compare in every frame.
#[derive(Clone, Debug, Default)]
pub struct Track(Arc<Vec<Keyframe>>);

/// By [`track_name`](super::track_name).
pub type Tracks = BTreeMap<String, Track>;

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Track {
    pub fn keyframes(&self) -> &[Keyframe] {
        &self.0
    }

    pub fn keyframe_at(&self, beat: f64) -> Option<&Keyframe> {
        self.0[self.at(beat)].first()
    }

    /// The keyframes from one beat to another, both included.
    pub fn within(&self, [from, to]: [f64; 2]) -> &[Keyframe] {
        self.0.get(self.at(from).start..self.at(to).end).unwrap_or_default()
    }

    /// The easing of the last keyframe at or before `beat`.
    pub fn easing_at(&self, beat: f64) -> Option<Easing> {
        self.within([f64::MIN, beat]).last().map(|keyframe| keyframe.easing)
    }

    /// Replaces the keyframes from one beat to another.
    pub fn replace(&mut self, beats: [f64; 2], keyframes: impl IntoIterator<Item = Keyframe>) {
        let (start, count) = (self.at(beats[0]).start, self.within(beats).len());
        Arc::make_mut(&mut self.0).drain(start..start + count);
        for keyframe in keyframes {
            self.set(keyframe);
        }
    }

    /// Removes those keyframes between two beats without which the curve stays within `tolerance`.
    pub fn simplify(&mut self, beats: [f64; 2], tolerance: f64) {
        let mut keyframes = self.within(beats).to_vec();
        if keyframes.iter().all(|keyframe| keyframe.easing == Easing::Step) {
            keyframes.dedup_by(|later, earlier| later.value == earlier.value);
            return self.replace(beats, keyframes);
        }
        // Ramer-Douglas-Peucker: a stretch is split at its worst keyframe until none is too far off.
        let (mut kept, mut stretches) = (vec![keyframes[0]], vec![&keyframes[..]]);
        while let Some(stretch @ &[from, .., to]) = stretches.pop() {
            let slope = (to.value - from.value) / (to.beat - from.beat);
            let errors = stretch
                .iter()
                .map(|keyframe| (from.value + slope * (keyframe.beat - from.beat) - keyframe.value).abs());
            let inner = errors.enumerate().take(stretch.len() - 1).skip(1);
            match inner.filter(|&(_, error)| error > tolerance).max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((worst, _)) => stretches.extend([&stretch[worst..], &stretch[..=worst]]),
                None => kept.push(to),
            }
        }
        self.replace(beats, kept);
    }

    /// The keyframe replaces any at its beat. One that is not finite is ignored.
    pub fn set(&mut self, keyframe: Keyframe) {
        if keyframe.beat.is_finite() && keyframe.value.is_finite() && keyframe.slope.is_none_or(f64::is_finite) {
            let place = self.at(keyframe.beat);
            Arc::make_mut(&mut self.0).splice(place, [keyframe]);
        }
    }

    pub fn remove(&mut self, beat: f64) -> Option<Keyframe> {
        let place = self.at(beat);
        Arc::make_mut(&mut self.0).drain(place).next()
    }

    /// The curve's value at a beat. The first and last values hold outside the keyframes. `None` if there are none.
    pub fn value(&self, beat: f64) -> Option<f64> {
        let next = self.at(beat).end;
        match (self.0[..next].last(), self.0.get(next)) {
            (Some(from), Some(to)) => {
                let (t, [a, b, c]) = (((beat - from.beat) / (to.beat - from.beat)).max(0.0), self.cubic(next - 1));
                Some(from.value + t * (a + t * (b + t * c)))
            }
            (before, after) => before.or(after).map(|keyframe| keyframe.value),
        }
    }

    /// The curve from the keyframe at `index` to the next: the factors of t, t² and t³ that are added to its value,
    /// as t runs from 0 to 1.
    pub fn cubic(&self, index: usize) -> [f64; 3] {
        let [from, to] = [self.0[index], self.0[index + 1]];
        let rise = to.value - from.value;
        if let Some(factors) = from.easing.factors() {
            return factors.map(|factor| factor * rise);
        }
        let [start, end] = [index, index + 1].map(|index| self.slope(index) * (to.beat - from.beat));
        [start, 3.0 * rise - 2.0 * start - end, start + end - 2.0 * rise]
    }

    /// The slope of the spline at a keyframe, and whether a spline arrives there and leaves from there.
    pub fn handle(&self, beat: f64) -> Option<(f64, [bool; 2])> {
        let index = self.at(beat).next()?;
        let is_spline = |from: usize| from + 1 < self.0.len() && self.0[from].easing == Easing::Spline;
        let sides = [index.checked_sub(1).is_some_and(is_spline), is_spline(index)];
        sides.contains(&true).then(|| (self.slope(index), sides))
    }

    /// Without a handle, a spline continues a neighbouring curve of another kind without a kink. Between two splines
    /// the slope is Catmull and Rom's, limited as by Fritsch and Carlson so that the curve never overshoots a keyframe.
    fn slope(&self, index: usize) -> f64 {
        if let Some(slope) = self.0[index].slope {
            return slope;
        }
        // A step is a cut, so what lies beyond it does not count.
        let segment = |from: usize| match self.0.get(from..from + 2)? {
            [from, to] if from.easing != Easing::Step => {
                Some((from.easing.factors(), (to.value - from.value) / (to.beat - from.beat), to.beat - from.beat))
            }
            _ => None,
        };
        match (index.checked_sub(1).and_then(segment), segment(index)) {
            (Some((Some([a, b, c]), secant, _)), _) => (a + 2.0 * b + 3.0 * c) * secant,
            (_, Some((Some([a, ..]), secant, _))) => a * secant,
            (Some((_, before, early)), Some((_, after, late))) if before * after > 0.0 => {
                let limit = 3.0 * before.abs().min(after.abs());
                ((before * late + after * early) / (early + late)).clamp(-limit, limit)
            }
            (Some((_, secant, _)), None) | (None, Some((_, secant, _))) => secant,
            _ => 0.0,
        }
    }

    /// The beats at which the value changes at once.
    pub(super) fn jumps(&self) -> impl Iterator<Item = f64> {
        let is_jump = |[from, to]: &&[Keyframe; 2]| from.easing == Easing::Step && from.value != to.value;
        self.0.array_windows().filter(is_jump).map(|[_, to]| to.beat)
    }

    /// The index of the keyframe at `beat`, or the empty range where one would go.
    fn at(&self, beat: f64) -> std::ops::Range<usize> {
        self.0.partition_point(|keyframe| keyframe.beat < beat - BEAT_EPSILON)
            ..self.0.partition_point(|keyframe| keyframe.beat <= beat + BEAT_EPSILON)
    }
}

impl Group for Track {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A keyframe is identified by its beat.
    fn merge(&mut self, old: &Self, new: &Self, on_conflict: OnConflict) {
        let takes_change = |beat: f64| {
            old.keyframe_at(beat) != new.keyframe_at(beat)
                && on_conflict.allows(self.keyframe_at(beat), old.keyframe_at(beat))
        };
        let kept = self.keyframes().iter().filter(|keyframe| !takes_change(keyframe.beat));
        let changed = new.keyframes().iter().filter(|keyframe| takes_change(keyframe.beat));
        *self = kept.chain(changed).copied().collect();
    }
}

impl FromIterator<Keyframe> for Track {
    fn from_iter<T: IntoIterator<Item = Keyframe>>(keyframes: T) -> Self {
        // Once they are sorted, each keyframe is added at the end, which is fast.
        let mut keyframes = Vec::from_iter(keyframes);
        keyframes.sort_by(|a, b| a.beat.total_cmp(&b.beat));
        let mut track = Self::default();
        for keyframe in keyframes {
            track.set(keyframe);
        }
        track
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_easing_leads_to_the_next_keyframe_and_the_ends_hold() {
        for (easing, quarter) in Easing::ALL.into_iter().zip([2.0, 6.0, 4.5, 3.0, 2.25, 11.25, 6.0]) {
            let track =
                Track::from_iter([(8.0, 18.0), (4.0, 2.0)].map(|(beat, value)| Keyframe::new(beat, value, easing)));
            let values = [-1.0, 4.0, 5.0, 8.0 - 1e-12, 99.0].map(|beat| track.value(beat).unwrap());
            assert_eq!(values, [2.0, 2.0, quarter, 18.0, 18.0], "{easing:?}");
        }
        assert_eq!(Track::default().value(0.0), None);
    }

    fn spline(points: &[(f64, f64)]) -> Track {
        points.iter().map(|&(beat, value)| Keyframe::new(beat, value, Easing::Spline)).collect()
    }

    /// The slopes just before and just after a beat, to two decimals.
    fn slopes(track: &Track, beat: f64) -> [f64; 2] {
        [-1e-5, 1e-5].map(|step| {
            (100.0 * (track.value(beat + step).unwrap() - track.value(beat).unwrap()) / step).round() / 100.0
        })
    }

    #[test]
    fn a_spline_passes_through_its_keyframes_without_stopping_or_overshooting() {
        let track = spline(&[(0.0, 0.0), (1.0, 0.25), (2.0, 1.0), (5.0, 1.1), (6.0, 1.1), (7.0, 0.0)]);
        assert!(track.keyframes().iter().all(|keyframe| track.value(keyframe.beat) == Some(keyframe.value)));
        assert_eq!([1.0, 2.0, 5.0].map(|beat| slopes(&track, beat)), [[0.5; 2], [0.1; 2], [0.0; 2]]);
        let rising = Vec::from_iter((0..=600).map(|index| track.value(f64::from(index) / 100.0).unwrap()));
        assert!(rising.is_sorted());
    }

    #[test]
    fn a_spline_takes_the_slope_of_a_handle_or_of_a_neighbour_and_ignores_what_lies_beyond_a_cut() {
        let mut track = spline(&[(0.0, 0.0), (1.0, 2.0), (2.0, 3.0), (3.0, 4.0), (4.0, 90.0)]);
        track.set(Keyframe::new(0.0, 0.0, Easing::Linear));
        track.set(Keyframe { slope: Some(-3.0), ..Keyframe::new(2.0, 3.0, Easing::Spline) });
        track.set(Keyframe::new(3.0, 4.0, Easing::Step));
        assert_eq!([1.0, 2.0, 3.0].map(|beat| slopes(&track, beat)), [[2.0; 2], [-3.0; 2], [1.0, 0.0]]);
        assert_eq!([0.0, 1.0].map(|beat| track.handle(beat)), [None, Some((2.0, [false, true]))]);
    }

    #[test]
    fn simplifying_keeps_the_curve_within_its_tolerance_and_other_keyframes_as_they_are() {
        let wave = |index| Keyframe::new(f64::from(index) / 100.0, (f64::from(index) / 100.0).sin(), Easing::Linear);
        let whole = Track::from_iter((0..=1000).map(wave));
        let mut simplified = whole.clone();
        simplified.simplify([1.0, 10.0], 0.01);
        assert_eq!(simplified.within([0.0, 1.0]), whole.within([0.0, 1.0]));
        assert!((10..50).contains(&simplified.within([1.0, 10.0]).len()));
        assert!(
            whole
                .keyframes()
                .iter()
                .all(|keyframe| (simplified.value(keyframe.beat).unwrap() - keyframe.value).abs() <= 0.01)
        );
    }

    #[test]
    fn a_beat_has_one_keyframe() {
        let keyframe = |beat, value| Keyframe::new(beat, value, Easing::Step);
        let mut track = Track::from_iter([
            keyframe(0.1 + 0.2, 1.0),
            keyframe(0.3, 2.0),
            keyframe(f64::NAN, 3.0),
            keyframe(1.0, f64::INFINITY),
        ]);
        track.set(keyframe(0.3, 4.0));
        assert_eq!(track.keyframes(), [keyframe(0.3, 4.0)]);
        assert_eq!([track.remove(0.4), track.remove(0.3)], [None, Some(keyframe(0.3, 4.0))]);
    }
}
