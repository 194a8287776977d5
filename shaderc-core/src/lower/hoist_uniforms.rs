//! Computes once, at the start of a fragment shader, the costly values that loops would compute from uniforms alone.
//!
//! A distance function that turns its scene by `rotation(iTime)` is called hundreds of times for each pixel, and not
//! every driver moves that out of the loop.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Pass;
use crate::Stage;
use crate::analysis::Reach;
use crate::fold::fold;
use crate::ir::{
    Block, Builtin, ExprId, ExprKind, FunctionId, Global, LocalId, Module, Operands, Space, Stmt, StmtKind, Variable,
};
use crate::reflect::BlockKind;

/// The cost of a sine and its kin, where a sum costs 1. What costs less is left in place.
const TRANSCENDENTAL: u32 = 16;
/// A value is computed even if its branch is never taken, so this bounds what can be lost.
const MAX_COST: u32 = 2048;
/// Each holds a register for the whole invocation.
const MAX_SCALARS: u64 = 32;
/// Of a local's value that is written out in place of its name.
const MAX_NODES: u32 = 32;

pub(super) fn run(pass: &mut Pass, reaches: &[Reach]) {
    let is_fragment = |entry: &FunctionId| pass.module.functions[*entry].stage == Stage::Fragment;
    let Some(reach) = reaches.iter().find(|reach| reach.functions.last().is_some_and(is_fragment)) else { return };
    let mut in_loop = vec![false; pass.module.functions.len()];
    for &function in reach.functions.iter().rev() {
        mark_callees(pass.module, &pass.module.functions[function].body, in_loop[function.index()], &mut in_loop);
    }

    let (locals, functions, start) = Default::default();
    let mut mover = Mover { pass, locals, functions, start, scalars: 0, repeats: false, body: None };
    for &function in &reach.functions {
        if in_loop[function.index()] || has_loop(&mover.pass.module.functions[function].body) {
            mover.function(function, in_loop[function.index()]);
        }
    }
    if let (start, Some(&entry)) = (mover.start, reach.functions.last()) {
        pass.module.functions[entry].body.splice(0..0, start);
    }
    pass.validate();
}

fn has_loop(block: &Block) -> bool {
    let is_or_has = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Loop(_)) || stmt.blocks().into_iter().any(has_loop);
    block.iter().filter(|stmt| stmt.has_blocks()).any(is_or_has)
}

/// Marks the functions that `block` calls in a loop, or anywhere if it `repeats` itself.
fn mark_callees(module: &Module, block: &Block, repeats: bool, in_loop: &mut [bool]) {
    for stmt in block {
        let repeats = repeats || matches!(stmt.kind, StmtKind::Loop(_));
        for expr in stmt.exprs().into_iter().filter(|_| repeats) {
            module.visit(expr, &mut |id| {
                if let ExprKind::Call(callee, _) = module.kind(id) {
                    in_loop[callee.index()] = true;
                }
            });
        }
        stmt.blocks().into_iter().for_each(|inner| mark_callees(module, inner, repeats, in_loop));
    }
}

/// What is known of a steady value: one that follows from constants and uniforms.
#[derive(Clone, Copy, Default)]
struct Steady {
    cost: u32,
    nodes: u32,
    /// Otherwise the driver folds it.
    reads_uniform: bool,
}

impl Steady {
    fn is_costly(self) -> bool {
        self.reads_uniform && (TRANSCENDENTAL..=MAX_COST).contains(&self.cost)
    }

    fn and(self, other: Self) -> Self {
        Self {
            cost: self.cost.saturating_add(other.cost),
            nodes: self.nodes.saturating_add(other.nodes),
            reads_uniform: self.reads_uniform || other.reads_uniform,
        }
    }
}

struct Mover<'a, 'b> {
    pass: &'a mut Pass<'b>,
    /// The steady ones, with their values.
    locals: FxHashMap<LocalId, (ExprId, Steady)>,
    /// Those that have no effects, and give a steady value for steady arguments.
    functions: FxHashMap<FunctionId, Steady>,
    /// What the entry point will begin with.
    start: Block,
    scalars: u64,
    /// Whether the statement at hand runs in a loop.
    repeats: bool,
    /// Of the function at hand, for as long as it may be one of `functions`.
    body: Option<Steady>,
}

const UNIFORM: Steady = Steady { cost: 0, nodes: 1, reads_uniform: true };

impl Mover<'_, '_> {
    fn function(&mut self, id: FunctionId, is_in_loop: bool) {
        let mut body = std::mem::take(&mut self.pass.module.functions[id].body);
        (self.repeats, self.body) = (is_in_loop, Some(Steady::default()));
        body.iter_mut().for_each(|stmt| self.statement(stmt));
        self.pass.module.functions[id].body = body;
        self.functions.extend(self.body.map(|body| (id, Steady { nodes: 1, ..body })));
    }

