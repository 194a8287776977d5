use shaderc_core::inspect::Question;

use super::{ask, ask_with};
use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Inputs, Target};
use crate::support::draw;

const MARCH: &str = "\
float halve(inout float d, out int sign) {
    if (d < 1.0) {
        sign = -1;
        return d;
    }
    d /= 2.0;
    return -d;
}
float never() { return 1.0; }
void main() {
    float d = gl_FragCoord.x;
    int s;
    for (int i = 0; i < 9; i++) {
        if (halve(d, s) > 0.0) break;
    }
    if (d > 9.0)
        discard;
    gl_FragColor.rg = vec2(d, s++);
}";

#[test]
fn values_follow_loops_calls_inout_and_early_returns() {
    let expected = "11: d=2.5; 12: s=0; \
        13: i=0; 1: d=2.5; 2: if=false; 6: d=1.25; 7: return=-1.25; 14: d=1.25 s=0; 14: if=false; \
        13: i=1; 1: d=1.25; 2: if=false; 6: d=0.625; 7: return=-0.625; 14: d=0.625 s=0; 14: if=false; \
        13: i=2; 1: d=0.625; 2: if=true; 3: sign=-1; 4: return=0.625; 14: d=0.625 s=-1; 14: if=true; \
        16: if=false; 18: s=0; 18: gl_FragColor.rg=[0.625,-1.0]";
    assert_eq!(ask(MARCH, Question::Lines).hits().join("; "), expected);
}

#[test]
fn lines_that_did_not_run_have_sites_without_counts() {
    let answer = ask(MARCH, Question::Lines);
    let sites = || answer.instruments.sites.iter().zip(&answer.trace.counts);
    let has_run = |line| sites().any(|(site, &count)| site.lines.contains(&line) && count > 0);
    let idle = (1..20).filter(|line| sites().any(|(site, _)| site.lines.contains(line)) && !has_run(*line));
    assert_eq!(Vec::from_iter(idle), [9, 17]);
}

#[test]
fn the_picture_and_the_order_of_effects_stay_the_same() {
    let text = "int n; int next() { return ++n; }
        void add(inout int a, int b) { a = a * 3 + b; }
        void main() {
            int a[3], i = int(gl_FragCoord.x) % 2;
            a[i++] += next() * 10 + (n += 2);
            add(a[next() % 3], n++), i > 1 && next() > 0 ? add(i, n) : add(n, i--);
            for (float t; t++ < 3.; a[2] += next()) switch (i) { case 0: continue; default: n *= 2; }
            gl_FragColor = vec4(a[0], a[1], a[2], n + i) + dFdx(gl_FragCoord.x * gl_FragCoord.y);
        }";
    let plain = draw(&Glsl::fragment(text), &Target::new(4, 2), Inputs::default());
    assert_eq!(ask(text, Question::Lines).colours, plain.colours[&0]);
}

#[test]
fn every_type_is_recorded_whole() {
    let text = "struct S { bvec2 b; uint u[2]; mat2 m; };
        void main() {
            S s = S(bvec2(true, false), uint[](1u, ~0u), mat2(1, 2, 3, -4));
            float large[2000], bad = 1.0 / (gl_FragCoord.x - 2.5);
        }";
    let struct_hit = r#"3: s={"b":[true,false],"u":[1,4294967295],"m":[[1.0,2.0],[3.0,-4.0]]}"#;
    assert_eq!(ask(text, Question::Lines).hits(), [struct_hit, "4: large=null", "4: bad=\"Infinity\""]);
}

#[test]
fn macros_and_includes_are_told_at_their_place() {
    let glsl = Glsl::fragment("#include \"twice\"\n#define BUMP x += 1.\nvoid main() {\nfloat x = twice(2.);\nBUMP; }");
    let glsl = glsl.file("twice", "\n\n\n\n\n\nfloat twice(float v) { return 2. * v; }");
    let answer = ask_with(glsl, Question::Lines, |_| {}, Inputs::default(), Target::new(4, 2));
    assert_eq!(answer.hits(), ["7: v=2.0", "7: return=4.0", "4: x=4.0", "5: x=5.0"]);
    assert_eq!(answer.instruments.sites[answer.trace.hits[0].site].location.file, "twice");
}

#[test]
fn a_long_loop_is_cut_short_and_leaves_room_for_what_follows() {
    let answer =
        ask("void main() { int sum;\nfor (int i = 1; i <= 5000; i++)\nsum += i;\nsum = -sum; }", Question::Lines);
    let hits = answer.hits();
    assert!(answer.trace.is_cut_short && answer.trace.counts.contains(&5000));
    assert_eq!(hits[hits.len() - 2..], [format!("3: sum={}", 1024 * 1025 / 2), format!("4: sum={}", -5000 * 5001 / 2)]);
    assert!(!ask(MARCH, Question::Lines).trace.is_cut_short);
}

#[test]
fn of_overlapping_fragments_the_nearest_is_traced() {
    let vertex = "flat out int layer; void main() { layer = gl_InstanceID;
        gl_Position = vec4(gl_VertexID == 1 ? 3. : -1., gl_VertexID == 2 ? 3. : -1., layer == 1 ? -.5 : .5, 1.); }";
    let glsl = Glsl::linked(vertex, "flat in int layer; void main() { int seen = layer; gl_FragColor = vec4(1); }");
    let target = Target { instances: 0..3, ..Target::new(4, 2) };
    let answer = ask_with(glsl, Question::Lines, |aim| aim.may_overlap = true, Inputs::default(), target);
    assert_eq!(answer.hits()[0], "1: seen=1");
}

#[test]
fn a_plain_build_has_no_trace_of_them() {
    let program = crate::support::program(&Glsl::fragment(MARCH));
    assert!(program.instruments().is_none() && program.reflection.blocks.is_empty());
    assert!(!program.wgsl.contains("trace") && !program.wgsl.contains("budget"));
}
