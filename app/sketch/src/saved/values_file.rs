//! Keeps the window's choices and the values file in step.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shaderc_core::Source;

use super::{Saved, document, schema};
use crate::error::Result;
use crate::files::{self, Files, built_in};
use crate::values::Values;

/// Changes that could not be saved, as a draft keeps them: the texts of a values file before and after.
#[derive(Clone, Debug, Hash, Deserialize, Serialize)]
pub struct UnsavedValues {
    base: String,
    text: String,
}

pub struct ValuesFile {
    pub path: PathBuf,
    /// What the window has. It works on from here even if nothing can be saved.
    pub live: Saved,
    /// `live` without the changes that are still to be saved.
    settled: Saved,
    /// What the file is known to hold. `None` until it could be read.
    stored: Option<Saved>,
}

impl ValuesFile {
    /// It is empty until it is refreshed.
    pub fn new(path: PathBuf) -> Self {
        Self { path, live: Saved::default(), settled: Saved::default(), stored: None }
    }

    /// Takes in what others have changed in the file, and makes the same changes in `playing`.
    pub fn refresh(&mut self, playing: &mut Values) -> Result<()> {
        // A file that has gone with its folder has not been emptied.
        if !built_in::contains(&self.path) && files::require_folder(&self.path).is_err() {
            return Ok(());
        }
        let fresh = Saved::read(&self.path, &mut Files::default())?;
        // The changes that were made while the file could not be read are newer than all that it holds.
        let newer = self.stored.is_none().then(|| (self.settled.clone(), self.live.clone()));
        let stored = self.stored.take().unwrap_or_default();
        playing.apply_diff(&stored.values, &fresh.values);
        self.live.apply_diff(&stored, &fresh);
        self.settled.apply_diff(&stored, &fresh);
        if let Some((before, after)) = newer {
            playing.apply_diff(&before.values, &after.values);
            self.live.apply_diff(&before, &after);
        }
        self.stored = Some(fresh);
        Ok(())
    }

    /// Takes values that are not to be saved unless they change, such as those from the command line. Changes from a
    /// draft stay unsaved, and override them.
    pub fn assume(&mut self, playing: &mut Values) {
        playing.apply_diff(&self.settled.values, &self.live.values);
        self.settled.values.apply_diff(&self.live.values, playing);
        self.live.values = playing.clone();
    }

    /// If it fails, the next attempt has these changes too.
    pub fn save(&mut self) -> Result<()> {
        if self.live != self.settled {
            document::update(&self.path, &self.settled, &self.live)?;
            self.stored.get_or_insert_default().apply_diff(&self.settled, &self.live);
            self.settled = self.live.clone();
        }
        Ok(())
    }

    /// The changes that are still to be saved, if there are any.
    pub fn unsaved(&self) -> Option<UnsavedValues> {
        if self.live == self.settled {
            return None;
        }
        Some(UnsavedValues {
            base: self.settled.text_for(&self.path).ok()?,
            text: self.live.text_for(&self.path).ok()?,
        })
    }

    /// Makes the changes of a draft again, over whatever the file holds now.
    pub fn restore(&mut self, UnsavedValues { base, text }: UnsavedValues) -> Result<()> {
        let parse = |text| schema::parse(&Source::new("the draft", text), &self.path);
        self.live.apply_diff(&parse(base)?, &parse(text)?);
        Ok(())
    }

    /// Takes back the changes that are still to be saved.
    pub fn discard(&mut self, playing: &mut Values) {
        playing.apply_diff(&self.live.values, &self.settled.values);
        self.live = self.settled.clone();
    }

    /// Goes on with the same file at another `path`. `moved` says where each file that it names is now.
    pub fn move_to(&mut self, path: PathBuf, moved: impl Fn(&Path) -> PathBuf) {
        self.path = path;
        for saved in [&mut self.live, &mut self.settled].into_iter().chain(&mut self.stored) {
            for path in saved.paths_mut() {
                *path = moved(path);
            }
        }
    }
}
