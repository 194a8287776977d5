//! Pictures and meshes in memory: decoded, generated and encoded. Nothing here touches the GPU.

pub(crate) mod export;
mod font;
mod generated;
mod gltf;
mod mesh;
mod picture;
mod shapes;

use std::path::Path;

pub(crate) use mesh::{MeshData, Vertex};
pub(crate) use picture::Layers;

use crate::files;

pub(crate) const PICTURE_EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "hdr", "exr", "gif", "webp"];

pub(crate) fn is_picture(path: &Path) -> bool {
    PICTURE_EXTENSIONS.contains(&files::extension(path).as_str())
}

pub(crate) fn is_mesh(path: &Path) -> bool {
    ["obj", "gltf", "glb"].contains(&files::extension(path).as_str())
}
