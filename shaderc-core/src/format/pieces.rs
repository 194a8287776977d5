//! Cuts a text into the pieces between which the formatter may change white space.

use crate::{TokenKind, Tokens};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PieceKind {
    Code(TokenKind),
    Comment,
    /// From the `#` to the end of its line, with any continued lines.
    Directive,
}

pub(super) struct Piece<'a> {
    pub kind: PieceKind,
    pub text: &'a str,
    /// The line ends between the piece and the one before it.
    pub line_ends: usize,
    /// The white space just before it, back to a line end. It may hold a backslash that joins two lines.
    pub gap: &'a str,
}

impl Piece<'_> {
    pub(super) fn is_line_comment(&self) -> bool {
        self.kind == PieceKind::Comment && self.text.starts_with("//")
    }
}

pub(super) fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut end, mut line_ends, mut is_line_start) = (0, 0, true);
    while let Some(token) = Tokens::new(&text[end..]).next() {
        let start = end + token.start;
        let gap = &text[end..start];
        let (kind, length) = match token.kind {
            TokenKind::Newline => {
                (end, line_ends, is_line_start) = (start + token.text.len(), line_ends + 1, true);
                continue;
            }
            TokenKind::Comment => (PieceKind::Comment, comment_length(&text[start..], token.text)),
            _ if is_line_start && token.text == "#" => (PieceKind::Directive, directive_length(&text[start..])),
            kind => (PieceKind::Code(kind), token.text.len()),
        };
        end = start + length;
        is_line_start &= kind == PieceKind::Comment;
        pieces.push(Piece { kind, text: &text[start..end], line_ends: std::mem::take(&mut line_ends), gap });
    }
    pieces
}

/// A backslash at the end of a line comment makes the next line part of it. `token` is the start of `text`.
fn comment_length(text: &str, token: &str) -> usize {
    let mut end = token.len();
    while token.starts_with("//") && text[..end].ends_with('\\') && end < text.len() {
        end += if text[end..].starts_with("\r\n") { 2 } else { 1 };
        end += text[end..].find(['\n', '\r']).unwrap_or(text.len() - end);
    }
    end
}

fn directive_length(text: &str) -> usize {
    for token in Tokens::new(text) {
        match token.kind {
            TokenKind::Newline => return token.start,
            TokenKind::Comment if token.text.starts_with("//") => {
                return token.start + comment_length(&text[token.start..], token.text);
            }
            _ => {}
        }
    }
    text.len()
}

/// Whether the braces that open `pieces` are on one line, around one statement at most. Those stay on one line.
pub(super) fn is_one_liner(pieces: &[Piece]) -> bool {
    let (mut depth, mut has_nested, mut statements) = (1, false, 0);
    for piece in pieces[1..].iter().take_while(|piece| piece.line_ends == 0) {
        match piece.text {
            "{" => (depth, has_nested) = (depth + 1, true),
            "(" | "[" => depth += 1,
            // Any closing bracket ends the innermost level, whether it matches or not.
            closing @ ("}" | ")" | "]") if depth == 1 => return closing == "}",
            "}" | ")" | "]" => depth -= 1,
            ";" => statements += 1,
            _ => {}
        }
        if statements > usize::from(!has_nested) {
            break;
        }
    }
    false
}
