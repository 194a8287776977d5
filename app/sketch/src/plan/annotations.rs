//! Warnings for annotations that are malformed, misspelt or do not fit their uniform.

use shaderc_core::reflect::{Declaration, Scalar, Uniform};
use shaderc_core::{Diagnostic, Location, Program};

use super::limits::MAX_WARNINGS;
use super::step::base_name;
use crate::error::Error;
use crate::model::{Annotation, Hints, annotations, is_user_defined};

/// Whether two uniforms have the same comment, or would have if one were added. The members of a struct do, and so do
/// the names of one declaration.
pub(crate) fn share_a_comment(a: &Uniform, b: &Uniform) -> bool {
    let (a, b) = (&a.declaration, &b.declaration);
    a.file == b.file && a.comment_bytes == b.comment_bytes && (a.comment_bytes.is_some() || a.line == b.line)
}

pub(super) fn check(program: &Program, diagnostics: &mut Vec<Diagnostic>) {
    let uniforms = &program.reflection.uniforms;
    let groups = uniforms.chunk_by(share_a_comment).map(|group| (&group[0].declaration, group));
    let members = uniforms.iter().filter_map(|uniform| Some((uniform.member.as_ref()?, std::slice::from_ref(uniform))));
    let warnings = groups.chain(members).flat_map(|(declaration, group)| check_comment(program, declaration, group));
    for warning in warnings.take(MAX_WARNINGS) {
        if !diagnostics.contains(&warning) {
            diagnostics.push(warning);
        }
    }
}

fn check_comment(program: &Program, declaration: &Declaration, uniforms: &[Uniform]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if is_user_defined(&declaration.file)
        && let Some(text) = program.source(&declaration.file)
        && let Some(comment) = &declaration.comment_bytes
    {
        for annotation in annotations(&text[comment.clone()]) {
            let error = match annotation.hints() {
                None => annotation.problem().map(|(message, hint)| Error::new(message).hint(hint)),
                Some(hints) => mismatch(&annotation, &hints, uniforms),
            };
            let Some(error) = error else { continue };
            let bytes = comment.start + annotation.bytes.start..comment.start + annotation.bytes.end;
            warnings.push(error.at(Location::new(&declaration.file, text, bytes)).into_warning());
        }
    }
    warnings
}

/// The error for an annotation that fits none of the uniforms that share it.
fn mismatch(annotation: &Annotation, hints: &Hints, uniforms: &[Uniform]) -> Option<Error> {
    let applies = |uniform: &&Uniform| annotation.uniform_name().is_none_or(|name| name == base_name(uniform));
    let reasons: Option<Vec<String>> = uniforms.iter().filter(applies).map(|uniform| reason(hints, uniform)).collect();
    if let Some(reason) = reasons?.first() {
        return Some(Error::new(format!("`@{}` {reason}", annotation.word)));
    }
    let name = annotation.uniform_name()?;
    Some(Error::new(format!("`{name}` is not declared here")).suggest(name, uniforms.iter().map(base_name)))
}

/// Why `hints` do not fit `uniform`, if they do not.
fn reason(hints: &Hints, uniform: &Uniform) -> Option<String> {
    let (ty, name) = (uniform.ty, base_name(uniform).rsplit('.').next().unwrap_or_default());
    let wanted = ty.components() * uniform.array_size as usize;
    let is_scale = !hints.ranges.is_empty() || hints.step.is_some() || hints.is_logarithmic;
    match (&hints.style, &hints.default) {
        (Some(style), _) if !style.fits(ty) => Some(format!("does not fit `{name}`, which is of type {ty}")),
        _ if is_scale && ty.scalar == Scalar::Bool => Some(format!("does not fit `{name}`, which is of type {ty}")),
        (_, Some(_)) if uniform.initial.is_some() => Some(format!("is ignored, as `{name}` has an initialiser")),
        (_, Some(given)) if given.len() != wanted => {
            let values = if given.len() == 1 { "value" } else { "values" };
            Some(format!("gives {} {values}, but `{name}` takes {wanted}", given.len()))
        }
        _ => None,
    }
}
