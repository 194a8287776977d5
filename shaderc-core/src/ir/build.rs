//! Short ways to add expressions whose types follow from their operands.

use super::{Expr, ExprId, ExprKind, GlobalId, LocalId, Module, Stmt, StmtKind, Swizzle, Type, TypeId};
use crate::operator::{BinaryOp, UnaryOp};
use crate::reflect::Scalar;
use crate::source::Span;

impl Module {
    pub(crate) fn add(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.exprs.add(Expr { kind, ty, span })
    }

    pub(crate) fn span(&self, id: ExprId) -> Span {
        self.exprs[id].span
    }

    pub(crate) fn literal(&mut self, ty: TypeId, words: &[u32]) -> ExprId {
        let constant = self.add_constant(words);
        self.add(ExprKind::Constant(constant), ty, Span::default())
    }

    /// A scalar or vector with `value` in every component.
    pub(crate) fn number(&mut self, ty: TypeId, value: u32) -> ExprId {
        let bits = if ty.scalar() == Some(Scalar::Float) { (value as f32).to_bits() } else { value };
        self.literal(ty, &[bits; 4][..usize::from(ty.rows())])
    }

    pub(crate) fn zero(&mut self, ty: TypeId) -> ExprId {
        if ty.is_scalar() { self.number(ty, 0) } else { self.construct(ty, &[]) }
    }

    pub(crate) fn local(&mut self, local: LocalId) -> ExprId {
        self.add(ExprKind::Local(local), self.locals[local].ty, self.locals[local].span)
    }

    pub(crate) fn global(&mut self, global: GlobalId) -> ExprId {
        let variable = self.globals[global].variable;
        self.add(ExprKind::Global(global), variable.ty, variable.span)
    }

    pub(crate) fn member(&mut self, base: ExprId, index: u32) -> ExprId {
        let ty = self.types.members(self.ty(base))[index as usize].variable.ty;
        self.add(ExprKind::Member(base, index), ty, self.span(base))
    }

    pub(crate) fn index(&mut self, base: ExprId, index: ExprId) -> ExprId {
        let ty = self.types.indexed(self.ty(base)).map_or(TypeId::VOID, |(element, _)| element);
        self.add(ExprKind::Index(base, index), ty, self.span(base))
    }

    /// The member, element, column or component at `position`.
    pub(crate) fn part(&mut self, base: ExprId, position: u32) -> ExprId {
        match self.types[self.ty(base)] {
            Type::Struct(_) => self.member(base, position),
            _ if self.ty(base).is_vector() => self.swizzle(base, Swizzle::new([position as u8])),
            _ => {
                let index = self.number(TypeId::INT, position);
                self.index(base, index)
            }
        }
    }

    /// A swizzle of a swizzle becomes one.
    pub(crate) fn swizzle(&mut self, base: ExprId, swizzle: Swizzle) -> ExprId {
        let kind = match self.kind(base) {
            ExprKind::Swizzle(vector, inner) => {
                let picks = swizzle.components().iter().map(|&pick| inner.components()[usize::from(pick)]);
                ExprKind::Swizzle(vector, Swizzle::new(picks))
            }
            _ => ExprKind::Swizzle(base, swizzle),
        };
        self.add(kind, self.ty(base).with_size(swizzle.size()), self.span(base))
    }

    pub(crate) fn construct(&mut self, ty: TypeId, arguments: &[ExprId]) -> ExprId {
        let span = arguments.first().map(|&first| self.span(first)).unwrap_or_default();
        let list = self.add_list(arguments);
        self.add(ExprKind::Construct(list), ty, span)
    }

    /// `value` as `ty`: converted, or repeated to fill a vector.
    pub(crate) fn cast(&mut self, value: ExprId, ty: TypeId) -> ExprId {
        if self.ty(value) == ty { value } else { self.construct(ty, &[value]) }
    }

    pub(crate) fn not(&mut self, value: ExprId) -> ExprId {
        match self.kind(value) {
            ExprKind::Unary(UnaryOp::Not, inner) => inner,
            ExprKind::Binary(BinaryOp::NotEqual, left, right) => {
                self.binary(BinaryOp::Equal, left, right, self.ty(value))
            }
            _ => self.add(ExprKind::Unary(UnaryOp::Not, value), self.ty(value), self.span(value)),
        }
    }

    pub(crate) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, ty: TypeId) -> ExprId {
        self.add(ExprKind::Binary(op, left, right), ty, self.span(left))
    }

    /// The statement `target = value`, in the form that the checker gives it.
    pub(crate) fn assignment(&mut self, target: ExprId, value: ExprId, span: Span) -> Stmt {
        let assign = self.add(ExprKind::Assign(None, target, value), self.ty(target), span);
        StmtKind::Evaluate(assign).at(span)
    }
}
