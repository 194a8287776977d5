//! The list of all commands. Those of a single panel are in a file of their own.

use std::path::PathBuf;

use shadepad_sketch::files::Texts;
use shadepad_sketch::project::{Edit, Sampler};

use super::{debug, devices, editor, explore, play, remote, timeline, viewport};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    /// A change to the project.
    Edit(Edit),
    Undo,
    Redo,
    Play(play::Action),
    Viewport(viewport::Action),
    Editor(editor::Action),
    Debug(debug::Action),
    Explore(explore::Action),
    Timeline(timeline::Action),
    Devices(devices::Action),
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

impl Command {
    /// What the command's shortcut means while the editor has the keyboard or unsaved text.
    pub(crate) fn in_editor(self) -> Self {
        match self {
            Self::SaveStill => Self::Save,
            Self::ChooseStillPath => Self::ChooseCopyPath,
            other => other,
        }
    }
}
