use shaderc_core::inspect::LoopBudget;
use shaderc_core::reflect::Block;

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Gpu, Inputs, Outcome, Target};
use crate::support::{COVER, program, succeed};

fn with_budget(mut glsl: Glsl, turns: Option<u32>) -> shaderc_core::Program {
    let mut budget = LoopBudget::default();
    (budget.turns, budget.vertex_stage_reports) = (turns, true);
    glsl.options.loop_budget = Some(budget);
    program(&glsl)
}

fn blamed(program: &shaderc_core::Program, outcome: &Outcome) -> Option<u32> {
    program.exhausted_loop(outcome.words.get(Block::LOOPS)?[0]).map(|place| place.line)
}

/// The iterations that `body` counts in `n`, and the line of the loop that ran out. `body` starts on line 2.
fn run(body: &str, turns: Option<u32>) -> (f64, Option<u32>) {
    let head = "uniform int zero; int n; void count(int times) { for (int i = 0; i < times; i++) n++; } void main() {";
    let program = with_budget(Glsl::fragment(&format!("{head}\n{body}\ngl_FragColor = vec4(n + zero); }}")), turns);
    let outcome = succeed(Gpu::shared().draw(&program, &Target::new(1, 1), &[Inputs::default()]));
    (outcome.colours[&0][0][0], blamed(&program, &outcome))
}

#[test]
fn proven_loops_need_no_budget() {
    for (body, turns) in [
        ("for (int i = 0; i < 10; i++) n++;", 10),
        ("for (uint i = 9u; i > 0u; --i) n++;", 9),
        ("for (int i = 9; 0 <= i && zero == 0; i -= 3) n++;", 4),
        ("for (float t = -1.; t <= 1.; t = t + .25) n++;", 9),
        ("for (float t; t++ < 5.;) n++;", 5),
        ("float t, u; for (u = 2.; ++u < 5.; t += u) n++;", 2),
        ("for (float a = 1.; a > .1; a *= .5) n++;", 4),
        ("for (float a = 1.; a < 9.; a += a) n++;", 4),
        ("int i = 0; while (i < 6) { i++; if (i > 2) continue; n++; }", 2),
        ("int i = 0; do n++; while (++i < 3);", 3),
        ("do n++; while (false);", 1),
        ("for (int i = clamp(zero, 0, 3); i < min(zero + 7, 5); i++) n++;", 5),
        ("int last = zero > 0 ? 8 : 3; for (int i = 0; i < last; i++) n++;", 3),
        ("count(2); count(5);", 7),
        ("count(abs(clamp(zero - 9, -4, 2)));", 4),
        ("count(int(step(0., float(zero)) + step(1., float(zero))));", 1),
        ("int last = -6; if (zero == 0) last *= -1; count(last);", 6),
        ("int last; if (zero == 0) last = 2; else last = 8; last += 1; count(last);", 3),
        ("float t, u; for (t = u = 1.; t < 4.; t++) n++;", 3),
        ("for (int i = 0; i != 5; i++) n++;", 5),
        ("int last = clamp(zero, 0, 3); for (int i = 9; i != last; --i) n++;", 9),
    ] {
        assert_eq!(run(body, Some(0)), (turns.into(), None), "{body}");
    }
}

#[test]
fn finite_loops_that_could_take_hours_together_draw_on_the_budget_for_their_real_turns() {
    let nest = |inner: &str| format!("for (int i = 0; i < 100000; i++) {{ {inner} if (n == 60) break; }}");
    for inner in ["for (int j = 0; j < 100000; j++) n++;", "count(100000);"] {
        let (turns, line) = run(&nest(inner), Some(100));
        assert!(turns == 99.0 && line.is_some(), "{inner}: {turns}");
    }
    assert_eq!(run(&nest("for (int j = 0; j < 100000; j++) { if (j == 3) break; n++; }"), Some(100)), (60.0, None));
    assert_eq!(run("while (true) count(10000000);", Some(100)), (99.0, Some(1)));
}

