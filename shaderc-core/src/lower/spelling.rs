//! How WGSL spells its own types.

use crate::ir::{Dim, Image, Type, TypeId, Types};
use crate::reflect::{Access, Scalar, ViewDimension};

/// The name of a scalar, vector or matrix type.
pub(crate) fn value(ty: TypeId) -> &'static str {
    const VECTORS: [[&str; 4]; 4] = [
        ["bool", "vec2<bool>", "vec3<bool>", "vec4<bool>"],
        ["i32", "vec2i", "vec3i", "vec4i"],
        ["u32", "vec2u", "vec3u", "vec4u"],
        ["f32", "vec2f", "vec3f", "vec4f"],
    ];
    const MATRICES: [[&str; 3]; 3] =
        [["mat2x2f", "mat2x3f", "mat2x4f"], ["mat3x2f", "mat3x3f", "mat3x4f"], ["mat4x2f", "mat4x3f", "mat4x4f"]];
    ty.value().map_or("", |it| match it.columns {
        1 => VECTORS[it.scalar as usize][usize::from(it.rows - 1)],
        columns => MATRICES[usize::from(columns - 2)][usize::from(it.rows - 2)],
    })
}

fn scalar(scalar: Scalar) -> &'static str {
    value(TypeId::vector(scalar, 1))
}

/// The name of a type that has no struct in it.
pub(crate) fn builtin(types: &Types, ty: TypeId) -> String {
    match types[ty] {
        Type::Image(it) => image(it),
        Type::Sampler { comparison } => if comparison { "sampler_comparison" } else { "sampler" }.into(),
        Type::Atomic(inner) => format!("atomic<{}>", scalar(inner)),
        Type::Array(element, Some(length)) => format!("array<{}, {length}>", builtin(types, element)),
        _ => value(ty).into(),
    }
}

/// A type's name as part of another name.
pub(crate) fn tag(types: &Types, ty: TypeId) -> String {
    match types[ty] {
        Type::Image(it) => it.to_string(),
        _ => builtin(types, ty).replace("<bool>", "b").replace(['<', ','], "_").replace(['>', ' '], ""),
    }
}

/// WGSL has no rectangle or buffer textures, and its 1D ones can do too little. Storage cubes are six layers.
pub(crate) fn view(image: Image) -> ViewDimension {
    match (image.dim, image.arrayed) {
        (Dim::D3, _) => ViewDimension::D3,
        (Dim::Cube, _) if image.is_storage() => ViewDimension::D2Array,
        (Dim::Cube, false) => ViewDimension::Cube,
        (Dim::Cube, true) => ViewDimension::CubeArray,
        (_, true) => ViewDimension::D2Array,
        (_, false) => ViewDimension::D2,
    }
}

fn access(access: Access) -> &'static str {
    match access {
        Access::Read => "read",
        Access::Write => "write",
        Access::ReadWrite => "read_write",
    }
}

fn image(image: Image) -> String {
    let shape = match view(image) {
        ViewDimension::D2 => "2d",
        ViewDimension::D2Array => "2d_array",
        ViewDimension::D3 => "3d",
        ViewDimension::Cube => "cube",
        ViewDimension::CubeArray => "cube_array",
    };
    match image.storage() {
        Some(storage) => format!("texture_storage_{shape}<{}, {}>", storage.format, access(storage.access)),
        None if image.shadow => format!("texture_depth_{shape}"),
        None if image.multisampled => format!("texture_multisampled_{shape}<{}>", scalar(image.scalar)),
        None => format!("texture_{shape}<{}>", scalar(image.scalar)),
    }
}
