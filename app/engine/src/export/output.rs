//! The kind of export that an output file's name asks for.

use std::ops::Range;
use std::path::PathBuf;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files;

use super::images::Destination;
use super::video::Container;
use crate::player::Timing;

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
            "png" | "jpg" | "jpeg" | "tga" | "hdr" | "exr" => Self::Images(Destination::single_or_numbered(path)?),
            _ => {
                return Err(Error::in_file(
                    &path,
                    "the name must end in .png, .jpg, .tga, .hdr, .exr, .mp4, .webm, .gif or .wav",
                ));
            }
        })
    }

    /// The frame rate that the output gets if `wanted` is asked for.
    pub fn frame_rate(&self, wanted: Option<f64>) -> f64 {
        match self {
            Self::Video(_, Container::Gif) => wanted.unwrap_or(DEFAULT_GIF_RATE).min(HIGHEST_GIF_RATE),
            _ => wanted.unwrap_or(Timing::default().fps),
        }
    }

    pub fn has_audio(&self) -> bool {
        matches!(self, Self::Audio(_)) || matches!(self, Self::Video(_, container) if container.has_audio())
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::Images(images) if images.is_sequence())
    }

    /// The files that an export of these frames writes.
    pub fn files(&self, frames: Range<u32>) -> impl Iterator<Item = PathBuf> {
        if self.is_sequence() { frames } else { 0..1 }.map(|frame| match self {
            Self::Images(images) => images.path(frame),
            Self::Video(path, _) | Self::Audio(path) => path.clone(),
        })
    }

    /// Whether the last of these frames and the one after it are there, so that an export may delete later ones.
    pub fn has_leftovers(&self, frames: u32) -> bool {
        self.is_sequence()
            && self.files(0..1).chain(self.files(frames.saturating_sub(1)..frames + 1)).all(|path| path.is_file())
    }

    /// The end of an older, longer sequence whose first `frames` an export is about to replace. Numbered files that
    /// merely follow the new sequence are not a part of it.
    pub(super) fn leftovers(&self, frames: u32) -> Vec<PathBuf> {
        match self {
            Self::Images(images) if images.is_sequence() && self.files(0..frames).all(|path| path.is_file()) => {
                (frames..u32::MAX).map(|frame| images.path(frame)).take_while(|path| path.is_file()).collect()
            }
            _ => Vec::new(),
        }
    }
}
