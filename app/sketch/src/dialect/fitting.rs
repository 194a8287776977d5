//! The pass that scales a filter's input to the size of its output.

use shaderc_core::{Shader, Source, Stage};

use super::parts;
use super::uniforms::ISF_INPUT;
use crate::model::{
    Content, Draw, Feed, Format, Input, Pass, Schedule, Sketch, Target, Work, is_user_defined, nested_name,
};

/// The sampler of that pass. Values files refer to it by this name.
const UNSCALED: &str = "picture";
const SOURCE_NAME: &str = "<image scaling>";

/// Hosts draw a filter at the size of its input image, and many shaders rely on that when they read it by the pixel.
pub(super) fn fit_to_screen(sketch: &mut Sketch, name: &str) {
    let Some(input) = sketch.inputs.get_mut(name) else { return };
    let fitted = fitted_name(name);
    let image = std::mem::replace(input, Input::target(&fitted));

    let mut pass = scaling_pass(&fitted, UNSCALED, Input { sampling: image.sampling.with_mipmaps(), ..image }, &fitted);
    pass.schedule = Schedule::Once;
    pass.feeds_pixel_filter = name == ISF_INPUT;
    sketch.passes.insert(sketch.passes.partition_point(|pass| !is_user_defined(&pass.name)), pass);
    sketch.add_target(parts::target(fitted, Format::RGBA16F));
}

/// The name of the pass that scales the image for a sampler, and of its target. Values files refer to it.
fn fitted_name(sampler: &str) -> String {
    format!("<fitted {sampler}>")
}

/// Whether `input` is the scaled image for a filter's sampler, in a single file or in a manifest.
pub(super) fn is_fitted(input: &Input, sampler: &str) -> bool {
    // A manifest puts the name of its pass after the `<`.
    let fitted = fitted_name(sampler);
    matches!(&input.content, Content::Target(name) if name.ends_with(fitted.trim_start_matches('<')))
}

fn scaling_pass(name: &str, sampler: &str, input: Input, target: &str) -> Pass {
    let code = include_str!("fit.glsl").replace(UNSCALED, sampler);
    let shader = Shader::new(Stage::Fragment, Source::new(SOURCE_NAME, code));
    let mut pass = Pass::new(name, vec![shader], Work::Draw(Draw::over(target)));
    pass.feed([("RENDERSIZE", Feed::Resolution)]);
    pass.inputs.insert(sampler.into(), input);
    pass
}

/// The passes and samplers by which a values file may give a manifest's filter its image, with the one that counts first.
pub(crate) fn image_samplers<'a>(filter: &str, sampler: &'a str) -> [(String, &'a str); 2] {
    [(filter.into(), sampler), (nested_name(filter, &fitted_name(sampler)), UNSCALED)]
}

/// Takes the place of a bypassed filter that reads an image or a video, and gives that to the passes after it. These
/// passes have the filter's [samplers](image_samplers), so they also get a file that was chosen for it.
pub(super) fn unfiltered(filter: &Pass, sampler: &str, input: Input, target: &str, sketch: &mut Sketch) -> Vec<Pass> {
    let pass = |name: &str, sampler, input, target: &str| Pass {
        origin: filter.origin.clone(),
        ..scaling_pass(name, sampler, input, target)
    };
    if sampler != ISF_INPUT {
        return vec![pass(&filter.name, sampler, input, target)];
    }
    let fitted = nested_name(&filter.name, &fitted_name(sampler));
    sketch.add_target(parts::target(&fitted, Format::RGBA16F));
    let scaling = Pass {
        part_of: Some(filter.name.clone()),
        feeds_pixel_filter: true,
        ..pass(&fitted, UNSCALED, input, &fitted)
    };
    vec![scaling, pass(&filter.name, sampler, Input::target(&fitted), target)]
}

/// A still image is scaled once, and anything else in every frame. Call this when the user's choices have been bound.
pub(super) fn follow_moving_inputs(sketch: &mut Sketch) {
    // In a manifest, `connect` and the pass's entry have decided.
    for pass in sketch.passes.iter_mut().filter(|pass| is_fitting(pass) && pass.part_of.is_none()) {
        if pass.inputs.values().any(|input| !matches!(input.content, Content::Image(_))) {
            pass.schedule = Schedule::EachFrame(1);
        }
    }
}

/// What comes before a filter in a manifest.
#[derive(Clone, Copy, Default)]
pub(super) struct Upstream {
    pub has_image: bool,
    /// The pass just before is ISF too, so the alpha that it writes is meant.
    pub is_isf: bool,
    pub has_filter: bool,
}

/// Gives the pass that scales the image for `sampler` its input in a manifest: whatever is `bound`, or
/// else the pass before, as that would be shown. Filters are written for hosts whose images go from 0 to 1.
pub(super) fn connect(fitting: &mut Pass, sampler: &str, bound: Option<Input>, upstream: Upstream) {
    if let Some(bound) = bound {
        fitting.inputs.insert(UNSCALED.into(), bound);
    } else if upstream.has_image && sampler != "endImage" {
        fitting.inputs.insert(UNSCALED.into(), Input::target(Target::PREVIOUS));
        fitting.options.defines.push(("SHADEPAD_CLAMPED".into(), "1".into()));
        fitting.options.defines.extend((!upstream.is_isf).then(|| ("SHADEPAD_OPAQUE".into(), "1".into())));
    }
    // The user may wire it to a render target.
    fitting.schedule = Schedule::EachFrame(1);
    if upstream.has_filter {
        fitting.chained_inputs = &[UNSCALED];
    }
}

/// Whether a pass is one that scales a filter's input.
pub fn is_fitting(pass: &Pass) -> bool {
    pass.sources().any(|source| source.name == SOURCE_NAME)
}
