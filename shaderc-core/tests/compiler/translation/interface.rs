//! Coordinates, and what goes into and out of a stage.

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Inputs, Outcome, Target};
use crate::support::marks::diagnostics;
use crate::support::values::check_linked;
use crate::support::{COVER, colour, draw, whole};
use shaderc_core::Severity;

const POSITIONED: &str = "in vec4 position;\n---\ngl_Position = position;";

fn run(vertex: &str, fragment: &str, target: &Target, inputs: Inputs) -> Outcome {
    draw(&Glsl::linked(&whole(vertex), &whole(fragment)), target, inputs)
}

fn reds(outcome: &Outcome) -> Vec<f64> {
    outcome.colours[&0].iter().map(|pixel| pixel[0]).collect()
}

/// A triangle that covers the target, at one depth.
fn positions(z: f64, w: f64) -> Inputs {
    Inputs::default().attribute("position", &[-w, -w, z, w, 3.0 * w, -w, z, w, -w, 3.0 * w, z, w])
}

#[test]
fn row_zero_is_the_bottom_of_clip_space() {
    let vertex = format!("out vec2 clip;\n---\n{COVER} clip = gl_Position.xy;");
    let fragment = "in vec2 clip;\n---\ngl_FragColor = vec4(gl_FragCoord.xy, sign(clip));";
    let outcome = run(&vertex, fragment, &Target::new(2, 2), Inputs::default());
    let expected = [[0.5, 0.5, -1.0, -1.0], [1.5, 0.5, 1.0, -1.0], [0.5, 1.5, -1.0, 1.0], [1.5, 1.5, 1.0, 1.0]];
    assert_eq!(outcome.colours[&0], expected);
}

#[test]
fn a_varying_that_grows_upwards_has_a_positive_derivative() {
    let vertex = format!("out float height;\n---\n{COVER} height = gl_Position.y;");
    check_linked(&vertex, "in float height;\n---\ndFdy(height) => 2.", Inputs::default());
}

#[test]
fn counter_clockwise_is_the_front() {
    check_linked(POSITIONED, "gl_FrontFacing => true", positions(0.0, 1.0));
    let clockwise = Inputs::default().attribute("position", &[-1, -1, 0, 1, -1, 3, 0, 1, 3, -1, 0, 1]);
    check_linked(POSITIONED, "gl_FrontFacing => false", clockwise);
}

#[test]
fn clip_depth_runs_from_minus_w_to_w() {
    let returning_early =
        "in vec4 position;\n---\ngl_Position = position; if (position.w > 0.) return; gl_Position *= 0.;";
    check_linked(returning_early, "gl_FragCoord.zw => vec2(.25, .5)", positions(-1.0, 2.0));
    let too_near = run(POSITIONED, "gl_FragColor = vec4(1);", &Target::new(1, 1), positions(-3.0, 2.0));
    assert_eq!(reds(&too_near), [0.0]);
}

#[test]
fn vertex_and_instance_numbers_are_ints() {
    let vertex = "
        flat out int number;
        ---
        int corner = gl_VertexID - 3;
        gl_Position = vec4(float(gl_InstanceID - 1) + float(corner == 1), corner == 2 ? 7. : -1., 0, 1);
        number = gl_InstanceID * 10 - gl_VertexID / 3;";
    let target = Target { vertices: 3..6, instances: 0..2, ..Target::new(2, 1) };
    let outcome = run(vertex, "flat in int number;\n---\ngl_FragColor = vec4(number);", &target, Inputs::default());
    assert_eq!(reds(&outcome), [-1.0, 9.0]);
}

#[test]
fn a_point_size_is_ignored_and_a_point_coordinate_is_reported() {
    let vertex = format!("{COVER} gl_PointSize = 2.; gl_PointSize *= 2.;");
    check_linked(&vertex, "gl_FragCoord.y => .5", Inputs::default());
    let glsl = Glsl::fragment(&whole("gl_FragColor = gl_PointCoord.xyxy;"));
    let severity = if glsl.compile().result.program.is_some() { Severity::Warning } else { Severity::Error };
    assert!(diagnostics(&glsl, severity).iter().any(|it| it.message.contains("gl_PointCoord")));
}

#[test]
fn an_output_is_a_global_that_survives_an_early_return() {
    let text = whole(
        "out vec4 result;
         void brighten() { result.rg += result.gr + 1.; }
         ---
         result.g = 2.;
         brighten();
         if (gl_FragCoord.x < 9.) return;
         result = vec4(9);",
    );
    assert_eq!(colour(&Glsl::fragment(&text)), [3.0, 3.0, 0.0, 0.0]);
}

#[test]
fn outputs_have_any_width_type_and_location() {
    let text = whole(
        "#version 300 es
         layout(location = 3) out highp uint mask;
         layout(location = 0) out highp float level;
         layout(location = 1) out highp ivec2 cell;
         ---
         level = -1.5; cell = ivec2(-2, 3); mask = 0xffffffffu;",
    );
    let colours = draw(&Glsl::fragment(&text), &Target::new(1, 1), Inputs::default()).colours;
    assert_eq!(colours.keys().copied().collect::<Vec<_>>(), [0, 1, 3]);
    assert_eq!([colours[&0][0][0], colours[&3][0][0]], [-1.5, u32::MAX.into()]);
    assert_eq!(colours[&1][0][..2], [-2.0, 3.0]);
}

#[test]
fn an_array_of_outputs_takes_a_location_for_each_element() {
    let declared = "out vec4 layers[2];\n---\nfor (int i = 0; i < 2; i++) layers[i] = vec4(i + 1);";
    for text in [declared, "gl_FragData[0] = vec4(1); gl_FragData[1] = vec4(2);"] {
        let colours = draw(&Glsl::fragment(&whole(text)), &Target::new(1, 1), Inputs::default()).colours;
        assert_eq!([colours[&0][0], colours[&1][0]], [[1.0; 4], [2.0; 4]]);
    }
}

#[test]
fn depth_is_the_triangles_unless_it_is_written() {
    let target = Target { depth: true, ..Target::new(2, 1) };
    assert_eq!(run(POSITIONED, "gl_FragColor = vec4(1);", &target, positions(0.5, 1.0)).depth, [0.75; 2]);
    let written = "gl_FragDepth = gl_FragCoord.x; gl_FragDepth /= 4.;";
    assert_eq!(run(POSITIONED, written, &target, positions(0.5, 1.0)).depth, [0.125, 0.375]);
}
