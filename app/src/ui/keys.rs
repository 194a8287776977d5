//! Hands keys to the sketch under the codes that browsers give them.

use winit::event::WindowEvent;
use winit::keyboard::{Key, KeyCode, PhysicalKey};

use super::studio::Studio;

/// Runs of keys with consecutive codes, each with its first.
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

pub(crate) fn forward(event: &WindowEvent, studio: &mut Studio) {
    let keyboard = &mut studio.stage.player.state.keyboard;
    match event {
        WindowEvent::KeyboardInput { event, .. } => {
            let is_down = event.state.is_pressed();
            if let Some(code) = code(&event.logical_key, event.physical_key).filter(|_| !is_down || !studio.is_typing) {
                keyboard.set(code, is_down);
            }
        }
        // The release of a key that is held now will go to another window.
        WindowEvent::Focused(false) => keyboard.release_all(),
        _ => {}
    }
}

/// A letter counts as what the layout makes it, and any other key by its place.
fn code(logical: &Key, physical: PhysicalKey) -> Option<u8> {
    if let Some(&[letter]) = logical.to_text().map(str::as_bytes)
        && letter.is_ascii_alphabetic()
    {
        return Some(letter.to_ascii_uppercase());
    }
    RUNS.iter().find_map(|(first, keys)| Some(first + keys.iter().position(|&key| physical == key)? as u8))
}
