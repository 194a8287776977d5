//! Defaults in GLSL: an initialiser where there is one or may be one, and otherwise a `@default` in the comment.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use shaderc_core::reflect::{Block, Uniform};
use shaderc_core::{Location, Program};

use super::{Change, Sources, constructor, list};
use crate::model::annotations;
use crate::places::byte_at;
use crate::plan::{Plan, base_name, is_user_defined, share_a_comment};

const MARKER: &str = " //";

/// Positions are in the text that was compiled.
struct Edit {
    bytes: Range<usize>,
    text: String,
}

/// By position and name, since several passes may read one declaration.
type Edits<'a> = BTreeMap<(usize, &'a str), Edit>;

/// Returns the names that were written.
pub(super) fn write<'a>(plan: &Plan, changes: &[Change<'a>], sources: &mut Sources) -> BTreeSet<&'a str> {
    let changes: BTreeMap<&str, &[f64]> = changes.iter().map(|(control, numbers)| (&*control.name, *numbers)).collect();
    let mut files: BTreeMap<&str, (&str, Edits)> = BTreeMap::new();
    for program in plan.steps.iter().map(|step| &step.program) {
        for uniform in &program.reflection.uniforms {
            let file = uniform.declaration.file.as_str();
            let Some((&name, numbers)) = changes.get_key_value(base_name(uniform)) else { continue };
            let Some(compiled) = program.source(file).filter(|_| is_user_defined(file)) else { continue };
            if let Some(edit) = edit(program, compiled, uniform, numbers) {
                files.entry(file).or_insert((compiled, BTreeMap::new())).1.insert((edit.bytes.start, name), edit);
            }
        }
    }
    let mut written = BTreeSet::new();
    for (file, (compiled, edits)) in files {
        let Some(text) = sources.get_mut(file) else { continue };
        // From the end, so that positions hold.
        written
            .extend(edits.iter().rev().filter(|(_, edit)| apply(edit, compiled, text).is_some()).map(|(key, _)| key.1));
    }
    written
}

fn edit(program: &Program, text: &str, uniform: &Uniform, numbers: &[f64]) -> Option<Edit> {
    let bytes = uniform.declaration.bytes.clone();
    let is_leaf_of_struct = uniform.member.is_some();
    let is_annotated = old_annotation(text, uniform).is_some();
    if uniform.initial.is_some() {
        // A declaration that a macro makes has no `=` here.
        let start = bytes.start + text[bytes.clone()].find('=')? + 1;
        let bytes =
            path(program, uniform).try_fold(trimmed(text, start..bytes.end), |bytes, at| argument(text, bytes, at))?;
        Some(Edit { bytes, text: initialiser(uniform, numbers) })
    } else if !is_annotated && !is_leaf_of_struct && uniform.block == Block::DEFAULT && allows_initialisers(text) {
        let is_spelled_out = text[bytes.clone()].starts_with(base_name(uniform));
        is_spelled_out
            .then(|| Edit { bytes: bytes.end..bytes.end, text: format!(" = {}", initialiser(uniform, numbers)) })
    } else {
        annotate(program, text, uniform, numbers)
    }
}

/// GLSL ES has none for uniforms, and a file without a version may be meant for it.
fn allows_initialisers(text: &str) -> bool {
    let version = text.lines().find_map(|line| line.trim_start().strip_prefix("#version"));
    let mut words = version.unwrap_or_default().split_whitespace();
    words.next().and_then(|number| number.parse().ok()).is_some_and(|number: u32| number >= 120)
        && words.next() != Some("es")
}

fn initialiser(uniform: &Uniform, numbers: &[f64]) -> String {
    let elements =
        Vec::from_iter(numbers.chunks(uniform.ty.components()).map(|element| constructor(uniform.ty, element)));
    if uniform.name.ends_with("[0]") { format!("{}[]({})", uniform.ty, elements.join(", ")) } else { elements.concat() }
}

/// The position of a struct's leaf in each constructor around it, outermost first.
fn path<'a>(program: &'a Program, leaf: &'a Uniform) -> impl Iterator<Item = usize> + 'a {
    let name = base_name(leaf);
    name.match_indices(['.', '[']).map(move |(start, _)| {
        let part = |uniform: &'a Uniform| {
            let rest = base_name(uniform).strip_prefix(&name[..=start])?;
            rest.split(['.', '[']).next()
        };
        let mut parts: Vec<&str> = program.reflection.uniforms.iter().filter_map(part).collect();
        parts.dedup();
        parts.iter().position(|&other| Some(other) == part(leaf)).unwrap_or_default()
    })
}

