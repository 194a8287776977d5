//! Built-in functions that WGSL lacks, or has in another form.

use crate::harness::glsl::Glsl;
use crate::harness::gpu::Inputs;
use crate::support::marks::only_error;
use crate::support::values::{check, check_at_run_time, check_with};
use crate::support::{colour, whole};

#[test]
fn scalar_arguments_are_broadcast() {
    check(
        "vec3 v = vec3(-1, .25, 2) + z;
         min(v, .5) => vec3(-1, .25, .5)
         max(ivec2(1, 5) + zi, 3) => ivec2(3, 5)
         clamp(uvec3(1, 4, 9) + zu, 2u, 5u) => uvec3(2, 4, 5)
         step(.25, v) => vec3(0, 1, 1)
         smoothstep(0., 1., v) => vec3(0, .15625, 1)
         mix(v, vec3(1), .5) => vec3(0, .625, 1.5)",
    );
}

#[test]
fn mix_by_bools_selects() {
    check_with(
        "uniform float nan;
         ---
         mix(vec2(1, nan), vec2(nan, 2), bvec2(z > 1., z < 1.)) => vec2(1, 2)
         mix(nan, 3., z < 1.) => 3.
         mix(ivec2(1, 2), ivec2(3, 4), bvec2(zi, 1)) => ivec2(1, 4)
         mix(bvec2(true), bvec2(false), bvec2(zi, 1)) => bvec2(true, false)",
        Inputs::default().set("nan", &[f64::NAN]),
    );
}

#[test]
fn geometric_functions_take_scalars() {
    check(
        "vec4(dot(z + 2., 3.), normalize(z - 4.), length(z - 4.), distance(z + 1., 4.)) => vec4(6, -1, 4, 3)
         vec3(reflect(z + 2., 1.), faceforward(z + 2., 1., 1.), faceforward(z + 2., -1., 1.)) => vec3(-2, -2, 2)
         vec2(refract(z - 1., 1., .5), refract(z - .1, 1., 2.)) => vec2(-1, 0)",
    );
}

#[test]
fn matrices_of_every_size_are_inverted() {
    check(
        "inverse(mat2(1, 2, 3, 4) + z) => mat2(-2, 1, 1.5, -.5)
         inverse(mat3(1, 2, 3, 0, 1, 4, 5, 6, 0) + z) => mat3(-24, 18, 5, 20, -15, -4, -5, 4, 1)
         const mat4 M = mat4(2, 1, 0, 3, 1, 3, 2, 0, 4, 1, 5, 1, 1, 2, 1, 7);
         inverse(M + z) * M => mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)",
    );
}

#[test]
fn matrices_are_multiplied_outwardly_and_by_component() {
    check(
        "outerProduct(vec3(1, 2, 3) + z, vec2(10, 100)) => mat2x3(10, 20, 30, 100, 200, 300)
         matrixCompMult(mat3x2(1, 2, 3, 4, 5, 6) + z, mat3x2(2, 2, 3, 3, 4, 4)) => mat3x2(2, 4, 9, 12, 20, 24)",
    );
}

#[test]
fn carries_and_wide_products_come_out() {
    check(
        "uvec2 carry, high, low;
         uaddCarry(uvec2(0xffffffffu, 1) + zu, uvec2(2), carry) => uvec2(1, 3)
         carry => uvec2(1, 0)
         usubBorrow(zu + 1u, 2u, carry.y) => 0xffffffffu
         usubBorrow(zu + 2u, 2u, carry.x) => 0u
         carry => uvec2(0, 1)
         umulExtended(uvec2(0xffffffffu, 0x12345678u) + zu, uvec2(0xffffffffu, 0x100u), high, low);
         uvec4(high, low) => uvec4(0xfffffffeu, 0x12u, 1, 0x34567800u)
         ivec3 top, bottom;
         imulExtended(ivec3(-2, -65536, -2147483648) + zi, ivec3(3, -65537, -2147483648), top, bottom);
         top => ivec3(-1, 1, 1073741824)
         bottom => ivec3(-6, 65536, 0)",
    );
}

