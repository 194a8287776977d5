//! Pictures and meshes in memory: decoded, generated and encoded. Nothing here touches the GPU.

pub(crate) mod export;
pub(crate) mod ffmpeg;
mod font;
mod generated;
mod gltf;
mod mesh;
mod picture;
mod shapes;
pub(crate) mod video;

use std::path::Path;

pub(crate) use generated::view;
pub(crate) use mesh::{MeshData, Vertex};
pub(crate) use picture::Layers;

use crate::files;

pub(crate) const PICTURE_EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "hdr", "exr", "gif", "webp"];

/// Some of these cannot be read, but are better told so than taken for shaders.
pub(crate) const SOUND_EXTENSIONS: [&str; 8] = ["mp3", "wav", "ogg", "oga", "flac", "m4a", "aac", "opus"];
pub(crate) const VIDEO_EXTENSIONS: [&str; 8] = ["mp4", "mov", "webm", "mkv", "avi", "mpg", "m4v", "ogv"];

pub(crate) fn is_sound(path: &Path) -> bool {
    SOUND_EXTENSIONS.contains(&files::extension(path).as_str())
}

pub(crate) fn is_video(path: &Path) -> bool {
    VIDEO_EXTENSIONS.contains(&files::extension(path).as_str())
}

pub(crate) fn is_picture(path: &Path) -> bool {
    PICTURE_EXTENSIONS.contains(&files::extension(path).as_str())
}

pub(crate) fn is_mesh(path: &Path) -> bool {
    ["obj", "gltf", "glb"].contains(&files::extension(path).as_str())
}
