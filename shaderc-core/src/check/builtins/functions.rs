//! The signatures of the built-in functions, other than those for textures and images.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::check::call::{Callee, Overload};
use crate::check::words;
use crate::ir::Builtin::{self, *};
use crate::ir::{AtomicOp, TypeId};
use crate::language::{NEVER, Since, since};
use crate::reflect::Scalar;
use crate::survey::Item;

const ALWAYS: Since = Since::ALWAYS;
const MODERN: Since = Since::MODERN;
const BITS: Since = since(300, 330).or(&["shader_bit_encoding", "gpu_shader5"]);
const PACKING: Since = since(300, 400).or(&["shading_language_packing"]);
const ES31: Since = since(310, 400).or(&["gpu_shader5", "shading_language_packing"]);
const ATOMICS: Since = Since::COMPUTE.or(&["compute_shader", "shader_storage_buffer_object"]);

/// Functions, their versions and their signatures, written much as in the specification.
///
/// Within one signature, `genF`, `genI`, `genU` and `genB` are scalars or vectors of one size, and `vec`, `ivec`,
/// `uvec` and `bvec` are vectors of one size. `mat` is any matrix, `matT` its transpose, `vec` then its column and
/// `row` its row; `square` is a square one.
#[rustfmt::skip]
const TABLE: &[(&[Builtin], Since, &str)] = &[
    (&[Radians, Degrees, Sin, Cos, Tan, Asin, Acos, Atan], ALWAYS, "genF(genF)"),
    (&[Exp, Log, Exp2, Log2, Sqrt, InverseSqrt, Abs, Sign, Floor, Ceil, Fract, Normalize], ALWAYS, "genF(genF)"),
    (&[Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Trunc, Round, RoundEven], MODERN, "genF(genF)"),
    (&[Atan, Pow, Reflect], ALWAYS, "genF(genF, genF)"),
    (&[Abs, Sign], MODERN, "genI(genI)"),
    (&[Mod, Min, Max], ALWAYS, "genF(genF, genF); vec(vec, float)"),
    (&[Min, Max], MODERN, "genI(genI, genI); ivec(ivec, int); genU(genU, genU); uvec(uvec, uint)"),
    (&[Modf], MODERN, "genF(genF, genF)"),
    (&[Clamp], ALWAYS, "genF(genF, genF, genF); vec(vec, float, float)"),
    (&[Clamp], MODERN, "genI(genI, genI, genI); ivec(ivec, int, int); genU(genU, genU, genU); uvec(uvec, uint, uint)"),
    (&[Mix], ALWAYS, "genF(genF, genF, genF); vec(vec, vec, float)"),
    (&[Mix], MODERN, "genF(genF, genF, genB)"),
    (&[Mix], since(310, 450).or(&["shader_integer_mix"]),
        "genI(genI, genI, genB); genU(genU, genU, genB); genB(genB, genB, genB)"),
    (&[Step], ALWAYS, "genF(genF, genF); vec(float, vec)"),
    (&[Smoothstep], ALWAYS, "genF(genF, genF, genF); vec(float, float, vec)"),
    (&[IsNan, IsInf], MODERN, "genB(genF)"),
    (&[Fma], Since::SHADER5, "genF(genF, genF, genF)"),
    (&[Frexp, Ldexp], ES31, "genF(genF, genI)"),

    (&[FloatBitsToInt], BITS, "genI(genF)"),
    (&[FloatBitsToUint], BITS, "genU(genF)"),
    (&[IntBitsToFloat], BITS, "genF(genI)"),
    (&[UintBitsToFloat], BITS, "genF(genU)"),
    (&[PackSnorm2x16, PackUnorm2x16, PackHalf2x16], PACKING, "uint(vec2)"),
    (&[UnpackSnorm2x16, UnpackUnorm2x16, UnpackHalf2x16], PACKING, "vec2(uint)"),
    (&[PackSnorm4x8, PackUnorm4x8], ES31, "uint(vec4)"),
    (&[UnpackSnorm4x8, UnpackUnorm4x8], ES31, "vec4(uint)"),

    (&[Length], ALWAYS, "float(genF)"),
    (&[Distance, Dot], ALWAYS, "float(genF, genF)"),
    (&[Cross], ALWAYS, "vec3(vec3, vec3)"),
    (&[FaceForward], ALWAYS, "genF(genF, genF, genF)"),
    (&[Refract], ALWAYS, "genF(genF, genF, float)"),

    (&[MatrixCompMult], ALWAYS, "mat(mat, mat)"),
    (&[OuterProduct], Since::ARRAYS, "mat(vec, row)"),
    (&[Transpose], Since::ARRAYS, "matT(mat)"),
    (&[Determinant], since(300, 150), "float(square)"),
    (&[Inverse], since(300, 140), "square(square)"),

    (&[LessThan, LessThanEqual, GreaterThan, GreaterThanEqual, Equal, NotEqual], ALWAYS,
        "bvec(vec, vec); bvec(ivec, ivec); bvec(uvec, uvec)"),
    (&[Equal, NotEqual], ALWAYS, "bvec(bvec, bvec)"),
    (&[Any, All], ALWAYS, "bool(bvec)"),
    (&[Not], ALWAYS, "bvec(bvec)"),

    (&[BitfieldExtract], ES31, "genI(genI, int, int); genU(genU, int, int)"),
    (&[BitfieldInsert], ES31, "genI(genI, genI, int, int); genU(genU, genU, int, int)"),
    (&[BitfieldReverse], ES31, "genI(genI); genU(genU)"),
    (&[BitCount, FindLsb, FindMsb], ES31, "genI(genI); genI(genU)"),
    (&[UaddCarry, UsubBorrow], ES31, "genU(genU, genU, genU)"),
    (&[UmulExtended], ES31, "void(genU, genU, genU, genU)"),
    (&[ImulExtended], ES31, "void(genI, genI, genI, genI)"),

    (&[Dfdx, Dfdy, Fwidth], since(300, 110).or(&["standard_derivatives"]), "genF(genF)"),
    (&[DfdxFine, DfdyFine, FwidthFine, DfdxCoarse, DfdyCoarse, FwidthCoarse],
        since(NEVER, 450).or(&["derivative_control"]), "genF(genF)"),

    (&[Atomic(AtomicOp::Add), Atomic(AtomicOp::Min), Atomic(AtomicOp::Max), Atomic(AtomicOp::And), Atomic(AtomicOp::Or),
        Atomic(AtomicOp::Xor), Atomic(AtomicOp::Exchange)], ATOMICS, "int(int, int); uint(uint, uint)"),
    (&[Atomic(AtomicOp::CompareSwap)], ATOMICS, "int(int, int, int); uint(uint, uint, uint)"),
    (&[MemoryBarrier], Since::IMAGES, "void()"),
    (&[Barrier, MemoryBarrierBuffer, MemoryBarrierImage, MemoryBarrierShared, MemoryBarrierAtomicCounter,
        GroupMemoryBarrier], Since::COMPUTE, "void()"),
];

