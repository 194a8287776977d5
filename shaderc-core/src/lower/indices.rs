//! Makes a negative index choose the first element.
//!
//! WebGL clamps an index at both ends, and shaders rely on that when -1 stands for "nothing". naga takes the index for
//! unsigned, and so would choose the last element.

use rustc_hash::FxHashSet;

use super::Pass;
use crate::ir::{Builtin, ExprId, ExprKind, LocalId, Loop, Module, StmtKind, TypeId, rewrite_exprs, visit_stmts};
use crate::operator::BinaryOp;

pub(super) fn run(pass: &mut Pass) {
    pass.each_body(|pass, _, body| {
        let mut counters = FxHashSet::default();
        visit_stmts(body, &mut |stmt| {
            if let StmtKind::Loop(it) = &stmt.kind {
                counters.extend(rising_counter(pass.module, it));
            }
        });
        rewrite_exprs(body, |id| rewrite(pass, &counters, id));
    });
}

/// The variable of a loop like `for (int i = 0; …; i++)`, which is the commonest index and needs no test. If the body
/// makes it negative all the same, naga still keeps the access within the array.
fn rising_counter(module: &Module, it: &Loop) -> Option<LocalId> {
    let ([init], [step]) = (&it.init[..], &it.step[..]) else { return None };
    let (&StmtKind::Declare(counter, Some(start)), &StmtKind::Evaluate(step)) = (&init.kind, &step.kind) else {
        return None;
    };
    let is_natural = |id| module.ty(id) == TypeId::INT && module.constant_integer(id).is_some_and(|number| number >= 0);
    let rises = match module.kind(step) {
        ExprKind::PostStep(BinaryOp::Add, _) => true,
        ExprKind::Assign(Some(BinaryOp::Add), _, stride) => is_natural(stride),
        _ => false,
    };
    (rises && is_natural(start)).then_some(counter)
}

fn rewrite(pass: &mut Pass, counters: &FxHashSet<LocalId>, id: ExprId) -> ExprId {
    let id = pass.map_operands(id, |pass, operand| rewrite(pass, counters, operand));
    let module = &mut *pass.module;
    let ExprKind::Index(base, index) = module.kind(id) else { return id };
    let is_counter = matches!(module.kind(index), ExprKind::Local(local) if counters.contains(&local));
    if is_counter || module.ty(index) != TypeId::INT || module.constant(index).is_some() {
        return id;
    }
    let operands = [index, module.number(TypeId::INT, 0)];
    let larger = ExprKind::Builtin(Builtin::Max, module.add_list(&operands));
    let clamped = module.add(larger, TypeId::INT, module.span(index));
    module.with_operands(id, &[base, clamped])
}
