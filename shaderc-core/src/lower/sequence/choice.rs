//! `?:`, `&&` and `||`, which run only some of their operands.

use super::Sequencer;
use crate::ir::{Block, Builtin, ExprId, ExprKind, StmtKind, TypeId};
use crate::operator::BinaryOp;

impl Sequencer<'_, '_> {
    /// Whether `id` is a `?:` that needs an `if`, since `select` would run both arms or cannot take their type.
    pub(super) fn branches(&self, id: ExprId) -> bool {
        let ExprKind::Conditional(condition, accept, reject) = self.pass.module.kind(id) else { return false };
        let ty = self.pass.module.ty(id);
        let selects = (ty.is_scalar() || ty.is_vector()) && self.is_cheap(accept) && self.is_cheap(reject);
        !selects && self.pass.module.constant(condition).is_none()
    }

    /// Emits the statement that `finish` makes of the value of `id`; for a `?:`, one in each arm.
    pub(super) fn deliver(&mut self, id: ExprId, finish: &dyn Fn(ExprId) -> StmtKind) {
        let kind = match self.pass.module.kind(id) {
            ExprKind::Conditional(condition, accept, reject) if self.branches(id) => {
                let condition = self.value(condition);
                let [accept, reject] = [accept, reject].map(|arm| self.collect(|this| this.deliver(arm, finish)).0);
                StmtKind::If(condition, accept, reject)
            }
            _ => finish(self.value(id)),
        };
        self.emit(kind);
    }

    pub(super) fn conditional(&mut self, id: ExprId) -> ExprId {
        let ExprKind::Conditional(condition, accept, reject) = self.pass.module.kind(id) else { return id };
        let (ty, span) = (self.pass.module.ty(id), self.pass.module.span(id));
        if self.branches(id) {
            let local = self.pass.new_variable("chosen", ty, span);
            self.emit(StmtKind::Declare(local, None));
            let result = self.pass.module.local(local);
            self.deliver(id, &|value| StmtKind::Store(result, value));
            return result;
        }
        if let Some(words) = self.pass.module.constant_words(condition) {
            return self.value(if words[0] != 0 { accept } else { reject });
        }
        // `select` takes its condition last, which is too late for one that changes what the arms read.
        let (effects, condition) = (self.effects, self.value(condition));
        let condition = if effects == self.effects { condition } else { self.save(condition) };
        let arguments = self.pass.module.add_list(&[reject, accept, condition]);
        self.pass.module.add(ExprKind::Builtin(Builtin::Mix, arguments), ty, span)
    }

    pub(super) fn short_circuit(&mut self, id: ExprId, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        let left = self.value(left);
        if let Some(words) = self.pass.module.constant_words(left) {
            return if (words[0] != 0) == (op == BinaryOp::Or) { left } else { self.value(right) };
        }
        let (mut rest, right) = self.collect(|this| this.value(right));
        if rest.is_empty() {
            return self.pass.module.with_operands(id, &[left, right]);
        }
        let local = self.pass.new_variable("holds", TypeId::BOOL, self.pass.module.span(id));
        let result = self.pass.module.local(local);
        rest.push(StmtKind::Store(result, right).at(self.span));
        let undecided = if op == BinaryOp::And { result } else { self.pass.module.not(result) };
        self.emit(StmtKind::Declare(local, Some(left)));
        self.emit(StmtKind::If(undecided, rest, Block::new()));
        result
    }

    /// A choice whose value is not wanted.
    pub(super) fn effect_if(&mut self, condition: ExprId, accept: Option<ExprId>, reject: Option<ExprId>) {
        let condition = self.value(condition);
        let [accept, reject] = [accept, reject].map(|arm| self.collect(|this| arm.map(|arm| this.effect(arm))).0);
        let kind = match accept.is_empty() {
            true => StmtKind::If(self.pass.module.not(condition), reject, accept),
            false => StmtKind::If(condition, accept, reject),
        };
        self.emit(kind);
    }
}
