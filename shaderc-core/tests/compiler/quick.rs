//! The quick form gives what the usual form gives, through the same interface, from less code.

use shaderc_core::Program;
use shaderc_core::inspect::LoopBudget;
use shaderc_core::reflect::Block;

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Gpu, Inputs, Outcome, Target};
use crate::support::{COVER, program, succeed, whole};

/// `heavy` is large enough to be merged, and gives `3 * x + 1`. `trace` records the order of all calls.
const PRELUDE: &str = "
    uniform int zero;
    out ivec4 colour;
    int trace;
    #define FOUR(s) s s s s
    #define BULK(x) { ivec4 v = ivec4(x); FOUR(FOUR(FOUR(v = v.yzwx * v + 7 ^ v;))) x += zero * v.x; }
    int heavy(int x) { trace = trace * 31 + x; BULK(x) return 3 * x + 1; }
";

/// `text` sets `r` from `x`, which is the column of the pixel.
pub(crate) fn shader(text: &str) -> Glsl {
    let (globals, body) = text.split_once("---").unwrap_or(("", text));
    let body = format!("int x = int(gl_FragCoord.x), r = 0;\n{body}\ncolour = ivec4(r, trace, 0, 0);");
    Glsl::fragment(&whole(&format!("{PRELUDE}{globals}---\n{body}")))
}

fn quick(mut glsl: Glsl) -> Glsl {
    glsl.options.quick = true;
    glsl
}

fn draw(program: &Program, inputs: Inputs) -> Outcome {
    succeed(Gpu::shared().draw(program, &Target::new(8, 2), &[inputs]))
}

/// Checks that both forms draw the same. Gives the quick form, and `r` for the first four columns.
#[track_caller]
pub(crate) fn compare(glsl: &Glsl) -> (Program, [i32; 4]) {
    let (usual, quick) = (program(glsl), program(&quick(glsl.clone())));
    assert_eq!(usual.reflection, quick.reflection);
    let [expected, actual] = [&usual, &quick].map(|program| draw(program, Inputs::default()).colours);
    assert_eq!(actual, expected);
    (quick, [0, 1, 2, 3].map(|column| actual[&0][column][0] as i32))
}

pub(crate) fn call_sites(wgsl: &str, function: &str) -> usize {
    wgsl.matches(&format!("{function}(")).count() - 1
}

#[track_caller]
fn assert_merged(text: &str, expected: [i32; 4]) {
    let (quick, values) = compare(&shader(text));
    assert_eq!(values, expected);
    assert_eq!(call_sites(&quick.wgsl, "heavy"), 1);
}

#[test]
fn calls_in_one_expression_keep_their_order() {
    assert_merged("r = heavy(x) - heavy(x++) + heavy(heavy(x)) * x;", [13, 44, 93, 160]);
    assert_merged("r = trace + heavy(1) + trace + heavy(2) + heavy(x);", [13, 16, 19, 22]);
}

#[test]
fn a_call_that_is_skipped_stays_skipped() {
    assert_merged("r = x == 0 ? heavy(1) : x == 1 ? 50 : heavy(x) + heavy(0);", [4, 50, 8, 11]);
    assert_merged("r = int(x > 0 && heavy(x) > 4 || heavy(-x) == 1) + heavy(0);", [2, 1, 2, 2]);
}

#[test]
fn the_calls_of_a_ray_marcher_share_one_site() {
    let text = "
        int march(int t) {
            for (int i = 0; i < 9; i++) { int d = heavy(t); if (d > 20) return i; t = d; }
            return -1;
        }
        int normal(int p) { return heavy(p + 1) - heavy(p - 1); }
        void shadow(int p, inout int light, out int steps) {
            do { steps++; if (heavy(p + steps) % 2 == 0) continue; light += 100; } while (steps < p);
        }
        ---
        r = march(x);
        if (r < 3) { int steps; r += normal(x); shadow(x, r, steps); r += 1000 * steps; }";
    assert_merged(text, [3, 1108, 2107, 3207]);
}

#[test]
fn jumps_leave_the_merged_statements() {
    let text = "
        int walk(int x) {
            int sum = 0;
            for (int i = 0; i < 3; i++) {
                sum += heavy(i);
                if (x == 0) break;
                switch (x) { case 1: continue; case 2: for (int j = 0; j < 5; j++) if (j == i + 1) return -sum; }
                sum += heavy(0) + heavy(1);
            }
            return sum;
        }
        ---
        r = walk(x);";
    assert_merged(text, [1, 12, -1, 27]);
}

#[test]
fn out_arguments_of_the_merged_function_are_copied_back() {
    let text = "
        void step(inout int a, out ivec2 b, int by) { BULK(a) b.x += a; a += by; }
        ---
        ivec2 p = ivec2(9), q[2];
        step(x, p, 2); step(p.y, q[x % 2], 2); step(x, q[1 - x % 2], 2);
        r = 1000 * x + 100 * p.x + 10 * p.y + q[0].x + q[1].x;";
    let (quick, values) = compare(&shader(text));
    assert_eq!(values, [4022, 5123, 6224, 7325]);
    assert_eq!(call_sites(&quick.wgsl, "step_"), 1);
}

#[test]
fn a_variable_without_a_value_is_zero_in_every_iteration() {
    assert_merged(
        "for (int i = 0; i < 2; i++) { int n; n += heavy(x); r += n; } r += heavy(0) + heavy(0);",
        [4, 10, 16, 22],
    );
}

