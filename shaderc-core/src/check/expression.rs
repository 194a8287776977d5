//! Expressions: the dispatch, names and literals.

use super::scope::Binding;
use super::{Checker, builtins, words};
use crate::diagnostic::{Outcome, Reported};
use crate::fold::fold;
use crate::ir::{ExprId, ExprKind, GlobalId, TypeId};
use crate::language::Since;
use crate::name_log::UseKind;
use crate::preprocess::Number;
use crate::source::Span;
use crate::symbol::Symbol;
use crate::syntax::ast::{self, ExpressionId, ExpressionKind, Name};
use crate::{Version, limits};

impl Checker<'_> {
    /// An expression whose value is used.
    pub(super) fn expression(&mut self, id: ExpressionId) -> Outcome<ExprId> {
        let value = self.place(id)?;
        self.check_readable(value)?;
        Ok(value)
    }

    /// An expression that need not be read: the target of an assignment, or what a part is taken from.
    pub(super) fn place(&mut self, id: ExpressionId) -> Outcome<ExprId> {
        let ast::Expression { kind, span, .. } = &self.tree.expressions[id];
        let span = *span;
        match *kind {
            ExpressionKind::Name(symbol) => self.name(Name { symbol, span }),
            ExpressionKind::Number(digits) => self.number(digits, span),
            ExpressionKind::Bool(value) => Ok(self.literal(TypeId::BOOL, value.into(), span)),
            ExpressionKind::Unary(op, operand) => self.unary(op, operand, span),
            ExpressionKind::Binary { op, op_span, left, right } => {
                let (left, right) = (self.expression(left), self.expression(right));
                self.binary(op, [left?, right?], op_span, span)
            }
            ExpressionKind::Assign { op, op_span, target, value } => self.assign(op, target, value, op_span, span),
            ExpressionKind::Step { op, postfix, target } => self.step(op, postfix, target, span),
            ExpressionKind::Conditional(parts) => self.conditional(parts, span),
            ExpressionKind::Comma(left, right) => self.comma(left, right, span),
            ExpressionKind::Index(base, index) => self.index(base, index, span),
            ExpressionKind::Field(base, name) => self.field(base, name, span),
            ExpressionKind::Call(callee, ref arguments) => self.call(callee, arguments, span),
            ExpressionKind::List(_) => self.error(span, "a list in braces can only initialise a variable").fail(),
        }
    }

    /// Adds an operation, or the constant that it comes to.
    pub(super) fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> Outcome<ExprId> {
        let id = self.module.add(kind, ty, span);
        // A comparison is the only operation that can read far more than it gives.
        let largest = if let ExprKind::Binary(_, left, _) = kind { left } else { id };
        let folded = fold(self.module, id);
        if folded != id {
            self.count_constant(largest)?;
        }
        Ok(folded)
    }

    /// Bounds the work that constants cause, of which a short text can make very large ones.
    pub(super) fn count_constant(&mut self, value: ExprId) -> Outcome<()> {
        self.constant_scalars += self.module.types.facts(self.module.ty(value)).scalars;
        if self.constant_scalars > limits::CONSTANT_SCALARS {
            return self.context.reports.limit(
                self.module.span(value),
                "scalars in constants",
                limits::CONSTANT_SCALARS,
            );
        }
        Ok(())
    }

    pub(super) fn literal(&mut self, ty: TypeId, bits: u32, span: Span) -> ExprId {
        let constant = self.module.add_constant(&[bits]);
        self.module.add(ExprKind::Constant(constant), ty, span)
    }

    fn number(&mut self, digits: Symbol, span: Span) -> Outcome<ExprId> {
        let long = self.text(digits).strip_suffix(['l', 'L']).and_then(Number::parse);
        if let Some(Number::Int(bits)) = long.filter(|_| self.language.follows_nvidia()) {
            self.breach(span, "there are no 64-bit integers, so this one has 32 bits");
            return Ok(self.literal(TypeId::INT, bits, span));
        }
        let Some(number) = Number::parse(self.text(digits)) else {
            let text = self.text(digits);
            let is_octal = text.bytes().all(|byte| byte.is_ascii_digit());
            let report = self.error(span, format!("`{text}` is not a number"));
            return if is_octal { report.hint("an integer that starts with 0 is octal") } else { report }.fail();
        };
        match number {
            Number::Int(_) | Number::Float(_) => {}
            Number::Uint(_) => drop(self.require(Since::MODERN, span, "unsigned integers")),
            Number::SuffixedFloat(_) => drop(self.require(Since::ARRAYS, span, "the suffix `f`")),
            Number::WholeFloat(value) => drop(self.breach(span, "a float needs a `.`").fix(span, format!("{value:?}"))),
            Number::Overflow(..) => drop(self.breach(span, "this integer does not fit in 32 bits")),
            Number::Double(_) => {
                self.require(words::DOUBLES, span, "the suffix `lf`");
                self.note_double(span);
            }
        }
        Ok(match number {
            Number::Int(bits) | Number::Overflow(bits, false) => self.literal(TypeId::INT, bits, span),
            Number::Uint(bits) | Number::Overflow(bits, true) => self.literal(TypeId::UINT, bits, span),
            Number::Float(value) | Number::SuffixedFloat(value) | Number::WholeFloat(value) | Number::Double(value) => {
                self.literal(TypeId::FLOAT, value.to_bits(), span)
            }
        })
    }

    pub(super) fn name(&mut self, name: Name) -> Outcome<ExprId> {
        self.survey_scope(name);
        self.log_reference(name);
        let what = match self.scopes.get(name.symbol) {
            Some(Binding::Local(id)) => {
                if self.module.locals[id].value.is_some() {
                    self.context.log_use(self.module.locals[id].span, name.span, UseKind::Value);
                }
                return Ok(self.module.add(ExprKind::Local(id), self.module.locals[id].ty, name.span));
            }
            Some(Binding::Global(id)) => {
                self.context.log_use(self.module.globals[id].variable.span, name.span, UseKind::Value);
                return Ok(self.global_use(id, name.span));
            }
            Some(Binding::BlockMember(id, index)) => {
                let block = self.global_use(id, name.span);
                return Ok(self.module.member(block, index));
            }
            Some(Binding::Poisoned) => return Err(Reported),
            Some(Binding::Type(_)) => "a type",
            Some(Binding::Function) => "a function",
            Some(Binding::BlockName) => "a block's name",
            None if self.tree.skipped_words.contains(&name.symbol) => return Err(Reported),
            None if words::value_type(self.text(name.symbol)).is_some() => "a type",
            None if !builtins::overloads(self.text(name.symbol)).is_empty() => "a function",
            None => return self.builtin_variable(name),
        };
        self.error(name.span, format!("`{}` is {what}, not a variable", self.text(name.symbol))).fail()
    }

    pub(super) fn global_use(&mut self, id: GlobalId, span: Span) -> ExprId {
        self.module.add(ExprKind::Global(id), self.module.globals[id].variable.ty, span)
    }

    fn comma(&mut self, left: ExpressionId, right: ExpressionId, span: Span) -> Outcome<ExprId> {
        let (left, right) = (self.expression(left), self.expression(right));
        let (left, right) = (left?, right?);
        self.check_copyable(right)?;
        // The specifications do not count it as a constant expression, but older ones did, and drivers still do.
        if self.module.constant(left).is_some()
            && self.module.constant(right).is_some()
            && self.language.allows(Since::LEGACY)
        {
            return Ok(self.module.add(self.module.kind(right), self.module.ty(right), span));
        }
        Ok(self.module.add(ExprKind::Comma(left, right), self.module.ty(right), span))
    }

    fn conditional(&mut self, [condition, accept, reject]: [ExpressionId; 3], span: Span) -> Outcome<ExprId> {
        let (condition, accept, reject) = (self.condition(condition), self.expression(accept), self.expression(reject));
        let (condition, arms) = (condition?, [accept?, reject?]);
        let [accept, reject] = self.unify(arms)?;
        let ty = self.module.ty(accept);
        if ty != self.module.ty(reject) {
            let [first, second] = arms.map(|arm| self.type_name(self.module.ty(arm)));
            return self.mismatch(span, format!("the arms of `?:` are `{first}` and `{second}`"), arms);
        }
        self.check_copyable(accept)?;
        let is_for_browsers = !self.language.strict && matches!(self.language.version, Some(Version::Es(_)));
        if is_for_browsers && ty.value().is_none() {
            self.warning(span, format!("WebGL does not allow `?:` on `{}`", self.type_name(ty))).hint("use `if`");
        }
        self.add(ExprKind::Conditional(condition, accept, reject), ty, span)
    }

    /// The value of an expression that must be a constant integer, being `what`.
    pub(super) fn constant_integer(&mut self, id: ExpressionId, what: &str) -> Outcome<i64> {
        let value = self.expression(id)?;
        self.integer_value(value, what)
    }

    pub(super) fn integer_value(&mut self, value: ExprId, what: &str) -> Outcome<i64> {
        let (ty, span) = (self.module.ty(value), self.module.span(value));
        match self.module.constant_integer(value) {
            Some(number) => Ok(number),
            None if matches!(ty, TypeId::INT | TypeId::UINT) => {
                self.error(span, format!("{what} must be constant")).fail()
            }
            None => self.error(span, format!("{what} must be an integer, not `{}`", self.type_name(ty))).fail(),
        }
    }
}
