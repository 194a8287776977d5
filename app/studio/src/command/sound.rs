//! The commands for the soundtrack, the microphone and the webcam.

use std::path::PathBuf;

use egui::{Key, Modifiers};

use super::{Command, Entry};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    ChooseSoundtrack,
    UseSoundtrack(Option<PathBuf>),
    ToggleMute,
    ToggleMicrophone,
    ToggleWebcam,
    ChooseWebcam,
    /// Turns on the camera of this name, and remembers it.
    UseWebcam(String),
}

pub(super) fn entries() -> [Entry; 6] {
    let entry = |menu, label, action| Entry::new(menu, label, Command::Sound(action));
    [
        entry("Demo", "Choose a soundtrack…", Action::ChooseSoundtrack).begin_group(),
        entry("Demo", "Remove the soundtrack", Action::UseSoundtrack(None)),
        entry("Play", "Mute", Action::ToggleMute).key(Modifiers::ALT, Key::M).begin_group(),
        entry("Inputs", "Microphone", Action::ToggleMicrophone),
        entry("Inputs", "Webcam", Action::ToggleWebcam),
        entry("Inputs", "Choose a webcam…", Action::ChooseWebcam),
    ]
}
