//! Leaves each loop in one of WGSL's two shapes: a `for` with at most one simple statement before and after its
//! condition, or a `loop` with neither a start nor a condition.

use super::Pass;
use crate::ir::{Block, ExprId, Loop, Module, Stmt, StmtKind, TypeId};
use crate::operator::BinaryOp;
use crate::source::Span;

pub(super) fn run(pass: &mut Pass) {
    pass.each_block(|pass, _, block| {
        for stmt in block {
            let StmtKind::Loop(it) = &mut stmt.kind else { continue };
            let is_for = it.is_for();
            if let Some(condition) = it.condition.take_if(|_| !is_for) {
                it.body.insert(0, break_unless(pass.module, condition));
            }
            let fits = is_for && matches!(&it.init[..], [only] if only.is_simple());
            if !fits && !it.init.is_empty() {
                let mut all = std::mem::take(&mut it.init);
                all.push(std::mem::replace(&mut stmt.kind, StmtKind::Break).at(stmt.span));
                stmt.kind = StmtKind::Block(all);
            }
        }
    });
}

pub(super) fn break_unless(module: &mut Module, condition: ExprId) -> Stmt {
    let span = module.span(condition);
    StmtKind::If(module.not(condition), vec![StmtKind::Break.at(span)], Block::new()).at(span)
}

impl Pass<'_> {
    /// The counter and the header of a loop of so many iterations. Hosts rely on every loop ending, and the budget is
    /// handed out before lowering, so lowering adds no other kind.
    pub(super) fn counting_loop(&mut self, name: &str, iterations: u32, span: Span) -> (ExprId, Loop) {
        let counter = self.new_variable(name, TypeId::INT, span);
        let module = &mut *self.module;
        let (index, [zero, one, end]) =
            (module.local(counter), [0, 1, iterations].map(|it| module.number(TypeId::INT, it)));
        let init = vec![StmtKind::Declare(counter, Some(zero)).at(span)];
        let condition = Some(module.binary(BinaryOp::Less, index, end, TypeId::BOOL));
        let step = vec![StmtKind::Store(index, module.binary(BinaryOp::Add, index, one, TypeId::INT)).at(span)];
        (index, Loop { init, condition, step, most_iterations: Some(iterations), ..Loop::default() })
    }
}
