//! Literals and constant expressions, of which WGSL refuses many that GLSL allows.

use crate::support::marks::each_refused;
use crate::support::program;
use crate::support::values::{check, check_at_run_time, check_configured};

#[test]
fn constants_are_computed_in_32_bits() {
    check(
        "16777216. + 1. - 16777216. => 0.
         floatBitsToUint(.1 + .2) => 0x3e99999au
         floatBitsToUint(1. / 3.) => 0x3eaaaaabu
         2147483647 + 1 => -2147483648
         65536 * 65536 / 2 => 0",
    );
}

#[test]
fn an_integer_literal_keeps_its_bits() {
    check(
        "ivec2(0xffffffff, 3000000000) + zi => ivec2(-1, -1294967296)
         ivec2(2147483648, -2147483648) + zi => ivec2(-2147483648)
         ivec3(017, 0X1f, 00) => ivec3(15, 31, 0)
         uvec3(4294967295u, 0xABCDEF01U, 010u) => uvec3(0xffffffffu, 0xabcdef01u, 8)",
    );
}

#[test]
fn a_float_literal_has_many_forms_and_loses_no_bit() {
    check(
        "vec4(1e2, 1.E+2, .5e-1, 2.5f) => vec4(100, 100, .05, 2.5)
         vec2(09.5, 1e1F) => vec2(9.5, 10)
         floatBitsToUint(3.402823466e38 + z) => 0x7f7fffffu
         floatBitsToUint(1.00000012 + z) => 0x3f800001u
         floatBitsToUint(1.175494351e-38 + z) => 0x00800000u",
    );
}

#[test]
fn a_float_literal_out_of_range_is_infinity_or_zero() {
    check("floatBitsToUint(vec3(1e40, -1e40, 1e-50) + z) => uvec3(0x7f800000u, 0xff800000u, 0)");
}

#[test]
fn infinity_and_nan_are_constants() {
    check(
        "const float INFINITE = uintBitsToFloat(0x7f800000u);
         const vec2 RANGE = vec2(-1. / 0., 1e38 * 10.);
         float undefined = 0. / 0.;
         ---
         floatBitsToUint(vec3(INFINITE, RANGE) + z) => uvec3(0x7f800000u, 0xff800000u, 0x7f800000u)
         clamp(z + 5., RANGE.x, RANGE[zi + 1]) => 5.
         isnan(undefined) => true",
    );
}

#[test]
fn constants_outside_a_functions_domain_compile() {
    check(
        "float r = 1.;
         if (z > 1.) r = sqrt(-1.) * z + log(0.) * z + acos(1.1) * z + atanh(1.) * z + acosh(0.) * z;
         if (z > 2.) r = pow(-2., 2.5) * z + pow(0., 0.) * z + exp(100.) * z + normalize(vec3(0)).x * z;
         if (z > 3.) r = inversesqrt(0.) * z + mod(1., 0.) * z + inverse(mat2(0))[0].x * z + smoothstep(1., 1., z);
         r => 1.",
    );
}

#[test]
fn undefined_integer_operations_compile() {
    check(
        "int r = 1;
         if (z > 1.) r = zi / 0 + zi % 0 + 1 / 0 + (ivec2(zi) / ivec2(1, 0)).y + int(zu % 0u);
         if (z > 2.) r = (zi << 32) + (zi >> 40u) + (1 << 32) + (zi << -1) + -2147483648 / -1 + -2147483648 % -1;
         if (z > 3.) r = bitfieldExtract(zi, 30, 8) + bitfieldInsert(zi, 1, 31, 2) + int(1e20) + int(uint(-1.));
         if (z > 4.) { r /= 0; r %= 0; r <<= 32; }
         r => 1",
    );
}

#[test]
fn a_constant_behind_a_variable_is_not_refused() {
    check(
        "int divide(int x, int y) { return x / y; }
         ---
         int none = 0, wide = 32, far = 5, r = 1, a[2];
         float negative = -1.;
         if (z > 1.) r = zi / none + (zi << wide) + a[far] + divide(1, 0) + int(sqrt(negative));
         r => 1",
    );
}

#[test]
fn an_index_is_clamped_at_both_ends_as_in_webgl() {
    check_at_run_time(
        "const int TABLE[3] = int[](4, 5, 6);
         ---
         ivec2(TABLE[zi - 1], TABLE[zi + 7]) => ivec2(4, 6)
         vec3 v = vec3(1, 2, 3) + z;
         v[zi - 2] => 1.
         v[zi + 3] = 7.;
         v => vec3(1, 2, 7)
         int a[2] = int[](0, 0);
         for (int i = zi; i > -2; i--) a[i] += 1;
         ivec2(a[0], a[1]) => ivec2(2, 0)",
    );
}

#[test]
fn shifted_bits_fall_off() {
    check(
        "(zi + 1) << 31 => -2147483648
         (zu + 0xffu) << 28 => 0xf0000000u
         (zi - 3) << 30 => 1073741824",
    );
}

