//! Reads the triangles of a glTF file. Of its materials only the base colour is read, so extensions do no harm.

use std::path::Path;

use crate::files::{self, Files};
use glam::{Mat3, Mat4, Vec3};
use gltf::accessor::{DataType, Item, Iter};
use gltf::buffer::Source;
use gltf::json::{self, validation::Checked};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Gltf, Primitive, Semantic};

use super::data::{Material, MeshData, Vertex};
use super::neighbours;
use crate::model::{Image, ImagePart};

/// glTF can repeat a mesh without end, so a small file may ask for more than memory holds.
const TRIANGLE_LIMIT: usize = 20_000_000;
const PRIMITIVE_LIMIT: usize = 1_000_000;

/// All triangles of the default scene, where its nodes put them; without a scene, those of all meshes.
pub(super) fn read(bytes: &[u8], path: &Path, files: &mut Files) -> Result<MeshData, String> {
    let (root, mut blob) = parse(bytes)?;
    let materials = Vec::from_iter(root.materials.iter().map(|material| base_color(material, &root, path)));
    let document = geometry_of(root)?;
    let buffers = document.buffers().map(|buffer| load(buffer.source(), &mut blob, path, files));
    let buffers = buffers.collect::<Result<Vec<_>, _>>()?;

    let mut parts = Vec::new();
    for (mesh, transform) in placed_meshes(&document)? {
        parts.extend(mesh.primitives().map(|primitive| (primitive.material().index(), primitive, transform)));
        if parts.len() > PRIMITIVE_LIMIT {
            return Err(format!("it has more than {PRIMITIVE_LIMIT} primitives"));
        }
    }
    parts.sort_by_key(|(material, ..)| *material);
    let mut data = MeshData::default();
    for parts in parts.chunk_by(|a, b| a.0 == b.0) {
        for (_, primitive, transform) in parts {
            append(&mut data, primitive, &buffers, *transform)?;
        }
        data.assign(parts[0].0.and_then(|index| materials.get(index)).cloned().unwrap_or_default());
    }
    Ok(data)
}

/// The encoded bytes of one of the file's images.
pub(super) fn image(bytes: &[u8], index: usize, path: &Path, files: &mut Files) -> Result<Vec<u8>, String> {
    let (root, mut blob) = parse(bytes)?;
    let image = root.images.get(index).ok_or("there is no such image")?;
    let Some(view) = image.buffer_view.and_then(|view| root.get(view)) else {
        return load(Source::Uri(image.uri.as_deref().ok_or("it names no file")?), &mut blob, path, files);
    };
    let uri = root.get(view.buffer).ok_or("there is no such buffer")?.uri.as_deref();
    let buffer = load(uri.map_or(Source::Bin, Source::Uri), &mut blob, path, files)?;
    let bytes = buffer.get(view.byte_offset.map_or(0, |offset| offset.0 as usize)..);
    Ok(bytes.and_then(|rest| rest.get(..view.byte_length.0 as usize)).ok_or("it lies outside its buffer")?.into())
}

/// The file's JSON, and the binary chunk of a `.glb`.
fn parse(bytes: &[u8]) -> Result<(json::Root, Option<Vec<u8>>), String> {
    let gltf = if bytes.starts_with(b"glTF") {
        Gltf::from_slice_without_validation(bytes)
    } else {
        Gltf::from_slice_without_validation(files::decode(bytes).as_bytes())
    };
    gltf.map(|Gltf { document, blob }| (document.into_json(), blob)).map_err(|error| error.to_string())
}

fn load(source: Source, blob: &mut Option<Vec<u8>>, model: &Path, files: &mut Files) -> Result<Vec<u8>, String> {
    match source {
        Source::Uri(uri) if !uri.starts_with("data:") => {
            let file = neighbours::within_folder(model, &urlencoding::decode(uri).unwrap_or(uri.into()));
            let file = file.ok_or_else(|| format!("its buffer `{}` lies outside its folder", uri.escape_debug()))?;
            files.bytes(&file).map_err(|error| error.message().to_owned())
        }
        source => gltf::buffer::Data::from_source_and_blob(source, Some(Path::new("")), blob)
            .map(|data| data.0)
            .map_err(|error| error.to_string()),
    }
}

fn base_color(material: &json::Material, root: &json::Root, path: &Path) -> Material {
    let model = &material.pbr_metallic_roughness;
    let texture = model.base_color_texture.as_ref().and_then(|info| root.get(info.index));
    let part = texture.map(|it| it.source.value()).filter(|&index| index < root.images.len()).map(ImagePart::OfModel);
    let image = part.map(|part| Image { files: vec![path.into()], part: Some(part), ..Image::default() });
    Material { color: Some(model.base_color_factor.0), image, ..Material::default() }
}

/// Validates what is left without materials, animation and custom attributes, which often need extensions.
fn geometry_of(mut root: json::Root) -> Result<Document, String> {
    let is_compression = |name: &&String| name.ends_with("_mesh_compression") || name.ends_with("_meshopt_compression");
    if let Some(name) = root.extensions_required.iter().find(is_compression) {
        return Err(format!("it is compressed with {name}; export it without compression"));
    }
    root.extensions_required.clear();
    root.materials.fill(json::Material::default());
    root.textures.clear();
    root.images.clear();
    root.samplers.clear();
    root.animations.clear();
    for mesh in &mut root.meshes {
        mesh.primitives.retain(|primitive| primitive.attributes.contains_key(&Checked::Valid(Semantic::Positions)));
        for primitive in &mut mesh.primitives {
            primitive.material.take_if(|index| index.value() >= root.materials.len());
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
