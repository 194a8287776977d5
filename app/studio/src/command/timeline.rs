//! The timeline's commands.

use egui::{Key, Modifiers};
use shadepad_sketch::timeline::{Easing, Selection};

use super::{CTRL, Command, Entry};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Toggle,
    ToggleRecording,
    ToggleSnap,
    /// Zooms by this factor about the playhead.
    Zoom(f64),
    Fit,
    /// Holds the playhead at this time, in seconds, while the ruler is pressed.
    Scrub(f64),
    /// Gives a control keyframes at the playhead, with the value that it has now.
    AddKeyframe(String),
    /// Removes a control's keyframes at the playhead.
    RemoveKeyframe(String),
    RemoveAllKeyframes(String),
    /// Lets an overridden control follow its keyframes again; `None` releases all controls.
    Release(Option<String>),
    /// Moves the playhead to the next keyframe, or to the previous one.
    Skip {
        is_forwards: bool,
    },
    SelectAll,
    Copy,
    Cut,
    /// Pastes keyframes from the system's clipboard, or with `None` those that were last copied in the panel.
    Paste(Option<Selection>),
    Delete,
    /// Moves the selection, or else the playhead, by this many rows.
    Nudge(f64),
    Ease(Easing),
}

pub(super) fn entries() -> Vec<Entry> {
    const ALT: Modifiers = Modifiers::ALT;
    let entry = |menu, label: &str, action| Entry::new(menu, label, Command::Timeline(action));
    let mut entries = vec![
        entry("Demo", "Record moves", Action::ToggleRecording).key(ALT, Key::K),
        entry("Demo", "Snap to the grid", Action::ToggleSnap),
        entry("Demo", "Release all overrides", Action::Release(None)),
        entry("Demo", "Go to the next keyframe", Action::Skip { is_forwards: true })
            .key(ALT, Key::Period)
            .begin_group(),
        entry("Demo", "Go to the previous keyframe", Action::Skip { is_forwards: false }).key(ALT, Key::Comma),
        entry("Demo/Keyframes", "Select all keyframes", Action::SelectAll).local_key(CTRL, Key::A),
        entry("Demo/Keyframes", "Cut keyframes", Action::Cut).local_key(CTRL, Key::X),
        entry("Demo/Keyframes", "Copy keyframes", Action::Copy).local_key(CTRL, Key::C),
        entry("Demo/Keyframes", "Paste keyframes at the playhead", Action::Paste(None)).local_key(CTRL, Key::V),
        entry("Demo/Keyframes", "Delete keyframes", Action::Delete).local_key(Modifiers::NONE, Key::Delete),
    ];
    entries.extend(
        Easing::ALL.map(|it| entry("Demo/Keyframes", &format!("Make keyframes {}", it.name()), Action::Ease(it))),
    );
    entries
}
