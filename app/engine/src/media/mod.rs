//! Images, video and meshes in memory, decoded or generated. Nothing here touches the GPU.

pub mod cameras;
mod cube;
pub mod ffmpeg;
mod font;
mod generated;
mod gif;
mod gltf;
mod grey;
mod images;
mod mesh;
mod mesh_loader;
mod obj;
mod ply;
mod probe;
mod shapes;
mod stl;
pub mod video;
mod webcam;

pub use self::generated::landscape_image;
pub use self::images::Layers;
pub(crate) use self::images::clear_green_and_blue;
pub use self::mesh::{MeshData, Vertex};
pub use self::mesh_loader::load_mesh;
pub use self::probe::VideoStream;
pub use self::webcam::Webcam;
