//! The triangles of a Wavefront OBJ file. Its faces are grouped by their materials.

use std::path::Path;

use crate::files::{self, Files};
use glam::Vec3;

use indexmap::IndexSet;

use super::data::{MeshData, Vertex};
use super::mtl;
use super::polygon::triangulate;

pub(super) fn read(bytes: &[u8], path: &Path, files: &mut Files) -> Result<MeshData, String> {
    // The crate's own triangulation is a fan, which covers the notches of a concave face.
    let options = tobj::LoadOptions { single_index: true, triangulate: false, ignore_points: true, ignore_lines: true };
    let no_materials = |_: &Path| Err(tobj::LoadError::OpenFileFailed);
    let Statements { geometry, libraries, materials } = Statements::of(&files::decode(bytes));
    let (mut models, _) =
        tobj::load_obj_buf(&mut geometry.as_bytes(), &options, no_materials).map_err(|it| it.to_string())?;

    let (mut data, known) = (MeshData::default(), mtl::read(&libraries, path, files));
    models.sort_by(|a, b| a.name.cmp(&b.name));
    for models in models.chunk_by(|a, b| a.name == b.name) {
        for model in models {
            append(&mut data, &model.mesh);
        }
        let name = models[0].name.parse().ok().and_then(|index| materials.get_index(index));
        data.assign(known.iter().find(|material| Some(&material.name) == name).cloned().unwrap_or_default());
    }
    Ok(data)
}

fn append(data: &mut MeshData, mesh: &tobj::Mesh) {
    let mut vertices: Vec<_> = mesh.positions.chunks_exact(3).map(Vec3::from_slice).map(Vertex::at).collect();
    for (vertex, normal) in vertices.iter_mut().zip(mesh.normals.as_chunks().0) {
        vertex.normal = *normal;
    }
    for (vertex, texcoord) in vertices.iter_mut().zip(mesh.texcoords.as_chunks().0) {
        vertex.texcoord = *texcoord;
    }
    for (vertex, color) in vertices.iter_mut().zip(mesh.vertex_color.chunks_exact(3)) {
        vertex.color[..3].copy_from_slice(color);
    }
    let (mut indices, mut rest) = (Vec::new(), &mesh.indices[..]);
    for &corners in &mesh.face_arities {
        let face;
        (face, rest) = rest.split_at(corners as usize);
        let positions = Vec::from_iter(face.iter().map(|&index| Vec3::from(vertices[index as usize].position)));
        indices.extend(triangulate(&positions).into_iter().flatten().map(|corner| face[corner]));
    }
    // A mesh of triangles alone has no arities.
    indices.extend(rest);
    data.append(vertices, indices);
}

#[derive(Default)]
struct Statements {
    /// The statements that describe faces, one on each line and without comments. The crate would refuse nameless
    /// materials, and take a polyline for a face. Each group is named by the index of its material.
    geometry: String,
    /// The names of MTL files, and of the materials that are used.
    libraries: Vec<String>,
    materials: IndexSet<String>,
}

impl Statements {
    fn of(text: &str) -> Self {
        let (mut all, mut statement) = (Self::default(), String::new());
        let (mut material, mut group) = (all.materials.insert_full(String::new()).0, None);
        for line in text.lines().flat_map(|line| line.split('\r')).chain([""]) {
            let line = line.split('#').next().unwrap_or_default().trim_end();
            statement += line.trim_end_matches('\\');
            statement.push(' ');
            let (keyword, rest) = statement.trim_start().split_once(char::is_whitespace).unwrap_or_default();
            // After `mtllib`, a backslash is the end of a Windows path.
            if line.ends_with('\\') && keyword != "mtllib" {
                continue;
            }
            match keyword {
                "mtllib" => all.libraries.push(rest.trim().into()),
                "usemtl" => material = all.materials.insert_full(rest.trim().into()).0,
                "o" | "g" => group = None,
                "f" => {
                    // Within a group, the crate loses track of attributes that only some faces have.
                    let corner = rest.split_whitespace().next().unwrap_or_default();
                    let mut indices = corner.split('/').skip(1).map(|index| !index.is_empty());
                    let own = (material, [indices.next(), indices.next()].map(|given| given == Some(true)));
                    if group.replace(own) != Some(own) {
                        all.geometry += &format!("g {material:09}\n");
                    }
                }
                _ => {}
            }
            if matches!(keyword, "v" | "vt" | "vn" | "f") {
                all.geometry.extend([statement.trim(), "\n"]);
            }
            statement.clear();
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<MeshData, String> {
        super::read(bytes, Path::new("a.obj"), &mut Files::default())
    }

    /// Twice the area of each triangle, along its normal.
    fn areas(text: &str) -> Vec<Vec3> {
        let mesh = read(text.as_bytes()).unwrap();
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| Vec3::from(mesh.vertices[index as usize].position));
            (b - a).cross(c - a)
        };
        mesh.indices.as_chunks().0.iter().map(area).collect()
    }

    #[test]
    fn a_concave_face_keeps_its_area_and_its_side_in_any_plane_and_from_any_corner() {
        let notched = [[0, 0], [1, 0], [1, 2], [2, 2], [2, 0], [3, 0], [3, 3], [0, 3]];
        let dart = [[0, 0], [2, 1], [4, 0], [2, 3]];
        let planes = [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::X), (Vec3::Z, Vec3::Y), (Vec3::new(0.6, 0.0, 0.8), Vec3::Y)];
        for (outline, area) in [(&notched[..], 7.0), (&dart[..], 4.0)] {
            for ((u, v), first) in planes.into_iter().flat_map(|plane| (0..4).map(move |first| (plane, first))) {
                let (mut text, mut face) = (String::new(), String::from("f"));
                for (index, &[x, y]) in outline.iter().enumerate() {
                    let position = u * x as f32 + v * y as f32;
                    text += &format!("v {} {} {}\n", position.x, position.y, position.z);
                    face += &format!(" {}", 1 + (index + first) % outline.len());
                }
                let along = Vec::from_iter(areas(&(text + &face)).iter().map(|it| it.dot(u.cross(v)) / 2.0));
                assert!(along.iter().all(|&part| part > -1e-5), "{along:?}");
                assert!((along.iter().sum::<f32>() - area).abs() < 1e-4, "{along:?}");
            }
        }
    }

    #[test]
    fn lines_continue_after_a_backslash_and_only_faces_give_triangles() {
        let text =
            "# from C:\\models\\\nmtllib ..\\\nv 0 0 0\nv 2 \\\n0 0\nv 0 2\\ \n 0 # top\nl 1 2 3\nf 1 \\\n2 \\\n3\\";
        for line_end in ["\n", "\r\n", "\r"] {
            assert_eq!(areas(&text.replace('\n', line_end)), [4.0 * Vec3::Z]);
        }
    }

    #[test]
    fn faces_without_texture_coordinates_do_not_take_those_of_others() {
        let mesh = read(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\nf 1 2 3\nf 1/1 2/1 3/1").unwrap();
        let texcoords = Vec::from_iter(mesh.indices.iter().map(|&index| mesh.vertices[index as usize].texcoord));
        assert_eq!(texcoords, [[[0.0; 2]; 3], [[0.5, 0.25]; 3]].concat());
    }
}
