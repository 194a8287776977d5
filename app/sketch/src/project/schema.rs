//! Reads the values file. Unknown keys are ignored, as they may be a later release's.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use shaderc_core::Source;
use toml::Spanned;

use super::data::ProjectData;
use super::entries::{Finite, Positive, WrittenCue, WrittenKnob, WrittenModulator, WrittenShape};
use super::preset::Preset;
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::model::manifest::{self, Numbers};
use crate::model::{StepRate, Wiring};
use crate::places::place;
use crate::timeline::take_text::{self, LineError};
use crate::timeline::{Easing, Keyframe, Modulation, Span, Take, Tempo, Timeline};
use crate::values::{Setting, Values};

/// Reads the values file at `path`. The data is empty if there is no such file.
pub fn read(path: &Path, files: &mut Files) -> Result<ProjectData> {
    if !files.exists(path) {
        return Ok(ProjectData::default());
    }
    parse(&files.source(path)?, path)
}

pub(super) fn parse(source: &Source, path: &Path) -> Result<ProjectData> {
    if source.text.trim().is_empty() {
        return Ok(ProjectData::default());
    }
    let file: File = manifest::parse(source, "the values file")?;
    let folder = &base_folder(path);
    let mut data = ProjectData {
        values: values(file.values),
        presets: file.presets.into_iter().map(|(name, preset)| (name, preset.into())).collect(),
        opening: file.opening.map(Preset::from),
        timeline: Timeline { modulation: modulation(file.modulation), ..file.timeline.into_timeline(folder) },
        midi: file.midi.into_iter().map(|(name, knob)| (name, knob.0)).collect(),
        is_transparent: file.transparent,
        shape: file.shape.0,
        adjustments: values(file.adjustments),
        locked: file.locked,
        ..ProjectData::default()
    };
    match file.take.map(|take| read_take(source, &take)).transpose() {
        Ok(take) => data.timeline.take = take.unwrap_or_default(),
        Err(error) => data.take_error = Some(error.into()),
    }
    for (sampler, path) in file.textures {
        data.textures.insert((None, sampler), files::resolve(folder, &path));
    }
    for (name, pass) in file.passes {
        for (sampler, path) in pass.textures {
            data.textures.insert((Some(name.clone()), sampler), files::resolve(folder, &path));
        }
        for (sampler, wiring) in pass.wiring {
            data.wiring.insert((name.clone(), sampler), wiring);
        }
    }
    Ok(data)
}

/// A take has a format number of its own, so that a later release can change it and leave the rest readable.
fn read_take(source: &Source, take: &Spanned<toml::Value>) -> Result<Take> {
    let error = |message: String, bytes| Error::new(message).at(place(source, bytes));
    let (format, steps) = (take.get_ref().get("format"), take.get_ref().get("steps"));
    let steps = match (format.and_then(toml::Value::as_integer), steps.and_then(toml::Value::as_str)) {
        (Some(take_text::FORMAT), Some(steps)) => steps,
        (Some(take_text::FORMAT) | None, _) => {
            return Err(error("the take is damaged: it needs a `format` and `steps`".into(), take.span()));
        }
        (Some(other), _) => {
            let message = format!("this shadepad reads takes of format {}, not {other}", take_text::FORMAT);
            return Err(error(message, take.span()));
        }
    };
    take_text::read(steps).map_err(|LineError { line, message }| {
        let before = steps.split_inclusive('\n').take(line).map(str::len).sum::<usize>();
        let start = source.text.find(steps).map(|start| start + before);
        let length = steps.lines().nth(line).map_or(0, str::len);
        error(format!("the take is damaged: {message}"), start.map_or(take.span(), |start| start..start + length))
    })
}

/// The folder that the paths in the values file at `path` are relative to.
pub(super) fn base_folder(path: &Path) -> PathBuf {
    files::folder_of(&files::absolute(path)).into()
}

fn values(entries: BTreeMap<String, WrittenValue>) -> Values {
    entries.into_iter().map(|(name, value)| (name, value.0)).collect()
}

#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
struct WrittenValue(Setting);

/// A value that is written again, as after an undo, keeps its `true` or `false`.
impl TryFrom<toml::Value> for WrittenValue {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let is_boolean = value.get(0).unwrap_or(&value).is_bool();
        let mut setting = Setting::from(Numbers::try_from(value)?.0);
        setting.is_boolean = is_boolean;
        Ok(Self(setting))
    }
}

