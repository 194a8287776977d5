//! Decides which locals can be a `let`, by marking all others as written, and drops constants that folding has
//! left unused.

use rustc_hash::FxHashSet;

use super::Pass;
use crate::ir::{ExprId, ExprKind, Module, StmtKind, visit_blocks, visit_stmts};

pub(super) fn run(pass: &mut Pass) {
    pass.each_body(|pass, _, body| {
        let (module, mut unused) = (&mut *pass.module, FxHashSet::default());
        visit_stmts(body, &mut |stmt| {
            if let StmtKind::Declare(id, value) = stmt.kind {
                let (local, facts) = (module.locals[id], module.types.facts(module.locals[id].ty));
                // naga sees through a `let`, and would refuse a zero divisor or a bad index that GLSL left to run
                // time. Indexing an array that is no variable copies it.
                let may_be_refused =
                    facts.has_integer && local.value.is_none() && value.is_some_and(|it| shows_constant(module, it));
                module.locals[id].written |= value.is_none() || facts.has_array || may_be_refused;
                unused.extend(local.value.map(|_| id));
            }
        });
        if unused.is_empty() {
            return;
        }
        visit_stmts(body, &mut |stmt| module.visit_locals(stmt, &mut |local| _ = unused.remove(&local)));
        visit_blocks(body, &mut |block| {
            block.retain(|stmt| !matches!(stmt.kind, StmtKind::Declare(local, _) if unused.contains(&local)));
        });
    });
}

fn shows_constant(module: &Module, id: ExprId) -> bool {
    match module.kind(id) {
        ExprKind::Construct(parts) => module.list(parts).iter().any(|&part| shows_constant(module, part)),
        _ => module.constant(id).is_some(),
    }
}
