//! The values file as it is written. Unknown keys are passed over, as they may be a later release's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use shaderc_core::Source;

use super::{Saved, timeline};
use crate::error::Result;
use crate::files;
use crate::model::Wiring;
use crate::model::manifest::{self, Numbers};
use crate::values::{Setting, Values};

type Images = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    transparent: bool,
    values: BTreeMap<String, Numbers>,
    textures: Images,
    passes: BTreeMap<String, Pass>,
    presets: BTreeMap<String, Preset>,
    timeline: timeline::Written,
    midi: BTreeMap<String, timeline::WrittenKnob>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pass {
    textures: Images,
    wiring: BTreeMap<String, Wiring>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Preset {
    values: BTreeMap<String, Numbers>,
}

pub(super) fn parse(source: &Source, path: &Path) -> Result<Saved> {
    if source.text.trim().is_empty() {
        return Ok(Saved::default());
    }
    let file: File = manifest::parse(source, "the values file")?;
    let folder = &folder(path);
    let wiring = file.passes.iter().flat_map(|(name, pass)| {
        pass.wiring.iter().map(|(sampler, wiring)| ((name.clone(), sampler.clone()), wiring.clone()))
    });
    let wiring = wiring.collect();
    let passes = file.passes.into_iter().map(|(name, pass)| (Some(name), pass.textures));
    let textures = passes.chain([(None, file.textures)]).flat_map(|(pass, images)| {
        images.into_iter().map(move |(sampler, file)| ((pass.clone(), sampler), files::resolve(folder, &file)))
    });
    Ok(Saved {
        values: values(file.values),
        textures: textures.collect(),
        wiring,
        presets: file.presets.into_iter().map(|(name, preset)| (name, values(preset.values))).collect(),
        timeline: file.timeline.read(folder),
        midi: file.midi.into_iter().map(|(name, knob)| (name, knob.0)).collect(),
        is_transparent: file.transparent,
    })
}

/// Where the paths in the file start from.
pub(super) fn folder(path: &Path) -> PathBuf {
    files::folder_of(&files::absolute(path)).into()
}

fn values(entries: BTreeMap<String, Numbers>) -> Values {
    entries.into_iter().map(|(name, Numbers(numbers))| (name, Setting::from(numbers))).collect()
}
