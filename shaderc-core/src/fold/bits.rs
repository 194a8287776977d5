//! Built-in functions that work on the bits of constants.

use half::f16;

use super::Value;
use crate::ir::Builtin::{self, *};
use crate::reflect::Scalar;

/// The result's component at `at`.
pub(super) fn component(builtin: Builtin, values: &[Value], at: usize) -> Option<u32> {
    let first = values[0];
    let (word, signed) = (first.word(at), first.ty.scalar() == Some(Scalar::Int));
    Some(match builtin {
        FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat => word,
        PackSnorm2x16 | PackSnorm4x8 => pack(first, |x, mask| (x.clamp(-1.0, 1.0) * (mask / 2) as f32).round() as i32),
        PackUnorm2x16 | PackUnorm4x8 => pack(first, |x, mask| (x.clamp(0.0, 1.0) * mask as f32).round() as i32),
        PackHalf2x16 => pack(first, |x, _| f16::from_f32(x).to_bits().into()),
        UnpackSnorm2x16 => (f32::from((word >> (16 * at)) as i16) / 32767.0).max(-1.0).to_bits(),
        UnpackUnorm2x16 => (f32::from((word >> (16 * at)) as u16) / 65535.0).to_bits(),
        UnpackSnorm4x8 => (f32::from((word >> (8 * at)) as i8) / 127.0).max(-1.0).to_bits(),
        UnpackUnorm4x8 => (f32::from((word >> (8 * at)) as u8) / 255.0).to_bits(),
        UnpackHalf2x16 => f16::from_bits((word >> (16 * at)) as u16).to_f32().to_bits(),
        BitfieldReverse => word.reverse_bits(),
        BitCount => word.count_ones(),
        FindLsb => {
            if word == 0 {
                u32::MAX
            } else {
                word.trailing_zeros()
            }
        }
        FindMsb => if signed && word.cast_signed() < 0 { !word } else { word }.checked_ilog2().unwrap_or(u32::MAX),
        BitfieldExtract => {
            let (offset, count) = field(values[1], values[2]);
            let at_top = word.unbounded_shl(32 - offset - count);
            match signed && count > 0 {
                true => (at_top.cast_signed() >> (32 - count)).cast_unsigned(),
                false => at_top.unbounded_shr(32 - count),
            }
        }
        BitfieldInsert => {
            let (offset, count) = field(values[2], values[3]);
            let mask = u32::MAX.unbounded_shr(32 - count).unbounded_shl(offset);
            word & !mask | values[1].word(at).unbounded_shl(offset) & mask
        }
        _ => return None,
    })
}

/// Puts the components side by side, the first lowest. `encode` also gets the mask of one field.
fn pack(vector: Value, encode: impl Fn(f32, u32) -> i32) -> u32 {
    let width = 32 / vector.words.len();
    let mask = (1 << width) - 1;
    vector.floats().enumerate().map(|(at, x)| (encode(x, mask).cast_unsigned() & mask) << (at * width)).sum()
}

/// An offset and a count, cut to fit in 32 bits as WGSL does.
fn field(offset: Value, count: Value) -> (u32, u32) {
    let offset = offset.word(0).min(32);
    (offset, count.word(0).min(32 - offset))
}
