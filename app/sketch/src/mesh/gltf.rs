//! Reads the triangles of a glTF file. Only geometry is read, so an unsupported material or animation does no harm.

use std::path::{Component, Path, PathBuf};

use glam::{Mat3, Mat4, Vec3};
use gltf::accessor::{DataType, Item, Iter};
use gltf::json::validation::Checked;
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Primitive, Semantic};
use shadepad_sketch::files::{self, Files};

use super::mesh::{MeshData, Vertex};

/// glTF can repeat a mesh without end, so a small file may ask for more than memory holds.
const TRIANGLE_LIMIT: usize = 20_000_000;

/// All triangles of the default scene, where its nodes put them; without a scene, those of all meshes.
pub(super) fn read(bytes: &[u8], path: &Path, files: &mut Files) -> Result<MeshData, String> {
    let gltf = if bytes.starts_with(b"glTF") {
        Gltf::from_slice_without_validation(bytes)
    } else {
        Gltf::from_slice_without_validation(files::decode(bytes).as_bytes())
    };
    let Gltf { document, mut blob } = gltf.map_err(|error| error.to_string())?;
    let document = geometry_of(document.into_json())?;
    let buffer = |buffer: gltf::Buffer| match buffer.source() {
        gltf::buffer::Source::Uri(uri) if !uri.starts_with("data:") => {
            files.bytes(&buffer_file(path, uri)?).map_err(|error| error.message().to_owned())
        }
        source => gltf::buffer::Data::from_source_and_blob(source, Some(Path::new("")), &mut blob)
            .map(|data| data.0)
            .map_err(|error| error.to_string()),
    };
    let buffers = document.buffers().map(buffer).collect::<Result<Vec<_>, _>>()?;

    let mut data = MeshData::default();
    for (mesh, transform) in placed_meshes(&document)? {
        mesh.primitives().try_for_each(|primitive| append(&mut data, &primitive, &buffers, transform))?;
    }
    Ok(data)
}

/// A buffer's bytes become vertices, which a shader can draw, so a model must not reach files outside its own folder.
fn buffer_file(model: &Path, uri: &str) -> Result<PathBuf, String> {
    let outside = || format!("its buffer `{}` lies outside its folder", uri.escape_debug());
    let name = urlencoding::decode(uri).unwrap_or(uri.into()).replace('\\', "/");
    if !Path::new(&name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(outside());
    }
    let folder = files::folder_of(model);
    let file = files::resolve(folder, &name);
    // A link could lead outside too.
    if let (Ok(file), Ok(folder)) = (file.canonicalize(), folder.join(".").canonicalize())
        && !file.starts_with(folder)
    {
        return Err(outside());
    }
    Ok(file)
}

/// Validates what is left without materials, animation and custom attributes, which often need extensions.
fn geometry_of(mut root: gltf::json::Root) -> Result<Document, String> {
    let is_compression = |name: &&String| name.ends_with("_mesh_compression") || name.ends_with("_meshopt_compression");
    if let Some(name) = root.extensions_required.iter().find(is_compression) {
        return Err(format!("it is compressed with {name}; export it without compression"));
    }
    root.extensions_required.clear();
    root.materials.clear();
    root.textures.clear();
    root.images.clear();
    root.samplers.clear();
    root.animations.clear();
    for mesh in &mut root.meshes {
        mesh.primitives.retain(|primitive| primitive.attributes.contains_key(&Checked::Valid(Semantic::Positions)));
        for primitive in &mut mesh.primitives {
            primitive.material = None;
            primitive.attributes.retain(|semantic, _| *semantic != Checked::Invalid);
        }
    }
    // Bounds are not used here, but the crate insists on them.
    for accessor in &mut root.accessors {
        accessor.min = Some([0; 3].into());
        accessor.max = accessor.min.clone();
    }
    Document::from_json(root).map_err(|error| error.to_string())
}

fn placed_meshes(document: &Document) -> Result<Vec<(gltf::Mesh<'_>, Mat4)>, String> {
    let Some(scene) = document.default_scene().or(document.scenes().next()) else {
        return Ok(document.meshes().map(|mesh| (mesh, Mat4::IDENTITY)).collect());
    };
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut meshes, mut visits) = (Vec::new(), 0);
    while let Some((node, parent)) = pending.pop() {
        visits += 1;
        if visits > document.nodes().len() {
            return Err("its nodes do not form a tree".into());
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        pending.extend(node.children().map(|child| (child, transform)));
        meshes.extend(node.mesh().map(|mesh| (mesh, transform)));
    }
    Ok(meshes)
}

