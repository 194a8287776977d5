//! Textures that are filled anew for each frame, from sound or video.

use std::path::Path;
use std::sync::Arc;

use shaderc_core::reflect::{self, ViewDimension};
use wgpu::TextureFormat;

use super::Texture;
use super::pictures::Loader;
use super::texture::Description;
use crate::fault::Result;
use crate::files::{self, Files};
use crate::media::Webcam;
use crate::media::video::Film;
use crate::plan::is_plain;
use crate::sketch::{Layout, MediaValue, Picture, Stream};
use crate::sound::{self, Clip};

/// A [`Stream`] whose file has been opened.
#[derive(Clone)]
pub(crate) enum Feeder {
    Sound(Layout, Option<Arc<Clip>>),
    Film(Arc<Film>),
    Webcam,
}

impl Feeder {
    pub(crate) fn is_gif(&self) -> bool {
        matches!(self, Self::Film(film) if film.is_gif())
    }

    /// When the sketch's clock is at `seconds`.
    pub(crate) fn value(&self, value: MediaValue, seconds: f64) -> f64 {
        match (self, value) {
            (Self::Film(film), MediaValue::Time) => seconds.rem_euclid(film.seconds()),
            (Self::Film(film), MediaValue::Duration) => film.seconds(),
            (Self::Film(film), MediaValue::FrameRate) => film.rate,
            (Self::Film(film), MediaValue::CurrentFrame) => film.frame_at(seconds) as f64,
            (Self::Film(film), MediaValue::TotalFrames) => film.frames as f64,
            (Self::Sound(_, Some(clip)), MediaValue::Time) => seconds.clamp(0.0, clip.seconds()),
            (Self::Sound(_, Some(clip)), MediaValue::Duration) => clip.seconds(),
            // The soundtrack and live sources follow the clock.
            (Self::Sound(_, None) | Self::Webcam, MediaValue::Time) => seconds.max(0.0),
            (Self::Sound(..) | Self::Webcam, _) => 0.0,
        }
    }
}

pub(super) struct Spout {
    pub stream: Stream,
    pub has_mipmaps: bool,
    pub feeder: Feeder,
    pub texture: Arc<Texture>,
    /// What it holds, so that a frame that lasts is uploaded once.
    content: Option<Arc<[u8]>>,
}

impl Spout {
    pub(super) fn new(stream: &Stream, has_mipmaps: bool, loader: &mut Loader) -> Result<Self> {
        let (feeder, ([width, height], format)) = match stream {
            Stream::Sound { layout, file } => {
                (Feeder::Sound(*layout, file.as_deref().map(|file| loader.clip(file)).transpose()?), layout.shape())
            }
            Stream::Video { file: None, srgb, .. } => (Feeder::Webcam, (Webcam::SIZE, video_format(*srgb))),
            Stream::Video { file: Some(file), srgb, .. } => {
                let film = loader.film(file)?;
                let size = film.size;
                (Feeder::Film(film), (size, video_format(*srgb)))
            }
        };
        let description =
            Description { has_mipmaps, ..Description::new([width, height, 1], ViewDimension::D2, format) };
        let texture = Arc::new(Texture::new(loader.gpu, description)?);
        let mut spout = Self { stream: stream.clone(), has_mipmaps, feeder, texture, content: None };
        // A sound shader is given no frames, and reads a GIF's first.
        if let Feeder::Film(film) = &spout.feeder
            && film.is_gif()
        {
            let mut encoder = loader.gpu.encoder();
            spout.fill(loader.gpu, Arc::clone(&film.first_frame), &mut encoder);
            encoder.submit();
        }
        Ok(spout)
    }

    pub(super) fn fill(&mut self, gpu: &super::Gpu, texels: Arc<[u8]>, encoder: &mut super::Encoder) {
        if self.content.as_ref().is_some_and(|content| Arc::ptr_eq(content, &texels)) {
            return;
        }
        match self.stream {
            Stream::Video { flip, red_only, .. } if flip || red_only => {
                let rows = texels.rchunks_exact(4 * self.texture.size()[0] as usize);
                let mut adjusted = if flip { Vec::from_iter(rows).concat() } else { texels.to_vec() };
                if red_only {
                    adjusted.chunks_exact_mut(4).for_each(|texel| texel[1..3].fill(0));
                }
                self.texture.upload(gpu, &adjusted);
            }
            _ => self.texture.upload(gpu, &texels),
        }
        self.texture.make_mipmaps(encoder);
        self.content = Some(texels);
    }
}

fn video_format(is_srgb: bool) -> TextureFormat {
    if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm }
}

impl Loader<'_> {
    pub(super) fn clip(&mut self, path: &Path) -> Result<Arc<Clip>> {
        self.cache.clips.derive(&path.into(), self.files, |files| sound::decode(path, files).map(Arc::new))
    }

    /// The video that an image is to this sampler, if it is an animated GIF.
    pub(super) fn animation(&mut self, picture: &Picture, sampler: &reflect::Texture) -> Option<Stream> {
        let [file] = &picture.files[..] else { return None };
        if !sampler.used || !is_plain(sampler) || sampler.multisampled {
            return None;
        }
        self.gif(file)?;
        let (flip, srgb, red_only) = (picture.flip.unwrap_or(true), picture.srgb, picture.red_only);
        Some(Stream::Video { file: Some(file.clone()), flip, srgb, red_only })
    }

    fn gif(&mut self, path: &Path) -> Option<Arc<Film>> {
        if files::extension(path) != "gif" {
            return None;
        }
        let side_limit = self.gpu.device.limits().max_texture_dimension_2d;
        let read = |files: &mut Files| Ok(Film::from_gif(files.bytes(path)?, side_limit).map(Arc::new));
        self.cache.gifs.derive(&path.into(), self.files, read).ok()?
    }

    /// A video is too large to read for each build, so it goes by its length and its time.
    fn film(&mut self, path: &Path) -> Result<Arc<Film>> {
        if let Some(gif) = self.gif(path) {
            return Ok(gif);
        }
        let digest = files::digest(&(path, self.files.stamp(path)?));
        let film = self
            .cache
            .films
            .get(&digest)
            .map_or_else(|| Film::open(path, self.gpu.device.limits().max_texture_dimension_2d).map(Arc::new), Ok)?;
        self.cache.films.keep(digest, Arc::clone(&film));
        Ok(film)
    }
}
