//! A line on each built-in, for editors, with names for its parameters.

use crate::ir::Builtin;
use crate::survey::{Item, ItemKind};

/// Names that share their parameters and their line, those parameters, and the line.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, &str, &str)] = &[
    ("radians", "degrees", "Degrees to radians."),
    ("degrees", "radians", "Radians to degrees."),
    ("sin", "angle", "The sine of an angle in radians."),
    ("cos", "angle", "The cosine of an angle in radians."),
    ("tan", "angle", "The tangent of an angle in radians."),
    ("asin", "x", "The angle from -π/2 to π/2 whose sine is x. Undefined outside -1 to 1."),
    ("acos", "x", "The angle from 0 to π whose cosine is x. Undefined outside -1 to 1."),
    ("atan", "y x", "The angle of the point (x, y), from -π to π. With one argument, the angle of that slope."),
    ("sinh cosh tanh", "x", "A hyperbolic function. It may overflow for a large x."),
    ("asinh acosh atanh", "x", "The inverse of a hyperbolic function."),
    ("pow", "x y", "x to the power y. Undefined for a negative x."),
    ("exp", "x", "e to the power x."),
    ("exp2", "x", "2 to the power x."),
    ("log", "x", "The natural logarithm. Undefined unless x is positive."),
    ("log2", "x", "The logarithm to base 2. Undefined unless x is positive."),
    ("sqrt", "x", "The square root. Undefined for a negative x."),
    ("inversesqrt", "x", "One over the square root. Undefined unless x is positive."),
    ("abs", "x", "x without its sign."),
    ("sign", "x", "-1, 0 or 1."),
    ("floor", "x", "Rounds down."),
    ("ceil", "x", "Rounds up."),
    ("trunc", "x", "Rounds towards zero."),
    ("round", "x", "Rounds to the nearest whole number. A half may go either way."),
    ("roundEven", "x", "Rounds to the nearest whole number, and a half to the even one."),
    ("fract", "x", "x - floor(x), which is never negative."),
    ("mod", "x y", "x - y * floor(x / y), which has the sign of y."),
    ("modf", "x whole", "Gives the fraction of x and stores its whole part. Both have the sign of x."),
    ("min", "x y", "The lesser, component by component."),
    ("max", "x y", "The greater, component by component."),
    ("clamp", "x low high", "Keeps x between low and high."),
    ("mix", "x y share", "Goes from x at 0 to y at 1, and on beyond them. A bool chooses y where it is true."),
    ("step", "edge x", "0 below the edge, and 1 from there on."),
    ("smoothstep", "from to x", "Eases from 0 to 1 as x goes from one edge to the other."),
    ("isnan", "x", "Whether x is not a number."),
    ("isinf", "x", "Whether x is infinite."),
    ("fma", "a b c", "a * b + c."),
    ("frexp", "x exponent", "Splits x into a fraction from 0.5 to 1, which it gives, and a power of two."),
    ("ldexp", "x exponent", "x times 2 to the exponent."),
    ("floatBitsToInt floatBitsToUint", "x", "The bits of a float, as an integer."),
    ("intBitsToFloat uintBitsToFloat", "bits", "The float that has these bits."),
    ("packSnorm2x16 packSnorm4x8", "v", "Packs values from -1 to 1 into 32 bits, the first lowest."),
    ("packUnorm2x16 packUnorm4x8", "v", "Packs values from 0 to 1 into 32 bits, the first lowest."),
    ("packHalf2x16", "v", "Packs two values as 16-bit floats, the first lowest."),
    ("unpackSnorm2x16 unpackSnorm4x8", "bits", "Unpacks values from -1 to 1."),
    ("unpackUnorm2x16 unpackUnorm4x8", "bits", "Unpacks values from 0 to 1."),
    ("unpackHalf2x16", "bits", "Unpacks two 16-bit floats."),
    ("length", "v", "The length of a vector."),
    ("distance", "a b", "length(a - b)."),
    ("dot", "a b", "The sum of the components' products. For unit vectors, the cosine of their angle."),
    ("cross", "a b", "A vector at right angles to both, as long as the area that they span."),
    ("normalize", "v", "The same direction with a length of 1. Undefined for a zero vector."),
    ("faceforward", "n incident reference", "n if dot(reference, incident) is negative, and otherwise -n."),
    ("reflect", "incident normal", "The direction after a bounce. The normal must have a length of 1."),
    ("refract", "incident normal ratio", "The direction after a change of medium, or zero if all is reflected."),
    ("matrixCompMult", "a b", "Multiplies element by element, which `*` does not."),
    ("outerProduct", "column row", "The matrix that is a column times a row."),
    ("transpose", "m", "Exchanges rows and columns."),
    ("determinant", "m", "The factor by which a matrix scales volumes."),
    ("inverse", "m", "The matrix that undoes m. Undefined if its determinant is zero."),
    ("lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual", "a b", "Compares component by component."),
    ("any", "v", "Whether some component is true."),
    ("all", "v", "Whether every component is true."),
    ("not", "v", "Negates each component."),
    ("bitfieldExtract", "value offset bits", "A run of bits, moved to the bottom. A signed value keeps its sign."),
    ("bitfieldInsert", "base insert offset bits", "base, with a run of bits replaced by the lowest of insert."),
    ("bitfieldReverse", "value", "The bits in the opposite order."),
    ("bitCount", "value", "How many bits are set."),
    ("findLSB", "value", "The number of the lowest set bit, or -1."),
    ("findMSB", "value", "The number of the highest bit that differs from the sign, or -1."),
    ("uaddCarry", "x y carry", "Adds, and stores 1 if the sum overflowed."),
    ("usubBorrow", "x y borrow", "Subtracts, and stores 1 if y was the greater."),
    ("umulExtended imulExtended", "x y high low", "Stores both halves of the 64-bit product."),
    ("dFdx dFdxFine dFdxCoarse", "value", "How much a value changes from one pixel to the next on the right."),
    ("dFdy dFdyFine dFdyCoarse", "value", "How much a value changes from one pixel to the next above."),
    ("fwidth fwidthFine fwidthCoarse", "value", "abs(dFdx(value)) + abs(dFdy(value)): about one pixel's change."),
    ("atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange", "memory value",
        "Changes shared or buffer memory in one step, and gives what it held before."),
    ("atomicCompSwap", "memory expected value", "Stores only if memory is as expected, and gives what it held."),
    ("barrier", "", "Waits until every invocation of the workgroup is here."),
    ("memoryBarrier memoryBarrierBuffer memoryBarrierImage memoryBarrierShared memoryBarrierAtomicCounter \
        groupMemoryBarrier", "", "Orders this invocation's earlier writes before its later ones."),
    ("texture texture2D textureCube", "source at bias", "A filtered sample. A flat texture runs from 0 to 1."),
    ("textureLod", "source at level", "A filtered sample of a mipmap level, where 0 is the full size."),
    ("textureGrad", "source at dx dy", "A filtered sample, with the coordinate's change for each pixel given."),
    ("textureProj", "source at bias", "A filtered sample, after dividing the coordinate by its last component."),
    ("textureOffset", "source at offset bias", "A filtered sample, moved by a constant number of texels."),
    ("texelFetch", "source texel level", "One texel by its whole coordinates, without filtering or wrapping."),
    ("texelFetchOffset", "source texel level offset", "One texel, moved by a constant number of texels."),
    ("textureGather", "source at component", "One component of the four texels that filtering would mix."),
    ("textureGatherOffset textureGatherOffsets", "source at offset component", "Gathers texels with offsets."),
    ("textureSize", "source level", "The size of a mipmap level, in texels."),
    ("textureQueryLevels", "source", "The number of mipmap levels."),
    ("textureQueryLod textureQueryLOD", "source at", "The mipmap level that a sample here would use."),
    ("textureSamples", "source", "The number of samples in each texel."),
    ("imageLoad", "image texel", "Reads one texel of an image."),
    ("imageStore", "image texel value", "Writes one texel of an image."),
    ("imageAtomicAdd imageAtomicMin imageAtomicMax imageAtomicAnd imageAtomicOr imageAtomicXor imageAtomicExchange",
        "image texel value", "Changes one texel in a single step, and gives what it held before."),
    ("imageAtomicCompSwap", "image texel expected value", "Stores the value if the texel is as expected, and gives what it held."),
    ("imageSize", "image", "The size of an image, in texels."),
];

