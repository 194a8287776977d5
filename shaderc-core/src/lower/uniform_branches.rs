//! Shows WGSL's uniformity analysis that a whole workgroup takes the same way to a barrier.
//!
//! That analysis distrusts whatever is read from a global, `shared` or writable `buffer` variable. This pass makes its
//! own, which follows values through globals, and knows that all invocations read the same from one address unless
//! they race. A condition on the way to a barrier that only this analysis finds uniform is passed through
//! `workgroupUniformLoad`, whose result WGSL trusts. A condition that may really differ is left as it is, since one
//! invocation's value would then change what the others do.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Pass;
use super::helpers::PREFIX;
use super::workgroup_ids::WORKGROUP_IDS;
use crate::Stage;
use crate::ir::{
    Block, Builtin, BuiltinIo, ExprId, ExprKind, FunctionId, GlobalId, LocalId, Loop, Space, Stmt, StmtKind,
};
use crate::limits;

pub(super) fn run(pass: &mut Pass) {
    let Some(entry) = pass.module.entry_points.iter().find(|entry| entry.stage == Stage::Compute) else { return };
    let (function, (levels, waiting)) = (entry.function, Default::default());
    let mut walk = Walk { pass, levels, waiting, function, loops: 0, is_changed: true, rewrites: false, shared: 0 };
    for function in walk.pass.functions.clone() {
        if walk.pass.module.functions[function].body.iter().any(|stmt| walk.has_barrier(stmt)) {
            walk.waiting.insert(function);
        }
    }
    if walk.waiting.is_empty() || !(0..limits::UNIFORMITY_ROUNDS).any(|_| walk.is_settled()) {
        return;
    }
    walk.rewrites = true;
    walk.is_settled();
    if walk.shared > 0 {
        pass.helpers.definitions.push(format!("var<workgroup> {PREFIX}decision: atomic<u32>;\n"));
    }
    pass.validate();
}

/// How alike a value, or the way that control takes, is across a workgroup.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    #[default]
    Uniform,
    /// Uniform, but WGSL cannot tell.
    Unproven,
    Varying,
}

/// What has a level.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Local(LocalId),
    Global(GlobalId),
    Result(FunctionId),
    /// The control flow at the calls of a function.
    Entry(FunctionId),
    /// The control flow in a loop, by its number in the walk.
    Loop(u32),
}

/// The control flow at each kind of jump that leaves some statements.
#[derive(Clone, Copy, Default)]
struct Jumps {
    breaks: Level,
    continues: Level,
    returns: Level,
}

impl Jumps {
    fn and(self, other: Self) -> Self {
        Self {
            breaks: self.breaks.max(other.breaks),
            continues: self.continues.max(other.continues),
            returns: self.returns.max(other.returns),
        }
    }

    fn level(self) -> Level {
        self.breaks.max(self.continues).max(self.returns)
    }
}

struct Walk<'a, 'b> {
    pass: &'a mut Pass<'b>,
    levels: FxHashMap<Node, Level>,
    /// The functions that have a barrier, themselves or through a call.
    waiting: FxHashSet<FunctionId>,
    function: FunctionId,
    loops: u32,
    is_changed: bool,
    /// Set for the last walk, once the levels are known.
    rewrites: bool,
    /// The conditions that have been rewritten.
    shared: u32,
}

impl Walk<'_, '_> {
    /// Walks all functions, and tells whether that raised no level.
    fn is_settled(&mut self) -> bool {
        (self.is_changed, self.loops) = (false, 0);
        for function in self.pass.functions.clone() {
            self.function = function;
            let mut body = std::mem::take(&mut self.pass.module.functions[function].body);
            self.block(&mut body, Level::Uniform, self.waiting.contains(&function));
            self.pass.module.functions[function].body = body;
        }
        !self.is_changed
    }

    fn level(&self, node: Node) -> Level {
        self.levels.get(&node).copied().unwrap_or_default()
    }

    fn raise(&mut self, node: Node, level: Level) {
        if level > self.level(node) {
            self.levels.insert(node, level);
            self.is_changed = true;
        }
    }

    fn has_barrier(&self, stmt: &Stmt) -> bool {
        let (module, mut found) = (&*self.pass.module, false);
        for expr in stmt.exprs() {
            module.visit(expr, &mut |id| match module.kind(id) {
                ExprKind::Call(function, _) => found |= self.waiting.contains(&function),
                kind => found |= matches!(kind, ExprKind::Builtin(Builtin::Barrier, _)),
            });
        }
        found || stmt.blocks().into_iter().flatten().any(|inner| self.has_barrier(inner))
    }

    /// `flow` counts from the start of the function. With `matters`, the block is on the way to a barrier.
    fn block(&mut self, block: &mut Block, flow: Level, matters: bool) -> Jumps {
        block.iter_mut().fold(Jumps::default(), |jumps, stmt| {
            let matters = matters && (stmt.jumps_out() || self.has_barrier(stmt));
            jumps.and(self.statement(stmt, flow.max(jumps.level()), matters))
        })
    }

