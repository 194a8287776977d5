//! What a sampler reads, and how.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shaderc_core::Location;

use super::stream::{Layout, Stream};
use crate::files;

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub content: Content,
    pub sampling: Sampling,
    /// Where the user has named this input.
    pub origin: Option<Location>,
    /// The name of the file on Shadertoy, if the content is one of the site's or stands in for one.
    pub stock: Option<String>,
}

impl Input {
    pub fn is_image_or_video(&self) -> bool {
        matches!(self.content, Content::Image(_) | Content::Stream(Stream::Video { .. }))
    }

    /// The image, video or audio file that it reads. What is only derived from a file has none.
    pub fn source_file(&self) -> Option<&PathBuf> {
        match &self.content {
            Content::Image(image) if image.part.is_none() => image.files.first(),
            Content::Stream(Stream::Video { file, frames_behind: 0, .. } | Stream::Audio { file, .. }) => file.as_ref(),
            _ => None,
        }
    }

    /// An input with the sampling that suits its content.
    pub fn new(content: Content) -> Self {
        let sampling = match content {
            Content::Image(_) => Sampling::new(Filter::Linear, Wrap::Repeat).with_mipmaps(),
            Content::Target(_) | Content::Stream(_) => Sampling::new(Filter::Linear, Wrap::Clamp),
            Content::Keyboard { .. } => Sampling::new(Filter::Nearest, Wrap::Clamp),
        };
        Self { content, sampling, origin: None, stock: None }
    }

    /// An image, video or audio file, according to its extension.
    pub fn file(path: PathBuf) -> Self {
        if files::is_audio(&path) {
            Self::audio(Layout::Shadertoy, Some(path))
        } else if files::is_video(&path) {
            Self::video(Some(path))
        } else {
            Self::new(Content::Image(Image { files: vec![path], ..Image::default() }))
        }
    }

    pub fn audio(layout: Layout, file: Option<PathBuf>) -> Self {
        Self::new(Content::Stream(Stream::Audio { layout, file }))
    }

    pub fn webcam() -> Self {
        Self::video(None)
    }

    fn video(file: Option<PathBuf>) -> Self {
        Self::new(Content::Stream(Stream::Video { file, flip: true, srgb: false, red_only: false, frames_behind: 0 }))
    }

    /// Sets whether the top row of an image or a video is at v = 1.
    pub(crate) fn set_flip(&mut self, is_flipped: bool) {
        match &mut self.content {
            Content::Image(image) => image.flip = Some(is_flipped),
            Content::Stream(Stream::Video { flip, .. }) => *flip = is_flipped,
            _ => {}
        }
    }

    pub fn generated(generated: Generated) -> Self {
        Self::new(Content::Image(Image { generated, ..Image::default() }))
    }

    pub fn target(name: impl Into<String>) -> Self {
        Self::new(Content::Target(name.into()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Image(Image),
    Target(String),
    Stream(Stream),
    /// A column for each JavaScript key code, and the first `rows` of: held, just pressed, toggled, just released.
    Keyboard {
        rows: u32,
    },
}

impl Content {
    pub fn is_image_file(&self) -> bool {
        matches!(self, Self::Image(image) if !image.files.is_empty())
    }

    /// Whether the window offers a filter and a wrap mode for this content.
    pub fn has_free_sampling(&self) -> bool {
        !matches!(self, Self::Keyboard { .. } | Self::Stream(Stream::Audio { .. }))
    }
}

/// Pixels from files or from a generator. The sampler's type decides their shape: flat, cube, volume or array.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Image {
    /// One file, or one for each face or layer.
    pub files: Vec<PathBuf>,
    /// Set if the image is one of several in its file.
    pub part: Option<ImagePart>,
    /// The image that is generated if there are no files.
    pub generated: Generated,
    /// Makes the files optional: if they are missing, this image is used in their place, with a warning.
    pub stand_in: Option<Generated>,
    /// Whether the top row is at v = 1. By default it is, except in a cube map.
    pub flip: Option<bool>,
    /// Whether reading decodes sRGB to linear light.
    pub srgb: bool,
    /// Whether green and blue read as 0.
    pub red_only: bool,
}

impl Image {
    /// The generated image that takes this one's place, if its files are optional and missing.
    pub fn replacement(&self, files: &mut files::Files) -> Option<Self> {
        let generated = self.stand_in?;
        let is_present = self.files.first().is_some_and(|file| files.exists(file));
        (!is_present).then(|| Self { files: Vec::new(), generated, ..self.clone() })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImagePart {
    /// The image with this index in a glTF file.
    OfModel(usize),
    /// The depth map that a phone has added to a photo.
    Depth,
}

/// An image that needs no file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Generated {
    #[default]
    TestPattern,
    /// Opaque black, with a reported size of zero: what OpenGL reads where nothing is bound.
    Nothing,
    /// 256 by 256, in four channels.
    Noise,
    /// 64 by 64.
    SmallNoise,
    /// 1024 by 1024, with little in the low frequencies.
    BlueNoise,
    Bayer,
    /// 16 by 16 characters: coverage, the gradient of distance, and distance.
    Font,
    /// A stone texture that tiles.
    Stone,
    /// Other materials that tile.
    Wood,
    Rust,
    RockTiles,
    Pebbles,
    Lichen,
    /// Brown fibres and cells.
    Organic,
    /// A night sky.
    Stars,
    /// Trunks under leaves, for a cube map.
    Forest,
    /// A landscape, which also stands in for video.
    Landscape,
    /// Shadertoy's audio texture for silence.
    Silence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    pub minify: Filter,
    pub magnify: Filter,
    /// The filter between mip levels. `None` reads only the first level.
    pub mipmaps: Option<Filter>,
    pub wrap: Wrap,
    /// The user has turned mipmaps on or off.
    pub are_mipmaps_chosen: bool,
}

impl Sampling {
    pub fn new(filter: Filter, wrap: Wrap) -> Self {
        Self { minify: filter, magnify: filter, mipmaps: None, wrap, are_mipmaps_chosen: false }
    }

    /// Changes the settings that are given. Unless mipmaps are asked for, nearest filtering goes without them.
    pub fn adjust(&mut self, filter: Option<Filter>, mipmaps: Option<bool>, wrap: Option<Wrap>) {
        self.wrap = wrap.unwrap_or(self.wrap);
        self.are_mipmaps_chosen |= mipmaps.is_some();
        if let Some(filter) = filter {
            (self.minify, self.magnify) = (filter, filter);
        }
        if filter.is_some() || mipmaps.is_some() {
            let mipmaps = mipmaps.unwrap_or(self.mipmaps.is_some() && self.minify == Filter::Linear);
            self.mipmaps = mipmaps.then_some(self.minify);
        }
    }

    pub fn with_mipmaps(self) -> Self {
        Self { mipmaps: Some(Filter::Linear), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    Nearest,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    Clamp,
    Repeat,
    Mirror,
}
