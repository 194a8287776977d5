//! What is different on Shadertoy, though the sketch can be baked.

use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::Error;
use shaderc_core::Diagnostic;

use super::subject::Subject;
use super::uniforms;

pub(super) fn left_out_take(controls: &Controls) -> Option<Diagnostic> {
    let take = &controls.timeline.take;
    let what = if take.has_length() { "the take" } else { "the mouse's position" };
    let warning = Error::new(format!("{what} is left out, as on Shadertoy only the viewer moves the mouse"));
    (!take.is_empty()).then(|| warning.into_warning())
}

pub(super) fn estimated_level(subject: Subject) -> Option<Diagnostic> {
    let warning = Error::new("the audio level is estimated from a channel's waveform, without smoothing");
    subject.plan.passes().iter().any(|pass| uniforms::reads_level(subject, pass)).then(|| warning.into_warning())
}
