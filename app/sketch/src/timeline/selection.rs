//! Some of a timeline's keys, and what is done to them together.

use std::fmt::Write;

use super::{Easing, Key, Track, Tracks};

/// The first line of keys on the clipboard.
const HEADING: &str = "shadepad keys";

/// Copies of the keys, by their track.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection(Tracks);

impl Selection {
    pub fn keys(&self) -> impl Iterator<Item = (&String, &Key)> {
        self.0.iter().flat_map(|(name, track)| track.keys().iter().map(move |key| (name, key)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of_track(&self, name: &str) -> Option<&Track> {
        self.0.get(name)
    }

    pub fn contains(&self, name: &str, beat: f64) -> bool {
        self.0.get(name).is_some_and(|track| track.key(beat).is_some())
    }

    pub fn first_beat(&self) -> Option<f64> {
        self.0.values().filter_map(|track| Some(track.keys().first()?.beat)).reduce(f64::min)
    }

    pub fn add(&mut self, name: &str, keys: impl IntoIterator<Item = Key>) {
        let old = self.0.remove(name).unwrap_or_default();
        let track = Track::from_iter(old.keys().iter().copied().chain(keys));
        self.0.extend((!track.keys().is_empty()).then(|| (name.to_owned(), track)));
    }

    pub fn single(name: &str, key: Key) -> Self {
        Self([(name.to_owned(), Track::from_iter([key]))].into())
    }

    pub fn toggle(&mut self, name: &str, key: Key) {
        if self.contains(name, key.beat) {
            Self::single(name, key).remove_from(&mut self.0);
        } else {
            self.add(name, [key]);
        }
    }

    /// Each key as `change` makes it, if it makes one.
    pub fn map(&self, change: impl Fn(&str, Key) -> Option<Key>) -> Self {
        let mut changed = Self::default();
        for (name, track) in &self.0 {
            changed.add(name, track.keys().iter().filter_map(|&key| change(name, key)));
        }
        changed
    }

    /// Moved in time, but with none before the start.
    pub fn shifted(&self, beats: f64) -> Self {
        let beats = beats.max(-self.first_beat().unwrap_or(0.0).max(0.0));
        self.map(|_, key| Some(Key { beat: key.beat + beats, ..key }))
    }

    /// The keys of a single track can go to any other.
    pub fn redirected(self, name: &str) -> Self {
        if self.0.len() == 1 {
            Self(self.0.into_values().map(|track| (name.to_owned(), track)).collect())
        } else {
            self
        }
    }

    /// A track goes with its last key.
    pub fn remove_from(&self, tracks: &mut Tracks) {
        for (name, chosen) in &self.0 {
            let old = tracks.remove(name).unwrap_or_default();
            let rest = Track::from_iter(old.keys().iter().copied().filter(|key| chosen.key(key.beat).is_none()));
            tracks.extend((!rest.keys().is_empty()).then(|| (name.clone(), rest)));
        }
    }

    /// They take the place of any keys at their beats.
    pub fn add_to(&self, tracks: &mut Tracks) {
        for (name, chosen) in &self.0 {
            let track = tracks.entry(name.clone()).or_default();
            *track = track.keys().iter().chain(chosen.keys()).copied().collect();
        }
    }

    /// Puts `new` in their place, both here and in `tracks`.
    pub fn replace(&mut self, new: Self, tracks: &mut Tracks) {
        self.remove_from(tracks);
        new.add_to(tracks);
        *self = new;
    }

    pub fn to_text(&self) -> String {
        self.keys().fold(format!("{HEADING}\n"), |mut text, (name, key)| {
            // Writing to a string cannot fail.
            _ = writeln!(text, "{name}\t{}\t{}\t{}", key.beat, key.value, key.easing.name());
            text
        })
    }

    pub fn from_text(text: &str) -> Option<Self> {
        let mut tracks = Tracks::new();
        for line in text.strip_prefix(HEADING)?.trim().lines() {
            let [name, beat, value, easing] = Vec::from_iter(line.split('\t')).try_into().ok()?;
            let easing = Easing::ALL.into_iter().find(|it| it.name() == easing)?;
            tracks.entry(name.into()).or_default().set(Key {
                beat: beat.parse().ok()?,
                value: value.parse().ok()?,
                easing,
            });
        }
        Some(Self(tracks).map(|_, key| Some(key)))
    }
}
