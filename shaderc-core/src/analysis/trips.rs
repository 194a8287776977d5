//! Proves how many iterations loops can take at most.
//!
//! A loop is proven if its test compares a local counter with a bound, the counter is changed in one place only,
//! which every iteration passes, and the ranges of the start, the step and the bound are known.

use rustc_hash::FxHashMap;

use super::Reach;
use super::ranges::{Known, Range, range};
use crate::ir::{Block, ExprId, ExprKind, LocalId, Loop, Mode, Module, StmtKind, TypeId, visit_stmts};
use crate::operator::{BinaryOp, UnaryOp};

/// A loop that may take more is as good as endless. This is what keeps a bound that is any `int` from counting.
const MAX_ITERATIONS: f64 = (1 << 24) as f64;
/// A float's step must be at least this share of the counter, or rounding might swallow it.
const MIN_FLOAT_STEP: f64 = 1.0 / (1 << 22) as f64;
/// GPUs flush tinier floats to zero, so such a step goes nowhere and such a counter never grows.
const MIN_FLOAT: f64 = 1e-30;

/// Sets [`Loop::most_iterations`] in all that `reach` holds.
pub(crate) fn prove(module: &mut Module, reach: &Reach) {
    let mut arguments = FxHashMap::default();
    // Callers first, so that all arguments of a function have been seen before its body is.
    for &function in reach.functions.iter().rev() {
        let mut body = std::mem::take(&mut module.functions[function].body);
        let passed = |&parameter: &LocalId| Some((parameter, (*arguments.get(&parameter)?)?));
        let known = module.functions[function].parameters.iter().filter_map(passed).collect();
        Walk { module, known, changes: Vec::new(), arguments: &mut arguments }.block(&mut body);
        module.functions[function].body = body;
    }
}

struct Walk<'a> {
    module: &'a Module,
    known: Known,
    /// Each local whose range has been set, with the range before, so that a branch can be undone at its end.
    changes: Vec<(LocalId, Option<Range>)>,
    /// For each parameter, the range of all that is passed to it.
    arguments: &'a mut FxHashMap<LocalId, Option<Range>>,
}

/// How a counter moves in each iteration.
enum Step {
    Add(Range),
    Multiply(f64),
}

