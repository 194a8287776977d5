//! The triangles of an STL file, in text or binary. Its normals are often zero or NaN, and are not read.

use crate::files;
use glam::Vec3;

use super::data::{MeshData, Vertex};

/// A title of 80 bytes, and the number of triangles.
const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const TRIANGLE: usize = 50;

/// Triangles share no vertices, so that each gets a normal of its own.
pub(super) fn read(bytes: &[u8]) -> Result<MeshData, String> {
    let corners = match binary_triangles(bytes) {
        Some(triangles) => triangles.iter().flat_map(binary_corners).collect(),
        None => text_corners(&files::decode(bytes))?,
    };
    let indices = (0..corners.len() as u32).collect();
    Ok(MeshData { vertices: corners.into_iter().map(Vertex::at).collect(), indices, ..MeshData::default() })
}

/// Only its length tells a binary file from text, as many exporters begin the title with `solid` too.
fn binary_triangles(bytes: &[u8]) -> Option<&[[u8; TRIANGLE]]> {
    let (header, rest) = bytes.split_at_checked(HEADER)?;
    rest.as_chunks().0.get(..u32::from_le_bytes(*header.last_chunk()?) as usize)
}

fn binary_corners(triangle: &[u8; TRIANGLE]) -> [Vec3; 3] {
    let (numbers, _) = triangle.as_chunks();
    [1, 2, 3].map(|corner| Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[3 * corner + axis]))))
}

fn text_corners(text: &str) -> Result<Vec<Vec3>, String> {
    let mut corners = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let mut words = line.split_whitespace();
        if words.next().is_some_and(|word| word.eq_ignore_ascii_case("vertex")) {
            let numbers = words.map(str::parse).collect::<Result<Vec<f32>, _>>().unwrap_or_default();
            let position = <[f32; 3]>::try_from(numbers).map_err(|_| format!("line {number} needs three numbers"))?;
            corners.push(position.into());
        }
    }
    if corners.len() % 3 == 0 { Ok(corners) } else { Err("it ends within a triangle".into()) }
}