#[rustfmt::skip]
const VARIABLES: &[(&str, &str)] = &[
    ("gl_Position", "Where the vertex goes, in clip space."),
    ("gl_PointSize", "The size of a point. WebGPU always draws one pixel."),
    ("gl_VertexID gl_VertexIndex", "The number of this vertex."),
    ("gl_InstanceID gl_InstanceIndex", "The number of this instance."),
    ("gl_FragCoord", "The pixel's centre from the bottom left, its depth, and one over its clip w."),
    ("gl_FrontFacing", "Whether the triangle is seen from its front."),
    ("gl_PointCoord", "The place within a point, from 0 to 1."),
    ("gl_HelperInvocation", "Whether this invocation runs only for the derivatives of its neighbours."),
    ("gl_SampleID", "The number of this sample within its pixel."),
    ("gl_SampleMaskIn gl_SampleMask", "A bit for each sample that is covered."),
    ("gl_FragDepth gl_FragDepthEXT", "The depth to use in place of the triangle's."),
    ("gl_FragColor", "The pixel's colour, in shaders that declare no output."),
    ("gl_FragData", "A colour for each target, in shaders that declare no output."),
    ("gl_NumWorkGroups", "How many workgroups were dispatched."),
    ("gl_WorkGroupID", "This workgroup's place in the dispatch."),
    ("gl_LocalInvocationID", "This invocation's place in its workgroup."),
    ("gl_GlobalInvocationID", "This invocation's place in the whole dispatch."),
    ("gl_LocalInvocationIndex", "This invocation's number in its workgroup."),
];

