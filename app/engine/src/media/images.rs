//! Decodes files into the layers of a texture.

use std::f32::consts::{PI, TAU};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use glam::Vec3;
use image::metadata::Orientation;
use image::{
    ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, Rgba, Rgba32FImage, RgbaImage, imageops,
};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files;
use shadepad_sketch::model::{Generated, Image};
use shaderc_core::reflect::ViewDimension;

use super::generated;
use super::grey::{GreyExr, GreyTiff};

/// The most memory that one file may decode to.
const DECODED_LIMIT: u64 = 1 << 30;

/// At least one picture. All have one size, and all are 8-bit RGBA or all are float RGBA.
pub struct Layers(Vec<DynamicImage>);

impl Layers {
    /// With their top rows first. No side may be longer than `side_limit`.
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
            ViewDimension::D2 if layers.len() != 1 => Err(Error::in_file(path, "a sampler2D takes one flat picture")),
            ViewDimension::Cube | ViewDimension::CubeArray
                if !faces || (shape == ViewDimension::Cube && layers.len() > 6) =>
            {
                Err(Error::in_file(path, "a cube map takes six square pictures"))
            }
            _ => Ok(Self(layers)),
        }
    }

    pub fn generate(what: Generated, shape: ViewDimension) -> Self {
        Self(generated::layers(what, shape).into_iter().map(Into::into).collect())
    }

    /// Puts the rows in the order in which they are uploaded, and drops the channels that are not wanted.
    pub(crate) fn adjust(&mut self, image: &Image, shape: ViewDimension) {
        if image.flip.unwrap_or(!is_cube(shape)) {
            self.0.iter_mut().for_each(|layer| layer.apply_orientation(Orientation::FlipVertical));
            if is_cube(shape) {
                // Turning a cube upside down swaps its top and bottom.
                self.0.chunks_exact_mut(6).for_each(|faces| faces.swap(2, 3));
            }
        }
        for layer in self.0.iter_mut().filter(|_| image.red_only) {
            match layer {
                DynamicImage::ImageRgba32F(floats) => floats.pixels_mut().for_each(|pixel| pixel.0[1..3].fill(0.0)),
                DynamicImage::ImageRgba8(bytes) => bytes.pixels_mut().for_each(|pixel| pixel.0[1..3].fill(0)),
                _ => {}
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

    pub(crate) fn to_floats(&self, decode_srgb: bool) -> Vec<f32> {
        let mut floats = self.0.iter().map(|layer| layer.to_rgba32f().into_raw()).collect::<Vec<_>>().concat();
        for value in floats.chunks_exact_mut(4).filter(|_| decode_srgb).flat_map(|pixel| &mut pixel[..3]) {
            *value = if *value <= 0.04045 { *value / 12.92 } else { ((*value + 0.055) / 1.055).powf(2.4) };
        }
        floats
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
    // The content is believed before the extension, which downloads often get wrong. TGA has no signature.
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format.or_else(|| ImageFormat::from_path(path).ok());
    let format = format.ok_or("is not a PNG, JPEG, HDR, EXR, GIF, WebP, TIFF, BMP or TGA image")?;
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

fn corrupt(error: impl std::fmt::Display) -> String {
    format!("cannot be read as a picture: {error}")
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

/// Makes the layers of a shape from one picture: a strip of squares, or for a cube any other as a panorama.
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
        ViewDimension::Cube | ViewDimension::CubeArray => unwrap_panorama(image),
        ViewDimension::D3 | ViewDimension::D2Array => layers,
    }
}

fn unwrap_panorama(panorama: &DynamicImage) -> Vec<DynamicImage> {
    let floats = panorama.to_rgba32f();
    let look = |direction: Vec3| {
        let (u, v) = (0.5 + direction.x.atan2(-direction.z) / TAU, direction.y.clamp(-1.0, 1.0).acos() / PI);
        imageops::sample_bilinear(&floats, u.clamp(0.0, 1.0), v.clamp(0.0, 1.0)).unwrap_or(Rgba([0.0; 4]))
    };
    let side = (panorama.width() / 4).max(1);
    let face =
        |face| DynamicImage::from(Rgba32FImage::from_fn(side, side, |x, y| look(cube_direction(face, x, y, side))));
    let keep_depth = |face: DynamicImage| match panorama.color() {
        ColorType::Rgba32F => face,
        _ => RgbaImage::from(face).into(),
    };
    (0..6).map(face).map(keep_depth).collect()
}

/// Where a texel of a cube map's face lies, seen from the centre.
pub(crate) fn cube_direction(face: usize, x: u32, y: u32, side: u32) -> Vec3 {
    let [s, t] = [x, y].map(|texel| (2 * texel + 1) as f32 / side as f32 - 1.0);
    Vec3::from([[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]][face])
        .normalize()
}
