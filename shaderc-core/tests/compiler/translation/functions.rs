//! Calls, parameters and variables.

use crate::harness::gpu::Inputs;
use crate::support::COVER;
use crate::support::values::{check, check_at_run_time, check_linked, check_with};

#[test]
fn arguments_do_not_alias() {
    check(
        "float g;
         float both(inout float a, inout float b) { a += 1.; float seen = b; b += 10.; return seen; }
         float peek(out float p) { p = 5.; return g; }
         float keep(float p) { g = 9.; return p; }
         ---
         float x = z + 1.;
         both(x, x) => 1.
         x => 11.
         peek(g) => 0.
         keep(g) => 5.",
    );
}

#[test]
fn arguments_are_copied_back_before_the_result_is_stored() {
    check(
        "int set(out int p) { p = 1; return 2; }
         ---
         int x;
         x = set(x);
         x => 2
         set(x) + x => 3",
    );
}

#[test]
fn the_target_of_an_out_argument_is_fixed_at_the_call() {
    check(
        "int i;
         void move(inout int p) { i = 2; p += 5; }
         ---
         int a[3];
         i = zi;
         move(a[i]);
         i = zi;
         move(a[++i]);
         ivec3(a[0], a[1], a[2]) => ivec3(5, 5, 0)",
    );
}

#[test]
fn any_part_of_a_variable_is_an_out_argument() {
    check(
        "struct S { mat2 m; vec3 list[2]; };
         void set(out float p) { p = 7.; }
         void fill(out vec2 p) { p = vec2(1, 2); set(p.y); }
         void swap(inout vec3 p[2]) { p = vec3[2](p[1], p[0]); }
         ---
         S s;
         set(s.m[zi][zi + 1]);
         fill(s.m[1]);
         fill(s.list[zi].zx);
         swap(s.list);
         s.m => mat2(0, 7, 1, 7)
         s.list[1] => vec3(7, 0, 1)",
    );
}

#[test]
fn an_out_parameter_starts_at_zero() {
    check(
        "void add(out vec2 p) { p += 1.; }
         void skip(out float p) {}
         ---
         vec2 v = vec2(5) + z;
         float f = 5.;
         add(v);
         skip(f);
         vec3(v, f) => vec3(1, 1, 0)",
    );
}

#[test]
fn an_early_return_copies_back() {
    check(
        "void count(inout int n) { for (;;) if (++n == 3) return; }
         ---
         int n = zi;
         count(n);
         n => 3",
    );
}

#[test]
fn an_in_parameter_is_a_local_copy() {
    check(
        "void negate(inout float x) { x = -x; }
         float spoil(vec2 v, float list[2], float x) { v.y++; list[0] = 5.; negate(x); return v.y + list[0] + x; }
         ---
         vec2 v = vec2(z);
         float list[2] = float[2](1., 2.), x = 2.;
         spoil(v, list, x) => 4.
         vec3(v.y, list[0], x) => vec3(0, 1, 2)",
    );
}

#[test]
fn variables_start_at_zero() {
    check(
        "struct S { mat2 m; bool b; int list[2]; };
         S global;
         ---
         S local;
         uvec2 u;
         global.m + local.m => mat2(0, 0, 0, 0)
         ivec4(global.b, local.list[zi + 1], u) => ivec4(0)
         int sum = 0;
         for (int i = 0; i < 3; i++) { S s; switch (zi) { case 1: int n; case 0: sum += ++n + ++s.list[1]; } }
         sum => 6",
    );
}

#[test]
fn a_missing_return_gives_zero() {
    check(
        "struct S { vec2 v; };
         vec2 sometimes(float x) { if (x > 1.) return vec2(1); }
         S never() { if (z > 1.) return S(vec2(1)); }
         int in_a_loop(int n) { while (true) if (n++ > 2) return n; }
         int in_both_arms(bool b) { if (b) return 1; else return 2; }
         ---
         vec4(sometimes(z), never().v) => vec4(0)
         ivec2(in_a_loop(zi), in_both_arms(z > 1.)) => ivec2(4, 2)",
    );
}

#[test]
fn fragment_code_that_a_vertex_stage_does_not_reach_is_harmless() {
    let common =
        "float slope(float x) { if (x < 0.) discard; return dFdx(x); } float twice(float x) { return 2. * x; }";
    check_linked(
        &format!("{common} out float v;\n---\nv = twice(2.); {COVER}"),
        &format!("{common} in float v;\n---\ntwice(v) + slope(gl_FragCoord.x) => 9."),
        Inputs::default(),
    );
}

#[test]
fn globals_are_initialised_in_order_before_main() {
    check_with(
        "uniform float u;
         float calls;
         float next() { return ++calls; }
         float a = u * 2., b = a + next();
         float row = gl_FragCoord.y;
         float unread = next();
         ---
         vec4(a, b, row, calls) => vec4(6, 7, .5, 2)",
        Inputs::default().set("u", &[3]),
    );
}

#[test]
fn functions_are_overloaded_and_declared_ahead() {
    check(
        "int kind(float);
         int kind(vec2 v);
         int kind(float x);
         int kind(void) { return kind(1.) + kind(vec2(1)); }
         int kind(float list[2]) { return 4; }
         int kind(float list[3]) { return 5; }
         int kind(float x) { return 1; }
         int kind(vec2 other_name) { return 2; }
         ---
         ivec3(kind(), kind(float[2](z, z)), kind(float[3](z, z, z))) => ivec3(3, 4, 5)",
    );
}

#[test]
fn structs_may_be_local_or_nameless() {
    check(
        "struct S { int n; };
         struct { vec2 v; } nameless;
         float other() { struct S { float f, g; } s = S(1., 2.); return s.g; }
         ---
         S outer = S(zi + 1);
         struct S { bool b; };
         S inner = S(true);
         nameless.v.y = other();
         vec3(outer.n, inner.b, nameless.v.y) => vec3(1, 1, 2)",
    );
}

#[test]
fn a_constant_table_takes_a_run_time_index() {
    check_at_run_time(
        "const vec2 TABLE[3] = vec2[3](vec2(1, 2), vec2(3, 4), vec2(5, 6));
         float last(vec2 list[3]) { return list[zi + 2].y; }
         ---
         const int LOCAL[2] = int[2](7, 8);
         vec4(TABLE[zi + 1], last(TABLE), LOCAL[zi]) => vec4(3, 4, 6, 7)",
    );
}
