//! Statements.

use super::Parser;
use super::ast::{Condition, Statement, StatementKind, Variables};
use crate::diagnostic::Outcome;
use crate::preprocess::Kind;
use crate::symbol::sym;

impl Parser<'_> {
    /// The statements between braces.
    pub(super) fn block(&mut self) -> Outcome<Vec<Statement>> {
        let opening = self.peek().span;
        self.expect(Kind::OpenBrace)?;
        let mut statements = Vec::new();
        while !self.eat(Kind::CloseBrace) {
            if self.is(Kind::End) {
                self.lost = true;
                return self.context.reports.error(opening, "this `{` is never closed").fail();
            }
            statements.extend(self.recovering(Self::inner_statement)?);
        }
        Ok(statements)
    }

    fn inner_statement(&mut self) -> Outcome<Statement> {
        self.nested(Self::statement)
    }

    fn statement(&mut self) -> Outcome<Statement> {
        let token = self.peek();
        let kind = match token.symbol {
            sym::IF => self.if_statement()?,
            sym::FOR => self.for_statement()?,
            sym::WHILE => self.while_statement()?,
            sym::DO => self.do_statement()?,
            sym::SWITCH => {
                self.advance();
                StatementKind::Switch(self.parenthesized()?, self.block()?)
            }
            sym::CASE | sym::DEFAULT => {
                self.advance();
                let value = if token.symbol == sym::CASE { Some(self.expression()?) } else { None };
                self.expect(Kind::Colon)?;
                StatementKind::Label(value)
            }
            sym::BREAK | sym::CONTINUE | sym::DISCARD | sym::RETURN => self.jump()?,
            _ if token.kind == Kind::OpenBrace => StatementKind::Block(self.block()?),
            _ => return self.simple_statement(),
        };
        Ok(Statement { kind, span: token.span, extent: self.since(token.span) })
    }

    /// A declaration, an expression or nothing, and its `;`.
    fn simple_statement(&mut self) -> Outcome<Statement> {
        let span = self.peek().span;
        let kind = if self.eat(Kind::Semicolon) {
            StatementKind::Empty
        } else if self.starts_declaration() {
            StatementKind::Declaration(Box::new(self.declaration(false)?))
        } else {
            let expression = self.expression()?;
            self.semicolon()?;
            StatementKind::Expression(expression)
        };
        Ok(Statement { kind, span, extent: self.since(span) })
    }

    fn jump(&mut self) -> Outcome<StatementKind> {
        let kind = match self.advance().symbol {
            sym::BREAK => StatementKind::Break,
            sym::CONTINUE => StatementKind::Continue,
            sym::DISCARD => StatementKind::Discard,
            _ if self.is(Kind::Semicolon) => StatementKind::Return(None),
            _ => StatementKind::Return(Some(self.expression()?)),
        };
        self.semicolon()?;
        Ok(kind)
    }

    fn if_statement(&mut self) -> Outcome<StatementKind> {
        self.advance();
        let (condition, accept) = (self.parenthesized()?, self.inner_statement()?);
        let reject = match self.eat_word(sym::ELSE) {
            true if self.peek().symbol == sym::IF => Some(self.chained(Self::statement)?),
            true => Some(self.inner_statement()?),
            false => None,
        };
        Ok(StatementKind::If(condition, Box::new(accept), reject.map(Box::new)))
    }

    fn for_statement(&mut self) -> Outcome<StatementKind> {
        self.advance();
        self.expect(Kind::OpenParen)?;
        let init = Some(Box::new(self.simple_statement()?));
        let condition = if self.is(Kind::Semicolon) { None } else { Some(self.condition()?) };
        self.expect(Kind::Semicolon)?;
        let step = if self.is(Kind::CloseParen) { None } else { Some(self.expression()?) };
        self.expect(Kind::CloseParen)?;
        Ok(StatementKind::For { init, condition, step, body: Box::new(self.inner_statement()?) })
    }

    fn while_statement(&mut self) -> Outcome<StatementKind> {
        self.advance();
        self.expect(Kind::OpenParen)?;
        let condition = Some(self.condition()?);
        self.expect(Kind::CloseParen)?;
        Ok(StatementKind::For { init: None, condition, step: None, body: Box::new(self.inner_statement()?) })
    }

    fn do_statement(&mut self) -> Outcome<StatementKind> {
        self.advance();
        let body = self.inner_statement()?;
        if !self.eat_word(sym::WHILE) {
            return self.expected("`while`");
        }
        let condition = self.parenthesized()?;
        self.semicolon()?;
        Ok(StatementKind::DoWhile(Box::new(body), condition))
    }

    fn condition(&mut self) -> Outcome<Condition> {
        if !self.starts_declaration() {
            return self.expression().map(Condition::Expression);
        }
        let qualifiers = self.qualifiers()?;
        let (ty, declarator) = (self.ty(qualifiers)?, self.declarator()?);
        if declarator.initializer.is_none() {
            return self.expected("`=`");
        }
        Ok(Condition::Declaration(Box::new(Variables { ty, declarators: vec![declarator] })))
    }
}
