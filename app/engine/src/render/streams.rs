//! Textures that are refilled for each frame, from audio or video.

use std::sync::Arc;

use shadepad_sketch::error::Result;
use shadepad_sketch::model::{Layout, MediaValue, Stream};
use shaderc_core::reflect::ViewDimension;
use wgpu::TextureFormat;

use super::encoder::Encoder;
use super::gpu::Gpu;
use super::texture::{Texture, TextureDesc};
use crate::audio::Clip;
use crate::media::video::VideoInfo;
use crate::media::{Webcam, adjusted_rows};

/// A [`Stream`] whose file has been opened.
#[derive(Clone)]
pub enum StreamSource {
    Audio(Layout, Option<Arc<Clip>>),
    /// With the number of frames by which it is behind the clock.
    Video(Arc<VideoInfo>, u32),
    Webcam,
}

impl StreamSource {
    pub(crate) fn is_gif(&self) -> bool {
        matches!(self, Self::Video(video, _) if video.is_gif())
    }

    /// The source's value when the sketch's clock is at `seconds`.
    pub fn value(&self, value: MediaValue, seconds: f64) -> f64 {
        match (self, value) {
            (Self::Video(video, _), MediaValue::Time) => seconds.rem_euclid(video.seconds()),
            (Self::Video(video, _), MediaValue::Duration) => video.seconds(),
            (Self::Video(video, _), MediaValue::FrameRate) => video.rate,
            (Self::Video(video, _), MediaValue::CurrentFrame) => video.frame_at(seconds) as f64,
            (Self::Video(video, _), MediaValue::TotalFrames) => video.frames as f64,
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
    pub source: StreamSource,
    pub texture: Arc<Texture>,
    /// The texels that were last uploaded, so that a video frame which lasts for several frames is uploaded once.
    content: Option<Arc<[u8]>>,
}

impl StreamTexture {
    pub(super) fn new(gpu: &Gpu, stream: Stream, source: StreamSource, has_mipmaps: bool) -> Result<Self> {
        let is_srgb = matches!(stream, Stream::Video { srgb: true, .. });
        let video_format = if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
        let ([width, height], format) = match &source {
            StreamSource::Audio(layout, _) => layout.shape(),
            StreamSource::Video(video, _) => (video.size, video_format),
            StreamSource::Webcam => (Webcam::SIZE, video_format),
        };
        let description =
            TextureDesc { has_mipmaps, ..TextureDesc::new([width, height, 1], ViewDimension::D2, format) };
        let texture = Arc::new(Texture::new(gpu, description)?);
        let mut stream_texture = Self { stream, has_mipmaps, source, texture, content: None };
        // A sound shader is given no video frames, and reads a GIF's first.
        if let StreamSource::Video(video, _) = &stream_texture.source
            && video.is_gif()
        {
            let mut encoder = gpu.encoder();
            stream_texture.upload(gpu, Arc::clone(&video.first_frame), &mut encoder);
            encoder.submit();
        }
        Ok(stream_texture)
    }

    pub(super) fn upload(&mut self, gpu: &Gpu, texels: Arc<[u8]>, encoder: &mut Encoder) {
        if self.content.as_ref().is_some_and(|content| Arc::ptr_eq(content, &texels)) {
            return;
        }
        match self.stream {
            Stream::Video { flip, red_only, .. } if flip || red_only => {
                self.texture.upload(gpu, &adjusted_rows(&texels, self.texture.size()[0], flip, red_only));
            }
            _ => self.texture.upload(gpu, &texels),
        }
        self.texture.make_mipmaps(encoder);
        self.content = Some(texels);
    }
}
