//! Makes several calls of a large function share one call site, for the quick form.
//!
//! Drivers inline every call, so a distance function that a shader calls in ten places is compiled ten times. This
//! pass turns the statements from the first such call to the last into a loop around a single call. The functions
//! that lie between, such as those that march a ray or find a normal, are inlined into that loop.
//!
//! [`plan`] decides which calls to merge, [`split`] cuts the statements into segments at each call, and [`machine`]
//! builds the loop that runs those.

mod inline;
mod machine;
mod plan;
mod split;

use self::plan::Planner;
use super::Pass;
use super::opaque_zero::OpaqueZero;
use crate::analysis::{Reach, Sizes};
use crate::ir::{Block, Builtin, ExprId, ExprKind, FunctionId, Module, Stmt, StmtKind, visit_stmts};
use crate::limits;

/// A smaller function runs much slower through a shared call site, and is soon compiled anyway.
pub(super) const MIN_CALLEE_SIZE: u64 = 150;

/// Sequencing must have given each call of a function of [`MIN_CALLEE_SIZE`] a statement of its own.
pub(super) fn run(pass: &mut Pass, reach: &Reach, sizes: &mut Sizes, zero: OpaqueZero) {
    let module = &*pass.module;
    let large: Vec<_> =
        reach.functions.iter().copied().filter(|&function| sizes.function(function) >= MIN_CALLEE_SIZE).collect();
    // WGSL could not tell that a whole workgroup arrives at a barrier inside the loop.
    let has_barrier = |&function: &FunctionId| {
        any_expr(module, &module.functions[function].body, |kind| {
            matches!(kind, ExprKind::Builtin(Builtin::Barrier, _))
        })
    };
    if large.len() > limits::MERGED_FUNCTIONS || reach.functions.iter().any(has_barrier) {
        return;
    }
    let mut planner = Planner::new(module, reach, sizes);
    for function in large {
        let original = std::mem::take(&mut pass.module.functions[function].body);
        let mut body = original.clone();
        merge(pass, &mut planner, function, &mut body, zero);
        pass.module.functions[function].body = body;
        planner.finish_function(pass.module, function, original);
    }
    pass.validate();
}

fn merge(pass: &mut Pass, planner: &mut Planner, function: FunctionId, block: &mut Block, zero: OpaqueZero) {
    while let Some(plan) = planner.best(pass.module, block) {
        let region = block.drain(plan.region.clone()).collect();
        let machine = split::split(pass, planner, function, plan.callee, region);
        block.splice(plan.region.start..plan.region.start, machine.build(pass, zero));
    }
    for inner in block.iter_mut().flat_map(Stmt::blocks_mut) {
        merge(pass, planner, function, inner, zero);
    }
}

/// The function that `stmt` calls, and the call, if it does nothing else but name the result.
fn as_call(module: &Module, stmt: &Stmt) -> Option<(FunctionId, ExprId)> {
    let (StmtKind::Declare(_, Some(call)) | StmtKind::Evaluate(call)) = stmt.kind else { return None };
    let ExprKind::Call(callee, _) = module.kind(call) else { return None };
    Some((callee, call))
}

fn any_expr(module: &Module, block: &[Stmt], is_wanted: impl Fn(ExprKind) -> bool) -> bool {
    let mut found = false;
    visit_stmts(block, &mut |stmt| {
        for expr in stmt.exprs() {
            module.visit(expr, &mut |id| found |= is_wanted(module.kind(id)));
        }
    });
    found
}
