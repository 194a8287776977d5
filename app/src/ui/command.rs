//! Everything that the user can ask the window to do. Menus, shortcuts and the palette all come from one list.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::LazyLock;

use egui::{Button, Context, Event, InputState, Key, KeyboardShortcut, Modifiers, Ui};

use super::icons::{Icon, icon_button};
use super::inspector::Sampler;
use super::tweaks::{self, Tweak};
use super::{debug, editor, remote, sound, stage, timeline};
use crate::files::Texts;

pub(crate) const CTRL: Modifiers = Modifiers::COMMAND;
pub(crate) const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Stage(stage::Action),
    Editor(editor::Action),
    Debug(debug::Action),
    Tweak(Tweak),
    Timeline(timeline::Action),
    Sound(sound::Action),
    Remote(remote::Action),
    ToggleUi,
    ToggleInspector,
    ToggleGallery,
    ShowPalette,
    ToggleFullScreen,
    TogglePresenting,
    Quit,
    ChooseSketch,
    Open(PathBuf),
    New,
    /// As a sketch without a file.
    OpenText(String),
    Save,
    ChooseCopyPath,
    SaveCopy(PathBuf),
    WriteValues,
    SaveStill,
    ChooseStillPath,
    SaveStillAs(PathBuf),
    ChooseExport,
    /// Puts a path into the export's dialog.
    UseExportPath(PathBuf),
    ChoosePicture(Sampler),
    /// `None` goes back to what the sketch binds.
    BindPicture(Sampler, Option<PathBuf>),
    ChooseMedia,
    UseMedia(PathBuf),
    /// Puts back the texts of an earlier build.
    Restore(Texts),
    /// Plays the sketch that was running when the graphics device was lost.
    RunAgain,
}

/// How a command's entry looks now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Status {
    /// It would do nothing.
    Idle,
    Ready,
    /// What it switches on is on.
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

/// A command under its name.
pub(crate) struct Entry {
    pub command: Command,
    pub label: String,
    /// The menu's title, and that of a submenu after a slash: `View/Size`.
    pub menu: &'static str,
    /// A line parts it from the entry above.
    pub begins_group: bool,
    shortcut: Option<KeyboardShortcut>,
    /// Keys that mean this only in the editor or the timeline. They are shown here, and answered there.
    editor_shortcut: Option<KeyboardShortcut>,
    /// Holding its key gives it again and again.
    repeats: bool,
}

impl Entry {
    pub(crate) fn new(menu: &'static str, label: impl Into<String>, command: Command) -> Self {
        Self {
            command,
            label: label.into(),
            menu,
            begins_group: false,
            shortcut: None,
            editor_shortcut: None,
            repeats: false,
        }
    }

    pub(crate) fn key(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    pub(crate) fn key_in_editor(self, modifiers: Modifiers, key: Key) -> Self {
        Self { editor_shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    pub(crate) fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub(crate) fn begin_group(self) -> Self {
        Self { begins_group: true, ..self }
    }

    pub(crate) fn shortcut_text(&self, context: &Context) -> Option<String> {
        self.shortcut.or(self.editor_shortcut).map(|shortcut| context.format_shortcut(&shortcut).replace("Slash", "/"))
    }
}

/// In the order of the menus.
pub(crate) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let file = [
        Entry::new("File", "New", Command::New).key(CTRL, Key::N),
        Entry::new("File", "Open…", Command::ChooseSketch).key(CTRL, Key::O),
        Entry::new("File", "Save", Command::Save).key_in_editor(CTRL, Key::S).begin_group(),
        Entry::new("File", "Save a copy…", Command::ChooseCopyPath).key_in_editor(CTRL_SHIFT, Key::S),
        Entry::new("File", "Save a still", Command::SaveStill).key(CTRL, Key::S).begin_group(),
        Entry::new("File", "Save a still as…", Command::ChooseStillPath).key(CTRL_SHIFT, Key::S),
        Entry::new("File", "Export…", Command::ChooseExport).key(CTRL, Key::M),
        Entry::new("File", "Choose the media folder…", Command::ChooseMedia).begin_group(),
        Entry::new("File", "Quit", Command::Quit).key(CTRL, Key::Q).begin_group(),
    ];
    let write_values = Entry::new("Edit", "Write values into the source", Command::WriteValues).begin_group();
    let view = [
        Entry::new("View", "Command palette…", Command::ShowPalette).key(CTRL, Key::P),
        Entry::new("View", "Gallery", Command::ToggleGallery).key(CTRL, Key::G).begin_group(),
        Entry::new("View", "Inspector", Command::ToggleInspector).key(CTRL, Key::I),
        Entry::new("View", "Timeline", Command::Timeline(timeline::Action::Toggle)).key(CTRL, Key::T),
        Entry::new("View", "Hide the panels", Command::ToggleUi).key(Modifiers::NONE, Key::F1),
        Entry::new("View", "Full screen", Command::ToggleFullScreen).key(Modifiers::NONE, Key::F11),
    ];
    file.into_iter()
        .chain(tweaks::entries())
        .chain([write_values])
        .chain(editor::entries())
        .chain(view)
        .chain(stage::entries())
        .chain([Entry::new("Play", "Run it again", Command::RunAgain).begin_group()])
        .chain(timeline::entries())
        .chain(sound::entries())
        .chain(remote::entries())
        .chain([Entry::new("Demo", "Present", Command::TogglePresenting).key(CTRL, Key::F11).begin_group()])
        .chain(debug::entries())
        .collect()
});

impl Command {
    pub(crate) fn entry(&self) -> Option<&'static Entry> {
        ENTRIES.iter().find(|entry| entry.command == *self)
    }

