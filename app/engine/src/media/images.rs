//! Decodes image files into the layers of a texture.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, Rgba, Rgba32FImage};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::model::{Generated, Image};
use shaderc_core::reflect::ViewDimension;
use wgpu::TextureFormat;

use super::grey::{GreyExr, GreyTiff};
use super::psd::Psd;
use super::{cube, generated, harmonics};

/// The most memory that one file may decode to.
const DECODED_LIMIT: u64 = 1 << 30;

/// At least one image. All have the same size, and either all are 8-bit RGBA or all are float RGBA.
pub struct Layers(Vec<DynamicImage>);

impl Layers {
    /// The image with its rows in the order of upload. `contents` has the bytes of its files, if it has any.
    pub(crate) fn load(
        image: &Image,
        contents: &[(PathBuf, Vec<u8>)],
        shape: ViewDimension,
        side_limit: u32,
    ) -> Result<Self> {
        let mut layers = match contents {
            [] => Self::generate(image.generated, shape),
            _ => Self::decode(contents, shape, side_limit)?,
        };
        layers.adjust(image, shape);
        Ok(layers)
    }

    /// The spherical harmonics of a cube map.
    pub(crate) fn harmonics(&self, decode_srgb: bool) -> Vec<f32> {
        harmonics::of_cube(self.to_floats(decode_srgb).as_chunks().0, self.size()[0])
    }

    /// Decodes the files, with their top rows first. No side may be longer than `side_limit`.
    pub fn decode(files: &[(PathBuf, Vec<u8>)], shape: ViewDimension, side_limit: u32) -> Result<Self> {
        let mut layers: Vec<DynamicImage> = Vec::new();
        for (path, bytes) in files {
            let decoded = match files::extension(path).as_str() {
                "bin" => decode_volume(bytes),
                _ => decode_image(path, bytes, side_limit).map(|image| vec![image]),
            };
            let decoded = decoded.map(|decoded| if files.len() == 1 { arrange(decoded, shape) } else { decoded });
            layers.extend(decoded.map_err(|cause| Error::in_file(path, cause))?);
            let describe = |layer: &DynamicImage| format!("{}x{} {:?}", layer.width(), layer.height(), layer.color());
            if let [first, .., last] = &layers[..]
                && describe(first) != describe(last)
            {
                return Err(Error::in_file(
                    path,
                    format_args!("is {}, but the first layer is {}", describe(last), describe(first)),
                ));
            }
        }
        let path = files.first().map_or(Path::new(""), |(path, _)| path);
        let faces = !layers.is_empty() && layers.len().is_multiple_of(6) && layers[0].width() == layers[0].height();
        match shape {
            ViewDimension::D2 if layers.len() != 1 => Err(Error::in_file(path, "a sampler2D takes one 2D image")),
            ViewDimension::Cube | ViewDimension::CubeArray
                if !faces || (shape == ViewDimension::Cube && layers.len() > 6) =>
            {
                Err(Error::in_file(path, "a cube map takes six square images"))
            }
            _ => Ok(Self(layers)),
        }
    }

    /// Reads one image file.
    pub(crate) fn read_flat(path: &Path, files: &mut Files, side_limit: u32) -> Result<Rgba32FImage> {
        let image = decode_image(path, &files.bytes(path)?, side_limit).map_err(|cause| Error::in_file(path, cause))?;
        Ok(image.into_rgba32f())
    }

    pub fn generate(what: Generated, shape: ViewDimension) -> Self {
        Self(generated::layers(what, shape).into_iter().map(Into::into).collect())
    }

    /// Puts the rows in the order in which they are uploaded, and drops the channels that are not wanted.
    pub(crate) fn adjust(&mut self, image: &Image, shape: ViewDimension) {
        if image.flip.unwrap_or(!is_cube(shape)) {
            for layer in &mut self.0 {
                layer.apply_orientation(Orientation::FlipVertical);
            }
            if is_cube(shape) {
                // Turning a cube upside down swaps its top and bottom.
                for faces in self.0.chunks_exact_mut(6) {
                    faces.swap(2, 3);
                }
            }
        }
        if image.red_only {
            for layer in &mut self.0 {
                match layer {
                    DynamicImage::ImageRgba32F(floats) => clear_green_and_blue(floats),
                    DynamicImage::ImageRgba8(bytes) => clear_green_and_blue(bytes),
                    _ => {}
                }
            }
        }
    }

