//! Makes a discarded invocation leave every loop that is not proven to end.
//!
//! In GLSL, `discard` ends the invocation. In WGSL it runs on, so that its neighbours keep their derivatives, and
//! Metal, Direct3D and NVIDIA's Vulkan driver do just that. A loop that only `discard` leaves, or whose step is zero
//! for the pixels that were discarded, would then hang the GPU. A `return` is not enough: it leaves only one function,
//! and naga drops it from SPIR-V as unreachable.

use super::Pass;
use crate::Stage;
use crate::ir::{Block, Global, Space, Stmt, StmtKind, TypeId, Variable, visit_stmts};

pub(super) fn run(pass: &mut Pass) {
    let functions = Vec::from_iter(
        pass.functions.iter().copied().filter(|&function| pass.module.functions[function].stage == Stage::Fragment),
    );
    let first = |is_wanted: fn(&Stmt) -> bool| {
        let mut found = None;
        for &function in &functions {
            visit_stmts(&pass.module.functions[function].body, &mut |stmt| {
                found = found.or(is_wanted(stmt).then_some(stmt.span));
            });
        }
        found
    };
    let (Some(span), Some(_)) = (first(is_discard), first(is_unproven_loop)) else { return };
    let variable = Variable::new(pass.context.symbols.intern("discarded"), TypeId::BOOL, span);
    let global = pass.module.globals.add(Global { written: true, ..Global::new(variable, Space::Private) });
    let (discarded, yes) = (pass.module.global(global), pass.module.number(TypeId::BOOL, 1));
    pass.each_block(|_, function, block| {
        if !functions.contains(&function) {
            return;
        }
        for mut stmt in std::mem::take(block) {
            let span = stmt.span;
            match &mut stmt.kind {
                StmtKind::Discard => block.push(StmtKind::Store(discarded, yes).at(span)),
                StmtKind::Loop(it) if it.most_iterations.is_none() => {
                    it.body.insert(0, StmtKind::If(discarded, vec![StmtKind::Break.at(span)], Block::new()).at(span));
                }
                _ => {}
            }
            block.push(stmt);
        }
    });
}

fn is_discard(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Discard)
}

fn is_unproven_loop(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::Loop(it) if it.most_iterations.is_none())
}
