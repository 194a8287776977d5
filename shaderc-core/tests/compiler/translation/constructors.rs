//! Constructors and conversions.

use crate::support::values::check;

#[test]
fn scalars_convert_to_each_other() {
    check(
        "ivec4(z + 2.9, z - 2.9, z < 1., zu + 0xffffffffu) => ivec4(2, -2, 1, -1)
         uvec3(z + 2.9, zi - 1, z < 1.) => uvec3(2, 0xffffffffu, 1)
         vec3(zi - 3, zu + 0x80000000u, z > 1.) => vec3(-3, 2147483648, 0)
         bvec4(z, z - .1, zi, zu + 2u) => bvec4(false, true, false, true)",
    );
}

#[test]
fn vectors_broadcast_truncate_and_flatten() {
    check(
        "vec4 v = vec4(1.5, 2.5, 0, 4) + z;
         ivec3(z + 2.5) => ivec3(2)
         vec3(v) => vec3(1.5, 2.5, 0)
         float(v) => 1.5
         bvec3(v) => bvec3(true, true, false)
         ivec4(true, v.xy, 7u) => ivec4(1, 1, 2, 7)
         vec3(9, v) => vec3(9, 1.5, 2.5)
         vec4(mat2(v)) => vec4(1.5, 2.5, 0, 4)
         ivec3(mat2(v)) => ivec3(1, 2, 0)
         float(mat2(v)) => 1.5",
    );
}

#[test]
fn a_scalar_makes_a_diagonal_matrix() {
    check(
        "mat3(z + 2.) => mat3(2, 0, 0, 0, 2, 0, 0, 0, 2)
         mat3x2(zi + 2) => mat3x2(2, 0, 0, 2, 0, 0)
         mat2x3(z < 1.) => mat2x3(1, 0, 0, 0, 1, 0)",
    );
}

#[test]
fn a_matrix_is_cut_or_padded_with_the_identity() {
    check(
        "mat3 m = mat3(1, 2, 3, 4, 5, 6, 7, 8, 9) + z;
         mat2(m) => mat2(1, 2, 4, 5)
         mat4(m) => mat4(1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 0, 0, 0, 1)
         mat4x2(m) => mat4x2(1, 2, 4, 5, 7, 8, 0, 0)
         mat2x4(m) => mat2x4(1, 2, 3, 0, 4, 5, 6, 0)",
    );
}

#[test]
fn components_are_regrouped_into_columns() {
    check(
        "mat2x3(vec2(1, 2) + z, ivec3(3, 4, 5), true) => mat2x3(1, 2, 3, 4, 5, 1)
         mat2(z, vec4(1, 2, 3, 4)) => mat2(0, 1, 2, 3)
         mat2(ivec2(1, zi), bvec2(false, true)) => mat2(1, 0, 0, 1)",
    );
}

#[test]
fn each_argument_runs_once() {
    check(
        "float calls;
         vec4 next() { return vec4(++calls); }
         ---
         mat2(next()) => mat2(1, 1, 1, 1)
         mat2(next().x) => mat2(2, 0, 0, 2)
         vec3(z, next()) => vec3(0, 3, 3)
         mat3(mat2(next())) => mat3(4, 4, 0, 4, 4, 0, 0, 0, 1)
         calls => 4.",
    );
}

#[test]
fn structs_and_arrays_are_constructed_and_copied() {
    check(
        "struct S { int n; vec2 list[2]; };
         ---
         S a = S(zi + 1, vec2[](vec2(2), vec2(3, 4)));
         S b = a;
         b.list[1].x = 9.;
         vec4(a.list[1], b.list[1]) => vec4(3, 4, 9, 4)
         S[2](a, b)[zi + 1].list[zi + 1] => vec2(9, 4)
         int[][](int[](1, 2, 3), int[](4, 5, 6))[zi + 1][2] => 6",
    );
}

#[test]
fn operands_convert_implicitly() {
    check(
        "(zi + 1) / 2. => .5
         (zi + 1) / 2 * 2. => 0.
         ivec2(1, 2) * (z + .5) => vec2(.5, 1)
         (zi - 1) + 0u => 0xffffffffu
         z < 1 ? 1 : .5 => 1.
         mat2(2) * ivec2(zi + 1, 2) => vec2(2, 4)
         ivec2(zi) == vec2(0) => true
         float f = zi + 3;
         f /= 2;
         f => 1.5",
    );
}

#[test]
fn arguments_and_results_convert_implicitly() {
    check(
        "struct S { float x; };
         float half_of(float x) { return x / 2; }
         float three() { return 3; }
         void give(out int n) { n = 7; }
         ---
         float f;
         give(f);
         vec3(half_of(zi + 1), three(), f) => vec3(.5, 3, 7)
         pow(zi + 2, 3) => 8.
         max(z, 1) / 2 => .5
         clamp(vec2(-1, 2) + z, 0, 1) => vec2(0, 1)
         S(zi + 1).x + float[2](1, 2u)[1] => 3.",
    );
}

#[test]
fn the_overload_with_the_least_conversion_wins() {
    check(
        "int pick(float a, float b) { return 1; }
         int pick(int a, float b) { return 2; }
         int pick(int a, int b) { return 3; }
         int wide(vec2 v) { return 4; }
         int wide(bvec2 v) { return 5; }
         ---
         ivec4(pick(1., 1), pick(1, 1.), pick(1, 1), pick(1u, 1)) => ivec4(1, 2, 3, 1)
         wide(ivec2(1)) => 4
         max(zi + 3, 1) / 2 => 1",
    );
}