    fn statement(&mut self, stmt: &mut Stmt) {
        let around = self.repeats;
        match stmt.kind {
            StmtKind::Loop(_) => (self.repeats, self.body) = (true, None),
            StmtKind::Discard => self.body = None,
            _ => {}
        }
        let mut last = None;
        for expr in stmt.exprs_mut() {
            (*expr, last) = self.scan(*expr);
            if let Some(place) = last.filter(|it| it.is_costly()).and_then(|_| self.move_to_start(*expr)) {
                (*expr, last) = (place, Some(UNIFORM));
            }
        }
        if let (&StmtKind::Declare(local, Some(value)), Some(steady)) = (&stmt.kind, last)
            && steady.nodes <= MAX_NODES
            // A literal in place of a variable could mean something else, as the exponent of `pow` or as an index.
            && (steady.reads_uniform || self.pass.module.locals[local].value.is_some())
            && !self.pass.module.locals[local].written
        {
            self.locals.insert(local, (value, steady));
        }
        stmt.blocks_mut().into_iter().flatten().for_each(|inner| self.statement(inner));
        self.repeats = around;
    }

    /// `id` with its largest steady parts moved, unless it is steady as a whole.
    fn scan(&mut self, id: ExprId) -> (ExprId, Option<Steady>) {
        let kind = self.pass.module.kind(id);
        if let ExprKind::Local(local) = kind {
            return (id, self.locals.get(&local).map(|known| known.1));
        }
        let own = self.operation(id);
        self.body = self.body.zip(own).map(|(body, own)| body.and(own));
        let (mut operands, mut whole, mut is_changed) = (self.pass.module.operands(kind), own, false);
        let mut costly = SmallVec::<[_; 4]>::new();
        for (position, operand) in operands.iter_mut().enumerate() {
            let (new, steady) = self.scan(*operand);
            is_changed |= std::mem::replace(operand, new) != new;
            whole = whole.zip(steady).map(|(whole, part)| whole.and(part));
            if steady.is_some_and(Steady::is_costly) {
                costly.push(position);
            }
        }
        for position in costly.into_iter().filter(|_| whole.is_none()) {
            if let Some(place) = self.move_to_start(operands[position]) {
                (operands[position], is_changed) = (place, true);
            }
        }
        (if is_changed { self.pass.module.with_operands(id, &operands) } else { id }, whole)
    }

    /// Of `id` without its operands.
    fn operation(&self, id: ExprId) -> Option<Steady> {
        let module = &*self.pass.module;
        let each = match module.kind(id) {
            ExprKind::Global(global) => match module.globals[global].space {
                Space::Buffer(buffer) if buffer.kind == BlockKind::Uniform => return Some(UNIFORM),
                Space::Constant | Space::Private if !module.globals[global].written => 0,
                _ => return None,
            },
            ExprKind::Call(function, _) => return self.functions.get(&function).copied(),
            ExprKind::Builtin(builtin, _) => builtin_cost(builtin)?,
            ExprKind::Unary(..) | ExprKind::Binary(..) => 1,
            // A pointer is not steady, but only because the variable that it points to is not.
            ExprKind::Constant(_) | ExprKind::Construct(_) | ExprKind::AddressOf(_) => 0,
            kind => kind.base().map(|_| 0)?,
        };
        let components = module.ty(id).value().map_or(1, |ty| ty.components() as u32);
        Some(Steady { cost: each * components, nodes: 1, reads_uniform: false })
    }

    /// Gives the variable that holds the value, if moving it is a gain.
    fn move_to_start(&mut self, id: ExprId) -> Option<ExprId> {
        let (ty, span) = (self.pass.module.ty(id), self.pass.module.span(id));
        let scalars = self.scalars + ty.value()?.components() as u64;
        if !self.repeats || scalars > MAX_SCALARS || self.own_cost(id) < TRANSCENDENTAL {
            return None;
        }
        self.scalars = scalars;
        let variable = Variable::new(self.pass.context.symbols.intern("steady"), ty, span);
        let global = self.pass.module.globals.add(Global { written: true, ..Global::new(variable, Space::Private) });
        let (place, value) = (self.pass.module.global(global), self.without_locals(id));
        self.start.push(StmtKind::Store(place, value).at(span));
        Some(place)
    }

    /// What moving `id` saves: the locals that it reads are computed anyway.
    fn own_cost(&self, id: ExprId) -> u32 {
        let mut total = 0_u32;
        self.pass.module.visit(id, &mut |part| total += self.operation(part).map_or(0, |it| it.cost));
        total
    }

    fn without_locals(&mut self, id: ExprId) -> ExprId {
        let kind = self.pass.module.kind(id);
        if let ExprKind::Local(local) = kind {
            return self.without_locals(self.locals[&local].0);
        }
        let operands: Operands = self.pass.module.operands(kind).iter().map(|&it| self.without_locals(it)).collect();
        let id = self.pass.module.with_operands(id, &operands);
        fold(self.pass.module, id)
    }
}

/// For each component. `None` for one that has effects, or whose value depends on more than its arguments.
fn builtin_cost(builtin: Builtin) -> Option<u32> {
    use Builtin::*;
    match builtin {
        Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Pow | Exp | Log | Exp2
        | Log2 => Some(TRANSCENDENTAL),
        Texture(_) => None,
        _ if builtin.has_effects() || builtin.is_derivative() => None,
        _ => Some(2),
    }
}
