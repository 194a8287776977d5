//! What a file's name asks for.

use std::path::{Path, PathBuf};

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files;

use super::Settings;
use super::images::Destination;
use super::video::Container;

#[derive(Clone, Debug)]
pub enum Output {
    Images(Destination),
    Video(PathBuf, Container),
    Audio(PathBuf),
}

/// A GIF counts time in hundredths of a second, and players slow down any frame that is shorter than two of them.
const USUAL_GIF_RATE: f64 = 25.0;
const HIGHEST_GIF_RATE: f64 = 50.0;

impl Output {
    pub fn new(path: PathBuf) -> Result<Self> {
        Ok(match files::extension(&path).as_str() {
            "mp4" => Self::Video(path, Container::Mp4),
            "webm" => Self::Video(path, Container::WebM),
            "gif" => Self::Video(path, Container::Gif),
            "wav" => Self::Audio(path),
            "png" | "jpg" | "jpeg" | "exr" => Self::Images(Destination::single_or_numbered(path)?),
            _ => return Err(Error::in_file(&path, "the name must end in .png, .jpg, .exr, .mp4, .webm, .gif or .wav")),
        })
    }

    /// The frame rate that it gets if `wanted` is asked for.
    pub fn frame_rate(&self, wanted: Option<f64>) -> f64 {
        match self {
            Self::Video(_, Container::Gif) => wanted.unwrap_or(USUAL_GIF_RATE).min(HIGHEST_GIF_RATE),
            _ => wanted.unwrap_or(Settings::default().fps),
        }
    }

    /// How many frames of an older, longer sequence an export of so many removes.
    pub fn leftovers(&self, frames: u32) -> usize {
        if let Self::Images(images) = self { images.leftovers(frames).count() } else { 0 }
    }

    /// Calls `check` with every file that so many frames would replace or remove.
    pub fn each_file(&self, frames: u32, check: impl Fn(&Path) -> Result<()>) -> Result<()> {
        match self {
            Self::Images(images) => {
                let written = (0..if images.is_sequence() { frames } else { 1 }).map(|frame| images.path(frame));
                written.chain(images.leftovers(frames)).try_for_each(|path| check(&path))
            }
            Self::Video(path, _) | Self::Audio(path) => check(path),
        }
    }
}
