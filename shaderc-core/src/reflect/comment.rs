//! Finds the comment that belongs to a declaration.

use super::Declaration;
use crate::source::{Sources, Span};

/// How far from a declaration, in bytes, its comment is looked for and followed.
const REACH: usize = 4096;

/// `span` runs from the declared name to the end of its initialiser.
pub(super) fn declaration(sources: &Sources, span: Span) -> Declaration {
    let span = sources.root(span);
    let Some(file) = sources.file(span) else { return Declaration::default() };
    let (line, line_start) = file.line(span.start);
    let after = file.text.get((span.end - file.base) as usize..).unwrap_or_default();
    let (after, before) = (&after[..after.floor_char_boundary(REACH)], &file.text[..line_start]);
    let before = &before[before.ceil_char_boundary(line_start.saturating_sub(REACH))..];
    let comment = beside(after).or_else(|| above(before)).filter(|comment| !comment.is_empty());
    Declaration { file: file.name.clone(), line, comment }
}

/// The first comment on the rest of the line, unless another declaration comes before it.
fn beside(after: &str) -> Option<String> {
    let line = after.split(['\n', '\r']).next()?;
    let start = ["//", "/*"].iter().filter_map(|marker| line.find(marker)).min()?;
    if line[..start].split_once(';').is_some_and(|(_, between)| !between.trim().is_empty()) {
        return None;
    }
    match after[start..].strip_prefix("/*") {
        Some(inside) => Some(block_text(inside.split("*/").next()?)),
        None => Some(line_text(&line[start..])),
    }
}

/// The comment that fills the lines at the end of `before`.
fn above(before: &str) -> Option<String> {
    let mut lines = before.lines().rev().map(str::trim);
    if lines.clone().next()?.ends_with("*/") {
        let (ahead, inside) = before.trim_end().strip_suffix("*/")?.rsplit_once("/*")?;
        return ahead.rsplit('\n').next()?.trim().is_empty().then(|| block_text(inside));
    }
    let mut comments: Vec<_> = lines.by_ref().take_while(|line| line.starts_with("//")).map(line_text).collect();
    comments.reverse();
    Some(comments.join("\n"))
}

fn line_text(comment: &str) -> String {
    comment.trim_start_matches('/').trim().to_owned()
}

fn block_text(inside: &str) -> String {
    let lines: Vec<_> = inside.lines().map(|line| line.trim().trim_start_matches('*').trim_start()).collect();
    lines.join("\n").trim().to_owned()
}
