//! The editor's commands.

use egui::{Key, Modifiers};
use shaderc_core::{Fix, Location};

use super::{CTRL, CTRL_SHIFT, Command, Entry};
use crate::edit::{Address, Keystroke, Motion, Resolution};

/// Ctrl on macOS too, where Cmd with Space or Tab is the system's.
const CONTROL: Modifiers = Modifiers::CTRL;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Toggle,
    ToggleOverlay,
    ToggleWgsl,
    ToggleWrap,
    ToggleLive,
    Compile,
    ResizeText(i8),
    /// Moves this many tabs to the right.
    SwitchTab(isize),
    Search(Mode),
    Keystroke(Keystroke),
    Revert,
    Resolve(Address, Resolution),
    Show(Location),
    Fix(Fix),
    FixAtCaret,
    ShowValue,
    PickColour,
    Complete,
    GoToDefinition,
}

/// What the search bar is open for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Find,
    Replace,
    Line,
}

pub(super) fn entries() -> Vec<Entry> {
    let entry = |label, action| Entry::new("Code", label, Command::Editor(action));
    let stroke = |label, stroke| entry(label, Action::Keystroke(stroke));
    vec![
        entry("Editor", Action::Toggle).key(CTRL, Key::E),
        entry("Over the viewport", Action::ToggleOverlay).key(CTRL_SHIFT, Key::E),
        entry("Show the WGSL", Action::ToggleWgsl).key(CTRL, Key::U),
        entry("Wrap long lines", Action::ToggleWrap),
        entry("Larger text", Action::ResizeText(1)),
        entry("Smaller text", Action::ResizeText(-1)),
        entry("Compile as you type", Action::ToggleLive).begin_group(),
        entry("Compile now", Action::Compile).key(CTRL, Key::Enter),
        entry("Fix this line", Action::FixAtCaret).key(Modifiers::ALT, Key::Enter),
        entry("Complete the word", Action::Complete).key(CONTROL, Key::Space).begin_group(),
        entry("Go to the definition", Action::GoToDefinition).key(Modifiers::NONE, Key::F12),
        entry("Show this value", Action::ShowValue).key(Modifiers::NONE, Key::F6),
        entry("Pick a colour…", Action::PickColour).key(CTRL_SHIFT, Key::K),
        entry("Find…", Action::Search(Mode::Find)).key(CTRL, Key::F).begin_group(),
        entry("Replace…", Action::Search(Mode::Replace)).key(CTRL, Key::H),
        entry("Go to a line…", Action::Search(Mode::Line)).key(CTRL, Key::J),
        stroke("Go to the matching bracket", Keystroke::Go(Motion::Bracket)).local_key(CTRL, Key::B),
        entry("Next tab", Action::SwitchTab(1)).key(CONTROL, Key::Tab),
        entry("Previous tab", Action::SwitchTab(-1)).key(CONTROL | Modifiers::SHIFT, Key::Tab),
        stroke("Comment or uncomment", Keystroke::ToggleComment).local_key(CTRL, Key::Slash).begin_group(),
        stroke("Duplicate the lines", Keystroke::DuplicateLines).local_key(CTRL, Key::D),
        stroke("Move the lines up", Keystroke::MoveLinesUp).local_key(Modifiers::ALT, Key::ArrowUp),
        stroke("Move the lines down", Keystroke::MoveLinesDown).local_key(Modifiers::ALT, Key::ArrowDown),
        entry("Revert to the saved text", Action::Revert).begin_group(),
    ]
}
