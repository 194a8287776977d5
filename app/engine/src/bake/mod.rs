//! Writes a sketch in a form that plays without shadepad: a [`Page`] for browsers, or for Shadertoy a whole project
//! ([`bake_project`]) or one pass as one file ([`bake_file`]). Its includes, values and keyframes are folded in.

mod comments;
mod header;
mod page;
mod shadertoy;
mod sources;

use std::path::PathBuf;

use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Error, Result, first_error};
use shadepad_sketch::files::Files;
use shadepad_sketch::model::Sketch;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;
use shaderc_core::Diagnostic;

pub use self::page::{Page, PageOptions};
pub use self::shadertoy::{ProjectTab, bake_file, bake_project};

pub struct Baked {
    pub bytes: Vec<u8>,
    /// The files from outside the sketch's folder that have gone into it.
    pub from_outside: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

/// `adjust` may change the sketch before it is compiled. Its warnings are left out, as opening it has shown them.
fn compile(request: &Request, files: &mut Files, adjust: impl FnOnce(&mut Sketch)) -> Result<Plan> {
    let (plan, diagnostics) = Plan::open(request, files, adjust);
    plan.ok_or_else(|| first_error(diagnostics))
}

/// A constant that has to be known when the shader is compiled cannot follow a curve.
fn refuse_keyframed_code(plan: &Plan, controls: &Controls) -> Result<()> {
    let Some(control) = plan.constants().find(|it| it.is_compiled_in() && controls.follows_keyframes(it)) else {
        return Ok(());
    };
    let name = &control.name;
    Err(Error::new(format!("the keyframes of `{name}` cannot be baked, as the shader needs it to be constant"))
        .at(plan.locate(control))
        .hint(format!("`--set {name}=VALUE` gives it a fixed value")))
}
