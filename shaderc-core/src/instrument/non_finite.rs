//! Finds the first operation that gives a NaN, and the first that gives an infinity.

use super::Pass;
use super::record::Seen;
use crate::ir::{Builtin, ExprId, ExprKind, Mode, Operands, rewrite_exprs};
use crate::operator::BinaryOp;
use crate::reflect::Scalar;

pub(super) fn run(pass: &mut Pass) {
    pass.each_body(|pass, _, body| rewrite_exprs(body, |expr| pass.map(expr, &mut watch)));
    for output in pass.colour_outputs() {
        let output = pass.module.global(output);
        for colour in vectors(pass, output) {
            let call = pass.call("watch_output", &[colour]);
            pass.at_end(call);
        }
    }
    let end = pass.call("watch_end", &[]);
    pass.at_end(end);
    pass.begin_trace();
}

/// The name of an operation that can be where a NaN or an infinity comes from.
fn suspect(pass: &Pass, id: ExprId) -> Option<String> {
    use Builtin::*;
    let module = &*pass.module;
    module.ty(id).scalar().filter(|&scalar| scalar == Scalar::Float)?;
    if let Some(words) = module.constant_words(id) {
        return words.iter().any(|&word| !f32::from_bits(word).is_finite()).then(|| "constant".into());
    }
    match module.kind(id) {
        ExprKind::Binary(op, ..) => Some(op.text().into()),
        ExprKind::Assign(Some(op), ..) => Some(format!("{}=", op.text())),
        // These only hand on what they are given.
        ExprKind::Builtin(
            Abs | Sign | Floor | Ceil | Trunc | Round | RoundEven | Min | Max | Clamp | Step | Transpose,
            _,
        ) => None,
        ExprKind::Builtin(builtin, _) => Some(builtin.name().into()),
        _ => None,
    }
}

fn watch(pass: &mut Pass, old: ExprId, new: ExprId) -> ExprId {
    let Some(label) = suspect(pass, old) else { return new };
    let (kind, span) = (pass.module.kind(new), pass.module.span(old));
    let (mut operands, mut seen) = (pass.module.operands(kind), Vec::new());
    for (position, written) in pass.module.operands(pass.module.kind(old)).into_iter().enumerate() {
        if pass.module.mode(kind, position) != Mode::In || !pass.has_values(pass.module.ty(written)) {
            continue;
        }
        let value = match pass.module.constant(operands[position]) {
            Some(_) => operands[position],
            None => {
                let kept;
                [operands[position], kept] = pass.keep(operands[position]);
                kept
            }
        };
        seen.push(pass.seen(written, value));
    }
    if let ExprKind::Assign(Some(_), target, _) = pass.module.kind(old) {
        keep_target(pass, target, &mut operands, &mut seen);
    }
    let operation = pass.module.with_operands(new, &operands);
    pass.tap(operation, |pass, result| {
        seen.push(Seen { name: "result".into(), span, value: result });
        let Some(site) = pass.add_site(span, &label, &seen) else { return result };
        let (index, mut is_news) = (pass.uint(site), None);
        for vector in vectors(pass, result) {
            let call = pass.call("watch", &[index, vector]);
            is_news = Some(
                is_news.map_or(call, |earlier| pass.module.binary(BinaryOp::Or, earlier, call, pass.module.ty(call))),
            );
        }
        let hit = pass.hit(site, &seen, u32::MAX);
        is_news.map_or(result, |is_news| pass.and(is_news, hit))
    })
}

/// A compound assignment reads its target after its value has been computed, and so does this.
fn keep_target(pass: &mut Pass, target: ExprId, operands: &mut Operands, seen: &mut Vec<Seen>) {
    if pass.can_read_again(target) {
        let [computed, kept] = pass.keep(target);
        operands[1] = pass.tap(operands[1], |_, _| computed);
        seen.insert(0, pass.seen(target, kept));
    }
}

/// All floats of a scalar, vector, matrix or array, as `vec4`s.
fn vectors(pass: &mut Pass, value: ExprId) -> Vec<ExprId> {
    let ty = pass.module.ty(value);
    if ty.is_scalar() || ty.is_vector() {
        return Vec::from_iter((ty.scalar() == Some(Scalar::Float)).then(|| pass.widen(value)));
    }
    let count = pass.module.types.parts(ty).len() as u32;
    let part = |position| {
        let part = pass.module.part(value, position);
        vectors(pass, part)
    };
    (0..count).flat_map(part).collect()
}
