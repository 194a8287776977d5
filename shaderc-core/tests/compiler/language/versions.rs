//! What each version adds, and what it refuses.

use shaderc_core::{Rules, Severity, Version};

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Image, Inputs};
use crate::support::marks::{diagnosed, each_refused, warnings};
use crate::support::values::{check, check_linked, check_with};
use crate::support::{colour, whole};

#[test]
fn es_100_has_attributes_varyings_and_extensions() {
    let vertex = "
        #version 100
        attribute vec2 corner;
        varying vec2 v;
        ---
        gl_Position = vec4(corner, 0, 1);
        v = vec2(1, 2);";
    let fragment = "
        #version 100
        #extension GL_OES_standard_derivatives : enable
        #extension GL_EXT_shader_texture_lod : enable
        varying vec2 v;
        uniform sampler2D s;
        ---
        float uint = texture2DLodEXT(s, v, 0.).x, smooth = dFdx(gl_FragCoord.x);
        vec4(v, uint, smooth) => vec4(1, 2, 3, 1)";
    let inputs = Inputs::default().attribute("corner", &[-1, -1, 3, -1, -1, 3]).image("s", Image::solid(3));
    check_linked(vertex, fragment, inputs);
}

#[test]
fn desktop_120_converts_and_initialises_uniforms() {
    check(
        "#version 120
         uniform vec2 scale = vec2(2, 3);
         const float LIST[] = float[](1, 2, 3);
         ---
         scale * (zi + 2) => vec2(4, 6)
         LIST[zi + 2] / 2 + LIST.length() => 4.5
         transpose(mat2x3(1))[1] => vec2(0, 1)",
    );
}

#[test]
fn an_unsized_array_is_as_long_as_its_highest_index_needs() {
    check(
        "#version 120
         float list[];
         ---
         list[3] = 2.;
         list[3] + list[0] => 2.",
    );
}

#[test]
fn initialiser_lists_make_any_composite() {
    check(
        "#version 430
         struct S { float f; ivec2 v; };
         const S LIST[] = { { 1, { 2, 3 } }, S(4., ivec2(5)), };
         ---
         mat2 m = { { 1, z }, vec2(3, 4) };
         int grid[][] = { { 1, 2, 3 }, { 4, 5, zi } };
         m => mat2(1, 0, 3, 4)
         vec3(LIST[zi].f, LIST[zi].v) => vec3(1, 2, 3)
         ivec4(LIST.length(), grid.length(), grid[0].length(), grid[1][1]) => ivec4(2, 2, 3, 5)",
    );
}

#[test]
fn vectors_and_matrices_have_a_length_and_scalars_a_swizzle() {
    check(
        "#version 430
         ---
         mat4x2 m;
         float f = z + 2.;
         ivec3(vec3(z).length(), m.length(), m[0].length()) => ivec3(3, 4, 2)
         f.xxx + (1.).r => vec3(3)",
    );
}

#[test]
fn arrays_of_arrays_are_declared_on_the_type_or_the_name() {
    check(
        "#version 310 es
         int[2] row(int grid[3][2], int i) { return grid[i]; }
         ---
         int[2] grid[3];
         grid[zi + 2] = int[2](1, 2);
         grid[1][zi] = 3;
         ivec4(grid.length(), row(grid, 2)[1], row(grid, 1)[0], grid[0] == grid[1]) => ivec4(3, 2, 3, 0)",
    );
}

#[test]
fn double_runs_as_float_with_a_warning() {
    check(
        "#version 400
         int kind(float x) { return 1; }
         ---
         double d = 1.5lf + z;
         dvec2 v = dmat2(2) * dvec2(d, 1);
         vec3(v, sqrt(d * d)) => vec3(3, 2, 1.5)
         kind(float(d)) => 1",
    );
    warnings("#version 400\nout float c;\n---\n«double» d = 1.; c = float(d);", &["double"]);
}

