//! Pictures, video and meshes in memory: decoded and generated. Nothing here touches the GPU.

pub mod cameras;
pub mod ffmpeg;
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
pub mod video;
mod webcam;

pub use self::generated::view;
pub use self::images::Layers;
pub use self::mesh::{MeshData, Vertex};
pub use self::probe::VideoStream;
pub use self::webcam::Webcam;