static OVERLOADS: LazyLock<FxHashMap<&str, Vec<Overload>>> = LazyLock::new(|| {
    let mut all = FxHashMap::<_, Vec<_>>::default();
    for &(builtins, since, signatures) in TABLE {
        for types in signatures.split(';').flat_map(instances) {
            for &builtin in builtins {
                let (callee, parameters) = (Callee::Builtin(builtin), types[1..].into());
                all.entry(builtin.name()).or_default().push(Overload { callee, parameters, result: types[0], since });
            }
        }
    }
    all
});

/// The result and parameter types of each overload that `signature` stands for.
fn instances(signature: &str) -> Vec<Vec<TypeId>> {
    let words: Vec<_> = signature.split(['(', ')', ',', ' ']).filter(|word| !word.is_empty()).collect();
    let sizes = (1..=4).flat_map(|size| (2..=4).map(move |columns| (size, columns)));
    let mut all: Vec<Vec<_>> =
        sizes.filter_map(|(size, columns)| words.iter().map(|word| instance(word, size, columns)).collect()).collect();
    all.dedup();
    all
}

fn instance(word: &str, size: u8, columns: u8) -> Option<TypeId> {
    let scalar = match word {
        "genI" | "ivec" => Scalar::Int,
        "genU" | "uvec" => Scalar::Uint,
        "genB" | "bvec" => Scalar::Bool,
        _ => Scalar::Float,
    };
    match word {
        "genF" | "genI" | "genU" | "genB" => Some(TypeId::vector(scalar, size)),
        "vec" | "ivec" | "uvec" | "bvec" => (size > 1).then(|| TypeId::vector(scalar, size)),
        "row" => Some(TypeId::vector(scalar, columns)),
        "mat" => (size > 1).then(|| TypeId::matrix(columns, size)),
        "matT" => (size > 1).then(|| TypeId::matrix(size, columns)),
        "square" => (size > 1).then(|| TypeId::matrix(size, size)),
        "void" => Some(TypeId::VOID),
        _ => words::value_type(word).map(|(ty, _)| ty),
    }
}

pub(in crate::check) fn overloads(name: &str) -> &'static [Overload] {
    OVERLOADS.get(name).map_or(&[], Vec::as_slice)
}

/// The signatures of a function as the table has them, each standing for several overloads.
pub(in crate::check) fn generic_forms(name: &str) -> Vec<Item> {
    let rows = TABLE.iter().filter_map(|row| Some((*row.0.iter().find(|builtin| builtin.name() == name)?, row.2)));
    let forms = rows.flat_map(|(builtin, signatures)| signatures.split(';').map(move |signature| (builtin, signature)));
    let form = |(builtin, signature): (Builtin, &str)| {
        let mut words = signature.split(['(', ')', ',', ' ']).filter(|word| !word.is_empty());
        super::form(builtin, name, words.next().unwrap_or_default(), words.map(String::from))
    };
    forms.map(form).collect()
}

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    OVERLOADS.keys().copied()
}

/// For a function that GLSL has and WebGPU cannot run, what WebGPU lacks.
pub(in crate::check) fn unsupported_function(name: &str) -> Option<&'static str> {
    const PREFIXES: [(&str, &str); 8] = [
        ("atomicCounter", "atomic counters"),
        ("interpolateAt", "interpolation at a chosen place"),
        ("EmitVertex", "geometry stage"),
        ("EmitStreamVertex", "geometry stage"),
        ("EndPrimitive", "geometry stage"),
        ("ftransform", "fixed-function state"),
        ("packDouble2x32", "64-bit floats"),
        ("unpackDouble2x32", "64-bit floats"),
    ];
    PREFIXES.iter().find(|(prefix, _)| name.starts_with(prefix)).map(|(_, what)| *what)
}
