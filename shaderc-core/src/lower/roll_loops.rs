//! Keeps drivers from unrolling long or large loops, for the quick form.
//!
//! WGSL has no attribute for that, so the bound of each loop gets a zero added to it that the driver cannot see
//! through. A loop that stays small when it is unrolled is left alone, since it runs much faster that way.

use super::Pass;
use super::opaque_zero::OpaqueZero;
use crate::analysis::{Reach, Sizes};
use crate::ir::{ExprId, ExprKind, Loop, StmtKind, visit_blocks};

pub(super) fn run(pass: &mut Pass, reach: &Reach, sizes: &Sizes, zero: OpaqueZero) {
    for &function in &reach.functions {
        let mut body = std::mem::take(&mut pass.module.functions[function].body);
        visit_blocks(&mut body, &mut |block| {
            for stmt in block {
                // A loop without a proof has a bound that no driver is likely to see either.
                let is_proven = matches!(&stmt.kind, StmtKind::Loop(it) if it.most_iterations.is_some());
                if is_proven
                    && !sizes.is_unrolled(pass.module, stmt)
                    && let StmtKind::Loop(it) = &mut stmt.kind
                {
                    roll(pass, it, zero);
                }
            }
        });
        pass.module.functions[function].body = body;
    }
    pass.validate();
}

fn roll(pass: &mut Pass, it: &mut Loop, zero: OpaqueZero) {
    // Sequencing has turned a condition with effects, such as `i++ < 9`, into the first `if` of the body.
    let in_body = it.body.iter_mut().find_map(|stmt| match &mut stmt.kind {
        StmtKind::If(test, ..) => Some(test),
        _ => None,
    });
    if let Some(test) = it.condition.as_mut().or(it.until.as_mut()).or(in_body) {
        *test = hide_bounds(pass, *test, zero);
    }
}

fn hide_bounds(pass: &mut Pass, test: ExprId, zero: OpaqueZero) -> ExprId {
    match pass.module.kind(test) {
        ExprKind::Unary(_, inner) => {
            let inner = hide_bounds(pass, inner, zero);
            pass.module.with_operands(test, &[inner])
        }
        ExprKind::Binary(op, left, right) if op.short_circuits() => {
            let operands = [left, right].map(|operand| hide_bounds(pass, operand, zero));
            pass.module.with_operands(test, &operands)
        }
        ExprKind::Binary(op, left, bound)
            if op.is_ordering() || pass.module.ty(bound).is_scalar() && pass.module.ty(bound).is_integer() =>
        {
            let bound = zero.add_to(pass, bound);
            pass.module.with_operands(test, &[left, bound])
        }
        _ => test,
    }
}
