//! What changes as time passes: the keyframes and modulation of controls, cues, the spans in which passes run, and the
//! take.
//!
//! Keyframes and spans are in beats, so that they move with the music when the tempo is corrected. A take is in seconds.

mod arcs;
mod canvases;
mod clip;
mod cue;
mod easing;
mod gesture_changes;
pub mod modulation;
mod orbit;
pub mod rocket;
mod scenes;
mod selection;
mod spans;
mod take;
pub(crate) mod take_text;
mod tempo;
mod ticks;
mod track;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use shaderc_core::reflect::Scalar;

pub use self::canvases::Canvases;
pub use self::clip::Clip;
pub(crate) use self::cue::JUMP_BEATS;
pub use self::cue::{Cue, Cues};
pub use self::easing::Easing;
pub use self::modulation::{Modulation, Modulator};
pub use self::orbit::orbit;
pub use self::scenes::{HeldTarget, Overlap, Segment};
pub use self::selection::Selection;
pub use self::spans::{Span, Spans};
pub use self::take::Take;
pub use self::tempo::Tempo;
pub use self::ticks::{TIME_EPSILON, Tick, recordable};
pub use self::track::{Keyframe, Track, Tracks};
use crate::diff::{OnConflict, merge_entries, merge_groups, merge_value};
use crate::model::{Navigation, StepRate};
use crate::plan::{Control, Plan};
use crate::values::Values;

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
    pub modulation: Modulation,
    pub cues: Cues,
    /// In a timeline that is played, the modulation that cues bring in place of `modulation`, each with the curve of its
    /// weight. See [`ProjectData::played_timeline`](crate::project::ProjectData::played_timeline).
    pub cued_modulation: Vec<(Modulation, Track)>,
    /// In a timeline that is played, the curves that the camera's eye follows in place of its tracks, by their names.
    pub arcs: Tracks,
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

    /// A simulation's steps in a second of an export, or `None` if the sketch is none. What was painted into one that
    /// ignores the delta would grow into something else with any other number of steps, so that keeps its rate.
    pub fn exported_step_rate(&self, plan: &Plan, fps: f64) -> Option<f64> {
        let is_exact = !plan.simulation.as_ref()?.reads_delta && self.take.has_activity(f64::MIN, plan.gesture_use());
        Some(match self.step_rate(plan) {
            StepRate::PerSecond(rate) if is_exact => rate,
            rate => rate.for_export(fps),
        })
    }

    /// The range of seconds around a time in which there is no cut. Time 0 is a cut, and so are the sketch's end, the
    /// ends of each span, and each keyframe that its track jumps to.
    pub fn shot_at(&self, seconds: f64) -> Range<f64> {
        let jumps = self.tracks.values().flat_map(Track::jumps);
        let beats = self.scenes.values().flat_map(|spans| spans.iter()).flatten().copied().chain(jumps);
        let mut shot = f64::NEG_INFINITY..f64::INFINITY;
        for cut in beats.map(|beat| self.tempo.seconds(beat)).chain([0.0]).chain(self.length) {
            if self.tempo.beats_in(cut - seconds) <= track::BEAT_EPSILON {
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

    /// The curve that one number of a control follows: its track, or an arc through that track's keyframes.
    pub fn curve(&self, control: &Control, index: usize) -> Option<&Track> {
        let arc = if control.is_camera { self.arcs.get(&self.name_of(control, index)) } else { None };
        arc.or_else(|| self.track(control, index))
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

    /// The modulators of one number of a control, each with the curve of its weight if cues change that.
    pub fn modulators<'a>(
        &'a self,
        control: &'a Control,
        index: usize,
    ) -> impl Iterator<Item = (&'a Modulator, Option<&'a Track>)> {
        let own = self.cued_modulation.is_empty().then_some((&self.modulation, None));
        let layers = own.into_iter().chain(self.cued_modulation.iter().map(|(layer, weight)| (layer, Some(weight))));
        layers.filter_map(move |(layer, weight)| {
            let is_possible = !layer.is_empty() && control.is_adjustable && !control.is_trigger();
            let mut names = is_possible.then(|| spellings(control, index).chain([control.name.clone()]))?;
            Some((names.find_map(|name| layer.get(&name))?, weight))
        })
    }

    pub fn is_modulated(&self, control: &Control) -> bool {
        self.has_modulation()
            && (0..control.default.len()).any(|index| self.modulators(control, index).next().is_some())
    }

    /// Like [`Self::is_modulated`], without the modulators of other cues than that at `beat`.
    pub fn is_modulated_at(&self, control: &Control, beat: f64) -> bool {
        let mut modulators = (0..control.default.len()).flat_map(|index| self.modulators(control, index));
        self.has_modulation() && modulators.any(|(_, weight)| weight.and_then(|it| it.value(beat)) != Some(0.0))
    }

    pub fn has_modulation(&self) -> bool {
        self.all_modulators().next().is_some()
    }

    /// Each with the name of its control or track.
    pub fn all_modulators(&self) -> impl Iterator<Item = (&String, &Modulator)> {
        self.modulation.iter().chain(self.cued_modulation.iter().flat_map(|(layer, _)| layer))
    }

    /// Whether time changes the control's value.
    pub fn moves(&self, control: &Control) -> bool {
        self.has_keyframes(control) || self.is_modulated(control)
    }

    /// `base` with its modulation at a time. `None` if the control has none.
    pub fn modulate(
        &self,
        control: &Control,
        base: &[f64],
        seconds: f64,
        audio: &mut modulation::Audio,
    ) -> Option<Vec<f64>> {
        let (beat, mut numbers) = (self.tempo.beat(seconds), self.is_modulated(control).then(|| base.to_vec())?);
        for (index, number) in numbers.iter_mut().enumerate() {
            for (modulator, weight) in self.modulators(control, index) {
                let weight = weight.and_then(|weight| weight.value(beat)).unwrap_or(1.0);
                if weight != 0.0 {
                    *number += weight * modulator.depth * modulator.signal(index, self.tempo, seconds, audio);
                }
            }
            match control.ty.scalar {
                Scalar::Float => {}
                Scalar::Bool => *number = f64::from(*number >= 0.5),
                Scalar::Int | Scalar::Uint => *number = number.round(),
            }
        }
        Some(numbers)
    }

    /// `base` with its keyframed numbers as they are at a time. `None` if the control has no keyframes.
    pub fn animate(&self, control: &Control, base: &[f64], seconds: f64) -> Option<Vec<f64>> {
        if !self.may_animate(control) {
            return None;
        }
        let (beat, mut numbers, mut is_keyed) = (self.tempo.beat(seconds), base.to_vec(), false);
        for (index, number) in numbers.iter_mut().enumerate() {
            if let Some(value) = self.curve(control, index).and_then(|track| track.value(beat)) {
                *number = if control.ty.scalar == Scalar::Float { value } else { value.round() };
                is_keyed = true;
            }
        }
        is_keyed.then_some(numbers)
    }

    /// A copy in which an orbiting camera goes round its target from one keyframed view to the next. `values` gives a target
    /// that has no keyframes.
    pub fn with_camera_arcs(&self, plan: &Plan, values: &Values) -> Self {
        let mut timeline = self.clone();
        if let (Navigation::Orbit, [Some(eye), Some(target), _]) = (plan.navigation, plan.camera_controls())
            && let [Some(x), Some(y), Some(z)] = [0, 1, 2].map(|axis| self.track(eye, axis))
        {
            let coordinate = |axis, beat| self.track(target, axis).and_then(|track| track.value(beat));
            let target_at =
                |beat| [0, 1, 2].map(|axis| coordinate(axis, beat).unwrap_or(values.get(target)[axis]) as f32).into();
            let tracks = arcs::with_arcs([x, y, z], target_at).into_iter().flatten();
            timeline.arcs = (0..3).map(|axis| self.name_of(eye, axis)).zip(tracks).collect();
        }
        timeline
    }

    /// A copy in which those of `tracks` that have keyframes replace the tracks of the same names.
    pub fn overlaid(&self, tracks: &Tracks) -> Self {
        let mut timeline = self.clone();
        let keyed = tracks.iter().filter(|(_, track)| !track.keyframes().is_empty());
        timeline.replace_tracks(keyed.map(|(name, track)| (name.clone(), track.clone())));
        timeline
    }

    /// Puts `tracks` in the place of those of the same names, and of their arcs.
    pub fn replace_tracks(&mut self, tracks: impl IntoIterator<Item = (String, Track)>) {
        for (name, track) in tracks {
            self.arcs.remove(&name);
            self.tracks.insert(name, track);
        }
    }

    /// Whether the sketch is laid out in time, as a demo is: it has a length, a soundtrack, keyframes or scenes.
    pub fn is_arranged(&self) -> bool {
        self.length.is_some() || self.soundtrack.is_some() || !self.tracks.is_empty() || !self.scenes.is_empty()
    }

    fn ends_of_scenes_and_cues(&self) -> impl Iterator<Item = f64> {
        let scenes = self.scenes.values().flat_map(|spans| spans.iter()).map(|&[_, to]| to);
        scenes.chain(self.cues.all().iter().map(|cue| cue.beat + cue.fade))
    }

    /// The last beat at which anything happens.
    pub fn last_beat(&self) -> Option<f64> {
        let keyframes = self.tracks.values().filter_map(|track| Some(track.keyframes().last()?.beat));
        keyframes.chain(self.ends_of_scenes_and_cues()).reduce(f64::max)
    }

    /// [`Self::last_beat`] in seconds.
    pub fn last_time(&self) -> Option<f64> {
        self.last_beat().map(|beat| self.tempo.seconds(beat))
    }

    /// In seconds: the end of the last keyframe, scene, cue or step of the take, if that is after the start.
    pub fn end_of_content(&self) -> Option<f64> {
        let ends = self.last_time().into_iter().chain(self.take.span().map(|[_, end]| end));
        ends.reduce(f64::max).filter(|&seconds| seconds > 0.0)
    }

    /// A length that ends with a keyframe, a scene or a cue goes on doing so, since those are placed in beats.
    pub fn set_tempo(&mut self, tempo: Tempo) {
        let keyframes = self.tracks.values().flat_map(|track| track.keyframes()).map(|keyframe| keyframe.beat);
        let is_end = |&beat: &f64| self.length.is_some_and(|length| (self.tempo.seconds(beat) - length).abs() < 1e-3);
        let end = keyframes.chain(self.ends_of_scenes_and_cues()).find(is_end);
        self.length = end.map(|beat| tempo.seconds(beat)).filter(|&seconds| seconds > 0.0).or(self.length);
        self.tempo = tempo;
    }

    pub fn has_cues(&self) -> bool {
        !self.cues.all().is_empty()
    }

    /// Removes some spans of a pass and adds others. A pass with no spans left never runs.
    pub(crate) fn replace_spans(&mut self, pass: String, remove: &[Span], add: &[Span]) {
        let old = self.scenes.get(&pass).map_or(&[][..], |spans| spans);
        let spans = Spans::from_iter(old.iter().filter(|span| !remove.contains(span)).chain(add).copied());
        if *spans != *old {
            self.scenes.insert(pass, spans);
        }
    }

    /// Makes the changes that lead from `old` to `new`, keyframe by keyframe and span by span.
    pub(crate) fn merge(&mut self, old: &Self, new: &Self, on_conflict: OnConflict) {
        let Self {
            tempo,
            length,
            soundtrack,
            tracks,
            scenes,
            step_rate,
            take,
            modulation,
            cues,
            cued_modulation: _,
            arcs: _,
        } = self;
        let Tempo { bpm, first_beat, rows_per_beat } = tempo;
        merge_value(first_beat, &old.tempo.first_beat, &new.tempo.first_beat, on_conflict);
        merge_entries(modulation, &old.modulation, &new.modulation, on_conflict);
        cues.merge(&old.cues, &new.cues);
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
