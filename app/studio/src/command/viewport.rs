//! The commands for how the viewport shows the frame.

use serde::{Deserialize, Serialize};
use shadepad_engine::render::Channel;

const RATIOS: [[u32; 2]; 5] = [[16, 9], [21, 9], [4, 3], [1, 1], [9, 16]];
const SIZES: [[u32; 2]; 6] = [[640, 360], [1280, 720], [1920, 1080], [3840, 2160], [512, 512], [1080, 1080]];
pub(crate) const SCALES: [f32; 5] = [0.25, 0.5, 0.75, 1.0, 2.0];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    ZoomIn,
    ZoomOut,
    Fit,
    ActualSize,
    Shape(Shape),
    Scale(f32),
    /// Choosing the channel that is already shown goes back to all three colours.
    Channel(Channel),
    ToggleMarks,
    ToggleReadout,
    /// Shows the whole frame again, as the sketch draws it.
    ResetView,
    /// Compares the current build with the build of this number.
    Compare(u32),
    StopComparing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shape {
    /// The frame fills the viewport.
    #[default]
    Window,
    /// The frame fills as much of the viewport as this aspect ratio allows.
    Ratio([u32; 2]),
    Fixed([u32; 2]),
}

impl Shape {
    pub(crate) fn offered() -> impl Iterator<Item = Self> {
        [Self::Window].into_iter().chain(RATIOS.map(Self::Ratio)).chain(SIZES.map(Self::Fixed))
    }

    pub(crate) fn label(self) -> String {
        match self {
            Self::Window => "Fill the window".into(),
            Self::Ratio([width, height]) => format!("{width}:{height}"),
            Self::Fixed([width, height]) => format!("{width} × {height}"),
        }
    }
}

pub(crate) fn percent(fraction: f32) -> String {
    format!("{:.0}%", 100.0 * fraction)
}
