//! One part of an image that is too large to draw at once.

/// A rectangle of the whole image, in pixels from the bottom left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    pub corner: [u32; 2],
    /// The screen must have this size.
    pub size: [u32; 2],
    pub whole: [u32; 2],
}

impl Tile {
    /// The tile's corner and size, as fractions of the whole image.
    pub fn fractions(self) -> [[f64; 2]; 2] {
        [self.corner, self.size].map(|pair| [0, 1].map(|axis| f64::from(pair[axis]) / f64::from(self.whole[axis])))
    }
}
