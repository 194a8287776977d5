//! Adds, renames and removes `#include` lines, and offers a first text for a file that is named but missing.

use std::ops::Range;
use std::path::{Path, PathBuf};

use shaderc_core::{Code, Diagnostic, Source, TokenKind, Tokens};

use super::templates::pass_file;
use crate::files::{self, built_in};
use crate::model::manifest::Manifest;

/// A file that a manifest or an `#include` names, and that could be created.
#[derive(Clone, Debug, PartialEq)]
pub struct MissingFile {
    pub path: PathBuf,
    /// What the file could begin with.
    pub text: String,
}

impl MissingFile {
    pub fn of(diagnostic: &Diagnostic) -> Option<Self> {
        let (Some(Code::UnreadableFile(written)), Some(place)) = (&diagnostic.code, &diagnostic.location) else {
            return None;
        };
        let naming = Path::new(&place.file);
        let path = files::resolve(files::folder_of(naming), written);
        if built_in::contains(&path) || path.symlink_metadata().is_ok() {
            return None;
        }
        let is_pass = files::extension(naming) == "toml" && !place.source_line.trim_start().starts_with("common");
        let text = match files::extension(&path).as_str() {
            _ if !is_pass => String::new(),
            "vert" | "vs" => pass_file("vertex.vert"),
            "comp" => pass_file("compute.comp"),
            _ => pass_file("filter.frag"),
        };
        Some(Self { path, text })
    }
}

/// For each `#include` in a text, the bytes of its path and of its whole line.
fn include_lines(text: &str) -> Vec<[Range<usize>; 2]> {
    let (mut found, mut line, mut start) = (Vec::new(), Vec::new(), 0);
    let mut tokens = Tokens::new(text).peekable();
    while let Some(token) = tokens.next() {
        if token.kind != TokenKind::Comment {
            line.push(token);
        }
        if token.kind == TokenKind::Newline || tokens.peek().is_none() {
            if let [hash, word, path, ..] = &line[..]
                && (hash.text, word.text, path.kind) == ("#", "include", TokenKind::Quoted)
            {
                found.push([path.start + 1..path.span().end - 1, start..token.span().end]);
            }
            start = token.span().end;
            line.clear();
        }
    }
    found
}

/// The text of the file at `path`, in which every mention of `included` has another file name, or is removed. A manifest
/// mentions it as `common`.
pub fn with_include_renamed(text: &str, path: &Path, included: &Path, name: Option<&str>) -> String {
    let mentions =
        if files::extension(path) == "toml" { Vec::from_iter(common_line(text)) } else { include_lines(text) };
    let mut new = text.to_owned();
    for [written, line] in mentions.into_iter().rev() {
        if files::identity(&files::resolve(files::folder_of(path), &text[written.clone()])) != included {
            continue;
        }
        let file_name = text[written.clone()].rfind(['/', '\\']).map_or(written.start, |at| written.start + at + 1);
        new.replace_range(if name.is_some() { file_name..written.end } else { line }, name.unwrap_or_default());
    }
    new
}

fn common_line(manifest: &str) -> Option<[Range<usize>; 2]> {
    let quoted = Manifest::parse(&Source::new("", manifest)).ok()?.common?.span();
    let start = manifest[..quoted.start].rfind('\n').map_or(0, |at| at + 1);
    let end = manifest[quoted.end..].find('\n').map_or(manifest.len(), |at| quoted.end + at + 1);
    Some([quoted.start + 1..quoted.end - 1, start..end])
}

/// The text with one more `#include`: after its last one, or else before its first declaration.
pub fn with_include(text: &str, path: &str) -> String {
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (at, after) = match include_lines(text).pop() {
        Some([_, line]) => (line.end, ""),
        None => (end_of_header(text), line_end),
    };
    let before = if at == 0 || text[..at].ends_with('\n') { "" } else { line_end };
    format!("{}{before}#include \"{path}\"{line_end}{after}{}", &text[..at], &text[at..])
}

/// The start of the first line that is neither blank, a comment, `#version` nor `#extension`. A comment just above that
/// line belongs to it, unless it opens the text.
fn end_of_header(text: &str) -> usize {
    let (mut end, mut line) = (0, Vec::new());
    let mut is_opening_comment = true;
    for token in Tokens::new(text) {
        if token.kind != TokenKind::Newline {
            line.push(token);
            continue;
        }
        let is_comment = !line.is_empty() && line.iter().all(|token| token.kind == TokenKind::Comment);
        let is_directive =
            matches!(&line[..], [hash, word, ..] if hash.text == "#" && ["version", "extension"].contains(&word.text));
        if !(line.is_empty() || is_comment || is_directive) {
            break;
        }
        is_opening_comment &= !line.is_empty();
        if !is_comment || is_opening_comment {
            end = token.span().end;
        }
        line.clear();
    }
    end
}
