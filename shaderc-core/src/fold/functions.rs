//! Built-in functions on constants.

use super::{Value, Words, bits, matrix, operators};
use crate::ir::Builtin::{self, *};
use crate::operator::BinaryOp;
use crate::reflect::{Scalar, ValueType};

/// `None` for a function that is never constant.
pub(super) fn call(builtin: Builtin, result: ValueType, values: &[Value]) -> Option<Words> {
    let component = |at| {
        any_type(builtin, values, at).or_else(|| bits::component(builtin, values, at)).or_else(|| {
            let float = each_float(builtin, values, at).or_else(|| whole_vectors(builtin, values, at));
            float.map(f32::to_bits)
        })
    };
    (0..result.components()).map(component).collect()
}

/// Functions that pick, compare or test, whatever the type of their arguments.
fn any_type(builtin: Builtin, values: &[Value], at: usize) -> Option<u32> {
    let x = values[0];
    let compare = |op| operators::component(op, x, values[1], at);
    // A GPU's `min` and `max` give the other operand for a NaN.
    let least = |a: Value<'_>, b: Value<'_>| b.number(at) < a.number(at) || a.number(at).is_nan();
    let most = |a: Value<'_>, b: Value<'_>| b.number(at) > a.number(at) || a.number(at).is_nan();
    Some(match builtin {
        Min => values[usize::from(least(x, values[1]))].word(at),
        Max => values[usize::from(most(x, values[1]))].word(at),
        Clamp => {
            let raised = values[usize::from(most(x, values[1]))];
            if least(raised, values[2]) { values[2] } else { raised }.word(at)
        }
        Mix if values[2].ty.scalar() == Some(Scalar::Bool) => values[values[2].word(at) as usize].word(at),
        Abs if x.ty.is_integer() => x.word(at).cast_signed().unsigned_abs(),
        Sign if x.ty.is_integer() => x.word(at).cast_signed().signum().cast_unsigned(),
        LessThan => compare(BinaryOp::Less)?,
        LessThanEqual => compare(BinaryOp::LessEqual)?,
        GreaterThan => compare(BinaryOp::Greater)?,
        GreaterThanEqual => compare(BinaryOp::GreaterEqual)?,
        Equal => compare(BinaryOp::Equal)?,
        NotEqual => compare(BinaryOp::NotEqual)?,
        Any => x.words.contains(&1).into(),
        All => (!x.words.contains(&0)).into(),
        Not => x.word(at) ^ 1,
        IsNan => x.float(at).is_nan().into(),
        IsInf => x.float(at).is_infinite().into(),
        _ => return None,
    })
}

/// Functions that treat each float component by itself.
fn each_float(builtin: Builtin, values: &[Value], at: usize) -> Option<f32> {
    let argument = |position: usize| values.get(position).map_or(0.0, |value| value.float(at));
    let (x, y, z) = (argument(0), argument(1), argument(2));
    Some(match builtin {
        Radians => x.to_radians(),
        Degrees => x.to_degrees(),
        Sin => x.sin(),
        Cos => x.cos(),
        Tan => x.tan(),
        Asin => x.asin(),
        Acos => x.acos(),
        Atan if values.len() == 2 => x.atan2(y),
        Atan => x.atan(),
        Sinh => x.sinh(),
        Cosh => x.cosh(),
        Tanh => x.tanh(),
        Asinh => x.asinh(),
        Acosh => x.acosh(),
        Atanh => x.atanh(),
        Pow => x.powf(y),
        Exp => x.exp(),
        Log => x.ln(),
        Exp2 => x.exp2(),
        Log2 => x.log2(),
        Sqrt => x.sqrt(),
        InverseSqrt => x.sqrt().recip(),
        Abs => x.abs(),
        Sign => f32::from(x > 0.0) - f32::from(x < 0.0),
        Floor => x.floor(),
        Ceil => x.ceil(),
        Trunc => x.trunc(),
        Round | RoundEven => x.round_ties_even(),
        Fract => x - x.floor(),
        Mod => x - y * (x / y).floor(),
        Mix => x * (1.0 - z) + y * z,
        Step => f32::from(y >= x),
        Smoothstep => {
            let t = (z - x) / (y - x);
            let t = if t.is_nan() { 0.0 } else { t.clamp(0.0, 1.0) };
            t * t * (3.0 - 2.0 * t)
        }
        Fma => x.mul_add(y, z),
        Ldexp => (f64::from(x) * values[1].number(at).exp2()) as f32,
        MatrixCompMult => x * y,
        _ => return None,
    })
}

/// Functions whose every component depends on whole vectors or matrices.
fn whole_vectors(builtin: Builtin, values: &[Value], at: usize) -> Option<f32> {
    let dot = |a: Value, b: Value| a.floats().zip(b.floats()).map(|(a, b)| a * b).sum::<f32>();
    let (a, b) = (values[0], *values.get(1).unwrap_or(&values[0]));
    Some(match builtin {
        Length => dot(a, a).sqrt(),
        Distance => a.floats().zip(b.floats()).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt(),
        Dot => dot(a, b),
        Cross => a.float(at + 1) * b.float(at + 2) - a.float(at + 2) * b.float(at + 1),
        Normalize => a.float(at) / dot(a, a).sqrt(),
        FaceForward => {
            if dot(values[2], b) < 0.0 {
                a.float(at)
            } else {
                -a.float(at)
            }
        }
        Reflect => a.float(at) - 2.0 * dot(b, a) * b.float(at),
        Refract => {
            let (eta, cosine) = (values[2].float(0), dot(b, a));
            let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
            if k < 0.0 { 0.0 } else { eta * a.float(at) - (eta * cosine + k.sqrt()) * b.float(at) }
        }
        OuterProduct => a.float(at) * b.float(at / a.words.len()),
        Transpose => matrix::transposed(a, at),
        Determinant => matrix::determinant(&a.floats().collect::<Vec<_>>()),
        Inverse => matrix::inverse(&a.floats().collect::<Vec<_>>(), at),
        _ => return None,
    })
}
