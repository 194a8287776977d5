//! Unary and binary operators.

use super::Values;
use crate::fold::fold;
use crate::ir::{ExprId, ExprKind, Module, TypeId};
use crate::lower::spelling;
use crate::operator::{BinaryOp, UnaryOp};
use crate::reflect::Scalar;

impl Values<'_, '_> {
    pub(super) fn unary(&mut self, id: ExprId, op: UnaryOp, operand: ExprId) -> ExprId {
        let (ty, module) = (self.ty(id), &mut *self.pass.module);
        match op {
            UnaryOp::Plus => operand,
            UnaryOp::Negate if ty.is_matrix() => {
                let minus_one = module.literal(TypeId::FLOAT, &[(-1f32).to_bits()]);
                module.binary(BinaryOp::Multiply, operand, minus_one, ty)
            }
            UnaryOp::Negate if ty.scalar() == Some(Scalar::Uint) => {
                let zero = module.number(TypeId::UINT, 0);
                module.binary(BinaryOp::Subtract, zero, operand, ty)
            }
            _ => id,
        }
    }

    pub(super) fn binary(&mut self, id: ExprId, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        let ty = self.ty(id);
        let operands = match op {
            BinaryOp::Equal => return self.equal(left, right),
            BinaryOp::NotEqual | BinaryOp::Xor => return self.unequal(left, right),
            _ if op.is_shift() => [left, self.shift_count(right, ty.with_scalar(Scalar::Uint))],
            _ if op.is_bitwise() => [self.cast(left, ty), self.cast(right, ty)],
            BinaryOp::Divide | BinaryOp::Remainder if ty.is_integer() && has_constant_zero(self.pass.module, right) => {
                [left, self.at_run_time(right)]
            }
            BinaryOp::Divide if !ty.is_integer() && self.may_divide_by_zero(right) => {
                return self.guarded_division(left, right, ty);
            }
            BinaryOp::Add | BinaryOp::Subtract if self.ty(left) == self.ty(right) => return id,
            BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Divide if ty.is_matrix() => {
                return self.by_column(op, [left, right], ty);
            }
            _ => return id,
        };
        self.pass.module.with_operands(id, &operands)
    }

    fn may_divide_by_zero(&self, divisor: ExprId) -> bool {
        let module = &*self.pass.module;
        has_constant_zero(module, divisor) || (self.options.guarded_division && module.constant(divisor).is_none())
    }

    /// A float division whose result is IEEE's for a divisor of zero, even if the driver can see that zero.
    fn guarded_division(&mut self, left: ExprId, right: ExprId, ty: TypeId) -> ExprId {
        let column_type = TypeId::vector(Scalar::Float, ty.rows());
        let (float, bits) = (spelling::value(column_type), spelling::value(column_type.with_scalar(Scalar::Uint)));
        // Setting the exponent bits turns a zero into the infinity of the same sign.
        let quotient = |a: &str, b: &str| {
            let infinity = format!("bitcast<{float}>(bitcast<{bits}>({b}) | {bits}(0x7f800000u))");
            format!("select({a} / {b}, {a} * {infinity}, {b} == {float}())")
        };
        if !ty.is_matrix() {
            let operands = [self.cast(left, ty), self.cast(right, ty)];
            return self.formula("quotient", "a, b", &operands, ty, &quotient("a", "b"));
        }
        let column = |name: &str, operand: ExprId, at: u8| match self.ty(operand).is_matrix() {
            true => format!("{name}[{at}]"),
            false => format!("{float}({name})"),
        };
        let count = ty.value().map_or(0, |matrix| matrix.columns);
        let columns = Vec::from_iter((0..count).map(|at| quotient(&column("a", left, at), &column("b", right, at))));
        self.formula("quotient", "a, b", &[left, right], ty, &format!("$R({})", columns.join(", ")))
    }

    /// Unsigned, one for each component, and below 32 as a GPU would make it.
    fn shift_count(&mut self, count: ExprId, ty: TypeId) -> ExprId {
        let unsigned = self.cast(count, self.ty(count).with_scalar(Scalar::Uint));
        let mask = self.pass.module.number(self.ty(unsigned), 31);
        let masked = self.pass.module.binary(BinaryOp::BitAnd, unsigned, mask, self.ty(unsigned));
        let masked = fold(self.pass.module, masked);
        self.cast(masked, ty)
    }

    /// Applies `op` to each column, where a scalar stands for every column.
    pub(super) fn by_column(&mut self, op: BinaryOp, operands: [ExprId; 2], ty: TypeId) -> ExprId {
        let [left, right] = operands.map(|operand| self.ty(operand).is_matrix());
        let body = || {
            let pick =
                |name, is_matrix, column| if is_matrix { format!("{name}[{column}]") } else { format!("{name}") };
            let column = |at| format!("{} {} {}", pick('a', left, at), op.text(), pick('b', right, at));
            let columns: Vec<_> = (0..ty.value().map_or(0, |it| it.columns)).map(column).collect();
            format!("return $R({});", columns.join(", "))
        };
        self.pass.helper(&format!("{op:?}").to_lowercase(), "a, b", &operands, ty, body)
    }
}

/// WGSL refuses to divide an integer by a zero that it can see, and a driver may do anything with a float.
fn has_constant_zero(module: &Module, id: ExprId) -> bool {
    match module.kind(id) {
        ExprKind::Construct(parts) => module.list(parts).iter().any(|&part| has_constant_zero(module, part)),
        _ => {
            let scalar = module.ty(id).scalar().unwrap_or(Scalar::Float);
            module.constant_words(id).is_some_and(|words| words.iter().any(|&word| scalar.number(word) == 0.0))
        }
    }
}
