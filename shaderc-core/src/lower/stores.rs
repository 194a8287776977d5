//! Rewrites the stores that go wrong in the HLSL that naga 30 writes.
//!
//! - FXC refuses to store to a component or a column that is chosen at run time, so the whole vector or matrix is
//!   stored: `v = with(v, i, x)`. Registers have no addresses, so that is what a driver makes of it anyway.
//! - naga stores a struct's two-row matrix through a function that changes only a copy, so it goes column by column.

use super::Pass;
use crate::ir::{Block, ExprId, ExprKind, Module, Space, StmtKind, TypeId};
use crate::source::Span;

pub(super) fn run(pass: &mut Pass) {
    pass.each_block(|pass, _, block| {
        let is_hard = |module: &Module, target| is_chosen_part(module, target) || is_split_matrix(module, target);
        if !block.iter().any(|stmt| matches!(stmt.kind, StmtKind::Store(target, _) if is_hard(pass.module, target))) {
            return;
        }
        for stmt in std::mem::take(block) {
            match stmt.kind {
                StmtKind::Store(target, value) if is_hard(pass.module, target) => {
                    Rewrite { pass, out: block, span: stmt.span }.statement(target, value);
                }
                _ => block.push(stmt),
            }
        }
    });
}

/// Whether `place` lies in a vector or matrix, at an index that is not constant. Memory that other invocations see is
/// left alone, since they may be writing the other parts.
fn is_chosen_part(module: &Module, place: ExprId) -> bool {
    let kind = module.kind(place);
    let Some(whole) = kind.base().filter(|&whole| module.ty(whole).value().is_some()) else { return false };
    let is_shared = |global| matches!(module.globals[global].space, Space::Buffer(_) | Space::Workgroup);
    match kind {
        ExprKind::Index(_, index) if module.constant(index).is_none() => {
            !module.root_global(whole).is_some_and(is_shared)
        }
        _ => is_chosen_part(module, whole),
    }
}

/// Whether naga makes a member of each column of `place`.
fn is_split_matrix(module: &Module, place: ExprId) -> bool {
    matches!(module.kind(place), ExprKind::Member(..)) && module.ty(place).is_matrix() && module.ty(place).rows() == 2
}

struct Rewrite<'a, 'b> {
    pass: &'a mut Pass<'b>,
    out: &'a mut Block,
    span: Span,
}

impl Rewrite<'_, '_> {
    /// The target is going to be evaluated several times, and no longer before the value.
    fn statement(&mut self, target: ExprId, value: ExprId) {
        let calls = has_call(self.pass.module, value);
        let target = self.pin(target, calls || has_call(self.pass.module, target));
        let value = if calls { self.name("value", value) } else { value };
        self.store(target, value);
    }

    /// `place` with a name for each index that is computed, and for variables too if a call `may_change` them.
    fn pin(&mut self, place: ExprId, may_change: bool) -> ExprId {
        let kind = self.pass.module.kind(place);
        let Some(base) = kind.base() else { return place };
        let base = self.pin(base, may_change);
        let ExprKind::Index(_, index) = kind else { return self.pass.module.with_operands(place, &[base]) };
        let module = &*self.pass.module;
        let stays = match module.kind(index) {
            ExprKind::Local(local) => !(may_change && module.locals[local].written),
            _ => module.constant(index).is_some(),
        };
        let index = if stays { index } else { self.name("index", index) };
        self.pass.module.with_operands(place, &[base, index])
    }

    fn name(&mut self, name: &str, value: ExprId) -> ExprId {
        let local = self.pass.new_local(name, self.pass.module.ty(value), self.span);
        self.out.push(StmtKind::Declare(local, Some(value)).at(self.span));
        self.pass.module.local(local)
    }

    fn store(&mut self, target: ExprId, value: ExprId) {
        let module = &mut *self.pass.module;
        let (whole, index) = match module.kind(target) {
            _ if is_split_matrix(module, target) => return self.store_columns(target, value),
            ExprKind::Index(whole, index) if is_chosen_part(module, target) => (whole, index),
            ExprKind::Swizzle(whole, swizzle) if is_chosen_part(module, target) => {
                (whole, module.number(TypeId::INT, swizzle.components()[0].into()))
            }
            _ => return self.out.push(StmtKind::Store(target, value).at(self.span)),
        };
        let ty = module.ty(whole);
        let changed = self.pass.helper("with", "whole, at, part", &[whole, index, value], ty, || with_part(ty));
        self.store(whole, changed);
    }

    fn store_columns(&mut self, target: ExprId, value: ExprId) {
        let (matrix, module) = (self.name("matrix", value), &mut *self.pass.module);
        for column in 0..module.types.parts(module.ty(target)).len() as u32 {
            self.out.push(StmtKind::Store(module.part(target, column), module.part(matrix, column)).at(self.span));
        }
    }
}

/// Whether evaluating `id` may change a variable.
fn has_call(module: &Module, id: ExprId) -> bool {
    let mut found = false;
    module.visit(id, &mut |part| found |= matches!(module.kind(part), ExprKind::Call(..) | ExprKind::AddressOf(_)));
    found
}

/// The body of the helper that gives a vector or a matrix with one part replaced. Past the end lies the last one.
fn with_part(ty: TypeId) -> String {
    let count = ty.value().map_or(0, |it| if ty.is_matrix() { it.columns } else { it.rows });
    let test = |at| if at + 1 == count { ">=" } else { "==" };
    let parts: Vec<_> =
        (0..count).map(|at| format!("    select(whole[{at}], part, at {} {at}),\n", test(at))).collect();
    format!("return $T(\n{});", parts.concat())
}
