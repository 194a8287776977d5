use shaderc_core::inspect::Question;

use super::{ask, file};

/// The hits of the line that ends in `//?`, without its number.
fn hits(text: &str) -> Vec<String> {
    let line = 1 + text.lines().position(|line| line.ends_with("//?")).expect("a marked line") as u32;
    let hits = ask(text, Question::Scope { file: file(), line }).hits();
    hits.iter().map(|hit| hit.split_once(':').expect("a line").1.trim().to_owned()).collect()
}

#[test]
fn a_line_is_hit_after_its_last_statement_with_the_innermost_of_each_name() {
    let text = "int early = 1; uniform float u;
        void f(int a) { int b = 2; { float a = .5; int gone; }
            { bool b = true; a++; early++; //?
            int later; }
        }
        int late; void main() { f(7); late++; f(9); }";
    assert_eq!(hits(text), ["early=2 a=8 b=true", "early=3 a=10 b=true"]);
}

#[test]
fn a_line_that_jumps_is_hit_either_way() {
    let text = "int f(inout int n) {
            if (n > 1) return n++; //?
            return 0; }
        void main() { int n = 1; f(n); n++; f(n); }";
    assert_eq!(hits(text), ["n=1", "n=3"]);
    assert_eq!(hits("void main() { for (int i = 0;; i++) {\nif (i == 1) break; //?\n} }"), ["i=0", "i=1"]);
    assert_eq!(hits("void main() { int n = 4;\ndiscard; //?\n}"), ["n=4"]);
}

#[test]
fn a_loop_on_one_line_is_hit_after_each_turn() {
    let text = "void main() { int s = 0;\nfor (int i = 1; i < 4; i++) { if (i == 2) continue; s += i; } //?\n}";
    assert_eq!(hits(text), ["s=1 i=1", "s=1 i=2", "s=4 i=3"]);
}

#[test]
fn a_header_is_hit_when_its_test_has_run() {
    assert_eq!(hits("void main() {\nfor (int i = 0; i < 2; i++) { //?\nint a; } }"), ["i=0", "i=1"]);
    assert_eq!(hits("void main() { int n;\nif (n++ > 0) { //?\nn = 7; } }"), ["n=1"]);
    assert_eq!(hits("void main() { int n; do {\nn++;\n} while (n < 2); //?\n}"), ["n=1", "n=2"]);
    assert_eq!(hits("void f(int a) { //?\na++; }\nvoid main() { f(3); }"), ["a=3"]);
}

#[test]
fn any_line_of_a_long_statement_stands_for_it_and_outputs_are_variables() {
    assert_eq!(hits("void main() { gl_FragColor = vec4(1,\n2, //?\n3, 4); }"), ["gl_FragColor=[1.0,2.0,3.0,4.0]"]);
}

#[test]
fn a_line_that_does_not_run_has_a_site_and_one_without_code_has_none() {
    let text = "void unused() {\nint a; }\n// a comment\nvoid main() {}";
    let [idle, empty] = [2, 3].map(|line| ask(text, Question::Scope { file: file(), line }));
    assert_eq!((idle.instruments.sites.len(), idle.trace.hits.len(), empty.instruments.sites.len()), (1, 0, 0));
}

#[test]
fn more_than_the_buffer_holds_is_said_to_be_cut_short() {
    let text = "void main() { float a[64];\nfor (int i = 0; i < 10000; i++) a[0]++;\n}";
    let trace = ask(text, Question::Scope { file: file(), line: 2 }).trace;
    assert!(trace.is_cut_short && trace.counts == [10_000]);
    assert_eq!(trace.hits.len(), (1 << 17) / 17);
}
