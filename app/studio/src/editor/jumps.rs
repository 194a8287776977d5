//! The places that the caret has jumped away from, for going back and forwards.

use crate::edit::Address;

const MAX_JUMPS: usize = 100;

/// A document, and a line and a character in it.
pub(super) type Spot = (Address, (usize, usize));

#[derive(Default)]
pub(super) struct Jumps {
    back: Vec<Spot>,
    forwards: Vec<Spot>,
}

impl Jumps {
    pub(super) fn leave(&mut self, spot: Spot) {
        self.back.pop_if(|last| *last == spot);
        self.back.push(spot);
        self.back.drain(..self.back.len().saturating_sub(MAX_JUMPS));
        self.forwards.clear();
    }

    pub(super) fn can_step(&self, is_back: bool) -> bool {
        !if is_back { &self.back } else { &self.forwards }.is_empty()
    }

    /// Returns where to go from `here`.
    pub(super) fn step(&mut self, is_back: bool, here: Spot) -> Option<Spot> {
        let (from, to) =
            if is_back { (&mut self.back, &mut self.forwards) } else { (&mut self.forwards, &mut self.back) };
        let spot = std::iter::from_fn(|| from.pop()).find(|spot| *spot != here)?;
        to.push(here);
        Some(spot)
    }
}
