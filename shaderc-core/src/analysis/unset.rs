//! Warns of variables that are read before anything has been stored in them.
//!
//! It warns only where that is certain. A store to any part counts as setting the whole.

use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::ir::{Block, ExprId, ExprKind, FunctionId, LocalId, Mode, Module, StmtKind};
use crate::operator::BinaryOp;

pub(super) fn warn(context: &mut Context, module: &Module, function: FunctionId) {
    let function = &module.functions[function];
    let outs = function.parameters.iter().filter(|&&parameter| module.locals[parameter].mode == Some(Mode::Out));
    let unset = outs.map(|&parameter| (parameter, 0)).collect();
    Walk { context, module, unset, loops: 0, guarded_loops: 0 }.block(&function.body);
}

struct Walk<'a> {
    context: &'a mut Context,
    module: &'a Module,
    /// Each with the number of loops around its declaration.
    unset: FxHashMap<LocalId, u32>,
    loops: u32,
    /// The number of loops around the innermost condition. A read under it may wait for an earlier iteration's store.
    guarded_loops: u32,
}

impl Walk<'_> {
    fn block(&mut self, block: &Block) {
        for stmt in block {
            match &stmt.kind {
                StmtKind::Declare(local, None) => drop(self.unset.insert(*local, self.loops)),
                StmtKind::Loop(it) => {
                    self.block(&it.init);
                    self.loops += 1;
                    it.condition.into_iter().for_each(|test| self.read(test));
                    self.block(&it.body);
                    self.block(&it.step);
                    it.until.into_iter().for_each(|test| self.read(test));
                    self.loops -= 1;
                }
                StmtKind::Block(inner) => self.block(inner),
                _ => {
                    stmt.exprs().into_iter().for_each(|expr| self.read(expr));
                    self.guarded(|walk| stmt.blocks().into_iter().for_each(|inner| walk.block(inner)));
                }
            }
        }
    }

    fn guarded(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.guarded_loops, self.loops);
        walk(self);
        self.guarded_loops = outer;
    }

    fn read(&mut self, id: ExprId) {
        if self.unset.is_empty() {
            return;
        }
        let kind = self.module.kind(id);
        let operands = self.module.operands(kind);
        match kind {
            ExprKind::Local(local) => self.read_local(local, id),
            ExprKind::Conditional(..) | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => {
                self.read(operands[0]);
                self.guarded(|walk| operands[1..].iter().for_each(|&operand| walk.read(operand)));
            }
            ExprKind::Assign(op, target, value) => {
                self.read(value);
                if op.is_some() { self.read(target) } else { self.write(target) }
            }
            _ => {
                // `inout` is often written where `out` is meant, so passing to one does not count as reading.
                let is_call = matches!(kind, ExprKind::Call(..) | ExprKind::Builtin(..));
                for (at, operand) in operands.into_iter().enumerate() {
                    if is_call && self.module.mode(kind, at).writes() {
                        self.write(operand)
                    } else {
                        self.read(operand)
                    }
                }
            }
        }
    }

    fn write(&mut self, place: ExprId) {
        match self.module.kind(place) {
            ExprKind::Local(local) => drop(self.unset.remove(&local)),
            ExprKind::Index(base, index) => {
                self.read(index);
                self.write(base);
            }
            kind => kind.base().into_iter().for_each(|base| self.write(base)),
        }
    }

    fn read_local(&mut self, local: LocalId, at: ExprId) {
        if self.unset.remove(&local).is_some_and(|loops| self.guarded_loops <= loops) {
            let message =
                format!("`{}` is read before it is set", &self.context.symbols[self.module.locals[local].name]);
            let report = self.context.reports.warning(self.module.span(at), message);
            report.hint("it is zero here, as in WebGL, and may be anything on other drivers");
        }
    }
}
