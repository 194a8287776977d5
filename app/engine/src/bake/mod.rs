//! Writes a sketch in a form that plays without shadepad: a [`Page`] for browsers, or for Shadertoy a whole project
//! ([`bake_project`]) or one pass as one file ([`bake`]). Its includes, values and keyframes are folded in.

mod header;
mod page;
mod shadertoy;
mod sources;

use std::path::PathBuf;

use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::plan::{Control, Plan};
use shaderc_core::Diagnostic;

pub use self::page::{Page, PageOptions};
pub use self::shadertoy::{ProjectTab, bake, bake_project, is_project, leave_out_sound};

pub struct Baked {
    pub text: String,
    /// The files from outside the sketch's folder that have gone into the text.
    pub from_outside: Vec<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

/// A constant that has to be known when the shader is compiled cannot follow a curve.
fn refuse_keyframed_code(plan: &Plan, controls: &Controls) -> Result<()> {
    let follows_keyframes =
        |it: &&Control| controls.timeline.has_keyframes(it) && !controls.overridden.contains(&it.name);
    let Some(control) = plan.constants().filter(|it| it.is_compiled_in()).find(follows_keyframes) else {
        return Ok(());
    };
    let name = &control.name;
    Err(Error::new(format!("the keyframes of `{name}` cannot be baked, as the shader needs it to be constant"))
        .at(plan.locate(control))
        .hint(format!("`--set {name}=VALUE` gives it a fixed value")))
}
