//! What is rewritten for speed keeps its values.

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Image, Inputs};
use crate::support::program;
use crate::support::values::{check, check_at_run_time, check_with};

/// The text of one function of the WGSL.
fn printed(text: &str, function: &str) -> String {
    let wgsl = program(&Glsl::fragment(text)).wgsl;
    let start = wgsl.find(&format!("fn {function}(")).expect("the function is printed");
    wgsl[start..].split("\n}").next().unwrap_or_default().into()
}

#[test]
fn tables_in_functions_keep_their_values() {
    check(
        "struct Note { int pitch; float[2] times; };
         float fixed(int i) { const float t[] = float[](1., 2., 3.); return t[i] + t[0]; }
         float plain(int i) { float t[] = float[](4., 5., 6.); return t[i]; }
         float changed(int i) { float t[] = float[](7., 8., 9.); t[i] += 1.; return t[1]; }
         float nested(int i) { Note n = Note(1, float[](.5, 1.5)); return n.times[i] + float(n.pitch); }
         float endless(int i) { float t[] = float[](1., 1. / 0.); return t[i]; }
         void main() {
             vec2(fixed(zi + 2), plain(zi + 1)) => vec2(4, 5)
             vec2(changed(zi + 1), changed(zi + 1)) => vec2(9)
             nested(zi + 1) => 2.5
             isinf(endless(zi + 1)) => true
             int[](3, 4)[zi + 1] + int[](3, 4)[zi] + int[](5, 6)[zi] => 12
         }",
    );
}

#[test]
fn an_array_that_is_passed_is_still_a_copy() {
    check(
        "int all[3];
         int sum(int a[3], int n) { int s; all[1] = 100; for (int i = 0; i < n; i++) s += a[i]; return s; }
         void main() {
             all = int[](1, 2, 3);
             sum(all, zi + 3) => 6
             sum(all, zi + 2) => 101
         }",
    );
}

#[test]
fn a_function_neither_fills_a_table_nor_indexes_a_value() {
    let text = "uniform int n;
        int f(int a[2], int i) { int t[] = int[](1, 2); return t[i] + int[](3, 4)[i] + a[i]; }
        void main() { gl_FragColor = vec4(f(int[](n, n), n)); }";
    assert!(
        printed(text, "f").ends_with("var a = a_in;\n    return t[max(i, 0)] + table[max(i, 0)] + a[max(i, 0)];"),
        "{}",
        printed(text, "f")
    );
}

#[test]
fn values_that_leave_a_loop_stay_the_same() {
    check_at_run_time(
        "mat2 turn(float a) { return mat2(cos(a), sin(a), -sin(a), cos(a)); }
         float wave(float k) { return k * cos(z); }
         vec2 scene(vec2 p) {
             float quarter = acos(z), twice = 2. * quarter, scale = exp2(wave(twice / quarter));
             return turn(quarter) * p * scale + cos(twice);
         }
         void main() {
             vec2 p = vec2(1, 0);
             for (int i = 0; i < 2; i++) p = scene(p);
             p => vec2(-13, -5)
         }",
    );
}

#[test]
fn what_changes_between_turns_stays_in_its_loop() {
    check_at_run_time(
        "float level; int calls;
         float reads(float x) { return exp2(x + level); }
         float counts(float x) { calls++; return exp2(x); }
         float writes(float x, inout float y) { y += 1.; return exp2(x); }
         float leaves(float x) { if (x == 0.) discard; return exp2(x); }
         void main() {
             float rising = z, other = z;
             vec4 sum;
             for (int i = 0; i < 3; i++, level++, rising++) {
                 float now = z + float(i);
                 sum += vec4(reads(z), counts(z) + writes(z, other), exp2(rising), exp2(now));
                 if (zi == 1) sum.x = leaves(z);
             }
             sum => vec4(7, 6, 7, 7)
             vec2(calls, other) => vec2(3)
         }",
    );
}

#[test]
fn only_costly_work_in_loops_is_moved() {
    let text = "uniform float t;
        float often(float x) { float a = 2. * t; return x * sin(a) + t * 3.; }
        float once(float x) { return x * cos(t); }
        void main() { for (int i = 0; i < 9; i++) gl_FragColor.x += often(gl_FragColor.x); gl_FragColor.y = once(t); }";
    assert!(printed(text, "often").ends_with("return x * steady + uniforms.t * 3.0;"), "{}", printed(text, "often"));
    assert!(printed(text, "main").contains("steady = sin(2.0 * uniforms.t);"));
    assert!(printed(text, "once").contains("cos(uniforms.t)"));
}

#[test]
fn a_chain_of_locals_is_not_written_out_in_full() {
    let chain: String = (0..60).map(|at| format!("float a{} = a{at} + a{at};\n", at + 1)).collect();
    let text = format!("uniform float a0; void main() {{ {chain} for (int i; i < 2; i++) gl_FragColor += cos(a60); }}");
    assert!(printed(&text, "shader_main").contains("cos(a60)"));
}

#[test]
fn a_fetch_from_the_first_level_is_still_zero_outside() {
    check_with(
        "uniform sampler2D s;
         void main() {
             texelFetch(s, ivec2(3, zi + 1), 0).xy => vec2(4, 2)
             texelFetchOffset(s, ivec2(zi), 0, ivec2(2, 1)).xy => vec2(3, 2)
             texelFetch(s, ivec2(4, 0), 0) + texelFetch(s, ivec2(0, zi - 1), 0) => vec4(0)
             texelFetch(s, ivec2(3, 0), 1) + texelFetchOffset(s, ivec2(3, 0), 0, ivec2(1, 0)) => vec4(0)
         }",
        Inputs::default().image("s", Image::new([4, 2, 1], |it| it.map(|n| n + 1.0)).levels(2)),
    );
}

#[test]
fn a_variable_means_the_same_inside_a_loop_and_outside() {
    check_at_run_time(
        "const float T[3] = float[](1., 2., 3.); int k = -1; float inside;
         for (int i = 0; i < 2; i++) inside = exp2(z + T[k]);
         inside == exp2(z + T[k]) => true",
    );
}
