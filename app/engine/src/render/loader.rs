//! Loads the images, videos, audio and meshes that a build's passes read, through the cache.
//!
//! A file that cannot be used is reported and replaced by something harmless, so that the sketch still runs.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Arc;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::mesh;
use shadepad_sketch::model::{Content, Draw, Format, Generated, Geometry, Image, Input, Stream};
use shadepad_sketch::plan::{LinkedPass, Plan, is_sampler_2d};
use shaderc_core::Diagnostic;
use shaderc_core::reflect::{self, SampleType, ViewDimension};
use wgpu::TextureFormat;

use super::binding::TextureSource;
use super::cache::Cache;
use super::geometry::MeshBuffers;
use super::gpu::Gpu;
use super::images::{self, Key};
use super::node::Media;
use super::streams::{StreamSource, StreamTexture};
use super::texture::{Texture, TextureDesc};
use crate::audio::{self, Clip};
use crate::media::video::VideoInfo;
use crate::media::{Layers, image_bytes};

/// The textures of one graph that are refilled for each frame. Passes that read the same thing share a texture.
#[derive(Default)]
pub(super) struct DynamicTextures {
    /// By their number of rows.
    pub keyboards: HashMap<u32, Arc<Texture>>,
    pub streams: Vec<StreamTexture>,
}

pub(super) struct Loader<'a> {
    pub gpu: &'a Gpu,
    pub cache: &'a mut Cache,
    pub files: &'a mut Files,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// The samplers whose stock media are missing, and which got a generated image instead.
    pub stand_ins: Vec<String>,
}

