//! Everything that the user can ask the window to do. A command is only data, so a panel can ask anything of any other
//! without knowing it.

pub(crate) mod debug;
pub(crate) mod editor;
mod menus;
pub(crate) mod play;
pub(crate) mod remote;
mod shortcuts;
pub(crate) mod sound;
pub(crate) mod stage;
pub(crate) mod timeline;

use std::path::PathBuf;

use egui::Modifiers;
use shadepad_sketch::files::Texts;
use shadepad_sketch::project::{Edit, Sampler};

pub(crate) use self::menus::{ENTRIES, Entry, MENUS};

pub(crate) const CTRL: Modifiers = Modifiers::COMMAND;
pub(crate) const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    /// A change to the project.
    Edit(Edit),
    Undo,
    Redo,
    Play(play::Action),
    Stage(stage::Action),
    Editor(editor::Action),
    Debug(debug::Action),
    Timeline(timeline::Action),
    Sound(sound::Action),
    Remote(remote::Action),
    ToggleUi,
    ShowUi,
    ToggleInspector,
    ToggleGallery,
    ShowPalette,
    ToggleFullScreen,
    TogglePresenting,
    ToggleTransparent,
    Quit,
    ChooseSketch,
    Open(PathBuf),
    New,
    /// Opens a text as a sketch without a file.
    OpenText(String),
    Save,
    ChooseCopyPath,
    /// Opens the system's dialog for a copy, with this suggestion.
    BrowseCopyPath(PathBuf),
    SaveCopy(PathBuf),
    WriteValues,
    SaveStill,
    ChooseStillPath,
    SaveStillAs(PathBuf),
    ChooseExport,
    /// Puts a path into the export's dialog.
    UseExportPath(PathBuf),
    StopExport,
    ChooseImage(Sampler),
    ChooseMedia,
    UseMedia(PathBuf),
    /// Puts back the texts of an earlier build.
    Restore(Texts),
    /// Plays the sketch that was running when the graphics device was lost.
    RunAgain,
    /// Saves the values that a draft has brought back.
    KeepRecovered,
    DiscardRecovered,
}

/// How a command's entry looks now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    /// The command would do nothing.
    Idle,
    Ready,
    /// The command toggles something that is on.
    Checked,
}

impl Status {
    pub(crate) fn ready_if(is_ready: bool) -> Self {
        if is_ready { Self::Ready } else { Self::Idle }
    }

    pub(crate) fn checked_if(is_on: bool) -> Self {
        if is_on { Self::Checked } else { Self::Ready }
    }
}

impl Command {
    pub(crate) fn entry(&self) -> Option<&'static Entry> {
        ENTRIES.iter().find(|entry| entry.command == *self)
    }

    /// What the command's shortcut means while the editor has the keyboard or unsaved text.
    pub(crate) fn in_editor(self) -> Self {
        match self {
            Self::SaveStill => Self::Save,
            Self::ChooseStillPath => Self::ChooseCopyPath,
            other => other,
        }
    }
}
