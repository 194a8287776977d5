//! Reads the encoded bytes of an image, which may be only a part of its file.

use std::path::{Path, PathBuf};

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::Files;
use shadepad_sketch::mesh;
use shadepad_sketch::model::{Image, ImagePart};

/// These three bytes begin a JPEG image, and cannot occur within its compressed data.
const JPEG_START: [u8; 3] = [0xff, 0xd8, 0xff];

/// The bytes for each of the image's files.
pub(crate) fn image_bytes(image: &Image, files: &mut Files) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let read = |path: &PathBuf| {
        let bytes = match image.part {
            None => files.bytes(path)?,
            Some(ImagePart::OfModel(index)) => mesh::image_of_model(path, index, files)?,
            Some(ImagePart::Depth) => depth_map(path, &files.bytes(path)?)?,
        };
        Ok((path.clone(), bytes))
    };
    image.files.iter().map(read).collect()
}

/// Phones append further JPEG images to a photo, and say in the metadata of each what it is.
fn depth_map(path: &Path, photo: &[u8]) -> Result<Vec<u8>> {
    let starts =
        Vec::from_iter((1..photo.len()).filter(|&at| photo[at..].starts_with(&JPEG_START)).chain([photo.len()]));
    let says = |image: &[u8], word: &str| image.windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes()));
    // The photo's own metadata follows its thumbnail, so the last match counts.
    let mut images = starts.array_windows().rev().map(|&[start, end]| &photo[start..end]);
    let found = images.find(|image| says(image, "disparity") || says(image, "depth"));
    found.map(Vec::from).ok_or_else(|| Error::in_file(path, "has no depth map appended to it"))
}
