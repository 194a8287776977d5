//! The faces of a PLY file, or its points if it has no faces.

use std::borrow::Cow;
use std::io::Read;

use glam::Vec3;
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{DefaultElement, Property};

use super::data::{MeshData, Outline, Vertex};
use super::polygon::triangulate;
use crate::files;

pub(super) fn read(bytes: &[u8]) -> Result<MeshData, String> {
    const HEADER_END: &[u8] = b"end_header";
    let length = bytes.windows(HEADER_END.len()).position(|it| it == HEADER_END).ok_or("its header has no end")?;
    // The crate takes only UTF-8 in comments, and believes any count.
    let (header, mut body) = (files::decode(&bytes[..length]), Cow::from(&bytes[length..]));
    if !header.contains('\n') && header.contains("format ascii") {
        body = files::decode(&body).replace('\r', "\n").into_bytes().into();
    }
    let header = header.replace("\r\n", "\n").replace('\r', "\n");
    let (parser, file) = (Parser::<DefaultElement>::new(), || header.as_bytes().chain(&body[..]));
    let elements = parser.read_ply_header(&mut file()).map_err(|_| damaged_line(&header, &parser))?.elements;
    if let Some(element) = elements.values().find(|element| element.count > bytes.len()) {
        return Err(format!("it is too short for {} of `{}`", element.count, element.name));
    }
    let ply = parser.read_ply(&mut file()).map_err(|_| "its data is cut short, or is not as its header describes")?;
    let elements = |name: &str| ply.payload.get(name).map_or(&[][..], Vec::as_slice);
    let vertices = elements("vertex").iter().map(vertex).collect::<Option<Vec<_>>>();
    let vertices = vertices.ok_or("a vertex lacks `x`, `y` or `z`")?;

    let is_point_cloud = elements("face").is_empty();
    let mut indices = Vec::from_iter(0..if is_point_cloud { vertices.len() as u32 } else { 0 });
    for (number, face) in (1..).zip(elements("face")) {
        let corners = corners(face).ok_or_else(|| format!("face {number} has no list of vertices"))?;
        let position = |&index: &u32| vertices.get(index as usize).map(|vertex| Vec3::from(vertex.position));
        let positions = corners.iter().map(position).collect::<Option<Vec<_>>>();
        let positions = positions.ok_or_else(|| format!("face {number} names a vertex that there is not"))?;
        if positions.len() >= 3 {
            indices.extend(triangulate(&positions).into_iter().flatten().map(|corner| corners[corner]));
        }
    }
    Ok(MeshData { vertices, indices, outline: Outline { is_point_cloud, ..Outline::default() }, ..MeshData::default() })
}

fn damaged_line(header: &str, parser: &Parser<DefaultElement>) -> String {
    match (1..).zip(header.lines()).find(|(_, line)| parser.read_header_line(&format!("{line}\n")).is_err()) {
        Some((number, line)) => format!("line {number} of its header, `{}`, is not PLY", line.escape_debug()),
        None => "its header lacks `ply`, `format` or an `element`".into(),
    }
}

fn vertex(element: &DefaultElement) -> Option<Vertex> {
    let number = |name: &str| element.get(name)?.to_f32_lossy();
    let vector = |[x, y, z]: [&str; 3]| Some([number(x)?, number(y)?, number(z)?]);
    let channel = |name: &str| match element.get(name) {
        Some(Property::UChar(level)) => f32::from(*level) / f32::from(u8::MAX),
        Some(Property::UShort(level)) => f32::from(*level) / f32::from(u16::MAX),
        _ => number(name).unwrap_or(1.0),
    };
    let texcoord_names = [["s", "t"], ["u", "v"], ["texture_u", "texture_v"]];
    Some(Vertex {
        normal: vector(["nx", "ny", "nz"]).unwrap_or_default(),
        texcoord: texcoord_names.into_iter().find_map(|[u, v]| Some([number(u)?, number(v)?])).unwrap_or_default(),
        color: ["red", "green", "blue", "alpha"].map(channel),
        ..Vertex::at(vector(["x", "y", "z"])?.into())
    })
}

/// A negative index becomes one that is out of range.
fn corners(face: &DefaultElement) -> Option<Vec<u32>> {
    fn widen<T: Copy + TryInto<u32>>(list: &[T]) -> Vec<u32> {
        list.iter().map(|&index| index.try_into().unwrap_or(u32::MAX)).collect()
    }
    match face.get("vertex_indices").or(face.get("vertex_index"))? {
        Property::ListChar(list) => Some(widen(list)),
        Property::ListUChar(list) => Some(widen(list)),
        Property::ListShort(list) => Some(widen(list)),
        Property::ListUShort(list) => Some(widen(list)),
        Property::ListInt(list) => Some(widen(list)),
        Property::ListUInt(list) => Some(widen(list)),
        _ => None,
    }
}
