//! Unary, binary and assigning operators.

use super::Checker;
use crate::diagnostic::Outcome;
use crate::ir::{ExprId, ExprKind, TypeId};
use crate::language::Since;
use crate::operator::{BinaryOp, UnaryOp};
use crate::reflect::Scalar;
use crate::source::Span;
use crate::syntax::ast::ExpressionId;

fn is_numeric(ty: TypeId) -> bool {
    ty.scalar().is_some_and(|scalar| scalar != Scalar::Bool)
}

/// The type of `left op right` for scalars, vectors and matrices, once their components have been unified.
fn result_type(op: BinaryOp, left: TypeId, right: TypeId) -> Option<TypeId> {
    let (a, b) = (left.value()?, right.value()?);
    if op.is_shift() {
        return (left.is_integer() && right.is_integer() && (b.rows == 1 || b.rows == a.rows)).then_some(left);
    }
    let fits = match op {
        _ if op.is_logical() => left == TypeId::BOOL,
        _ if op.is_ordering() => is_numeric(left) && left.is_scalar(),
        _ if op.is_bitwise() || op == BinaryOp::Remainder => left.is_integer(),
        _ => is_numeric(left),
    };
    match (left.is_matrix(), right.is_matrix()) {
        _ if !fits || a.scalar != b.scalar => None,
        _ if op.is_logical() || op.is_ordering() => (left == right).then_some(TypeId::BOOL),
        _ if left.is_scalar() => Some(right),
        _ if right.is_scalar() => Some(left),
        (true, true) if op == BinaryOp::Multiply => (a.columns == b.rows).then(|| TypeId::matrix(b.columns, a.rows)),
        (true, false) if op == BinaryOp::Multiply => (a.columns == b.rows).then(|| right.with_size(a.rows)),
        (false, true) if op == BinaryOp::Multiply => (a.rows == b.rows).then(|| left.with_size(b.columns)),
        _ => (left == right).then_some(left),
    }
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ExpressionId, span: Span) -> Outcome<ExprId> {
        let operand = self.expression(operand)?;
        let ty = self.module.ty(operand);
        let fits = match op {
            UnaryOp::Plus | UnaryOp::Negate => is_numeric(ty),
            UnaryOp::Not => ty == TypeId::BOOL,
            UnaryOp::Complement => ty.is_integer(),
        };
        if !fits {
            let report = self.error(span, format!("`{}` cannot be applied to `{}`", op.text(), self.type_name(ty)));
            let negates_vector = op == UnaryOp::Not && ty.scalar() == Some(Scalar::Bool);
            return if negates_vector { report.hint("use the function `not`") } else { report }.fail();
        }
        if op == UnaryOp::Complement {
            self.require(Since::MODERN, span, "`~`");
        }
        self.add(ExprKind::Unary(op, operand), ty, span)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, operands: [ExprId; 2], op_span: Span, span: Span) -> Outcome<ExprId> {
        let ([left, right], ty) = self.operands(op, operands, op_span)?;
        self.add(ExprKind::Binary(op, left, right), ty, span)
    }

    /// The operands after conversions, and the type of the result.
    fn operands(&mut self, op: BinaryOp, written: [ExprId; 2], span: Span) -> Outcome<([ExprId; 2], TypeId)> {
        let mut operands = if op.is_shift() { written } else { self.unify(written)? };
        for (scalar, vector) in [(0, 1), (1, 0)] {
            let ty = self.module.ty(operands[vector]);
            let is_widened = ty.is_vector() && self.module.ty(operands[scalar]) == ty.with_size(1);
            if op.is_equality() && is_widened && self.language.follows_nvidia() {
                self.breach(span, "a vector cannot be compared with a scalar");
                operands[scalar] = self.construct(ty, &[operands[scalar]], span)?;
            }
        }
        let [left, right] = operands.map(|operand| self.module.ty(operand));
        if op.is_equality() && left == right && left != TypeId::VOID {
            self.check_copyable(operands[0])?;
            return Ok((operands, TypeId::BOOL));
        }
        let Some(ty) = result_type(op, left, right).filter(|_| !op.is_equality()) else {
            return self.refuse_operands(op, written, span);
        };
        if op.is_shift() || op.is_bitwise() || op == BinaryOp::Remainder {
            self.require(Since::MODERN, span, format_args!("`{}`", op.text()));
        }
        let divides = matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && ty.is_integer();
        if divides && self.module.constant_words(operands[1]).is_some_and(|words| words.contains(&0)) {
            self.warning(span, "an integer is divided by zero, whose result differs between GPUs");
        }
        Ok((operands, ty))
    }

    fn refuse_operands<T>(&mut self, op: BinaryOp, operands: [ExprId; 2], span: Span) -> Outcome<T> {
        let [left, right] = operands.map(|operand| self.module.ty(operand));
        let (first, second) = (self.type_name(left), self.type_name(right));
        let message = format!("`{}` cannot be applied to `{first}` and `{second}`", op.text());
        let hint = match op {
            BinaryOp::Remainder if left.scalar() == Some(Scalar::Float) => "for floats, use the function `mod`",
            BinaryOp::BitXor if left.scalar() == Some(Scalar::Float) => "for a power, use the function `pow`",
            _ if op.is_ordering() && left.is_vector() => "compare vectors with `lessThan` and its kin",
            _ => return self.mismatch(span, message, operands),
        };
        self.error(span, message).hint(hint).fail()
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: ExpressionId,
        value: ExpressionId,
        op_span: Span,
        span: Span,
    ) -> Outcome<ExprId> {
        let target = if op.is_some() { self.expression(target) } else { self.place(target) };
        let value = self.expression(value);
        let (target, value) = (target?, value?);
        self.check_copyable(target)?;
        self.check_writable(target)?;
        let ty = self.module.ty(target);
        let value = match op {
            None => self.convert(value, ty)?,
            Some(op) => match self.operands(op, [target, value], op_span)? {
                ([_, value], result) if result == ty => value,
                (_, result) => {
                    let (result, ty) = (self.type_name(result), self.type_name(ty));
                    return self
                        .error(op_span, format!("this gives `{result}`, which cannot be stored in `{ty}`"))
                        .fail();
                }
            },
        };
        Ok(self.module.add(ExprKind::Assign(op, target, value), ty, span))
    }

    pub(super) fn step(&mut self, op: BinaryOp, postfix: bool, target: ExpressionId, span: Span) -> Outcome<ExprId> {
        let target = self.expression(target)?;
        self.check_writable(target)?;
        let ty = self.module.ty(target);
        if !is_numeric(ty) {
            return self
                .error(span, format!("`{0}{0}` cannot be applied to `{1}`", op.text(), self.type_name(ty)))
                .fail();
        }
        let one = self.module.number(ty.with_size(1), 1);
        let kind = if postfix { ExprKind::PostStep(op, target) } else { ExprKind::Assign(Some(op), target, one) };
        Ok(self.module.add(kind, ty, span))
    }
}
