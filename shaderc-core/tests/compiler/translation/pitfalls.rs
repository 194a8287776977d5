//! Bugs that other translators are known to have had.

use crate::harness::gpu::{Image, Inputs};
use crate::support::COVER;
use crate::support::values::{check, check_configured, check_linked, check_with};

#[test]
fn a_conditional_runs_one_arm() {
    check(
        "int n = 0;
         float r = z < 1. ? 7. : float(++n);
         r => 7.
         n => 0",
    );
}

#[test]
fn and_short_circuits() {
    check(
        "int n = 0;
         bool b = z > 1. && ++n > 0;
         b => false
         n => 0",
    );
}

#[test]
fn mod_is_not_a_remainder() {
    check("mod(z - .25, 1.) => .75");
}

#[test]
fn a_swizzle_is_an_inout_argument() {
    check(
        "void sw(inout vec2 p) { p = p.yx; }
         ---
         vec3 v = vec3(1, 2, 3);
         sw(v.zx);
         v => vec3(3, 2, 1)",
    );
}

#[test]
fn an_inout_argument_does_not_alias_its_global() {
    check(
        "float g = 1.;
         void f(inout float p) { g = 5.; p += 1.; }
         ---
         f(g);
         g => 2.",
    );
}

#[test]
fn a_matrix_is_made_from_one_vector() {
    check(
        "mat2 m = mat2(vec4(1, 2, 3, 4) + z);
         m[1] => vec2(3, 4)",
    );
}

#[test]
fn all_of_a_comma_step_runs() {
    check(
        "int j = 0;
         for (int i = 0; i < 3; j += 2, i++);
         j => 6",
    );
}

#[test]
fn a_case_falls_into_a_braced_one() {
    check(
        "int r = 0;
         switch (int(z)) { case 0: r += 1; case 1: { r += 2; break; } default: r = 9; }
         r => 3",
    );
}

#[test]
fn a_variable_in_a_loop_starts_at_zero_each_turn() {
    check(
        "float s = 0.;
         for (int i = 0; i < 3; i++) { float a; a += 1.; s += a; }
         s => 3.",
    );
}

#[test]
fn continue_goes_to_the_test_of_a_do_loop() {
    check(
        "int i = 0, n = 0;
         do { if (++n < 9) continue; } while (i++ < 2);
         ivec2(n, i) => ivec2(3, 3)",
    );
}

#[test]
fn a_constant_may_be_infinite() {
    check(
        "const float BIG = 1. / 0.;
         ---
         min(BIG, z + 2.) => 2.",
    );
}

#[test]
fn a_global_constant_may_call_mix() {
    check(
        "const vec2 c = mix(vec2(0, 2), vec2(2, 4), .5);
         ---
         c => vec2(1, 3)",
    );
}

#[test]
fn a_sampler_is_a_parameter() {
    check_with(
        "uniform sampler2D picture;
         vec4 tap(sampler2D s) { return texture(s, vec2(.5)); }
         ---
         tap(picture) => vec4(.25, .5, .75, 1)",
        Inputs::default().image("picture", Image::new([1; 3], |_| [0.25, 0.5, 0.75, 1.0])),
    );
}

#[test]
fn the_columns_of_a_std140_mat2_are_16_bytes_apart() {
    check_with(
        "layout(std140) uniform B { mat2 m; float k; };
         ---
         m => mat2(0, 4, 16, 20)
         k => 32.",
        Inputs::default().offsets("B", 12),
    );
}

#[test]
fn a_component_is_stored_at_a_run_time_index() {
    check(
        "vec3 v = vec3(0);
         v[int(z) + 1] = 1.;
         v => vec3(0, 1, 0)",
    );
}

#[test]
fn a_return_may_be_missing() {
    check(
        "float f(float x) { if (x >= 0.) return 1.; }
         ---
         f(z) => 1.",
    );
}

#[test]
fn y_grows_upwards() {
    let text = "dFdy(gl_FragCoord.y) => 1.";
    check(text);
    check_linked(COVER, text, Inputs::default());
}

#[test]
fn smoothstep_takes_reversed_edges() {
    check("smoothstep(1., 0., z + .25) => .84375");
}

#[test]
fn smoothstep_between_equal_edges_is_a_step() {
    check(
        "float edge(float x, float blur) { return smoothstep(.3 - blur, .3 + blur, x); }
         ---
         smoothstep(.3, .3, z + vec3(.2, .3, .4)) => vec3(0, 0, 1)
         vec2(edge(z + .2, 0.), edge(z + .4, 0.)) => vec2(0, 1)
         smoothstep(vec2(0, 1), vec2(1), vec2(.5, 2) + z) => vec2(.5, 1)",
    );
}

#[test]
fn division_by_a_constant_zero_is_infinite() {
    check(
        "floatBitsToUint((z + vec2(2, -2)) / 0.) >> 16 => uvec2(32640, 65408)
         floatBitsToUint((z + 2.) / -0.) >> 16 => 65408u
         isinf((z + 2.) / vec2(0, 1)) => bvec2(true, false)
         isinf((mat2(z + 1., 2, 3, 4) / 0.)[1]) => bvec2(true, true)
         (mat2(z + 1., 2, 3, 4) / mat2(0, 1, 2, 8))[1] => vec2(1.5, .5)
         float x = z + 3.; x /= 0.;
         isinf(x) => true",
    );
}

#[test]
fn guarded_division_is_infinite_for_a_zero_that_only_the_driver_finds() {
    check_configured(
        "float over(float a, float b) { return a / b; }
         ---
         floatBitsToUint(over(z - 2., 0.)) >> 16 => 65408u
         over(z + 3., 4.) => .75
         float least = 9.; for (int i = 0; i < 2; i++) least = min(least, (z - 1.) / float(i));
         isinf(least) => true",
        |mut glsl| {
            glsl.options.guarded_division = true;
            glsl
        },
    );
}

#[test]
fn a_fetch_out_of_range_gives_zero() {
    check_with(
        "uniform sampler2D iChannel0;
         ---
         texelFetch(iChannel0, ivec2(-1, 0), 0) => vec4(0)",
        Inputs::default().image("iChannel0", Image::solid(1)),
    );
}
