//! Defaults in GLSL: an initialiser where there is one or may be one, and otherwise a `@default` in the comment.

use std::ops::Range;

use shaderc_core::reflect::{Block, Uniform};
use shaderc_core::{Program, TokenKind, Tokens};

use super::edit::{Edit, NEW_COMMENT};
use crate::model::{annotations, is_user_defined};
use crate::plan::literals::{self, list};
use crate::plan::{base_name, share_a_comment};

/// The edit that makes `numbers` the default of a uniform, if its declaration has a place for one.
pub(super) fn edit<'a>(program: &'a Program, uniform: &Uniform, numbers: &[f64]) -> Option<Edit<'a>> {
    let file = &uniform.declaration.file;
    if !is_user_defined(file) {
        return None;
    }
    let text = program.source(file)?;
    let bytes = uniform.declaration.bytes.clone();
    let is_struct_member = uniform.member.is_some();
    let is_annotated = old_annotation(text, uniform).is_some();
    if uniform.initial.is_some() {
        // A declaration that a macro makes has no `=` here.
        let start = bytes.start + text[bytes.clone()].find('=')? + 1;
        let mut bytes = trimmed(text, start..bytes.end);
        for position in path(program, uniform) {
            bytes = argument(text, bytes, position)?;
        }
        Some(Edit { original: text, bytes, text: initialiser(uniform, numbers) })
    } else if !is_annotated && !is_struct_member && uniform.block == Block::DEFAULT && allows_initialisers(text) {
        let is_spelled_out = text[bytes.clone()].starts_with(base_name(uniform));
        let new = format!(" = {}", initialiser(uniform, numbers));
        is_spelled_out.then_some(Edit { original: text, bytes: bytes.end..bytes.end, text: new })
    } else {
        annotate(program, text, uniform, numbers)
    }
}

/// GLSL ES has no initialisers for uniforms, and a file without a version may be meant for it.
fn allows_initialisers(text: &str) -> bool {
    let version = text.lines().find_map(|line| line.trim_start().strip_prefix("#version"));
    let mut words = version.unwrap_or_default().split_whitespace();
    words.next().and_then(|number| number.parse().ok()).is_some_and(|number: u32| number >= 120)
        && words.next() != Some("es")
}

fn initialiser(uniform: &Uniform, numbers: &[f64]) -> String {
    literals::initialiser(uniform.ty, uniform.name.ends_with("[0]"), numbers)
}

/// The position of a struct's innermost member in each constructor around it, outermost first.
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
    let mut depth = 0;
    // The positions of the opening bracket and of each comma.
    let mut bounds = Vec::new();
    for token in Tokens::new(&text[bytes.clone()]) {
        let at = bytes.start + token.start;
        match token.text {
            "(" | "{" => {
                if depth == 0 {
                    bounds.push(at);
                }
                depth += 1;
            }
            ")" | "}" if depth > 1 => depth -= 1,
            ")" | "}" => {
                return Some(trimmed(text, bounds.get(position)? + 1..*bounds.get(position + 1).unwrap_or(&at)));
            }
            "," if depth == 1 => bounds.push(at),
            _ => {}
        }
    }
    None
}

/// `bytes` without the space around them, and without the comments at their start.
fn trimmed(text: &str, bytes: Range<usize>) -> Range<usize> {
    let part = text[bytes.clone()].trim_end();
    let first = Tokens::new(part).find(|token| !matches!(token.kind, TokenKind::Comment | TokenKind::Newline));
    bytes.start + first.map_or(part.len(), |token| token.start)..bytes.start + part.len()
}

/// The `@default` that applies to the uniform, and whether it has the form `@default(NAME = ...)`.
fn old_annotation(text: &str, uniform: &Uniform) -> Option<(Range<usize>, bool)> {
    let comment = uniform.declaration.comment_bytes.clone()?;
    let defaults = annotations(&text[comment.clone()]).filter(|annotation| annotation.is("default"));
    let applicable =
        defaults.filter(|annotation| annotation.uniform_name().is_none_or(|name| name == base_name(uniform)));
    let found = applicable.max_by_key(|annotation| annotation.uniform_name().is_some())?;
    Some((comment.start + found.bytes.start..comment.start + found.bytes.end, found.uniform_name().is_some()))
}

fn annotate<'a>(program: &Program, text: &'a str, uniform: &Uniform, numbers: &[f64]) -> Option<Edit<'a>> {
    let declaration = &uniform.declaration;
    let shares_comment = |other: &&Uniform| share_a_comment(other, uniform);
    let is_shared = program.reflection.uniforms.iter().filter(shares_comment).count() > 1;
    let name = if is_shared { format!("{} = ", base_name(uniform)) } else { String::new() };
    let annotation = format!("@default({name}{})", list(uniform.ty.scalar, numbers));
    let insert = |at: usize, new: String| Some(Edit { original: text, bytes: at..at, text: new });
    match (old_annotation(text, uniform), &declaration.comment_bytes) {
        (Some((bytes, is_named)), _) if is_named || !is_shared => {
            Some(Edit { original: text, bytes, text: annotation })
        }
        (_, Some(comment)) => {
            let inside = text[comment.clone()].trim_end_matches("*/").trim_end();
            insert(comment.start + inside.len(), format!(" {annotation}"))
        }
        (_, None) => {
            let (line, _) = text[declaration.bytes.end..].split_once(['\n', '\r'])?;
            // With more code on the line, a comment at its end would not count.
            if !line.split_once(';')?.1.trim().is_empty() {
                return None;
            }
            insert(declaration.bytes.end + line.trim_end().len(), format!("{NEW_COMMENT} {annotation}"))
        }
    }
}
