//! The values that a sketch's controls have as it plays.

mod recorder;
mod state;

pub use self::recorder::Recorder;
pub use self::state::Controls;
