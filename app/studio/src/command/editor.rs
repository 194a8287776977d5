//! The editor's commands.

use shaderc_core::{Fix, Location};

use crate::edit::{Address, Keystroke, LiteralKind, Resolution};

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
    ShowTab(Address),
    /// Goes to where the caret was before its last jump, or returns from there.
    Jump {
        is_back: bool,
    },
    Search(Mode),
    Keystroke(Keystroke),
    Revert,
    Resolve(Address, Resolution),
    Show(Location),
    Fix(Fix),
    FixAtCaret,
    ShowValue,
    PickColour,
    /// Asks for a name, and gives it to the literal at the caret.
    MakeControl(LiteralKind),
    /// Rewrites the number that a build has seen at this place. With `begins_drag`, that is a new undo step.
    SetNumber {
        place: Location,
        value: f64,
        begins_drag: bool,
    },
    Complete,
    GoToDefinition,
    GoToSymbol,
    FindReferences,
    Rename,
}

/// What the search bar is open for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Find,
    FindInAllTabs,
    Replace,
    Line,
}
