//! Puts the images, videos, audio and meshes that passes read into a page, each once.

use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::Mat4;
use image::{ImageFormat, RgbaImage};
use serde_json::{Value, json};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::mesh;
use shadepad_sketch::model::{Content, Image, Input, Layout, Mesh, Stream};
use shadepad_sketch::plan::{LinkedPass, Plan, is_sampler_2d};
use shaderc_core::Diagnostic;
use shaderc_core::reflect::{SampleType, Texture, ViewDimension};
use wgpu::TextureFormat;

use super::bundle::{Bundle, Bytes};
use super::webgpu::{format_name, shape_name};
use super::{html, limits};
use crate::audio;
use crate::media::video::VideoInfo;
use crate::media::{Layers, Webcam, adjusted_rows, image_bytes, landscape_image};
use crate::render::TextureDesc;

/// The longest side that any adapter allows.
const SIDE_LIMIT: u32 = 16_384;
/// A photo with more pixels stays a JPEG. Without loss it would take ten times the room.
const LARGE_PHOTO: u32 = 1 << 20;
const PHOTO_QUALITY: u8 = 95;
/// Audio files of these kinds go in as they are. Browsers cannot be relied on for others, which become WAV.
const BROWSER_AUDIO: [&str; 3] = ["mp3", "ogg", "flac"];

pub(super) struct Media<'a> {
    files: &'a mut Files,
    pub bundle: Bundle,
    /// The files that have gone in.
    pub paths: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
    /// The first one that has been added.
    video_with_audio: Option<PathBuf>,
    /// That of the first video that is no GIF.
    video_size: Option<[u32; 2]>,
    textures: Vec<(Key, TextureDesc, Value)>,
    clips: Vec<(PathBuf, Bytes)>,
    meshes: Vec<(Mesh, StoredMesh)>,
}

/// A content in the form that one sampler needs.
#[derive(PartialEq)]
struct Key {
    content: Content,
    shape: ViewDimension,
    sample_type: SampleType,
    has_mipmaps: bool,
    multisampled: bool,
}

#[derive(Clone)]
pub(super) struct StoredMesh {
    pub vertices: Bytes,
    pub indices: Bytes,
    /// All the indices, and those of each material.
    pub whole: Range<u32>,
    pub materials: Vec<Range<u32>>,
    pub fit: Mat4,
}

impl<'a> Media<'a> {
    pub(super) fn new(files: &'a mut Files) -> Self {
        let (bundle, paths, warnings, textures, clips, meshes) = Default::default();
        Self { files, bundle, paths, warnings, video_with_audio: None, video_size: None, textures, clips, meshes }
    }

    /// The warning that a page plays only what the window does, where an exported video would have audio.
    pub(super) fn silenced_video(&self, plan: &Plan) -> Option<Diagnostic> {
        if plan.soundtrack.is_some() || plan.has_sound_shader() {
            return None;
        }
        let name = self.video_with_audio.as_ref()?.file_name()?.display();
        Some(Error::new(format!("the page is silent unless you make {name} the soundtrack")).into_warning())
    }

    /// The size that [`Player::footage_size`](crate::player::Player::footage_size) gives, for a bake that has no GPU.
    pub(super) fn footage_size(&self, plan: &Plan) -> Option<[u32; 2]> {
        self.video_size.or_else(|| {
            let (_, photo) = plan.passes()[plan.pass_that_scales_photo()?].textures().next()?;
            let (_, desc, _) = self.textures.iter().find(|(key, ..)| key.content == photo.content)?;
            Some([desc.size[0], desc.size[1]])
        })
    }

    pub(super) fn textures(&self) -> Vec<&Value> {
        self.textures.iter().map(|(.., description)| description).collect()
    }

    pub(super) fn clips(&self) -> Vec<Bytes> {
        self.clips.iter().map(|(_, bytes)| *bytes).collect()
    }

    /// Whether a texture changes with time.
    pub(super) fn has_streams(&self) -> bool {
        self.textures().iter().any(|texture| ["audio", "video", "webcam"].iter().any(|key| texture.get(key).is_some()))
    }

