//! Meshes in memory: the built-in shapes, and OBJ, glTF, PLY and STL files with their base colours.

mod data;
mod gltf;
mod mtl;
mod neighbours;
mod obj;
mod ply;
mod polygon;
mod shapes;
mod stl;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub use self::data::{Attributes, Material, MeshData, Outline, Vertex};
use crate::error::{Error, Result, catch_panic};
use crate::files::{self, Derived, Files};
use crate::model::Mesh;

/// What a dialect needs to know of a mesh file. `None` if that cannot be read, which is reported when it is drawn.
pub(crate) fn outline(path: &Path, files: &mut Files) -> Option<Outline> {
    /// A sketch is read again at each edit, and its mesh is then seldom another.
    static KNOWN: Mutex<BTreeMap<PathBuf, Derived<Outline>>> = Mutex::new(BTreeMap::new());
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let before = known().remove(path);
    let derived = files.derive(before, |files| Ok(load(&Mesh::File(path.into()), files)?.outline)).ok()?;
    known().insert(path.into(), derived.clone());
    Some(derived.value)
}

pub(crate) fn is_point_cloud(path: &Path, files: &mut Files) -> bool {
    files::extension(path) == "ply" && outline(path, files).is_some_and(|outline| outline.is_point_cloud)
}

/// The encoded image with this index in a glTF file.
pub fn image_of_model(path: &Path, index: usize, files: &mut Files) -> Result<Vec<u8>> {
    let bytes = files.bytes(path)?;
    let image = catch_panic(|| gltf::image(&bytes, index, path, files)).unwrap_or_else(|_| Err("it is corrupt".into()));
    image.map_err(|cause| Error::in_file(path, format_args!("has a texture that cannot be read: {cause}")))
}

pub fn load(mesh: &Mesh, files: &mut Files) -> Result<MeshData> {
    let mut data = match mesh {
        Mesh::Shape(shape) => shapes::build(*shape),
        Mesh::File(path) => {
            let bytes = files.bytes(path)?;
            // The glTF crate trusts some of a file's offsets, and panics if they are wrong.
            let read = catch_panic(|| match files::extension(path).as_str() {
                "obj" => obj::read(&bytes, path, files),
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
