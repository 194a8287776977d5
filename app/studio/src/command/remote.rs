//! The commands for GNU Rocket, OSC and MIDI.

use std::path::PathBuf;

use super::{Command, Entry};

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

pub(super) fn entries() -> [Entry; 6] {
    let entry = |menu, label, action| Entry::new(menu, label, Command::Remote(action));
    [
        entry("Inputs", "Listen for OSC…", Action::ToggleOsc).begin_group(),
        entry("Inputs", "Connect to GNU Rocket…", Action::ConnectRocket).begin_group(),
        entry("Inputs", "Keep Rocket's tracks", Action::KeepRocket),
        entry("Inputs", "Disconnect from Rocket", Action::DisconnectRocket),
        entry("Demo", "Import a .rocket file…", Action::ChooseImport).begin_group(),
        entry("Demo", "Export a .rocket file…", Action::ChooseExport),
    ]
}
