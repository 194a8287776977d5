//! Turns the floats that a shader wrote into the bytes of a file.

use image::{Rgba32FImage, RgbaImage};

use crate::render::Averaging;

/// What becomes of the alpha channel in a file of 8-bit pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Alpha {
    /// The image is opaque, as in the window.
    Ignored,
    Kept,
    /// The format has no alpha, so a transparent image is laid over black.
    OverBlack,
}

impl Alpha {
    pub(super) fn new(is_transparent: bool, format_has_alpha: bool) -> Self {
        match (is_transparent, format_has_alpha) {
            (false, _) => Self::Ignored,
            (true, true) => Self::Kept,
            (true, false) => Self::OverBlack,
        }
    }

    pub(super) fn averaging(self) -> Averaging {
        if self == Self::Ignored { Averaging::Clamped } else { Averaging::ByAlpha }
    }

    pub(super) fn quantise(self, image: &Rgba32FImage) -> RgbaImage {
        let mut bytes = RgbaImage::new(image.width(), image.height());
        for (bytes, pixel) in bytes.pixels_mut().zip(image.pixels()) {
            let [red, green, blue, _] =
                if self == Self::OverBlack { Averaging::ByAlpha.term(pixel.0) } else { pixel.0 };
            bytes.0 = [red, green, blue, if self == Self::Kept { pixel[3] } else { 1.0 }].map(level);
        }
        bytes
    }
}

/// Rounds as a GPU does: to the nearest byte, with NaN as 0.
fn level(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}
