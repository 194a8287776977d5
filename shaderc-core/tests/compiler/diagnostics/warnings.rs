//! Warnings: of what differs between GPUs, and of what a dialect's home would refuse.

use shaderc_core::{Rules, Severity, Version};

use crate::harness::glsl::Glsl;
use crate::support::marks::{diagnosed, warnings};

fn lenient(text: &str) -> Glsl {
    Glsl::fragment(text).rules(Rules::Lenient(Version::Es(300)))
}

#[test]
fn a_value_read_before_it_is_set_is_warned_of_once() {
    warnings(
        "void add(«out float glow) { glow += 1.»; }
         ---
         float «total;
         total += 1.»;
         add(total);
         gl_FragColor = vec4(total);",
        &["glow", "total"],
    );
}

#[test]
fn a_value_set_on_every_path_or_by_a_call_is_not() {
    warnings(
        "void set(out float f) { f = 1.; }
         ---
         float a, b, list[2];
         vec2 v;
         if (gl_FragCoord.x > 1.) a = 1.; else a = 2.;
         set(b);
         v.x = 1.; v.y = 2.;
         for (int i = 0; i < 2; i++) list[i] = 0.;
         gl_FragColor = vec4(a, b, v) + list[1];",
        &[],
    );
}

#[test]
fn a_missing_return_is_warned_of_only_if_it_can_be_reached() {
    warnings(
        "«float sometimes(bool b) { if (b) return 1.; }»
         float both(bool b) { if (b) return 1.; else return 2.; }
         float looping(int n) { for (;;) if (n++ > 2) return 1.; }
         float switching(int n) { switch (n) { case 0: return 1.; default: discard; } }
         ---
         gl_FragColor = vec4(sometimes(true), both(true), looping(0), switching(0));",
        &["sometimes return"],
    );
}

#[test]
fn a_power_of_a_negative_constant_is_warned_of() {
    warnings("gl_FragColor = vec4(«pow(-2., gl_FragCoord.x)», pow(2., -gl_FragCoord.x), 0, 1);", &["pow negative"]);
}

#[test]
fn lenient_rules_warn_where_their_version_refuses() {
    let table = [
        ("---\nfloat «f = 1»; c = vec4(f);", "int float"),
        ("uniform sampler2D s;\n---\nc = «texture2D»(s, vec2(0));", "texture2D"),
        ("uniform float u; «float g = u»;\n---\nc = vec4(g);", "constant"),
        ("---\nfloat «sample» = 1.; c = vec4(1);", "sample"),
        ("---\nc = vec4(«bitCount»(3));", "bitCount"),
    ];
    for (text, words) in table {
        let text = format!("precision highp float; out vec4 c;\n{text}");
        diagnosed(Severity::Warning, lenient, &text, &[words]);
        warnings(&text.replace(['«', '»'], ""), &[]);
    }
}

#[test]
fn lenient_rules_still_refuse_what_no_driver_takes() {
    diagnosed(Severity::Error, lenient, "int «n = 1.5»;", &["int float"]);
}

#[test]
fn the_lenient_dialect_warns_of_a_choice_between_structs() {
    let text = "struct S { int n; }; uniform bool first; out highp int n;\n---\nn = («first ? S(1) : S(2)»).n;";
    diagnosed(Severity::Warning, lenient, text, &["WebGL ?:"]);
}