#[test]
fn of_overloads_on_float_and_double_the_first_serves_both() {
    check(
        "#version 400
         int kind(float x) { return 1; }
         int kind(double x) { return 2; }
         ---
         ivec3(kind(z), kind(1.lf), kind(zi)) => ivec3(1, 1, 1)",
    );
}

#[test]
fn without_a_version_all_ages_mix() {
    check_with(
        "precision mediump float;
         uniform sampler2D s;
         layout(std140) uniform Block { float k; };
         ---
         float list[] = { texture2D(s, vec2(0)).x, texture(s, vec2(0)).x, 1 };
         list[0] * list[1] * list[2] * k + (1u << 2) => 16.",
        Inputs::default().image("s", Image::solid(2)).set("k", &[3]),
    );
}

#[test]
fn a_version_refuses_what_came_after_it_or_was_removed() {
    each_refused(&[
        ("#version 100\n---\nint n = «5 % 2»;", "%"),
        ("#version 100\n---\n«float f»;", "precision"),
        ("#version 100\nuniform sampler2D s;\n---\ngl_FragColor = «texture»(s, vec2(0));", "texture"),
        ("#version 300 es\n---\n«gl_FragColor» = vec4(1);", "gl_FragColor"),
        ("#version 300 es\n---\nhighp float «f = 1»;", "int float"),
        ("#version 300 es\n«int grid[2][2]»;\n---\n", "array"),
        ("#version 300 es\nuniform int u;\n«int n = u»;\n---\n", "constant"),
        ("#version 300 es\n«uniform int u = 1»;\n---\n", "uniform"),
        ("#version 300 es\n«int abs(int n)» { return n; }\n---\n", "abs"),
        ("#version 300 es\n---\nint «sample»;", "sample"),
        ("#version 300 es\n---\nint n = «bitCount»(1);", "bitCount"),
        ("#version 110\n---\nfloat «f = 1»;", "int float"),
        ("#version 330\n---\nuint «u = 1»;", "int uint"),
    ]);
}

#[test]
fn strict_rules_hold_only_where_no_version_is_declared() {
    let strict = |text: &str| Glsl::fragment(text).rules(Rules::Strict(Version::Es(100)));
    diagnosed(Severity::Error, strict, "highp float «f = 1»;", &["int float"]);
    assert_eq!(colour(&strict(&whole("#version 120\n---\nfloat f = 1; gl_FragColor = vec4(f);"))), [1.0; 4]);
}

#[test]
fn without_a_version_the_slips_that_browsers_forgive_are_forgiven() {
    check(
        "#define SUM(a, b,) a + b
         ---
         float, a = SUM(1., 2.);
         a + z => 3.",
    );
    let repeated =
        Glsl::fragment("uniform float t; void main() { gl_FragColor = vec4(t + 1.); } \\").prelude("uniform float t;");
    assert_eq!(colour(&repeated), [1.0; 4]);
}

#[test]
fn a_call_that_mixes_int_and_uint_takes_the_uint_overload() {
    check(
        "#version 430
         int kind(uint a, uint b) { return 1; }
         int kind(float a, float b) { return 2; }
         ---
         uvec3(min(zu + 4000000001u, -2), clamp(zu + 20u, 0, 10), max(zi + 3, 0u)) => uvec3(4000000001u, 10, 3)
         ivec2(kind(zu, 1), kind(zi, 1)) => ivec2(1, 2)
         any(greaterThanEqual(uvec2(zu, 4), ivec2(4))) => true",
    );
}

#[test]
fn leniency_has_its_ends() {
    each_refused(&[
        ("uniform float u; const float c = u * 2.;\n---\n«c = 1.»;", "constant"),
        ("uniform float «w[]»; uniform int i;\n---\nfloat f = w[0] + w[i];", "size"),
        ("int f() { return 1; } int «f»() { return 2; }\n---\n", "twice"),
    ]);
}
