//! Merges memory barriers into `barrier()`.
//!
//! Each of WGSL's barriers also waits for the whole workgroup, so it may only stand where all invocations pass.
//! GLSL's memory barriers may stand anywhere, and order nothing between invocations without a `barrier()`.

use super::Pass;
use crate::ir::{Builtin, ExprKind, Module, Space, Stmt, StmtKind, Type, TypeId};
use crate::reflect::{Access, BlockKind};

fn barrier(module: &Module, stmt: &Stmt) -> Option<Builtin> {
    let StmtKind::Evaluate(call) = stmt.kind else { return None };
    let ExprKind::Builtin(builtin, _) = module.kind(call) else { return None };
    builtin.is_barrier().then_some(builtin)
}

pub(super) fn run(pass: &mut Pass) {
    let mut natives = vec!["workgroupBarrier"];
    let globals = || pass.module.globals.iter().map(|entry| entry.1);
    if globals().any(|it| it.written && matches!(it.space, Space::Buffer(buffer) if buffer.kind == BlockKind::Storage))
    {
        natives.push("storageBarrier");
    }
    let is_read_write = |ty| matches!(pass.module.types[ty], Type::Image(image) if image.storage().is_some_and(|it| it.access == Access::ReadWrite));
    if globals().any(|it| is_read_write(it.variable.ty)) {
        natives.push("textureBarrier");
    }
    pass.each_block(|pass, _, block| {
        if !block.iter().any(|stmt| barrier(pass.module, stmt).is_some()) {
            return;
        }
        for stmt in std::mem::take(block) {
            match barrier(pass.module, &stmt) {
                None => block.push(stmt),
                Some(Builtin::Barrier) => {
                    block.extend(
                        natives
                            .iter()
                            .map(|name| StmtKind::Evaluate(pass.native(name, &[], TypeId::VOID)).at(stmt.span)),
                    );
                }
                Some(_) => {}
            }
        }
    });
}
