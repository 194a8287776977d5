//! Estimates how much code a driver has to compile, once it has inlined every call and unrolled the short loops.
//!
//! Sizes are in scalar operations. They are rough, and serve only to compare two forms of one shader and to tell a
//! long shader from an ordinary one.

use super::Reach;
use crate::ir::{Builtin, ExprId, ExprKind, FunctionId, Module, Stmt, StmtKind};
use crate::operator::BinaryOp;

/// The limits within which a loop counts as unrolled. They fit the times of Mesa's compiler for AMD best.
const MAX_UNROLLED_ITERATIONS: u32 = 32;
const MAX_UNROLLED_SIZE: u64 = 1500;
/// What a branch adds to the operations in it.
const BRANCH: u64 = 4;

/// The size of each function, with all that it calls.
pub(crate) struct Sizes(Vec<u64>);

impl Sizes {
    pub(crate) fn new(module: &Module, reaches: &[Reach]) -> Self {
        let mut sizes = Self(vec![0; module.functions.len()]);
        for &function in reaches.iter().flat_map(|reach| &reach.functions) {
            sizes.update(module, function);
        }
        sizes
    }

    /// Measures `function` again. Its callees must be up to date.
    pub(crate) fn update(&mut self, module: &Module, function: FunctionId) {
        self.0[function.index()] = self.block(module, &module.functions[function].body);
    }

    /// Of all stages together.
    pub(crate) fn program(&self, module: &Module) -> u64 {
        sum(module.entry_points.iter().map(|entry| self.function(entry.function)))
    }

    pub(crate) fn function(&self, function: FunctionId) -> u64 {
        self.0[function.index()]
    }

    pub(crate) fn block(&self, module: &Module, block: &[Stmt]) -> u64 {
        sum(block.iter().map(|stmt| self.statement(module, stmt)))
    }

    pub(crate) fn statement(&self, module: &Module, stmt: &Stmt) -> u64 {
        let rolled = self.rolled(module, stmt);
        unrolled(stmt, rolled).unwrap_or(rolled)
    }

    /// Whether `stmt` is a loop that is short and small enough for drivers to unroll it readily.
    pub(crate) fn is_unrolled(&self, module: &Module, stmt: &Stmt) -> bool {
        unrolled(stmt, self.rolled(module, stmt)).is_some()
    }

    /// Of a statement with each of its blocks counted once.
    fn rolled(&self, module: &Module, stmt: &Stmt) -> u64 {
        let inner = stmt.blocks().into_iter().map(|block| self.block(module, block));
        sum(inner).saturating_add(self.head(module, stmt))
    }

    /// Of a statement without the statements inside it.
    pub(crate) fn head(&self, module: &Module, stmt: &Stmt) -> u64 {
        let mut total = if stmt.has_blocks() { BRANCH } else { 0 };
        for expr in stmt.exprs() {
            module.visit(expr, &mut |id| total = total.saturating_add(self.operation(module, id)));
        }
        total
    }

    fn operation(&self, module: &Module, id: ExprId) -> u64 {
        let components = |id| module.ty(id).value().map_or(1, |ty| ty.components() as u64);
        match module.kind(id) {
            ExprKind::Call(function, _) => self.function(function),
            ExprKind::Builtin(Builtin::Texture(_), _) => 16,
            ExprKind::Builtin(builtin, arguments) => {
                builtin_size(builtin) * module.list(arguments).iter().map(|&it| components(it)).max().unwrap_or(1)
            }
            ExprKind::Binary(BinaryOp::Multiply, left, right)
            | ExprKind::Assign(Some(BinaryOp::Multiply), left, right)
                if module.ty(left).is_matrix() || module.ty(right).is_matrix() =>
            {
                2 * components(left).max(components(right))
            }
            ExprKind::Binary(..) | ExprKind::Assign(Some(_), ..) | ExprKind::PostStep(..) => components(id),
            ExprKind::Conditional(..) => BRANCH,
            _ => 0,
        }
    }
}

fn unrolled(stmt: &Stmt, rolled: u64) -> Option<u64> {
    let StmtKind::Loop(it) = &stmt.kind else { return None };
    // A proof allows for one or two iterations more than the counter takes.
    let iterations = it.most_iterations?.saturating_sub(1).max(1);
    let size = rolled.saturating_mul(iterations.into());
    (iterations <= MAX_UNROLLED_ITERATIONS && size <= MAX_UNROLLED_SIZE).then_some(size)
}

/// For each component.
fn builtin_size(builtin: Builtin) -> u64 {
    use Builtin::*;
    match builtin {
        Asin | Acos | Atan | Asinh | Acosh | Atanh | Inverse => 16,
        Smoothstep | Tan | Sinh | Cosh | Tanh | Refract => 8,
        Mix | Mod | Pow | Normalize | Reflect | Cross | Distance => 4,
        Abs | Min | Max | Floor | Fract => 1,
        _ => 2,
    }
}

fn sum(parts: impl Iterator<Item = u64>) -> u64 {
    parts.fold(0, u64::saturating_add)
}
