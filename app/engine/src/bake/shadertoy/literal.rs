//! Numbers as GLSL literals.

use shaderc_core::reflect::Scalar;

pub(super) fn literal(scalar: Scalar, value: f64) -> String {
    match scalar {
        Scalar::Bool => (value != 0.0).to_string(),
        Scalar::Int => (value as i32).to_string(),
        Scalar::Uint => format!("{}u", value as u32),
        Scalar::Float => float(value),
    }
}

pub(super) fn float(value: f64) -> String {
    match value as f32 {
        value if value.is_finite() => format!("{value:?}"),
        value => format!("uintBitsToFloat({:#x}u)", value.to_bits()),
    }
}
