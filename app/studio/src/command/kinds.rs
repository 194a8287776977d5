//! The list of all commands. Those of a single panel are in a file of their own.

use std::path::PathBuf;

use shadepad_sketch::files::Texts;
use shadepad_sketch::project::{Edit, Sampler};
use shaderc_core::assist::Item;

use super::{browser, debug, devices, editor, explore, live, passes, play, remote, timeline, viewport};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    /// A change to the project.
    Edit(Edit),
    Undo,
    Redo,
    Play(play::Action),
    Viewport(viewport::Action),
    Editor(editor::Action),
    Passes(passes::Action),
    Browser(browser::Action),
    Debug(debug::Action),
    Explore(explore::Action),
    Timeline(timeline::Action),
    Devices(devices::Action),
    Remote(remote::Action),
    Live(live::Action),
    ToggleUi,
    ShowUi,
    ToggleInspector,
    ToggleGallery,
    ShowPalette,
    /// Opens the palette with these declarations of the editor's tab.
    ChooseSymbol(Vec<Item>),
    /// The old and the new names of controls that were renamed in the source.
    RenameControls(Vec<[String; 2]>),
    /// Tells the user why something could not be done.
    ReportError(String),
    ReportInfo(String),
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
    /// Opens the system's dialog for the path that is being asked for, with this suggestion.
    BrowseCopyPath(PathBuf),
    SaveCopy(PathBuf),
    WriteValues,
    Bake,
    /// Asks for a folder, and turns the sketch into one that has a manifest.
    MakeFolder,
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
    /// What the command's shortcut means where the editor has the keyboard, or there is work that only Save keeps.
    pub(crate) fn in_editor(self, has_focus: bool, needs_saving: bool) -> Self {
        match self {
            Self::SaveStill if has_focus || needs_saving => Self::Save,
            Self::ChooseStillPath if has_focus || needs_saving => Self::ChooseCopyPath,
            Self::ToggleGallery if has_focus => Self::Editor(editor::Action::Search(editor::Mode::Line)),
            other => other,
        }
    }
}

/// Which of the window's histories [`Command::Undo`] or [`Command::Redo`] applies to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum History {
    /// That of the document with this index.
    Text(usize),
    /// A change of a simulation's resolution, which has no Redo.
    Resize,
    Passes,
    Project,
}
