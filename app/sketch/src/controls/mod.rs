//! The values that a sketch's controls have as it plays.

mod knobs;
mod recorder;
mod state;
mod suspects;

pub use self::knobs::Knobs;
pub use self::recorder::Recorder;
pub use self::state::Controls;
pub use self::suspects::Suspects;
