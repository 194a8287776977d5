//! The commands for how the viewport shows the frame.

use serde::{Deserialize, Serialize};
use shadepad_engine::render::Channel;

const RATIOS: [[u32; 2]; 7] = [[16, 9], [21, 9], [4, 3], [1, 1], [4, 5], [2, 3], [9, 16]];
const SIZES: [[u32; 2]; 6] = [[640, 360], [1280, 720], [1920, 1080], [3840, 2160], [512, 512], [1080, 1080]];
pub(crate) const RENDER_SCALES: [f32; 5] = [0.25, 0.5, 0.75, 1.0, 2.0];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    ZoomIn,
    ZoomOut,
    Fit,
    ActualSize,
    Shape(Shape),
    /// Multiplies the resolution that the sketch is drawn at.
    RenderScale(f32),
    /// Takes a simulation back to its former size, with the state that it would have had.
    UndoResize,
    /// Switches the camera between orbiting and flying.
    ToggleFlying,
    /// Choosing the channel that is already shown goes back to all three colours.
    Channel(Channel),
    /// Highlights the pixels that hold NaN or infinity.
    ToggleNanMarks,
    /// Shows the values of the pixel under the pointer.
    ToggleReadout,
    /// Resets the zoom, the channel, the exposure and the range, and goes back to viewing the sketch's output.
    ResetView,
    /// Compares the current build with an earlier one, by its number in the history.
    Compare(u32),
    StopComparing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    /// The frame fills the viewport, unless footage or the editor beside it calls for certain proportions.
    #[default]
    Window,
    /// The frame fills as much of the viewport as this aspect ratio allows.
    Ratio([u32; 2]),
    Fixed([u32; 2]),
}

impl Shape {
    pub(crate) fn presets() -> impl Iterator<Item = Self> {
        [Self::Window].into_iter().chain(RATIOS.map(Self::Ratio)).chain(SIZES.map(Self::Fixed))
    }

    /// A size with this shape's proportions, and the shorter side of `size`. The other side is even, as H.264 needs.
    pub(crate) fn reshape(self, size: [u32; 2]) -> [u32; 2] {
        let (Self::Ratio(own) | Self::Fixed(own)) = self else { return size };
        let (shorter, own_shorter) = (size[0].min(size[1]), own[0].min(own[1]).max(1));
        let longer = |side| 2 * (f64::from(side) * f64::from(shorter) / f64::from(own_shorter) / 2.0).round() as u32;
        own.map(|side| if side == own_shorter { shorter } else { longer(side) })
    }

    pub(crate) fn label(self) -> String {
        match self {
            Self::Window => "Automatic".into(),
            Self::Ratio([width, height]) => format!("{width}:{height}"),
            Self::Fixed([width, height]) => format!("{width} × {height}"),
        }
    }
}

pub(crate) fn percent(fraction: f32) -> String {
    format!("{:.0}%", 100.0 * fraction)
}