#[test]
fn interpolation_functions_are_refused_by_name() {
    let text = whole("in vec2 uv;\n---\ngl_FragColor = interpolateAtOffset(uv, vec2(.25)).xyxy;");
    only_error(&Glsl::fragment(&text), "interpolateAtOffset");
}

/// GLSL has defined it so since 4.40, and drivers did so long before.
#[test]
fn noise_is_zero() {
    let text = whole("#version 120\n---\ngl_FragColor = 1. + vec4(noise1(gl_FragCoord.x), noise3(gl_FragCoord.xy));");
    assert_eq!(colour(&Glsl::fragment(&text)), [1.0; 4]);
}

#[test]
fn nan_and_infinity_are_recognised() {
    check_with(
        "uniform vec4 v;
         ---
         isnan(v) => bvec4(true, false, false, false)
         isinf(v) => bvec4(false, true, true, false)
         bvec4(isnan(v.x), isinf(v.y), isnan(0. / 0.), isinf(1. / 0.)) => bvec4(true)",
        Inputs::default().set("v", &[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 3e38]),
    );
}

#[test]
fn round_even_breaks_ties_to_even() {
    check(
        "roundEven(vec4(.5, 1.5, 2.5, -3.5) + z) => vec4(0, 2, 2, -4)
         round(vec4(.4, .6, -1.4, -1.6) + z) => vec4(0, 1, -1, -2)",
    );
}

#[test]
fn a_small_whole_power_of_a_negative_number_is_a_product() {
    check_at_run_time(
        "pow(z - 3., 2.) => 9.
         pow(vec2(-2, 3) + z, vec2(2)) => vec2(4, 9)
         float x = z + 2.;
         pow(x++, 2.) + x => 7.",
    );
}

#[test]
fn tanh_of_a_large_number_is_one() {
    check("tanh(vec4(50, -50, 1e4, -1e30) + z) => vec4(1, -1, 1, -1)");
}

#[test]
fn sign_and_abs_take_integers_and_step_is_one_at_its_edge() {
    check(
        "sign(ivec3(-5, 0, 5) + zi) => ivec3(-1, 0, 1)
         abs(ivec2(-5, 5) + zi) => ivec2(5)
         step(z + 1., 1.) => 1.",
    );
}

#[test]
fn modf_and_frexp_write_their_second_argument() {
    check(
        "vec3 whole;
         ivec2 exponent;
         modf(vec2(2.75, -2.75) + z, whole.zx) => vec2(.75, -.75)
         whole => vec3(-2, 0, 2)
         frexp(vec2(12, -.375) + z, exponent) => vec2(.75, -.75)
         exponent => ivec2(4, -1)
         frexp(z + 1., exponent[zi]) => .5
         exponent => ivec2(1, -1)",
    );
}

#[test]
fn bit_counts_and_positions_are_ints() {
    check(
        "bitCount(uvec2(0xffffffffu, 5) + zu) => ivec2(32, 2)
         findLSB(uvec3(0, 8, 0x80000000u) + zu) => ivec3(-1, 3, 31)
         findMSB(uvec3(0, 9, 0x80000000u) + zu) => ivec3(-1, 3, 31)
         findMSB(ivec4(0, -1, -8, 8) + zi) => ivec4(-1, -1, 2, 3)
         bitfieldExtract(ivec2(0xf0, 0x70) + zi, 4, zi + 4) => ivec2(-1, 7)
         uvec2(bitfieldExtract(zu + 0xf0u, 4, 4), bitfieldExtract(zu + 7u, 0, 0)) => uvec2(15, 0)
         uvec2(bitfieldInsert(zu + 0xffffu, 0x12u, zi + 4, 8), bitfieldInsert(zu + 1u, 9u, 0, 32)) => uvec2(0xf12fu, 9)
         bitfieldReverse(zu + 6u) => 0x60000000u",
    );
}

#[test]
fn precision_qualifiers_change_nothing() {
    check(
        "precision lowp float;
         ---
         mediump float f = z + 100000.;
         lowp int i = zi + 100000;
         precise float p = f + .5;
         p - f => .5
         i * 3 => 300000",
    );
}
