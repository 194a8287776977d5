//! The browser's commands.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Toggle,
    ChooseFolder,
    /// Lists a folder or a bulk export.
    Show(PathBuf),
    /// Opens a sketch, or a project of a bulk export. A filter gets the photo that the last one had.
    Open(PathBuf, Option<String>),
    /// Opens the sketch that the user is working on again.
    Back,
    /// Adds a shader as a pass to the sketch that the user is working on.
    AddAsPass(PathBuf),
}
