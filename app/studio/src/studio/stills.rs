//! Saves the current frame as an image, and finds names for stills and exports.

use std::path::{Path, PathBuf};

use shadepad_engine::export::Destination;
use shadepad_sketch::error::Result;
use shadepad_sketch::files::{self, built_in};

use super::panels::Panels;
use crate::dialogs::with_added_extension;
use crate::edit::first_free;
use crate::session::Session;

pub(super) fn save(mut path: PathBuf, Session { engine, notice, .. }: &mut Session) -> Result<()> {
    if path.extension().is_none() {
        path = with_added_extension(path, "png")?;
    }
    engine.sketch.protect_from(&path)?;
    let destination = Destination::single(path)?;
    destination.write(0, engine.playback.player.read_frame()?, engine.project.data().is_transparent)?;
    notice.info(format!("Saved {}", destination.path(0).display()));
    Ok(())
}

pub(super) fn choose_export(Panels { exporter, memory, viewport, .. }: &mut Panels, session: &mut Session) {
    if exporter.running().is_some() {
        session.notice.info("Another export can start when this one has ended".into());
    } else if session.engine.sketch.plan.is_some() {
        let suggestion = files::absolute(&free_path(session.path(), "mp4"));
        exporter.ask(&suggestion, &session.engine.playback, viewport.shape(), memory.last_export(session.path()));
    }
}

/// An unused path beside the sketch, or in the working folder if the sketch is built in or has been deleted.
pub(super) fn free_path(sketch: &Path, extension: &str) -> PathBuf {
    let folder = if built_in::contains(sketch) || !sketch.exists() {
        Path::new("")
    } else if sketch.is_dir() {
        sketch
    } else {
        files::folder_of(sketch)
    };
    first_free(|number| folder.join(format!("{}-{number:03}.{extension}", files::stem(sketch))))
}
