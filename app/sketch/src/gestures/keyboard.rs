//! The keyboard, as the texture that shaders read.

use std::sync::{Arc, LazyLock};

/// The rows of the texture.
pub(crate) const HELD: usize = 0;
pub(crate) const PRESSED: usize = 1;
pub(crate) const TOGGLED: usize = 2;
pub(crate) const RELEASED: usize = 3;

/// The codes of Ctrl, Alt and the two system keys, which begin shortcuts.
const MODIFIERS: [u8; 4] = [17, 18, 91, 92];
const NO_KEYS: [u8; 256] = [0; 256];

/// A column for each JavaScript key code. Copies share their texels, so that a log of the pointer's moves stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keyboard(Arc<[[u8; 256]; 4]>);

impl Keyboard {
    /// A key that repeats changes nothing.
    pub fn set(&mut self, code: u8, is_down: bool) {
        let key = usize::from(code);
        if is_down == (self.0[HELD][key] != 0) {
            return;
        }
        let rows = Arc::make_mut(&mut self.0);
        rows[HELD][key] ^= u8::MAX;
        rows[if is_down { PRESSED } else { RELEASED }][key] = u8::MAX;
        if is_down {
            rows[TOGGLED][key] ^= u8::MAX;
        }
    }

    pub fn release_all(&mut self) {
        for code in 0..=u8::MAX {
            self.set(code, false);
        }
    }

    pub fn texels(&self) -> &[u8] {
        self.0.as_flattened()
    }

    /// Whether a key has been pressed since the last frame, other than in a shortcut.
    pub fn has_plain_press(&self) -> bool {
        let has_modifier = |row| self.codes(row).any(|code| MODIFIERS.contains(&code));
        self.0[PRESSED] != NO_KEYS && ![HELD, PRESSED, RELEASED].into_iter().any(has_modifier)
    }

    pub fn end_frame(&mut self) {
        self.set_row(PRESSED, []);
        self.set_row(RELEASED, []);
    }

    /// The keys that are set in a row.
    pub(crate) fn codes(&self, row: usize) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&code| self.0[row][usize::from(code)] != 0)
    }

    pub(crate) fn set_row(&mut self, row: usize, codes: impl IntoIterator<Item = u8>) {
        let mut texels = NO_KEYS;
        for code in codes {
            texels[usize::from(code)] = u8::MAX;
        }
        if self.0[row] != texels {
            Arc::make_mut(&mut self.0)[row] = texels;
        }
    }
}

impl Default for Keyboard {
    fn default() -> Self {
        static UNTOUCHED: LazyLock<Keyboard> = LazyLock::new(|| Keyboard(Arc::new([NO_KEYS; 4])));
        UNTOUCHED.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_pressed_for_one_frame_and_toggles_once_however_it_repeats() {
        let mut keyboard = Keyboard::default();
        let column = |keyboard: &Keyboard| keyboard.0.map(|row| row[65]);
        keyboard.set(65, true);
        assert_eq!(column(&keyboard), [255, 255, 255, 0]);
        keyboard.end_frame();
        keyboard.set(65, true);
        assert_eq!(column(&keyboard), [255, 0, 255, 0]);
        keyboard.release_all();
        assert_eq!(column(&keyboard), [0, 0, 255, 255]);
    }
}
