//! The commands that change which passes and files a sketch has.

use std::collections::BTreeMap;
use std::path::PathBuf;

use shadepad_sketch::authoring::{IncludeEdit, MissingFile, NewPass, PassEdit};
use shadepad_sketch::files;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Edit(PassEdit),
    /// Asks for a shader to add as a pass.
    ChooseFile,
    /// Asks for a GL Transition for this pass.
    ChooseTransition(String),
    /// Asks for a name, and then gives it.
    AskForName(Naming),
    /// Creates a file of this name, and includes it in the editor's tab.
    AddInclude(String),
    RenameInclude(PathBuf, String),
    /// Removes every `#include` of a file, and leaves the file.
    RemoveInclude(PathBuf),
    EditInclude(IncludePlace, IncludeEdit),
    /// Copies the included file, and includes the copy in its place.
    DuplicateInclude(IncludePlace),
    Create(MissingFile),
}

/// One `#include` line: its file, and its index among that file's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct IncludePlace {
    pub file: PathBuf,
    pub index: usize,
}

/// What gets a name.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Naming {
    Pass(String),
    NewInclude,
    Include(PathBuf),
}

impl Action {
    pub(crate) fn add(pass: NewPass) -> Self {
        Self::Edit(PassEdit::Add(pass))
    }

    /// Makes the command apply to a copy of the sketch. `moves` has each file's new path, by its identity.
    pub(crate) fn follow_moves(&mut self, moves: &BTreeMap<PathBuf, PathBuf>) {
        if let Self::AskForName(Naming::Include(file))
        | Self::RenameInclude(file, _)
        | Self::RemoveInclude(file)
        | Self::EditInclude(IncludePlace { file, .. }, _)
        | Self::DuplicateInclude(IncludePlace { file, .. }) = self
            && let Some(moved) = moves.get(file)
        {
            *file = files::identity(moved);
        }
    }

    /// The commands that every pass of a manifest has, with their labels.
    pub(crate) fn all_for(pass: &str) -> Vec<(&'static str, Self)> {
        vec![
            ("Rename…", Self::AskForName(Naming::Pass(pass.into()))),
            ("Duplicate", Self::Edit(PassEdit::Duplicate(pass.into()))),
            ("Remove", Self::Edit(PassEdit::Remove(pass.into()))),
        ]
    }
}

impl Naming {
    pub(crate) fn with_name(self, name: String) -> Action {
        match self {
            Self::Pass(from) => Action::Edit(PassEdit::Rename { from, to: name }),
            Self::NewInclude => Action::AddInclude(name),
            Self::Include(file) => Action::RenameInclude(file, name),
        }
    }
}
