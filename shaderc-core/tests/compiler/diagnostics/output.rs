//! The WGSL as something to read, and the way back from it to the GLSL.

use shaderc_core::Program;

use crate::harness::glsl::Glsl;
use crate::support::{program, whole};

fn sample() -> Program {
    let text = whole(
        "#include \"library\"
         uniform float speed;
         ---
         float total = 0.;
         for (int turn = 0; turn < 4; turn++)
             total += wobble(speed * float(turn));
         gl_FragColor = vec4(total);",
    );
    program(&Glsl::fragment(&text).file("library", "float wobble(float phase) {\n  return cos(phase);\n}"))
}

#[test]
fn the_users_names_and_loops_are_kept() {
    let wgsl = sample().wgsl;
    for text in ["fn wobble(phase: f32) -> f32", "var total", "for (var turn", "total += wobble("] {
        assert!(wgsl.contains(text), "{text}");
    }
}

#[test]
fn a_place_in_the_wgsl_leads_to_its_glsl_line() {
    let program = sample();
    for (text, file, line) in [("cos(", "library", 2), ("total +=", "fragment", 6)] {
        let location = program.locate(program.wgsl.find(text).unwrap()).unwrap();
        assert_eq!((&*location.file, location.line), (file, line));
    }
}

#[test]
fn the_output_is_the_same_each_time() {
    let (first, second) = (sample(), sample());
    assert_eq!((first.wgsl, first.reflection), (second.wgsl, second.reflection));
}

#[test]
fn the_largest_float_is_spelled_within_range() {
    // The shortest digits, 3.4028235e38, lie above it; naga rounds them down and browsers refuse them.
    let wgsl = program(&Glsl::fragment(&whole("gl_FragColor = gl_FragCoord * 3.402823466e38;"))).wgsl;
    assert!(wgsl.contains("3.4028234663852886e38"));
}