#[test]
fn neighbours_meet_again_for_derivatives() {
    let text = "
        for (int i = 0; i < x; i++) r += heavy(i);
        if (x % 2 == 0) r += heavy(0);
        r = int(dFdx(float(r)));
        r = heavy(r) + int(dFdx(float(heavy(x))));";
    assert_merged(text, [4, 4, 22, 22]);
}

#[test]
fn a_discarded_pixel_stays_discarded() {
    let text = "int f(int x) { if (heavy(x) == 4) discard; return heavy(x); }\n---\nr = f(x) + f(0);";
    assert_merged(text, [2, 0, 8, 11]);
}

#[test]
fn loops_are_rolled_unless_they_are_small() {
    for (text, expected, is_rolled) in [
        ("for (int i = 0; i < 4; i++) r += heavy(i + x);", [22, 34, 46, 58], true),
        ("for (float t; t++ < 3.;) r += heavy(int(t));", [21; 4], true),
        ("uint i = 3u; do r += heavy(x); while (--i > 0u);", [3, 12, 21, 30], true),
        ("for (int i = 0; i < 4; i++) r += i * x + zero;", [0, 6, 12, 18], false),
    ] {
        let (quick, values) = compare(&shader(text));
        assert_eq!((values, quick.wgsl.contains("opaque_zero")), (expected, is_rolled), "{text}");
    }
}

#[test]
fn the_opaque_zero_is_zero_whatever_it_is_made_of() {
    let text = "uniform float any; out int r; void main() { if (any != 7.) for (int i = 0; i < 40; i++) r++; }";
    let quick = program(&quick(Glsl::fragment(text)));
    assert!(quick.wgsl.contains("opaque_zero_f32(uniforms.any"));
    for value in [0.0, -1.5, 7e-45, 1e38, f64::INFINITY] {
        assert_eq!(draw(&quick, Inputs::default().set("any", &[value])).colours[&0][0][0], 40.0);
    }
}

#[test]
fn a_stage_binds_nothing_for_its_opaque_zero() {
    let vertex = format!("flat out int n; void main() {{ for (int i = 0; i < 40; i++) n++; {COVER} }}");
    let fragment = "
        uniform Unread { int dead; };
        flat in int n; out int r;
        void main() { for (int i = 0; i < 50; i++) r += n; return; r = dead; }";
    let (quick, values) = compare(&Glsl::linked(&vertex, fragment));
    assert_eq!(values, [2000; 4]);
    assert!(!quick.wgsl.contains("dead"));
}

#[test]
fn the_loop_budget_runs_out_at_the_same_iteration() {
    let mut glsl = shader("r = heavy(0);\nwhile (heavy(r) != zero) r++;\nr += heavy(0);");
    let mut budget = LoopBudget::default();
    budget.turns = Some(50);
    glsl.options.loop_budget = Some(budget);
    let quick = program(&quick(glsl));
    assert_eq!(call_sites(&quick.wgsl, "heavy"), 1);
    let outcome = succeed(Gpu::shared().draw(&quick, &Target::new(1, 1), &[Inputs::default()]));
    assert_eq!(outcome.colours[&0][0][0], 52.0);
    let blamed = quick.exhausted_loop(outcome.words[Block::LOOPS][0]);
    assert!(blamed.is_some_and(|place| place.source_line.starts_with("while")));
}

/// A shader that calls `heavy` 40 times.
fn long_shader(factor: u32) -> Glsl {
    let mut glsl = shader(&format!("{} r *= {factor};", "r += heavy(x);".repeat(40))).live();
    glsl.options.quick_variant = true;
    glsl
}

#[test]
fn a_long_shader_gets_quick_variants_that_fit_its_bindings() {
    let usual = program(&long_shader(2));
    let (live, live_inputs) = Inputs::default().for_live_variant(&usual).expect("it has numbers");
    let variants = [usual.quick.clone(), usual.live.clone().and_then(|live| live.quick)];
    for ((mut program, inputs), quick) in [(usual, Inputs::default()), (live, live_inputs)].into_iter().zip(variants) {
        let quick = quick.expect("it pays");
        assert_eq!(call_sites(&quick.wgsl, "heavy"), 1);
        assert!(Some(10 * quick.code_size) < program.code_size);
        program.wgsl = quick.wgsl;
        assert_eq!(draw(&program, inputs).colours[&0][1][0], 320.0);
    }
}

#[test]
fn the_quick_live_variant_does_not_depend_on_numbers() {
    let [first, second] = [2, 5].map(|factor| program(&long_shader(factor)).live.and_then(|live| live.quick));
    assert!(first.is_some());
    assert_eq!(first, second);
}

#[test]
fn an_ordinary_shader_gets_no_quick_variant() {
    let mut glsl = shader("r = heavy(x) + heavy(1);");
    let usual = program(&glsl);
    glsl.options.quick_variant = true;
    let asked = program(&glsl);
    assert!(asked.quick.is_none() && asked.code_size.is_some());
    assert_eq!(asked.wgsl, usual.wgsl);
}

#[test]
fn calls_that_double_at_every_level_are_bounded() {
    let level = |n: u32| format!("int f{n}(int x) {{ return f{0}(f{0}(x)); }}\n", n - 1);
    for levels in [100, 1000] {
        let functions: String = (1..=levels).map(level).collect();
        let glsl = quick(shader(&format!("int f0(int x) {{ return heavy(x); }}\n{functions}---\nr = f{levels}(x);")));
        assert!(glsl.compile().result.program.is_some());
    }
}
