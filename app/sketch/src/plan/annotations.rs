//! Warnings for annotations that are malformed, misspelt or do not fit their control.

use shaderc_core::reflect::{Declaration, Scalar, Uniform, ValueType};
use shaderc_core::{Constant, Diagnostic, Location, Program};

use super::limits::MAX_WARNINGS;
use super::linked_pass::base_name;
use crate::error::Error;
use crate::model::{Annotation, Hints, Style, annotations, is_user_defined};

/// Whether two uniforms have the same comment, or would have if one were added. The members of a struct do, and so do
/// the names of one declaration.
pub(crate) fn share_a_comment(a: &Uniform, b: &Uniform) -> bool {
    let (a, b) = (&a.declaration, &b.declaration);
    a.file == b.file && a.comment_bytes == b.comment_bytes && (a.comment_bytes.is_some() || a.line == b.line)
}

/// A uniform or a constant that a comment belongs to.
struct Subject<'a> {
    name: &'a str,
    ty: ValueType,
    /// The components of all elements.
    count: usize,
    has_initialiser: bool,
    is_constant: bool,
}

impl<'a> Subject<'a> {
    fn of_uniform(uniform: &'a Uniform) -> Self {
        let (ty, has_initialiser) = (uniform.ty, uniform.initial.is_some());
        let count = ty.components() * uniform.array_size as usize;
        Self { name: base_name(uniform), ty, count, has_initialiser, is_constant: false }
    }

    fn of_constant(constant: &'a Constant) -> Self {
        let count = constant.value.len();
        Self { name: &constant.name, ty: constant.ty, count, has_initialiser: true, is_constant: true }
    }
}

pub(super) fn check(program: &Program, diagnostics: &mut Vec<Diagnostic>) {
    let uniforms = &program.reflection.uniforms;
    let groups = uniforms.chunk_by(share_a_comment);
    let groups = groups.map(|group| (&group[0].declaration, Vec::from_iter(group.iter().map(Subject::of_uniform))));
    let members = uniforms.iter().filter_map(|it| Some((it.member.as_ref()?, vec![Subject::of_uniform(it)])));
    let constants = program.constants.chunk_by(|a, b| a.declaration.comment_bytes == b.declaration.comment_bytes);
    let constants = constants.map(|group| (&group[0].declaration, group.iter().map(Subject::of_constant).collect()));
    let all = groups.chain(members).chain(constants);
    let warnings = all.flat_map(|(declaration, subjects)| check_comment(program, declaration, &subjects));
    for warning in warnings.take(MAX_WARNINGS) {
        if !diagnostics.contains(&warning) {
            diagnostics.push(warning);
        }
    }
}

fn check_comment(program: &Program, declaration: &Declaration, subjects: &[Subject]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    if is_user_defined(&declaration.file)
        && let Some(text) = program.source(&declaration.file)
        && let Some(comment) = &declaration.comment_bytes
    {
        for annotation in annotations(&text[comment.clone()]) {
            let error = match annotation.hints() {
                None => annotation.problem().map(|(message, hint)| Error::new(message).hint(hint)),
                Some(hints) => mismatch(&annotation, &hints, subjects),
            };
            let Some(error) = error else { continue };
            let bytes = comment.start + annotation.bytes.start..comment.start + annotation.bytes.end;
            warnings.push(error.at(Location::new(&declaration.file, text, bytes)).into_warning());
        }
    }
    warnings
}

/// The error for an annotation that fits none of the subjects that share it.
fn mismatch(annotation: &Annotation, hints: &Hints, subjects: &[Subject]) -> Option<Error> {
    let applies = |subject: &&Subject| annotation.uniform_name().is_none_or(|name| name == subject.name);
    let reasons: Option<Vec<String>> = subjects.iter().filter(applies).map(|subject| reason(hints, subject)).collect();
    if let Some(reason) = reasons?.first() {
        return Some(Error::new(format!("`@{}` {reason}", annotation.word)));
    }
    let name = annotation.uniform_name()?;
    Some(Error::new(format!("`{name}` is not declared here")).suggest(name, subjects.iter().map(|it| it.name)))
}

/// Why `hints` do not fit `subject`, if they do not.
fn reason(hints: &Hints, subject: &Subject) -> Option<String> {
    let (ty, wanted, name) = (subject.ty, subject.count, subject.name.rsplit('.').next().unwrap_or_default());
    let is_scale = !hints.ranges.is_empty() || hints.step.is_some() || hints.is_logarithmic;
    match (&hints.style, &hints.default) {
        (Some(Style::Trigger), _) if subject.is_constant => Some(format!("does not fit `{name}`, which is a constant")),
        (Some(style), _) if !style.fits(ty) => Some(format!("does not fit `{name}`, which is of type {ty}")),
        _ if is_scale && ty.scalar == Scalar::Bool => Some(format!("does not fit `{name}`, which is of type {ty}")),
        (_, Some(_)) if subject.has_initialiser => Some(format!("is ignored, as `{name}` has an initialiser")),
        (_, Some(given)) if given.len() != wanted => {
            let values = if given.len() == 1 { "value" } else { "values" };
            Some(format!("gives {} {values}, but `{name}` takes {wanted}", given.len()))
        }
        _ => None,
    }
}
