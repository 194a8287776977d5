//! Cuts one text into tokens.

use std::sync::Arc;

use super::token::{Kind, Token};
use crate::operator::BinaryOp;
use crate::source::Span;
use crate::symbol::{Symbols, sym};

#[derive(Clone)]
pub(crate) struct Lexer {
    /// The text, without the backslashes and line ends that join lines.
    text: Arc<str>,
    /// Each such join: its place in `text`, and the bytes removed up to and with it.
    joins: Arc<[(u32, u32)]>,
    base: u32,
    at: usize,
}

impl Lexer {
    /// `base` is the offset that spans give to the first byte.
    pub(crate) fn new(text: &Arc<str>, base: u32) -> Self {
        if !text.contains('\\') {
            return Self { text: text.clone(), joins: Arc::default(), base, at: 0 };
        }
        let (mut joined, mut joins, mut from) = (String::with_capacity(text.len()), Vec::new(), 0);
        for (at, _) in text.match_indices('\\') {
            let rest = &text[at + 1..];
            if let Some(end) =
                ["\r\n", "\n", "\r"].into_iter().find(|end| rest.starts_with(end)).or(rest.is_empty().then_some(""))
            {
                joined.push_str(&text[from..at]);
                from = at + 1 + end.len();
                joins.push((joined.len() as u32, (from - joined.len()) as u32));
            }
        }
        joined.push_str(&text[from..]);
        Self { text: joined.into(), joins: joins.into(), base, at: 0 }
    }

    pub(crate) fn next(&mut self, symbols: &mut Symbols) -> Token {
        let before = self.at;
        self.skip_blanks();
        let start = self.at;
        let (kind, length) = scan(&self.text[start..]);
        self.at += length;
        let symbol = match kind {
            Kind::Word | Kind::Number | Kind::Stray => symbols.intern(&self.text[start..self.at]),
            _ => sym::EMPTY,
        };
        Token { kind, spaced: start > before, inert: false, symbol, span: self.span(start, self.at) }
    }

    /// Takes the `"path"` or `<path>` that stands next, in which `//` starts no comment.
    pub(crate) fn path(&mut self) -> Option<(String, Span)> {
        self.skip_blanks();
        let (start, rest) = (self.at, &self.text[self.at..]);
        let close = match rest.chars().next()? {
            '"' => '"',
            '<' => '>',
            _ => return None,
        };
        let length = rest[1..].find([close, '\n', '\r']).filter(|&length| rest[1 + length..].starts_with(close))?;
        self.at += length + 2;
        Some((rest[1..=length].to_owned(), self.span(start, self.at)))
    }

    fn span(&self, start: usize, end: usize) -> Span {
        let original = |at: usize| {
            let passed = &self.joins[..self.joins.partition_point(|join| join.0 as usize <= at)];
            self.base + at as u32 + passed.last().map_or(0, |join| join.1)
        };
        let end = if end > start { original(end - 1) + 1 } else { original(start) };
        Span { start: original(start), end, expansion: 0 }
    }

    fn skip_blanks(&mut self) {
        loop {
            let rest = &self.text[self.at..];
            self.at += match rest.as_bytes() {
                [b' ' | b'\t' | 0x0b | 0x0c, ..] => 1,
                [b'/', b'/', ..] => rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len()),
                [b'/', b'*', ..] => match rest[2..].find("*/") {
                    Some(length) => length + 4,
                    None => return,
                },
                // Text copied from a web page often has no-break spaces.
                [0x80..=0xff, ..] => match rest.chars().next().filter(|c| c.is_whitespace()) {
                    Some(space) => space.len_utf8(),
                    None => return,
                },
                _ => return,
            };
        }
    }
}

/// The kind and the length of the token at the start of `text`.
pub(crate) fn scan(text: &str) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let kind = match bytes {
        [] => return (Kind::End, 0),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => return (Kind::Word, word_end(bytes, 0)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => return (Kind::Number, number_end(bytes)),
        [b'\r', b'\n', ..] => return (Kind::Newline, 2),
        [b'#', b'#', ..] => return (Kind::HashHash, 2),
        [b'/', b'*', ..] => return (Kind::OpenComment, bytes.len()),
        [b'+', b'+', ..] => return (Kind::Step(BinaryOp::Add), 2),
        [b'-', b'-', ..] => return (Kind::Step(BinaryOp::Subtract), 2),
        [b'\n' | b'\r', ..] => Kind::Newline,
        [b'(', ..] => Kind::OpenParen,
        [b')', ..] => Kind::CloseParen,
        [b'[', ..] => Kind::OpenBracket,
        [b']', ..] => Kind::CloseBracket,
        [b'{', ..] => Kind::OpenBrace,
        [b'}', ..] => Kind::CloseBrace,
        [b',', ..] => Kind::Comma,
        [b';', ..] => Kind::Semicolon,
        [b'.', ..] => Kind::Dot,
        [b'?', ..] => Kind::Question,
        [b':', ..] => Kind::Colon,
        [b'~', ..] => Kind::Tilde,
        [b'#', ..] => Kind::Hash,
        _ => return operator(bytes).unwrap_or_else(|| (Kind::Stray, text.ceil_char_boundary(1))),
    };
    (kind, 1)
}

fn operator(bytes: &[u8]) -> Option<(Kind, usize)> {
    let (op, length) = match bytes {
        [b'<', b'<', ..] => (BinaryOp::ShiftLeft, 2),
        [b'>', b'>', ..] => (BinaryOp::ShiftRight, 2),
        [b'<', b'=', ..] => (BinaryOp::LessEqual, 2),
        [b'>', b'=', ..] => (BinaryOp::GreaterEqual, 2),
        [b'=', b'=', ..] => (BinaryOp::Equal, 2),
        [b'!', b'=', ..] => (BinaryOp::NotEqual, 2),
        [b'&', b'&', ..] => (BinaryOp::And, 2),
        [b'^', b'^', ..] => (BinaryOp::Xor, 2),
        [b'|', b'|', ..] => (BinaryOp::Or, 2),
        [b'<', ..] => (BinaryOp::Less, 1),
        [b'>', ..] => (BinaryOp::Greater, 1),
        [b'+', ..] => (BinaryOp::Add, 1),
        [b'-', ..] => (BinaryOp::Subtract, 1),
        [b'*', ..] => (BinaryOp::Multiply, 1),
        [b'/', ..] => (BinaryOp::Divide, 1),
        [b'%', ..] => (BinaryOp::Remainder, 1),
        [b'&', ..] => (BinaryOp::BitAnd, 1),
        [b'^', ..] => (BinaryOp::BitXor, 1),
        [b'|', ..] => (BinaryOp::BitOr, 1),
        [b'=', ..] => return Some((Kind::Assign(None), 1)),
        [b'!', ..] => return Some((Kind::Bang, 1)),
        _ => return None,
    };
    let assigns = bytes.get(length) == Some(&b'=') && (op.is_arithmetic() || op.is_shift() || op.is_bitwise());
    Some(if assigns { (Kind::Assign(Some(op)), length + 1) } else { (Kind::Operator(op), length) })
}

fn word_end(bytes: &[u8], from: usize) -> usize {
    from + bytes[from..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count()
}

/// Letters that follow a number belong to it, so that `1e` is one bad token and never a number before a macro.
fn number_end(bytes: &[u8]) -> usize {
    let digits_end = |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits_end(0);
    if bytes.get(end) == Some(&b'.') {
        end = digits_end(end + 1);
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[end..] {
        end += 2;
    }
    word_end(bytes, end)
}
