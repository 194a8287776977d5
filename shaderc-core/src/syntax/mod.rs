//! Parses tokens into a tree, going on after errors.
//!
//! Type names are ordinary words here, and so are the qualifiers that some version lets be names. What a word is
//! follows from its neighbours: two words in a row always start a declaration.

pub(crate) mod ast;
mod declaration;
mod expression;
mod statement;

use self::ast::{Name, Tree};
use crate::context::Context;
use crate::diagnostic::{Outcome, Reported};
use crate::limits;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::symbol::{Symbol, sym};

/// Fails only where no sense can be made of the rest. After other errors, the tree lacks what was skipped.
pub(crate) fn parse(context: &mut Context, tokens: &[Token]) -> Outcome<Tree> {
    let mut parser = Parser { context, tokens, at: 0, nesting: 0, chain: 0, lost: false, tree: Tree::default() };
    parser.tree.expressions.reserve(tokens.len() * 2 / 3);
    while !parser.is(Kind::End) {
        if !parser.eat(Kind::Semicolon) {
            let declaration = parser.recovering(|parser| parser.declaration(true))?;
            parser.tree.declarations.extend(declaration);
        }
    }
    parser.tree.end = parser.peek().span;
    Ok(parser.tree)
}

struct Parser<'a> {
    context: &'a mut Context,
    /// The last is [`Kind::End`], and is never passed.
    tokens: &'a [Token],
    at: usize,
    nesting: u32,
    chain: u32,
    /// Set by an error after which going on would only add false ones.
    lost: bool,
    tree: Tree,
}

impl Parser<'_> {
    fn peek(&self) -> Token {
        self.tokens[self.at]
    }

    fn ahead(&self, distance: usize) -> Token {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    fn is(&self, kind: Kind) -> bool {
        self.peek().kind == kind
    }

    fn advance(&mut self) -> Token {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.is(kind);
        self.at += usize::from(found);
        found
    }

    fn eat_word(&mut self, word: Symbol) -> bool {
        self.peek().symbol == word && self.eat(Kind::Word)
    }

    fn previous(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        self.context.sources.join(start, self.previous())
    }

    #[cold]
    fn expected<T>(&mut self, what: impl std::fmt::Display) -> Outcome<T> {
        let found = self.peek();
        let message = format!("expected {what}, found {}", found.describe(&self.context.symbols));
        self.context.reports.error(found.span, message).fail()
    }

    #[inline]
    fn expect(&mut self, kind: Kind) -> Outcome<()> {
        if self.eat(kind) { Ok(()) } else { self.expected(format_args!("`{}`", kind.text())) }
    }

    /// Takes a `;`. One that is missing at the end of a line is reported there, and parsing goes on as if it stood.
    fn semicolon(&mut self) -> Outcome<()> {
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        let (last, next, sources) = (self.previous(), self.peek(), &self.context.sources);
        let (end, start) = (sources.root(last).after(), sources.root(next.span));
        let starts_anew = matches!(next.kind, Kind::Word | Kind::Step(_)) && sources.line(end) != sources.line(start);
        if !starts_anew && !matches!(next.kind, Kind::CloseBrace | Kind::End) {
            return self.expected("`;`");
        }
        let message = format!("expected `;` before {}", next.describe(&self.context.symbols));
        self.context.reports.error(end, message).fix(end, ";");
        Ok(())
    }

    fn is_name(&self, distance: usize) -> bool {
        let token = self.ahead(distance);
        token.kind == Kind::Word && !token.symbol.is_keyword()
    }

    #[inline]
    fn name(&mut self, what: &str) -> Outcome<Name> {
        if !self.is_name(0) {
            return self.expected(what);
        }
        Ok(self.word())
    }

    fn word(&mut self) -> Name {
        let Token { symbol, span, .. } = self.advance();
        Name { symbol, span }
    }

    /// The distance of the token after the brackets that open at `distance`.
    fn past_brackets(&self, mut distance: usize) -> usize {
        let mut depth = 0;
        loop {
            match self.ahead(distance).kind {
                Kind::OpenParen | Kind::OpenBracket => depth += 1,
                Kind::CloseParen | Kind::CloseBracket => depth -= 1,
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::End => return distance,
                _ => {}
            }
            distance += 1;
            if depth <= 0 {
                return distance;
            }
        }
    }

    /// Parses something that the text nests inside another.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.nesting == limits::NESTING {
            return self.past_limit("levels of nesting", limits::NESTING);
        }
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        result
    }

    /// Parses the rest of a chain that the text keeps flat.
    fn chained<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.chain == limits::CHAIN {
            return self.past_limit("links in one chain", limits::CHAIN);
        }
        self.chain += 1;
        let result = parse(self);
        self.chain -= 1;
        result
    }

    #[cold]
    fn past_limit<T>(&mut self, what: &str, limit: u32) -> Outcome<T> {
        self.lost = true;
        self.context.reports.limit(self.peek().span, what, limit)
    }

    /// Parses a statement or a declaration; after an error in it, skips to the next one.
    fn recovering<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<Option<T>> {
        let start = self.at;
        match parse(self) {
            Ok(parsed) => Ok(Some(parsed)),
            Err(_) if self.lost || self.context.reports.is_full() => Err(Reported),
            Err(_) => {
                self.skip_from(start);
                Ok(None)
            }
        }
    }

    /// Moves to the end of the statement that began at `start`, at or after the error.
    fn skip_from(&mut self, start: usize) {
        let error = std::mem::replace(&mut self.at, start);
        let in_for = self.peek().symbol == sym::FOR;
        let (mut braces, mut parentheses) = (0, 0);
        while !(self.is(Kind::End) || self.is(Kind::CloseBrace) && braces == 0 && self.at > start) {
            let token = self.advance();
            match token.kind {
                Kind::Word => drop(self.tree.skipped_words.insert(token.symbol)),
                Kind::OpenBrace => braces += 1,
                Kind::CloseBrace => braces -= 1,
                Kind::OpenParen => parentheses += 1,
                Kind::CloseParen => parentheses -= 1,
                _ => {}
            }
            let in_header = in_for && parentheses > 0;
            let ends = token.kind == Kind::CloseBrace || token.kind == Kind::Semicolon && !in_header;
            if ends && braces <= 0 && self.at > error && self.peek().symbol != sym::ELSE {
                return;
            }
        }
    }
}
