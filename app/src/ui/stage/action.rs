//! What the user can ask of the stage, and under which names and keys.

use egui::{Key, Modifiers};

use super::sizing::{SCALES, Shape, percent};
use crate::render::Channel;
use crate::ui::command::{CTRL, CTRL_SHIFT, Command, Entry};

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    TogglePlaying,
    Restart,
    StepForwards,
    StepBack,
    Speed(f64),
    ToggleLoop,
    /// Moves the loop's start (0) or end (1) to the present time.
    MarkLoop(usize),
    ResetCamera,
    ZoomIn,
    ZoomOut,
    Fit,
    ActualSize,
    Shape(Shape),
    Scale(f32),
    /// Asking for the one that is shown goes back to all three colours.
    Channel(Channel),
    ToggleMarks,
    ToggleReadout,
    /// Back to the whole picture, as the sketch draws it.
    ResetView,
    /// With the build of this number.
    Compare(u32),
    StopComparing,
}

pub(crate) fn entries() -> Vec<Entry> {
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
        entry("View", "Reset the camera", Action::ResetCamera).key(CTRL_SHIFT, Key::R),
        entry("Play", "Play or pause", Action::TogglePlaying).key(NONE, Key::Space),
        entry("Play", "Restart", Action::Restart).key(CTRL, Key::R),
        entry("Play", "Step forwards", Action::StepForwards).key(NONE, Key::Period).repeating().begin_group(),
        entry("Play", "Step back", Action::StepBack).key(NONE, Key::Comma).repeating(),
    ]);
    entries.extend(SPEEDS.map(|speed| entry("Play/Speed", &format!("{speed}×"), Action::Speed(speed))));
    entries.extend([
        entry("Play", "Loop", Action::ToggleLoop).key(ALT, Key::L).begin_group(),
        entry("Play", "Start the loop here", Action::MarkLoop(0)).key(ALT, Key::I),
        entry("Play", "End the loop here", Action::MarkLoop(1)).key(ALT, Key::O),
    ]);
    entries
}
