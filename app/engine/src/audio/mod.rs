//! Audio in memory, and the spectra and levels that shaders get from it. Nothing here touches the GPU or a device.

mod analyser;
mod beat_finder;
mod clip;
mod clip_player;
mod decode;
mod recording;
mod sample;
mod signal;
mod textures;

pub use self::analyser::{Analyser, Levels};
pub use self::beat_finder::find_tempo;
pub use self::clip::Clip;
pub use self::clip_player::{ClipPlayer, PlaySettings};
pub(crate) use self::decode::decode_until;
pub use self::decode::{decode, needs_ffmpeg};
pub use self::recording::Recording;
pub use self::sample::Frame;
pub use self::signal::Signal;
pub(crate) use self::textures::texels;
