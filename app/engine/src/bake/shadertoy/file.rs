//! Writes a sketch of one pass as one file of GLSL.

use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::Files;
use shadepad_sketch::model::{Pass, Sketch, Work};
use shadepad_sketch::request::Request;
use shaderc_core::Diagnostic;

use super::layout::Layout;
use super::refusals;
use super::subject::Subject;
use super::tab::Tab;
use super::warnings::{estimated_level, left_out_take};
use crate::bake::{Baked, compile, header};

/// The resulting text has been checked by compiling it as Shadertoy would.
pub fn bake_file(request: &Request, controls: &Controls, files: &mut Files) -> Result<Baked> {
    let mut warnings = Vec::from_iter(left_out_take(controls));
    let plan = compile(request, files, |sketch| warnings.extend(leave_out_sound(sketch)))?;
    let subject = Subject { request, plan: &plan, controls };
    refusals::check_single_pass(subject)?;
    refusals::check_animation(subject)?;
    let tab = Tab::image(subject, &Layout::single(subject), 0, files)?;
    let text = tab.text(header::write(&tab.sources, tab.channels.instructions()))?;
    warnings.extend(estimated_level(subject));
    Ok(Baked { bytes: text.into(), from_outside: tab.sources.outside_files().collect(), warnings })
}

/// Returns a warning for each pass that it has removed.
fn leave_out_sound(sketch: &mut Sketch) -> impl Iterator<Item = Diagnostic> {
    sketch.passes.extract_if(.., |pass| matches!(pass.work, Work::Sound)).map(|Pass { name, .. }| {
        Error::new(format!("the sound shader `{name}` is left out, as it has a tab of its own on Shadertoy"))
            .into_warning()
    })
}
