//! Textures that are filled anew for each frame, from sound or video.

use std::path::Path;
use std::sync::Arc;

use shadepad_sketch::error::Result;
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::model::{Image, Layout, MediaValue, Stream};
use shadepad_sketch::plan::is_plain;
use shaderc_core::reflect::{self, ViewDimension};
use wgpu::TextureFormat;

use super::images::Loader;
use super::texture::{Description, Texture};
use crate::audio::{self, Clip};
use crate::media::Webcam;
use crate::media::video::VideoInfo;

/// A [`Stream`] whose file has been opened.
#[derive(Clone)]
pub enum StreamSource {
    Audio(Layout, Option<Arc<Clip>>),
    Video(Arc<VideoInfo>),
    Webcam,
}

impl StreamSource {
    pub(crate) fn is_gif(&self) -> bool {
        matches!(self, Self::Video(video) if video.is_gif())
    }

    /// When the sketch's clock is at `seconds`.
    pub fn value(&self, value: MediaValue, seconds: f64) -> f64 {
        match (self, value) {
            (Self::Video(video), MediaValue::Time) => seconds.rem_euclid(video.seconds()),
            (Self::Video(video), MediaValue::Duration) => video.seconds(),
            (Self::Video(video), MediaValue::FrameRate) => video.rate,
            (Self::Video(video), MediaValue::CurrentFrame) => video.frame_at(seconds) as f64,
            (Self::Video(video), MediaValue::TotalFrames) => video.frames as f64,
            (Self::Audio(_, Some(clip)), MediaValue::Time) => seconds.clamp(0.0, clip.seconds()),
            (Self::Audio(_, Some(clip)), MediaValue::Duration) => clip.seconds(),
            // The soundtrack and live sources follow the clock.
            (Self::Audio(_, None) | Self::Webcam, MediaValue::Time) => seconds.max(0.0),
            (Self::Audio(..) | Self::Webcam, _) => 0.0,
        }
    }
}

pub(super) struct StreamTexture {
    pub stream: Stream,
    pub has_mipmaps: bool,
    pub stream_source: StreamSource,
    pub texture: Arc<Texture>,
    /// What it holds, so that a frame that lasts is uploaded once.
    content: Option<Arc<[u8]>>,
}

impl StreamTexture {
    pub(super) fn new(stream: &Stream, has_mipmaps: bool, loader: &mut Loader) -> Result<Self> {
        let (stream_source, ([width, height], format)) = match stream {
            Stream::Audio { layout, file } => (
                StreamSource::Audio(*layout, file.as_deref().map(|file| loader.clip(file)).transpose()?),
                layout.shape(),
            ),
            Stream::Video { file: None, srgb, .. } => (StreamSource::Webcam, (Webcam::SIZE, video_format(*srgb))),
            Stream::Video { file: Some(file), srgb, .. } => {
                let video = loader.video(file)?;
                let size = video.size;
                (StreamSource::Video(video), (size, video_format(*srgb)))
            }
        };
        let description =
            Description { has_mipmaps, ..Description::new([width, height, 1], ViewDimension::D2, format) };
        let texture = Arc::new(Texture::new(loader.gpu, description)?);
        let mut stream_texture = Self { stream: stream.clone(), has_mipmaps, stream_source, texture, content: None };
        // A sound shader is given no frames, and reads a GIF's first.
        if let StreamSource::Video(video) = &stream_texture.stream_source
            && video.is_gif()
        {
            let mut encoder = loader.gpu.encoder();
            stream_texture.fill(loader.gpu, Arc::clone(&video.first_frame), &mut encoder);
            encoder.submit();
        }
        Ok(stream_texture)
    }

    pub(super) fn fill(&mut self, gpu: &super::gpu::Gpu, texels: Arc<[u8]>, encoder: &mut super::encoder::Encoder) {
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
        self.cache.clips.derive(&path.into(), self.files, |files| audio::decode(path, files).map(Arc::new))
    }

    /// The video that an image is to this sampler, if it is an animated GIF.
    pub(super) fn animation(&mut self, image: &Image, sampler: &reflect::Texture) -> Option<Stream> {
        let [file] = &image.files[..] else { return None };
        if !sampler.used || !is_plain(sampler) || sampler.multisampled {
            return None;
        }
        self.gif(file)?;
        let (flip, srgb, red_only) = (image.flip.unwrap_or(true), image.srgb, image.red_only);
        Some(Stream::Video { file: Some(file.clone()), flip, srgb, red_only })
    }

    fn gif(&mut self, path: &Path) -> Option<Arc<VideoInfo>> {
        if files::extension(path) != "gif" {
            return None;
        }
        let side_limit = self.gpu.device.limits().max_texture_dimension_2d;
        let read = |files: &mut Files| Ok(VideoInfo::from_gif(files.bytes(path)?, side_limit).map(Arc::new));
        self.cache.gifs.derive(&path.into(), self.files, read).ok()?
    }

    /// A video is too large to read for each build, so it goes by its length and its time.
    fn video(&mut self, path: &Path) -> Result<Arc<VideoInfo>> {
        if let Some(gif) = self.gif(path) {
            return Ok(gif);
        }
        let digest = files::digest(&(path, self.files.stamp(path)?));
        let video = self.cache.videos.get(&digest).map_or_else(
            || VideoInfo::open(path, self.gpu.device.limits().max_texture_dimension_2d).map(Arc::new),
            Ok,
        )?;
        self.cache.videos.keep(digest, Arc::clone(&video));
        Ok(video)
    }
}
