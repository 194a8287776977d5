//! Makes each loop that is not proven finite draw on one budget, and leave when that is spent.

use rustc_hash::FxHashMap;

use super::Pass;
use crate::Location;
use crate::analysis::Reach;
use crate::inspect::LoopBudget;
use crate::ir::{
    Block, Builtin, ExprId, ExprKind, FunctionId, Local, Loop, Module, Stmt, StmtKind, TypeId, visit_blocks,
};
use crate::source::Span;

/// In turns of a short loop.
const USUAL_BUDGET: u32 = 1 << 21;
/// A turn counts once for each so many of its operations, up to the greatest weight.
const OPERATIONS_IN_A_TURN: u64 = 128;
const GREATEST_WEIGHT: u64 = 512;

pub(super) struct Weights {
    budget: u32,
    /// For each function, of its unproven loops, in the order of [`visit_blocks`].
    loops: FxHashMap<FunctionId, Vec<u32>>,
}

pub(super) fn weigh(module: &mut Module, reach: &Reach, budget: LoopBudget) -> Weights {
    let (mut work, mut loops) = (Work::default(), FxHashMap::default());
    for &function in &reach.functions {
        let mut body = std::mem::take(&mut module.functions[function].body);
        let mut weights = Vec::new();
        each_unproven_loop(&mut body, |it, _| {
            let weight = work.turn(module, it).div_ceil(OPERATIONS_IN_A_TURN).clamp(1, GREATEST_WEIGHT);
            weights.push(if budget.turns.is_some() { 1 } else { weight as u32 });
        });
        work.functions.insert(function, work.block(module, &body));
        module.functions[function].body = body;
        loops.extend((!weights.is_empty()).then_some((function, weights)));
    }
    Weights { budget: budget.turns.unwrap_or(USUAL_BUDGET).min(i32::MAX as u32 - 1), loops }
}

/// Adds the place of each such loop to `places`.
pub(super) fn run(pass: &mut Pass, mut weights: Weights, places: &mut Vec<Option<Location>>) {
    if weights.loops.is_empty() {
        return;
    }
    pass.each_body(|pass, function, body| {
        let Some(mut weights) = weights.loops.remove(&function).map(Vec::into_iter) else { return };
        each_unproven_loop(body, |it, span| {
            places.push(pass.locate(span));
            let entered = pass.module.locals.add(Local::new(pass.context.symbols.intern("budget"), TypeId::INT, span));
            it.init.push(StmtKind::Declare(entered, Some(pass.call("loop_enter", &[]))).at(span));
            let weight = pass.module.number(TypeId::INT, weights.next().unwrap_or(1));
            let arguments = [pass.uint(places.len()), weight, pass.module.local(entered)];
            let runs_out = pass.call("loop_runs_out", &arguments);
            it.body.insert(0, StmtKind::If(runs_out, vec![StmtKind::Break.at(span)], Block::new()).at(span));
        });
    });
    let budget = pass.module.number(TypeId::INT, weights.budget);
    let begin = pass.call("loops_begin", &[budget]);
    pass.at_start(begin);
}

fn each_unproven_loop(body: &mut Block, mut visit: impl FnMut(&mut Loop, Span)) {
    visit_blocks(body, &mut |block| {
        for stmt in block {
            match &mut stmt.kind {
                StmtKind::Loop(it) if it.most_turns.is_none() => visit(it, stmt.span),
                _ => {}
            }
        }
    });
}

/// Estimates the operations that code may take. An unproven loop counts as nothing, since it pays for itself.
#[derive(Default)]
struct Work {
    functions: FxHashMap<FunctionId, u64>,
}

impl Work {
    fn block(&self, module: &Module, block: &Block) -> u64 {
        let statement = |stmt: &Stmt| match &stmt.kind {
            StmtKind::Loop(it) => it.most_turns.map_or(0, |turns| self.turn(module, it).saturating_mul(turns.into())),
            _ => {
                let longest = stmt.blocks().into_iter().map(|inner| self.block(module, inner)).max();
                sum(stmt.exprs().into_iter().map(|expr| self.expr(module, expr)).chain(longest))
            }
        };
        sum(block.iter().map(statement))
    }

    fn turn(&self, module: &Module, it: &Loop) -> u64 {
        let tests = it.condition.into_iter().chain(it.until).map(|test| self.expr(module, test));
        sum(tests.chain([&it.body, &it.step].map(|block| self.block(module, block))))
    }

    fn expr(&self, module: &Module, expr: ExprId) -> u64 {
        let mut total = 0_u64;
        module.visit(expr, &mut |id| {
            let components = module.ty(id).value().map_or(1, |ty| ty.components() as u64);
            total = total.saturating_add(match module.kind(id) {
                ExprKind::Call(function, _) => self.functions.get(&function).copied().unwrap_or(0),
                ExprKind::Builtin(Builtin::Texture(_), _) => 64,
                ExprKind::Builtin(..) => 4 * components,
                ExprKind::Binary(..) | ExprKind::Assign(Some(_), ..) | ExprKind::PostStep(..) => components,
                _ => 0,
            });
        });
        total
    }
}

fn sum(parts: impl Iterator<Item = u64>) -> u64 {
    parts.fold(0, u64::saturating_add)
}
