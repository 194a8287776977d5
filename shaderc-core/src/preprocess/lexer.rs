//! Cuts one text into tokens.

use std::ops::Range;
use std::sync::Arc;

use super::token::{Kind, Token};
use crate::Replacement;
use crate::operator::BinaryOp;
use crate::source::{Span, first_line};
use crate::symbol::{Symbols, sym};

#[derive(Clone)]
pub(crate) struct Lexer {
    /// The text with its replacements, and without the backslashes and line ends that join lines.
    text: Arc<str>,
    /// Each place where `text` differs from the source, in order.
    edits: Arc<[Edit]>,
    base: u32,
    at: usize,
}

struct Edit {
    /// The bytes in the lexer's text.
    new: Range<usize>,
    /// The bytes of the source that they stand for.
    original: Range<usize>,
}

impl Lexer {
    /// `base` is the offset that spans give to the first byte.
    pub(crate) fn new(text: &Arc<str>, base: u32) -> Self {
        Self::with_replacements(text, base, [])
    }

    /// Every token of a replacement gets the span of all that it replaces.
    pub(crate) fn with_replacements<'a>(
        text: &Arc<str>,
        base: u32,
        replacements: impl IntoIterator<Item = &'a Replacement>,
    ) -> Self {
        let mut changes = Vec::from_iter(replacements.into_iter().map(|it| (it.bytes.clone(), it.text.as_str())));
        for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
            let rest = &text[at + 1..];
            let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| rest.starts_with(end));
            if let Some(end) = line_end.or(rest.is_empty().then_some("")) {
                changes.push((at..at + 1 + end.len(), ""));
            }
        }
        if changes.is_empty() {
            return Self { text: text.clone(), edits: Arc::default(), base, at: 0 };
        }
        changes.sort_by_key(|(bytes, _)| bytes.start);
        let (mut edited, mut edits, mut from) = (String::with_capacity(text.len()), Vec::new(), 0);
        for (original, new) in changes {
            if original.start >= from && text.get(original.clone()).is_some() {
                edited.push_str(&text[from..original.start]);
                from = original.end;
                edits.push(Edit { new: edited.len()..edited.len() + new.len(), original });
                edited.push_str(new);
            }
        }
        edited.push_str(&text[from..]);
        Self { text: edited.into(), edits: edits.into(), base, at: 0 }
    }

    pub(crate) fn next(&mut self, symbols: &mut Symbols) -> Token {
        let token;
        (token, self.at) = self.token_at(self.at, symbols);
        token
    }

    /// Offers tokens until `take` refuses one, which stays unread. It must refuse the end.
    pub(crate) fn take_while(&mut self, symbols: &mut Symbols, mut take: impl FnMut(Token) -> bool) {
        let mut at = self.at;
        while let (token, end) = self.token_at(at, symbols)
            && take(token)
        {
            at = end;
        }
        self.at = at;
    }

    /// With the place where it ends. Most of a compilation's bytes pass through here and nowhere else.
    #[inline(always)]
    fn token_at(&self, at: usize, symbols: &mut Symbols) -> (Token, usize) {
        let start = past_blanks(&self.text, at);
        let (kind, length) = scan(&self.text.as_bytes()[start..]);
        let end = start + length;
        let symbol = match kind {
            Kind::Word | Kind::Number | Kind::Stray => symbols.intern(&self.text[start..end]),
            _ => sym::EMPTY,
        };
        (Token { kind, spaced: start > at, inert: false, symbol, span: self.span(start, end) }, end)
    }

    /// Takes the `"path"` or `<path>` that stands next, in which `//` starts no comment.
    pub(crate) fn path(&mut self) -> Option<(String, Span)> {
        self.at = past_blanks(&self.text, self.at);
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

    #[inline(always)]
    fn span(&self, start: usize, end: usize) -> Span {
        let (start, end) = if self.edits.is_empty() { (start, end) } else { self.in_source(start, end) };
        Span { start: self.base + start as u32, end: self.base + end as u32, expansion: 0 }
    }

    fn in_source(&self, start: usize, end: usize) -> (usize, usize) {
        let bytes_of = |at: usize| match self.edits[..self.edits.partition_point(|edit| edit.new.start <= at)].last() {
            Some(edit) if at < edit.new.end => edit.original.clone(),
            last => {
                let at = last.map_or(at, |edit| at - edit.new.end + edit.original.end);
                at..at + 1
            }
        };
        let first = bytes_of(start).start;
        (first, if end > start { bytes_of(end - 1).end } else { first })
    }
}

#[inline(always)]
fn past_blanks(text: &str, mut at: usize) -> usize {
    loop {
        at += match text.as_bytes().get(at) {
            Some(b' ' | b'\t') => 1,
            Some(b'/' | 0x0b | 0x0c | 0x80..) if let Some(length) = rarer_blank(&text[at..]) => length,
            _ => return at,
        };
    }
}

/// The length of the comment or the unusual space that `text` starts with.
pub(crate) fn rarer_blank(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(first_line(text).len()),
        [b'/', b'*', inside @ ..] => {
            memchr::memchr_iter(b'/', inside).find(|&at| inside[..at].ends_with(b"*")).map(|slash| slash + 3)
        }
        // Text copied from a web page often has no-break spaces.
        _ => text.chars().next().filter(|c| c.is_whitespace()).map(char::len_utf8),
    }
}

/// The kind and the length of the token at the start of a text.
#[inline(always)]
pub(crate) fn scan(bytes: &[u8]) -> (Kind, usize) {
    let Some((&first, rest)) = bytes.split_first() else { return (Kind::End, 0) };
    if IN_WORD[usize::from(first)] {
        return if first.is_ascii_digit() {
            (Kind::Number, number_end(bytes))
        } else {
            (Kind::Word, word_end(bytes, 1))
        };
    }
    let kind = match (first, rest.first()) {
        (b'.', Some(b'0'..=b'9')) => return (Kind::Number, number_end(bytes)),
        (b'\r', Some(b'\n')) => return (Kind::Newline, 2),
        (b'#', Some(b'#')) => return (Kind::HashHash, 2),
        (b'/', Some(b'*')) => return (Kind::OpenComment, bytes.len()),
        (b'+', Some(b'+')) => return (Kind::Step(BinaryOp::Add), 2),
        (b'-', Some(b'-')) => return (Kind::Step(BinaryOp::Subtract), 2),
        (b'\n' | b'\r', _) => Kind::Newline,
        (b'(', _) => Kind::OpenParen,
        (b')', _) => Kind::CloseParen,
        (b'[', _) => Kind::OpenBracket,
        (b']', _) => Kind::CloseBracket,
        (b'{', _) => Kind::OpenBrace,
        (b'}', _) => Kind::CloseBrace,
        (b',', _) => Kind::Comma,
        (b';', _) => Kind::Semicolon,
        (b'.', _) => Kind::Dot,
        (b'?', _) => Kind::Question,
        (b':', _) => Kind::Colon,
        (b'~', _) => Kind::Tilde,
        (b'#', _) => Kind::Hash,
        // The first byte of a character tells its length.
        _ => return operator(bytes).unwrap_or((Kind::Stray, first.leading_ones().max(1) as usize)),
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

/// Letters, digits and `_`.
static IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

fn word_end(bytes: &[u8], from: usize) -> usize {
    from + bytes[from..].iter().take_while(|&&byte| IN_WORD[usize::from(byte)]).count()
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
