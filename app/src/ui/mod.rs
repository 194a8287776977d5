//! The window. Nothing outside this folder knows egui or winit.
//! `docs/architecture.md` has its modules in order.

mod bars;
mod command;
mod controls;
mod debug;
mod dialogs;
mod editor;
mod events;
mod export;
mod gallery;
mod inspector;
mod memory;
mod palette;
mod playback;
mod problems;
mod remote;
mod session;
mod sound;
mod stage;
mod studio;
mod subject;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnails;
mod timeline;
mod widgets;
mod window;

use std::path::PathBuf;

pub(crate) use window::run;

use crate::dialect::Request;
use crate::player::Start;
use crate::render::AdapterOptions;

pub(crate) struct Launch {
    pub request: Request,
    /// Of the whole window, in physical pixels.
    pub size: Option<[u32; 2]>,
    pub start: Start,
    pub graphics: AdapterOptions,
    pub shows_ui: bool,
    pub shows_gallery: bool,
    /// It plays the sketch once and exits.
    pub presents: bool,
    /// The name of a camera to turn on.
    pub webcam: Option<String>,
    /// Where the window keeps what it remembers between runs.
    pub state_folder: PathBuf,
}