fn has(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|other| other == name)
}

pub(in crate::check) fn described_functions() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().flat_map(|entry| entry.0.split_whitespace())
}

pub(in crate::check) fn variable_description(name: &str) -> Option<&'static str> {
    VARIABLES.iter().find(|entry| has(entry.0, name)).map(|entry| entry.1)
}

/// One signature. The rarer texture functions, whose names are made of parts, have no line.
pub(in crate::check) fn form(builtin: Builtin, name: &str, result: &str, types: impl Iterator<Item = String>) -> Item {
    let entry = FUNCTIONS.iter().find(|entry| has(entry.0, name));
    let mut names = entry.map_or("", |entry| entry.1).split(' ');
    let parameters = types.enumerate().map(|(position, ty)| {
        format!("{}{ty} {}", builtin.mode(position).prefix(), names.next().unwrap_or_default()).trim_end().to_owned()
    });
    Item {
        description: entry.map(|entry| entry.2.into()),
        ..Item::callable(ItemKind::Function, result, name, parameters)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::Stage;
    use crate::check::builtins::{function_names, generic_forms, stage_variables};

    #[test]
    fn every_built_in_is_described_and_every_parameter_named() {
        assert_eq!(BTreeSet::from_iter(described_functions()), function_names().collect());
        for form in described_functions().flat_map(generic_forms) {
            assert!(form.parameters.iter().all(|bytes| form.declaration[bytes.clone()].contains(' ')), "{form:?}");
        }
        let mut variables = [Stage::Vertex, Stage::Fragment, Stage::Compute].into_iter().flat_map(stage_variables);
        assert_eq!(variables.find(|(name, ..)| variable_description(name).is_none()).map(|it| it.0), None);
    }
}
