//! Forwards keys to the sketch as JavaScript key codes, and makes every key's release match its press.

use std::collections::HashMap;

use shadepad_sketch::gestures::Keyboard;
use winit::event::WindowEvent;
use winit::keyboard::{Key, KeyCode, PhysicalKey};

/// Ranges of keys with consecutive JavaScript key codes, each with its first code.
#[rustfmt::skip]
const KEY_CODE_RANGES: &[(u8, &[KeyCode])] = {
    use KeyCode::*;
    &[
        (8, &[Backspace, Tab]), (13, &[Enter]), (13, &[NumpadEnter]), (27, &[Escape]), (45, &[Insert, Delete]),
        (16, &[ShiftLeft, ControlLeft, AltLeft, Pause, CapsLock]), (16, &[ShiftRight, ControlRight, AltRight]),
        (32, &[Space, PageUp, PageDown, End, Home, ArrowLeft, ArrowUp, ArrowRight, ArrowDown]),
        (48, &[Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]),
        (65, &[KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM]),
        (78, &[KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ, SuperLeft, SuperRight]),
        (96, &[Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9]),
        (106, &[NumpadMultiply, NumpadAdd, NumpadComma, NumpadSubtract, NumpadDecimal, NumpadDivide]),
        (112, &[F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12]),
        (186, &[Semicolon, Equal, Comma, Minus, Period, Slash, Backquote]),
        (219, &[BracketLeft, Backslash, BracketRight, Quote]),
    ]
};

/// The punctuation of a US keyboard, in ranges of consecutive JavaScript key codes.
const PUNCTUATION_RANGES: [(u8, &str); 2] = [(186, ";=,-./`"), (219, "[\\]'")];

/// Letters follow the keyboard layout, and other keys go by their physical position. Punctuation where a US keyboard
/// has a letter follows the layout too, or it would get that letter's code.
fn js_key_code(logical: &Key, physical: PhysicalKey) -> Option<u8> {
    let by_position = KEY_CODE_RANGES.iter().find_map(|(first, keys)| {
        let offset = keys.iter().position(|&key| physical == key)?;
        Some(first + offset as u8)
    });
    let Some(&[character]) = logical.to_text().map(str::as_bytes) else { return by_position };
    if character.is_ascii_alphabetic() {
        return Some(character.to_ascii_uppercase());
    }
    if character.is_ascii_punctuation() && by_position.is_some_and(|code| code.is_ascii_uppercase()) {
        return PUNCTUATION_RANGES.iter().find_map(|(first, range)| {
            let offset = range.find(char::from(character))?;
            Some(first + offset as u8)
        });
    }
    by_position
}

/// What each held physical key meant when it was pressed. A modifier can change its meaning before it is released: if
/// Shift comes up first, `+` is released as `=`, and would stay down for ever.
#[derive(Default)]
pub(super) struct HeldKeys {
    for_sketch: HashMap<PhysicalKey, u8>,
    for_egui: HashMap<egui::Key, egui::Key>,
}

impl HeldKeys {
    /// Updates the sketch's keyboard. A press is ignored if it `is_taken`, by a field or as a shortcut.
    pub(super) fn forward(&mut self, event: &WindowEvent, keyboard: &mut Keyboard, is_taken: bool) {
        match event {
            // These are keys that were down when the window got the focus, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => {}
            WindowEvent::KeyboardInput { event, .. } => {
                let is_down = event.state.is_pressed();
                if !(is_down && is_taken)
                    && let Some(code) = self.code_for_sketch(&event.logical_key, event.physical_key, is_down)
                {
                    keyboard.set(code, is_down);
                }
            }
            // The release of a key that is held now will go to another window.
            WindowEvent::Focused(false) => {
                self.for_sketch.clear();
                keyboard.release_all();
            }
            _ => {}
        }
    }

    fn code_for_sketch(&mut self, logical: &Key, physical: PhysicalKey, is_down: bool) -> Option<u8> {
        let code = self.for_sketch.remove(&physical).or_else(|| js_key_code(logical, physical))?;
        if is_down {
            self.for_sketch.insert(physical, code);
        }
        Some(code)
    }

    /// Rewrites each repeat and each release to the key that was pressed.
    pub(super) fn match_releases(&mut self, events: &mut [egui::Event]) {
        for event in events {
            match event {
                egui::Event::Key { key, physical_key: Some(physical), pressed: true, .. } => {
                    *key = *self.for_egui.entry(*physical).or_insert(*key);
                }
                egui::Event::Key { key, physical_key: Some(physical), .. } => {
                    *key = self.for_egui.remove(physical).unwrap_or(*key);
                }
                egui::Event::WindowFocused(false) => self.for_egui.clear(),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::{Event, Key, Modifiers};

    use super::{HeldKeys, KeyCode};

    #[test]
    fn the_sketch_gets_one_code_for_each_key_of_an_azerty_keyboard() {
        let mut held = HeldKeys::default();
        let mut code = |text: &str, key: KeyCode, is_down| {
            held.code_for_sketch(&super::Key::Character(text.into()), key.into(), is_down)
        };
        assert_eq!(code("m", KeyCode::Semicolon, true), Some(77));
        assert_eq!(code("µ", KeyCode::Semicolon, false), Some(77));
        assert_eq!(code(",", KeyCode::KeyM, true), Some(188));
        assert_eq!(code("&", KeyCode::Digit1, true), Some(49));
    }

    #[test]
    fn a_key_is_released_as_what_it_was_pressed_as() {
        let event = |(key, pressed)| Event::Key {
            key,
            physical_key: Some(Key::Equals),
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        let (plus, equals) = (Key::Plus, Key::Equals);
        let mut events = [(plus, true), (equals, true), (equals, false), (equals, true), (equals, false)].map(event);
        HeldKeys::default().match_releases(&mut events);
        assert_eq!(events, [(plus, true), (plus, true), (plus, false), (equals, true), (equals, false)].map(event));
    }
}
