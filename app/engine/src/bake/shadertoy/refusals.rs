//! What Shadertoy cannot do, as errors with their causes.

use shadepad_sketch::dialect;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::{Blend, Geometry, Pass, Schedule, Size};
use shadepad_sketch::plan::{LinkedPass, is_user_defined};
use shaderc_core::{Diagnostic, Shader, Stage};

use super::oscillator;
use super::subject::Subject;
use crate::bake::refuse_keyframed_code;

/// Refuses a sketch that cannot be one file. Passes that only scale its images do not count.
pub(super) fn check_single_pass(Subject { plan, controls, .. }: Subject) -> Result<()> {
    const OTHER_FORMS: &str = "a `.json` output takes buffers too, and a `.html` page any sketch";
    let passes = Vec::from_iter(plan.passes().iter().filter(|pass| !dialect::is_fitting(&pass.desc)));
    let [pass] = passes[..] else {
        let names = Vec::from_iter(passes.iter().map(|pass| pass.desc.name.as_str()));
        let message = format!("only a sketch of one pass can be baked, and this one has {}", names.len());
        return Err(Error::new(message).hint(format!("its passes are {}", names.join(", "))).hint(OTHER_FORMS));
    };
    let refuse =
        |cause| Error::new(format!("this pass cannot be baked, as {cause}")).at(pass.origin()).hint(OTHER_FORMS);
    if !is_user_defined(&pass.desc.name) {
        return Err(refuse("the sketch has no image of its own"));
    }
    screen_filler(pass)?;
    let screen =
        plan.screen.as_ref().filter(|&screen| pass.desc.draw().and_then(|it| it.outputs.first()) == Some(screen));
    let size = screen.and_then(|screen| plan.target(screen)).map(|desc| &desc.size);
    let obstacles = [
        (pass.desc.draw().is_some_and(|draw| draw.blend != Blend::None), "it blends"),
        (pass.desc.schedule != Schedule::EachFrame(1), "it does not run once in each frame"),
        (controls.timeline.scenes.contains_key(&pass.desc.name), "it is limited to a span of time"),
        (!pass.feedback.is_empty(), "it reads its own last frame"),
        (size != Some(&Size::relative(1.0)), "it does not draw the screen at full size"),
    ];
    obstacles.into_iter().find(|(holds, _)| *holds).map_or(Ok(()), |(_, cause)| Err(refuse(cause)))
}

/// The fragment shader of a pass that runs for every pixel of its target.
pub(super) fn screen_filler(pass: &LinkedPass) -> Result<&Shader> {
    let fragment = pass.desc.shaders.iter().find(|shader| shader.stage == Stage::Fragment);
    let (draw, fragment) = pass.desc.draw().zip(fragment).ok_or_else(|| refusal(pass, "it has no fragment shader"))?;
    if draw.geometry != Geometry::Fullscreen && !has_stock_vertices(&pass.desc) {
        return Err(refusal(pass, "it draws geometry with a vertex shader of its own"));
    }
    Ok(fragment)
}

pub(super) fn refusal(pass: &LinkedPass, cause: &str) -> Error {
    let (name, whole) = (&pass.desc.name, pass.desc.part_of.as_ref());
    let name = if is_user_defined(name) { name } else { whole.unwrap_or(name) };
    let error = Error::new(format!("the pass `{name}` cannot be baked, as {cause}")).at(pass.origin());
    error.hint("a `.html` page takes any sketch")
}

/// Refuses keyframes and modulation that cannot be written as functions of `iTime`.
pub(super) fn check_animation(Subject { plan, controls, .. }: Subject) -> Result<()> {
    let (timeline, mut checks) = (&controls.timeline, vec![refuse_keyframed_code(plan, controls)]);
    for (control, index) in plan.numbers().filter(|(control, _)| control.is_used) {
        for (modulator, _) in timeline.modulators(control, index) {
            checks.push(oscillator::function("", modulator, index, timeline.tempo).map(drop).map_err(|cause| {
                Error::new(format!("the modulation of `{}` cannot be baked, as {cause}", control.name))
                    .at(plan.locate(control))
                    .hint("in the window, \"Turn into keyframes\" gives a curve that can")
            }));
        }
    }
    all(checks).map(drop)
}

/// Like collecting the results, except that the first error also lists the others. The user then learns at once of all
/// that is in the way.
pub(super) fn all<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(error) => errors.push(Diagnostic::from(error)),
        }
    }
    let mut errors = errors.into_iter();
    let Some(mut first) = errors.next() else { return Ok(values) };
    for Diagnostic { message, hints, .. } in errors {
        let also = (message != first.message).then(|| format!("also, {message}"));
        for hint in also.into_iter().chain(hints) {
            if !first.hints.contains(&hint) {
                first.hints.push(hint);
            }
        }
    }
    Err(first.into())
}

/// Whether a dialect's own vertex shader spreads a quad over the screen.
pub(super) fn has_stock_vertices(pass: &Pass) -> bool {
    let mut vertex = pass.shaders.iter().filter(|shader| shader.stage == Stage::Vertex).flat_map(|it| &it.sources);
    pass.draw().is_some_and(|draw| draw.geometry == Geometry::QUAD)
        && !vertex.any(|source| is_user_defined(&source.name))
}
