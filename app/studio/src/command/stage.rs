//! The commands for how the viewport shows the frame.

use egui::{Key, Modifiers};
use serde::{Deserialize, Serialize};
use shadepad_engine::render::Channel;

use super::{Command, Entry};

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

pub(super) fn entries() -> Vec<Entry> {
    const NONE: Modifiers = Modifiers::NONE;
    const ALT: Modifiers = Modifiers::ALT;
    let entry = |menu, label: &str, action| Entry::new(menu, label, Command::Stage(action));
    let channel = |label, channel| entry("View/Channel", label, Action::Channel(channel));
    let mut entries = vec![
        entry("View/Zoom", "Zoom in", Action::ZoomIn).key(NONE, Key::Plus).repeating().begin_group(),
        entry("View/Zoom", "Zoom out", Action::ZoomOut).key(NONE, Key::Minus).repeating(),
        entry("View/Zoom", "Zoom to fit", Action::Fit).key(NONE, Key::Num0),
        entry("View/Zoom", "Actual size", Action::ActualSize).key(NONE, Key::Num1),
    ];
    entries.extend(Shape::offered().map(|shape| entry("View/Size", &shape.label(), Action::Shape(shape))));
    entries.extend(SCALES.map(|scale| entry("View/Resolution", &percent(scale), Action::Scale(scale))));
    entries.extend([
        channel("All colours", Channel::Rgb),
        channel("Red channel", Channel::Red).key(ALT, Key::R),
        channel("Green channel", Channel::Green).key(ALT, Key::G),
        channel("Blue channel", Channel::Blue).key(ALT, Key::B),
        channel("Alpha channel", Channel::Alpha).key(ALT, Key::A),
        entry("View", "Mark NaN and infinity", Action::ToggleMarks).key(ALT, Key::N),
        entry("View", "Pixel values", Action::ToggleReadout).key(ALT, Key::V),
        entry("View", "Stop comparing", Action::StopComparing).begin_group(),
        entry("View", "Reset the view", Action::ResetView).key(ALT, Key::Num0),
    ]);
    entries
}
