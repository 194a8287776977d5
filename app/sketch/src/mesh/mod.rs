//! Builds a built-in shape, or reads a mesh file with the reader for its format.

use shadepad_sketch::error::{Error, Result, catch_panic};
use shadepad_sketch::files::{self, Files};
use shadepad_sketch::model::Mesh;

use super::mesh::MeshData;
use super::{gltf, obj, ply, shapes, stl};

pub fn load_mesh(mesh: &Mesh, files: &mut Files) -> Result<MeshData> {
    let mut data = match mesh {
        Mesh::Shape(shape) => shapes::build(*shape),
        Mesh::File(path) => {
            let bytes = files.bytes(path)?;
            // The glTF crate trusts some of a file's offsets, and panics if they are wrong.
            let read = catch_panic(|| match files::extension(path).as_str() {
                "obj" => obj::read(&bytes),
                "gltf" | "glb" => gltf::read(&bytes, path, files),
                "ply" => ply::read(&bytes),
                "stl" => stl::read(&bytes),
                _ => Err("only OBJ, glTF, PLY and STL are known".into()),
            });
            let read = read.unwrap_or_else(|_| Err("it is corrupt".into())).and_then(MeshData::fitted);
            read.map_err(|cause| Error::in_file(path, format_args!("cannot be read as a mesh: {cause}")))?
        }
    };
    data.compute_tangent_frames();
    Ok(data)
}
