//! What the user can ask of the timeline.

use egui::{Key, Modifiers};
use shadepad_sketch::timeline::{Easing, Selection};

use super::{CTRL, Command, Entry};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Toggle,
    ToggleRecording,
    ToggleSnap,
    /// By this factor, about the playhead.
    Zoom(f64),
    Fit,
    /// Gives a parameter keys at the playhead, with the value that it has now.
    Key(String),
    /// Takes away a parameter's keys at the playhead.
    Unkey(String),
    /// Takes away all of a parameter's keys.
    Clear(String),
    /// Lets a parameter that was taken in hand follow its keys again; `None` lets all.
    Release(Option<String>),
    /// Moves the playhead to the next key, or to the one before.
    Skip {
        is_forwards: bool,
    },
    SelectAll,
    Copy,
    Cut,
    /// What was last copied here, unless the system's clipboard has brought keys.
    Paste(Option<Selection>),
    Delete,
    /// By so many rows.
    Nudge(f64),
    Ease(Easing),
}

pub(super) fn entries() -> Vec<Entry> {
    const ALT: Modifiers = Modifiers::ALT;
    let entry = |menu, label: &str, action| Entry::new(menu, label, Command::Timeline(action));
    let mut entries = vec![
        entry("Demo", "Record moves", Action::ToggleRecording).key(ALT, Key::K),
        entry("Demo", "Snap to the grid", Action::ToggleSnap),
        entry("Demo", "Put all controls back on their curves", Action::Release(None)),
        entry("Demo", "Go to the next key", Action::Skip { is_forwards: true }).key(ALT, Key::Period).begin_group(),
        entry("Demo", "Go to the key before", Action::Skip { is_forwards: false }).key(ALT, Key::Comma),
        entry("Demo/Keys", "Select all keys", Action::SelectAll).local_key(CTRL, Key::A),
        entry("Demo/Keys", "Cut keys", Action::Cut).local_key(CTRL, Key::X),
        entry("Demo/Keys", "Copy keys", Action::Copy).local_key(CTRL, Key::C),
        entry("Demo/Keys", "Paste keys at the playhead", Action::Paste(None)).local_key(CTRL, Key::V),
        entry("Demo/Keys", "Delete keys", Action::Delete).local_key(Modifiers::NONE, Key::Delete),
    ];
    entries.extend(Easing::ALL.map(|it| entry("Demo/Keys", &format!("Make keys {}", it.name()), Action::Ease(it))));
    entries
}
