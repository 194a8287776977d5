//! shadepad's window: the panels, the code editor, audio devices, MIDI, OSC and GNU Rocket.
//!
//! No other crate knows egui or winit. `docs/contributing/architecture.md` lists the modules in order.

#[cfg_attr(not(feature = "devices"), path = "no_audio_devices.rs")]
mod audio_devices;
mod bars;
mod browser;
mod built_in_previews;
mod command;
pub mod controllers;
mod controls;
mod debug;
mod devices;
mod dialogs;
mod edit;
mod editor;
mod events;
mod explore;
mod export;
mod gallery;
pub mod handover;
mod inspector;
mod live;
mod memory;
mod palette;
mod passes;
mod problems;
pub mod program;
mod remote;
mod session;
pub mod settings;
#[cfg(unix)]
pub mod signals;
mod studio;
#[cfg(test)]
mod tests;
mod texture_ref;
mod theme;
mod thumbnails;
mod timeline;
mod viewport;
mod widgets;
mod window;

use std::path::PathBuf;

use shadepad_engine::player::Start;
use shadepad_engine::render::AdapterOptions;
use shadepad_sketch::request::Request;

pub use self::remote::RemoteOptions;
pub use self::window::run;

/// What the command line asks of the window.
pub struct Launch {
    pub request: Request,
    /// The size of the whole window, in physical pixels.
    pub size: Option<[u32; 2]>,
    pub start: Start,
    pub remote: RemoteOptions,
    pub graphics: AdapterOptions,
    pub shows_ui: bool,
    pub shows_gallery: bool,
    /// Play the sketch once, full screen, and exit.
    pub presents: bool,
    pub opens_output: bool,
    /// The memory that a simulation may use for rewinding.
    pub rewind_bytes: u64,
    /// The name of a camera to turn on.
    pub webcam: Option<String>,
    /// Whether to turn on the microphone.
    pub microphone: bool,
    /// Where the window keeps what it remembers between runs.
    pub state_folder: PathBuf,
    /// The `shadepad` program, which is run to render the thumbnails of sketches. Without it there are none.
    pub program: Option<PathBuf>,
}
