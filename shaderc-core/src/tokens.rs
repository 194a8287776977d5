//! The tokens of a text as it is written, for hosts that must look at a shader before it can be compiled.

use std::ops::Range;

use crate::preprocess::{Kind, rarer_blank, scan};

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    /// A number, with its suffix.
    Number,
    /// Text in double quotes on one line, or the `<path>` after `include`. It includes its delimiters.
    Quoted,
    /// A whole comment, of either kind.
    Comment,
    /// A line end that is not in a block comment or after a backslash.
    Newline,
    /// An operator, a bracket or any other character.
    Punctuation,
}

/// One token of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// As it is written.
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
}

impl Token<'_> {
    /// The token's bytes in the text.
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// Splits a text into tokens without preprocessing it, and skips white space. Any text is accepted.
///
/// ```
/// use shaderc_core::Tokens;
///
/// let tokens = Tokens::new("#include <a//b>\r\nx \\\n== 1.5e-3 /* c */ \"//\"").map(|token| token.text);
/// assert_eq!(Vec::from_iter(tokens), ["#", "include", "<a//b>", "\r\n", "x", "==", "1.5e-3", "/* c */", "\"//\""]);
/// ```
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
    is_after_include: bool,
}

impl<'a> Tokens<'a> {
    /// Starts at the beginning of `text`.
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, is_after_include: false }
    }

    /// Skips to the next brace, directive or comment. That is much faster than reading the tokens of a function's body.
    pub fn skip_statements(&mut self) {
        let rest = &self.text[self.at..];
        self.at += rest.bytes().position(|byte| matches!(byte, b'{' | b'}' | b'#' | b'/')).unwrap_or(rest.len());
    }

    fn skip_blanks(&mut self) {
        loop {
            let rest = self.text[self.at..].trim_start_matches(|c: char| c.is_whitespace() && c != '\n' && c != '\r');
            self.at = self.text.len() - rest.len();
            match rest.strip_prefix('\\').map(|after| scan(after.as_bytes())) {
                Some((Kind::Newline, length)) => self.at += 1 + length,
                _ => return,
            }
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_blanks();
        let rest = &self.text[self.at..];
        let delimited = match rest.as_bytes().first()? {
            b'/' => rarer_blank(rest).map(|length| (TokenKind::Comment, length)),
            b'"' => quoted(rest, '"'),
            b'<' if self.is_after_include => quoted(rest, '>'),
            _ => None,
        };
        let (kind, length) = delimited.unwrap_or_else(|| match scan(rest.as_bytes()) {
            (Kind::Word, length) => (TokenKind::Word, length),
            (Kind::Number, length) => (TokenKind::Number, length),
            (Kind::Newline, length) => (TokenKind::Newline, length),
            (Kind::OpenComment, length) => (TokenKind::Comment, length),
            (_, length) => (TokenKind::Punctuation, length),
        });
        let token = Token { kind, text: &rest[..length], start: self.at };
        self.at += length;
        if kind != TokenKind::Comment {
            self.is_after_include = token.text == "include";
        }
        Some(token)
    }
}

/// The quoted token that opens `text`, if it is closed on its line.
fn quoted(text: &str, close: char) -> Option<(TokenKind, usize)> {
    let end = 1 + text[1..].find([close, '\n', '\r'])?;
    text[end..].starts_with(close).then_some((TokenKind::Quoted, end + 1))
}
