//! Each mistake is one error, in its place and in GLSL's terms.

use crate::harness::glsl::Glsl;
use crate::support::marks::{each_refused, errors, only_error, place};

#[test]
fn types_that_do_not_fit_are_both_named() {
    each_refused(&[
        ("vec3 «v = vec2(1)»;", "vec2 vec3"),
        ("int n; «n = 1.5»;", "int float"),
        ("vec2 v = «vec2(1) + vec3(1)»;", "vec2 vec3"),
        ("vec2 v = «mat2(1) * vec3(1)»;", "mat2 vec3"),
        ("bool b = «vec2(1) < vec2(2)»;", "vec2"),
        ("float f = «1.5 % 2.»;", "float"),
        ("if («1») {}", "bool int"),
        ("vec2 v = «true ? vec2(1) : vec3(1)»;", "vec2 vec3"),
        ("vec2 f() { «return vec3(1)»; }\n---\n", "vec2 vec3"),
        ("float list[2]; float f = «list[.5]»;", "float"),
        ("float list[2]; float «other[3] = list»;", "float[2] float[3]"),
    ]);
}

#[test]
fn constructors_and_selections_are_checked() {
    each_refused(&[
        ("vec4 v = «vec4(1, 2)»;", "vec4"),
        ("vec2 v = «vec2(1, 2, 3)»;", "vec2"),
        ("struct Ray { float t; };\n---\nRay r = «Ray(1., 2.)»;", "Ray"),
        ("struct Ray { float t; };\n---\nRay r; float f = r«.length_»;", "Ray length_"),
        ("vec2 v; float f = v«.z»;", "vec2"),
        ("vec4 v; vec2 w = v«.xg»;", "xg"),
    ]);
}

#[test]
fn only_variables_are_assigned() {
    each_refused(&[
        ("const int limit = 1; «limit = 2»;", "limit"),
        ("uniform float time;\n---\n«time += 1.»;", "time"),
        ("in vec2 uv;\n---\n«uv.x++»;", "uv"),
        ("vec2 v; «v.xx = vec2(1)»;", ""),
        ("void set(out float f) { f = 1.; }\n---\nset(«1.»);", "out"),
    ]);
}

#[test]
fn statements_belong_in_their_places() {
    each_refused(&[
        ("«break»;", "break"),
        ("switch (1) { default: «continue»; }", "continue"),
        ("switch (1) { case 7: break; «case 7»: break; }", "7"),
        ("int n = 1; switch (1) { «case n»: break; }", "constant"),
        ("int n = 1; float «list[n]»;", "constant"),
        ("«gl_Position» = vec4(1);", "gl_Position"),
    ]);
}

#[test]
fn every_called_function_has_a_body_and_none_calls_itself() {
    only_error(&Glsl::fragment("float promised(); void main() { promised(); }"), "promised");
    only_error(
        &Glsl::fragment("void pong(); void ping() { pong(); } void pong() { ping(); } void main() { ping(); }"),
        "recurs",
    );
    only_error(&Glsl::fragment("float f() { return 1.; }"), "main");
}

#[test]
fn syntax_errors_say_what_was_expected() {
    each_refused(&[
        ("float a = «1.\nfloat» b = 2.;", ";"),
        ("float a = (1. + «2.;»", ")"),
        ("float a = 1. «+ ;»", "expression"),
        ("float a = 1. «@» ;", "@"),
        ("int n = «09»;", "octal"),
        ("#version 330\n---\nint n = «4294967296»;", "32"),
    ]);
}

#[test]
fn what_webgpu_cannot_do_is_said_once() {
    only_error(&Glsl::vertex("#version 150\nvoid main() { EmitVertex(); }"), "geometry");
}

#[test]
fn independent_faults_are_all_reported() {
    errors(
        "float f() { return «first»; }
         float g() { float a = «;» return 1.; }
         ---
         vec3 «v = vec2(f(), g())»;
         «last»();",
        &["first", "expression", "vec2 vec3", "last"],
    );
}

#[test]
fn a_fault_does_not_spread_to_what_uses_it() {
    errors(
        "«Unknown» thing;
         ---
         float a = «lost» * 2. + thing.member[0];
         vec3 «b = vec2(1)»;
         float c = «*» 2.;
         gl_FragColor = vec4(normalize(b * a), max(c, a)) + sin(thing);",
        &["Unknown", "lost", "vec2 vec3", "expression"],
    );
}

#[test]
fn a_location_counts_characters_and_ignores_line_directives() {
    let error = only_error(&Glsl::fragment("#line 100\nvoid main() {\n\t/* π≈3 */ lost = 1;\n}"), "lost");
    let location = error.location.as_ref().unwrap();
    assert_eq!((place(location), location.length), (("fragment", 3, 12), 4));
    let shown = error.to_string();
    assert!(shown.contains("fragment:3:12") && shown.contains("lost = 1;") && shown.contains("^^^^"), "{shown}");
}
