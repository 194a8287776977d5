//! Hints, related places and fixes.

use shaderc_core::Diagnostic;

use crate::harness::glsl::Glsl;
use crate::support::marks::{errors, only_error, place};
use crate::support::whole;

fn related_lines(diagnostic: &Diagnostic) -> Vec<u32> {
    diagnostic.related.iter().map(|related| related.location.line).collect()
}

#[track_caller]
fn hints(text: &str) -> String {
    errors(text, &[""])[0].hints.join("\n")
}

#[test]
fn a_misspelling_is_met_with_the_nearest_name() {
    let table = [
        ("float radius = 1.; float f = «raduis»;", "radius"),
        ("float f = «smoothstpe»(0., 1., .5);", "smoothstep"),
        ("vec4 v = «gl_FragCoords»;", "gl_FragCoord"),
        ("struct Ray { vec3 origin; };\n---\nRay r; vec3 v = r«.orign»;", "origin"),
        ("struct Material { int id; };\n---\n«Materail» m;", "Material"),
    ];
    for (text, name) in table {
        assert!(hints(text).contains(name), "{name}");
    }
}

#[test]
fn a_name_that_is_far_off_or_out_of_scope_is_not_suggested() {
    assert!(!hints("float radius = 1.; float f = «quaternion»;").contains("radius"));
    assert!(!hints("{ float radius = 1.; } float f = «raduis»;").contains("radius"));
}

#[test]
fn a_failed_call_lists_its_candidates() {
    let text = "void paint(vec2 at) {} void paint(mat3 by, bool on) {}\n---\n«paint(ivec4(1))»;";
    let error = errors(text, &["paint ivec4"]).remove(0);
    let candidates = error.hints.join("\n");
    assert!(candidates.contains("paint(vec2") && candidates.contains("paint(mat3"), "{candidates}");
    assert!(hints("vec3 v = «cross(vec2(1), vec2(2))»;").contains("cross(vec3"));
}

#[test]
fn an_ambiguous_call_is_an_error() {
    errors("void f(int a, float b) {} void f(float a, int b) {}\n---\n«f(1, 1)»;", &["ambiguous"]);
}

#[test]
fn a_redefinition_points_to_the_first() {
    for text in ["int twin;\n«float twin»;\n---\n", "void twin() {}\n«void twin()» {}\n---\n"] {
        assert_eq!(related_lines(&errors(text, &["twin"])[0]), [1]);
    }
}

#[test]
fn an_error_from_a_macro_stands_at_its_use_and_points_to_its_text() {
    let text = "#define INNER lost\n#define OUTER(x) (x + INNER)\n---\nfloat f = «OUTER»(1.);";
    assert!(related_lines(&errors(text, &["lost"])[0]).contains(&1));
}

#[test]
fn an_error_in_a_macros_argument_stands_at_the_argument() {
    errors("#define HALF(x) (x * .5)\n---\nfloat f = HALF(1. +\n«lost»);", &["lost"]);
}

#[test]
fn a_whole_number_where_a_float_belongs_is_fixed() {
    for statement in ["«float f = 12»;", "float f = «.5 * 12»;", "float f = «pow(.5, 12)»;"] {
        let text = format!("#version 300 es\nprecision highp float;\n---\n{statement}");
        let fix = errors(&text, &["int"]).remove(0).fix.expect("there is a fix");
        let (_, _, column) = place(&fix.location);
        let mut line = fix.location.source_line.clone();
        line.replace_range(column as usize - 1..(column + fix.location.length) as usize - 1, &fix.replacement);
        assert_eq!(line, fix.location.source_line.replace("12", "12.0"));
    }
}

#[test]
fn a_fix_respells_the_literals_and_never_hides_a_mistake() {
    let fix = |statement: &str| {
        let text = whole(&format!("#version 300 es\nprecision highp float; uniform float x;\n---\n{statement}"));
        only_error(&Glsl::fragment(&text), "").fix.map(|fix| fix.replacement)
    };
    assert_eq!(fix("float f = clamp(x, 0, 1);").as_deref(), Some("0.0, 1.0"));
    assert_eq!(fix("vec3 v = (1., 2., 3.);").as_deref(), Some("vec3(1., 2., 3.)"));
    assert_eq!(fix("float f = 1 / 2;"), None);
}

#[test]
fn a_forgotten_type_or_a_stray_brace_is_one_error() {
    only_error(&Glsl::fragment(&whole("for (i = 0; i < 3; i++) gl_FragColor += vec4(i);")), "`i`");
    only_error(
        &Glsl::fragment("void main() { if (true) {} }\n gl_FragColor.x = 1.; gl_FragColor.y = 1.; return; }"),
        "outside",
    );
}
