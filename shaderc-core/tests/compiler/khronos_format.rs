//! The reader and the judge of Khronos cases, on cases written here.

use shaderc_core::Version;

use crate::harness::gpu::Gpu;
use crate::khronos::{Expect, Sources, parse, run};

const FILE: &str = r#"
# A comment, with a "quotation mark.
group outer "The # is no comment here"
    case doubling
        version 300 es
        desc "twice the input"
        values {
            input ivec2 given = [ ivec2(1, -2) | ivec2(30) ];
            uniform float factor = 2.0;
            output vec2 result = [ vec2(2.0, -4.0) | vec2(60.0, 60.0) ];
        }
        both ""
            #version 300 es
            precision highp float;
            ${DECLARATIONS}
            uniform float factor;
            void main() {
                ${SETUP}
                res\\
            ult = vec2(given) * factor;
                ${OUTPUT}
            }
        ""
    end
end
case pair
    expect link_fail
    require exactly_one_draw_buffer
    require extension { "GL_unknown" | "GL_EXT_shader_io_blocks" } in { vertex, fragment }
    vertex "" first ""
    fragment "" second ""
end
"#;

/// The verdict on the first case, after an edit to the file.
fn verdict(from: &str, to: &str) -> Result<(), String> {
    run(Gpu::shared(), &parse("file", &FILE.replace(from, to))?[0], |compiled| println!("{compiled}"))
}

#[test]
fn cases_are_named_by_their_groups_and_keep_their_settings() {
    let cases = parse("file", FILE).unwrap();
    let settings: Vec<_> = cases.iter().map(|case| (&*case.name, case.version, case.expect, case.applies)).collect();
    let first = ("file.outer.doubling", Version::Es(300), Expect::Pass, true);
    assert_eq!(settings, [first, ("file.pair", Version::Es(100), Expect::Refusal, false)]);
    assert_eq!(cases[1].extensions, ["GL_EXT_shader_io_blocks"]);
    assert_eq!(cases[1].sources, Sources::Pair { vertex: "first ".into(), fragment: "second ".into() });
}

#[test]
fn a_variable_has_a_value_for_each_run() {
    let case = parse("file", FILE).unwrap().remove(0);
    let values = case.inputs[0].values.iter().chain(&case.uniforms[0].values).map(ToString::to_string);
    assert_eq!(values.collect::<Vec<_>>(), ["ivec2(1, -2)", "ivec2(30, 30)", "float(2.0)"]);
}

#[test]
fn a_source_is_unindented_and_unescaped() {
    let Sources::Both(text) = parse("file", FILE).unwrap().remove(0).sources else { panic!("it is for both stages") };
    assert!(text.starts_with("#version 300 es\nprecision") && text.contains("\n    res\\\nult ="), "{text}");
}

#[test]
fn a_malformed_file_is_an_error_that_names_the_case() {
    for (from, to) in [("ivec2(30)", "ivec2(1, 2, 3)"), ("desc", "describe"), ("both", "vertex")] {
        assert!(parse("file", &FILE.replace(from, to)).unwrap_err().starts_with("file.outer.doubling: "), "{to}");
    }
}

#[test]
fn a_case_passes_only_if_every_run_is_within_tolerance() {
    assert_eq!(verdict("60.0)", "62.5)"), Ok(()));
    assert!(verdict("60.0)", "64.0)").unwrap_err().contains("run 1: result is"));
}

#[test]
fn a_case_that_should_be_refused_fails_if_it_compiles() {
    assert_eq!(verdict("desc \"twice the input\"", "expect compile_fail"), Err("(vertex) accepted".into()));
}
