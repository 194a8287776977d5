//! The constant folder and the GPU agree on the value of any expression.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::Union;

use super::for_all;
use crate::harness::glsl::Glsl;
use crate::harness::gpu::Inputs;
use crate::harness::value::Value;
use crate::support::values::try_check;

/// A family of expressions. In a rule, `$` and a family's letter stand for any expression of that family.
struct Family {
    letter: char,
    ty: &'static str,
    rules: &'static [&'static str],
}

/// No rule is undefined for any operand, and none amplifies a rounding error. For that, floats are of two sorts.
/// `F`, `V` and `M` are small multiples of a quarter, which are computed exactly and so may be compared and
/// truncated. `S` is inexact, and goes only through functions with a gentle slope.
#[rustfmt::skip]
const FAMILIES: [Family; 10] = [
    Family { letter: 'F', ty: "float", rules: &[
        "$F + $F", "$F - $F", "-$F", "$F * float($I & 3)", "abs($F)", "sign($F)", "floor($F)", "ceil($F)", "trunc($F)",
        "fract($F)", "roundEven($F)", "min($F, $F)", "max($F, $F)", "clamp($F, -1.5, 2.)", "mod($F, -2.)",
        "step($F, $F)", "mix($F, $F, $B)", "$B ? $F : $F", "float($B)", "float($U % 9u)", "$V.y", "$V[$U % 3u]",
        "dot($V, sign($V))", "$M[$U % 3u].z", "ldexp($F, $I & 1)", "float($M)", "float[2]($F, $F)[$I & 1]",
    ] },
    Family { letter: 'S', ty: "float", rules: &[
        "clamp($F, -2., 2.)", "sin($S)", "cos($S)", "tan(sin($S) * .5)", "atan($S)", "atan($S, 2. + cos($S))",
        "tanh($S)", "sinh(sin($S))", "cosh(sin($S))", "asinh($S)", "acosh(2. + abs($S))", "atanh(sin($S) * .5)",
        "exp(-abs($S))", "exp2(sin($S))", "log(1. + abs($S))", "log2(2. + abs($S))", "sqrt(1. + abs($S))",
        "inversesqrt(1. + abs($S))", "pow(2. + sin($S), cos($S) * .5)", "$S / (2. + abs($S))", "$S * sin($S) * .5",
        "mix($S, $S, fract($F))", "smoothstep(-2., 2., $S)", "length(vec2($S, $S)) * .5", "radians($S)",
        "normalize(vec3($S, $S, 2)).y", "reflect(vec2($S, $S), vec2(.6, .8)).x", "$B ? $S : $S",
    ] },
    Family { letter: 'I', ty: "int", rules: &[
        "$I + $I", "$I - $I", "$I * $I", "-$I", "~$I", "$I / ($I & 15 | 1)", "($I & 0xffff) % ($I & 15 | 1)", "$I & $I",
        "$I | $I", "$I ^ $I", "$I << ($U & 31u)", "$I >> ($I & 31)", "abs($I >> 1)", "sign($I)", "min($I, $I)",
        "clamp($I, -9, 99)", "int($F)", "int($U)", "int($B)", "$J.z", "bitCount($U)", "findLSB($I)", "findMSB($I)",
        "findMSB($U)", "bitfieldExtract($I, $I & 15, $I & 15)", "$B ? $I : $I", "floatBitsToInt(abs($F) + 1.)",
    ] },
    Family { letter: 'U', ty: "uint", rules: &[
        "$U + $U", "$U - $U", "$U * $U", "-$U", "~$U", "$U / ($U | 1u)", "$U % ($U | 1u)", "$U ^ $U", "$U << ($I & 31)",
        "$U >> ($U & 31u)", "max($U, $U)", "uint($I)", "uint(abs($F))", "$K.x", "bitfieldReverse($U)",
        "bitfieldInsert($U, $U, $I & 15, $I & 15)", "packHalf2x16(fract($V).xy + 1.)", "packSnorm4x8(sign($V).xyzx)",
    ] },
    Family { letter: 'B', ty: "bool", rules: &[
        "$F < $F", "$F >= $F", "$F == $F", "$I <= $I", "$U > $U", "$I != $I", "!$B", "$B && $B", "$B || $B", "$B ^^ $B",
        "bool($F)", "bool($I & 1)", "any($C)", "all($C)", "$C.y", "$V == $V", "$M != $M", "$C == $C",
    ] },
    Family { letter: 'V', ty: "vec3", rules: &[
        "$V + $V", "$F - $V", "-$V", "$V * sign($V)", "$V.zxx", "vec3($F)", "vec3($F, $V)", "vec3($C)", "floor($V)",
        "max($V, $F)", "mod($V, 4.)", "step($F, $V)", "mix($V, $V, $C)", "cross($V, sign($V))", "$M * sign($V)",
        "sign($V) * $M", "$M[1]", "vec3($M)", "faceforward($V, sign($V), $V)", "$B ? $V : $V",
    ] },
    Family { letter: 'J', ty: "ivec3", rules: &[
        "$J + $I", "$J * $J", "$J / ($J & 7 | 1)", "$I & $J", "$J >> ($K & 31u)", "$J << ($I & 31)", "$J.yzx",
        "ivec3($V)", "ivec3($K)", "ivec3($I, $B, $F)", "max($J, $I)", "findMSB($K)", "bitCount($J)",
    ] },
    Family { letter: 'K', ty: "uvec3", rules: &[
        "$K - $U", "$K * $K", "-$K", "$K % ($U | 1u)", "$K ^ $U", "$K >> ($J & 31)", "uvec3($J)", "min($K, $K)",
    ] },
    Family { letter: 'C', ty: "bvec3", rules: &[
        "lessThan($V, $V)", "greaterThanEqual($J, $J)", "lessThanEqual($K, $K)", "equal($C, $C)", "notEqual($V, $V)",
        "not($C)", "bvec3($V)", "bvec3($B, $I, $U)", "$C.zzx",
    ] },
    Family { letter: 'M', ty: "mat3", rules: &[
        "$M + $M", "$M - $F", "-$M", "$M * mat3(sign($V), 0, 1, 0, 1, 0, -1)", "transpose($M)", "mat3($F)",
        "mat3($V, $V, $V)", "mat3(mat2($M))", "mat3(mat4x2($M))", "outerProduct($V, sign($V))",
        "matrixCompMult($M, mat3(2))", "$B ? $M : $M",
    ] },
];

