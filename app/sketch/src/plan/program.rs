//! Compiles one pass, and validates its WGSL with naga.

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use shaderc_core::{Code, Compilation, Diagnostic, Program};

use super::initialiser_fix;
use super::linked_pass::start_of_code;
use crate::error::{Error, Result, with_causes};
use crate::files::Files;
use crate::model::{Pass, is_user_defined};

pub fn compile(pass: &Pass, files: &mut Files, diagnostics: &mut Vec<Diagnostic>) -> Option<Program> {
    collect_diagnostics(shaderc_core::compile(&pass.shaders, &pass.options, files), pass, diagnostics)
}

/// Adds a compilation's diagnostics to `diagnostics`. Those about code that several passes share are added only once.
/// Returns the program, if there is one.
pub(super) fn collect_diagnostics(
    mut compilation: Compilation,
    pass: &Pass,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Program> {
    for diagnostic in &mut compilation.diagnostics {
        relocate_to_user_code(diagnostic, pass);
        diagnostic.hints.extend(advice(diagnostic, pass));
        if diagnostic.code == Some(Code::UniformInitialiser)
            && let Some(place) = &diagnostic.location
        {
            let own = pass.sources().find(|source| source.name == place.file).map(|source| &source.text[..]);
            let text = own.or_else(|| compilation.program.as_ref()?.source(&place.file));
            diagnostic.fix = initialiser_fix::fix(place, text);
        }
    }
    compilation.diagnostics.retain(|diagnostic| !diagnostics.contains(diagnostic));
    diagnostics.append(&mut compilation.diagnostics);
    compilation.program
}

/// An error in generated code, such as a prelude or a `main` wrapper, is caused by the user's code, and can only be fixed there.
fn relocate_to_user_code(diagnostic: &mut Diagnostic, pass: &Pass) {
    let Some(generated) = diagnostic.location.take_if(|place| !is_user_defined(&place.file)) else { return };
    let cause = diagnostic.related.iter().position(|related| is_user_defined(&related.location.file));
    let cause = cause.map(|index| diagnostic.related.remove(index).location);
    diagnostic.hints.push(format!("{} has `{}`", generated.file, generated.source_line.trim()));
    diagnostic.location = cause.or_else(|| start_of_code(pass)).or(Some(generated));
    diagnostic.fix = None;
}

/// A hint about shadepad's own features, to follow the compiler's hints.
fn advice(diagnostic: &Diagnostic, pass: &Pass) -> Option<String> {
    match diagnostic.code.as_ref()? {
        Code::UniformInitialiser => Some("or give the value in its comment, as in `// @default(0.5)`".into()),
        Code::UnknownVariable(name) => {
            Some(format!("declare `uniform {} {name};`, and shadepad feeds it", pass.feeds.get(name)?.usual_type()?))
        }
        _ => None,
    }
}

/// Validates the WGSL as wgpu will, except for the capabilities that differ between adapters.
pub fn validate(program: &Program) -> Result<(naga::Module, ModuleInfo)> {
    let invalid = |cause: &str, place: Option<naga::SourceLocation>| {
        Error::new(format!("the WGSL made from this shader is invalid: {cause}"))
            .at(place.and_then(|place| program.locate(place.offset as usize)))
            .hint("this is a bug in shadepad, not in the shader")
    };
    let wgsl = &program.wgsl;
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| invalid(error.message(), error.location(wgsl)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).map_err(|error| {
        // The spans go from the outermost to the innermost, so the last is the most precise.
        invalid(&with_causes(error.as_inner()), error.spans().last().map(|(span, _)| span.location(wgsl)))
    })?;
    Ok((module, info))
}
