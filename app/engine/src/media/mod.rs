//! Images and video in memory, decoded or generated. Nothing here touches the GPU.

pub mod cameras;
mod cube;
pub mod ffmpeg;
mod font;
mod generated;
mod gif;
mod grey;
mod harmonics;
mod images;
mod materials;
mod noise;
mod parts;
mod probe;
mod psd;
pub mod video;
mod webcam;

pub use self::generated::{flat_image, landscape_image};
pub use self::images::Layers;
pub(crate) use self::images::adjusted_rows;
pub(crate) use self::parts::image_bytes;
pub use self::probe::VideoStream;
pub use self::webcam::Webcam;
