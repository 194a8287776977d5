//! The passes that run before the image: buffers, double buffers, convolution pyramids and jump floods.

use shaderc_core::{Shader, Source, Stage};

use super::shader::Code;
use crate::dialect::{glsl, parts};
use crate::model::{
    Draw, Feed, Filter, Format, Formula, Input, Pass, Sampling, Schedule, Size, Sketch, Target, Work, Wrap,
};

/// The passes are fixed before the screen's size is known. These suit 4,096 pixels, and more than enough do no harm.
const PYRAMID_LEVELS: u32 = 10;
const FLOOD_JUMPS: u32 = 13;

pub(super) fn add(sketch: &mut Sketch, code: &Code) {
    let mut passes = Vec::new();
    for (prefix, sampler) in [("BUFFER_", "u_buffer"), ("DOUBLE_BUFFER_", "u_doubleBuffer")] {
        for number in code.numbers(prefix) {
            let target = buffer(code, format!("{sampler}{number}"));
            passes.push(code.pass(&format!("{prefix}{number}"), &target.name));
            sketch.add_target(target);
        }
    }
    for number in code.numbers("PYRAMID_") {
        passes.extend(pyramid(sketch, code, number));
    }
    for number in code.numbers("FLOOD_") {
        passes.extend(flood(sketch, code, number));
    }
    sketch.passes.splice(..0, passes);
}

/// A buffer's target. The comment on its sampler may give its size.
fn buffer(code: &Code, name: String) -> Target {
    let declaration = code.uniform(&name);
    let size = declaration.as_ref().and_then(|uniform| commented_size(uniform.comment));
    let origin = declaration.and_then(|uniform| code.place_of(&uniform));
    Target { size: size.unwrap_or(Size::relative(1.0)), origin, ..parts::target(name, Format::RGBA32F) }
}

/// `512x256` is in pixels, and `0.5` is a fraction of the screen.
fn commented_size(comment: &str) -> Option<Size> {
    let word = comment.split_whitespace().next()?;
    match word.split_once(['x', 'X']) {
        Some((width, height)) => Some(Size::fixed(width.parse().ok()?, height.parse().ok()?)),
        None => word.parse().ok().filter(|&fraction| word.contains('.') && fraction > 0.0).map(Size::relative),
    }
}

/// The shader draws a source, which is halved level by level. On the way back up, each level is combined with the one below.
fn pyramid(sketch: &mut Sketch, code: &Code, number: u32) -> Vec<Pass> {
    let result = buffer(code, format!("u_pyramid{number}"));
    let mut target = |direction: &str, level: u32| {
        let mut target = Target { name: format!("<pyramid {number} {direction} {level}>"), ..result.clone() };
        for side in &mut target.size.0[..2] {
            *side = side.clone().over(Formula::Number(f64::from(1 << level)));
        }
        sketch.add_target(target.clone());
        target.name
    };
    let down = Vec::from_iter((0..=PYRAMID_LEVELS).map(|level| target("down", level)));
    let mut up = Vec::from_iter((1..PYRAMID_LEVELS).map(|level| target("up", level)));
    up.insert(0, result.name.clone());
    up.extend(down.last().cloned());

    let step = |name: String, level: usize, output: &str, inputs: &[&String]| {
        let mut pass = algorithm(code, "PYRAMID_ALGORITHM", include_str!("pyramid.frag"), name, output);
        let samplers = ["u_pyramidTex0", "u_pyramidTex1"].map(String::from);
        pass.inputs.extend(samplers.into_iter().zip(inputs.iter().cycle().map(|name| nearest(name))));
        pass.feed([
            ("u_pyramidDepth", Feed::constant(&[level as f64])),
            ("u_pyramidTotalDepth", Feed::constant(&[PYRAMID_LEVELS.into()])),
            ("u_pyramidUpscaling", Feed::constant(&[(inputs.len() == 2).into()])),
            ("u_pixel", Feed::TexelSize),
        ]);
        pass
    };
    let levels = 0..PYRAMID_LEVELS as usize;
    let mut passes = vec![code.pass(&format!("PYRAMID_{number}"), &down[0])];
    passes.extend(levels.clone().map(|at| step(down[at + 1].clone(), at, &down[at + 1], &[&down[at]])));
    passes.extend(
        levels.rev().map(|at| step(format!("<pyramid {number} up {at}>"), at, &up[at], &[&down[at], &up[at + 1]])),
    );
    sketch.add_target(result);
    passes
}

/// The shader draws seeds, each holding its own position. Jumps that halve each time spread the nearest to every texel.
fn flood(sketch: &mut Sketch, code: &Code, number: u32) -> [Pass; 2] {
    let target = buffer(code, format!("u_flood{number}"));
    let mut jumps =
        algorithm(code, "FLOOD_ALGORITHM", include_str!("flood.frag"), format!("<flood {number}>"), &target.name);
    jumps.schedule = Schedule::EachFrame(FLOOD_JUMPS);
    jumps.inputs.insert("u_floodSrc".into(), nearest(&target.name));
    jumps.feed([("u_floodIndex", Feed::Iteration), ("u_floodTotal", Feed::constant(&[FLOOD_JUMPS.into()]))]);
    let seeds = code.pass(&format!("FLOOD_{number}"), &target.name);
    sketch.add_target(target);
    [seeds, jumps]
}

/// One step of an algorithm: the shader's own if it tests the macro, and otherwise the built-in one.
fn algorithm(code: &Code, own: &str, built_in: &str, name: String, output: &str) -> Pass {
    if code.tests(own) {
        return Pass { name, ..code.pass(own, output) };
    }
    let shader = Shader::new(Stage::Fragment, Source::new(format!("<{}>", own.to_lowercase()), built_in));
    glsl::pass(name, vec![shader], Work::Draw(Draw::over(output)))
}

fn nearest(target: &str) -> Input {
    Input { sampling: Sampling::new(Filter::Nearest, Wrap::Clamp), ..Input::target(target) }
}