impl Walk<'_> {
    fn block(&mut self, block: &mut Block) {
        for stmt in block {
            match &mut stmt.kind {
                &mut StmtKind::Declare(local, value) => self.assign(local, value),
                &mut StmtKind::Evaluate(expr) => self.evaluate(expr),
                StmtKind::Block(inner) => self.block(inner),
                StmtKind::Loop(it) => self.repeat(it),
                StmtKind::If(condition, accept, reject) => {
                    self.pass_over(*condition);
                    self.either(accept, reject);
                }
                _ => {
                    stmt.exprs().into_iter().for_each(|expr| self.pass_over(expr));
                    stmt.blocks_mut().into_iter().for_each(|inner| self.branch(inner));
                }
            }
        }
    }

    /// Gives the range that `local` had.
    fn set(&mut self, local: LocalId, range: Option<Range>) -> Option<Range> {
        let before = replace(&mut self.known, local, range);
        self.changes.push((local, before));
        before
    }

    /// Walks `block` and undoes what it changes. Gives the ranges that those locals had at its end.
    fn try_block(&mut self, block: &mut Block) -> FxHashMap<LocalId, Option<Range>> {
        let (start, mut at_end) = (self.changes.len(), FxHashMap::default());
        self.block(block);
        for (local, before) in self.changes.drain(start..).rev() {
            let after = replace(&mut self.known, local, before);
            at_end.entry(local).or_insert(after);
        }
        at_end
    }

    /// A block that may not run, or may be left half way.
    fn branch(&mut self, block: &mut Block) {
        self.try_block(block).into_keys().for_each(|local| _ = self.set(local, None));
    }

    /// After an `if`, a local lies in the range that one of the arms leaves it in.
    fn either(&mut self, accept: &mut Block, reject: &mut Block) {
        let arms = [accept, reject].map(|arm| self.try_block(arm));
        let in_both = |local: &&LocalId| arms[0].contains_key(local);
        for &local in arms[0].keys().chain(arms[1].keys().filter(|local| !in_both(local))) {
            let before = self.known.get(&local).copied();
            let [first, second] = arms.each_ref().map(|arm| arm.get(&local).copied().unwrap_or(before));
            self.set(local, first.zip(second).map(|(first, second)| first.union(second)));
        }
    }

    fn evaluate(&mut self, expr: ExprId) {
        match self.module.kind(expr) {
            ExprKind::Comma(first, second) => [first, second].into_iter().for_each(|part| self.evaluate(part)),
            ExprKind::Assign(None, target, value) if let ExprKind::Local(local) = self.module.kind(target) => {
                self.assign(local, Some(value));
            }
            ExprKind::Assign(Some(_), target, value) if let ExprKind::Local(local) = self.module.kind(target) => {
                self.pass_over(value);
                self.set(local, self.range(expr));
            }
            _ => self.pass_over(expr),
        }
    }

    fn assign(&mut self, local: LocalId, mut value: Option<ExprId>) {
        value.into_iter().for_each(|value| self.evaluate(value));
        // In `i = j = 0`, the value of the inner assignment is what `j` now holds.
        if let Some(ExprKind::Assign(_, target, _)) = value.map(|value| self.module.kind(value)) {
            value = Some(target);
        }
        self.set(local, value.map_or(Some(Range::exactly(0.0)), |value| self.range(value)));
    }

    /// Forgets what `expr` writes, and notes what it passes to functions.
    fn pass_over(&mut self, expr: ExprId) {
        let module = self.module;
        writes(module, expr, &mut |local| _ = self.set(local, None));
        module.visit(expr, &mut |id| {
            let ExprKind::Call(function, list) = module.kind(id) else { return };
            for (&parameter, &argument) in module.functions[function].parameters.iter().zip(module.list(list)) {
                let passed = self.range(argument).filter(|_| module.locals[parameter].mode == Some(Mode::In));
                let all = self.arguments.entry(parameter).or_insert(passed);
                *all = all.zip(passed).map(|(all, passed)| all.union(passed));
            }
        });
    }

    fn range(&self, expr: ExprId) -> Option<Range> {
        range(self.module, &self.known, expr)
    }

    fn repeat(&mut self, it: &mut Loop) {
        self.block(&mut it.init);
        let (module, tests) = (self.module, Vec::from_iter(it.condition.into_iter().chain(it.until)));
        // For each local that the loop writes: in how many places, and its range before the loop.
        let mut written: FxHashMap<LocalId, (u32, Option<Range>)> = FxHashMap::default();
        let mut note = |expr| {
            writes(module, expr, &mut |local| {
                written.entry(local).or_insert_with(|| (0, self.set(local, None))).0 += 1
            });
        };
        tests.iter().copied().for_each(&mut note);
        for block in [&it.body, &it.step] {
            visit_stmts(block, &mut |stmt| stmt.exprs().into_iter().for_each(&mut note));
        }

        let goes_on = it.until.and_then(|until| match module.kind(until) {
            ExprKind::Unary(UnaryOp::Not, goes_on) => Some(goes_on),
            _ => None,
        });
        let mut demands = Vec::new();
        it.condition.into_iter().chain(goes_on).for_each(|test| conjuncts(module, test, &mut demands));
        let start = |counter| written.get(&counter).filter(|(places, _)| *places == 1).map(|&(_, range)| range);
        it.most_iterations = demands.into_iter().filter_map(|demand| self.bound(it, demand, start)).min();

        tests.into_iter().for_each(|test| self.pass_over(test));
        self.branch(&mut it.body);
        self.branch(&mut it.step);
    }

    /// The iterations after which `demand`, which must hold for the loop to go on, no longer does.
    fn bound(&self, it: &Loop, demand: ExprId, start: impl Fn(LocalId) -> Option<Option<Range>>) -> Option<u32> {
        let (op, left, right) = match self.module.kind(demand) {
            ExprKind::Binary(BinaryOp::NotEqual, left, right) => return self.steps_until_equal(it, left, right, start),
            ExprKind::Binary(op, left, right) if op.is_ordering() => (op, left, right),
            _ => return self.module.constant_words(demand).filter(|words| words == &[0]).map(|_| 1),
        };
        let is_less = matches!(op, BinaryOp::Less | BinaryOp::LessEqual);
        [(left, right, is_less), (right, left, !is_less)].into_iter().find_map(|(side, limit, rises)| {
            let (counter, step) = match self.module.kind(side) {
                ExprKind::Local(counter) => (counter, self.step_of(it, counter)?),
                _ => self.step(side)?,
            };
            let ty = self.module.locals[counter].ty;
            let start = start(counter)?.or(Range::whole(ty))?;
            // An integer that is below a bound is at least one below it.
            let is_short = ty.is_integer() && matches!(op, BinaryOp::Less | BinaryOp::Greater);
            let last = self.range(limit)?.map(|end| end + f64::from(is_short) * if rises { -1.0 } else { 1.0 });
            let iterations = iterations(ty, start, step, last, rises)?;
            // The first and the last test can each add an iteration.
            (iterations <= MAX_ITERATIONS).then(|| iterations.max(0.0) as u32 + 2)
        })
    }

    /// For `i != n`. Only an integer that moves by one towards a bound that stands still cannot step over it.
    fn steps_until_equal(
        &self,
        it: &Loop,
        side: ExprId,
        limit: ExprId,
        start: impl Fn(LocalId) -> Option<Option<Range>>,
    ) -> Option<u32> {
        let ExprKind::Local(counter) = self.module.kind(side) else { return None };
        let stands_still = match self.module.kind(limit) {
            ExprKind::Local(local) => !self.module.locals[local].written,
            _ => self.module.constant(limit).is_some(),
        };
        let Step::Add(by) = self.step_of(it, counter)? else { return None };
        let oriented = |range: Range| if by.low > 0.0 { range } else { range.negated() };
        let (from, to) = (oriented(start(counter)??), oriented(self.range(limit)?));
        let is_unit = self.module.ty(side).is_integer() && by.low == by.high && by.low.abs() == 1.0;
        // A `do` loop steps before its first test.
        let first = from.high + f64::from(it.until.is_some());
        let iterations = to.high - from.low;
        (stands_still && is_unit && first <= to.low && iterations <= MAX_ITERATIONS).then(|| iterations as u32 + 2)
    }

    /// The change of `counter` in the loop's step, or in its body ahead of any `continue`.
    fn step_of(&self, it: &Loop, counter: LocalId) -> Option<Step> {
        let mut parts = Vec::new();
        for stmt in it.step.iter().chain(it.body.iter().take_while(|stmt| !stmt.continues())) {
            if let StmtKind::Evaluate(expr) = stmt.kind {
                sequence(self.module, expr, &mut parts);
            }
        }
        parts.into_iter().filter_map(|part| self.step(part)).find(|(local, _)| *local == counter).map(|(_, step)| step)
    }

    /// `i++`, `i += n`, `i = i * n` and their kin.
    fn step(&self, expr: ExprId) -> Option<(LocalId, Step)> {
        let module = self.module;
        let (op, target, by) = match module.kind(expr) {
            ExprKind::PostStep(op, target) => (op, target, None),
            ExprKind::Assign(Some(op), target, by) => (op, target, Some(by)),
            ExprKind::Assign(None, target, value) => match module.kind(value) {
                ExprKind::Binary(op, old, by) if module.kind(old) == module.kind(target) => (op, target, Some(by)),
                _ => return None,
            },
            _ => return None,
        };
        let ExprKind::Local(counter) = module.kind(target) else { return None };
        if op == BinaryOp::Add && by.is_some_and(|by| module.kind(by) == module.kind(target)) {
            return Some((counter, Step::Multiply(2.0)));
        }
        let by = by.map_or(Some(Range::exactly(1.0)), |by| self.range(by))?;
        let step = match op {
            BinaryOp::Add => Step::Add(by),
            BinaryOp::Subtract => Step::Add(by.negated()),
            BinaryOp::Multiply if by.low == by.high => Step::Multiply(by.low),
            BinaryOp::Divide if by.low == by.high => Step::Multiply(by.low.recip()),
            _ => return None,
        };
        Some((counter, step))
    }
}

