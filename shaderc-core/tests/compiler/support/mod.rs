//! The notations that tests are written in, and helpers that fail the test when anything goes wrong.
//!
//! A text that has no `main` of its own is the body of one. What stands above a line `---` goes at file scope.
//! [`values`] adds `expression => value` lines to this, and [`marks`] the places of diagnostics.

pub(crate) mod marks;
pub(crate) mod values;

use shaderc_core::Program;
use shaderc_core::reflect::Reflection;

use crate::harness::glsl::Glsl;
use crate::harness::gpu::{Gpu, Inputs, Outcome, Target};

/// A statement that makes three vertices cover the target, counter-clockwise.
pub(crate) const COVER: &str = "gl_Position = vec4(gl_VertexID == 1 ? 3. : -1., gl_VertexID == 2 ? 3. : -1., 0., 1.);";

/// Makes a whole shader of `text`, with any `#version` on its first line.
pub(crate) fn whole(text: &str) -> String {
    let text = text.trim_start();
    if text.contains("main(") {
        return text.to_owned();
    }
    let (globals, body) = text.split_once("---").unwrap_or(("", text));
    format!("{globals}void main() {{\n{}\n}}\n", body.strip_prefix('\n').unwrap_or(body))
}

/// Compiles and validates. The test runner shows the listing only if the test goes on to fail.
#[track_caller]
pub(crate) fn program(glsl: &Glsl) -> Program {
    let compiled = glsl.compile();
    println!("{compiled}");
    succeed(compiled.validated()).clone()
}

#[track_caller]
pub(crate) fn reflect(fragment: &str) -> Reflection {
    program(&Glsl::fragment(&whole(fragment))).reflection
}

#[track_caller]
pub(crate) fn draw(glsl: &Glsl, target: &Target, inputs: Inputs) -> Outcome {
    succeed(Gpu::shared().draw(&program(glsl), target, &[inputs]))
}

/// The first colour output of a single pixel.
#[track_caller]
pub(crate) fn colour(glsl: &Glsl) -> [f64; 4] {
    draw(glsl, &Target::new(1, 1), Inputs::default()).colours[&0][0]
}

/// Runs one workgroup.
#[track_caller]
pub(crate) fn compute(text: &str, inputs: Inputs) -> Outcome {
    dispatch(text, [1; 3], inputs)
}

#[track_caller]
pub(crate) fn dispatch(text: &str, groups: [u32; 3], inputs: Inputs) -> Outcome {
    succeed(Gpu::shared().dispatch(&program(&Glsl::compute(&whole(text))), groups, &inputs))
}

/// Like `unwrap`, but leaves the cause's line breaks readable.
#[track_caller]
pub(crate) fn succeed<T>(result: Result<T, String>) -> T {
    match result {
        Ok(value) => value,
        Err(cause) => panic!("{cause}"),
    }
}
