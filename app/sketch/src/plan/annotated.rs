//! Warnings for annotations that are malformed, misspelt or do not fit their uniform.

use shaderc_core::reflect::{Declaration, Scalar, Uniform};
use shaderc_core::{Diagnostic, Location, Program};

use super::{MOST_WARNINGS, base_name, is_users};
use crate::error::Error;
use crate::model::{Annotation, Hints, annotations};

/// As the leaves of a struct do, and the names of one declaration; or whether they would, if there were one.
pub(crate) fn share_a_comment(a: &Uniform, b: &Uniform) -> bool {
    let (a, b) = (&a.declaration, &b.declaration);
    a.file == b.file && a.comment_bytes == b.comment_bytes && (a.comment_bytes.is_some() || a.line == b.line)
}

pub(super) fn check(program: &Program, diagnostics: &mut Vec<Diagnostic>) {
    let uniforms = &program.reflection.uniforms;
    let shared = uniforms.chunk_by(share_a_comment).map(|sharers| (&sharers[0].declaration, sharers));
    let members = uniforms.iter().filter_map(|uniform| Some((uniform.member.as_ref()?, std::slice::from_ref(uniform))));
    let complaints =
        shared.chain(members).flat_map(|(declaration, sharers)| check_comment(program, declaration, sharers));
    for complaint in complaints.take(MOST_WARNINGS) {
        if !diagnostics.contains(&complaint) {
            diagnostics.push(complaint);
        }
    }
}

fn check_comment(program: &Program, declaration: &Declaration, uniforms: &[Uniform]) -> Vec<Diagnostic> {
    let text = program.source(&declaration.file).filter(|_| is_users(&declaration.file));
    let Some((text, comment)) = text.zip(declaration.comment_bytes.clone()) else { return Vec::new() };
    let complain = |annotation: Annotation| {
        let error = match annotation.hints() {
            None => annotation.complaint().map(|(message, hint)| Error::new(message).hint(hint))?,
            Some(hints) => misfit(&annotation, &hints, uniforms)?,
        };
        let bytes = comment.start + annotation.bytes.start..comment.start + annotation.bytes.end;
        Some(error.at(Location::new(&declaration.file, text, bytes)).into_warning())
    };
    annotations(&text[comment.clone()]).filter_map(complain).collect()
}

/// An annotation need fit only one of the uniforms that share it.
fn misfit(annotation: &Annotation, hints: &Hints, uniforms: &[Uniform]) -> Option<Error> {
    let addressed = |uniform: &&Uniform| annotation.addressee().is_none_or(|name| name == base_name(uniform));
    let mut reasons = uniforms.iter().filter(addressed).map(|uniform| reason(hints, uniform));
    let Some(first) = reasons.next() else {
        let name = annotation.addressee()?;
        return Some(
            Error::new(format!("`{name}` is not declared here")).suggest(name, uniforms.iter().map(base_name)),
        );
    };
    first
        .filter(|_| reasons.all(|reason| reason.is_some()))
        .map(|reason| Error::new(format!("`@{}` {reason}", annotation.word)))
}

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
