//! Decides which calls to merge, by the size of the code before and after.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{MIN_CALLEE_SIZE, any_expr, as_call};
use crate::analysis::{Reach, Sizes};
use crate::ir::{Block, Builtin, ExprKind, FunctionId, Level, Module, Stmt, StmtKind, TextureOp, visit_stmts};
use crate::limits;

/// What each merged call adds to the code, in branches and in variables that are carried around the loop.
const CALL_OVERHEAD: u64 = 30;
/// A merge that saves less is not worth its cost at run time.
const MIN_SAVING: u64 = 600;

pub(super) struct Plan {
    pub callee: FunctionId,
    /// The statements from the first call to the last.
    pub region: Range<usize>,
}

/// What some code comes to if its calls of one function are merged.
#[derive(Clone, Copy, Default)]
struct Tally {
    calls: u64,
    /// Of all that is left besides that function.
    size: u64,
    /// Whether one of the calls is in a loop.
    repeats: bool,
}

impl Tally {
    fn without_calls(size: u64) -> Self {
        Self { size, ..Self::default() }
    }

    fn and(self, other: Self) -> Self {
        Self {
            calls: self.calls.saturating_add(other.calls),
            size: self.size.saturating_add(other.size),
            repeats: self.repeats || other.repeats,
        }
    }
}

pub(super) struct Planner<'a> {
    sizes: &'a mut Sizes,
    /// The functions whose calls may be merged or inlined, with their bodies from before any merging.
    originals: FxHashMap<FunctionId, Rc<Block>>,
    /// The functions that take derivatives, themselves or through a call.
    differentiating: FxHashSet<FunctionId>,
    /// By the function that would be inlined, and the function whose calls are merged.
    inlined: FxHashMap<(FunctionId, FunctionId), Tally>,
    /// The statements that have been weighed.
    steps: usize,
}

impl<'a> Planner<'a> {
    pub(super) fn new(module: &Module, reach: &Reach, sizes: &'a mut Sizes) -> Self {
        let (originals, differentiating, inlined) = Default::default();
        let mut planner = Self { sizes, originals, differentiating, inlined, steps: 0 };
        for &function in &reach.functions {
            if planner.takes_derivatives(module, &module.functions[function].body) {
                planner.differentiating.insert(function);
            }
        }
        planner
    }

    /// Callees must be finished before their callers.
    pub(super) fn finish_function(&mut self, module: &Module, function: FunctionId, original: Block) {
        self.sizes.update(module, function);
        // No variable can hold a texture or a sampler.
        let is_data = |&parameter| module.types.facts(module.locals[parameter].ty).opaques == 0;
        if module.functions[function].parameters.iter().all(is_data) {
            self.originals.insert(function, original.into());
        }
    }

    pub(super) fn original(&self, function: FunctionId) -> Option<Rc<Block>> {
        self.originals.get(&function).cloned()
    }

    /// The merge in `block` that saves most.
    pub(super) fn best(&mut self, module: &Module, block: &Block) -> Option<Plan> {
        let (mut best, mut most) = (None, MIN_SAVING);
        for callee in self.candidates(module, block) {
            if self.steps > limits::MERGE_STEPS {
                break;
            }
            let tallies: Vec<_> = block.iter().map(|stmt| self.statement(module, stmt, callee)).collect();
            let has_calls = |tally: &Tally| tally.calls > 0;
            let Some((first, last)) = tallies.iter().position(has_calls).zip(tallies.iter().rposition(has_calls))
            else {
                continue;
            };
            // The calls inside one statement are better merged there, unless they are in both arms of an `if`.
            let is_alone = first == last && self.has_calls_in_one_block(module, &block[first], callee);
            let region = first..last + 1;
            let merged = tallies[region.clone()].iter().copied().fold(Tally::default(), Tally::and);
            let after = merged.size.saturating_add(self.sizes.function(callee));
            let saving = self.sizes.block(module, &block[region.clone()]).saturating_sub(after);
            if !is_alone && (2..=limits::MERGED_CALLS).contains(&merged.calls) && saving > most {
                (best, most) = (Some(Plan { callee, region }), saving);
            }
        }
        best
    }

