//! What changes as time passes: the keyframes of controls, the spans in which passes run, and the take.
//!
//! Keyframes and spans are in beats, so that they move with the music when the tempo is corrected. A take is in seconds.

mod clip;
mod easing;
mod gesture_changes;
pub mod rocket;
mod scenes;
mod selection;
mod spans;
mod take;
pub(crate) mod take_text;
mod ticks;
mod track;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use shaderc_core::reflect::Scalar;

pub use self::clip::Clip;
pub use self::easing::Easing;
pub use self::scenes::{HeldTarget, Overlap};
pub use self::selection::Selection;
pub use self::spans::{Span, Spans};
pub use self::take::Take;
pub use self::ticks::{TIME_EPSILON, Tick, recordable};
pub use self::track::{Keyframe, Track, Tracks};
use crate::diff::{OnConflict, merge_groups, merge_value};
use crate::model::StepRate;
use crate::plan::{Control, Plan};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tempo {
    /// Above zero.
    pub bpm: f64,
    /// The grid that keyframes snap to, and that GNU Rocket counts in. At least 1.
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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub tempo: Tempo,
    /// The length in seconds, if it is not the soundtrack's.
    pub length: Option<f64>,
    pub soundtrack: Option<PathBuf>,
    pub tracks: Tracks,
    /// The spans in which each pass runs. A pass that is not named always runs.
    pub scenes: BTreeMap<String, Spans>,
    /// A simulation's rate, if it is not the sketch's own.
    pub step_rate: Option<StepRate>,
    pub take: Take,
}

impl Timeline {
    pub fn runs(&self, pass: &str, seconds: f64) -> bool {
        !self.scenes.contains_key(pass) || self.span_at(pass, seconds).is_some()
    }

    fn span_at(&self, pass: &str, seconds: f64) -> Option<Span> {
        let beat = self.tempo.beat(seconds) + track::BEAT_EPSILON;
        self.scenes.get(pass)?.iter().copied().find(|&[from, to]| (from..to).contains(&beat))
    }

    pub fn step_rate(&self, plan: &Plan) -> StepRate {
        self.step_rate.unwrap_or(plan.step_rate)
    }

    /// The range of seconds around a time in which there is no cut. Time 0 is a cut, and so are the sketch's end, the
    /// ends of each span, and each keyframe that its track jumps to.
    pub fn shot_at(&self, seconds: f64) -> Range<f64> {
        let jumps = self.tracks.values().flat_map(Track::jumps);
        let beats = self.scenes.values().flat_map(|spans| spans.iter()).flatten().copied().chain(jumps);
        let mut shot = f64::NEG_INFINITY..f64::INFINITY;
        for cut in beats.map(|beat| self.tempo.seconds(beat)).chain([0.0]).chain(self.length) {
            if self.tempo.beat(cut - seconds) <= track::BEAT_EPSILON {
                shot.start = shot.start.max(cut);
            } else {
                shot.end = shot.end.min(cut);
            }
        }
        shot
    }

    /// The track of one number of a control, if that number has keyframes.
    pub fn track(&self, control: &Control, index: usize) -> Option<&Track> {
        let keyed = |name: String| self.tracks.get(&name).filter(|track| !track.keyframes().is_empty());
        spellings(control, index).find_map(keyed)
    }

    /// The name under which one number of a control has its keyframes, or else would get them.
    pub fn name_of(&self, control: &Control, index: usize) -> String {
        let is_keyed = |name: &String| self.tracks.get(name).is_some_and(|track| !track.keyframes().is_empty());
        spellings(control, index).find(is_keyed).unwrap_or_else(|| track_name(control, index))
    }

    /// A quick test that rules out most controls without keyframes, as every track name begins with its control's name.
    pub fn may_animate(&self, control: &Control) -> bool {
        self.tracks.range(control.name.clone()..).next().is_some_and(|(name, _)| name.starts_with(&control.name))
    }

    pub fn has_keyframes(&self, control: &Control) -> bool {
        self.may_animate(control) && (0..control.default.len()).any(|index| self.track(control, index).is_some())
    }

