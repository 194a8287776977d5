//! The one list of commands with their labels and shortcuts, which the menus, the keyboard and the palette all use.

use std::sync::LazyLock;

use egui::{Context, Key, KeyboardShortcut, Modifiers};
use shadepad_sketch::project::Edit;

use super::{CTRL, CTRL_SHIFT, Command, debug, editor, play, remote, sound, stage, timeline};

pub(crate) const MENUS: [&str; 8] = ["File", "Edit", "Code", "View", "Play", "Demo", "Inputs", "Debug"];

/// A command with its label and its shortcut.
pub(crate) struct Entry {
    pub command: Command,
    pub label: String,
    /// The menu's title, and that of a submenu after a slash: `View/Size`.
    pub menu: &'static str,
    /// A separator is drawn above the entry.
    pub begins_group: bool,
    pub(super) shortcut: Option<KeyboardShortcut>,
    /// A shortcut that works only in the editor or the timeline. The menu shows it, and that panel handles it.
    local_shortcut: Option<KeyboardShortcut>,
    /// Holding the shortcut repeats the command.
    pub(super) repeats: bool,
}

impl Entry {
    pub(super) fn new(menu: &'static str, label: impl Into<String>, command: Command) -> Self {
        Self {
            command,
            label: label.into(),
            menu,
            begins_group: false,
            shortcut: None,
            local_shortcut: None,
            repeats: false,
        }
    }

    pub(super) fn key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    pub(super) fn local_key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { local_shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    pub(super) fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub(super) fn begin_group(self) -> Self {
        Self { begins_group: true, ..self }
    }

    pub(crate) fn shortcut_text(&self, context: &Context) -> Option<String> {
        self.shortcut.or(self.local_shortcut).map(|shortcut| context.format_shortcut(&shortcut).replace("Slash", "/"))
    }
}

/// In the order of the menus.
pub(crate) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let file = [
        Entry::new("File", "New", Command::New).key(CTRL, Key::N),
        Entry::new("File", "Open…", Command::ChooseSketch).key(CTRL, Key::O),
        Entry::new("File", "Save", Command::Save).local_key(CTRL, Key::S).begin_group(),
        Entry::new("File", "Save a copy…", Command::ChooseCopyPath).local_key(CTRL_SHIFT, Key::S),
        Entry::new("File", "Save a still", Command::SaveStill).key(CTRL, Key::S).begin_group(),
        Entry::new("File", "Save a still as…", Command::ChooseStillPath).key(CTRL_SHIFT, Key::S),
        Entry::new("File", "Export…", Command::ChooseExport).key(CTRL, Key::M),
        Entry::new("File", "Choose the media folder…", Command::ChooseMedia).begin_group(),
        Entry::new("File", "Quit", Command::Quit).key(CTRL, Key::Q).begin_group(),
    ];
    let edit = [
        Entry::new("Edit", "Undo", Command::Undo).key(CTRL, Key::Z),
        Entry::new("Edit", "Redo", Command::Redo).key(CTRL_SHIFT, Key::Z),
        Entry::new("Edit", "Reset all", Command::Edit(Edit::ResetAllValues)).begin_group(),
        Entry::new("Edit", "Randomise", Command::Edit(Edit::RandomiseValues)).key(CTRL, Key::D),
        Entry::new("Edit", "Write values into the source", Command::WriteValues).begin_group(),
    ];
    let view = [
        Entry::new("View", "Command palette…", Command::ShowPalette).key(CTRL, Key::P),
        Entry::new("View", "Gallery", Command::ToggleGallery).key(CTRL, Key::G).begin_group(),
        Entry::new("View", "Inspector", Command::ToggleInspector).key(CTRL, Key::I),
        Entry::new("View", "Timeline", Command::Timeline(timeline::Action::Toggle)).key(CTRL, Key::T),
        Entry::new("View", "Hide the panels", Command::ToggleUi).key(Modifiers::NONE, Key::F1),
        Entry::new("View", "Full screen", Command::ToggleFullScreen).key(Modifiers::NONE, Key::F11),
        Entry::new("View", "Transparent background", Command::ToggleTransparent).begin_group(),
    ];
    file.into_iter()
        .chain(edit)
        .chain(editor::entries())
        .chain(view)
        .chain(stage::entries())
        .chain(play::entries())
        .chain([Entry::new("Play", "Run it again", Command::RunAgain).begin_group()])
        .chain(timeline::entries())
        .chain(sound::entries())
        .chain(remote::entries())
        .chain([Entry::new("Demo", "Present", Command::TogglePresenting).key(CTRL, Key::F11).begin_group()])
        .chain(debug::entries())
        .collect()
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_entries_share_a_shortcut_or_a_name() {
        for (index, entry) in ENTRIES.iter().enumerate() {
            for other in &ENTRIES[..index] {
                assert!(entry.shortcut.is_none() || entry.shortcut != other.shortcut, "{}", entry.label);
                assert_ne!((entry.menu, &entry.label), (other.menu, &other.label));
            }
        }
    }
}
