//! The compound entries of the values file, each with how it is read and how it is written.

use serde::Deserialize;
use toml_edit::{InlineTable, Value};

use super::shape::Shape;
use crate::midi::{Kind, Knob, Mode};
use crate::timeline::modulation::{Period, Source};
use crate::timeline::{Cue, Modulator};

#[derive(Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Positive(pub f64);

impl TryFrom<f64> for Positive {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        if number > 0.0 && number.is_finite() { Ok(Self(number)) } else { Err("expected a number above 0") }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Finite(pub f64);

impl TryFrom<f64> for Finite {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        if number.is_finite() { Ok(Self(number)) } else { Err("expected a finite number") }
    }
}

pub(super) fn written_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX) {
        Value::from(number as i64)
    } else {
        Value::from(number)
    }
}

/// The name that serde reads a variant by.
fn written_variant(variant: impl serde::Serialize) -> Value {
    toml::Value::try_from(variant).ok().as_ref().and_then(toml::Value::as_str).unwrap_or_default().into()
}

#[derive(Default, Deserialize)]
#[serde(try_from = "Shape")]
pub(super) struct WrittenShape(pub Shape);

impl TryFrom<Shape> for WrittenShape {
    type Error = String;

    fn try_from(shape: Shape) -> Result<Self, Self::Error> {
        if shape.ratio().into_iter().flatten().all(|side| (1..=Shape::LONGEST_SIDE).contains(&side)) {
            Ok(Self(shape))
        } else {
            Err(format!("expected a width and a height from 1 to {}", Shape::LONGEST_SIDE))
        }
    }
}

/// `None` for the automatic shape, which has no entry.
pub(super) fn written_shape(shape: Shape) -> Option<Value> {
    let key = if matches!(shape, Shape::Fixed(_)) { "fixed" } else { "ratio" };
    Some(InlineTable::from_iter([(key, Value::from_iter(shape.ratio()?.map(i64::from)))]).into())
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
    #[serde(default)]
    mode: Mode,
}

impl TryFrom<KnobEntry> for WrittenKnob {
    type Error = &'static str;

    fn try_from(KnobEntry { channel, control, note, bend, mode }: KnobEntry) -> Result<Self, Self::Error> {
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
        Ok(Self(Knob { channel, kind, mode }))
    }
}

pub(super) fn written_knob(knob: &Knob) -> Value {
    let mut table = InlineTable::new();
    match knob.kind {
        Kind::Control(number) => table.insert("control", i64::from(number).into()),
        Kind::Note(number) => table.insert("note", i64::from(number).into()),
        Kind::Bend => table.insert("bend", true.into()),
    };
    if let Some(channel) = knob.channel {
        table.insert("channel", i64::from(channel).into());
    }
    if knob.mode != Mode::default() {
        table.insert("mode", written_variant(knob.mode));
    }
    table.into()
}

#[derive(Deserialize)]
#[serde(try_from = "ModulatorEntry")]
pub(super) struct WrittenModulator(pub Modulator);

#[derive(Deserialize)]
struct ModulatorEntry {
    source: Source,
    beats: Option<Positive>,
    seconds: Option<Positive>,
    depth: Option<Finite>,
    phase: Option<Finite>,
    attack: Option<f64>,
    release: Option<f64>,
    band: Option<[f64; 2]>,
    seed: Option<u32>,
}

impl TryFrom<ModulatorEntry> for WrittenModulator {
    type Error = String;

    fn try_from(entry: ModulatorEntry) -> Result<Self, String> {
        let default = Modulator::new(entry.source);
        let period = match (entry.beats, entry.seconds) {
            (Some(_), Some(_)) => return Err("expected `beats` or `seconds`, but not both".into()),
            (Some(beats), None) => Period::Beats(beats.0),
            (None, seconds) => seconds.map_or(default.period, |seconds| Period::Seconds(seconds.0)),
        };
        let [attack, release] = [entry.attack, entry.release].map(|seconds| seconds.unwrap_or(0.0));
        if ![attack, release].iter().all(|seconds| (0.0..=Modulator::LONGEST_SMOOTHING).contains(seconds)) {
            return Err(format!(
                "expected an `attack` and a `release` from 0 to {} seconds",
                Modulator::LONGEST_SMOOTHING
            ));
        }
        let band @ [low, high] = entry.band.unwrap_or(default.band);
        if !(0.0..high).contains(&low) || high.is_infinite() {
            return Err("expected `band = [LOW, HIGH]` in hertz, with LOW below HIGH".into());
        }
        let depth = entry.depth.map_or(default.depth, |depth| depth.0);
        let phase = entry.phase.map_or(default.phase, |phase| phase.0.rem_euclid(1.0));
        let seed = entry.seed.unwrap_or(default.seed);
        Ok(Self(Modulator { source: entry.source, period, depth, phase, attack, release, band, seed }))
    }
}

pub(super) fn written_modulator(modulator: &Modulator) -> Value {
    let (default, mut table) = (Modulator::new(modulator.source), InlineTable::new());
    table.insert("source", written_variant(modulator.source));
    if !modulator.source.is_audio() || modulator.period != default.period {
        match modulator.period {
            Period::Beats(beats) => table.insert("beats", written_number(beats)),
            Period::Seconds(seconds) => table.insert("seconds", written_number(seconds)),
        };
    }
    if modulator.band != default.band {
        table.insert("band", modulator.band.into_iter().map(written_number).collect());
    }
    table.insert("depth", written_number(modulator.depth));
    let Modulator { phase, attack, release, seed, .. } = *modulator;
    for (key, number) in [("phase", phase), ("attack", attack), ("release", release), ("seed", seed.into())] {
        if number != 0.0 {
            table.insert(key, written_number(number));
        }
    }
    table.into()
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<toml::Value>")]
pub(super) struct WrittenCue(pub Cue);

impl TryFrom<Vec<toml::Value>> for WrittenCue {
    type Error = &'static str;

    fn try_from(parts: Vec<toml::Value>) -> Result<Self, Self::Error> {
        let number = |index: usize| parts.get(index)?.clone().try_into().ok().map(|Finite(number)| number);
        let fade = if parts.len() == 2 { Some(0.0) } else { number(2) };
        match (number(0), parts.get(1).and_then(toml::Value::as_str), fade) {
            (Some(beat), Some(preset), Some(fade @ 0.0..)) if parts.len() <= 3 => {
                Ok(Self(Cue { beat, preset: preset.into(), fade }))
            }
            _ => Err(r#"expected a cue: [BEAT, "PRESET"] and perhaps the beats of its fade"#),
        }
    }
}

pub(super) fn written_cue(cue: &Cue) -> Value {
    let fade = (cue.fade > 0.0).then(|| written_number(cue.fade));
    [written_number(cue.beat), cue.preset.as_str().into()].into_iter().chain(fade).collect()
}
