//! What the user does with the pointer and the keyboard, as shaders see it.

pub(crate) mod keyboard;
mod pointer;

pub use self::keyboard::Keyboard;
use self::keyboard::{HELD, PRESSED, RELEASED, TOGGLED};
pub use self::pointer::Pointer;

/// The pointer and the keyboard in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gestures {
    /// The size of the image that the pointer's positions are on.
    pub screen: [u32; 2],
    pub pointer: Pointer,
    pub keyboard: Keyboard,
}

impl Gestures {
    /// The pointer over the same point of an image of another size.
    pub fn pointer_on(&self, screen: [u32; 2]) -> Pointer {
        let mut pointer = self.pointer.clone();
        pointer.resize(self.screen, screen);
        pointer
    }

    /// The gestures on a `screen` that shows their own whole, in its middle, so that their path keeps its shape.
    pub fn letterboxed(&self, screen: [u32; 2]) -> Self {
        let mut gestures = Self { screen, ..self.clone() };
        if let Some((scale, margins)) = letterbox(self.screen, screen) {
            gestures.pointer.map(|position, axis| position * scale + margins[axis]);
        }
        gestures
    }

    /// The reverse of [`Self::letterboxed`]. A position in a margin lies outside of `canvas`.
    pub(crate) fn on_canvas(&self, canvas: [u32; 2]) -> Self {
        // Rounding keeps a pointer that rests from drifting as it goes there and back in each step.
        const STEPS_IN_A_PIXEL: f64 = 1024.0;
        let round = |position: f64| (position * STEPS_IN_A_PIXEL).round() / STEPS_IN_A_PIXEL;
        let mut gestures = Self { screen: canvas, ..self.clone() };
        if let Some((scale, margins)) = letterbox(canvas, self.screen) {
            gestures.pointer.map(|position, axis| round((position - margins[axis]) / scale));
        }
        gestures
    }

    /// Clears the presses and releases, which last for one frame.
    pub fn end_frame(&mut self) {
        self.pointer.end_frame();
        self.keyboard.end_frame();
    }

    /// The same positions and toggles, with nothing held.
    pub fn at_rest(&self) -> Self {
        let mut rest = self.clone();
        rest.end_frame();
        rest.pointer.buttons = [false; 3];
        rest.keyboard.set_row(HELD, []);
        rest
    }

    /// Takes the positions and toggles of `other`, so that nothing jumps when the user goes on from a recording.
    pub fn continue_from(&mut self, other: &Self) {
        if !self.pointer.is_pressed() {
            self.pointer = other.at_rest().pointer_on(self.screen);
        }
        if self.keyboard != other.keyboard {
            self.keyboard.set_row(TOGGLED, other.keyboard.codes(TOGGLED));
        }
    }

    /// Adds the presses and releases of a frame that is skipped.
    pub(crate) fn add_events_of(&mut self, skipped: &Self) {
        self.pointer.is_fresh |= skipped.pointer.is_fresh;
        if self.keyboard != skipped.keyboard {
            for row in [PRESSED, RELEASED] {
                let codes = Vec::from_iter(self.keyboard.codes(row).chain(skipped.keyboard.codes(row)));
                self.keyboard.set_row(row, codes);
            }
        }
    }
}

/// The scale at which `inner` fits into `outer`, and the margins at the left and the bottom. `None` if nothing moves.
fn letterbox(inner: [u32; 2], outer: [u32; 2]) -> Option<(f64, [f64; 2])> {
    if inner == outer || inner.contains(&0) || outer.contains(&0) {
        return None;
    }
    let [inner, outer] = [inner, outer].map(|size| size.map(f64::from));
    let scale = (outer[0] / inner[0]).min(outer[1] / inner[1]);
    Some((scale, [0, 1].map(|axis| (outer[axis] - inner[axis] * scale) / 2.0)))
}

/// The parts of the gestures that a sketch reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GestureUse {
    /// The pointer's position while no button is held.
    pub hover: bool,
    /// Its buttons and drags.
    pub buttons: bool,
    pub keyboard: bool,
}

impl GestureUse {
    pub const ALL: Self = Self { hover: true, buttons: true, keyboard: true };

    /// Whether the sketch could tell the two apart.
    pub fn distinguishes(self, a: &Gestures, b: &Gestures) -> bool {
        let (ours, theirs) = (&a.pointer, b.pointer_on(a.screen));
        (self.hover && ours.hover != theirs.hover)
            || (self.buttons && (ours.buttons, ours.drag()) != (theirs.buttons, theirs.drag()))
            || (self.keyboard && a.keyboard != b.keyboard)
    }

    /// The deliberate part: what is left without the hovering, which also happens on the way to a menu.
    pub fn presses(self) -> Self {
        Self { hover: false, ..self }
    }
}
