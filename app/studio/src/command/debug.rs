//! The debugger's commands.

use egui::{Key, Modifiers};

use super::{Command, Entry};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    ToggleProbe,
    ToggleOrigins,
    ToggleCost,
    /// Shows the sketch's own output again, in place of a debug view. The probe stays.
    StopPainting,
}

pub(super) fn entries() -> Vec<Entry> {
    let entry = |label, action| Entry::new("Debug", label, Command::Debug(action));
    vec![
        entry("Probe a pixel", Action::ToggleProbe).key(Modifiers::NONE, Key::F5),
        entry("Why is this pixel black?", Action::ToggleOrigins).key(Modifiers::NONE, Key::F7),
        entry("Cost map", Action::ToggleCost).key(Modifiers::NONE, Key::F8),
        entry("Back to the sketch's output", Action::StopPainting).begin_group(),
    ]
}
