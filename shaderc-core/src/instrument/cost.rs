//! Counts loop iterations and texture reads.

use super::Pass;
use super::rewrite::evaluate;
use crate::ir::{Builtin, ExprKind, Global, Space, StmtKind, TextureOp, TypeId, Variable, rewrite_exprs, visit_blocks};
use crate::operator::BinaryOp;
use crate::source::Span;

pub(super) fn run(pass: &mut Pass) {
    let mut tallies = Vec::new();
    pass.each_body(|pass, _, body| {
        rewrite_exprs(body, |expr| {
            pass.map(expr, &mut |pass, _, new| match pass.module.kind(new) {
                ExprKind::Builtin(Builtin::Texture(call), _)
                    if matches!(call.op, TextureOp::Sample | TextureOp::Gather | TextureOp::Fetch) =>
                {
                    let count = pass.call("cost_read", &[]);
                    pass.then(count, new)
                }
                _ => new,
            })
        });
        visit_blocks(body, &mut |block| {
            for stmt in block {
                let StmtKind::Loop(it) = &mut stmt.kind else { continue };
                let Some(site) = pass.add_site(stmt.span, "loop", &[]) else { continue };
                let variable = Variable::new(pass.context.symbols.intern("iterations"), TypeId::UINT, Span::default());
                let iterations =
                    pass.module.globals.add(Global { written: true, ..Global::new(variable, Space::Private) });
                let iterations = pass.module.global(iterations);
                let step =
                    pass.module.add(ExprKind::PostStep(BinaryOp::Add, iterations), TypeId::UINT, Span::default());
                it.body.splice(0..0, [step, pass.call("cost_turn", &[])].map(evaluate));
                tallies.push([pass.uint(site), iterations]);
            }
        });
    });
    for arguments in tallies {
        let tally = pass.call("cost_tally", &arguments);
        pass.at_end(tally);
    }
    let end = pass.call("cost_end", &[]);
    pass.at_end(end);
}
