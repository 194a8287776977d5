//! The pointer, as shaders see it.

/// Positions are in physical pixels from the image's bottom left.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pointer {
    /// `None` until the pointer has been over the image.
    pub hover: Option<[f64; 2]>,
    /// Left, right and middle.
    pub buttons: [bool; 3],
    pub(crate) dragged_to: [f64; 2],
    pub(crate) pressed_at: [f64; 2],
    /// No frame has seen the press yet. That frame counts as held, however short the click was.
    pub(crate) is_fresh: bool,
}

impl Pointer {
    /// A press of the left button at `position`.
    pub fn press(&mut self, position: [f64; 2]) {
        self.pressed_at = position;
        self.dragged_to = position;
        self.is_fresh = true;
        self.buttons[0] = true;
        self.hover = Some(position);
    }

    /// Keeps the pointer over the same point of an image whose size changes.
    pub fn resize(&mut self, from: [u32; 2], to: [u32; 2]) {
        if from != to {
            self.map(|position, axis| position * f64::from(to[axis]) / f64::from(from[axis].max(1)));
        }
    }

    /// Moves every position. One of zero stays, as shaders take that to mean that there has been no press.
    pub(super) fn map(&mut self, map: impl Fn(f64, usize) -> f64) {
        let pressed = [&mut self.dragged_to, &mut self.pressed_at].into_iter().filter(|it| **it != [0.0; 2]);
        for position in pressed.chain(&mut self.hover) {
            *position = [0, 1].map(|axis| map(position[axis], axis));
        }
    }

    pub fn move_to(&mut self, position: [f64; 2]) {
        self.hover = Some(position);
        if self.buttons[0] {
            self.dragged_to = position.map(f64::floor);
        }
    }

    /// See [`Feed::Drag`](crate::model::Feed::Drag).
    pub fn drag(&self) -> [f64; 4] {
        // Subtracting keeps a zero positive.
        let signed = |value: f64, is_positive: bool| if is_positive { value } else { 0.0 - value };
        let [x, y] = self.pressed_at;
        [self.dragged_to[0], self.dragged_to[1], signed(x, self.held()[0]), signed(y, self.is_fresh)]
    }

    /// The buttons as shaders see them. A click of the left one counts for a frame, however short it was.
    pub fn held(&self) -> [bool; 3] {
        let [left, right, middle] = self.buttons;
        [left || self.is_fresh, right, middle]
    }

    /// Whether the latest press has moved further than a hand does in a click.
    pub fn has_dragged(&self) -> bool {
        const JITTER: f64 = 4.0;
        (0..2).any(|axis| (self.dragged_to[axis] - self.pressed_at[axis]).abs() > JITTER)
    }

    /// Whether a button is held, or has been clicked since the last frame.
    pub fn is_pressed(&self) -> bool {
        self.held().contains(&true)
    }

    pub fn end_frame(&mut self) {
        self.is_fresh = false;
    }

    /// Moves a fraction of the way to `next`. A press or a release is a jump, so nothing moves across one.
    pub(crate) fn move_towards(&mut self, next: &Self, fraction: f64) {
        if next.is_fresh || next.buttons != self.buttons {
            return;
        }
        let hover = self.hover.as_mut().zip(next.hover);
        for (position, goal) in hover.into_iter().chain([(&mut self.dragged_to, next.dragged_to)]) {
            *position = [0, 1].map(|axis| position[axis] + fraction * (goal[axis] - position[axis]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_has_shadertoys_signs() {
        let mut pointer = Pointer::default();
        pointer.move_to([5.0, 6.0]);
        assert_eq!(pointer.drag(), [0.0; 4]);
        pointer.press([10.0, 20.0]);
        assert_eq!(pointer.drag(), [10.0, 20.0, 10.0, 20.0]);
        pointer.end_frame();
        pointer.move_to([30.5, 40.5]);
        assert_eq!(pointer.drag(), [30.0, 40.0, 10.0, -20.0]);
        pointer.buttons[0] = false;
        pointer.move_to([1.0, 2.0]);
        assert_eq!(pointer.drag(), [30.0, 40.0, -10.0, -20.0]);
    }

    #[test]
    fn a_click_between_two_frames_is_held_for_one() {
        let mut pointer = Pointer::default();
        pointer.press([1.0, 2.0]);
        pointer.buttons[0] = false;
        assert_eq!(pointer.held(), [true, false, false]);
        pointer.end_frame();
        assert_eq!(pointer.held(), [false; 3]);
    }
}
