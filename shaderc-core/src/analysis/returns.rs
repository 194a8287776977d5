//! Warns of functions that can end without returning a value.

use crate::context::Context;
use crate::ir::{Block, FunctionId, Module, Stmt, StmtKind, TypeId};

pub(super) fn warn(context: &mut Context, module: &Module, function: FunctionId) {
    let function = &module.functions[function];
    if function.result != TypeId::VOID && reaches_end(module, &function.body) {
        let message = format!("`{}` can end without a `return`", &context.symbols[function.name]);
        context.reports.warning(function.span, message).hint("it then gives zero here, and anything on other drivers");
    }
}

fn reaches_end(module: &Module, block: &Block) -> bool {
    block.iter().all(|stmt| match &stmt.kind {
        StmtKind::Return(_) | StmtKind::Discard | StmtKind::Break | StmtKind::Continue => false,
        StmtKind::Block(inner) => reaches_end(module, inner),
        StmtKind::If(_, accept, reject) => reaches_end(module, accept) || reaches_end(module, reject),
        StmtKind::Loop(it) => {
            let is = |test, value| module.constant_words(test) == Some(&[value]);
            let is_endless = it.condition.is_none_or(|test| is(test, 1)) && it.until.is_none_or(|test| is(test, 0));
            !is_endless || it.body.iter().any(Stmt::breaks_out)
        }
        StmtKind::Switch(_, cases) => {
            !cases.iter().any(|case| case.labels.contains(&None))
                || cases.iter().flat_map(|case| &case.body).any(Stmt::breaks_out)
                || cases.last().is_some_and(|last| reaches_end(module, &last.body))
        }
        StmtKind::Declare(..) | StmtKind::Evaluate(_) | StmtKind::Store(..) => true,
    })
}
