//! Operators, and the order in which their operands run.

use crate::harness::gpu::Inputs;
use crate::support::values::{check, check_at_run_time, check_with};

#[test]
fn mod_takes_the_sign_of_its_divisor_and_runs_each_argument_once() {
    check(
        "mod(vec2(5.5, -5.5) + z, vec2(-2, 2)) => vec2(-.5, .5)
         mod(vec3(-1, 3, 7) + z, 3.) => vec3(2, 0, 1)
         float x = z + 7., y = 4.;
         mod(x++, y++) => 3.
         vec2(x, y) => vec2(8, 5)",
    );
}

#[test]
fn integer_division_truncates() {
    check(
        "ivec4(7, -7, 7, -7) / (ivec4(2, 2, -2, -2) + zi) => ivec4(3, -3, -3, 3)
         ivec2(7, -7) % (zi + 3) => ivec2(1, -1)
         (zu + 0xffffffffu) / 2u => 0x7fffffffu
         (zu + 0xffffffffu) % 10u => 5u",
    );
}

#[test]
fn integers_wrap() {
    check(
        "zi + 2147483647 + 1 => -2147483648
         (zi + 65536) * 65537 => 65536
         zu - 1u => 0xffffffffu
         (zu + 0x9e3779b9u) * 0x10u => 0xe3779b90u",
    );
}

#[test]
fn a_conditional_takes_any_type() {
    check(
        "struct S { float a; ivec2 b; };
         int calls;
         void one() { calls += 1; }
         void ten() { calls += 10; }
         ---
         z < 1. ? mat2(1, 2, 3, 4) : mat2(0) => mat2(1, 2, 3, 4)
         (z > 1. ? S(1., ivec2(2)) : S(3., ivec2(4, 5))).b => ivec2(4, 5)
         (z < 1. ? int[2](1, 2) : int[2](3, 4))[1] => 2
         z > 1. ? vec2(1) : z > -1. ? vec2(2) : vec2(3) => vec2(2)
         z > 1. ? one() : ten();
         calls => 10",
    );
}

#[test]
fn the_right_side_of_a_logical_operator_keeps_its_statements_to_itself() {
    check(
        "bool bump(inout int n) { return ++n > 0; }
         ---
         int n = 0;
         vec2 v = vec2(0);
         z < 1. || bump(n) => true
         z > 1. && (v.yx = vec2(1, 2)).x > 0. => false
         z > 1. && (z < 1. ? bump(n) : false) => false
         vec3(v, n) => vec3(0)
         z < 1. && bump(n) && (z > 1. || bump(n)) => true
         n => 2",
    );
}

#[test]
fn exclusive_or_runs_both_sides() {
    check(
        "int n = zi;
         ++n > 0 ^^ ++n > 0 => false
         n => 2
         bvec3(z > 1. ^^ true, z < 1. ^^ false, z > 1. ^^ false) => bvec3(true, true, false)",
    );
}

#[test]
fn assignments_increments_and_commas_are_values() {
    check(
        "int a, b, i = zi;
         a = b = i + 3 => 3
         ivec2(a, b) => ivec2(3)
         ivec4(i++, i++, ++i, i--) => ivec4(0, 1, 3, 3)
         (a += 2, b = a * 2, b + i) => 12
         (a *= 2) + 1 => 11",
    );
}

#[test]
fn an_operand_is_read_before_a_later_one_changes_it() {
    check(
        "float g = 1.;
         float change() { g += 10.; return 0.; }
         vec3 three(float a, float b, float c) { return vec3(a, b, c); }
         ---
         float x = z + 1.;
         x + (x = 2.) => 3.
         three(x, x++, x) => vec3(2, 2, 3)
         vec3(g, change(), g) => vec3(1, 0, 11)
         g + (z < 1. ? change() : 1.) => 11.",
    );
}

#[test]
fn the_target_of_an_assignment_is_found_first_and_once() {
    check(
        "int a[3] = int[3](10, 20, 30), i = zi;
         a[i] = ++i;
         ivec3(a[0], a[1], a[2]) => ivec3(1, 20, 30)
         a[i++] += 5;
         a[i--]++;
         ivec4(a[0], a[1], a[2], i) => ivec4(1, 25, 31, 1)",
    );
}

#[test]
fn anything_numeric_is_incremented() {
    check(
        "float f = z;
         uvec2 u = uvec2(zu, 5);
         mat2 m = mat2(1, 2, 3, 4);
         vec3 v = vec3(1, 2, 3);
         f++ => 0.
         ++f => 2.
         --u => uvec2(0xffffffffu, 4)
         m++ => mat2(1, 2, 3, 4)
         m => mat2(2, 3, 4, 5)
         v.zx-- => vec2(3, 1)
         v => vec3(0, 2, 2)",
    );
}

#[test]
fn a_swizzle_is_assigned() {
    check(
        "vec4 v = vec4(1, 2, 3, 4) + z;
         v.xy = v.yx => vec2(2, 1)
         v => vec4(2, 1, 3, 4)
         v.zx *= mat2(1, 2, 3, 4);
         v => vec4(17, 1, 7, 4)
         v.wzy[zi + 2] = 9.;
         v.abgr.xz.t += 1.;
         v => vec4(17, 10, 7, 4)
         v.qts.zx = vec2(5, 6);
         v => vec4(5, 10, 7, 6)",
    );
}

#[test]
fn the_index_under_an_assigned_swizzle_runs_once() {
    check(
        "vec3 a[2];
         int i = zi;
         a[i++].zx = vec2(1, 2);
         a[i--].xy += 3.;
         mat2x3(a[0], a[1]) => mat2x3(2, 0, 1, 3, 3, 0)
         i => 0",
    );
}

