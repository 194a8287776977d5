//! Everything that the user can ask the window to do. Menus, buttons and shortcuts all come from here.

use std::path::PathBuf;

use egui::{Button, Context, Event, InputState, Key, KeyboardShortcut, Modifiers, Ui};

use super::inspector::Sampler;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    TogglePlaying,
    Restart,
    ResetCamera,
    ToggleUi,
    ToggleFullScreen,
    Quit,
    ChooseSketch,
    Open(PathBuf),
    SaveStill,
    ChooseStillPath,
    SaveStillAs(PathBuf),
    ChoosePicture(Sampler),
    /// `None` goes back to what the sketch binds.
    BindPicture(Sampler, Option<PathBuf>),
    ChooseMedia,
    UseMedia(PathBuf),
    Tweak(Tweak),
}

/// The commands that work on values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tweak {
    Undo,
    Redo,
    ResetAll,
    Randomise,
    SavePreset(String),
    ApplyPreset(String),
    DeletePreset(String),
    /// Two presets, and the share of the second.
    Blend([String; 2], f64),
}

/// A shortcut also answers with Shift held, so those with Shift come first.
const SHORTCUTS: [(Command, Modifiers, Key); 12] = [
    (Command::Tweak(Tweak::Redo), Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
    (Command::ChooseStillPath, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::S),
    (Command::ResetCamera, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::R),
    (Command::Tweak(Tweak::Undo), Modifiers::COMMAND, Key::Z),
    (Command::Tweak(Tweak::Randomise), Modifiers::COMMAND, Key::D),
    (Command::SaveStill, Modifiers::COMMAND, Key::S),
    (Command::ChooseSketch, Modifiers::COMMAND, Key::O),
    (Command::Restart, Modifiers::COMMAND, Key::R),
    (Command::Quit, Modifiers::COMMAND, Key::Q),
    (Command::TogglePlaying, Modifiers::NONE, Key::Space),
    (Command::ToggleUi, Modifiers::NONE, Key::F1),
    (Command::ToggleFullScreen, Modifiers::NONE, Key::F11),
];

impl Command {
    pub(crate) fn label(&self) -> &'static str {
        match self {
            Self::TogglePlaying => "Play or pause",
            Self::Restart => "Restart",
            Self::ResetCamera => "Reset the camera",
            Self::ToggleUi => "Hide the panels",
            Self::ToggleFullScreen => "Full screen",
            Self::Quit => "Quit",
            Self::ChooseSketch | Self::Open(_) => "Open…",
            Self::SaveStill => "Save a still",
            Self::ChooseStillPath | Self::SaveStillAs(_) => "Save a still as…",
            Self::ChoosePicture(_) | Self::BindPicture(_, Some(_)) => "Choose a picture…",
            Self::BindPicture(_, None) => "Remove the picture",
            Self::ChooseMedia | Self::UseMedia(_) => "Choose the media folder…",
            Self::Tweak(Tweak::Undo) => "Undo",
            Self::Tweak(Tweak::Redo) => "Redo",
            Self::Tweak(Tweak::ResetAll) => "Reset all",
            Self::Tweak(Tweak::Randomise) => "Randomise",
            Self::Tweak(Tweak::SavePreset(_)) => "Save the preset",
            Self::Tweak(Tweak::ApplyPreset(_)) => "Apply the preset",
            Self::Tweak(Tweak::DeletePreset(_)) => "Delete the preset",
            Self::Tweak(Tweak::Blend(..)) => "Blend two presets",
        }
    }

    pub(crate) fn shortcut_text(&self, context: &Context) -> String {
        let found = SHORTCUTS.into_iter().find(|(command, ..)| command == self);
        found
            .map(|(_, modifiers, key)| context.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
            .unwrap_or_default()
    }

    /// The commands whose keys were just pressed.
    pub(crate) fn from_shortcuts(context: &Context, is_space_taken: bool) -> Vec<Self> {
        // A text field has its own undo.
        let taken = [is_space_taken.then_some(Key::Space), context.text_edit_focused().then_some(Key::Z)];
        let free = SHORTCUTS.into_iter().filter(|(_, _, key)| !taken.contains(&Some(*key)));
        let pressed = free.filter(|(_, modifiers, key)| context.input_mut(|input| take_press(input, *modifiers, *key)));
        pressed.map(|(command, ..)| command).collect()
    }

    /// Shows it as a button or a menu's entry.
    pub(crate) fn offer(self, ui: &mut Ui, commands: &mut Vec<Self>) {
        let (button, shortcut) = (Button::new(self.label()), self.shortcut_text(ui.ctx()));
        if ui.add(if shortcut.is_empty() { button } else { button.shortcut_text(shortcut) }).clicked() {
            commands.push(self);
        }
    }
}

/// A key that is held does not count again, or it would flicker a toggle and save a still many times.
fn take_press(input: &mut InputState, modifiers: Modifiers, wanted: Key) -> bool {
    let is_press =
        |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
    let is_fresh = input.events.iter().any(is_press);
    input.consume_key(modifiers, wanted) && is_fresh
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
}
