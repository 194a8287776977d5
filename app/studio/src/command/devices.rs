//! The commands for the soundtrack, the microphone and the webcam.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    ChooseSoundtrack,
    UseSoundtrack(Option<PathBuf>),
    ToggleMute,
    ToggleMicrophone,
    /// Turns on the audio input of this name, or with `None` the system's default, and remembers it.
    UseMicrophone(Option<String>),
    ToggleWebcam,
    ChooseWebcam,
    /// Turns on the camera of this name, and remembers it.
    UseWebcam(String),
}
