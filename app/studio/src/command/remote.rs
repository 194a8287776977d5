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
    /// Binds the next knob that moves; `None` stops waiting for one.
    Learn(Option<Learner>),
}

/// What a MIDI knob or key can be bound to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Learner {
    /// The number that has this track name.
    Track(String),
    Preset(String),
    /// A step through the set.
    Step {
        is_forwards: bool,
    },
}

impl std::fmt::Display for Learner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Track(name) | Self::Preset(name) => name,
            Self::Step { is_forwards: true } => "the next sketch",
            Self::Step { is_forwards: false } => "the previous sketch",
        })
    }
}