#[test]
fn vectors_and_matrices_take_run_time_indices() {
    check(
        "mat3x2 m = mat3x2(0);
         m[zi + 2] = vec2(1, 2);
         m[zi][zu + 1u] = 3.;
         m[zi + 2][zi] += 4.;
         m => mat3x2(0, 3, 0, 0, 5, 2)
         bvec3 b = bvec3(false);
         b[zi + 1] = true;
         b => bvec3(false, true, false)
         (m * 2.)[zi + 2][zi + 1] => 4.
         ivec3(4, 5, 6).zyx[zi] => 6",
    );
}

#[test]
fn equality_of_composites_is_one_bool() {
    check(
        "struct Inner { bvec2 flags; float list[2]; };
         struct Outer { mat2 m; Inner inner; };
         Outer make(float last) { return Outer(mat2(1), Inner(bvec2(true), float[2](1., last))); }
         ---
         vec2 v = vec2(1, z);
         bvec4(v == vec2(1, 0), v == vec2(1), v != vec2(1, 0), v != vec2(1)) => bvec4(true, false, false, true)
         bvec2(mat2(1, 0, z, 1) == mat2(1), mat2(1, 0, z + 1., 1) != mat2(1)) => bvec2(true)
         bvec2(int[2](1, zi) == int[2](1, 0), int[2](1, zi) == int[2](1, 1)) => bvec2(true, false)
         bvec3(make(z) == make(0.), make(z) == make(1.), make(z) != make(1.)) => bvec3(true, false, true)",
    );
}

#[test]
fn nan_differs_from_everything() {
    check_with(
        "uniform float nan;
         ---
         bvec2(nan != z, nan == z) => bvec2(true, false)
         vec2(0, nan) != vec2(z) => true
         notEqual(vec2(0, nan), vec2(z)) => bvec2(false, true)",
        Inputs::default().set("nan", &[f64::NAN]),
    );
}

#[test]
fn matrices_work_by_component_except_in_products() {
    check(
        "mat2 m = mat2(1, 2, 4, 8) + z;
         m + 1. => mat2(2, 3, 5, 9)
         10. - m => mat2(9, 8, 6, 2)
         m / 2. => mat2(.5, 1, 2, 4)
         8. / m => mat2(8, 4, 2, 1)
         m / mat2(1, 4, 1, 2) => mat2(1, .5, 4, 4)
         -m => mat2(-1, -2, -4, -8)
         m -= 1.;
         m /= 2.;
         m => mat2(0, .5, 1.5, 3.5)",
    );
}

#[test]
fn products_follow_linear_algebra() {
    check(
        "mat3x2 m = mat3x2(1, 2, 3, 4, 5, 6) + z;
         m * vec3(1, 10, 100) => vec2(531, 642)
         vec2(1, 10) * m => vec3(21, 43, 65)
         m * mat2x3(1, 0, 1, 0, 2, 0) => mat2(6, 8, 6, 8)
         mat2 square = mat2(1, 2, 3, 4) + z;
         square *= mat2(0, 1, 1, 0);
         square => mat2(3, 4, 1, 2)",
    );
}

#[test]
fn unary_operators_take_every_numeric_type() {
    check(
        "-(zu + 1u) => 0xffffffffu
         -uvec2(zu, 2) => uvec2(0, 0xfffffffeu)
         +(z - 1.) => -1.
         +mat2(z + 1.) => mat2(1, 0, 0, 1)
         ~ivec2(zi, 5) => ivec2(-1, -6)",
    );
}

#[test]
fn bit_operators_broadcast_a_scalar() {
    check(
        "ivec2 v = ivec2(12, 10) + zi;
         v & 6 => ivec2(4, 2)
         1 | v => ivec2(13, 11)
         v ^ 15 => ivec2(3, 5)
         v << 1 => ivec2(24, 20)
         v >>= 1;
         v |= 8;
         v => ivec2(14, 13)",
    );
}

#[test]
fn a_shift_count_has_either_sign() {
    check(
        "-8 >> (zu + 1u) => -4
         0x80000000u >> (zi + 31) => 1u
         uvec2(1, 3) << ivec2(zi + 4, 1) => uvec2(16, 6)
         ivec2(64) >> uvec2(zu + 1u, 3) => ivec2(32, 8)",
    );
}

#[test]
fn a_shift_count_wraps_at_run_time() {
    check_at_run_time("1u << (zi + 33) => 2u");
}

#[test]
fn a_float_out_of_an_integers_range_saturates() {
    check_at_run_time(
        "uint(z - 5.) => 0u
         bvec2(int(z + 1e20) > 2147483000, int(z - 1e20) < -2147483000) => bvec2(true)",
    );
}

#[test]
fn an_unused_value_keeps_its_effects() {
    check(
        "int calls;
         float count() { return float(++calls); }
         ---
         float x = z;
         sin(x++);
         count();
         vec2(x++, count()).x;
         x + 1.;
         x;
         vec2(x, calls) => vec2(2)",
    );
}

#[test]
fn length_runs_its_operand() {
    check(
        "int calls;
         float[3] make() { calls++; return float[3](1., 2., 3.); }
         ---
         make().length() => 3
         calls => 1",
    );
}

#[test]
fn operators_keep_the_precedence_of_c() {
    check(
        "int both(bool a, bool b) { return int(a) + 2 * int(b); }
         ---
         int a = zi + 1, b = 2, c = 3, d = 4;
         a | b & c ^ d => 7
         a + b << c - a => 12
         a << b < c == d > c => false
         a < b || c > d && a > b => true
         both(a < b, d > c) => 3
         ivec4(a - -b, - -a, d - (c - b), d / (d / b)) => ivec4(3, 1, 3, 2)
         (a + b) * c % d - (a - b) => 2",
    );
}
