//! Writes a sketch for Shadertoy.
//!
//! Passes that are written for the site keep their text (`own_text`). Any others are flattened into plain GLSL ES
//! (`tab`), after `layout` has shared out a frame's draws among the site's four buffers.

mod channels;
mod constants;
mod curve;
mod emulation;
mod functions;
mod json;
mod layout;
mod literal;
mod oscillator;
mod own_text;
mod project;
mod refusals;
mod tab;
mod target;
mod uniforms;

use shadepad_sketch::controls::Controls;
use shadepad_sketch::dialect::shadertoy::{self, PassKind};
use shadepad_sketch::error::{Error, Result, first_error, has_errors};
use shadepad_sketch::files::Files;
use shadepad_sketch::model::{Draw, Pass, Sketch, Work};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;
use shaderc_core::reflect::ViewDimension;
use shaderc_core::{Diagnostic, Rules, Shader, Source, Stage, Version};

pub use self::json::ProjectTab;
use self::layout::Layout;
pub use self::project::bake_project;
use self::tab::Tab;
use super::{Baked, compile, header};

/// A sketch with the values that it is baked with.
#[derive(Clone, Copy)]
struct Subject<'a> {
    request: &'a Request,
    plan: &'a Plan,
    controls: &'a Controls,
}

/// The resulting text has been checked by compiling it as Shadertoy would.
pub fn bake_file(request: &Request, controls: &Controls, files: &mut Files) -> Result<Baked> {
    let mut warnings = Vec::from_iter(left_out_take(controls));
    let plan = compile(request, files, |sketch| warnings.extend(leave_out_sound(sketch)))?;
    let subject = Subject { request, plan: &plan, controls };
    let pass = refusals::only_pass(subject)?;
    refusals::check_animation(subject)?;
    let tab = Tab::image(subject, &Layout::single(subject, pass), 0, files)?;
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

fn left_out_take(controls: &Controls) -> Option<Diagnostic> {
    let take = &controls.timeline.take;
    let what = if take.has_length() { "the take" } else { "the mouse's position" };
    let warning = Error::new(format!("{what} is left out, as on Shadertoy only the viewer moves the mouse"));
    (!take.is_empty()).then(|| warning.into_warning())
}

fn estimated_level(subject: Subject) -> Option<Diagnostic> {
    let warning = Error::new("the audio level is estimated from a channel's waveform, without smoothing");
    subject.plan.passes().iter().any(|pass| uniforms::reads_level(subject, pass)).then(|| warning.into_warning())
}

/// Compiles the text as GLSL ES 3.00, which lacks some of what a sketch may use.
fn verify(text: &str, kind: PassKind, shapes: [ViewDimension; 4]) -> Result<()> {
    let shader = Shader::new(Stage::Fragment, Source::new("the baked shader", text));
    let mut pass = Pass::new("Image", vec![shader], Work::Draw(Draw::over(Sketch::SCREEN)));
    shadertoy::wrap(&mut pass, kind, shapes);
    pass.options.rules = Rules::Strict(Version::Es(300));
    let diagnostics = shaderc_core::compile(&pass.shaders, &pass.options, &mut shaderc_core::NoIncludes).diagnostics;
    if has_errors(&diagnostics) {
        return Err(first_error(diagnostics).hint("Shadertoy has only GLSL ES 3.00"));
    }
    Ok(())
}
