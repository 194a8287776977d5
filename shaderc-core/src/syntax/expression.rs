//! Expressions, by precedence climbing.

use super::Parser;
use super::ast::{Arguments, Expression, ExpressionId, ExpressionKind};
use crate::diagnostic::Outcome;
use crate::limits;
use crate::preprocess::Kind;
use crate::source::Span;
use crate::symbol::sym;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Outcome<ExpressionId> {
        let start = self.peek().span;
        let mut left = self.assignment()?;
        while self.eat(Kind::Comma) {
            let right = self.assignment()?;
            left = self.node(ExpressionKind::Comma(left, right), start, &[left, right])?;
        }
        Ok(left)
    }

    /// An expression with no comma at its top.
    pub(super) fn assignment(&mut self) -> Outcome<ExpressionId> {
        let start = self.peek().span;
        let left = self.binary(1)?;
        match self.peek().kind {
            Kind::Assign(op) => {
                let op_span = self.advance().span;
                let value = self.chained(Self::assignment)?;
                self.node(ExpressionKind::Assign { op, op_span, target: left, value }, start, &[left, value])
            }
            Kind::Question => {
                self.advance();
                let accept = self.nested(Self::expression)?;
                self.expect(Kind::Colon)?;
                let parts = [left, accept, self.chained(Self::assignment)?];
                self.node(ExpressionKind::Conditional(parts), start, &parts)
            }
            _ => Ok(left),
        }
    }

    pub(super) fn initializer(&mut self) -> Outcome<ExpressionId> {
        let start = self.peek().span;
        if !self.eat(Kind::OpenBrace) {
            return self.assignment();
        }
        let mut items = vec![self.nested(Self::initializer)?];
        while self.eat(Kind::Comma) && !self.is(Kind::CloseBrace) {
            items.push(self.nested(Self::initializer)?);
        }
        self.expect(Kind::CloseBrace)?;
        let deepest = self.deepest(&items);
        self.node(ExpressionKind::List(items), start, deepest.as_slice())
    }

    fn binary(&mut self, loosest: u8) -> Outcome<ExpressionId> {
        let start = self.peek().span;
        let mut left = self.unary()?;
        while let Kind::Operator(op) = self.peek().kind
            && op.precedence() >= loosest
        {
            let op_span = self.advance().span;
            let right = self.binary(op.precedence() + 1)?;
            left = self.node(ExpressionKind::Binary { op, op_span, left, right }, start, &[left, right])?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Outcome<ExpressionId> {
        let token = self.peek();
        if let Some(op) = token.kind.unary() {
            self.advance();
            let operand = self.nested(Self::unary)?;
            self.node(ExpressionKind::Unary(op, operand), token.span, &[operand])
        } else if let Kind::Step(op) = token.kind {
            self.advance();
            let target = self.nested(Self::unary)?;
            self.node(ExpressionKind::Step { op, postfix: false, target }, token.span, &[target])
        } else {
            self.postfix()
        }
    }

    fn postfix(&mut self) -> Outcome<ExpressionId> {
        let start = self.peek().span;
        let mut base = self.primary()?;
        while matches!(self.peek().kind, Kind::Dot | Kind::OpenParen | Kind::OpenBracket | Kind::Step(_)) {
            base = self.suffix(base, start)?;
        }
        Ok(base)
    }

    fn suffix(&mut self, base: ExpressionId, start: Span) -> Outcome<ExpressionId> {
        let (kind, inner) = if self.eat(Kind::Dot) {
            (ExpressionKind::Field(base, self.name("a member or a swizzle")?), None)
        } else if self.eat(Kind::OpenParen) {
            let arguments = self.nested(Self::arguments)?;
            let deepest = self.deepest(&arguments);
            (ExpressionKind::Call(base, arguments), deepest)
        } else if let Kind::Step(op) = self.peek().kind {
            self.advance();
            (ExpressionKind::Step { op, postfix: true, target: base }, None)
        } else {
            let index = self.bracketed()?;
            (ExpressionKind::Index(base, index), index)
        };
        self.node(kind, start, &[base, inner.unwrap_or(base)])
    }

    /// `[]`, or an expression in brackets.
    pub(super) fn bracketed(&mut self) -> Outcome<Option<ExpressionId>> {
        self.expect(Kind::OpenBracket)?;
        let inner = if self.is(Kind::CloseBracket) { None } else { Some(self.nested(Self::expression)?) };
        self.expect(Kind::CloseBracket)?;
        Ok(inner)
    }

    /// The arguments after `(`, and the `)`.
    fn arguments(&mut self) -> Outcome<Arguments> {
        let mut arguments = Arguments::new();
        if self.ahead(1).kind == Kind::CloseParen {
            self.eat_word(sym::VOID);
        }
        while !self.eat(Kind::CloseParen) {
            if !arguments.is_empty() && !self.eat(Kind::Comma) {
                return self.expected("`,` or `)`");
            }
            arguments.push(self.assignment()?);
        }
        Ok(arguments)
    }

    fn primary(&mut self) -> Outcome<ExpressionId> {
        let token = self.peek();
        let kind = match (token.kind, token.symbol) {
            (Kind::Number, digits) => ExpressionKind::Number(digits),
            (Kind::Word, sym::TRUE | sym::FALSE) => ExpressionKind::Bool(token.symbol == sym::TRUE),
            (Kind::Word, name) if !name.is_keyword() => ExpressionKind::Name(name),
            (Kind::OpenParen, _) => return self.parenthesized(),
            _ => return self.expected("an expression"),
        };
        self.advance();
        Ok(self.tree.expressions.add(Expression { kind, span: token.span, depth: 1 }))
    }

    pub(super) fn parenthesized(&mut self) -> Outcome<ExpressionId> {
        self.expect(Kind::OpenParen)?;
        let inner = self.nested(Self::expression)?;
        self.expect(Kind::CloseParen)?;
        Ok(inner)
    }

    fn deepest(&self, items: &[ExpressionId]) -> Option<ExpressionId> {
        items.iter().copied().max_by_key(|&item| self.tree.expressions[item].depth)
    }

    /// Adds the expression that began at `start` and has just ended.
    #[inline(always)]
    fn node(&mut self, kind: ExpressionKind, start: Span, children: &[ExpressionId]) -> Outcome<ExpressionId> {
        let depth = 1 + children.iter().map(|&child| self.tree.expressions[child].depth).max().unwrap_or(0);
        if depth > limits::CHAIN {
            return self.past_limit("links in one chain", limits::CHAIN);
        }
        let span = self.since(start);
        Ok(self.tree.expressions.add(Expression { kind, span, depth }))
    }
}
