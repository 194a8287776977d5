//! Names that mean something to WGSL, and scopes that differ from its own.

use crate::harness::gpu::{Image, Inputs};
use crate::support::values::{check, check_with};

#[test]
fn wgsl_reserved_words_are_names() {
    check_with(
        "uniform float target;
         uniform Block { float move; } self;
         uniform sampler2D ref;
         struct type { float set, from, _, __x; };
         float fn(float let, float var) { return let - var; }
         ---
         type new = type(1., 2., 3., 4.);
         float loop = 5., pass = 6., meta = 7., of = 8., std = 9., alias = 10., _ = 11., __x = 12., mod = 13.;
         vec3(target, self.move, texture(ref, vec2(0)).x) => vec3(1, 2, 3)
         vec4(new.set, new.from, new._, new.__x) => vec4(1, 2, 3, 4)
         vec4(fn(loop, pass), meta + of, std + alias, _ + __x + mod) => vec4(-1, 15, 19, 36)",
        Inputs::default().set("target", &[1]).set("Block.move", &[2]).image("ref", Image::solid(3)),
    );
}

#[test]
fn a_renamed_name_meets_no_other() {
    check(
        "float let = 1., let_ = 2., let_1 = 3., _let = 4.;
         float f(float x) { return 5.; }
         float f(int x) { return 6.; }
         float f_1 = 7., f_float = 8., f_int = 9.;
         ---
         vec4(let, let_, let_1, _let) => vec4(1, 2, 3, 4)
         vec4(f(z), f(zi), f_1, f_float + f_int) => vec4(5, 6, 7, 17)",
    );
}

#[test]
fn a_users_name_does_not_capture_what_the_compiler_writes() {
    check(
        "float select(float x) { return 1.; }
         float saturate(float x) { return 2.; }
         struct vec3f { int i32; };
         float array = 3., f32 = 4., bitcast = 5., atan2 = 6., dpdx = 7.;
         ---
         float u32 = 8., floor = 9., all = 10., list[2] = float[2](z, 1.);
         vec4(select(z), saturate(z), array + f32 + bitcast, atan2 + dpdx + u32 + floor + all) => vec4(1, 2, 12, 40)
         vec4(z < 1. ? 1. : 2., float(zi), atan(z, 1.), mod(z - 1., 3.)) => vec4(1, 0, 0, 2)
         ivec4(vec3f(1).i32, floatBitsToInt(list[0]), 1 << zi, vec3(z) == vec3(0)) => ivec4(1, 0, 1, 1)",
    );
}

#[test]
fn a_builtin_is_redefined_from_there_on() {
    check(
        "float before(float x) { return step(0., x); }
         float step(float a, float b) { return 7.; }
         ---
         vec2(before(z), step(0., z)) => vec2(1, 7)
         float length = length(vec2(3, 4) + z);
         length => 5.",
    );
}

#[test]
fn a_name_is_visible_only_after_its_initialiser() {
    check(
        "int x = 1;
         int read() { return x; }
         int later = 5;
         ---
         int x = x + 1, y = x + 1;
         { int x = x * 10; y += x; }
         for (int x = 100; x < 101; x++) y += x;
         if (z < 1.) int x = 7;
         ivec3(read(), x, y) => ivec3(1, 2, 123)",
    );
}

#[test]
fn words_that_later_versions_reserve_are_names_without_a_version() {
    check(
        "float sample = 1., smooth = 2., packed = 3., buffer = 4.;
         ---
         vec4(sample, smooth, packed, buffer) => vec4(1, 2, 3, 4)",
    );
}
