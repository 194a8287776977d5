//! Turns a [`FrameInput`] into a frame. The window, exports and thumbnails all draw through a [`Player`], so they make
//! the same pixels.

#[cfg(test)]
mod archive_tests;
mod clock;
mod date;
mod feeds;
mod idle;
mod input;
mod keyboard;
mod load;
mod media_inputs;
mod orbit;
#[expect(clippy::module_inception, reason = "the other files of the folder are its parts")]
mod player;
mod pointer;
mod start;
mod synth;
#[cfg(test)]
mod tests;

pub use self::clock::Clock;
pub use self::date::Date;
pub use self::input::FrameInput;
pub use self::keyboard::Keyboard;
pub use self::load::Loaded;
pub use self::orbit::Orbit;
pub use self::player::Player;
pub use self::pointer::Pointer;
pub use self::start::Start;