    fn statement(&mut self, stmt: &mut Stmt, flow: Level, matters: bool) -> Jumps {
        let none = Jumps::default();
        match &mut stmt.kind {
            &mut StmtKind::Declare(local, value) => {
                let level = value.map_or(flow, |value| self.expr(value, flow).max(flow));
                self.raise(Node::Local(local), level);
            }
            &mut StmtKind::Store(target, value) => {
                let level = self.expr(value, flow);
                self.store(target, level, flow);
            }
            &mut StmtKind::Evaluate(call) => _ = self.expr(call, flow),
            StmtKind::Block(inner) => return self.block(inner, flow, matters),
            StmtKind::If(condition, accept, reject) => {
                let flow = self.decide(condition, flow, matters);
                return self.block(accept, flow, matters).and(self.block(reject, flow, matters));
            }
            StmtKind::Switch(selector, cases) => {
                let flow = self.decide(selector, flow, matters);
                let jumps = cases.iter_mut().fold(none, |all, case| all.and(self.block(&mut case.body, flow, matters)));
                return Jumps { breaks: Level::Uniform, ..jumps };
            }
            StmtKind::Loop(it) => return Jumps { returns: self.repeat(it, flow, matters), ..none },
            StmtKind::Break => return Jumps { breaks: flow, ..none },
            StmtKind::Continue => return Jumps { continues: flow, ..none },
            &mut StmtKind::Return(value) => {
                let level = value.map_or(flow, |value| self.expr(value, flow).max(flow));
                self.raise(Node::Result(self.function), level);
                return Jumps { returns: flow, ..none };
            }
            StmtKind::Discard => {}
        }
        none
    }

    /// Gives the control flow at the loop's `return`s.
    fn repeat(&mut self, it: &mut Loop, flow: Level, matters: bool) -> Level {
        self.loops += 1;
        let node = Node::Loop(self.loops);
        self.block(&mut it.init, flow, matters);
        let flow = flow.max(self.level(node));
        let flow = it.condition.as_mut().map_or(flow, |test| self.decide(test, flow, matters));
        let jumps = self.block(&mut it.body, flow, matters).and(self.block(&mut it.step, flow, matters));
        let flow = it.until.as_mut().map_or(flow, |test| self.decide(test, flow, matters));
        self.raise(node, flow.max(jumps.level()));
        jumps.returns
    }

    /// Gives the control flow in the branches that `condition` chooses between.
    fn decide(&mut self, condition: &mut ExprId, flow: Level, matters: bool) -> Level {
        let level = self.expr(*condition, flow);
        let all_arrive = flow.max(self.level(Node::Entry(self.function))) < Level::Varying;
        if level != Level::Unproven || !matters || !all_arrive {
            return flow.max(level);
        }
        if self.rewrites {
            self.shared += 1;
            // The load waits for the workgroup before and after it, so one variable serves all conditions.
            let body = || {
                format!("atomicStore(&{PREFIX}decision, u32(x));\nreturn $T(workgroupUniformLoad(&{PREFIX}decision));")
            };
            *condition = self.pass.helper("uniform", "x", &[*condition], self.pass.module.ty(*condition), body);
        }
        flow
    }

    fn store(&mut self, place: ExprId, value: Level, flow: Level) {
        // The indices of the place count too.
        let level = self.expr(place, flow).max(value).max(flow);
        match self.pass.module.kind(self.pass.module.root(place)) {
            ExprKind::Local(local) => self.raise(Node::Local(local), level),
            ExprKind::Global(global) => {
                self.raise(Node::Global(global), level.max(self.level(Node::Entry(self.function))));
            }
            _ => {}
        }
    }

    fn expr(&mut self, id: ExprId, flow: Level) -> Level {
        let kind = self.pass.module.kind(id);
        let operands = self.pass.module.operands(kind);
        match kind {
            ExprKind::Local(local) => self.level(Node::Local(local)),
            ExprKind::Global(global) => self.global(global),
            ExprKind::Binary(op, left, right) if op.short_circuits() => {
                let left = self.expr(left, flow);
                left.max(self.expr(right, flow.max(left)))
            }
            ExprKind::Call(function, _) => {
                self.raise(Node::Entry(function), flow.max(self.level(Node::Entry(self.function))));
                for (position, argument) in operands.into_iter().enumerate() {
                    let parameter = Node::Local(self.pass.module.functions[function].parameters[position]);
                    let level = self.expr(argument, flow);
                    self.raise(parameter, level);
                    self.store_through(argument, self.level(parameter), flow);
                }
                self.level(Node::Result(function))
            }
            _ => {
                let acts = matches!(kind, ExprKind::Builtin(builtin, _) if builtin.has_effects());
                let own = if acts { Level::Varying } else { Level::Uniform };
                let level = operands.iter().fold(own, |all, &operand| all.max(self.expr(operand, flow)));
                operands.into_iter().for_each(|operand| self.store_through(operand, level, flow));
                level
            }
        }
    }

    fn store_through(&mut self, argument: ExprId, value: Level, flow: Level) {
        if let ExprKind::AddressOf(place) = self.pass.module.kind(argument) {
            self.store(place, value, flow);
        }
    }

    fn global(&self, id: GlobalId) -> Level {
        let global = &self.pass.module.globals[id];
        match global.space {
            Space::Io(io) => match io.builtin {
                Some(BuiltinIo::Native(name)) if WORKGROUP_IDS.contains(&name) => Level::Uniform,
                _ => Level::Varying,
            },
            Space::Private => self.level(Node::Global(id)).max(Level::Unproven),
            Space::Workgroup | Space::Handle => Level::Unproven,
            // A table becomes a private variable.
            Space::Constant if self.pass.module.types.facts(global.variable.ty).has_array => Level::Unproven,
            _ if global.written => Level::Unproven,
            _ => Level::Uniform,
        }
    }
}
