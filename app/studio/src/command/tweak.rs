//! What the user can do to the values.

use egui::Key;

use super::{CTRL, CTRL_SHIFT, Command, Entry};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tweak {
    Undo,
    Redo,
    ResetAll,
    Randomise,
    SavePreset(String),
    ApplyPreset(String),
    DeletePreset(String),
    /// Two presets, and the share of the second.
    Blend([String; 2], f64),
}

pub(super) fn entries() -> [Entry; 4] {
    let entry = |label, tweak| Entry::new("Edit", label, Command::Tweak(tweak));
    [
        entry("Undo", Tweak::Undo).key(CTRL, Key::Z),
        entry("Redo", Tweak::Redo).key(CTRL_SHIFT, Key::Z),
        entry("Reset all", Tweak::ResetAll).begin_group(),
        entry("Randomise", Tweak::Randomise).key(CTRL, Key::D),
    ]
}
