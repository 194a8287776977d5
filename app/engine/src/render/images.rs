//! Decodes or generates an image, and uploads it as a texture.

use std::path::PathBuf;

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::Image;
use shaderc_core::reflect::{SampleType, ViewDimension};
use wgpu::TextureFormat;

use super::gpu::Gpu;
use super::texture::{Texture, TextureDesc};
use crate::media::Layers;

/// An image in the form that one sampler needs.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub image: Image,
    pub shape: ViewDimension,
    pub sample_type: SampleType,
    pub has_mipmaps: bool,
    pub multisampled: bool,
}

/// `contents` has the bytes of each of the image's files. Without any, the image is generated.
pub(super) fn create(gpu: &Gpu, key: &Key, contents: &[(PathBuf, Vec<u8>)]) -> Result<Texture> {
    if key.multisampled || key.sample_type == SampleType::Depth {
        return match contents.first() {
            Some((path, _)) => Err(Error::in_file(path, "a shadow or multisample sampler cannot read an image")),
            None => blank(gpu, key),
        };
    }
    let layers = Layers::load(&key.image, contents, key.shape, gpu.device.limits().max_texture_dimension_2d)?;

    let format = format(gpu, key, layers.is_float());
    let description =
        TextureDesc { has_mipmaps: key.has_mipmaps, ..TextureDesc::new(layers.size(), key.shape, format) };
    let texture = Texture::new(gpu, description).map_err(|error| match contents.first() {
        Some((path, _)) => Error::in_file(path, error.message()),
        None => error,
    })?;
    texture.upload(gpu, &layers.texels(format, key.image.srgb));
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

/// A texture of zeros, for the kinds that cannot be uploaded to.
fn blank(gpu: &Gpu, key: &Key) -> Result<Texture> {
    let faces = if matches!(key.shape, ViewDimension::Cube | ViewDimension::CubeArray) { 6 } else { 1 };
    let samples = if key.multisampled { 4 } else { 1 };
    Texture::new(gpu, TextureDesc { samples, ..TextureDesc::new([1, 1, faces], key.shape, format(gpu, key, false)) })
}
