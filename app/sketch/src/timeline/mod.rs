//! What changes by itself as time passes: keyed parameters, and the spans in which passes run.
//!
//! Positions are in beats, so that they move with the music when the tempo is corrected.

pub mod rocket;
mod selection;
mod track;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use shaderc_core::reflect::Scalar;

pub use self::selection::Selection;
pub use self::track::{Easing, Key, Track};
use crate::diff::apply_diff;
use crate::plan::Control;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tempo {
    /// Above zero.
    pub bpm: f64,
    /// The grid that keys snap to, and that GNU Rocket counts in. At least 1.
    pub rows_per_beat: u32,
}

impl Default for Tempo {
    fn default() -> Self {
        Self { bpm: 120.0, rows_per_beat: 8 }
    }
}

impl Tempo {
    pub fn beat(self, seconds: f64) -> f64 {
        seconds * self.bpm / 60.0
    }

    pub fn seconds(self, beat: f64) -> f64 {
        beat * 60.0 / self.bpm
    }

    pub fn row(self, beat: f64) -> f64 {
        beat * f64::from(self.rows_per_beat)
    }

    pub fn beat_of_row(self, row: f64) -> f64 {
        row / f64::from(self.rows_per_beat)
    }
}

/// By [`track_name`].
pub type Tracks = BTreeMap<String, Track>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub tempo: Tempo,
    /// In seconds, if it is not the soundtrack's.
    pub length: Option<f64>,
    pub soundtrack: Option<PathBuf>,
    pub tracks: Tracks,
    /// By pass, the beats from which and up to which it runs. A pass that is not named always runs.
    pub scenes: BTreeMap<String, Vec<[f64; 2]>>,
}

impl Timeline {
    pub fn runs(&self, pass: &str, seconds: f64) -> bool {
        let beat = self.tempo.beat(seconds) + track::NEAR;
        self.scenes.get(pass).is_none_or(|spans| spans.iter().any(|&[from, to]| (from..to).contains(&beat)))
    }

    /// The seconds around a time in which there is no cut. Time 0 is a cut, and so are the sketch's end, the ends of
    /// each scene, and each key that its track jumps to.
    pub fn shot_at(&self, seconds: f64) -> Range<f64> {
        let jumps = self.tracks.values().flat_map(Track::jumps);
        let beats = self.scenes.values().flatten().flatten().copied().chain(jumps);
        let mut shot = f64::NEG_INFINITY..f64::INFINITY;
        for cut in beats.map(|beat| self.tempo.seconds(beat)).chain([0.0]).chain(self.length) {
            if self.tempo.beat(cut - seconds) <= track::NEAR {
                shot.start = shot.start.max(cut);
            } else {
                shot.end = shot.end.min(cut);
            }
        }
        shot
    }

    /// The track of one number of a parameter, if that has keys.
    pub fn track(&self, control: &Control, index: usize) -> Option<&Track> {
        let keyed = |name: String| self.tracks.get(&name).filter(|track| !track.keys().is_empty());
        spellings(control, index).find_map(keyed)
    }

    /// The name under which one number of a parameter has its keys, or else would get them.
    pub fn name_of(&self, control: &Control, index: usize) -> String {
        let is_keyed = |name: &String| self.tracks.get(name).is_some_and(|track| !track.keys().is_empty());
        spellings(control, index).find(is_keyed).unwrap_or_else(|| track_name(control, index))
    }

    /// Every spelling begins with the parameter's name, so one look rules out most parameters.
    pub fn may_move(&self, control: &Control) -> bool {
        self.tracks.range(control.name.clone()..).next().is_some_and(|(name, _)| name.starts_with(&control.name))
    }

    /// `base` with its keyed numbers as they are at a time. `None` if it has none.
    pub fn animate(&self, control: &Control, base: &[f64], seconds: f64) -> Option<Vec<f64>> {
        if !self.may_move(control) {
            return None;
        }
        let (beat, mut numbers, mut is_keyed) = (self.tempo.beat(seconds), base.to_vec(), false);
        for (index, number) in numbers.iter_mut().enumerate() {
            if let Some(value) = self.track(control, index).and_then(|track| track.value(beat)) {
                (*number, is_keyed) = (if control.ty.scalar == Scalar::Float { value } else { value.round() }, true);
            }
        }
        is_keyed.then_some(numbers)
    }

    /// With those of `tracks` that have keys in place of its own.
    pub fn overlaid(&self, tracks: &Tracks) -> Self {
        let mut timeline = self.clone();
        let keyed = tracks.iter().filter(|(_, track)| !track.keys().is_empty());
        timeline.tracks.extend(keyed.map(|(name, track)| (name.clone(), track.clone())));
        timeline
    }

    /// The last beat at which anything happens.
    pub fn last_beat(&self) -> Option<f64> {
        let keys = self.tracks.values().filter_map(|track| Some(track.keys().last()?.beat));
        keys.chain(self.scenes.values().flatten().map(|&[_, to]| to)).reduce(f64::max)
    }

    /// Makes the changes that lead from `old` to `new`, track by track.
    pub fn apply_diff(&mut self, old: &Self, new: &Self) {
        fn follow<T: Clone + PartialEq>(own: &mut T, old: &T, new: &T) {
            if old != new {
                own.clone_from(new);
            }
        }
        follow(&mut self.tempo, &old.tempo, &new.tempo);
        follow(&mut self.length, &old.length, &new.length);
        follow(&mut self.soundtrack, &old.soundtrack, &new.soundtrack);
        apply_diff(&mut self.tracks, &old.tracks, &new.tracks);
        apply_diff(&mut self.scenes, &old.scenes, &new.scenes);
    }
}

/// `gain`, `tint.r`, `weights[2]`, `points[1].y` or `turn[0].y`, for the number at `index` of a parameter.
pub fn track_name(control: &Control, index: usize) -> String {
    spellings(control, index).next().unwrap_or_default()
}

/// Our own name first. Others group a vector's tracks with a colon, and name a colour's like any vector's.
fn spellings(control: &Control, index: usize) -> impl Iterator<Item = String> {
    let (ty, mut stem) = (control.ty, control.name.clone());
    let (element, within) = (index / ty.components(), index % ty.components());
    let (column, row) = (within / usize::from(ty.rows), within % usize::from(ty.rows));
    for (is_indexed, index) in [(control.default.len() > ty.components(), element), (ty.columns > 1, column)] {
        stem.extend(is_indexed.then(|| format!("[{index}]")));
    }
    let letters = if control.is_color() { ["rgba", "xyzw"] } else { ["xyzw", "rgba"] };
    let suffixes = ['.', ':'].into_iter().flat_map(move |sign| letters.map(|set| format!("{sign}{}", &set[row..=row])));
    let count = if ty.rows == 1 { 1 } else { usize::MAX };
    suffixes.map(move |suffix| if ty.rows == 1 { stem.clone() } else { format!("{stem}{suffix}") }).take(count)
}
