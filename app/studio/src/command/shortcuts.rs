//! Turns key presses into commands.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use super::kinds::Command;
use super::menus::{ENTRIES, Entry};

/// What else may want the key presses.
#[derive(Clone, Copy)]
struct KeyboardUsers {
    /// A widget or the sketch has the keyboard.
    is_typing: bool,
    is_in_text: bool,
    is_mac: bool,
}

impl Command {
    /// Takes the presses that are shortcuts out of the input, and returns their commands in order. With `is_typing`,
    /// keys that write text are left alone.
    pub(crate) fn from_shortcuts(context: &Context, is_typing: bool) -> Vec<Self> {
        let others =
            KeyboardUsers { is_typing, is_in_text: context.text_edit_focused(), is_mac: context.os().is_mac() };
        let (mut commands, mut has_no_text) = (Vec::new(), false);
        let mut is_taken = |event: &Event| match *event {
            Event::Key { key, modifiers, pressed: true, repeat, .. } => {
                let entry = entry_for(key, modifiers, others);
                // A held key would otherwise flicker a toggle, and save a still many times.
                commands.extend(entry.filter(|entry| entry.repeats || !repeat).map(|entry| entry.command.clone()));
                // Option on macOS and AltGr write characters. AltGr comes as no modifier, or on Windows as Ctrl with Alt.
                has_no_text = entry.is_some() || modifiers.alt && !modifiers.ctrl && !others.is_mac;
                entry.is_some()
            }
            // A letter comes as text too, even with Alt held.
            Event::Text(_) => std::mem::take(&mut has_no_text),
            _ => {
                has_no_text = false;
                false
            }
        };
        context.input_mut(|input| input.events.retain(|event| !is_taken(event)));
        commands
    }

    /// Whether a key press is a shortcut even while the sketch has the keyboard.
    pub(crate) fn is_reserved(event: &Event) -> bool {
        let others = KeyboardUsers { is_typing: true, is_in_text: false, is_mac: false };
        matches!(*event, Event::Key { key, modifiers, pressed: true, .. } if entry_for(key, modifiers, others).is_some())
    }

    /// The command of a key press that nothing else could want.
    pub(crate) fn from_key_press(event: &Event) -> Option<Self> {
        let Event::Key { key, modifiers, pressed: true, repeat: false, .. } = *event else { return None };
        let others = KeyboardUsers { is_typing: false, is_in_text: false, is_mac: false };
        entry_for(key, modifiers, others).map(|entry| entry.command.clone())
    }
}

/// Shift may be needed to type the key, as with `+`, so a shortcut without Shift matches if none has it. Alt must match
/// exactly: on Windows, Ctrl with Alt stands for AltGr.
fn entry_for(key: Key, held: Modifiers, others: KeyboardUsers) -> Option<&'static Entry> {
    let fits = |keys: &KeyboardShortcut| {
        keys.logical_key == key && held.matches_logically(keys.modifiers) && held.alt == keys.modifiers.alt
    };
    let fitting = ENTRIES.iter().filter_map(|entry| Some((entry.shortcut.filter(fits)?, entry)));
    let (keys, entry) = fitting.max_by_key(|(keys, _)| keys.modifiers.shift)?;
    (!others.want(keys)).then_some(entry)
}

impl KeyboardUsers {
    fn want(self, KeyboardShortcut { modifiers, logical_key: key }: KeyboardShortcut) -> bool {
        if modifiers.command || modifiers.ctrl {
            self.is_in_text && (key == Key::Z || (key == Key::D && !modifiers.shift))
        } else if modifiers.alt {
            // Option writes `@` and `~` on many keyboards.
            self.is_in_text && self.is_mac && key != Key::Enter
        } else {
            self.is_typing && !(Key::F1..=Key::F35).contains(&key)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::command::{CTRL, CTRL_SHIFT, editor};

    fn key(modifiers: Modifiers, key: Key, pressed: bool) -> Event {
        Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
    }

    fn frame(context: &Context, events: Vec<Event>) -> Vec<Command> {
        let (input, mut commands) = (egui::RawInput { events, ..Default::default() }, Vec::new());
        context.run_ui(input, |ui| commands.extend(Command::from_shortcuts(ui, false))).drop_without_applying_deltas();
        commands
    }

    #[test]
    fn a_held_key_gives_its_command_once() {
        let context = Context::default();
        let count = |pressed| frame(&context, vec![key(Modifiers::NONE, Key::F1, pressed)]).len();
        assert_eq!([true, true, false, true].map(count), [1, 0, 0, 1]);
    }

    #[test]
    fn a_slow_frame_loses_no_press_and_keeps_their_order() {
        let events = [CTRL, CTRL, CTRL_SHIFT].map(|held| [true, false].map(|pressed| key(held, Key::Z, pressed)));
        let wanted = [Command::Undo, Command::Undo, Command::Redo];
        assert_eq!(frame(&Context::default(), events.concat()), wanted);
    }

    #[test]
    fn keys_that_write_a_character_or_are_the_systems_give_no_command() {
        let command = |held, key, is_mac| {
            let others = KeyboardUsers { is_typing: true, is_in_text: true, is_mac };
            entry_for(key, held, others).map(|entry| &entry.command)
        };
        // Both write `@` on a German keyboard.
        assert_eq!(command(Modifiers::CTRL | CTRL | Modifiers::ALT, Key::Q, false), None);
        assert_eq!(command(Modifiers::ALT, Key::L, true), None);
        assert!(
            command(Modifiers::ALT, Key::L, false).is_some() && command(Modifiers::ALT, Key::Enter, true).is_some()
        );

        let complete = Some(&Command::Editor(editor::Action::Complete));
        assert_eq!(command(Modifiers::CTRL, Key::Space, true), complete);
        assert_eq!(command(Modifiers::CTRL | CTRL, Key::Space, false), complete);
    }
}
