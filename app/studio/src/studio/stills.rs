//! Saves the picture as it is now, and finds names for stills and exports.

use std::path::{Path, PathBuf};

use shadepad_engine::export::Destination;
use shadepad_sketch::error::Result;
use shadepad_sketch::files::{self, built_in};

use super::Studio;
use crate::edit::first_free;

impl Studio {
    pub(super) fn save_still(&mut self, mut path: PathBuf) -> Result<()> {
        if path.extension().is_none() {
            path.set_extension("png");
        }
        let destination = Destination::single(path)?;
        destination.write(
            0,
            self.playback.player.read_frame()?,
            self.session.sketch.request.overrides.saved.is_transparent,
        )?;
        self.notice.info(format!("Saved {}", destination.path(0).display()));
        Ok(())
    }

    /// Beside the sketch; for one that is built in or has been deleted, in the working folder.
    pub(super) fn free_path(&self, extension: &str) -> PathBuf {
        let sketch = &self.session.sketch.request.source.path;
        let folder = if built_in::contains(sketch) || !sketch.exists() {
            Path::new("")
        } else if sketch.is_dir() {
            sketch
        } else {
            files::folder_of(sketch)
        };
        first_free(|number| folder.join(format!("{}-{number:03}.{extension}", files::stem(sketch))))
    }
}
