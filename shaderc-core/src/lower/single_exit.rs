//! Ends a `void` function with `return` if its last statement branches.
//!
//! naga would otherwise put a `return` into each branch. A driver that inlines the function then has to merge those, and
//! can no longer turn the branch into a select. SwiftShader takes twice as long to compile a loop for each one that is left.

use super::Pass;
use crate::ir::{Block, StmtKind, TypeId, always_leaves};

pub(super) fn run(pass: &mut Pass) {
    pass.each_body(|pass, function, body| {
        let function = &pass.module.functions[function];
        if function.result == TypeId::VOID && ends_in_branch(body) && !always_leaves(body) {
            body.push(StmtKind::Return(None).at(function.span));
        }
    });
}

fn ends_in_branch(block: &Block) -> bool {
    match block.last().map(|stmt| &stmt.kind) {
        Some(StmtKind::If(..) | StmtKind::Switch(..)) => true,
        Some(StmtKind::Block(inner)) => ends_in_branch(inner),
        _ => false,
    }
}