    /// The index and the format of the texture for an input that is no render target.
    pub(super) fn texture(&mut self, sampler: &Texture, input: &Input) -> Result<(usize, TextureFormat)> {
        let Texture { dimension: shape, sample_type, multisampled, .. } = *sampler;
        let has_mipmaps = input.sampling.mipmaps.is_some() && sample_type == SampleType::Float && !multisampled;
        let key = Key { content: input.content.clone(), shape, sample_type, has_mipmaps, multisampled };
        if let Some(index) = self.textures.iter().position(|(known, ..)| *known == key) {
            return Ok((index, self.textures[index].1.format));
        }
        let (desc, mut description) = match &input.content {
            Content::Image(image) => self.image(image, sampler)?,
            Content::Stream(Stream::Audio { layout, file }) => self.audio(*layout, file.as_deref())?,
            &Content::Stream(Stream::Video { ref file, flip, srgb, red_only, frames_behind }) => {
                let (size, content) = match file {
                    Some(path) => self.video(path, [flip, red_only], frames_behind)?,
                    None => self.webcam([flip, red_only])?,
                };
                (flat(size, byte_format(srgb)), content)
            }
            Content::Keyboard { rows } => (flat([256, *rows], TextureFormat::R8Unorm), json!({ "keyboard": true })),
            Content::Target(name) => return Err(Error::new(format!("there is no render target `{name}`"))),
        };
        self.warnings.extend(limits::of_texture(&sampler.name, desc.size, desc.shape));
        description["size"] = json!(desc.size);
        description["shape"] = shape_name(desc.shape).into();
        description["format"] = format_name(desc.format).into();
        description["hasMipmaps"] = (has_mipmaps && input.content.has_free_sampling()).into();
        description["samples"] = desc.samples.into();
        self.textures.push((key, desc, description));
        Ok((self.textures.len() - 1, desc.format))
    }

    fn image(&mut self, image: &Image, sampler: &Texture) -> Result<(TextureDesc, Value)> {
        let shape = sampler.dimension;
        if let ([path], true) = (&image.files[..], is_sampler_2d(sampler) && !sampler.multisampled)
            && self.files.exists(path)
            && self.gif(path)?.is_some()
        {
            let (size, content) = self.video(path, [image.flip.unwrap_or(true), image.red_only], 0)?;
            return Ok((flat(size, byte_format(image.srgb)), content));
        }
        let (layers, is_jpeg) = self.layers(image, shape)?;
        let format = match sampler.sample_type {
            SampleType::Depth => TextureFormat::Depth32Float,
            SampleType::Sint => TextureFormat::Rgba8Sint,
            SampleType::Uint => TextureFormat::Rgba8Uint,
            // The shader can filter 32-bit floats in place of the adapter only in two dimensions.
            SampleType::Float if layers.is_float() && shape == ViewDimension::D2 => TextureFormat::Rgba32Float,
            SampleType::Float if layers.is_float() => TextureFormat::Rgba16Float,
            SampleType::Float => byte_format(image.srgb),
        };
        let desc @ TextureDesc { size: [width, height, _], .. } = TextureDesc::new(layers.size(), shape, format);
        if sampler.multisampled || sampler.sample_type == SampleType::Depth {
            return Ok((TextureDesc { samples: if sampler.multisampled { 4 } else { 1 }, ..desc }, json!({})));
        }
        let texels = layers.texels(format, image.srgb);
        let is_photo = is_jpeg && shape == ViewDimension::D2 && width * height > LARGE_PHOTO;
        if is_photo && let Some(photo) = RgbaImage::from_raw(width, height, texels.clone()) {
            return Ok((desc, json!({ "jpeg": self.bundle.add(&html::jpeg(photo, PHOTO_QUALITY)?)? })));
        }
        Ok((desc, json!({ "texels": self.bundle.add_texels(texels)? })))
    }

    /// The image, or its stand-in, and whether it comes from a JPEG file.
    fn layers(&mut self, image: &Image, shape: ViewDimension) -> Result<(Layers, bool)> {
        let image = image.replacement(self.files).unwrap_or_else(|| image.clone());
        let contents = image_bytes(&image, self.files)?;
        for path in &image.files {
            self.note(path);
        }
        let is_jpeg = contents.iter().any(|(_, bytes)| image::guess_format(bytes).ok() == Some(ImageFormat::Jpeg));
        Ok((Layers::load(&image, &contents, shape, SIDE_LIMIT)?, is_jpeg))
    }

    /// The spherical harmonics that the pass is fed, if any.
    pub(super) fn harmonics(&mut self, pass: &LinkedPass) -> Result<Vec<f32>> {
        match pass.harmonics_input().map(|input| &input.content) {
            Some(Content::Image(image)) => Ok(self.layers(image, ViewDimension::Cube)?.0.harmonics(image.srgb)),
            _ => Ok(Vec::new()),
        }
    }

    fn gif(&mut self, path: &Path) -> Result<Option<VideoInfo>> {
        let is_gif = files::extension(path) == "gif";
        Ok(if is_gif { VideoInfo::from_gif(self.files.bytes(path)?, SIDE_LIMIT) } else { None })
    }

