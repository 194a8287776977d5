//! Tokens, and the values of the numbers among them.

use crate::operator::{BinaryOp, UnaryOp};
use crate::source::Span;
use crate::symbol::{Symbol, Symbols};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name or a keyword.
    Word,
    /// Anything that starts like a number; whether it is one is decided where it is used.
    Number,
    /// A character that GLSL has no use for.
    Stray,
    Operator(BinaryOp),
    /// `=`, or an operator joined to it.
    Assign(Option<BinaryOp>),
    /// `++` or `--`, by the operation that it stands for.
    Step(BinaryOp),
    Bang,
    Tilde,
    Question,
    Colon,
    Semicolon,
    Comma,
    Dot,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Hash,
    HashHash,
    /// A `/*` that never closes.
    OpenComment,
    /// The end of a line, which only the preprocessor sees.
    Newline,
    End,
}

impl Kind {
    pub(crate) fn unary(self) -> Option<UnaryOp> {
        match self {
            Self::Operator(BinaryOp::Add) => Some(UnaryOp::Plus),
            Self::Operator(BinaryOp::Subtract) => Some(UnaryOp::Negate),
            Self::Bang => Some(UnaryOp::Not),
            Self::Tilde => Some(UnaryOp::Complement),
            _ => None,
        }
    }

    /// The spelling of punctuation.
    pub(crate) fn text(self) -> String {
        let text = match self {
            Self::Operator(op) => op.text(),
            Self::Assign(op) => return format!("{}=", op.map_or("", BinaryOp::text)),
            Self::Step(op) => return op.text().repeat(2),
            Self::Bang => "!",
            Self::Tilde => "~",
            Self::Question => "?",
            Self::Colon => ":",
            Self::Semicolon => ";",
            Self::Comma => ",",
            Self::Dot => ".",
            Self::OpenParen => "(",
            Self::CloseParen => ")",
            Self::OpenBracket => "[",
            Self::CloseBracket => "]",
            Self::OpenBrace => "{",
            Self::CloseBrace => "}",
            Self::Hash => "#",
            Self::HashHash => "##",
            Self::OpenComment => "/*",
            Self::Word | Self::Number | Self::Stray | Self::Newline | Self::End => "",
        };
        text.to_owned()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// Whether space or a comment stands before it.
    pub spaced: bool,
    /// A macro's name that was met inside that macro, and so is never expanded.
    pub inert: bool,
    /// The spelling of a word, number or stray character.
    pub symbol: Symbol,
    pub span: Span,
}

impl Token {
    pub(crate) fn text(self, symbols: &Symbols) -> String {
        match self.kind {
            Kind::Word | Kind::Number | Kind::Stray => symbols[self.symbol].to_owned(),
            punctuation => punctuation.text(),
        }
    }

    /// How a message refers to it.
    pub(crate) fn describe(self, symbols: &Symbols) -> String {
        match self.kind {
            Kind::Newline => "the end of the line".into(),
            Kind::End => "the end of the file".into(),
            Kind::Stray => match symbols[self.symbol].chars().find(|c| !c.is_ascii_graphic()) {
                Some(unusual) => format!("the character U+{:04X}", u32::from(unusual)),
                None => format!("`{}`", &symbols[self.symbol]),
            },
            _ => format!("`{}`", self.text(symbols)),
        }
    }
}

/// The value of a literal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    /// The bits are kept, so `0xffffffff` is -1.
    Int(u32),
    Uint(u32),
    Float(f32),
    /// With the suffix `f`.
    SuffixedFloat(f32),
    /// Such as `1f`, which the grammar lacks and several drivers take.
    WholeFloat(f32),
    Double(f32),
    /// An integer of more than 32 bits: its low bits, and whether it is unsigned.
    Overflow(u32, bool),
}

impl Number {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if let Some(digits) = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
            return Self::integer(digits, 16);
        }
        let is_float = text.contains(['.', 'e', 'E']);
        if let Some(digits) = text.strip_suffix("lf").or_else(|| text.strip_suffix("LF")) {
            digits.parse().ok().map(Self::Double)
        } else if let Some(digits) = text.strip_suffix(['f', 'F']) {
            digits.parse().ok().map(if is_float { Self::SuffixedFloat } else { Self::WholeFloat })
        } else if is_float {
            text.parse().ok().map(Self::Float)
        } else {
            Self::integer(text, if text.starts_with('0') { 8 } else { 10 })
        }
    }

    fn integer(text: &str, radix: u32) -> Option<Self> {
        let unsigned = text.strip_suffix(['u', 'U']);
        let digits = Some(unsigned.unwrap_or(text)).filter(|digits| !digits.is_empty())?;
        let (mut bits, mut overflowed) = (0, false);
        for digit in digits.chars() {
            let wide = u64::from(bits) * u64::from(radix) + u64::from(digit.to_digit(radix)?);
            overflowed |= wide > u64::from(u32::MAX);
            bits = wide as u32;
        }
        Some(match (overflowed, unsigned.is_some()) {
            (true, unsigned) => Self::Overflow(bits, unsigned),
            (false, true) => Self::Uint(bits),
            (false, false) => Self::Int(bits),
        })
    }
}
