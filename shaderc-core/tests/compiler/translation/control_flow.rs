//! Selection, loops and jumps.

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Inputs, Target};
use crate::support::values::check;
use crate::support::{draw, program, whole};

#[test]
fn cases_fall_through_wherever_the_default_is() {
    check(
        "int trace(int n) {
             int r = 0;
             switch (n) {
                 case 0: case 1: r = r * 10 + 1;
                 default: r = r * 10 + 2;
                 case 2: r = r * 10 + 3; if (n == 2) break;
                 case -3: { r = r * 10 + 4; { break; } }
                 case 4: return -1;
                 case 5: r = 5;
             }
             return r;
         }
         ---
         ivec4(trace(zi), trace(zi + 1), trace(zi + 9), trace(zi + 2)) => ivec4(1234, 1234, 234, 3)
         ivec3(trace(zi - 3), trace(zi + 4), trace(zi + 5)) => ivec3(4, -1, 5)",
    );
}

#[test]
fn a_switch_needs_no_default_and_reads_its_selector_once() {
    check(
        "uint n = zu + 1u, r = 0u;
         switch (n++) { case 0u: r = 9u; }
         switch (n++) { case 2u: n = 7u; r += 1u; case 3u: r += 10u; }
         switch (n++) {}
         uvec2(n, r) => uvec2(8, 11)",
    );
}

#[test]
fn cases_share_one_scope() {
    check(
        "int pick(int n) {
             int x = 100;
             switch (n) {
                 case 0: n = x; int x = 5;
                 case 1: x += 1; return x + n;
                 default: x = 3; return x;
             }
         }
         ---
         ivec3(pick(zi), pick(zi + 1), pick(zi + 2)) => ivec3(106, 2, 3)",
    );
}

#[test]
fn jumps_in_a_switch_find_their_own_targets() {
    check(
        "int r = 0;
         for (int i = zi; i < 4; i++) {
             switch (i) {
                 case 0: r += 1;
                 case 1: if (i == 1) continue; r += 10;
                 case 2: for (;;) { r += 100; break; } switch (i) { case 2: continue; default: break; } break;
             }
             r += 1000;
         }
         r => 2211",
    );
}

#[test]
fn a_do_loop_runs_once_and_tests_what_its_body_left() {
    check(
        "int n = zi, iterations = 0;
         do n += 5; while (false);
         bool more;
         do { int left = 8 - ++n; more = left > 0; if (more) continue; iterations += 10; } while (iterations++, more);
         ivec2(n, iterations) => ivec2(8, 13)",
    );
}

#[test]
fn a_step_reads_the_outer_variable_that_the_body_shadows() {
    check(
        "int stride = zi + 2, iterations = 0;
         for (int i = 0; i < 6; i += stride) { int stride = 100; iterations++; if (stride > 0) continue; iterations = 50; }
         iterations => 3",
    );
}

#[test]
fn a_loop_header_may_hold_anything() {
    check(
        "bool take(inout int n) { return n-- > 0; }
         ---
         int sum = 0, left = zi + 3;
         for (int i = zi, j = 5; i < j; i++, j--) sum += j - i;
         sum => 9
         for (sum = 0; take(left); sum += left > 0 ? 1 : 10) continue;
         ivec2(sum, left) => ivec2(12, -1)
         for (sum = 0; bool more = sum < 3; sum += int(more));
         while (bool more = sum++ < 5) left += int(more);
         ivec2(sum, left) => ivec2(6, 1)
         vec2 v = vec2(z);
         for (float f = 0.; f++ < 2.; v.yx += vec2(f, 1));
         v => vec2(2, 3)",
    );
}

#[test]
fn a_loop_counter_may_change_in_the_body() {
    check(
        "int iterations = 0;
         for (int i = 0; i < 10; i++) { i += zi + 2; iterations++; }
         for (int i = 0; i < 2; i++) for (int j = 0; ; j++) { if (j == 3) break; iterations += 10; }
         iterations => 64",
    );
}

#[test]
fn else_belongs_to_the_nearest_if_and_its_condition_runs_late() {
    check(
        "int n = zi, r = 0;
         if (n == 0) if (n == 1) r = 1; else r = 2;
         if (n++ == 5) r += 10; else if (n++ == 1) r += 20; else if (n++ == 2) r += 30;
         ivec2(n, r) => ivec2(2, 22)",
    );
}

#[test]
fn a_loop_with_no_exit_compiles() {
    check(
        "int r = 1;
         if (z > 1.) for (;;) r++;
         if (z > 2.) while (true) {}
         r => 1",
    );
}

#[test]
fn statements_may_follow_a_jump() {
    check(
        "int early() { return 1; return 2; }
         ---
         int n = early();
         for (int i = 0; i < 2; i++) { n++; continue; n += 10; }
         while (true) { break; n += 100; }
         n => 3",
    );
}

#[test]
fn derivatives_are_allowed_in_divergent_flow() {
    let text = "float r = 0.; if (gl_FragCoord.y < 100.) r = dFdx(gl_FragCoord.x);";
    check(&format!("{text}\nr => 1."));
    // naga does not look at uniformity, but browsers do.
    let wgsl = program(&Glsl::fragment(&whole(&format!("{text} gl_FragColor = vec4(r);")))).wgsl;
    assert!(wgsl.contains("diagnostic(off, derivative_uniformity)"));
}

#[test]
fn discard_ends_the_invocation() {
    let text = whole(
        "float spin(int x) { for (;;) if (x == 1) discard; else return 1.; }
         ---
         int x = int(gl_FragCoord.x);
         gl_FragColor = vec4(.5);
         while (x == 2) discard;
         gl_FragColor = vec4(spin(x));",
    );
    let outcome = draw(&Glsl::fragment(&text), &Target::new(4, 1), Inputs::default());
    assert_eq!(outcome.colours[&0], [[1.0; 4], [0.0; 4], [0.0; 4], [1.0; 4]]);
}
