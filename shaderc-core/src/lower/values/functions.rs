//! Built-in functions, other than those for textures and images.

use super::Values;
use crate::ir::Builtin::{self, *};
use crate::ir::{ExprId, Operands, TypeId};
use crate::lower::spelling;
use crate::operator::BinaryOp;
use crate::reflect::Scalar;

/// Equal edges give the step that IEEE division would, without a division by a zero that the driver may see. The test
/// depends only on the edges, so a driver shares it between calls.
const SMOOTHSTEP: &str = "\
let t = saturate((x - low) / select(high - low, $T(1e-30), low == high));
return t * t * (3.0 - 2.0 * t);";

/// WGSL has no constant that is NaN, so the bits are set at run time.
const NAN_POWER: &str = "return bitcast<$T>(bitcast<$U>(pow(x, y)) | select($U(), $U(0x7fc00000u), x < $T()));";

const REFRACT: &str = "\
let k = 1.0 - eta * eta * (1.0 - n * i * n * i);
return select(eta * i - (eta * n * i + sqrt(k)) * n, 0.0, k < 0.0);";

const INVERSE_2: &str = "return $T(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m));";

const INVERSE_3: &str = "\
let rows = $T(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
return transpose(rows) * (1.0 / dot(m[0], rows[0]));";

/// The 2x2 minors of the left and of the right two columns, as four vectors.
const INVERSE_4: &str = "\
let s = cross(m[0].xyz, m[1].xyz);
let t = cross(m[2].xyz, m[3].xyz);
let u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
let v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
let rows = $T(
    vec4f(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t)),
    vec4f(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t)),
    vec4f(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s)),
    vec4f(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s)),
);
return transpose(rows) * (1.0 / (dot(s, v) + dot(t, u)));";

/// The high half of an unsigned product, from 16-bit pieces. `$U` is the unsigned type.
const HIGH_PRODUCT: &str = "\
let half = $U(16u);
let mask = $U(0xffffu);
let a = $U(x);
let b = $U(y);
let first = (a >> half) * (b & mask) + (((a & mask) * (b & mask)) >> half);
let second = (a & mask) * (b >> half) + (first & mask);
let top = (a >> half) * (b >> half) + (first >> half) + (second >> half);
*low = x * y;";

/// WGSL's name for a function that takes the same arguments and means the same.
fn native_name(builtin: Builtin) -> &'static str {
    match builtin {
        InverseSqrt => "inverseSqrt",
        RoundEven => "round",
        FaceForward => "faceForward",
        BitfieldReverse => "reverseBits",
        BitCount => "countOneBits",
        FindLsb => "firstTrailingBit",
        FindMsb => "firstLeadingBit",
        PackSnorm2x16 => "pack2x16snorm",
        PackUnorm2x16 => "pack2x16unorm",
        PackHalf2x16 => "pack2x16float",
        PackSnorm4x8 => "pack4x8snorm",
        PackUnorm4x8 => "pack4x8unorm",
        UnpackSnorm2x16 => "unpack2x16snorm",
        UnpackUnorm2x16 => "unpack2x16unorm",
        UnpackSnorm4x8 => "unpack4x8snorm",
        UnpackUnorm4x8 => "unpack4x8unorm",
        Dfdx => "dpdx",
        Dfdy => "dpdy",
        DfdxFine => "dpdxFine",
        DfdyFine => "dpdyFine",
        DfdxCoarse => "dpdxCoarse",
        DfdyCoarse => "dpdyCoarse",
        _ => builtin.name(),
    }
}

/// The parameters and the body of the helper for a function that WGSL lacks, or lacks for the first argument's type.
fn helper_text(builtin: Builtin, first: TypeId) -> Option<(&'static str, &'static str)> {
    Some(match builtin {
        Mod => ("x, y", "return x - y * floor(x / y);"),
        // Metal's gives NaN for large arguments.
        Tanh => ("x", "return tanh(clamp(x, $T(-15.0), $T(15.0)));"),
        // Fast maths may assume that there is no NaN, so only the bits can tell.
        IsNan => ("x", "return (bitcast<$U>(x) & $U(0x7fffffffu)) > $U(0x7f800000u);"),
        IsInf => ("x", "return (bitcast<$U>(x) & $U(0x7fffffffu)) == $U(0x7f800000u);"),
        Modf => ("x, whole", "*whole = trunc(x);\nreturn x - trunc(x);"),
        Frexp => ("x, exponent", "let parts = frexp(x);\n*exponent = parts.exp;\nreturn parts.fract;"),
        // These three refuse some constant arguments that they take at run time.
        Ldexp => ("x, exponent", "return ldexp(x, exponent);"),
        BitfieldExtract => ("x, offset, count", "return extractBits(x, u32(offset), u32(count));"),
        BitfieldInsert => ("x, bits, offset, count", "return insertBits(x, bits, u32(offset), u32(count));"),
        UaddCarry => ("x, y, carry", "*carry = $T(x + y < x);\nreturn x + y;"),
        UsubBorrow => ("x, y, borrow", "*borrow = $T(x < y);\nreturn x - y;"),
        // Mesa 22's software driver gives zero for the upper half of a constant.
        UnpackHalf2x16 => ("bits", "return vec2f(unpack2x16float(bits).x, unpack2x16float(bits >> 16u).x);"),
        Dot if first.is_scalar() => ("x, y", "return x * y;"),
        Normalize if first.is_scalar() => ("x", "return sign(x);"),
        Reflect if first.is_scalar() => ("i, n", "return i - 2.0 * n * i * n;"),
        Refract if first.is_scalar() => ("i, n, eta", REFRACT),
        FaceForward if first.is_scalar() => ("n, i, normal", "return select(-n, n, normal * i < 0.0);"),
        Inverse => ("m", [INVERSE_2, INVERSE_3, INVERSE_4][usize::from(first.rows() - 2)]),
        _ => return None,
    })
}

