//! What a file's name asks for.

use std::path::{Path, PathBuf};

use super::Settings;
use super::pictures::Destination;
use super::video::Container;
use crate::fault::{Fault, Result};
use crate::files;

#[derive(Clone, Debug)]
pub(crate) enum Output {
    Pictures(Destination),
    Video(PathBuf, Container),
    Sound(PathBuf),
}

/// A GIF counts time in hundredths of a second, and players slow down any frame that is shorter than two of them.
const USUAL_GIF_RATE: f64 = 25.0;
const HIGHEST_GIF_RATE: f64 = 50.0;

impl Output {
    pub(crate) fn new(path: PathBuf) -> Result<Self> {
        Ok(match files::extension(&path).as_str() {
            "mp4" => Self::Video(path, Container::Mp4),
            "webm" => Self::Video(path, Container::WebM),
            "gif" => Self::Video(path, Container::Gif),
            "wav" => Self::Sound(path),
            "png" | "jpg" | "jpeg" | "exr" => Self::Pictures(Destination::single_or_numbered(path)?),
            _ => return Err(Fault::in_file(&path, "the name must end in .png, .jpg, .exr, .mp4, .webm, .gif or .wav")),
        })
    }

    /// The frame rate that it gets if `wanted` is asked for.
    pub(crate) fn frame_rate(&self, wanted: Option<f64>) -> f64 {
        match self {
            Self::Video(_, Container::Gif) => wanted.unwrap_or(USUAL_GIF_RATE).min(HIGHEST_GIF_RATE),
            _ => wanted.unwrap_or(Settings::default().fps),
        }
    }

    /// How many frames of an older, longer sequence an export of so many removes.
    pub(crate) fn leftovers(&self, frames: u32) -> usize {
        if let Self::Pictures(pictures) = self { pictures.leftovers(frames).count() } else { 0 }
    }

    /// Calls `check` with every file that so many frames would replace or remove.
    pub(crate) fn each_file(&self, frames: u32, check: impl Fn(&Path) -> Result<()>) -> Result<()> {
        match self {
            Self::Pictures(pictures) => {
                let written = (0..if pictures.is_sequence() { frames } else { 1 }).map(|frame| pictures.path(frame));
                written.chain(pictures.leftovers(frames)).try_for_each(|path| check(&path))
            }
            Self::Video(path, _) | Self::Sound(path) => check(path),
        }
    }
}
