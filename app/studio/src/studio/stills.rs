//! Saves the current frame as an image, and opens the export dialog.

use std::path::PathBuf;

use shadepad_engine::export::Destination;
use shadepad_sketch::error::Result;

use super::panels::Panels;
use crate::dialogs::with_added_extension;
use crate::export::NumberedNames;
use crate::session::Session;

pub(super) fn names(session: &Session) -> NumberedNames {
    NumberedNames::of(session.path(), session.engine.shown_look().steady_preset())
}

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
        exporter.ask(names(session), &session.engine.playback, viewport.shape(), memory.last_export(session.path()));
    }
}