fn comparison(builtin: Builtin) -> Option<BinaryOp> {
    Some(match builtin {
        LessThan => BinaryOp::Less,
        LessThanEqual => BinaryOp::LessEqual,
        GreaterThan => BinaryOp::Greater,
        GreaterThanEqual => BinaryOp::GreaterEqual,
        Equal | NotEqual => BinaryOp::Equal,
        _ => return None,
    })
}

impl Values<'_, '_> {
    pub(super) fn function(&mut self, builtin: Builtin, arguments: &[ExprId], result: TypeId) -> ExprId {
        let first = self.ty(arguments[0]);
        let with_unsigned = |body: &str| body.replace("$U", spelling::value(first.with_scalar(Scalar::Uint)));
        if let Some((parameters, body)) = helper_text(builtin, first) {
            return self.pass.helper(builtin.name(), parameters, arguments, result, || with_unsigned(body));
        }
        if let Some(op) = comparison(builtin) {
            let each = match op {
                BinaryOp::Equal => self.each_equal(arguments[0], arguments[1]),
                _ => self.pass.module.binary(op, arguments[0], arguments[1], result),
            };
            return if builtin == NotEqual { self.pass.module.not(each) } else { each };
        }
        let arguments = &self.typed(builtin, arguments)[..];
        match builtin {
            Not => self.pass.module.not(arguments[0]),
            Atan if arguments.len() == 2 => self.pass.native("atan2", arguments, result),
            Mix if self.ty(arguments[2]).scalar() == Some(Scalar::Bool) => {
                self.pass.native("select", arguments, result)
            }
            Min | Max | Step | Clamp | Smoothstep => self.with_bounds(builtin, arguments, result),
            Pow => self.power(arguments, result),
            MatrixCompMult => self.by_column(BinaryOp::Multiply, [arguments[0], arguments[1]], result),
            OuterProduct => {
                let columns: Vec<_> =
                    (0..self.ty(arguments[1]).rows()).map(|at| format!("column * row[{at}]")).collect();
                self.formula(builtin.name(), "column, row", arguments, result, &format!("$R({})", columns.join(", ")))
            }
            UmulExtended | ImulExtended => {
                let signs = if builtin == ImulExtended { " - ((x >> $U(31u)) & y) - ((y >> $U(31u)) & x)" } else { "" };
                let body = || with_unsigned(&format!("{HIGH_PRODUCT}\n*high = $T(top){signs};"));
                self.pass.helper(builtin.name(), "x, y, high, low", arguments, result, body)
            }
            FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat => {
                self.pass.native(&format!("bitcast<{}>", spelling::value(result)), arguments, result)
            }
            BitCount | FindLsb | FindMsb => {
                let count = self.pass.native(native_name(builtin), arguments, first);
                self.cast(count, result)
            }
            _ => self.pass.native(native_name(builtin), arguments, result),
        }
    }

    /// WGSL does not repeat a scalar bound to fill a vector, and promises nothing for bounds in the wrong order.
    fn with_bounds(&mut self, builtin: Builtin, arguments: &[ExprId], result: TypeId) -> ExprId {
        let filled: Operands = arguments.iter().map(|&argument| self.cast(argument, result)).collect();
        match builtin {
            Clamp if !self.is_below(filled[1], filled[2]) => {
                let raised = self.pass.native("max", &filled[..2], result);
                self.pass.native("min", &[raised, filled[2]], result)
            }
            Smoothstep if !self.is_below(filled[0], filled[1]) => {
                self.pass.helper(builtin.name(), "low, high, x", &filled, result, || SMOOTHSTEP.into())
            }
            _ => self.pass.native(builtin.name(), &filled, result),
        }
    }

    /// Whether both are constant, and each component of `low` is less than that of `high`.
    fn is_below(&self, low: ExprId, high: ExprId) -> bool {
        let module = &*self.pass.module;
        let number = |word: &u32| self.ty(low).scalar().unwrap_or(Scalar::Float).number(*word);
        let both = module.constant_words(low).zip(module.constant_words(high));
        both.is_some_and(|(low, high)| low.iter().zip(high).all(|(low, high)| number(low) < number(high)))
    }

    /// Drivers turn small whole powers into products, and shaders rely on it for negative bases.
    fn power(&mut self, arguments: &[ExprId], result: TypeId) -> ExprId {
        const PRODUCTS: [(f32, &str, &str); 3] =
            [(2.0, "square", "x * x"), (3.0, "cube", "x * x * x"), (4.0, "fourth_power", "(x * x) * (x * x)")];
        let exponents = self.pass.module.constant_words(arguments[1]);
        let is = |exponent: f32| exponents.is_some_and(|words| words.iter().all(|&word| word == exponent.to_bits()));
        match PRODUCTS.into_iter().find(|product| is(product.0)) {
            Some((_, stem, product)) => self.formula(stem, "x", &arguments[..1], result, product),
            None if self.options.nan_powers => {
                let unsigned = spelling::value(result.with_scalar(Scalar::Uint));
                self.pass.helper("pow", "x, y", arguments, result, || NAN_POWER.replace("$U", unsigned))
            }
            None => self.pass.native("pow", arguments, result),
        }
    }
}
