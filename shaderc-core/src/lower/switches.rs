//! Gives `switch` WGSL's form: a scope for each case, no falling through, and always a default.
//!
//! Cases that run into one another are merged into one, in which a flag says whether control has entered yet.

use super::Pass;
use crate::ir::{Block, Case, ExprId, Stmt, StmtKind, TypeId, always_leaves, visit_stmts};
use crate::operator::BinaryOp;

pub(super) fn run(pass: &mut Pass) {
    pass.each_block(|pass, _, block| {
        for stmt in block {
            if let StmtKind::Switch(selector, cases) = &mut stmt.kind {
                stmt.kind = lower(pass, *selector, std::mem::take(cases));
            }
        }
    });
}

fn lower(pass: &mut Pass, mut selector: ExprId, mut cases: Vec<Case>) -> StmtKind {
    let span = pass.module.span(selector);
    let mut before = hoist_shared_variables(pass, &mut cases);
    let mut chains: Vec<Vec<Case>> = Vec::new();
    for case in cases {
        match chains.last_mut().filter(|chain| chain.last().is_some_and(|last| !always_leaves(&last.body))) {
            Some(chain) => chain.push(case),
            None => chains.push(vec![case]),
        }
    }
    if chains.iter().any(|chain| chain.len() > 1) {
        let local = pass.new_local("selector", pass.module.ty(selector), span);
        before.push(StmtKind::Declare(local, Some(selector)).at(span));
        selector = pass.module.local(local);
    }
    let mut cases: Vec<_> = chains.into_iter().map(|chain| merge(pass, selector, chain)).collect();
    if !cases.iter().any(|case| case.labels.contains(&None)) {
        cases.push(Case { labels: vec![None], body: Block::new() });
    }
    if before.is_empty() {
        return StmtKind::Switch(selector, cases);
    }
    before.push(StmtKind::Switch(selector, cases).at(span));
    StmtKind::Block(before)
}

/// Moves out the declarations of variables that one case declares and a later one uses.
fn hoist_shared_variables(pass: &mut Pass, cases: &mut [Case]) -> Block {
    let (mut hoisted, mut used_later) = (Block::new(), rustc_hash::FxHashSet::default());
    for (index, case) in cases.iter_mut().enumerate().rev() {
        case.body.retain_mut(|stmt| {
            let StmtKind::Declare(local, value) = stmt.kind else { return true };
            if !used_later.contains(&local) {
                return true;
            }
            let is_constant = pass.module.locals[local].value.is_some();
            hoisted.push(StmtKind::Declare(local, value.filter(|_| is_constant)).at(stmt.span));
            let Some(value) = value.filter(|_| !is_constant) else { return false };
            pass.module.locals[local].written = true;
            let target = pass.module.local(local);
            *stmt = pass.module.assignment(target, value, stmt.span);
            true
        });
        if index > 0 {
            visit_stmts(&case.body, &mut |stmt| pass.module.visit_locals(stmt, &mut |it| _ = used_later.insert(it)));
        }
    }
    hoisted
}

fn merge(pass: &mut Pass, selector: ExprId, chain: Vec<Case>) -> Case {
    let (span, count) = (pass.module.span(selector), chain.len());
    let labels: Vec<_> = chain.iter().flat_map(|case| case.labels.iter().copied()).collect();
    let (mut body, mut passed, mut entered) = (Block::new(), 0, None);
    for (index, mut case) in chain.into_iter().enumerate() {
        passed += case.labels.len();
        if index + 1 == count {
            body.append(&mut case.body);
            break;
        }
        // `default` is entered by every value that no later label of the chain takes.
        let enters = if case.labels.contains(&None) {
            let later = is_any(pass, selector, &labels[passed..]);
            pass.module.not(later)
        } else {
            is_any(pass, selector, &case.labels)
        };
        let test = match entered {
            None if index + 2 == count => enters,
            None => {
                let flag = pass.new_variable("entered", TypeId::BOOL, span);
                body.push(StmtKind::Declare(flag, Some(enters)).at(span));
                *entered.insert(pass.module.local(flag))
            }
            Some(flag) => {
                let either = pass.module.binary(BinaryOp::Or, flag, enters, TypeId::BOOL);
                body.push(pass.module.assignment(flag, either, span));
                flag
            }
        };
        body.push(StmtKind::If(test, case.body, Block::new()).at(span));
    }
    drop_final_break(&mut body);
    Case { labels, body }
}

/// Whether `selector` is one of `labels`, as a balanced tree, so that many labels do not nest deeply.
fn is_any(pass: &mut Pass, selector: ExprId, labels: &[Option<u32>]) -> ExprId {
    let (op, left, right) = match *labels {
        [] | [None] => return pass.module.number(TypeId::BOOL, 0),
        [Some(bits)] => (BinaryOp::Equal, selector, pass.module.literal(pass.module.ty(selector), &[bits])),
        _ => {
            let (first, second) = labels.split_at(labels.len().div_ceil(2));
            (BinaryOp::Or, is_any(pass, selector, first), is_any(pass, selector, second))
        }
    };
    pass.module.binary(op, left, right, TypeId::BOOL)
}

fn drop_final_break(body: &mut Block) {
    body.pop_if(|last| matches!(last.kind, StmtKind::Break));
    if let [Stmt { kind: StmtKind::Block(inner), .. }] = &mut body[..] {
        *body = std::mem::take(inner);
        drop_final_break(body);
    }
}
