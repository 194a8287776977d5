//! Places, and assignments to them.

use super::Sequencer;
use crate::ir::{ExprId, ExprKind, Operands, Space, StmtKind, Swizzle, TypeId};
use crate::operator::BinaryOp;

impl Sequencer<'_, '_> {
    /// What must be evaluated to find `place`, in order: its indices, after its root if that is no variable.
    fn locators(&self, place: ExprId, into: &mut Operands) {
        let kind = self.pass.module.kind(place);
        match (kind, kind.base()) {
            (ExprKind::Local(_) | ExprKind::Global(_), _) => {}
            (_, None) => into.push(place),
            (_, Some(base)) => {
                self.locators(base, into);
                if let ExprKind::Index(_, index) = kind {
                    into.push(index);
                }
            }
        }
    }

    /// `place` with `values` for its locators, and with no swizzle before its last step.
    fn rebuild(&mut self, place: ExprId, values: &mut dyn Iterator<Item = ExprId>) -> ExprId {
        let kind = self.pass.module.kind(place);
        let base = match (kind, kind.base()) {
            (ExprKind::Local(_) | ExprKind::Global(_), _) => return place,
            (_, None) => return values.next().unwrap_or(place),
            (_, Some(base)) => self.rebuild(base, values),
        };
        let module = &mut *self.pass.module;
        match (kind, module.kind(base)) {
            (ExprKind::Swizzle(_, swizzle), ExprKind::Swizzle(..)) => module.swizzle(base, swizzle),
            (ExprKind::Index(_, index), ExprKind::Swizzle(vector, swizzle)) => {
                let picks: Vec<u32> = swizzle.components().iter().map(|&pick| pick.into()).collect();
                let picks = module.literal(TypeId::INT.with_size(swizzle.size()), &picks);
                let pick = module.index(picks, values.next().unwrap_or(index));
                module.index(vector, pick)
            }
            (ExprKind::Index(_, index), _) => module.with_operands(place, &[base, values.next().unwrap_or(index)]),
            _ => module.with_operands(place, &[base]),
        }
    }

    /// Whether lowering may spell out an access to `place` part by part, repeating its indices.
    fn may_be_spelled_out(&self, place: ExprId) -> bool {
        let module = &*self.pass.module;
        let is_stored =
            |global| matches!(module.globals[global].space, Space::Buffer(_) | Space::Uniform | Space::Workgroup);
        let whole = if let ExprKind::Swizzle(vector, _) = module.kind(place) { vector } else { place };
        !module.ty(whole).is_scalar() && module.root_global(place).is_some_and(is_stored)
    }

    /// A member, element or swizzle. The variable that it belongs to is read after the indices.
    pub(super) fn read(&mut self, place: ExprId) -> ExprId {
        let mut locators = Operands::new();
        self.locators(place, &mut locators);
        let mut values = self.values(&locators);
        if self.may_be_spelled_out(place) && !values.iter().all(|&index| self.is_cheap(index)) {
            values.iter_mut().for_each(|index| *index = self.save(*index));
        }
        self.rebuild(place, &mut values.into_iter())
    }

    /// `place` with its indices saved, so that it stays the same place whatever happens next.
    pub(super) fn pin(&mut self, place: ExprId) -> ExprId {
        let mut locators = Operands::new();
        self.locators(place, &mut locators);
        let values: Operands = self.values(&locators).into_iter().map(|index| self.save(index)).collect();
        self.rebuild(place, &mut values.into_iter())
    }

    /// Returns the target, which holds the assignment's value if that is `wanted`.
    pub(super) fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId, wanted: bool) -> ExprId {
        let mut operands = Operands::new();
        self.locators(target, &mut operands);
        if op.is_none() && self.branches(value) && matches!(self.pass.module.kind(target), ExprKind::Local(_)) {
            self.deliver(value, &|value| StmtKind::Store(target, value));
            self.effects += 1;
            return target;
        }
        operands.push(value);
        let effects = self.effects;
        let mut indices = self.values(&operands);
        let (mut value, disturbed) = (indices.pop().unwrap_or(value), effects != self.effects);

        let is_reused = wanted || op.is_some() || self.scattered(target).is_some() || self.may_be_spelled_out(target);
        let is_variable = |index| matches!(self.pass.module.kind(index), ExprKind::Local(_) | ExprKind::Constant(_));
        if is_reused && (disturbed || !indices.iter().copied().all(is_variable)) {
            indices.iter_mut().for_each(|index| *index = self.save(*index));
        }
        let target = self.rebuild(target, &mut indices.into_iter());
        if let Some(op) = op {
            let right = if disturbed { self.save(value) } else { value };
            value = self.pass.module.binary(op, target, right, self.pass.module.ty(target));
        }
        self.store(target, value);
        target
    }

    /// `x++`. Returns the old value if it is `wanted`.
    pub(super) fn post_step(&mut self, op: BinaryOp, target: ExprId, wanted: bool) -> ExprId {
        let one = self.pass.module.number(self.pass.module.ty(target).with_size(1), 1);
        if !wanted {
            return self.assign(Some(op), target, one, false);
        }
        let target = self.pin(target);
        let old = self.save(target);
        self.assign(Some(op), target, one, false);
        old
    }

    /// The vector and the swizzle, if `target` is several components of a vector.
    fn scattered(&self, target: ExprId) -> Option<(ExprId, Swizzle)> {
        match self.pass.module.kind(target) {
            ExprKind::Swizzle(vector, swizzle) if swizzle.size() > 1 => Some((vector, swizzle)),
            _ => None,
        }
    }

    /// WGSL stores to one component or to all, but to no other swizzle.
    pub(super) fn store(&mut self, target: ExprId, value: ExprId) {
        self.effects += 1;
        let Some((vector, swizzle)) = self.scattered(target) else { return self.emit(StmtKind::Store(target, value)) };
        if swizzle.components().iter().copied().eq(0..self.pass.module.ty(vector).rows()) {
            return self.emit(StmtKind::Store(vector, value));
        }
        let value = self.save(value);
        for (position, &component) in (0..).zip(swizzle.components()) {
            let (to, from) = (self.pass.module.part(vector, component.into()), self.pass.module.part(value, position));
            self.emit(StmtKind::Store(to, from));
        }
    }
}
