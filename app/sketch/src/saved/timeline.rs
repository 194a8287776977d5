//! The timeline and the MIDI knobs in the values file. docs/demos.md shows how they are written.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::Path;

use serde::Deserialize;
use toml_edit::{Array, InlineTable, Value};

use super::document::{Document, written_number, written_path};
use crate::diff::changes;
use crate::error::Result;
use crate::files;
use crate::midi::{Bindings, Kind, Knob};
use crate::timeline::{Easing, Key, Tempo, Timeline, Track};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Written {
    bpm: Option<Positive>,
    rows_per_beat: Option<NonZeroU32>,
    length: Option<Positive>,
    soundtrack: Option<String>,
    tracks: BTreeMap<String, Vec<WrittenKey>>,
    scenes: BTreeMap<String, Vec<Span>>,
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Positive(f64);

impl TryFrom<f64> for Positive {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (number > 0.0 && number.is_finite()).then_some(Self(number)).ok_or("expected a number above 0")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<toml::Value>")]
struct WrittenKey(Key);

impl TryFrom<Vec<toml::Value>> for WrittenKey {
    type Error = &'static str;

    fn try_from(parts: Vec<toml::Value>) -> Result<Self, Self::Error> {
        let number = |at: usize| {
            let part = parts.get(at)?;
            part.as_float()
                .or(part.as_integer().map(|it| it as f64))
                .or(part.as_bool().map(f64::from))
                .filter(|it| it.is_finite())
        };
        let named = |name: &toml::Value| {
            Easing::ALL.into_iter().find(|it| name.as_str().is_some_and(|name| name.eq_ignore_ascii_case(it.name())))
        };
        let easing = parts.get(2).map_or(Some(Easing::default()), named).filter(|_| parts.len() <= 3);
        let key = || Some(Key { beat: number(0)?, value: number(1)?, easing: easing? });
        key().map(Self).ok_or(r#"expected a key: [BEAT, VALUE] and perhaps "step", "linear", "smooth" or "ramp""#)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "[f64; 2]")]
struct Span([f64; 2]);

impl TryFrom<[f64; 2]> for Span {
    type Error = &'static str;

    fn try_from([from, to]: [f64; 2]) -> Result<Self, Self::Error> {
        (from < to && (to - from).is_finite())
            .then_some(Self([from, to]))
            .ok_or("expected [FROM, TO] in beats, with FROM below TO")
    }
}

impl Written {
    pub(super) fn read(self, folder: &Path) -> Timeline {
        let usual = Tempo::default();
        let bpm = self.bpm.map_or(usual.bpm, |it| it.0);
        Timeline {
            tempo: Tempo { bpm, rows_per_beat: self.rows_per_beat.map_or(usual.rows_per_beat, u32::from) },
            length: self.length.map(|it| it.0),
            soundtrack: self.soundtrack.map(|file| files::resolve(folder, &file)),
            tracks: self
                .tracks
                .into_iter()
                .map(|(name, keys)| (name, keys.into_iter().map(|it| it.0).collect()))
                .collect(),
            scenes: self
                .scenes
                .into_iter()
                .map(|(name, spans)| (name, spans.into_iter().map(|it| it.0).collect()))
                .collect(),
        }
    }
}

#[derive(Deserialize)]
#[serde(try_from = "KnobEntry")]
pub(super) struct WrittenKnob(pub Knob);

#[derive(Deserialize)]
struct KnobEntry {
    channel: Option<u8>,
    control: Option<u8>,
    note: Option<u8>,
    #[serde(default)]
    bend: bool,
}

impl TryFrom<KnobEntry> for WrittenKnob {
    type Error = &'static str;

    fn try_from(KnobEntry { channel, control, note, bend }: KnobEntry) -> Result<Self, Self::Error> {
        let kind = match (channel.unwrap_or(1), control, note, bend) {
            (1..=16, Some(number @ ..128), None, false) => Kind::Control(number),
            (1..=16, None, Some(number @ ..128), false) => Kind::Note(number),
            (1..=16, None, None, true) => Kind::Bend,
            _ => {
                return Err(
                    "expected a `control` or a `note` up to 127, or `bend = true`, and perhaps a `channel` from 1 to 16",
                );
            }
        };
        Ok(Self(Knob { channel, kind }))
    }
}

impl Document {
    pub(super) fn change_timeline(&mut self, old: &Timeline, new: &Timeline, folder: &Path) -> Result<()> {
        let soundtrack = new.soundtrack.as_ref().map(|file| written_path(file, folder)).transpose()?;
        let rows = Value::from(i64::from(new.tempo.rows_per_beat));
        for (key, is_changed, value) in [
            ("soundtrack", old.soundtrack != new.soundtrack, soundtrack),
            ("bpm", old.tempo.bpm != new.tempo.bpm, Some(written_number(new.tempo.bpm))),
            ("rows_per_beat", old.tempo.rows_per_beat != new.tempo.rows_per_beat, Some(rows)),
            ("length", old.length != new.length, new.length.map(written_number)),
        ] {
            if is_changed {
                self.put(&["timeline"], key, value);
            }
        }
        for (name, spans) in changes(&old.scenes, &new.scenes) {
            let span = |span: &[f64; 2]| Value::from_iter(span.map(written_number));
            self.put(&["timeline", "scenes"], name, spans.map(|spans| spans.iter().map(span).collect()));
        }
        for (name, track) in changes(&old.tracks, &new.tracks) {
            self.put(&["timeline", "tracks"], name, track.map(written_track));
        }
        Ok(())
    }

    pub(super) fn change_knobs(&mut self, old: &Bindings, new: &Bindings) {
        let written = |knob: &Knob| {
            let number = |number: u8| Value::from(i64::from(number));
            let kind = match knob.kind {
                Kind::Control(it) => ("control", number(it)),
                Kind::Note(it) => ("note", number(it)),
                Kind::Bend => ("bend", true.into()),
            };
            InlineTable::from_iter([kind].into_iter().chain(knob.channel.map(|it| ("channel", number(it))))).into()
        };
        changes(old, new).for_each(|(name, knob)| self.put(&["midi"], name, knob.map(written)));
    }

    fn put(&mut self, place: &[&str], key: &str, value: Option<Value>) {
        match value {
            Some(value) => self.set(place, key, value),
            None => self.remove(place, key),
        }
    }
}

/// A key to a line, so that a change to one is a change of one line.
fn written_track(track: &Track) -> Value {
    let mut keys = Array::new();
    for key in track.keys() {
        let parts = [written_number(key.beat), written_number(key.value), key.easing.name().into()];
        keys.push_formatted(Value::from_iter(parts).decorated("\n    ", ""));
    }
    keys.set_trailing_comma(true);
    keys.set_trailing("\n");
    keys.into()
}
