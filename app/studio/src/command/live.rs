//! The commands for performing: the output window, cues and the tempo.

use std::path::PathBuf;

use shadepad_sketch::midi::Knob;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    ToggleOutput,
    ToggleFullScreen,
    ToggleCode,
    ToggleBlackout,
    ToggleFreeze,
    ToggleHold,
    /// Changes to a preset or a sketch, with the timing and the fade that the user has chosen for cues.
    Cue(Target),
    /// Opens the sketch whose cue is due.
    Switch(PathBuf),
    ChooseSet,
    /// Makes the sketches of a folder the set.
    UseSet(PathBuf),
    /// Binds a MIDI key to a step through the set, or unbinds it.
    BindStep {
        is_forwards: bool,
        knob: Option<Knob>,
    },
    Tap,
    /// Moves the beats later by so many seconds.
    Nudge(f64),
    ToggleMidiClock,
    /// Goes back to the tempo that is saved with the sketch.
    DropLiveTempo,
    /// Estimates the soundtrack's tempo, and offers it.
    FindTempo,
}

impl Action {
    /// The seconds of one nudge.
    pub(crate) const NUDGE: f64 = 0.01;
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Preset(Choice),
    Sketch(Choice),
    Step { is_forwards: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Choice {
    Named(String),
    /// Counted from 1, in the order of the list.
    Numbered(usize),
}

impl Choice {
    /// The index among `names`. A name matches in any letter case, unless one matches exactly.
    pub(crate) fn find(&self, names: &[&str]) -> Option<usize> {
        match self {
            Self::Named(wanted) => (names.iter().position(|name| name == wanted))
                .or_else(|| names.iter().position(|name| name.to_lowercase() == wanted.trim().to_lowercase())),
            Self::Numbered(number) => number.checked_sub(1).filter(|&index| index < names.len()),
        }
    }
}

impl std::fmt::Display for Choice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Named(name) => write!(f, "`{name}`"),
            Self::Numbered(number) => write!(f, "number {number}"),
        }
    }
}
