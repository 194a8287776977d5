//! Turns a [`FrameInput`] into a frame. The window, exports and thumbnails all draw through a [`Player`], so they make
//! the same pixels.

#[cfg(test)]
mod archive_tests;
mod clock;
mod date;
mod feeds;
mod idle;
mod input;
mod length;
mod load;
mod media_inputs;
pub(crate) mod modulation_curves;
#[expect(clippy::module_inception, reason = "the other files of the folder are its parts")]
mod player;
mod run;
mod script;
mod start;
mod synth;
#[cfg(test)]
mod tests;

pub use self::clock::{Clock, Timing};
pub use self::date::Date;
pub use self::input::FrameInput;
pub use self::length::Length;
pub use self::load::Loaded;
pub use self::player::Player;
pub use self::run::Run;
pub(crate) use self::script::{Script, SimulationStep};
pub use self::start::Start;