    /// The commands whose keys were just pressed. With `is_typing`, keys that write text are left alone.
    pub(crate) fn from_shortcuts(context: &Context, is_typing: bool) -> Vec<Self> {
        let is_in_text = context.text_edit_focused();
        let is_free = |KeyboardShortcut { modifiers, logical_key: key }: KeyboardShortcut| match modifiers.command
            || modifiers.alt
        {
            true => !(is_in_text && [Key::Z, Key::D].contains(&key)),
            false => !is_typing || (Key::F1..=Key::F35).contains(&key),
        };
        let bound = ENTRIES.iter().filter_map(|entry| Some((entry.shortcut.filter(|keys| is_free(*keys))?, entry)));
        let mut bound: Vec<_> = bound.collect();
        // A shortcut also answers with Shift or Alt held, so those with them go first.
        bound.sort_by_key(|(shortcut, _)| Reverse((shortcut.modifiers.shift, shortcut.modifiers.alt)));
        bound.retain(|(shortcut, entry)| context.input_mut(|input| take_press(input, shortcut, entry.repeats)));
        bound.into_iter().map(|(_, entry)| entry.command.clone()).collect()
    }

    /// What its keys mean while the editor has the keyboard or unsaved text.
    pub(crate) fn in_editor(self) -> Self {
        match self {
            Self::SaveStill => Self::Save,
            Self::ChooseStillPath => Self::ChooseCopyPath,
            other => other,
        }
    }

    /// Shows it as a button, if it is listed.
    pub(crate) fn offer(self, ui: &mut Ui, commands: &mut Vec<Self>) {
        if self.entry().is_some_and(|entry| ui.add(Button::new(&entry.label)).clicked()) {
            commands.push(self);
        }
    }

    /// Shows it as an icon, with its name and shortcut as the tooltip.
    pub(crate) fn offer_as(self, icon: Icon, ui: &mut Ui, commands: &mut Vec<Self>) {
        let Some(entry) = self.entry() else { return };
        let keys = entry.shortcut_text(ui.ctx()).map(|keys| format!(" ({keys})")).unwrap_or_default();
        if icon_button(ui, icon, &entry.label).on_hover_text(format!("{}{keys}", entry.label)).clicked() {
            commands.push(self);
        }
    }
}

/// Unless it `repeats`, a key that is held does not count again, or it would flicker a toggle and save a still many times.
fn take_press(input: &mut InputState, shortcut: &KeyboardShortcut, repeats: bool) -> bool {
    let wanted = shortcut.logical_key;
    let is_press =
        |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
    let is_fresh = input.events.iter().any(is_press);
    input.consume_shortcut(shortcut) && (is_fresh || repeats)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_key_gives_its_command_once() {
        let context = Context::default();
        let commands = [true, true, false, true].map(|pressed| {
            let key =
                Event::Key { key: Key::F1, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
            let mut count = 0;
            let input = egui::RawInput { events: vec![key], ..Default::default() };
            let mut output = context.run_ui(input, |ui| count += Command::from_shortcuts(ui.ctx(), false).len());
            output.textures_delta.clear();
            count
        });
        assert_eq!(commands, [1, 0, 0, 1]);
    }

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