fn modulation(entries: BTreeMap<String, WrittenModulator>) -> Modulation {
    entries.into_iter().map(|(name, modulator)| (name, modulator.0)).collect()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    transparent: bool,
    shape: WrittenShape,
    adjustments: BTreeMap<String, WrittenValue>,
    locked: BTreeSet<String>,
    values: BTreeMap<String, WrittenValue>,
    textures: BTreeMap<String, String>,
    passes: BTreeMap<String, Pass>,
    modulation: BTreeMap<String, WrittenModulator>,
    presets: BTreeMap<String, WrittenPreset>,
    opening: Option<WrittenPreset>,
    timeline: WrittenTimeline,
    take: Option<Spanned<toml::Value>>,
    midi: BTreeMap<String, WrittenKnob>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pass {
    textures: BTreeMap<String, String>,
    wiring: BTreeMap<String, Wiring>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenPreset {
    values: BTreeMap<String, WrittenValue>,
    modulation: BTreeMap<String, WrittenModulator>,
    midi: Option<WrittenKnob>,
    #[serde(flatten)]
    unknown: BTreeMap<String, toml::Value>,
}

impl From<WrittenPreset> for Preset {
    fn from(preset: WrittenPreset) -> Self {
        let knob = preset.midi.map(|knob| knob.0);
        let unknown = preset.unknown.into_iter().map(|(key, value)| (key, value.to_string())).collect();
        Self { values: values(preset.values), modulation: modulation(preset.modulation), knob, unknown }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WrittenTimeline {
    bpm: Option<Positive>,
    first_beat: Option<Finite>,
    rows_per_beat: Option<NonZeroU32>,
    length: Option<Positive>,
    soundtrack: Option<String>,
    step_rate: Option<StepRate>,
    cues: Vec<WrittenCue>,
    tracks: BTreeMap<String, Vec<WrittenKeyframe>>,
    scenes: BTreeMap<String, Vec<WrittenSpan>>,
}

impl WrittenTimeline {
    fn into_timeline(self, folder: &Path) -> Timeline {
        let default = Tempo::default();
        let mut timeline = Timeline {
            tempo: Tempo {
                bpm: self.bpm.map_or(default.bpm, |bpm| bpm.0),
                first_beat: self.first_beat.map_or(default.first_beat, |time| time.0),
                rows_per_beat: self.rows_per_beat.map_or(default.rows_per_beat, u32::from),
            },
            length: self.length.map(|length| length.0),
            soundtrack: self.soundtrack.map(|file| files::resolve(folder, &file)),
            step_rate: self.step_rate,
            cues: self.cues.into_iter().map(|cue| cue.0).collect(),
            ..Timeline::default()
        };
        for (name, keyframes) in self.tracks {
            timeline.tracks.insert(name, keyframes.into_iter().map(|keyframe| keyframe.0).collect());
        }
        for (pass, spans) in self.scenes {
            timeline.scenes.insert(pass, spans.into_iter().map(|span| span.0).collect());
        }
        timeline
    }
}

/// The last part of a keyframe that stands for a cue.
pub(super) const CUE_MARK: &str = "cue";

#[derive(Deserialize)]
#[serde(try_from = "Vec<toml::Value>")]
struct WrittenKeyframe(Keyframe);

impl TryFrom<Vec<toml::Value>> for WrittenKeyframe {
    type Error = &'static str;

    fn try_from(parts: Vec<toml::Value>) -> Result<Self, Self::Error> {
        let expected = concat!(
            r#"expected a keyframe: [BEAT, VALUE] and perhaps "step", "linear", "smooth", "ramp", "#,
            r#""ease-in", "ease-out" or "spline""#
        );
        parse_keyframe(&parts).map(Self).ok_or(expected)
    }
}

fn parse_keyframe(parts: &[toml::Value]) -> Option<Keyframe> {
    let number = |part: &toml::Value| match *part {
        toml::Value::Float(number) if number.is_finite() => Some(number),
        toml::Value::Integer(number) => Some(number as f64),
        toml::Value::Boolean(flag) => Some(f64::from(flag)),
        _ => None,
    };
    let is_cued = parts.last()?.as_str() == Some(CUE_MARK);
    let (easing, slope) = match &parts[..parts.len() - usize::from(is_cued)] {
        [_, _] => (Easing::default(), None),
        [_, _, toml::Value::String(name)] => (Easing::named(name)?, None),
        [_, _, toml::Value::String(name), slope] => (Easing::named(name)?, Some(number(slope)?)),
        _ => return None,
    };
    Some(Keyframe { beat: number(&parts[0])?, value: number(&parts[1])?, easing, slope, is_cued })
}

#[derive(Deserialize)]
#[serde(try_from = "[f64; 2]")]
struct WrittenSpan(Span);

impl TryFrom<[f64; 2]> for WrittenSpan {
    type Error = &'static str;

    fn try_from([from, to]: [f64; 2]) -> Result<Self, Self::Error> {
        if from < to && (to - from).is_finite() {
            Ok(Self([from, to]))
        } else {
            Err("expected [FROM, TO] in beats, with FROM below TO")
        }
    }
}
