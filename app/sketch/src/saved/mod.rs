//! What the user has chosen for a sketch, kept in a file beside it: values, pictures, presets, the timeline and MIDI knobs.
//!
//! The window and the user's editor may both change that file, so neither side's state ever replaces the other's.
//! Only differences travel: from the window into the file as it is now, and from the file into the window.

mod document;
mod schema;
mod timeline;
mod values_file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use self::values_file::{UnsavedValues, ValuesFile};
use crate::diff::apply_diff;
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::midi;
use crate::model::{Wiring, manifest};
use crate::request::{Request, SavedOverrides, TextureChoice};
use crate::timeline::Timeline;
use crate::values::Values;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Saved {
    pub values: Values,
    /// By pass and sampler. A choice for every pass has no pass, so it sorts first and the others override it.
    pub textures: BTreeMap<(Option<String>, String), PathBuf>,
    /// By pass and sampler.
    pub wiring: BTreeMap<(String, String), Wiring>,
    pub presets: BTreeMap<String, Values>,
    pub timeline: Timeline,
    pub midi: midi::Bindings,
    pub is_transparent: bool,
}

impl Saved {
    /// Empty if there is no such file.
    pub fn read(path: &Path, files: &mut Files) -> Result<Self> {
        if !files.exists(path) {
            return Ok(Self::default());
        }
        schema::parse(&files.source(path)?, path)
    }

    /// As a new file at `path` would have it.
    pub fn text_for(&self, path: &Path) -> Result<String> {
        document::text(path, self)
    }

    /// The text of a new file at `path` that keeps the comments and unknown keys of the one at `original`.
    pub fn text_for_copy(&self, original: &Path, path: &Path) -> Result<String> {
        document::copy(original, path, self)
    }

    /// The paths of the images, videos and audio files that it names.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.textures.values_mut().chain(&mut self.timeline.soundtrack)
    }

    pub fn preset(&self, name: &str) -> Result<&Values> {
        self.presets.get(name).ok_or_else(|| {
            Error::new(format!("there is no preset `{name}`")).suggest(name, self.presets.keys().map(String::as_str))
        })
    }

    /// Tells a request of the files and the wiring that have been chosen. Says whether that has changed it.
    pub fn inform(&self, request: &mut Request) -> bool {
        let overrides = SavedOverrides {
            textures: self.texture_choices(),
            wiring: self.wiring.clone(),
            soundtrack: self.timeline.soundtrack.clone(),
            is_transparent: self.is_transparent,
        };
        std::mem::replace(&mut request.overrides.saved, overrides) != request.overrides.saved
    }

    pub fn texture_choices(&self) -> Vec<TextureChoice> {
        let choices = self.textures.clone().into_iter();
        choices.map(|((pass, sampler), file)| TextureChoice { pass, sampler, file }).collect()
    }

    /// Makes the changes that lead from `old` to `new`.
    pub fn apply_diff(&mut self, old: &Self, new: &Self) {
        self.values.apply_diff(&old.values, &new.values);
        apply_diff(&mut self.textures, &old.textures, &new.textures);
        apply_diff(&mut self.wiring, &old.wiring, &new.wiring);
        apply_diff(&mut self.presets, &old.presets, &new.presets);
        self.timeline.apply_diff(&old.timeline, &new.timeline);
        apply_diff(&mut self.midi, &old.midi, &new.midi);
        if old.is_transparent != new.is_transparent {
            self.is_transparent = new.is_transparent;
        }
    }
}

/// `a.frag.values.toml` for a shader, and `shadepad.values.toml` for a folder or its manifest.
pub fn path_for(request: &Request) -> PathBuf {
    let is_folder = files::is_folder(&request.source.path);
    let mut path = if is_folder { request.source.path.join(manifest::FILE_NAME) } else { request.source.path.clone() };
    if files::extension(&path) == "toml" {
        path.set_extension("");
    } else if let Some(project) = &request.source.project {
        path.add_extension(&*urlencoding::encode(project));
    }
    path.with_added_extension(manifest::VALUES_EXTENSION)
}

/// The folder that holds a sketch and its values file. What lies outside it is shared only if the sketch uses it.
pub struct Home {
    /// Its identity.
    pub folder: PathBuf,
    /// The identity of what was opened, which may be a link that leads elsewhere.
    sketch: PathBuf,
}

impl Home {
    pub fn of(request: &Request) -> Self {
        Self::around(&path_for(request), &request.source.path)
    }

    /// For a sketch that may have been deleted, so that the disk no longer tells whether it was a folder.
    pub fn around(values_file: &Path, sketch: &Path) -> Self {
        Self { folder: files::identity(&files::folder_of(values_file).join(".")), sketch: files::identity(sketch) }
    }

    /// Whether a file really lies outside, whatever links lead to it.
    pub fn excludes(&self, file: &Path) -> bool {
        let file = files::identity(file);
        !file.starts_with(&self.folder) && file != self.sketch
    }
}
