//! One pass through the compiler, and its WGSL through naga.

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use shaderc_core::{Diagnostic, Program};

use crate::fault::{Fault, Result, with_causes};
use crate::files::Files;
use crate::sketch::Pass;

/// What is said about code that several passes share is added to `diagnostics` only once.
pub(crate) fn compile(pass: &Pass, files: &mut Files, diagnostics: &mut Vec<Diagnostic>) -> Option<Program> {
    let mut compilation = shaderc_core::compile(&pass.shaders, &pass.options, files);
    compilation.diagnostics.retain(|diagnostic| !diagnostics.contains(diagnostic));
    diagnostics.append(&mut compilation.diagnostics);
    compilation.program
}

/// Holds the WGSL to the rules that wgpu will, leaving aside what one adapter can do and another cannot.
pub(crate) fn validate(program: &Program) -> Result<(naga::Module, ModuleInfo)> {
    let invalid = |cause: &str, place: Option<naga::SourceLocation>| {
        Fault::new(format!("the WGSL made from this shader is invalid: {cause}"))
            .at(place.and_then(|place| program.locate(place.offset as usize)))
            .hint("this is a bug in shadepad, not in the shader")
    };
    let wgsl = &program.wgsl;
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| invalid(error.message(), error.location(wgsl)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).map_err(|error| {
        // The spans run from the whole function inwards.
        invalid(&with_causes(error.as_inner()), error.spans().last().map(|(span, _)| span.location(wgsl)))
    })?;
    Ok((module, info))
}
