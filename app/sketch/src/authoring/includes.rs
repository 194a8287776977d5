//! Adds, changes and removes `#include` lines, and offers a first text for a file that is named but missing.

use std::ops::Range;
use std::path::{Path, PathBuf};

use shaderc_core::{Code, Diagnostic, Source, Token, TokenKind, Tokens};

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

/// An `#include` in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct IncludeLine {
    /// The bytes of the path, without its quotes.
    pub path: Range<usize>,
    /// The line is commented out with `//`.
    pub is_bypassed: bool,
    /// The bytes of the whole line, with its line end.
    line: Range<usize>,
}

/// A change to one `#include` line.
#[derive(Clone, Debug, PartialEq)]
pub enum IncludeEdit {
    Bypass(bool),
    /// Trades places with the `#include` before it.
    MoveUp,
    MoveDown,
    /// Includes the file of this name in the same folder, and bypasses the original. The two would define the same names.
    ReplaceWith(String),
}

impl IncludeLine {
    pub fn all(text: &str) -> Vec<Self> {
        let (mut found, mut line, mut start) = (Vec::new(), Vec::new(), 0);
        let mut tokens = Tokens::new(text).peekable();
        while let Some(token) = tokens.next() {
            if token.kind != TokenKind::Newline {
                line.push(token);
            }
            if token.kind == TokenKind::Newline || tokens.peek().is_none() {
                found.extend(Self::of(&line, start..token.span().end));
                start = token.span().end;
                line.clear();
            }
        }
        found
    }

    fn of(tokens: &[Token], line: Range<usize>) -> Option<Self> {
        let (offset, tokens, is_bypassed) = match tokens {
            [comment] => (comment.start + 2, Vec::from_iter(Tokens::new(comment.text.strip_prefix("//")?)), true),
            _ => (0, tokens.to_vec(), false),
        };
        let mut code = tokens.iter().filter(|token| token.kind != TokenKind::Comment);
        let (hash, word, path) = (code.next()?, code.next()?, code.next()?);
        let is_include = (hash.text, word.text, path.kind) == ("#", "include", TokenKind::Quoted);
        is_include.then(|| Self { path: offset + path.start + 1..offset + path.span().end - 1, is_bypassed, line })
    }

    /// The file that the line names in the `text` of the file at `including`, as [`files::identity`] gives it.
    pub fn file(&self, text: &str, including: &Path) -> PathBuf {
        self.file_in(text, files::folder_of(including))
    }

    pub(crate) fn file_in(&self, text: &str, folder: &Path) -> PathBuf {
        files::identity(&files::resolve(folder, &text[self.path.clone()]))
    }

    /// The bytes of the line without its indentation and its line end.
    fn code(&self, text: &str) -> Range<usize> {
        let line = &text[self.line.clone()];
        self.line.end - line.trim_start().len()..self.line.start + line.trim_end().len()
    }

    fn file_name(&self, text: &str) -> Range<usize> {
        text[self.path.clone()].rfind(['/', '\\']).map_or(self.path.start, |at| self.path.start + at + 1)..self.path.end
    }
}

impl IncludeEdit {
    /// The text with its `#include` of this index changed. `None` if that is not possible.
    pub fn apply(&self, text: &str, index: usize) -> Option<String> {
        let lines = IncludeLine::all(text);
        let (line, mut new) = (lines.get(index)?, text.to_owned());
        let code = line.code(text);
        let active = text[code.clone()].trim_start_matches('/').trim_start();
        match self {
            Self::Bypass(true) => new.replace_range(code, &format!("// {active}")),
            Self::Bypass(false) => new.replace_range(code, active),
            Self::MoveUp => return Self::MoveDown.apply(text, index.checked_sub(1)?),
            Self::MoveDown => {
                let next = lines.get(index + 1)?.code(text);
                new.replace_range(next.clone(), &text[code.clone()]);
                new.replace_range(code, &text[next]);
            }
            Self::ReplaceWith(name) => {
                let (indentation, folder) =
                    (&text[line.line.start..code.start], line.path.start..line.file_name(text).start);
                let copy = format!("{}{indentation}#include \"{}{name}\"", line_end(text), &text[folder]);
                new.replace_range(code, &format!("// {active}{copy}"));
            }
        }
        Some(new)
    }
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// The text of the file at `path`, in which every mention of `included` has another file name, or is removed. A manifest
/// mentions it as `common`.
pub fn with_include_renamed(text: &str, path: &Path, included: &Path, name: Option<&str>) -> String {
    let is_manifest = files::extension(path) == "toml";
    let mentions = if is_manifest { Vec::from_iter(common_line(text)) } else { IncludeLine::all(text) };
    let mut new = text.to_owned();
    for mention in mentions.into_iter().rev().filter(|mention| mention.file(text, path) == included) {
        let bytes = if name.is_some() { mention.file_name(text) } else { mention.line };
        new.replace_range(bytes, name.unwrap_or_default());
    }
    new
}

fn common_line(manifest: &str) -> Option<IncludeLine> {
    let quoted = Manifest::parse(&Source::new("", manifest)).ok()?.common?.span();
    let start = manifest[..quoted.start].rfind('\n').map_or(0, |at| at + 1);
    let end = manifest[quoted.end..].find('\n').map_or(manifest.len(), |at| quoted.end + at + 1);
    Some(IncludeLine { path: quoted.start + 1..quoted.end - 1, is_bypassed: false, line: start..end })
}

/// The text with one more `#include`: after its last one, or else before its first declaration.
pub fn with_include(text: &str, path: &str) -> String {
    let line_end = line_end(text);
    let (at, after) = match IncludeLine::all(text).pop() {
        Some(last) => (last.line.end, ""),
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
