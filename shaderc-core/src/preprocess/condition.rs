//! `#if` and its kin, and the integer expressions in directives.

use super::{Kind, Number, Preprocessor, Token};
use crate::diagnostic::Outcome;
use crate::language::Since;
use crate::limits;
use crate::operator::{BinaryOp, UnaryOp};
use crate::source::Span;
use crate::symbol::sym;

/// An open `#if` group.
pub(super) struct Conditional {
    opening: Span,
    state: State,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Active,
    /// No branch has been taken yet.
    Waiting,
    /// An earlier branch was taken.
    Done,
    /// The whole group lies in skipped text.
    Ignored,
}

impl Preprocessor<'_> {
    pub(super) fn is_skipping(&mut self) -> bool {
        self.file().conditionals.last().is_some_and(|group| group.state != State::Active)
    }

    /// `#if`, `#ifdef` or `#ifndef`.
    pub(super) fn open_conditional(&mut self, directive: &str, opening: Span, line: &[Token]) -> Outcome<()> {
        let state = if self.is_skipping() {
            State::Ignored
        } else if directive == "if" {
            self.condition(line)?
        } else if line[0].kind == Kind::Word {
            self.expect_line_end(line[1]);
            if self.is_defined(line[0]) == (directive == "ifdef") { State::Active } else { State::Waiting }
        } else {
            return self.expected("a macro's name", line[0]);
        };
        self.file().conditionals.push(Conditional { opening, state, has_else: false });
        Ok(())
    }

    /// `#elif`, `#else` or `#endif`.
    pub(super) fn continue_conditional(&mut self, directive: &str, span: Span, line: &[Token]) -> Outcome<()> {
        let Some(group) = self.file().conditionals.pop() else {
            return self.context.reports.error(span, format!("`#{directive}` without `#if`")).fail();
        };
        if directive != "elif" && group.state != State::Ignored {
            self.expect_line_end(line[0]);
        }
        if directive == "endif" {
            return Ok(());
        }
        if group.has_else {
            let report = self.context.reports.error(span, format!("`#{directive}` after `#else`"));
            return report.related(group.opening, "in this group").fail();
        }
        let state = match group.state {
            State::Waiting if directive == "elif" => self.condition(line)?,
            State::Waiting => State::Active,
            State::Active | State::Done => State::Done,
            State::Ignored => State::Ignored,
        };
        self.file().conditionals.push(Conditional { state, has_else: directive == "else", ..group });
        Ok(())
    }

    /// Checks, at the end of a file, that none is open.
    pub(super) fn close_conditionals(&mut self) -> Outcome<()> {
        match self.file().conditionals.pop() {
            Some(group) => self.context.reports.error(group.opening, "this `#if` has no `#endif`").fail(),
            None => Ok(()),
        }
    }

    fn condition(&mut self, line: &[Token]) -> Outcome<State> {
        self.in_condition = true;
        let tokens = self.expand_line(line)?;
        self.in_condition = false;
        let mut rest = &tokens[..];
        let value = self.integer(&mut rest)?;
        self.expect_line_end(rest[0]);
        Ok(if value == 0 { State::Waiting } else { State::Active })
    }

    /// A directive's line with its macros expanded. It still ends with its [`Kind::Newline`].
    pub(super) fn expand_line(&mut self, line: &[Token]) -> Outcome<Vec<Token>> {
        let (text, end) = line.split_at(line.len() - 1);
        Ok([&self.expand_alone(text)?, end].concat())
    }

    /// Takes an integer expression off the front of `rest`.
    pub(super) fn integer(&mut self, rest: &mut &[Token]) -> Outcome<i64> {
        self.binary(rest, 1, true)
    }

    /// `live` is false in an operand that `&&` or `||` skips, where nothing is an error but bad grammar.
    fn binary(&mut self, rest: &mut &[Token], loosest: u8, live: bool) -> Outcome<i64> {
        let mut left = self.operand(rest, live)?;
        while let Token { kind: Kind::Operator(op), span, .. } = rest[0]
            && op.precedence() >= loosest
        {
            *rest = &rest[1..];
            let skipped = op.short_circuits() && (left != 0) == (op == BinaryOp::Or);
            let right = self.binary(rest, op.precedence() + 1, live && !skipped)?;
            left = match apply(op, left, right) {
                None if live => return self.context.reports.error(span, "division by zero in a directive").fail(),
                value => value.unwrap_or(0),
            };
        }
        Ok(left)
    }

    fn operand(&mut self, rest: &mut &[Token], live: bool) -> Outcome<i64> {
        let token = rest[0];
        if token.kind == Kind::Newline {
            return self.expected("an integer", token);
        }
        if self.nesting == limits::NESTING {
            return self.context.reports.limit(token.span, "levels of nesting", limits::NESTING);
        }
        *rest = &rest[1..];
        self.nesting += 1;
        let value = match (token.kind, token.kind.unary()) {
            (_, Some(UnaryOp::Plus)) => self.operand(rest, live)?,
            (_, Some(UnaryOp::Negate)) => self.operand(rest, live)?.wrapping_neg(),
            (_, Some(UnaryOp::Not)) => i64::from(self.operand(rest, live)? == 0),
            (_, Some(UnaryOp::Complement)) => !self.operand(rest, live)?,
            (Kind::OpenParen, _) => {
                let value = self.binary(rest, 1, live)?;
                if rest[0].kind != Kind::CloseParen {
                    return self.expected("`)`", rest[0]);
                }
                *rest = &rest[1..];
                value
            }
            (Kind::Word, _) => self.undefined_name(token, live),
            _ => match Number::parse(&self.context.symbols[token.symbol]) {
                Some(Number::Int(bits) | Number::Uint(bits)) => i64::from(bits),
                _ => return self.expected("an integer", token),
            },
        };
        self.nesting -= 1;
        Ok(value)
    }

    fn undefined_name(&mut self, token: Token, live: bool) -> i64 {
        self.log_undefined(token.symbol, token.span);
        if live {
            let what = format_args!("the undefined name `{}` in a directive", &self.context.symbols[token.symbol]);
            self.language.require(&mut self.context.reports, Since::DESKTOP, token.span, what);
        }
        // Drivers give 0 for every name, `true` included.
        if live && token.symbol == sym::TRUE {
            self.context.reports.warning(token.span, "`true` counts as 0 in a directive").fix(token.span, "1");
        }
        0
    }
}

fn apply(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    Some(match op {
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide => left.checked_div(right)?,
        BinaryOp::Remainder => left.checked_rem(right)?,
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::ShiftLeft => left.wrapping_shl(right as u32),
        BinaryOp::ShiftRight => left.wrapping_shr(right as u32),
        BinaryOp::Less => (left < right).into(),
        BinaryOp::Greater => (left > right).into(),
        BinaryOp::LessEqual => (left <= right).into(),
        BinaryOp::GreaterEqual => (left >= right).into(),
        BinaryOp::Equal => (left == right).into(),
        BinaryOp::NotEqual => (left != right).into(),
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::BitOr => left | right,
        BinaryOp::And => (left != 0 && right != 0).into(),
        BinaryOp::Xor => ((left != 0) != (right != 0)).into(),
        BinaryOp::Or => (left != 0 || right != 0).into(),
    })
}
