//! The aspect ratio or the size that the user has chosen for a sketch's frame.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// The frame fills whatever shows it.
    #[default]
    #[serde(rename = "window")]
    Automatic,
    /// The frame is as large as this aspect ratio allows.
    Ratio([u32; 2]),
    Fixed([u32; 2]),
}

impl Shape {
    pub const LONGEST_SIDE: u32 = 8192;

    /// This shape, or `other` in place of the automatic one.
    pub fn or(self, other: Self) -> Self {
        if self == Self::Automatic { other } else { self }
    }

    pub fn ratio(self) -> Option<[u32; 2]> {
        match self {
            Self::Automatic => None,
            Self::Ratio(sides) | Self::Fixed(sides) => Some(sides),
        }
    }

    /// A size with this shape's proportions, and the shorter side of `size`. The other side is even, as H.264 needs.
    pub fn reshape(self, size: [u32; 2]) -> [u32; 2] {
        let Some(own) = self.ratio() else { return size };
        let (shorter, own_shorter) = (size[0].min(size[1]), own[0].min(own[1]).max(1));
        let longer = |side| 2 * (f64::from(side) * f64::from(shorter) / f64::from(own_shorter) / 2.0).round() as u32;
        own.map(|side| if side == own_shorter { shorter } else { longer(side) })
    }

    /// The size to draw at, where it would be `usual` without a shape.
    pub fn size_or(self, usual: [u32; 2]) -> [u32; 2] {
        if let Self::Fixed(size) = self { size } else { self.reshape(usual) }
    }

    pub fn label(self) -> String {
        match self {
            Self::Automatic => "Automatic".into(),
            Self::Ratio([width, height]) => format!("{width}:{height}"),
            Self::Fixed([width, height]) => format!("{width} × {height}"),
        }
    }
}
