//! The sketches of a folder, which a performance steps through in the order of their names.

use std::path::{Path, PathBuf};

use shadepad_engine::Engine;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files;
use shadepad_sketch::listing::{self, Entry};
use shadepad_sketch::model::manifest;

pub(super) struct SetList {
    pub folder: PathBuf,
    /// Never empty.
    pub entries: Vec<Entry>,
    /// The open sketch's path when it was last looked for among the entries, and its index there.
    open: Option<(PathBuf, Option<usize>)>,
}

impl SetList {
    pub(super) fn of_folder(folder: &Path) -> Result<Self> {
        let folder = files::identity(folder);
        let mut entries = if folder.is_dir() { listing::list(&folder)? } else { Vec::new() };
        entries.retain(|entry| !entry.is_collection);
        if entries.is_empty() {
            return Err(
                Error::in_file(&folder, "has no sketches to step through").hint("choose a set in the Live menu")
            );
        }
        Ok(Self { folder, entries, open: None })
    }

    /// The set that a sketch lies in.
    pub(super) fn around(sketch: &Path) -> Result<Self> {
        Self::of_folder(files::folder_of(&as_listed(sketch)))
    }

    /// The index of the open sketch, if that is in the set.
    pub(super) fn current(&self) -> Option<usize> {
        self.open.as_ref()?.1
    }

    /// The set goes round. From a sketch that is not in it, a step leads to its first or its last.
    pub(super) fn step(&self, from: Option<usize>, is_forwards: bool) -> usize {
        let count = self.entries.len();
        match from {
            Some(index) => (index + if is_forwards { 1 } else { count - 1 }) % count,
            None if is_forwards => 0,
            None => count - 1,
        }
    }

    /// When another sketch is opened, this builds the next one in the set ahead of time.
    pub(super) fn update(&mut self, engine: &mut Engine) -> Result<()> {
        let path = &engine.sketch.request.source.path;
        if self.open.as_ref().is_some_and(|(known, _)| known == path) {
            return Ok(());
        }
        let listed = as_listed(path);
        let index = self.entries.iter().position(|entry| entry.path == listed || entry.path == *path);
        self.open = Some((path.clone(), index));
        engine.build_ahead(self.entries[self.step(index, true)].source())
    }
}

/// A sketch folder is listed by its own path, and not by its manifest's.
fn as_listed(sketch: &Path) -> PathBuf {
    let path = files::identity(sketch);
    if path.ends_with(manifest::FILE_NAME) { files::folder_of(&path).into() } else { path }
}
