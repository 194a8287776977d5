//! A set of keyframes from any tracks, as the timeline panel selects, moves and copies them.

use super::easing::Easing;
use super::track::{Keyframe, Track, Tracks};

/// The first line of keyframes on the clipboard.
const HEADING: &str = "shadepad keys";

/// Copies of keyframes, by their track.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection(Tracks);

impl Selection {
    pub fn keyframes(&self) -> impl Iterator<Item = (&String, &Keyframe)> {
        self.0.iter().flat_map(|(name, track)| track.keyframes().iter().map(move |keyframe| (name, keyframe)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of_track(&self, name: &str) -> Option<&Track> {
        self.0.get(name)
    }

    pub fn contains(&self, name: &str, beat: f64) -> bool {
        self.0.get(name).is_some_and(|track| track.keyframe_at(beat).is_some())
    }

    pub fn first_beat(&self) -> Option<f64> {
        self.0.values().filter_map(|track| Some(track.keyframes().first()?.beat)).reduce(f64::min)
    }

    pub fn add(&mut self, name: &str, keyframes: impl IntoIterator<Item = Keyframe>) {
        let old = self.0.remove(name).unwrap_or_default();
        let track = Track::from_iter(old.keyframes().iter().copied().chain(keyframes));
        if !track.keyframes().is_empty() {
            self.0.insert(name.into(), track);
        }
    }

    /// The keyframes of `other` replace any at their beats.
    pub fn add_all(&mut self, other: &Self) {
        other.add_to(&mut self.0);
    }

    /// The keyframes of `tracks` that `others` lacks, or has with another value or easing.
    pub fn difference(tracks: &Tracks, others: &Tracks) -> Self {
        let mut difference = Self::default();
        for (name, track) in tracks.iter().filter(|&(name, track)| others.get(name) != Some(track)) {
            let is_missing = |keyframe: &&Keyframe| {
                others.get(name).and_then(|other| other.keyframe_at(keyframe.beat)) != Some(keyframe)
            };
            difference.add(name, track.keyframes().iter().filter(is_missing).copied());
        }
        difference
    }

    pub fn single(name: &str, keyframe: Keyframe) -> Self {
        Self([(name.to_owned(), Track::from_iter([keyframe]))].into())
    }

    pub fn toggle(&mut self, name: &str, keyframe: Keyframe) {
        if self.contains(name, keyframe.beat) {
            Self::single(name, keyframe).remove_from(&mut self.0);
        } else {
            self.add(name, [keyframe]);
        }
    }

    /// Maps each keyframe, and drops those for which `change` gives `None`.
    pub fn map(&self, change: impl Fn(&str, Keyframe) -> Option<Keyframe>) -> Self {
        let mut changed = Self::default();
        for (name, track) in &self.0 {
            changed.add(name, track.keyframes().iter().filter_map(|&keyframe| change(name, keyframe)));
        }
        changed
    }

    /// The keyframes moved in time, but not so far that one would lie before the start. They are then no cue's.
    pub fn shifted(&self, beats: f64) -> Self {
        let beats = beats.max(-self.first_beat().unwrap_or(0.0).max(0.0));
        self.map(|_, keyframe| {
            Some(Keyframe { beat: keyframe.beat + beats, is_cued: keyframe.is_cued && beats == 0.0, ..keyframe })
        })
    }

    /// Moves the keyframes of a single track to another track. Those of several tracks stay where they are.
    pub fn moved_to_track(self, name: &str) -> Self {
        if self.0.len() == 1 {
            Self(self.0.into_values().map(|track| (name.to_owned(), track)).collect())
        } else {
            self
        }
    }

    /// A track is removed with its last keyframe.
    pub(crate) fn remove_from(&self, tracks: &mut Tracks) {
        for (name, chosen) in &self.0 {
            let old = tracks.remove(name).unwrap_or_default();
            let rest = Track::from_iter(
                old.keyframes().iter().copied().filter(|keyframe| chosen.keyframe_at(keyframe.beat).is_none()),
            );
            if !rest.keyframes().is_empty() {
                tracks.insert(name.clone(), rest);
            }
        }
    }

    /// The keyframes replace any at their beats.
    pub(crate) fn add_to(&self, tracks: &mut Tracks) {
        for (name, chosen) in &self.0 {
            let track = tracks.entry(name.clone()).or_default();
            *track = track.keyframes().iter().chain(chosen.keyframes()).copied().collect();
        }
    }

    pub fn to_text(&self) -> String {
        let mut text = format!("{HEADING}\n");
        for (name, Keyframe { beat, value, easing, slope, .. }) in self.keyframes() {
            let slope = slope.map(|slope| format!("\t{slope}")).unwrap_or_default();
            text += &format!("{name}\t{beat}\t{value}\t{}{slope}\n", easing.name());
        }
        text
    }

    pub fn from_text(text: &str) -> Option<Self> {
        let mut tracks = Tracks::new();
        for line in text.strip_prefix(HEADING)?.trim().lines() {
            let parts = Vec::from_iter(line.split('\t'));
            let ([name, beat, value, easing], slope @ ([] | [_])) = parts.split_first_chunk()? else { return None };
            let keyframe = Keyframe::new(beat.parse().ok()?, value.parse().ok()?, Easing::named(easing)?);
            let slope = slope.first().map(|slope| slope.parse()).transpose().ok()?;
            tracks.entry((*name).into()).or_default().set(Keyframe { slope, ..keyframe });
        }
        Some(Self(tracks).map(|_, keyframe| Some(keyframe)))
    }
}
