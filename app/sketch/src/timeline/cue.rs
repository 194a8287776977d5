//! The presets that were triggered during a recording.

use super::track::BEAT_EPSILON;

/// A change to a preset, which holds until the next cue.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    pub beat: f64,
    pub preset: String,
    /// In beats.
    pub fade: f64,
}

impl Cue {
    /// Where a cue without a fade has become keyframes, one of them holds the former value so many beats earlier.
    pub(crate) const JUMP_BEATS: f64 = 0.001;

    /// A cue whose beats are rounded down to thousandths, which are easier to read in the values file.
    pub fn rounded(beat: f64, preset: String, fade: f64) -> Self {
        let [beat, fade] = [beat, fade].map(|beats| (beats * 1e3).floor() / 1e3);
        Self { beat, preset, fade }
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

    pub(crate) fn shift(&mut self, [from, to]: [f64; 2]) {
        if let Some(index) = self.0.iter().position(|cue| cue.beat == from) {
            let cue = self.0.remove(index);
            self.insert(Cue { beat: to, ..cue });
        }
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
