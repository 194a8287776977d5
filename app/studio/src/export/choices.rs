//! The settings in the export dialog. Those of a sketch's last export are remembered between runs.

use serde::{Deserialize, Serialize};
use shadepad_engine::export::Settings;
use shadepad_engine::player::{Length, Player};
use shadepad_sketch::project::Shape;

use crate::command::viewport::EXPORT_SIZE;

/// A GIF has no compression to speak of, so it starts at this size where a video would be large.
pub(super) const GIF_SIZE: [u32; 2] = [640, 360];
/// The extensions of stills and sequences.
pub(super) const IMAGES: [&str; 2] = ["png", "exr"];

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Choices {
    /// That of videos. GIFs and images follow it until they are given their own.
    size: [u32; 2],
    gif_size: Option<[u32; 2]>,
    image_size: Option<[u32; 2]>,
    /// The sketch's shape when the sizes were last fitted to it.
    pub shape: Shape,
    /// `None` until the user chooses one, as each format has its own default.
    pub frame_rate: Option<f64>,
    pub range: [f64; 2],
    /// The range that the dialog had suggested.
    pub usual_range: Option<[f64; 2]>,
    pub is_loop: bool,
    pub cross_fade: f64,
    pub supersample: u32,
    pub motion_blur: u32,
    pub is_muted: bool,
    /// The size and the rate of the video that the sketch read. A photo has the rate 0.
    pub video: Option<([u32; 2], f64)>,
}

impl Default for Choices {
    fn default() -> Self {
        let Settings { is_loop, cross_fade, supersample, motion_blur, is_muted, .. } = Settings::default();
        Self {
            size: EXPORT_SIZE,
            gif_size: None,
            image_size: None,
            shape: Shape::Automatic,
            frame_rate: None,
            range: [0.0, Length::SUGGESTED],
            usual_range: None,
            is_loop,
            cross_fade,
            supersample,
            motion_blur,
            is_muted,
            video: None,
        }
    }
}

impl Choices {
    pub(super) fn size(&self, extension: &str) -> [u32; 2] {
        let is_large = self.size[0].min(self.size[1]) >= EXPORT_SIZE[1];
        match extension {
            "gif" if is_large => self.gif_size.unwrap_or(Shape::Ratio(self.size).reshape(GIF_SIZE)),
            "gif" => self.gif_size.unwrap_or(self.size),
            _ if IMAGES.contains(&extension) => self.image_size.unwrap_or(self.size),
            _ => self.size,
        }
    }

    pub(super) fn set_size(&mut self, extension: &str, size: [u32; 2]) {
        match extension {
            "gif" => self.gif_size = Some(size),
            _ if IMAGES.contains(&extension) => self.image_size = Some(size),
            _ => self.size = size,
        }
    }

    /// Without the timing and the number of frames.
    pub(super) fn settings(self, extension: &str) -> Settings {
        let Self { is_loop, cross_fade, supersample, motion_blur, is_muted, .. } = self;
        let size = self.size(extension);
        Settings { size, is_loop, cross_fade, supersample, motion_blur, is_muted, ..Settings::default() }
    }

    /// Takes the size or the proportions of the sketch's shape, whenever that is new.
    pub(super) fn adopt_shape(&mut self, shape: Shape) {
        if std::mem::replace(&mut self.shape, shape) != shape {
            for size in [&mut self.size].into_iter().chain(&mut self.gif_size).chain(&mut self.image_size) {
                *size = shape.or(Shape::Ratio(EXPORT_SIZE)).size_or(*size);
            }
        }
    }

    /// A video or a photo that is unlike the last one brings its own size, and a video its frame rate.
    pub(super) fn fitted_to(self, player: &Player) -> Self {
        let frame_rate = player.first_video().map(|video| video.rate);
        match player.footage_size().map(|size| (size, frame_rate.unwrap_or(0.0))) {
            video @ Some((size, _)) if video != self.video => {
                let frame_rate = frame_rate.or(self.frame_rate);
                Self { size, gif_size: None, image_size: None, shape: Shape::Automatic, frame_rate, video, ..self }
            }
            _ => self,
        }
    }
}
