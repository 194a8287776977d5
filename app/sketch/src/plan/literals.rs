//! Numbers as source text.

use shaderc_core::reflect::{Scalar, ValueType};

/// One number, in a form that GLSL, TOML and JSON all read.
fn literal(scalar: Scalar, value: f64) -> String {
    match scalar {
        Scalar::Bool => (value != 0.0).to_string(),
        Scalar::Int | Scalar::Uint => value.to_string(),
        Scalar::Float => format!("{:?}", value as f32),
    }
}

pub(crate) fn list(scalar: Scalar, numbers: &[f64]) -> String {
    Vec::from_iter(numbers.iter().map(|&number| literal(scalar, number))).join(", ")
}

/// One scalar, vector or matrix in GLSL.
fn constructor(ty: ValueType, numbers: &[f64]) -> String {
    match (numbers, ty.scalar) {
        ([number], Scalar::Uint) => format!("{number}u"),
        ([number], scalar) => literal(scalar, *number),
        (_, Scalar::Uint) => format!("{ty}({}u)", list(ty.scalar, numbers).replace(',', "u,")),
        _ => format!("{ty}({})", list(ty.scalar, numbers)),
    }
}

/// A scalar, a vector or a matrix in GLSL, or with `is_array` an array of them.
pub(crate) fn initialiser(ty: ValueType, is_array: bool, numbers: &[f64]) -> String {
    let elements = Vec::from_iter(numbers.chunks(ty.components()).map(|element| constructor(ty, element)));
    if is_array { format!("{ty}[]({})", elements.join(", ")) } else { elements.concat() }
}
