//! Hands keys to the sketch under the codes that browsers give them, and to egui in matching pairs.

use std::collections::HashMap;

use shadepad_engine::player::Keyboard;
use winit::event::WindowEvent;
use winit::keyboard::{Key, KeyCode, PhysicalKey};

/// Runs of keys with consecutive JavaScript key codes, each with its first code.
#[rustfmt::skip]
const RUNS: &[(u8, &[KeyCode])] = {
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

/// With `is_typing`, the sketch gets only releases.
pub(super) fn forward(event: &WindowEvent, keyboard: &mut Keyboard, is_typing: bool) {
    match event {
        // These are keys that were down when the window got the focus, such as the Tab of Alt+Tab.
        WindowEvent::KeyboardInput { is_synthetic: true, .. } => {}
        WindowEvent::KeyboardInput { event, .. } => {
            let is_down = event.state.is_pressed();
            if !(is_down && is_typing)
                && let Some(code) = code(&event.logical_key, event.physical_key)
            {
                keyboard.set(code, is_down);
            }
        }
        // The release of a key that is held now will go to another window.
        WindowEvent::Focused(false) => keyboard.release_all(),
        _ => {}
    }
}

/// A letter counts as what the keyboard layout makes it, and any other key by its position.
fn code(logical: &Key, physical: PhysicalKey) -> Option<u8> {
    if let Some(&[letter]) = logical.to_text().map(str::as_bytes)
        && letter.is_ascii_alphabetic()
    {
        return Some(letter.to_ascii_uppercase());
    }
    RUNS.iter().find_map(|(first, keys)| Some(first + keys.iter().position(|&key| physical == key)? as u8))
}

/// What each key that is down meant when it was pressed, by its position.
#[derive(Default)]
pub(super) struct HeldKeys(HashMap<egui::Key, egui::Key>);

impl HeldKeys {
    /// If Shift comes up first, `+` is released as `=`. egui would take it to be held, and every press to be a repeat.
    pub(super) fn match_releases(&mut self, events: &mut [egui::Event]) {
        for event in events {
            match event {
                egui::Event::Key { key, physical_key: Some(place), pressed: true, .. } => {
                    _ = self.0.entry(*place).or_insert(*key)
                }
                egui::Event::Key { key, physical_key: Some(place), .. } => *key = self.0.remove(place).unwrap_or(*key),
                egui::Event::WindowFocused(false) => self.0.clear(),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use egui::{Event, Key, Modifiers};

    use super::HeldKeys;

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
        let mut events = [(plus, true), (equals, false), (equals, true), (equals, false)].map(event);
        HeldKeys::default().match_releases(&mut events);
        assert_eq!(events, [(plus, true), (plus, false), (equals, true), (equals, false)].map(event));
    }
}
