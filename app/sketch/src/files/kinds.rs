//! What a file holds, by its extension.

use std::path::Path;

use super::extension;

pub const IMAGE_EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "jfif", "hdr", "exr", "gif", "webp", "tif", "tiff", "bmp", "tga", "psd"];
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
