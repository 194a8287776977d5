//! Makes a whole shader of the tokens before a cursor, in which the marker stands in the cursor's scope.

use crate::limits;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::survey::MARKER;
use crate::symbol::{Symbols, sym};

/// A bracket that is open.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Block,
    DoBlock,
    /// The parentheses of a `for`, and whether its declaration has ended.
    Header(bool),
    /// Inside a statement or declaration, as the braces of a struct are too.
    Inner,
}

/// Drops the unfinished statement, puts `lead` and the marker in its place, and closes what is open.
pub(super) fn finish(symbols: &mut Symbols, mut tokens: Vec<Token>, lead: &[Token]) -> Vec<Token> {
    let (finished, open) = last_boundary(&tokens);
    tokens.truncate(finished);
    // In `float a = 1., b = a`, the first is declared by the time of the second.
    if let Some(comma) = tokens.last_mut().filter(|last| last.kind == Kind::Comma) {
        comma.kind = Kind::Semicolon;
    }
    let token = |kind, symbol| Token { kind, symbol, spaced: true, inert: false, span: Span::default() };
    let signs = |kinds: &'static [Kind]| kinds.iter().map(|&kind| token(kind, sym::EMPTY));
    let mut blocks = Vec::from_iter(open.iter().copied().filter(|open| matches!(open, Open::Block | Open::DoBlock)));
    if blocks.is_empty() {
        tokens.extend([token(Kind::Word, sym::VOID), token(Kind::Word, symbols.intern("<function>"))]);
        tokens.extend(signs(&[Kind::OpenParen, Kind::CloseParen, Kind::OpenBrace]));
        blocks.push(Open::Block);
    } else if matches!(open.last(), Some(Open::Header(_))) {
        tokens.extend(signs(&[Kind::Semicolon, Kind::CloseParen]));
    }
    tokens.extend(lead);
    tokens.extend([token(Kind::Word, symbols.intern(MARKER)), token(Kind::Semicolon, sym::EMPTY)]);
    for block in blocks.into_iter().rev() {
        tokens.extend(signs(&[Kind::CloseBrace]));
        if block == Open::DoBlock {
            tokens.extend(
                [(Kind::Word, sym::WHILE), (Kind::OpenParen, sym::EMPTY), (Kind::Word, sym::FALSE)]
                    .map(|(kind, symbol)| token(kind, symbol)),
            );
            tokens.extend(signs(&[Kind::CloseParen, Kind::Semicolon]));
        }
    }
    tokens.extend(signs(&[Kind::End]));
    tokens
}

/// The last place at which a statement could begin, and what is open there.
fn last_boundary(tokens: &[Token]) -> (usize, Vec<Open>) {
    let (mut open, mut boundary) = (Vec::new(), (0, Vec::new()));
    for (at, token) in tokens.iter().enumerate() {
        let previous = at.checked_sub(1).map(|before| tokens[before]);
        let follows = |symbol| previous.is_some_and(|it| it.kind == Kind::Word && it.symbol == symbol);
        let is_in_statement = matches!(open.last(), Some(Open::Inner | Open::Header(_)));
        let ends = match token.kind {
            Kind::OpenParen | Kind::OpenBracket => {
                open.push(if follows(sym::FOR) { Open::Header(false) } else { Open::Inner });
                false
            }
            Kind::CloseParen | Kind::CloseBracket => is_in_statement && matches!(open.pop(), Some(Open::Header(_))),
            Kind::OpenBrace => {
                let is_list = previous.is_some_and(|it| matches!(it.kind, Kind::Word | Kind::Assign(_) | Kind::Comma));
                let is_block = follows(sym::ELSE) || !is_list && !is_in_statement;
                open.push(if follows(sym::DO) {
                    Open::DoBlock
                } else if is_block {
                    Open::Block
                } else {
                    Open::Inner
                });
                open.last() != Some(&Open::Inner)
            }
            Kind::CloseBrace => open.pop() == Some(Open::Block),
            Kind::Semicolon => match open.last_mut() {
                Some(Open::Header(has_ended)) => !std::mem::replace(has_ended, true),
                _ => !is_in_statement,
            },
            Kind::Comma => !is_in_statement || open.last() == Some(&Open::Header(false)),
            Kind::Colon => !is_in_statement && [sym::CASE, sym::DEFAULT].contains(&tokens[boundary.0].symbol),
            _ => false,
        };
        if ends && open.len() <= limits::NESTING as usize {
            boundary = (at + 1, open.clone());
        }
    }
    boundary
}
