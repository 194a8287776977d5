//! What a file holds, mostly by its extension.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::{decode, extension};

pub const IMAGE_EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "jfif", "hdr", "exr", "gif", "webp", "tif", "tiff", "bmp", "tga"];
pub const AUDIO_EXTENSIONS: &[&str] =
    &["mp3", "wav", "ogg", "oga", "flac", "m4a", "aac", "opus", "aif", "aiff", "aifc"];
pub const VIDEO_EXTENSIONS: &[&str] =
    &["mp4", "mov", "webm", "mkv", "avi", "mpg", "mpeg", "ts", "mts", "m2ts", "m4v", "ogv"];

pub fn is_audio(path: &Path) -> bool {
    AUDIO_EXTENSIONS.contains(&extension(path).as_str())
}

pub fn is_video(path: &Path) -> bool {
    VIDEO_EXTENSIONS.contains(&extension(path).as_str())
}

pub fn is_image(path: &Path) -> bool {
    IMAGE_EXTENSIONS.contains(&extension(path).as_str())
}

pub fn is_mesh(path: &Path) -> bool {
    ["obj", "gltf", "glb", "ply", "stl"].contains(&extension(path).as_str())
}

/// Whether a file is PLY with no faces. Only its header is read, and one that cannot be read is reported when it is loaded.
pub fn is_point_cloud(path: &Path) -> bool {
    if extension(path) != "ply" || !path.is_file() {
        return false;
    }
    let Ok(file) = File::open(path) else { return false };
    let lines = BufReader::new(file).split(b'\n').map_while(Result::ok).map(|line| decode(&line));
    let has_faces = |line: String| matches!(Vec::from_iter(line.split_whitespace())[..], ["element", "face", count] if count != "0");
    !lines.take_while(|line| line.trim() != "end_header").any(has_faces)
}
