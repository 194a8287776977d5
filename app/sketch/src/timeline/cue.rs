//! The presets that were triggered during a recording.

use super::track::BEAT_EPSILON;
use crate::error::{Error, Result};

/// Where a jump becomes keyframes, one of them holds the former value so many beats before the cue.
pub(crate) const JUMP_BEATS: f64 = 0.001;

/// The first line of cues on the clipboard.
const HEADING: &str = "shadepad cues";

/// A change to a preset, which holds until the next cue.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    pub beat: f64,
    pub preset: String,
    /// In beats.
    pub fade: f64,
}

impl Cue {
    /// A cue whose beats are rounded down to thousandths, which are easier to read in the values file.
    pub fn rounded(beat: f64, preset: String, fade: f64) -> Self {
        let [beat, fade] = [beat, fade].map(|beats| (beats * 1e3).floor() / 1e3);
        Self { beat, preset, fade }
    }

    /// Whether a number changes gradually. A choice jumps halfway through the fade.
    pub(crate) fn fades(&self, is_choice: bool) -> bool {
        self.fade > 0.0 && !is_choice
    }

    /// The beats of the keyframes that have a number's value before and after the cue. A fade ends at the `next` cue at
    /// the latest, and just before it if that is a jump.
    pub(crate) fn keyframe_beats(&self, is_choice: bool, next: Option<&Self>) -> [f64; 2] {
        let gap = |next: &Self| if next.fade == 0.0 && !is_choice { JUMP_BEATS } else { 0.0 };
        let end = (self.beat + self.fade).min(next.map_or(f64::MAX, |next| next.beat - gap(next))).max(self.beat);
        if self.fades(is_choice) {
            [self.beat, end]
        } else {
            [(self.beat - JUMP_BEATS).max(0.0), self.beat.midpoint(end)]
        }
    }
}

/// In order of time, with at most one at a beat.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cues(Vec<Cue>);

impl Cues {
    pub fn all(&self) -> &[Cue] {
        &self.0
    }

    pub fn at(&self, beat: f64) -> Option<&Cue> {
        self.up_to(beat).last().filter(|cue| beat - cue.beat <= BEAT_EPSILON)
    }

    pub fn check_is_free(&self, beat: f64) -> Result<()> {
        match self.at(beat) {
            Some(Cue { preset, beat, .. }) => Err(Error::new(format!("the cue `{preset}` is already at beat {beat}"))),
            None => Ok(()),
        }
    }

    /// The cues at or before `beat`.
    pub(crate) fn up_to(&self, beat: f64) -> &[Cue] {
        &self.0[..self.0.partition_point(|cue| cue.beat <= beat + BEAT_EPSILON)]
    }

    /// The cue replaces any at its beat.
    pub(crate) fn insert(&mut self, cue: Cue) {
        self.remove(cue.beat);
        self.0.insert(self.0.partition_point(|other| other.beat < cue.beat), cue);
    }

    pub(crate) fn remove(&mut self, beat: f64) {
        self.0.retain(|cue| (cue.beat - beat).abs() > BEAT_EPSILON);
    }

    pub fn to_text(&self) -> String {
        let lines = self.0.iter().map(|Cue { beat, preset, fade }| format!("{beat}\t{fade}\t{preset}\n"));
        format!("{HEADING}\n{}", String::from_iter(lines))
    }

    pub fn from_text(text: &str) -> Option<Self> {
        let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        let cues = text.strip_prefix(HEADING)?.lines().filter(|line| !line.is_empty()).map(|line| {
            let [beat, fade, preset] = Vec::from_iter(line.splitn(3, '\t'))[..] else { return None };
            Some(Cue { beat: number(beat)?, preset: preset.into(), fade: number(fade)?.max(0.0) })
        });
        cues.collect()
    }

    pub(crate) fn rename_preset(&mut self, from: &str, to: &str) {
        for cue in self.0.iter_mut().filter(|cue| cue.preset == from) {
            cue.preset = to.into();
        }
    }

    /// Makes the changes that lead from `old` to `new`, cue by cue.
    pub(super) fn merge(&mut self, old: &Self, new: &Self) {
        if old != new {
            self.0.retain(|cue| new.0.contains(cue) || !old.0.contains(cue));
            for cue in new.0.iter().filter(|cue| !old.0.contains(cue)) {
                self.insert(cue.clone());
            }
        }
    }
}

impl FromIterator<Cue> for Cues {
    fn from_iter<T: IntoIterator<Item = Cue>>(all: T) -> Self {
        let mut cues = Self::default();
        for cue in all {
            cues.insert(cue);
        }
        cues
    }
}