    /// The frames go in with their rows in the order of upload.
    fn video(&mut self, path: &Path, [flip, red_only]: [bool; 2], frames_behind: u32) -> Result<([u32; 2], Value)> {
        self.files.stamp(path)?;
        self.note(path);
        let video = self.gif(path)?.map_or_else(|| VideoInfo::open(path, SIDE_LIMIT), Ok)?;
        self.video_with_audio = self.video_with_audio.take().or(video.file_with_audio().map(Into::into));
        self.video_size = self.video_size.or((!video.is_gif()).then_some(video.size));
        let (start, mut ends) = (self.bundle.end(), Vec::new());
        match video.to_webm(flip, red_only)? {
            Some(webm) => _ = self.bundle.add(&webm)?,
            None => {
                for (frame, end) in video.gif_frames() {
                    self.bundle.add(&adjusted_rows(&frame, video.size[0], flip, red_only))?;
                    ends.push(end);
                }
            }
        }
        let frames = ends.last().map_or(video.frames, |_| ends.len() as u64);
        let description = json!({
            "bytes": [start, self.bundle.end() - start],
            "rate": ends.last().map_or(video.rate, |seconds| frames as f64 / seconds),
            "ends": (!ends.is_empty()).then_some(ends),
            "frames": frames,
            "framesBehind": frames_behind,
        });
        Ok((video.size, json!({ "video": description })))
    }

    /// Until the viewer turns the webcam on, it shows the same image as in the window.
    fn webcam(&mut self, [flip, red_only]: [bool; 2]) -> Result<([u32; 2], Value)> {
        let texels = adjusted_rows(&landscape_image(Webcam::SIZE), Webcam::SIZE[0], flip, red_only);
        Ok((Webcam::SIZE, json!({ "webcam": { "flip": flip }, "texels": self.bundle.add_texels(texels)? })))
    }

    fn audio(&mut self, layout: Layout, file: Option<&Path>) -> Result<(TextureDesc, Value)> {
        let name = match layout {
            Layout::Shadertoy => "shadertoy",
            Layout::Glslviewer => "glslviewer",
            Layout::Fft => "fft",
            Layout::FftSmoothed => "fft-smoothed",
            Layout::FftIntegrated => "fft-integrated",
            Layout::Spectrum(_) => "spectrum",
            Layout::Waveform(_) => "waveform",
        };
        let ((size, format), clip) = (layout.shape(), file.map(|path| self.clip(path)).transpose()?);
        Ok((flat(size, format), json!({ "audio": { "layout": name, "clip": clip } })))
    }

    /// The index of an audio file's clip.
    pub(super) fn clip(&mut self, path: &Path) -> Result<usize> {
        if let Some(index) = self.clips.iter().position(|(known, _)| known == path) {
            return Ok(index);
        }
        let clip = audio::decode(path, self.files)?;
        let mut file = Vec::new();
        if BROWSER_AUDIO.contains(&files::extension(path).as_str()) {
            file = self.files.bytes(path)?;
        } else {
            clip.write(0.0..clip.seconds(), 1.0, None, Cursor::new(&mut file))
                .map_err(|error| Error::in_file(path, error))?;
        }
        self.note(path);
        self.clips.push((path.into(), self.bundle.add(&file)?));
        Ok(self.clips.len() - 1)
    }

    pub(super) fn mesh(&mut self, source: &Mesh) -> Result<StoredMesh> {
        if let Some((_, stored)) = self.meshes.iter().find(|(known, _)| known == source) {
            return Ok(stored.clone());
        }
        let data = mesh::load(source, self.files)?;
        if let Mesh::File(path) = source {
            self.note(path);
        }
        let stored = StoredMesh {
            vertices: self.bundle.add(bytemuck::cast_slice(&data.vertices))?,
            indices: self.bundle.add(bytemuck::cast_slice(&data.indices))?,
            whole: 0..data.indices.len() as u32,
            materials: data.outline.materials.iter().map(|material| material.indices.clone()).collect(),
            fit: data.fit,
        };
        self.meshes.push((source.clone(), stored.clone()));
        Ok(stored)
    }

    fn note(&mut self, path: &Path) {
        if !self.paths.iter().any(|known| known == path) {
            self.paths.push(path.into());
        }
    }
}

fn flat([width, height]: [u32; 2], format: TextureFormat) -> TextureDesc {
    TextureDesc::new([width, height, 1], ViewDimension::D2, format)
}

fn byte_format(is_srgb: bool) -> TextureFormat {
    if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm }
}
