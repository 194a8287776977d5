//! Pictures as textures.

use std::path::PathBuf;
use std::sync::Arc;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::Files;
use shadepad_sketch::model::{Image, Input};
use shaderc_core::Diagnostic;
use shaderc_core::reflect::{self, SampleType, ViewDimension};
use wgpu::TextureFormat;

use super::cache::Cache;
use super::gpu::Gpu;
use super::texture::{Description, Texture};
use crate::media::Layers;

/// A picture in the form that one sampler needs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    image: Image,
    shape: ViewDimension,
    sample_type: SampleType,
    has_mipmaps: bool,
    multisampled: bool,
}

/// Loads the pictures of one build.
pub(super) struct Loader<'a> {
    pub gpu: &'a Gpu,
    pub cache: &'a mut Cache,
    pub files: &'a mut Files,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// The samplers that got a stand-in.
    pub stand_ins: Vec<String>,
}

impl Loader<'_> {
    /// A file that cannot be used is reported, and replaced by its last good content or by the generated picture.
    pub(crate) fn load(&mut self, image: &Image, input: &Input, sampler: &reflect::Texture) -> Result<Arc<Texture>> {
        let mut key = Key {
            image: image.clone(),
            shape: sampler.dimension,
            sample_type: sampler.sample_type,
            has_mipmaps: input.sampling.mipmaps.is_some() && sampler.sample_type == SampleType::Float,
            multisampled: sampler.multisampled,
        };
        if let Some(generated) = image.stand_in
            && !image.files.first().is_some_and(|file| self.files.exists(file))
        {
            self.stand_ins.extend(sampler.used.then(|| sampler.name.clone()));
            key.image = Image { files: Vec::new(), generated, ..key.image };
        }
        self.fetch(&key).or_else(|error| {
            self.report(error.at(input.origin.clone()));
            let Some(last_good) = self.cache.images.get(&key) else {
                return self.fetch(&Key { image: Image::default(), ..key });
            };
            self.cache.images.keep(key, last_good.clone());
            Ok(last_good.value)
        })
    }

    /// Once, however many passes meet it.
    pub(super) fn report(&mut self, error: Error) {
        if !self.diagnostics.iter().any(|told| told.message == error.message()) {
            self.diagnostics.push(error.into());
        }
    }

    fn fetch(&mut self, key: &Key) -> Result<Arc<Texture>> {
        self.cache.images.derive(key, self.files, |files| {
            let read = |path: &PathBuf| Ok((path.clone(), files.bytes(path)?));
            let contents = key.image.files.iter().map(read).collect::<Result<Vec<_>>>()?;
            create(self.gpu, key, &contents).map(Arc::new)
        })
    }
}

fn create(gpu: &Gpu, key: &Key, contents: &[(PathBuf, Vec<u8>)]) -> Result<Texture> {
    if key.multisampled || key.sample_type == SampleType::Depth {
        return match contents.first() {
            Some((path, _)) => Err(Error::in_file(path, "a shadow or multisample sampler cannot read a picture")),
            None => blank(gpu, key),
        };
    }
    let mut layers = match contents {
        [] => Layers::generate(key.image.generated, key.shape),
        _ => Layers::decode(contents, key.shape, gpu.device.limits().max_texture_dimension_2d)?,
    };
    layers.adjust(&key.image, key.shape);

    let format = format(gpu, key, layers.is_float());
    let description =
        Description { has_mipmaps: key.has_mipmaps, ..Description::new(layers.size(), key.shape, format) };
    let texture = Texture::new(gpu, description).map_err(|error| match contents.first() {
        Some((path, _)) => Error::in_file(path, error.message()),
        None => error,
    })?;
    let floats = || layers.to_floats(key.image.srgb);
    let to_half = |value: f32| half::f16::from_f32(value.min(half::f16::MAX.into())).to_le_bytes();
    match format {
        TextureFormat::Rgba32Float => texture.upload(gpu, bytemuck::cast_slice(&floats())),
        TextureFormat::Rgba16Float => texture.upload(gpu, &floats().into_iter().flat_map(to_half).collect::<Vec<_>>()),
        _ => texture.upload(gpu, &layers.to_bytes()),
    }
    let mut encoder = gpu.encoder();
    texture.make_mipmaps(&mut encoder);
    encoder.submit();
    Ok(texture)
}

fn format(gpu: &Gpu, key: &Key, is_float: bool) -> TextureFormat {
    match key.sample_type {
        SampleType::Depth => TextureFormat::Depth32Float,
        SampleType::Sint => TextureFormat::Rgba8Sint,
        SampleType::Uint => TextureFormat::Rgba8Uint,
        SampleType::Float if is_float && gpu.can_filter(TextureFormat::Rgba32Float) => TextureFormat::Rgba32Float,
        SampleType::Float if is_float => TextureFormat::Rgba16Float,
        SampleType::Float if key.image.srgb => TextureFormat::Rgba8UnormSrgb,
        SampleType::Float => TextureFormat::Rgba8Unorm,
    }
}

/// Zeros, for the kinds of texture that cannot be uploaded to.
fn blank(gpu: &Gpu, key: &Key) -> Result<Texture> {
    let faces = if matches!(key.shape, ViewDimension::Cube | ViewDimension::CubeArray) { 6 } else { 1 };
    let samples = if key.multisampled { 4 } else { 1 };
    Texture::new(gpu, Description { samples, ..Description::new([1, 1, faces], key.shape, format(gpu, key, false)) })
}