fn append(data: &mut MeshData, primitive: &Primitive, buffers: &[Vec<u8>], transform: Mat4) -> Result<(), String> {
    let accessors = primitive.attributes().map(|(_, accessor)| accessor).chain(primitive.indices());
    let count = accessors.map(|accessor| accessor.count()).max().unwrap_or(0);
    if count.saturating_add(data.indices.len().max(data.vertices.len())) / 3 > TRIANGLE_LIMIT {
        return Err(format!("it has more than {TRIANGLE_LIMIT} triangles"));
    }
    let vertices = vertices(primitive, buffers, transform).ok_or("its positions lie outside their buffer")?;
    let order: Vec<u32> = match primitive.indices() {
        Some(_) => {
            let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
            reader.read_indices().ok_or("its indices lie outside their buffer")?.into_u32().collect()
        }
        None => (0..vertices.len() as u32).collect(),
    };
    if order.iter().any(|&index| index as usize >= vertices.len()) {
        return Err("an index is beyond its vertices".into());
    }
    let steps = order.windows(3).enumerate();
    let triangles: Vec<[u32; 3]> = match primitive.mode() {
        Mode::Triangles => order.as_chunks().0.into(),
        Mode::TriangleStrip => steps.map(|(step, three)| [three[step % 2], three[1 - step % 2], three[2]]).collect(),
        Mode::TriangleFan => order.windows(3).map(|three| [order[0], three[1], three[2]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => return Ok(()),
    };
    let is_mirrored = transform.determinant() < 0.0;
    data.append(vertices, triangles.into_iter().flat_map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }));
    Ok(())
}

fn vertices(primitive: &Primitive, buffers: &[Vec<u8>], transform: Mat4) -> Option<Vec<Vertex>> {
    let positions = floats(&primitive.get(&Semantic::Positions)?, buffers)?;
    let mut vertices: Vec<_> =
        positions.into_iter().map(|position| Vertex::at(transform.transform_point3(position.into()))).collect();

    let normals = primitive.get(&Semantic::Normals).and_then(|accessor| floats(&accessor, buffers));
    let normal_matrix = Mat3::from_mat4(transform).inverse().transpose();
    for (vertex, normal) in vertices.iter_mut().zip(normals.unwrap_or_default()) {
        vertex.normal = (normal_matrix * Vec3::from_array(normal)).into();
    }
    let texcoords = primitive.get(&Semantic::TexCoords(0)).and_then(|accessor| floats(&accessor, buffers));
    for (vertex, [u, v]) in vertices.iter_mut().zip(texcoords.unwrap_or_default()) {
        // glTF's v runs down the image.
        vertex.texcoord = [u, 1.0 - v];
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let colors = reader.read_colors(0).into_iter().flat_map(|set| set.into_rgba_f32());
    for (vertex, color) in vertices.iter_mut().zip(colors) {
        vertex.color = color;
    }
    Some(vertices)
}

/// Optimisers store attributes as small integers, which the crate's own readers would take for floats.
fn floats<const N: usize>(accessor: &Accessor, buffers: &[Vec<u8>]) -> Option<Vec<[f32; N]>>
where
    [i8; N]: Item,
    [u8; N]: Item,
    [i16; N]: Item,
    [u16; N]: Item,
    [f32; N]: Item,
{
    match accessor.data_type() {
        DataType::I8 => widen(accessor, buffers, i8::MAX),
        DataType::U8 => widen(accessor, buffers, u8::MAX),
        DataType::I16 => widen(accessor, buffers, i16::MAX),
        DataType::U16 => widen(accessor, buffers, u16::MAX),
        DataType::F32 => widen(accessor, buffers, 1.0_f32),
        DataType::U32 => None,
    }
}

/// In a normalised accessor, `one` stands for 1.
fn widen<T: Into<f32>, const N: usize>(accessor: &Accessor, buffers: &[Vec<u8>], one: T) -> Option<Vec<[f32; N]>>
where
    [T; N]: Item,
{
    let one = if accessor.normalized() { one.into() } else { 1.0 };
    let items = Iter::<[T; N]>::new(accessor.clone(), |buffer| buffers.get(buffer.index()).map(Vec::as_slice))?;
    Some(items.map(|item| item.map(|value| value.into() / one)).collect())
}