#[test]
fn a_constant_index_out_of_range_is_an_error() {
    each_refused(&[
        ("float a[3]; «a[3]» = 1.;", "3"),
        ("const int I = 1 - 2; vec3 v; float f = «v[I]»;", "-1"),
        ("mat2 m; vec2 v = «m[2]»;", "2"),
    ]);
}

#[test]
fn a_run_time_index_is_clamped() {
    check_at_run_time(
        "struct S { int before; int list[3]; int after; };
         ---
         S s = S(7, int[3](1, 2, 3), 8);
         s.list[zi + 3] => 3
         vec3(4, 5, 6)[zu + 100u] => 6.
         mat2(1, 2, 3, 4)[zi + 2] => vec2(3, 4)
         s.list[zi - 1] == 1 || s.list[zi - 1] == 3 => true
         s.list[zi + 3] = 0;
         s.list[zi - 1] = 0;
         ivec3(s.before, s.list[1], s.after) => ivec3(7, 2, 8)",
    );
}

/// A sequence is never a constant expression, nor is a conditional with an arm that is not.
#[test]
fn an_index_that_only_looks_constant_is_clamped() {
    check_at_run_time(
        "#version 300 es
         ---
         int list[3] = int[3](1, 2, 3);
         list[(0, 5)] => 3
         list[true ? 5 : zi] => 3",
    );
}

#[test]
fn clamp_is_a_maximum_and_then_a_minimum() {
    check(
        "clamp(vec3(0, 1.5, 3) + z, 2., 1.) => vec3(1)
         clamp(z + 1.5, z + 2., z + 1.) => 1.
         clamp(ivec2(0, 9) + zi, 5, 3) => ivec2(3)",
    );
}

#[test]
fn global_constants_call_any_builtin() {
    check(
        "const float SMOOTH = smoothstep(0., 2., .5);
         const mat2 FLIPPED = transpose(inverse(mat2(1, 2, 3, 4)));
         const vec2 SCALED = vec2(determinant(mat2(1, 2, 3, 4)), ldexp(1.5, 2));
         const uvec2 BITS = uvec2(packUnorm2x16(vec2(1, 0)), floatBitsToUint(1.));
         ---
         SMOOTH => .15625
         FLIPPED => mat2(-2, 1.5, 1, -.5)
         SCALED => vec2(-2, 6)
         BITS => uvec2(0xffffu, 0x3f800000u)",
    );
}

#[test]
fn sizes_and_labels_are_constant_expressions() {
    check(
        "struct Grid { ivec2 size; };
         const Grid GRIDS[2] = Grid[2](Grid(ivec2(1)), Grid(ivec2(2, 3)));
         float cells[GRIDS[1].size.y * int(mix(1., 3., .5))];
         ---
         cells.length() => 6
         int r = 0;
         switch (zi + 5) { case cells.length(): r = 1; break; case int(dot(vec2(1, 2), vec2(1, 2))): r = 2; }
         r => 2",
    );
}

#[test]
fn nested_constant_composites_keep_their_components() {
    check(
        "vec4(vec3(0), 1).y => 0.
         vec4(vec2(1, 2), vec2(3)).zyxw + z => vec4(3, 2, 1, 3)
         vec2(1, 2) * mat2(vec2(3), vec2(4, 5)) => vec2(9, 14)
         mat2(vec2(z), vec2(4, 5)) * vec2(2) => vec2(8, 10)",
    );
}

#[test]
fn const_may_only_mean_read_only() {
    check(
        "const float K = 2.;
         float twice(const in float x) { const float result = x * K; return result; }
         ---
         const float a = z + 3., b = K;
         float copy = K, list[int(b)];
         vec3(twice(a), copy, list.length()) => vec3(6, 2, 2)",
    );
}

#[test]
fn a_table_read_through_selects_gives_its_elements() {
    let list = |element: fn(u32) -> String| (0..37).map(element).collect::<Vec<_>>().join(", ");
    let (squares, items) =
        (list(|n| (n * n).to_string()), list(|n| format!("Item(mat2({n}), {}, uvec2({n}, 7))", n == 9)));
    let text = format!(
        "struct Item {{ mat2 m; bool b; uvec2 v; }};
        const int SQUARES[] = int[]({squares});
        Item items[] = Item[]({items});
        ---
        int sum = 0;
        for (int i = zi; i < 37; i++) sum += SQUARES[i] * (i + 1);
        sum => 459762
        SQUARES[zi + 64] => 1296
        SQUARES[zi - 1] => 0
        items[zi + 9].b => true
        items[zi + 36].v => uvec2(36, 7)
        items[zi + 33].m[1] => vec2(0, 33)"
    );
    check_configured(&text, |mut glsl| {
        glsl.options.tables_as_selects = true;
        assert!(!program(&glsl).wgsl.contains("array<"));
        glsl
    });
}
