//! Clears the sign bit in place of `abs`, where the argument is linear in a loop's float counter.
//!
//! NVIDIA's Vulkan driver (580) turns `1.0 - abs(i) * 0.1` into a counter of its own, as if `abs` were linear, so a
//! loop from -2 gives the values for 2, 3, 4 and on. Elsewhere `abs` stays, as it costs a GPU no instruction.
//! A counter that is a global variable is not followed.

use rustc_hash::FxHashSet;

use super::Pass;
use crate::ir::{Builtin, ExprId, ExprKind, LocalId, Loop, Module, StmtKind, rewrite_exprs, visit_stmts};
use crate::operator::BinaryOp;
use crate::reflect::Scalar;

pub(super) fn run(pass: &mut Pass) {
    let mut linear = Linear::default();
    // Callers first, so that a parameter is known to be linear before its function is read.
    for function in pass.functions.clone().into_iter().rev() {
        let mut body = std::mem::take(&mut pass.module.functions[function].body);
        visit_stmts(&body, &mut |stmt| match &stmt.kind {
            StmtKind::Loop(it) => linear.add_counters(pass.module, it),
            &StmtKind::Declare(local, Some(value)) if linear.holds(pass.module, value) => _ = linear.0.insert(local),
            &StmtKind::Store(target, value) if linear.holds(pass.module, value) => {
                if let ExprKind::Local(local) = pass.module.kind(target) {
                    linear.0.insert(local);
                }
            }
            _ => {}
        });
        if !linear.0.is_empty() {
            rewrite_exprs(&mut body, |expr| linear.rewrite(pass, expr));
        }
        pass.module.functions[function].body = body;
    }
    pass.validate();
}

/// The float counters, and the variables and parameters that may be linear in one.
#[derive(Default)]
struct Linear(FxHashSet<LocalId>);

impl Linear {
    /// A counter is a variable to which a loop adds a step that the loop does not change.
    fn add_counters(&mut self, module: &Module, it: &Loop) {
        let (mut changed, mut sums) = (FxHashSet::default(), Vec::new());
        for block in [&it.body, &it.step] {
            visit_stmts(block, &mut |stmt| match stmt.kind {
                StmtKind::Declare(local, _) => _ = changed.insert(local),
                StmtKind::Store(target, value) if let ExprKind::Local(local) = module.kind(module.root(target)) => {
                    changed.insert(local);
                    if let ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, left, right) = module.kind(value) {
                        sums.extend([(local, left, right), (local, right, left)]);
                    }
                }
                _ => {}
            });
        }
        for (local, former, step) in sums {
            let mut is_counter =
                is_float(module, former) && matches!(module.kind(module.root(former)), ExprKind::Local(_));
            module.visit(step, &mut |id| {
                is_counter &= !matches!(module.kind(id), ExprKind::Local(read) if changed.contains(&read));
            });
            self.0.extend(is_counter.then_some(local));
        }
    }

    fn holds(&self, module: &Module, id: ExprId) -> bool {
        let kind = module.kind(id);
        let keeps_linearity = match kind {
            ExprKind::Local(local) => return self.0.contains(&local),
            ExprKind::Binary(op, ..) => op.is_arithmetic(),
            ExprKind::Unary(..) | ExprKind::Construct(_) => true,
            _ => kind.base().is_some(),
        };
        keeps_linearity && is_float(module, id) && module.operands(kind).into_iter().any(|it| self.holds(module, it))
    }

    fn rewrite(&mut self, pass: &mut Pass, id: ExprId) -> ExprId {
        let id = pass.map_operands(id, |pass, operand| self.rewrite(pass, operand));
        let module = &mut *pass.module;
        match module.kind(id) {
            ExprKind::Call(callee, list) => {
                for (&parameter, &argument) in module.functions[callee].parameters.iter().zip(module.list(list)) {
                    if self.holds(module, argument) {
                        self.0.insert(parameter);
                    }
                }
                id
            }
            ExprKind::Builtin(Builtin::Abs, list) if self.holds(module, module.list(list)[0]) => {
                without_sign(module, module.list(list)[0])
            }
            _ => id,
        }
    }
}

fn is_float(module: &Module, id: ExprId) -> bool {
    module.ty(id).scalar() == Some(Scalar::Float)
}

fn without_sign(module: &mut Module, value: ExprId) -> ExprId {
    let (ty, span) = (module.ty(value), module.span(value));
    let unsigned = ty.with_scalar(Scalar::Uint);
    let cast = |module: &mut Module, builtin, operand, ty| {
        let list = module.add_list(&[operand]);
        module.add(ExprKind::Builtin(builtin, list), ty, span)
    };
    let (bits, mask) =
        (cast(module, Builtin::FloatBitsToUint, value, unsigned), module.number(unsigned, u32::MAX >> 1));
    let magnitude = module.binary(BinaryOp::BitAnd, bits, mask, unsigned);
    cast(module, Builtin::UintBitsToFloat, magnitude, ty)
}