/// The argument at `position` of the constructor or the list in braces that fills `bytes`.
fn argument(text: &str, bytes: Range<usize>, position: usize) -> Option<Range<usize>> {
    let (mut depth, mut bounds, mut rest) = (0, Vec::new(), &text[bytes.clone()]);
    while !rest.is_empty() {
        let at = bytes.end - rest.len();
        let comment = [("//", "\n"), ("/*", "*/")].into_iter().find(|(opening, _)| rest.starts_with(opening));
        let length =
            comment.and_then(|(_, end)| Some(rest.find(end)? + end.len())).unwrap_or(rest.ceil_char_boundary(1));
        match &rest[..length] {
            "(" | "{" if depth == 0 => (depth, bounds) = (1, vec![at]),
            "(" | "{" => depth += 1,
            ")" | "}" if depth > 1 => depth -= 1,
            ")" | "}" => {
                return bounds
                    .get(position)
                    .map(|&start| trimmed(text, start + 1..*bounds.get(position + 1).unwrap_or(&at)));
            }
            "," if depth == 1 => bounds.push(at),
            _ => {}
        }
        rest = &rest[length..];
    }
    None
}

/// Without the space around it, and the comments before it.
fn trimmed(text: &str, bytes: Range<usize>) -> Range<usize> {
    let mut rest = text[bytes.clone()].trim_start();
    while let Some((_, after)) =
        [("//", "\n"), ("/*", "*/")].iter().find_map(|(opening, end)| rest.strip_prefix(opening)?.split_once(end))
    {
        rest = after.trim_start();
    }
    bytes.end - rest.len()..bytes.end - rest.len() + rest.trim_end().len()
}

/// The `@default` that holds for the uniform, and whether it names it.
fn old_annotation(text: &str, uniform: &Uniform) -> Option<(Range<usize>, bool)> {
    let comment = uniform.declaration.comment_bytes.clone()?;
    let defaults = annotations(&text[comment.clone()]).filter(|annotation| annotation.is("default"));
    let holding = defaults.filter(|annotation| annotation.uniform_name().is_none_or(|name| name == base_name(uniform)));
    let found = holding.max_by_key(|annotation| annotation.uniform_name().is_some())?;
    Some((comment.start + found.bytes.start..comment.start + found.bytes.end, found.uniform_name().is_some()))
}

fn annotate(program: &Program, text: &str, uniform: &Uniform, numbers: &[f64]) -> Option<Edit> {
    let declaration = &uniform.declaration;
    let is_sharer = |other: &&Uniform| share_a_comment(other, uniform);
    let is_shared = program.reflection.uniforms.iter().filter(is_sharer).count() > 1;
    let name = if is_shared { format!("{} = ", base_name(uniform)) } else { String::new() };
    let annotation = format!("@default({name}{})", list(uniform.ty.scalar, numbers));
    let insert = |at: usize, text: String| Some(Edit { bytes: at..at, text });
    match (old_annotation(text, uniform), &declaration.comment_bytes) {
        (Some((bytes, is_named)), _) if is_named || !is_shared => Some(Edit { bytes, text: annotation }),
        (_, Some(comment)) => {
            let inside = text[comment.clone()].trim_end_matches("*/").trim_end();
            insert(comment.start + inside.len(), format!(" {annotation}"))
        }
        (_, None) => {
            let (line, _) = text[declaration.bytes.end..].split_once(['\n', '\r'])?;
            // With more code on the line, a comment at its end would not count.
            let is_last = line.split_once(';')?.1.trim().is_empty();
            insert(declaration.bytes.end + line.trim_end().len(), format!("{MARKER} {annotation}")).filter(|_| is_last)
        }
    }
}

/// Goes by line and column, as `text` may have other line ends, and directives that the compiler never saw.
fn apply(edit: &Edit, compiled: &str, text: &mut String) -> Option<()> {
    let offset = |at: usize| {
        let Location { line, column, .. } = Location::new("", compiled, at..at);
        byte_at(text, line as usize - 1, column as usize - 1)
    };
    let bytes = offset(edit.bytes.start)..offset(edit.bytes.end);
    let is_same = text.get(bytes.clone())?.lines().eq(compiled[edit.bytes.clone()].lines());
    // Annotations that share a new comment are written last to first, so the marker may be there already.
    let is_marked = edit.text.starts_with(MARKER) && text[bytes.end..].starts_with(MARKER);
    is_same.then(|| text.replace_range(bytes.start..bytes.end + if is_marked { MARKER.len() } else { 0 }, &edit.text))
}
