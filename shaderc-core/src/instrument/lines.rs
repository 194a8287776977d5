//! Records what each line produces.

use super::Pass;
use super::record::Seen;
use super::rewrite::evaluate;
use crate::inspect::MAX_HITS;
use crate::ir::{Block, ExprId, ExprKind, LocalId, Loop, Mode, Stmt, StmtKind};
use crate::source::Span;

pub(super) fn run(pass: &mut Pass) {
    pass.each_body(|pass, function, body| {
        *body = block(pass, std::mem::take(body));
        let (parameters, span) =
            (pass.module.functions[function].parameters.clone(), pass.module.functions[function].span);
        if function != pass.entry {
            let given =
                parameters.into_iter().filter(|&parameter| pass.module.locals[parameter].mode != Some(Mode::Out));
            let given: Vec<LocalId> = given.collect();
            body.insert(0, locals(pass, span, "", &given));
        }
    });
    pass.begin_trace();
}

fn block(pass: &mut Pass, old: Block) -> Block {
    let mut new = Block::with_capacity(2 * old.len());
    old.into_iter().for_each(|stmt| statement(pass, stmt, &mut new));
    new
}

fn statement(pass: &mut Pass, mut stmt: Stmt, out: &mut Block) {
    let (span, sites_before) = (stmt.extent, pass.sites.len());
    if let StmtKind::Loop(it) = &mut stmt.kind {
        repeat(pass, it, stmt.span);
        return out.push(stmt);
    }
    stmt.exprs_mut().for_each(|expr| *expr = assignments(pass, *expr));
    let mut mark = |pass: &mut Pass, label| out.push(evaluate(pass.record(span, label, &[], 0)));
    match &mut stmt.kind {
        &mut StmtKind::Declare(local, _) => return out.extend([stmt, locals(pass, span, "", &[local])]),
        StmtKind::Evaluate(_) if pass.sites.len() == sites_before => mark(pass, ""),
        StmtKind::If(value, ..) => *value = outcome(pass, pass.module.span(*value), "if", *value),
        StmtKind::Switch(value, _) => *value = outcome(pass, pass.module.span(*value), "switch", *value),
        StmtKind::Return(Some(value)) => *value = outcome(pass, span, "return", *value),
        StmtKind::Return(None) => mark(pass, "return"),
        StmtKind::Break => mark(pass, "break"),
        StmtKind::Continue => mark(pass, "continue"),
        StmtKind::Discard => mark(pass, "discard"),
        _ => {}
    }
    stmt.blocks_mut().into_iter().for_each(|inner| *inner = block(pass, std::mem::take(inner)));
    out.push(stmt);
}

/// A loop's line shows its own variables as each iteration begins, and not every write to them.
fn repeat(pass: &mut Pass, it: &mut Loop, header: Span) {
    let declared = |stmt: &Stmt| if let StmtKind::Declare(local, _) = stmt.kind { Some(local) } else { None };
    let own: Vec<LocalId> = it.init.iter().filter_map(declared).collect();
    let tests = it.condition.iter_mut().chain(&mut it.until);
    for expr in it.init.iter_mut().chain(&mut it.step).flat_map(Stmt::exprs_mut).chain(tests) {
        *expr = pass.map(*expr, &mut |pass, old, new| {
            let is_own =
                |&place: &ExprId| matches!(pass.module.kind(place), ExprKind::Local(local) if own.contains(&local));
            if pass.written_places(old).iter().all(is_own) { new } else { assignment(pass, old, new) }
        });
    }
    it.body = block(pass, std::mem::take(&mut it.body));
    it.body.insert(0, locals(pass, header, "turn", &own));
    it.init.push(evaluate(pass.record(header, "", &[], 0)));
}

fn locals(pass: &mut Pass, span: Span, label: &str, locals: &[LocalId]) -> Stmt {
    let mut seen = Vec::new();
    for &local in locals {
        let value = pass.module.local(local);
        seen.extend(pass.has_values(pass.module.ty(value)).then(|| pass.seen(value, value)));
    }
    evaluate(pass.record(span, label, &seen, MAX_HITS))
}

/// A condition, a selector or a function's result.
fn outcome(pass: &mut Pass, span: Span, label: &str, value: ExprId) -> ExprId {
    pass.tap(value, |pass, value| pass.record(span, label, &[Seen { name: label.into(), span, value }], MAX_HITS))
}

fn assignments(pass: &mut Pass, expr: ExprId) -> ExprId {
    pass.map(expr, &mut assignment)
}

/// Records what an assignment, a step or a call with `out` arguments has written.
fn assignment(pass: &mut Pass, old: ExprId, new: ExprId) -> ExprId {
    let span = pass.module.span(old);
    if let ExprKind::Assign(_, target, _) = pass.module.kind(old) {
        return pass.tap(new, |pass, value| pass.record(span, "", &[pass.seen(target, value)], MAX_HITS));
    }
    let seen: Vec<Seen> = pass.written_places(old).into_iter().map(|place| pass.seen(place, place)).collect();
    if seen.is_empty() { new } else { pass.tap(new, |pass, _| pass.record(span, "", &seen, MAX_HITS)) }
}
