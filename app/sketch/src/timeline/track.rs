//! The keyframes of one number, and the curve through them.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use shaderc_core::reflect::Scalar;

use crate::diff::{Group, OnConflict};
use crate::model::Style;
use crate::plan::Control;

/// Beats this close count as the same, since converting from rows, frames and seconds rounds differently.
pub(super) const BEAT_EPSILON: f64 = 1e-9;

/// The interpolation from one keyframe to the next. The variants are in the order of GNU Rocket's numbers for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Easing {
    Step,
    #[default]
    Linear,
    Smooth,
    Ramp,
}

impl Easing {
    pub const ALL: [Self; 4] = [Self::Step, Self::Linear, Self::Smooth, Self::Ramp];

    pub fn name(self) -> &'static str {
        ["step", "linear", "smooth", "ramp"][self as usize]
    }

    /// Integers, booleans and menus step, and all else is linear.
    pub fn default_for(control: &Control) -> Self {
        let is_choice = matches!(control.hints.style, Some(Style::Menu(_) | Style::Trigger));
        if is_choice || control.ty.scalar != Scalar::Float { Self::Step } else { Self::Linear }
    }

    fn apply(self, t: f64) -> f64 {
        match self {
            Self::Step => 0.0,
            Self::Linear => t,
            Self::Smooth => t * t * (3.0 - 2.0 * t),
            Self::Ramp => t * t,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe {
    pub beat: f64,
    pub value: f64,
    /// The interpolation to the next keyframe.
    pub easing: Easing,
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
        if keyframe.beat.is_finite() && keyframe.value.is_finite() {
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
                let fraction = from.easing.apply(((beat - from.beat) / (to.beat - from.beat)).max(0.0));
                Some(from.value + fraction * (to.value - from.value))
            }
            (before, after) => before.or(after).map(|keyframe| keyframe.value),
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
        for (easing, quarter) in Easing::ALL.into_iter().zip([2.0, 6.0, 4.5, 3.0]) {
            let track =
                Track::from_iter([(8.0, 18.0), (4.0, 2.0)].map(|(beat, value)| Keyframe { beat, value, easing }));
            let values = [-1.0, 4.0, 5.0, 8.0 - 1e-12, 99.0].map(|beat| track.value(beat).unwrap());
            assert_eq!(values, [2.0, 2.0, quarter, 18.0, 18.0], "{easing:?}");
        }
        assert_eq!(Track::default().value(0.0), None);
    }

    #[test]
    fn simplifying_keeps_the_curve_within_its_tolerance_and_other_keyframes_as_they_are() {
        let wave = |index| Keyframe {
            beat: f64::from(index) / 100.0,
            value: (f64::from(index) / 100.0).sin(),
            easing: Easing::Linear,
        };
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
        let keyframe = |beat, value| Keyframe { beat, value, easing: Easing::Step };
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
