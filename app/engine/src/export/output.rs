//! The kind of export that an output file's name asks for.

use std::path::PathBuf;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files;

use super::images::Destination;
use super::settings::Settings;
use super::video::Container;

#[derive(Clone, Debug)]
pub enum Output {
    Images(Destination),
    Video(PathBuf, Container),
    Audio(PathBuf),
}

/// A GIF counts time in hundredths of a second, and players slow down any frame that is shorter than two of them.
const DEFAULT_GIF_RATE: f64 = 25.0;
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

    /// The frame rate that the output gets if `wanted` is asked for.
    pub fn frame_rate(&self, wanted: Option<f64>) -> f64 {
        match self {
            Self::Video(_, Container::Gif) => wanted.unwrap_or(DEFAULT_GIF_RATE).min(HIGHEST_GIF_RATE),
            _ => wanted.unwrap_or(Settings::default().fps),
        }
    }

    /// The files that an export of so many frames writes.
    pub fn files(&self, frames: u32) -> impl Iterator<Item = PathBuf> {
        let is_sequence = matches!(self, Self::Images(images) if images.is_sequence());
        (0..if is_sequence { frames } else { 1 }).map(|frame| match self {
            Self::Images(images) => images.path(frame),
            Self::Video(path, _) | Self::Audio(path) => path.clone(),
        })
    }

    /// The end of an older, longer sequence whose first `frames` an export is about to replace. Numbered files that
    /// merely follow the new sequence are not a part of it.
    pub(super) fn leftovers(&self, frames: u32) -> Vec<PathBuf> {
        match self {
            Self::Images(images) if images.is_sequence() && self.files(frames).all(|path| path.is_file()) => {
                (frames..u32::MAX).map(|frame| images.path(frame)).take_while(|path| path.is_file()).collect()
            }
            _ => Vec::new(),
        }
    }
}