    /// `base` with its keyframed numbers as they are at a time. `None` if the control has no keyframes.
    pub fn animate(&self, control: &Control, base: &[f64], seconds: f64) -> Option<Vec<f64>> {
        if !self.may_animate(control) {
            return None;
        }
        let (beat, mut numbers, mut is_keyed) = (self.tempo.beat(seconds), base.to_vec(), false);
        for (index, number) in numbers.iter_mut().enumerate() {
            if let Some(value) = self.track(control, index).and_then(|track| track.value(beat)) {
                *number = if control.ty.scalar == Scalar::Float { value } else { value.round() };
                is_keyed = true;
            }
        }
        is_keyed.then_some(numbers)
    }

    /// A copy in which those of `tracks` that have keyframes replace the tracks of the same names.
    pub fn overlaid(&self, tracks: &Tracks) -> Self {
        let mut timeline = self.clone();
        let keyed = tracks.iter().filter(|(_, track)| !track.keyframes().is_empty());
        timeline.tracks.extend(keyed.map(|(name, track)| (name.clone(), track.clone())));
        timeline
    }

    /// The last beat at which anything happens.
    pub fn last_beat(&self) -> Option<f64> {
        let keyframes = self.tracks.values().filter_map(|track| Some(track.keyframes().last()?.beat));
        keyframes.chain(self.scenes.values().flat_map(|spans| spans.iter()).map(|&[_, to]| to)).reduce(f64::max)
    }

    /// Removes some spans of a pass and adds others. A pass with no spans left always runs.
    pub(crate) fn replace_spans(&mut self, pass: String, remove: &[Span], add: &[Span]) {
        let old = self.scenes.remove(&pass).unwrap_or_default();
        let spans = Spans::from_iter(old.iter().filter(|span| !remove.contains(span)).chain(add).copied());
        if !spans.is_empty() {
            self.scenes.insert(pass, spans);
        }
    }

    /// Makes the changes that lead from `old` to `new`, keyframe by keyframe and span by span.
    pub(crate) fn merge(&mut self, old: &Self, new: &Self, on_conflict: OnConflict) {
        let Self { tempo: Tempo { bpm, rows_per_beat }, length, soundtrack, tracks, scenes, step_rate, take } = self;
        merge_value(bpm, &old.tempo.bpm, &new.tempo.bpm, on_conflict);
        merge_value(rows_per_beat, &old.tempo.rows_per_beat, &new.tempo.rows_per_beat, on_conflict);
        merge_value(length, &old.length, &new.length, on_conflict);
        merge_value(soundtrack, &old.soundtrack, &new.soundtrack, on_conflict);
        merge_value(step_rate, &old.step_rate, &new.step_rate, on_conflict);
        merge_value(take, &old.take, &new.take, on_conflict);
        merge_groups(tracks, &old.tracks, &new.tracks, on_conflict);
        merge_groups(scenes, &old.scenes, &new.scenes, on_conflict);
    }
}

/// The track name of the number at `index` of a control: `gain`, `tint.r`, `weights[2]`, `points[1].y` or
/// `rotation[0].y`.
pub fn track_name(control: &Control, index: usize) -> String {
    spellings(control, index).next().unwrap_or_default()
}

/// The names that a number's track may have, with shadepad's own first. Other programs group a vector's tracks with a
/// colon, and name a colour's components like any vector's.
fn spellings(control: &Control, index: usize) -> impl Iterator<Item = String> {
    let (ty, mut stem) = (control.ty, control.name.clone());
    let (element, within) = (index / ty.components(), index % ty.components());
    let (column, row) = (within / usize::from(ty.rows), within % usize::from(ty.rows));
    for (is_indexed, index) in [(control.default.len() > ty.components(), element), (ty.columns > 1, column)] {
        if is_indexed {
            stem += &format!("[{index}]");
        }
    }
    let letters = if control.is_color() { ["rgba", "xyzw"] } else { ["xyzw", "rgba"] };
    let suffixes = ['.', ':'].into_iter().flat_map(move |sign| letters.map(|set| format!("{sign}{}", &set[row..=row])));
    let count = if ty.rows == 1 { 1 } else { usize::MAX };
    suffixes.map(move |suffix| if ty.rows == 1 { stem.clone() } else { format!("{stem}{suffix}") }).take(count)
}
