//! Returns zero wherever GLSL lets a function end without a value: at its end, and after `discard`.
//!
//! In WGSL an invocation runs on after `discard`. The `discards` pass keeps it from looping for ever.

use super::Pass;
use crate::ir::{FunctionId, Stmt, StmtKind, TypeId, always_leaves};
use crate::source::Span;

pub(super) fn run(pass: &mut Pass) {
    pass.each_block(|pass, function, block| {
        if let Some(&Stmt { kind: StmtKind::Discard, span, .. }) = block.last() {
            block.push(return_zero(pass, function, span));
        }
    });
    pass.each_body(|pass, function, body| {
        if pass.module.functions[function].result != TypeId::VOID && !always_leaves(body) {
            body.push(return_zero(pass, function, pass.module.functions[function].span));
        }
    });
}

fn return_zero(pass: &mut Pass, function: FunctionId, span: Span) -> Stmt {
    let result = pass.module.functions[function].result;
    StmtKind::Return((result != TypeId::VOID).then(|| pass.module.zero(result))).at(span)
}
