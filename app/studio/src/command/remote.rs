//! The commands for GNU Rocket, OSC and MIDI.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    /// Asks for the editor's address.
    ConnectRocket,
    DisconnectRocket,
    /// Stores the tracks that Rocket has with the sketch.
    KeepRocket,
    ChooseImport,
    Import(PathBuf),
    ChooseExport,
    Export(PathBuf),
    /// Asks for the port, or stops listening.
    ToggleOsc,
    /// Binds the next knob that moves to this track's number; `None` stops waiting for one.
    Learn(Option<String>),
}
