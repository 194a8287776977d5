//! Writes frames as image files. Colours are stored as the shader gave them.

use std::io::Cursor;
use std::path::PathBuf;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, Rgba32FImage};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files;

use super::pixels::Alpha;
use super::staging;
use crate::render::Averaging;

const JPEG_QUALITY: u8 = 95;
/// A wider field is no frame number, but the likes of `%20`, which is a space in a URL.
const MAX_DIGITS: usize = 10;

/// The file of a still, or with `%d` or `%04d` in its name, the files of a sequence.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    format: ImageFormat,
    numbering: Option<Numbering>,
}

#[derive(Clone, Debug)]
struct Numbering {
    before: String,
    digits: usize,
    after: String,
}

impl Destination {
    pub fn single(path: PathBuf) -> Result<Self> {
        let format = match files::extension(&path).as_str() {
            "png" => ImageFormat::Png,
            "jpg" | "jpeg" => ImageFormat::Jpeg,
            "exr" => ImageFormat::OpenExr,
            "hdr" => ImageFormat::Hdr,
            "tga" => ImageFormat::Tga,
            _ => return Err(Error::in_file(&path, "the name must end in .png, .jpg, .tga, .hdr or .exr")),
        };
        Ok(Self { path, format, numbering: None })
    }

    pub(crate) fn single_or_numbered(path: PathBuf) -> Result<Self> {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        Ok(Self { numbering: Numbering::find(name), ..Self::single(path)? })
    }

    pub fn is_sequence(&self) -> bool {
        self.numbering.is_some()
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        match &self.numbering {
            Some(Numbering { before, digits, after }) => {
                self.path.with_file_name(format!("{before}{frame:0digits$}{after}"))
            }
            None => self.path.clone(),
        }
    }

    /// Whether the format keeps values outside 0 to 1.
    pub(crate) fn is_float(&self) -> bool {
        matches!(self.format, ImageFormat::OpenExr | ImageFormat::Hdr)
    }

    fn alpha(&self, is_transparent: bool) -> Alpha {
        Alpha::new(is_transparent, self.format != ImageFormat::Jpeg)
    }

    pub(super) fn averaging(&self, is_transparent: bool) -> Averaging {
        if self.is_float() { Averaging::Plain } else { self.alpha(is_transparent).averaging() }
    }

    /// An image as the file will hold it.
    pub(super) fn convert(&self, image: Rgba32FImage, is_transparent: bool) -> DynamicImage {
        if self.is_float() { image.into() } else { self.alpha(is_transparent).quantise(&image).into() }
    }

    pub fn write(&self, frame: u32, image: Rgba32FImage, is_transparent: bool) -> Result<()> {
        self.write_whole(frame, self.convert(image, is_transparent))
    }

    /// Writes an image that [`Self::convert`] has been applied to.
    pub(crate) fn write_whole(&self, frame: u32, image: DynamicImage) -> Result<()> {
        let (path, mut encoded) = (self.path(frame), Cursor::new(Vec::new()));
        let outcome = match self.format {
            ImageFormat::Jpeg => {
                image.into_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut encoded, JPEG_QUALITY))
            }
            ImageFormat::Hdr => image.into_rgb32f().write_to(&mut encoded, ImageFormat::Hdr),
            format => image.write_to(&mut encoded, format),
        };
        outcome.map_err(|error| Error::in_file(&path, error))?;
        staging::write(&path, encoded.get_ref())
    }
}

impl Numbering {
    /// The first `%d`, `%4d` or `%04d` in a name. Without a leading zero, a letter after it makes it a part of a word,
    /// as in `50%dark.png` and `my%20demo.png`.
    fn find(name: &str) -> Option<Self> {
        name.match_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let digits = if width.is_empty() { 0 } else { width.parse().ok().filter(|&it| it <= MAX_DIGITS)? };
            let is_word = !width.starts_with('0') && after.starts_with(char::is_alphabetic);
            let is_number = width.bytes().all(|byte| byte.is_ascii_digit());
            (is_number && !is_word).then(|| Self { before: name[..at].into(), digits, after: after.into() })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percent_sign_is_a_pattern_only_before_a_frame_number() {
        let seventh = |name: &str| Destination::single_or_numbered(name.into()).unwrap().path(7);
        for name in ["my%20demo.png", "a%20d.png", "50%dark.png", "a%2demo.png", "100%.png", "a%+4d.png"] {
            assert_eq!(seventh(name), PathBuf::from(name));
        }
        let patterns = ["f%d.png", "f%4d_a.png", "f%03dleft.png", "my%20demo-%02d.png"];
        assert_eq!(
            patterns.map(seventh),
            ["f7.png", "f0007_a.png", "f007left.png", "my%20demo-07.png"].map(PathBuf::from)
        );
    }
}