#[test]
fn whatever_may_be_endless_is_stopped_at_its_line() {
    for body in [
        "while (true) n++;",
        "int by = 1; if (zero == 0) by -= 1; for (int i = 0; i < 10; i += by) n++;",
        "int by = 0; if (zero != 0) by = 1; for (int i = 0; i < 10; i += by) n++;",
        "int by = 1; if (zero != 0) by = 2; else by = zero; for (int i = 0; i < 10; i += by) n++;",
        "int by = 1; switch (zero) { case 0: if (n == 0) { by = 0; break; } by = 1; } for (int i; i < 9; i += by) n++;",
        "int by = -1, sum = by += 1; for (int i = 0; i < 10; i += sum) n++;",
        "for (int i = 0; i < 10; i += abs(clamp(zero, -1, 1))) n++;",
        "for (int i = 0; i < 10;) n++;",
        "for (int i = 0; i < 10; i--) n++;",
        "for (int i = 0; i < 10; i += zero) n++;",
        "for (int i = 0; i < 10; i++) { n++; i = 0; }",
        "for (int i = 0, end = 10; i < end; i++) { n++; end++; }",
        "for (int i = 0; i < 10 || zero == 0; i++) n++;",
        "for (int i = 0; i <= 0x7fffffff; i++) n++;",
        "for (int i = 0; i < zero + 1000; i++) n++;",
        "for (uint i = 0u; i < uint(zero - 1); i++) n++;",
        "for (uint i = 9u; i >= 0u; i--) n++;",
        "for (float t = 1e8; t < 1e8 + 99.; t++) n++;",
        "for (float t = 0.; t < 1e-36; t += 1e-39) n++;",
        "float tiny = 1e-39; for (float t = 0.; t < 1e3; t += tiny * 1e38) n++;",
        "for (float a = 0.; a < 9.; a *= 2.) n++;",
        "for (float t = 0., whole; t < 9.; t++) { n++; modf(0., t); }",
        "int i = 0; while (i < 6) { n++; if (zero == 0) continue; i++; }",
        "int i = 0; while (i < 6) { n++; if (zero > 0) i++; }",
        "int step = 1; if (zero == 0) step = 0; for (int i = 0; i < 6; i += step) n++;",
        "do n++; while (zero == 0);",
        "for (int i = 0; i != 5; i += 2) n++;",
        "for (int i = 6; i != 5; i++) n++;",
        "for (int i = 0; i != 5; i--) n++;",
        "for (int i = 0; i != (~i & 1); i++) n++;",
        "for (float t = 0.; t != 2.5; t++) n++;",
        "int i = 5; do { n++; i++; } while (i != 5);",
        "float t, by = 1.; t = by = 0.; for (; t < 4.; t += by) n++;",
    ] {
        assert_eq!(run(body, Some(100)), (100.0, Some(2)), "{body}");
    }
    assert_eq!(run("count(3); count(zero + 1000);", Some(100)), (100.0, Some(1)));
}

#[test]
fn all_unproven_loops_share_one_budget_to_the_last_turn() {
    let body = "for (int i = zero; i < 60; i++) n++;\nfor (int i = zero; i < 40; i++) n++;";
    assert_eq!(run(body, Some(100)), (100.0, None));
    assert_eq!(run(body, Some(99)), (99.0, Some(3)));
}

#[test]
fn of_nested_loops_the_endless_one_is_blamed() {
    let (finite, endless) = ("for (int i = zero; i < 30; i++)", "while (zero == 0)");
    assert_eq!(run(&format!("{endless}\n{finite} n++;"), Some(1000)).1, Some(2));
    assert_eq!(run(&format!("{finite}\n{endless} n++;"), Some(1000)).1, Some(3));
}

#[test]
fn without_a_number_a_long_turn_weighs_more() {
    assert_eq!(run("for (int i = zero; i < 60000; i++) n++;", None), (60_000.0, None));
    let long = "while (zero == 0) { n++; for (int i = 0; i < 99999; i++) if (i == zero) break; }";
    assert_eq!(run(long, None), (4096.0, Some(2)));
}

#[test]
fn once_one_has_run_out_no_other_invocation_starts_such_a_loop() {
    let text = "uniform int n;\nvoid main() { while (gl_FragColor.r <= float(n)) gl_FragColor++; }";
    let inputs = Inputs::default().words(Block::LOOPS, [7]);
    let outcome = succeed(Gpu::shared().draw(&with_budget(Glsl::fragment(text), None), &Target::new(1, 1), &[inputs]));
    assert_eq!((outcome.colours[&0][0], &outcome.words[Block::LOOPS][..1]), ([0.0; 4], &[7][..]));
}

#[test]
fn vertex_and_compute_stages_report_too() {
    let vertex = format!("uniform int n; void main() {{ {COVER}\nwhile (n == 0) gl_Position.z *= .5; }}");
    let glsl = Glsl::linked(&vertex, "uniform int n; void main() { for (int i = 0; i < n; i++) gl_FragColor++; }");
    let linked = with_budget(glsl, Some(50));
    assert_eq!(
        blamed(&linked, &succeed(Gpu::shared().draw(&linked, &Target::new(1, 1), &[Inputs::default()]))),
        Some(2)
    );

    let text = "layout(local_size_x = 4) in; shared int s; void main() {\n\nwhile (s == 0) barrier(); }";
    let compute = with_budget(Glsl::compute(text), Some(50));
    assert_eq!(blamed(&compute, &succeed(Gpu::shared().dispatch(&compute, [2, 1, 1], &Inputs::default()))), Some(3));
}

#[test]
fn the_estimate_counts_loops_to_their_end_and_a_host_may_bound_what_is_proven() {
    let estimate = |bound: &str, most_proven_operations| {
        let text = format!("uniform int n; void main() {{ for (int i = 0; i < {bound}; i++) gl_FragColor.r += 1.; }}");
        let (mut glsl, mut budget) = (Glsl::fragment(&text), LoopBudget::default());
        (budget.turns, budget.most_proven_operations) = (Some(500), most_proven_operations);
        glsl.options.loop_budget = Some(budget);
        program(&glsl).most_operations(shaderc_core::Stage::Fragment)
    };
    // An iteration has a comparison, a step and an addition. The comparison that ends the loop counts as one more.
    assert_eq!([estimate("10", None), estimate("1000", None)], [Some(33), Some(3003)]);
    assert_eq!([estimate("n", None), estimate("1000", Some(2999))], [Some(1500); 2]);
}
