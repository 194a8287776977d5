//! Pictures, video and meshes in memory: decoded and generated. Nothing here touches the GPU.

pub(crate) mod cameras;
pub(crate) mod ffmpeg;
mod font;
mod generated;
mod gif;
mod gltf;
mod grey;
mod images;
mod mesh;
mod obj;
mod probe;
mod shapes;
pub(crate) mod video;
mod webcam;

pub(crate) use generated::view;
pub(crate) use images::Layers;
pub(crate) use mesh::{MeshData, Vertex};
pub(crate) use probe::VideoStream;
pub(crate) use webcam::Webcam;
