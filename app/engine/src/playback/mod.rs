//! Plays a sketch in real time: the transport, rewinding, the history of builds, and a frame or a slice whenever one
//! is due.

mod audio_clock;
mod budget;
mod comparison;
mod draw;
mod errors;
mod goal;
mod history;
mod input_log;
mod logged_input;
#[expect(clippy::module_inception, reason = "the other files of the folder are its parts")]
mod playback;
mod simulation;
mod snapshots;
mod stateless;
mod step_cost;
#[cfg(test)]
mod tests;
mod transport;

pub use self::audio_clock::AudioClock;
pub use self::comparison::{Compared, Comparison};
pub use self::errors::PlaybackErrors;
pub use self::history::{History, Version};
pub use self::logged_input::LoggedInput;
pub use self::playback::Playback;
pub use self::snapshots::DEFAULT_REWIND_BYTES;
pub use self::transport::{FrameReason, Transport};
