//! What the window remembers between runs: its place, its panels and the sketches that were open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::project::Shape;

use super::{devices, editor, explore, export, inspector, live, timeline};

const FORMAT: u32 = 1;
const FILE_NAME: &str = "window.toml";
const MAX_RECENT: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Remembered {
    format: u32,
    /// The sketches that were opened, with the latest first.
    pub recent: Vec<PathBuf>,
    pub window: Placement,
    pub inspector: inspector::Layout,
    pub editor: editor::Layout,
    pub timeline: timeline::Layout,
    pub explore: explore::Options,
    pub volume: devices::Volume,
    pub audio_input: devices::audio_input::Options,
    pub live: live::Options,
    /// The name of the camera that was chosen.
    pub webcam: Option<String>,
    /// The shape of sketches that have none of their own.
    pub shape: Shape,
    /// For those of the recent sketches that have been exported.
    exports: BTreeMap<PathBuf, export::Choices>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Placement {
    /// In logical pixels.
    pub size: Option<[u32; 2]>,
    /// In physical pixels. Wayland does not report it.
    pub position: Option<[i32; 2]>,
    pub maximised: bool,
}

pub(crate) struct Memory {
    pub now: Remembered,
    stored: Remembered,
    /// `None` if the file is to be left as it is.
    path: Option<PathBuf>,
}

impl Memory {
    /// A file that cannot be understood is a warning, and the window starts as new.
    pub(crate) fn load(folder: &Path) -> Self {
        let path = folder.join(FILE_NAME);
        let stored = read(&path).map_err(|error| print_diagnostics(&[error.into_warning()])).ok();
        let path = stored.is_some().then_some(path);
        let stored = stored.unwrap_or_default();
        Self { now: stored.clone(), stored, path }
    }

    pub(crate) fn note_opened(&mut self, sketch: &Path) {
        // Another window may have added to the list.
        if let Some(Ok(stored)) = self.path.as_deref().map(read) {
            self.now.recent = stored.recent;
        }
        let Some(sketch) = sketch.canonicalize().ok().filter(|path| path.to_str().is_some()) else { return };
        self.now.recent.retain(|other| *other != sketch);
        self.now.recent.insert(0, sketch);
        self.now.recent.truncate(MAX_RECENT);
        self.now.exports.retain(|sketch, _| self.now.recent.contains(sketch));
    }

    pub(crate) fn note_export(&mut self, sketch: &Path, choices: export::Choices) {
        if let Some(sketch) = sketch.canonicalize().ok().filter(|sketch| self.now.recent.contains(sketch)) {
            self.now.exports.insert(sketch, choices);
        }
    }

    pub(crate) fn last_export(&self, sketch: &Path) -> Option<export::Choices> {
        self.now.exports.get(&sketch.canonicalize().ok()?).copied()
    }

    /// Saves any change but one of the window's position, which changes many times a second while it is dragged.
    pub(crate) fn save_panels(&mut self) {
        if self.now != (Remembered { window: self.now.window, ..self.stored.clone() }) {
            self.save();
        }
    }

    /// Writes the file if anything has changed. After a failure, which is only a warning, it is not tried again.
    pub(crate) fn save(&mut self) {
        let (Some(path), true) = (&self.path, self.now != self.stored) else { return };
        self.now.format = FORMAT;
        let text = toml::to_string(&self.now).map_err(|error| Error::in_file(path, error));
        if let Err(error) = text.and_then(|text| files::write(path, text.as_bytes())) {
            print_diagnostics(&[error.into_warning()]);
            self.path = None;
        }
        self.stored = self.now.clone();
    }
}

fn read(path: &Path) -> Result<Remembered> {
    if !path.exists() {
        return Ok(Remembered::default());
    }
    let text = Files::default().source(path)?.text;
    let remembered: Remembered = toml::from_str(&text).map_err(|error| Error::in_file(path, error.message()))?;
    if remembered.format > FORMAT {
        return Err(Error::in_file(path, "was written by a newer shadepad"));
    }
    Ok(remembered)
}