const DEPTH: usize = 3;
const OPERANDS_PER_FAMILY: usize = 3;

type Expressions = BTreeMap<char, BoxedStrategy<String>>;

/// Each family's expressions of at most `depth` rules, over operands named like `F0`.
fn expressions(depth: usize) -> Expressions {
    let smaller = depth.checked_sub(1).map(expressions);
    let of_family = |family: &Family| {
        let letter = family.letter;
        let operand = (0..OPERANDS_PER_FAMILY).prop_map(move |index| format!("{letter}{index}")).boxed();
        let rules = smaller.iter().flat_map(|smaller| family.rules.iter().map(|rule| apply(rule, smaller)));
        (letter, Union::new(std::iter::once(operand).chain(rules)).boxed())
    };
    FAMILIES.iter().map(of_family).collect()
}

fn apply(rule: &'static str, smaller: &Expressions) -> BoxedStrategy<String> {
    let letters = rule.split('$').skip(1).filter_map(|piece| piece.chars().next());
    let operands: Vec<_> = letters.map(|letter| smaller[&letter].clone()).collect();
    let fill = move |operands: Vec<String>| {
        let mut pieces = rule.split('$');
        let start = pieces.next().unwrap_or_default();
        let rest: String = operands.into_iter().zip(pieces).map(|(operand, piece)| operand + &piece[1..]).collect();
        format!("({start}{rest})")
    };
    operands.prop_map(fill).boxed()
}

/// The name and value of every operand.
fn operands() -> impl Strategy<Value = Vec<(String, Value)>> {
    let operand = |family: &Family, index| {
        let name = format!("{}{index}", family.letter);
        let ty = crate::harness::value::type_named(family.ty).expect("families have real types");
        let component = match family.letter {
            'B' | 'C' => any::<bool>().prop_map(f64::from).boxed(),
            'I' | 'J' => prop_oneof![-9..9, any::<i32>(), Just(i32::MIN)].prop_map(f64::from).boxed(),
            'U' | 'K' => prop_oneof![0..9u32, any::<u32>(), Just(u32::MAX)].prop_map(f64::from).boxed(),
            _ => (-12..=12).prop_map(|quarters| f64::from(quarters) / 4.0).boxed(),
        };
        vec(component, ty.components()).prop_map(move |components| (name.clone(), Value { ty, components }))
    };
    let of_family = |family| (0..OPERANDS_PER_FAMILY).map(move |index| operand(family, index));
    FAMILIES.iter().flat_map(of_family).collect::<Vec<_>>()
}

/// The folder's value of each family's expression, by way of a uniform's initialiser.
fn fold(operands: &[(String, Value)], expressions: &[String]) -> Result<Vec<Value>, String> {
    let constants = operands.iter().map(|(name, value)| format!("const {} {name} = {value};\n", value.ty));
    let uniforms =
        FAMILIES.iter().zip(expressions).map(|(it, text)| format!("uniform {} {} = {text};\n", it.ty, it.letter));
    let glsl = Glsl::fragment(&(constants.chain(uniforms).collect::<String>() + "void main() {}"));
    let compiled = glsl.compile();
    let program = compiled.validated().map_err(|cause| format!("{compiled}\n{cause}"))?;
    let values =
        program.reflection.uniforms.iter().map(|it| Some(Value { ty: it.ty, components: it.initial.clone()? }));
    let values: Vec<_> = values.flatten().collect();
    if values.len() == expressions.len() { Ok(values) } else { Err(format!("{compiled}\nan initial value is missing")) }
}

#[test]
fn the_gpu_computes_what_the_folder_does() {
    let expressions = expressions(DEPTH);
    let one_of_each: Vec<_> = FAMILIES.iter().map(|family| expressions[&family.letter].clone()).collect();
    for_all(48, (one_of_each, operands()), |(expressions, operands)| {
        let values = fold(&operands, &expressions)?;
        let uniforms: String =
            operands.iter().map(|(name, it)| format!("uniform {} {name}; // {it}\n", it.ty)).collect();
        let checks: String =
            expressions.iter().zip(values).map(|(text, value)| format!("{text} => {value}\n")).collect();
        let inputs = operands.iter().fold(Inputs::default(), |inputs, (name, it)| inputs.set(name, &it.components));
        try_check(&format!("{uniforms}---\n{checks}"), inputs)
    });
}
