//! The keys of one number, and the curve through them.

use std::sync::Arc;

use serde::Deserialize;
use shaderc_core::reflect::Scalar;

use crate::model::Style;
use crate::plan::Control;

/// Times that come from rows, frames and beats by different roads count as the same within this many beats.
pub(super) const NEAR: f64 = 1e-9;

/// How a value moves from one key to the next. In the order of GNU Rocket's numbers for them.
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

    /// Whole numbers and choices jump, and all else glides.
    pub fn usual_for(control: &Control) -> Self {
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
pub struct Key {
    pub beat: f64,
    pub value: f64,
    /// Of the way to the next key.
    pub easing: Easing,
}

/// In order of time, with at most one key at a beat, and only finite numbers. Copies share their keys until one
/// is changed, so a timeline is cheap to copy and to compare in every frame.
#[derive(Clone, Debug, Default)]
pub struct Track(Arc<Vec<Key>>);

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Track {
    pub fn keys(&self) -> &[Key] {
        &self.0
    }

    pub fn key(&self, beat: f64) -> Option<&Key> {
        self.0[self.at(beat)].first()
    }

    /// From one beat to another, both included.
    pub fn within(&self, [from, to]: [f64; 2]) -> &[Key] {
        self.0.get(self.at(from).start..self.at(to).end).unwrap_or_default()
    }

    /// Puts `keys` in the place of those from one beat to another.
    pub fn replace(&mut self, beats: [f64; 2], keys: impl IntoIterator<Item = Key>) {
        let (start, count) = (self.at(beats[0]).start, self.within(beats).len());
        Arc::make_mut(&mut self.0).drain(start..start + count);
        keys.into_iter().for_each(|key| self.set(key));
    }

    /// Leaves out those keys between two beats without which the curve stays within `tolerance`.
    pub fn thin(&mut self, beats: [f64; 2], tolerance: f64) {
        let mut keys = self.within(beats).to_vec();
        if keys.iter().all(|key| key.easing == Easing::Step) {
            keys.dedup_by(|later, earlier| later.value == earlier.value);
            return self.replace(beats, keys);
        }
        // Ramer, Douglas and Peucker: a stretch is split at its worst key until none is too far off.
        let (mut kept, mut stretches) = (vec![keys[0]], vec![&keys[..]]);
        while let Some(stretch @ &[from, .., to]) = stretches.pop() {
            let slope = (to.value - from.value) / (to.beat - from.beat);
            let errors = stretch.iter().map(|key| (from.value + slope * (key.beat - from.beat) - key.value).abs());
            let inner = errors.enumerate().take(stretch.len() - 1).skip(1);
            match inner.filter(|&(_, error)| error > tolerance).max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((worst, _)) => stretches.extend([&stretch[worst..], &stretch[..=worst]]),
                None => kept.push(to),
            }
        }
        self.replace(beats, kept);
    }

    /// It replaces any key at its beat. One that is not finite is ignored.
    pub fn set(&mut self, key: Key) {
        if key.beat.is_finite() && key.value.is_finite() {
            let place = self.at(key.beat);
            Arc::make_mut(&mut self.0).splice(place, [key]);
        }
    }

    pub fn remove(&mut self, beat: f64) -> Option<Key> {
        let place = self.at(beat);
        Arc::make_mut(&mut self.0).drain(place).next()
    }

    /// The first and the last value hold outside the keys. `None` if there are none.
    pub fn value(&self, beat: f64) -> Option<f64> {
        let next = self.at(beat).end;
        match (self.0[..next].last(), self.0.get(next)) {
            (Some(from), Some(to)) => {
                let share = from.easing.apply(((beat - from.beat) / (to.beat - from.beat)).max(0.0));
                Some(from.value + share * (to.value - from.value))
            }
            (before, after) => before.or(after).map(|key| key.value),
        }
    }

    /// The beats at which the value changes at once.
    pub(super) fn jumps(&self) -> impl Iterator<Item = f64> {
        let is_jump = |[from, to]: &&[Key; 2]| from.easing == Easing::Step && from.value != to.value;
        self.0.array_windows().filter(is_jump).map(|[_, to]| to.beat)
    }

    /// The index of the key at `beat`, or the empty range where one would go.
    fn at(&self, beat: f64) -> std::ops::Range<usize> {
        self.0.partition_point(|key| key.beat < beat - NEAR)..self.0.partition_point(|key| key.beat <= beat + NEAR)
    }
}

impl FromIterator<Key> for Track {
    fn from_iter<T: IntoIterator<Item = Key>>(keys: T) -> Self {
        // In order, each is added at the end.
        let mut keys = Vec::from_iter(keys);
        keys.sort_by(|a, b| a.beat.total_cmp(&b.beat));
        let mut track = Self::default();
        keys.into_iter().for_each(|key| track.set(key));
        track
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_easing_leads_to_the_next_key_and_the_ends_hold() {
        for (easing, quarter) in Easing::ALL.into_iter().zip([2.0, 6.0, 4.5, 3.0]) {
            let track = Track::from_iter([(8.0, 18.0), (4.0, 2.0)].map(|(beat, value)| Key { beat, value, easing }));
            let values = [-1.0, 4.0, 5.0, 8.0 - 1e-12, 99.0].map(|beat| track.value(beat).unwrap());
            assert_eq!(values, [2.0, 2.0, quarter, 18.0, 18.0], "{easing:?}");
        }
        assert_eq!(Track::default().value(0.0), None);
    }

    #[test]
    fn thinning_keeps_the_curve_within_its_tolerance_and_other_keys_as_they_are() {
        let wave = |index| Key {
            beat: f64::from(index) / 100.0,
            value: (f64::from(index) / 100.0).sin(),
            easing: Easing::Linear,
        };
        let whole = Track::from_iter((0..=1000).map(wave));
        let mut thinned = whole.clone();
        thinned.thin([1.0, 10.0], 0.01);
        assert_eq!(thinned.within([0.0, 1.0]), whole.within([0.0, 1.0]));
        assert!((10..50).contains(&thinned.within([1.0, 10.0]).len()));
        assert!(whole.keys().iter().all(|key| (thinned.value(key.beat).unwrap() - key.value).abs() <= 0.01));
    }

    #[test]
    fn a_beat_has_one_key() {
        let key = |beat, value| Key { beat, value, easing: Easing::Step };
        let mut track =
            Track::from_iter([key(0.1 + 0.2, 1.0), key(0.3, 2.0), key(f64::NAN, 3.0), key(1.0, f64::INFINITY)]);
        track.set(key(0.3, 4.0));
        assert_eq!(track.keys(), [key(0.3, 4.0)]);
        assert_eq!([track.remove(0.4), track.remove(0.3)], [None, Some(key(0.3, 4.0))]);
    }
}