    /// Whether `stmt` has calls of `callee` that can be merged.
    pub(super) fn has_calls(&mut self, module: &Module, stmt: &Stmt, callee: FunctionId) -> bool {
        self.statement(module, stmt, callee).calls > 0
    }

    fn has_calls_in_one_block(&mut self, module: &Module, stmt: &Stmt, callee: FunctionId) -> bool {
        stmt.blocks().into_iter().filter(|block| self.block(module, block, callee).calls > 0).count() <= 1
    }

    /// The large functions that `block` calls, directly or not. A single call has nothing to be merged with.
    fn candidates(&mut self, module: &Module, block: &Block) -> Vec<FunctionId> {
        if self.steps > limits::MERGE_STEPS {
            return Vec::new();
        }
        let mut open = Vec::new();
        self.add_callees(module, block, &mut open);
        if open.len() < 2 {
            return Vec::new();
        }
        let mut found = Vec::new();
        while let Some(function) = open.pop() {
            if let Some(body) = self.original(function).filter(|_| !found.contains(&function)) {
                found.push(function);
                self.add_callees(module, &body, &mut open);
            }
        }
        found.retain(|&function| self.sizes.function(function) >= MIN_CALLEE_SIZE);
        found
    }

    fn add_callees(&mut self, module: &Module, block: &Block, callees: &mut Vec<FunctionId>) {
        visit_stmts(block, &mut |stmt| {
            self.steps += 1;
            callees.extend(as_call(module, stmt).map(|call| call.0).filter(|it| self.originals.contains_key(it)));
        });
    }

    fn block(&mut self, module: &Module, block: &Block, callee: FunctionId) -> Tally {
        block.iter().fold(Tally::default(), |all, stmt| all.and(self.statement(module, stmt, callee)))
    }

    fn statement(&mut self, module: &Module, stmt: &Stmt, callee: FunctionId) -> Tally {
        self.steps += 1;
        let head = self.sizes.head(module, stmt);
        if let Some((called, _)) = as_call(module, stmt) {
            let arguments = Tally::without_calls(head.saturating_sub(self.sizes.function(called)));
            return arguments.and(self.call(module, called, callee));
        }
        let add = |all: Tally, block| all.and(self.block(module, block, callee));
        let tally = stmt.blocks().into_iter().fold(Tally::without_calls(head), add);
        match stmt.kind {
            StmtKind::Loop(_) if tally.calls > 0 && self.can_split_loop(module, stmt, tally, callee) => {
                Tally { repeats: true, size: tally.size.saturating_add(CALL_OVERHEAD), ..tally }
            }
            StmtKind::Loop(_) | StmtKind::Switch(..) => Tally::without_calls(self.sizes.statement(module, stmt)),
            _ => tally,
        }
    }

    fn call(&mut self, module: &Module, called: FunctionId, callee: FunctionId) -> Tally {
        if called == callee {
            return Tally { calls: 1, size: CALL_OVERHEAD, repeats: false };
        }
        let kept = Tally::without_calls(self.sizes.function(called));
        let Some(body) = self.original(called) else { return kept };
        let inlined = self.inlined.get(&(called, callee)).copied().unwrap_or_else(|| self.block(module, &body, callee));
        self.inlined.insert((called, callee), inlined);
        if inlined.calls > 0 && inlined.size < kept.size { inlined } else { kept }
    }

    /// Invocations stay in step in a loop with one call. With several, or with a loop inside, each goes at its own
    /// pace. That spoils derivatives, and runs the code between the calls once for each group of invocations.
    fn can_split_loop(&self, module: &Module, stmt: &Stmt, tally: Tally, callee: FunctionId) -> bool {
        tally.calls == 1 && !tally.repeats
            || tally.size <= self.sizes.function(callee) && !self.takes_derivatives(module, std::slice::from_ref(stmt))
    }

    fn takes_derivatives(&self, module: &Module, block: &[Stmt]) -> bool {
        any_expr(module, block, |kind| match kind {
            ExprKind::Call(function, _) => self.differentiating.contains(&function),
            ExprKind::Builtin(Builtin::Texture(call), _) => {
                matches!((call.op, call.level), (TextureOp::Sample, Level::Implicit) | (TextureOp::QueryLod, _))
            }
            ExprKind::Builtin(builtin, _) => builtin.is_derivative(),
            _ => false,
        })
    }
}
