//! The keyboard, as the texture that shaders read.

const HELD: usize = 0;
const PRESSED: usize = 1;
const TOGGLED: usize = 2;
const RELEASED: usize = 3;

/// A column for each JavaScript key code.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyboard([[u8; 256]; 4]);

impl Keyboard {
    /// A key that repeats changes nothing.
    pub fn set(&mut self, code: u8, is_down: bool) {
        let key = usize::from(code);
        if is_down == (self.0[HELD][key] != 0) {
            return;
        }
        self.0[HELD][key] ^= u8::MAX;
        self.0[if is_down { PRESSED } else { RELEASED }][key] = u8::MAX;
        if is_down {
            self.0[TOGGLED][key] ^= u8::MAX;
        }
    }

    pub fn release_all(&mut self) {
        for code in 0..=u8::MAX {
            self.set(code, false);
        }
    }

    pub(crate) fn texels(&self) -> &[u8] {
        self.0.as_flattened()
    }

    pub(crate) fn end_frame(&mut self) {
        self.0[PRESSED].fill(0);
        self.0[RELEASED].fill(0);
    }
}

impl Default for Keyboard {
    fn default() -> Self {
        Self([[0; 256]; 4])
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