fn replace(known: &mut Known, local: LocalId, range: Option<Range>) -> Option<Range> {
    match range {
        Some(range) => known.insert(local, range),
        None => known.remove(&local),
    }
}

/// The steps that take a counter from `start` past `limit`, upwards if it `rises`.
fn iterations(ty: TypeId, start: Range, step: Step, limit: Range, rises: bool) -> Option<f64> {
    let oriented = |range: Range| if rises { range } else { range.negated() };
    let (from, to) = (oriented(start).low, oriented(limit).high);
    match step {
        Step::Add(by) => {
            let by = Some(oriented(by)).filter(|by| by.low > MIN_FLOAT)?;
            // A test such as `i++ < n` steps once more as it fails, which does no harm. No step before that may wrap.
            let passed = Range { low: from.min(to), high: oriented(start).high.max(to) + by.high };
            let is_felt = ty != TypeId::FLOAT || by.low >= MIN_FLOAT_STEP * passed.low.abs().max(passed.high.abs());
            // At the least step that is felt, rounding takes a quarter of it.
            let slack = if ty == TypeId::FLOAT && (by.low.fract(), from.fract()) != (0.0, 0.0) { 1.5 } else { 1.0 };
            (is_felt && oriented(passed).fits(ty)).then(|| (slack * (to - from) / by.low).ceil())
        }
        Step::Multiply(factor) => {
            let (from, to, growth) = (from.abs(), to.abs(), if rises { factor.ln() } else { -factor.ln() });
            let is_positive = start.low.min(limit.low).min(factor) > MIN_FLOAT;
            let has_room = Range::exactly(start.high.max(to) * factor).fits(ty);
            let distance = if rises { to / from } else { from / to };
            (is_positive && has_room && growth > 1e-3).then(|| (1.01 * distance.ln() / growth).ceil())
        }
    }
}

/// Calls `found` for each place in `expr` that writes a local, or a part of one.
fn writes(module: &Module, expr: ExprId, found: &mut impl FnMut(LocalId)) {
    module.visit(expr, &mut |id| {
        let kind = module.kind(id);
        for (position, operand) in module.operands(kind).into_iter().enumerate() {
            if module.mode(kind, position).writes()
                && let ExprKind::Local(local) = module.kind(module.root(operand))
            {
                found(local);
            }
        }
    });
}

/// What must all hold for `test` to.
fn conjuncts(module: &Module, test: ExprId, into: &mut Vec<ExprId>) {
    match module.kind(test) {
        ExprKind::Binary(BinaryOp::And, left, right) => {
            [left, right].into_iter().for_each(|it| conjuncts(module, it, into))
        }
        ExprKind::Comma(_, last) => conjuncts(module, last, into),
        _ => into.push(test),
    }
}

/// The parts between the commas.
fn sequence(module: &Module, expr: ExprId, into: &mut Vec<ExprId>) {
    match module.kind(expr) {
        ExprKind::Comma(left, right) => [left, right].into_iter().for_each(|it| sequence(module, it, into)),
        _ => into.push(expr),
    }
}
