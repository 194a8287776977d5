//! Makes each loop that is not proven finite draw on one budget, and leave when that is spent.

use rustc_hash::FxHashMap;

use super::Pass;
use crate::analysis::Reach;
use crate::inspect::LoopBudget;
use crate::ir::{
    Block, Builtin, ExprId, ExprKind, FunctionId, Local, Loop, Module, Stmt, StmtKind, TypeId, visit_blocks,
};
use crate::source::Place;

/// In iterations of a short loop.
const DEFAULT_BUDGET: u32 = 1 << 21;
/// An iteration counts once for each so many of its operations, up to the greatest weight.
const OPERATIONS_IN_AN_ITERATION: u64 = 128;
const GREATEST_WEIGHT: u64 = 512;
/// An invocation that may take more operations is as bad as an endless one, however finite its loops are.
const MAX_OPERATIONS: u64 = 1 << 33;

pub(super) struct Weights {
    budget: u32,
    /// For each function, of its unproven loops, in the order of [`visit_blocks`].
    loops: FxHashMap<FunctionId, Vec<u32>>,
    /// What one invocation may take, in proven loops and until its budget is spent.
    pub most_operations: u64,
}

pub(super) fn weigh(module: &mut Module, reach: &Reach, budget: LoopBudget) -> Weights {
    let (weights, operations) = estimate(module, reach, budget);
    if operations <= budget.most_proven_operations.unwrap_or(MAX_OPERATIONS) {
        return weights;
    }
    // The estimate knows nothing of early exits. Without proofs, each loop pays for the iterations that it really
    // takes.
    for &function in &reach.functions {
        visit_blocks(&mut module.functions[function].body, &mut |block| {
            for stmt in block {
                if let StmtKind::Loop(it) = &mut stmt.kind {
                    it.most_iterations = None;
                }
            }
        });
    }
    estimate(module, reach, budget).0
}

/// With the most operations that proven loops may take, by themselves or within the iterations of one that is not
/// proven.
fn estimate(module: &mut Module, reach: &Reach, budget: LoopBudget) -> (Weights, u64) {
    let (mut work, mut loops) = (Work::default(), FxHashMap::default());
    let iterations = budget.turns.unwrap_or(DEFAULT_BUDGET).min(i32::MAX as u32 - 1);
    // The operations that the costliest unproven loop takes to spend the usual budget, and to spend the given one.
    let (mut usual, mut given) = (0, 0);
    for &function in &reach.functions {
        let mut body = std::mem::take(&mut module.functions[function].body);
        let mut weights = Vec::new();
        each_unproven_loop(&mut body, |stmt| {
            let StmtKind::Loop(it) = &stmt.kind else { return };
            let iteration = work.iteration(module, it);
            let weight = iteration.div_ceil(OPERATIONS_IN_AN_ITERATION).clamp(1, GREATEST_WEIGHT);
            usual = iteration.saturating_mul(u64::from(DEFAULT_BUDGET) / weight).max(usual);
            let weight = if budget.turns.is_some() { 1 } else { weight };
            given = iteration.max(1).saturating_mul(u64::from(iterations) / weight).max(given);
            weights.push(weight as u32);
        });
        work.functions.insert(function, work.block(module, &body));
        module.functions[function].body = body;
        loops.extend((!weights.is_empty()).then_some((function, weights)));
    }
    let proven = work.functions.into_values().max().unwrap_or(0);
    (Weights { budget: iterations, loops, most_operations: proven.saturating_add(given) }, proven.max(usual))
}

/// Adds the place of each such loop to `places`.
pub(super) fn run(pass: &mut Pass, mut weights: Weights, places: &mut Vec<Place>) {
    if weights.loops.is_empty() {
        return;
    }
    pass.each_body(|pass, function, body| {
        let Some(mut weights) = weights.loops.remove(&function).map(Vec::into_iter) else { return };
        each_unproven_loop(body, |stmt| {
            places.push(Place::new(stmt.span));
            charge(pass, stmt, places.len(), weights.next().unwrap_or(1));
        });
    });
    let budget = pass.module.number(TypeId::INT, weights.budget);
    let begin = pass.call("loops_begin", &[budget]);
    pass.at_start(begin);
}

/// Each iteration only counts and tests. The report follows the loop, as inside it would slow every iteration by half.
fn charge(pass: &mut Pass, stmt: &mut Stmt, number: usize, weight: u32) {
    let span = stmt.span;
    let StmtKind::Loop(mut it) = std::mem::replace(&mut stmt.kind, StmtKind::Break) else { return };
    let weight = pass.module.number(TypeId::INT, weight);
    let runs_out = pass.call("loop_runs_out", &[weight]);
    it.body.insert(0, StmtKind::If(runs_out, vec![StmtKind::Break.at(span)], Block::new()).at(span));

    let entered = pass.module.locals.add(Local::new(pass.context.symbols.intern("budget"), TypeId::INT, span));
    let enter = StmtKind::Declare(entered, Some(pass.call("loop_enter", &[])));
    let arguments = [pass.uint(number), pass.module.local(entered)];
    let leave = StmtKind::Evaluate(pass.call("loop_leave", &arguments));
    stmt.kind = StmtKind::Block([enter, StmtKind::Loop(it), leave].map(|kind| kind.at(span)).into());
}

fn each_unproven_loop(body: &mut Block, mut visit: impl FnMut(&mut Stmt)) {
    let is_unproven = |stmt: &&mut Stmt| matches!(&stmt.kind, StmtKind::Loop(it) if it.most_iterations.is_none());
    visit_blocks(body, &mut |block| block.iter_mut().filter(is_unproven).for_each(&mut visit));
}

/// Estimates the operations that code may take. An unproven loop counts as nothing, since it pays for itself.
#[derive(Default)]
struct Work {
    functions: FxHashMap<FunctionId, u64>,
}

impl Work {
    fn block(&self, module: &Module, block: &Block) -> u64 {
        let statement = |stmt: &Stmt| match &stmt.kind {
            StmtKind::Loop(it) => {
                it.most_iterations.map_or(0, |iterations| self.iteration(module, it).saturating_mul(iterations.into()))
            }
            _ => {
                let longest = stmt.blocks().into_iter().map(|inner| self.block(module, inner)).max();
                sum(stmt.exprs().into_iter().map(|expr| self.expr(module, expr)).chain(longest))
            }
        };
        sum(block.iter().map(statement))
    }

    fn iteration(&self, module: &Module, it: &Loop) -> u64 {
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