    pub fn size(&self) -> [u32; 3] {
        [self.0[0].width(), self.0[0].height(), self.0.len() as u32]
    }

    pub(crate) fn is_float(&self) -> bool {
        self.0[0].color() == ColorType::Rgba32F
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().map(|layer| layer.to_rgba8().into_raw()).collect::<Vec<_>>().concat()
    }

    /// The bytes to upload to a texture of this format.
    pub(crate) fn texels(&self, format: TextureFormat, decode_srgb: bool) -> Vec<u8> {
        let to_half = |value: f32| half::f16::from_f32(value.min(half::f16::MAX.into())).to_le_bytes();
        match format {
            TextureFormat::Rgba32Float => bytemuck::cast_slice(&self.to_floats(decode_srgb)).into(),
            TextureFormat::Rgba16Float => self.to_floats(decode_srgb).into_iter().flat_map(to_half).collect(),
            _ => self.to_bytes(),
        }
    }

    pub(crate) fn to_floats(&self, decode_srgb: bool) -> Vec<f32> {
        let mut floats = self.0.iter().map(|layer| layer.to_rgba32f().into_raw()).collect::<Vec<_>>().concat();
        if decode_srgb {
            for value in floats.chunks_exact_mut(4).flat_map(|pixel| &mut pixel[..3]) {
                *value = if *value <= 0.04045 { *value / 12.92 } else { ((*value + 0.055) / 1.055).powf(2.4) };
            }
        }
        floats
    }
}

/// A video's frame of RGBA bytes, with its rows in the order of upload and without the channels that are not wanted.
pub(crate) fn adjusted_rows(frame: &[u8], width: u32, flip: bool, red_only: bool) -> Vec<u8> {
    let mut texels = if flip { Vec::from_iter(frame.rchunks_exact(4 * width as usize)).concat() } else { frame.into() };
    if red_only {
        clear_green_and_blue(&mut texels);
    }
    texels
}

fn clear_green_and_blue<T: Copy + Default>(rgba: &mut [T]) {
    for pixel in rgba.chunks_exact_mut(4) {
        pixel[1..3].fill(T::default());
    }
}

fn is_cube(shape: ViewDimension) -> bool {
    matches!(shape, ViewDimension::Cube | ViewDimension::CubeArray)
}

fn decode_image(path: &Path, bytes: &[u8], side_limit: u32) -> Result<DynamicImage, String> {
    if let Some(exr) = GreyExr::recognise(bytes) {
        check_size(exr.size(), true, side_limit)?;
        return exr.decode(bytes).map(Into::into).map_err(corrupt);
    }
    if let Some(tiff) = GreyTiff::recognise(bytes) {
        check_size(tiff.size, true, side_limit)?;
        return tiff.decode().map(Into::into).map_err(corrupt);
    }
    if bytes.starts_with(b"8BPS") {
        return decode_psd(bytes, side_limit);
    }
    // The content is believed before the extension, which downloads often get wrong. TGA has no signature.
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format.or_else(|| ImageFormat::from_path(path).ok());
    let format = format.ok_or("is not a PNG, JPEG, HDR, EXR, GIF, WebP, TIFF, BMP, TGA or PSD image")?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(decoding_limits());
    let mut decoder = reader.into_decoder().map_err(corrupt)?;

    let is_deep = decoder.color_type().bytes_per_pixel() > decoder.color_type().channel_count();
    check_size(decoder.dimensions().into(), is_deep, side_limit)?;
    let orientation = decoder.orientation().map_err(corrupt)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(corrupt)?;
    image.apply_orientation(orientation);
    Ok(if is_deep { image.into_rgba32f().into() } else { image.into_rgba8().into() })
}

