//! `==` and `!=`, which give one `bool` for operands of any type.

use super::Values;
use crate::ir::{Block, Builtin, ExprId, ExprKind, Function, FunctionId, Loop, Mode, Stmt, StmtKind, Type, TypeId};
use crate::operator::BinaryOp;
use crate::reflect::Scalar;
use crate::source::Span;

impl Values<'_, '_> {
    pub(super) fn equal(&mut self, left: ExprId, right: ExprId) -> ExprId {
        let ty = self.ty(left);
        if ty.is_scalar() || ty.is_vector() {
            let each = self.each_equal(left, right);
            return if ty.is_scalar() { each } else { self.pass.native("all", &[each], TypeId::BOOL) };
        }
        let (function, span) = (self.comparison(ty), self.pass.module.span(left));
        let arguments = self.pass.module.add_list(&[left, right]);
        self.pass.module.add(ExprKind::Call(function, arguments), TypeId::BOOL, span)
    }

    /// Compares scalars, or vectors by the component. `x == x` is the old test for a NaN, which drivers would take to
    /// be always true.
    pub(super) fn each_equal(&mut self, left: ExprId, right: ExprId) -> ExprId {
        let result = self.ty(left).with_scalar(Scalar::Bool);
        if self.ty(left).scalar() == Some(Scalar::Float) && self.pass.module.is_same(left, right) {
            let is_nan = self.function(Builtin::IsNan, &[left], result);
            return self.pass.module.not(is_nan);
        }
        self.pass.module.binary(BinaryOp::Equal, left, right, result)
    }

    /// Some back ends make a float `!=` false for a NaN, where GLSL's is true.
    pub(super) fn unequal(&mut self, left: ExprId, right: ExprId) -> ExprId {
        if self.ty(left).is_scalar() && self.ty(left) != TypeId::FLOAT {
            return self.pass.module.binary(BinaryOp::NotEqual, left, right, TypeId::BOOL);
        }
        let equal = self.equal(left, right);
        self.pass.module.not(equal)
    }

    fn comparison(&mut self, ty: TypeId) -> FunctionId {
        if let Some(&known) = self.comparisons.get(&ty) {
            return known;
        }
        let span = Span::default();
        let parameters = ["a", "b"].map(|name| self.pass.new_local(name, ty, span));
        let [a, b] = parameters.map(|parameter| {
            self.pass.module.locals[parameter].mode = Some(Mode::In);
            self.pass.module.local(parameter)
        });
        let mut body = match self.pass.module.types[ty] {
            Type::Array(_, Some(length)) => vec![self.compare_elements(a, b, length)],
            _ => {
                let count = self.pass.module.types.parts(ty).len() as u32;
                let compare = |position| {
                    let [a, b] = [a, b].map(|whole| self.pass.module.part(whole, position));
                    self.leave_if_unequal(a, b)
                };
                (0..count).map(compare).collect()
            }
        };
        body.push(StmtKind::Return(Some(self.pass.module.number(TypeId::BOOL, 1))).at(span));

        let symbols = &mut self.pass.context.symbols;
        let name = symbols.intern(&format!("equal_{}", self.pass.module.types.name(ty, symbols)));
        let (stage, parameters) = (self.stage, parameters.into());
        let function = Function { name, span, stage, parameters, result: TypeId::BOOL, body, defined: true };
        *self.comparisons.entry(ty).or_insert(self.pass.module.functions.add(function))
    }

    fn compare_elements(&mut self, a: ExprId, b: ExprId, length: u32) -> Stmt {
        let span = Span::default();
        let (index, counting) = self.pass.counting_loop("i", length, span);
        let [a, b] = [a, b].map(|whole| self.pass.module.index(whole, index));
        let body = vec![self.leave_if_unequal(a, b)];
        StmtKind::Loop(Box::new(Loop { body, ..counting })).at(span)
    }

    fn leave_if_unequal(&mut self, a: ExprId, b: ExprId) -> Stmt {
        let leave = StmtKind::Return(Some(self.pass.module.number(TypeId::BOOL, 0))).at(Span::default());
        let mut differs = self.unequal(a, b);
        // A driver that inlines the comparison may see that both arguments are one value.
        if self.ty(a).scalar() == Some(Scalar::Float) && (self.ty(a).is_scalar() || self.ty(a).is_vector()) {
            let has_nan = self.unequal(a, a);
            differs = self.pass.module.binary(BinaryOp::Or, differs, has_nan, TypeId::BOOL);
        }
        StmtKind::If(differs, vec![leave], Block::new()).at(Span::default())
    }
}