impl Loader<'_> {
    pub(super) fn media(&mut self, plan: &Plan, pass: &LinkedPass, dynamic: &mut DynamicTextures) -> Result<Media> {
        let mut media = Media { harmonics: self.harmonics(pass), ..Media::default() };
        for (sampler, input) in pass.textures() {
            let stream = match &input.content {
                Content::Stream(stream) => Some(stream.clone()),
                Content::Image(image) => self.animation(image, sampler),
                Content::Target(_) | Content::Keyboard { .. } => None,
            };
            let streamed = stream.and_then(|stream| self.stream_texture(stream, input, &mut dynamic.streams));
            media.stream_sources.push(streamed.map(|streamed| streamed.source.clone()));
            let texture = match (streamed, &input.content) {
                (Some(streamed), _) => Arc::clone(&streamed.texture),
                (None, Content::Image(image)) => self.image(image, input, sampler)?,
                (None, Content::Stream(_)) => {
                    self.image(&Image { generated: Generated::Nothing, ..Image::default() }, input, sampler)?
                }
                (None, Content::Keyboard { rows }) => self.keyboard(*rows, &mut dynamic.keyboards)?,
                (None, Content::Target(name)) => {
                    let is_feedback = sampler.storage.is_none() && pass.feedback.contains(name);
                    let source = if is_feedback { TextureSource::Back } else { TextureSource::Front };
                    let format = plan.target(name).map_or(Format::RGBA32F, |desc| desc.format);
                    media.textures.push((source(name.clone()), format.0));
                    continue;
                }
            };
            let format = texture.description.format;
            media.textures.push((TextureSource::Fixed(texture), format));
        }
        if let Some(draw @ Draw { geometry: Geometry::Mesh(mesh), .. }) = pass.desc.draw() {
            let load = |files: &mut Files| MeshBuffers::new(self.gpu, &mesh::load(mesh, files)?);
            match self.cache.meshes.derive(mesh, self.files, load) {
                Ok(buffers) => media.mesh = Some(buffers.for_draw(draw)),
                Err(error) => self.report(error.at(pass.desc.origin.clone())),
            }
        }
        Ok(media)
    }

    pub(super) fn clip(&mut self, path: &Path) -> Result<Arc<Clip>> {
        self.cache.clips.derive(&path.into(), self.files, |files| audio::decode(path, files).map(Arc::new))
    }

    /// Reports an error once, however many passes read the file.
    pub(super) fn report(&mut self, error: Error) {
        if !self.diagnostics.iter().any(|reported| reported.message == error.message()) {
            self.diagnostics.push(error.into());
        }
    }

    /// A file that cannot be used is replaced by its last good content, or else by the default generated image.
    fn image(&mut self, image: &Image, input: &Input, sampler: &reflect::Texture) -> Result<Arc<Texture>> {
        let mut key = Key {
            image: image.clone(),
            shape: sampler.dimension,
            sample_type: sampler.sample_type,
            has_mipmaps: input.sampling.mipmaps.is_some() && sampler.sample_type == SampleType::Float,
            multisampled: sampler.multisampled,
        };
        if let Some(stand_in) = image.replacement(self.files) {
            if sampler.used {
                self.stand_ins.push(sampler.name.clone());
            }
            key.image = stand_in;
        }
        self.cached_image(&key).or_else(|error| {
            self.report(error.at(input.origin.clone()));
            let Some(last_good) = self.cache.images.get(&key) else {
                return self.cached_image(&Key { image: Image::default(), ..key });
            };
            self.cache.images.keep(key, last_good.clone());
            Ok(last_good.value)
        })
    }

    fn cached_image(&mut self, key: &Key) -> Result<Arc<Texture>> {
        let create = |files: &mut Files| images::create(self.gpu, key, &image_bytes(&key.image, files)?).map(Arc::new);
        self.cache.images.derive(key, self.files, create)
    }

    /// Empty if the pass uses none, or its cube map is no image.
    fn harmonics(&mut self, pass: &LinkedPass) -> Vec<f32> {
        let Some(Input { content: Content::Image(image), origin, .. }) = pass.harmonics_input() else {
            return Vec::new();
        };
        let side_limit = self.gpu.device.limits().max_texture_dimension_2d;
        let compute = |files: &mut Files| {
            Ok(Layers::load(image, &image_bytes(image, files)?, ViewDimension::Cube, side_limit)?.harmonics(image.srgb))
        };
        let harmonics = self.cache.harmonics.derive(image, self.files, compute);
        harmonics.map_err(|error| self.report(error.at(origin.clone()))).unwrap_or_default()
    }

    fn keyboard(&self, rows: u32, keyboards: &mut HashMap<u32, Arc<Texture>>) -> Result<Arc<Texture>> {
        let description = TextureDesc::new([256, rows, 1], ViewDimension::D2, TextureFormat::R8Unorm);
        Ok(Arc::clone(match keyboards.entry(rows) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Arc::new(Texture::new(self.gpu, description)?)),
        }))
    }

    /// Finds the stream's texture in `textures`, or adds it. `None` if its file cannot be used.
    fn stream_texture<'a>(
        &mut self,
        stream: Stream,
        input: &Input,
        textures: &'a mut Vec<StreamTexture>,
    ) -> Option<&'a StreamTexture> {
        let has_mipmaps = input.sampling.mipmaps.is_some() && matches!(stream, Stream::Video { .. });
        if let Some(index) = textures.iter().position(|it| it.stream == stream && it.has_mipmaps == has_mipmaps) {
            return Some(&textures[index]);
        }
        match self.stream_source(&stream).and_then(|source| StreamTexture::new(self.gpu, stream, source, has_mipmaps)) {
            Ok(texture) => {
                textures.push(texture);
                textures.last()
            }
            Err(error) => {
                self.report(error.at(input.origin.clone()));
                None
            }
        }
    }

    fn stream_source(&mut self, stream: &Stream) -> Result<StreamSource> {
        Ok(match stream {
            Stream::Audio { layout, file: None } => StreamSource::Audio(*layout, None),
            Stream::Audio { layout, file: Some(file) } => StreamSource::Audio(*layout, Some(self.clip(file)?)),
            Stream::Video { file: None, .. } => StreamSource::Webcam,
            Stream::Video { file: Some(file), frames_behind, .. } => {
                StreamSource::Video(self.video(file)?, *frames_behind)
            }
        })
    }

    /// The image as a video, if it is an animated GIF and the sampler can play one.
    fn animation(&mut self, image: &Image, sampler: &reflect::Texture) -> Option<Stream> {
        let [file] = &image.files[..] else { return None };
        if !sampler.used || !is_sampler_2d(sampler) || sampler.multisampled {
            return None;
        }
        self.gif(file)?;
        let (flip, srgb, red_only) = (image.flip.unwrap_or(true), image.srgb, image.red_only);
        Some(Stream::Video { file: Some(file.clone()), flip, srgb, red_only, frames_behind: 0 })
    }

    fn gif(&mut self, path: &Path) -> Option<Arc<VideoInfo>> {
        if files::extension(path) != "gif" {
            return None;
        }
        let side_limit = self.gpu.device.limits().max_texture_dimension_2d;
        let read = |files: &mut Files| Ok(VideoInfo::from_gif(files.bytes(path)?, side_limit).map(Arc::new));
        self.cache.gifs.derive(&path.into(), self.files, read).ok()?
    }

    /// A video is too large to read for each build, so its length and its modification time identify it.
    fn video(&mut self, path: &Path) -> Result<Arc<VideoInfo>> {
        if let Some(gif) = self.gif(path) {
            return Ok(gif);
        }
        let digest = files::digest(&(path, self.files.stamp(path)?));
        let video = match self.cache.videos.get(&digest) {
            Some(video) => video,
            None => Arc::new(VideoInfo::open(path, self.gpu.device.limits().max_texture_dimension_2d)?),
        };
        self.cache.videos.keep(digest, Arc::clone(&video));
        Ok(video)
    }
}
