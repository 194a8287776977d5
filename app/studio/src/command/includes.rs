//! The `#include` lines of the open sketch, each with the commands that it has.

use std::path::{Path, PathBuf};

use shadepad_sketch::authoring::{IncludeEdit, IncludeLine};
use shadepad_sketch::files::built_in;

use super::passes::{Action, IncludePlace, Naming};
use crate::edit::{Language, Workspace};

pub(crate) struct Include {
    pub place: IncludePlace,
    /// The path as it is written.
    pub title: String,
    pub file: PathBuf,
    pub is_bypassed: bool,
    is_last: bool,
    /// The file is the sketch's own, and no library's.
    is_own: bool,
}

impl Include {
    pub(crate) fn all(workspace: &Workspace) -> Vec<Self> {
        let mut all = Vec::new();
        for document in workspace.documents.iter().filter(|it| !it.is_library() && it.address.tab.is_none()) {
            let (including, text) = (&document.address.file, document.buffer.text().to_string());
            let lines = if Language::of(including) == Language::Glsl { IncludeLine::all(&text) } else { Vec::new() };
            all.extend(lines.iter().enumerate().map(|(index, line)| {
                let file = line.file(&text, including);
                Self {
                    place: IncludePlace { file: including.clone(), index },
                    title: text[line.path.clone()].into(),
                    is_own: !built_in::contains(&file) && file.is_file(),
                    file,
                    is_bypassed: line.is_bypassed,
                    is_last: index + 1 == lines.len(),
                }
            }));
        }
        all
    }

    pub(crate) fn toggle_bypass(&self) -> Action {
        Action::EditInclude(self.place.clone(), IncludeEdit::Bypass(!self.is_bypassed))
    }

    pub(crate) fn actions(&self) -> Vec<(&'static str, Action)> {
        let edit = |label, edit| (label, Action::EditInclude(self.place.clone(), edit));
        let mut actions = vec![(if self.is_bypassed { "Stop bypassing" } else { "Bypass" }, self.toggle_bypass())];
        actions.extend((self.place.index > 0).then(|| edit("Move up", IncludeEdit::MoveUp)));
        actions.extend((!self.is_last).then(|| edit("Move down", IncludeEdit::MoveDown)));
        let [rename, remove] = Self::actions_of_file(&self.file);
        if self.is_own {
            actions.extend([rename, ("Duplicate", Action::DuplicateInclude(self.place.clone()))]);
        }
        actions.push(remove);
        actions
    }

    /// The commands that need no line. They also serve a manifest's `common`.
    pub(crate) fn actions_of_file(file: &Path) -> [(&'static str, Action); 2] {
        [
            ("Rename…", Action::AskForName(Naming::Include(file.into()))),
            ("Stop including", Action::RemoveInclude(file.into())),
        ]
    }
}