fn decode_psd(bytes: &[u8], side_limit: u32) -> Result<DynamicImage, String> {
    let psd = Psd::parse(bytes).map_err(corrupt)?;
    check_size(psd.size, true, side_limit)?;
    Ok(psd.merged_image().ok_or_else(|| corrupt("it is cut short"))?.into())
}

fn corrupt(error: impl std::fmt::Display) -> String {
    format!("cannot be read as an image: {error}")
}

pub(super) fn decoding_limits() -> Limits {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(DECODED_LIMIT);
    limits
}

fn check_size([width, height]: [u32; 2], is_float: bool, side_limit: u32) -> Result<(), String> {
    check_sides([width, height], side_limit)?;
    if u64::from(width) * u64::from(height) * if is_float { 16 } else { 4 } > DECODED_LIMIT {
        return Err(format!("is {width}x{height}, which is more than the limit of {} MiB", DECODED_LIMIT >> 20));
    }
    Ok(())
}

pub(super) fn check_sides([width, height]: [u32; 2], limit: u32) -> Result<(), String> {
    if width.max(height) > limit || width.min(height) == 0 {
        return Err(format!("is {width}x{height}, but this graphics adapter takes from 1 to {limit} pixels a side"));
    }
    Ok(())
}

/// Shadertoy's volumes: a signature, three sizes, the channels, a layout and a format; then the texels.
fn decode_volume(bytes: &[u8]) -> Result<Vec<DynamicImage>, String> {
    let (header, data) = bytes.split_first_chunk::<20>().ok_or("is too short to be a volume")?;
    let [width, height, depth] = [4, 8, 12].map(|at| u32::from_le_bytes([0, 1, 2, 3].map(|byte| header[at + byte])));
    let (channels, is_float) = (usize::from(header[16]), header[18] == 10);
    let texel = channels * if is_float { 4 } else { 1 };
    let length = u128::from(width) * u128::from(height) * u128::from(depth) * texel as u128;
    if length == 0 || channels > 4 || length > data.len() as u128 {
        return Err(format!(
            "does not hold the {width}x{height}x{depth} texels of {channels} channels that it announces"
        ));
    }
    if length / texel as u128 * 16 > DECODED_LIMIT.into() || depth > u16::MAX.into() {
        return Err(format!(
            "is {width}x{height}x{depth}, which is more than the limit of {} MiB",
            DECODED_LIMIT >> 20
        ));
    }
    let slice = |slice: &[u8]| {
        let pixel = |x: u32, y: u32| {
            let values = &slice[(y * width + x) as usize * texel..][..texel];
            Rgba(std::array::from_fn(|channel| match channel {
                _ if channel >= channels => f32::from(channel == 3),
                _ if is_float => bytemuck::pod_read_unaligned(&values[channel * 4..][..4]),
                _ => f32::from(values[channel]) / 255.0,
            }))
        };
        let floats = DynamicImage::from(Rgba32FImage::from_fn(width, height, pixel));
        if is_float { floats } else { floats.into_rgba8().into() }
    };
    Ok(data.chunks_exact(length as usize / depth as usize).take(depth as usize).map(slice).collect())
}

/// Makes the layers of a shape from a single image, which is a strip of squares. For a cube, any other is a panorama.
fn arrange(layers: Vec<DynamicImage>, shape: ViewDimension) -> Vec<DynamicImage> {
    let [image] = &layers[..] else { return layers };
    let (width, height) = (image.width(), image.height());
    let (side, length) = (width.min(height), width.max(height));
    let is_strip = length.is_multiple_of(side) && (!is_cube(shape) || length == 6 * side);
    let square = |at: u32| {
        if width > height { image.crop_imm(at, 0, side, side) } else { image.crop_imm(0, at, side, side) }
    };
    match shape {
        ViewDimension::D2 => layers,
        _ if is_strip => (0..length).step_by(side as usize).map(square).collect(),
        ViewDimension::Cube | ViewDimension::CubeArray => cube::from_panorama(image),
        ViewDimension::D3 | ViewDimension::D2Array => layers,
    }
}
