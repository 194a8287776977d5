//! The window. Nothing outside this folder knows egui or winit.
//!
//! [`event_loop`] and [`window`] join the window system. [`studio`] lays out the panels and carries out the commands
//! that they push. It needs no window, which is how the tests drive it.

mod bars;
mod command;
mod debug;
mod dialogs;
mod editor;
mod event_loop;
mod export;
mod gallery;
mod icons;
mod inspector;
mod keys;
mod mail;
mod memory;
mod palette;
mod presentation;
mod problems;
mod remote;
mod session;
mod sound;
mod stage;
mod studio;
mod surface;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnails;
mod timeline;
mod tweaks;
mod undo;
mod widgets;
mod window;

use std::path::PathBuf;

pub(crate) use event_loop::run;

use crate::dialect::Request;
use crate::player::Start;
use crate::render::Choice;

pub(crate) struct Launch {
    pub request: Request,
    /// Of the whole window, in physical pixels.
    pub size: Option<[u32; 2]>,
    pub start: Start,
    pub graphics: Choice,
    pub shows_ui: bool,
    pub shows_gallery: bool,
    /// It plays the sketch once and exits.
    pub presents: bool,
    /// Where the window keeps what it remembers between runs.
    pub state_folder: PathBuf,
}
