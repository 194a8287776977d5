//! Clears the sign bit in place of `abs`, where the argument is linear in a loop's float counter.
//!
//! NVIDIA's Vulkan driver (580) turns `1.0 - abs(i) * 0.1` into a counter of its own, as if `abs` were linear, so a
//! loop from -2 gives the values for 2, 3, 4 and on. Elsewhere `abs` stays, as it costs a GPU no instruction.

use rustc_hash::FxHashSet;

use super::Pass;
use crate::ir::{
    Block, Builtin, ExprId, ExprKind, GlobalId, LocalId, Mode, Module, StmtKind, rewrite_exprs, visit_stmts,
};
use crate::operator::BinaryOp;
use crate::reflect::Scalar;

pub(super) fn run(pass: &mut Pass) {
    let mut linear = Linear::default();
    for &function in pass.functions.iter() {
        linear.add_counters(pass.module, &pass.module.functions[function].body);
    }
    if linear.0.is_empty() {
        return;
    }
    // Callers come first, so one round is usually enough. Globals and `inout` parameters also pass values back.
    let mut known = 0;
    while std::mem::replace(&mut known, linear.0.len()) != known {
        for &function in pass.functions.iter().rev() {
            linear.spread(pass.module, &pass.module.functions[function].body);
        }
    }
    for function in pass.functions.clone() {
        let mut body = std::mem::take(&mut pass.module.functions[function].body);
        rewrite_exprs(&mut body, |expr| linear.rewrite(pass, expr));
        pass.module.functions[function].body = body;
    }
    pass.validate();
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    Local(LocalId),
    Global(GlobalId),
}

impl Variable {
    /// The variable that an expression is, or is a part of.
    fn under(module: &Module, id: ExprId) -> Option<Self> {
        match module.kind(module.root(id)) {
            ExprKind::Local(local) => Some(Self::Local(local)),
            ExprKind::Global(global) => Some(Self::Global(global)),
            _ => None,
        }
    }

    /// Whether the variable keeps its value when its function returns.
    fn outlives_call(self, module: &Module) -> bool {
        !matches!(self, Self::Local(local) if module.locals[local].mode != Some(Mode::InOut))
    }
}

/// The float counters, and the variables and parameters that may be linear in one.
#[derive(Default)]
struct Linear(FxHashSet<Variable>);

impl Linear {
    /// A function may be called in a loop, so its body counts as one for the variables that outlive it.
    fn add_counters(&mut self, module: &Module, body: &Block) {
        self.0.extend(counters(module, &[body]).filter(|variable| variable.outlives_call(module)));
        visit_stmts(body, &mut |stmt| {
            if let StmtKind::Loop(it) = &stmt.kind {
                self.0.extend(counters(module, &[&it.body, &it.step]));
            }
        });
    }

    fn spread(&mut self, module: &Module, body: &Block) {
        visit_stmts(body, &mut |stmt| {
            match stmt.kind {
                StmtKind::Declare(local, Some(value)) if self.holds(module, value) => {
                    self.0.insert(Variable::Local(local));
                }
                StmtKind::Store(target, value) if module.root(target) == target && self.holds(module, value) => {
                    self.0.extend(Variable::under(module, target));
                }
                _ => {}
            }
            for expr in stmt.exprs() {
                module.visit(expr, &mut |id| self.spread_through_call(module, id));
            }
        });
    }

    fn spread_through_call(&mut self, module: &Module, id: ExprId) {
        let ExprKind::Call(callee, list) = module.kind(id) else { return };
        for (&parameter, &argument) in module.functions[callee].parameters.iter().zip(module.list(list)) {
            let parameter = Variable::Local(parameter);
            let argument = if let ExprKind::AddressOf(place) = module.kind(argument) { place } else { argument };
            if self.holds(module, argument) {
                self.0.insert(parameter);
            } else if parameter.outlives_call(module) && self.0.contains(&parameter) {
                self.0.extend(Variable::under(module, argument));
            }
        }
    }

    fn holds(&self, module: &Module, id: ExprId) -> bool {
        let kind = module.kind(id);
        let keeps_linearity = match kind {
            ExprKind::Local(local) => return self.0.contains(&Variable::Local(local)),
            ExprKind::Global(global) => return self.0.contains(&Variable::Global(global)),
            ExprKind::Binary(op, ..) => op.is_arithmetic(),
            ExprKind::Unary(..) | ExprKind::Construct(_) => true,
            _ => kind.base().is_some(),
        };
        keeps_linearity && is_float(module, id) && module.operands(kind).into_iter().any(|it| self.holds(module, it))
    }

    fn rewrite(&self, pass: &mut Pass, id: ExprId) -> ExprId {
        let id = pass.map_operands(id, |pass, operand| self.rewrite(pass, operand));
        let module = &mut *pass.module;
        match module.kind(id) {
            ExprKind::Builtin(Builtin::Abs, list) if self.holds(module, module.list(list)[0]) => {
                without_sign(module, module.list(list)[0])
            }
            _ => id,
        }
    }
}

/// The variables to which the blocks add a step that they do not change.
fn counters(module: &Module, blocks: &[&Block]) -> impl Iterator<Item = Variable> {
    let (mut changed, mut sums) = (FxHashSet::default(), Vec::new());
    for block in blocks {
        visit_stmts(block, &mut |stmt| match stmt.kind {
            StmtKind::Declare(local, _) => _ = changed.insert(Variable::Local(local)),
            StmtKind::Store(target, value) if let Some(variable) = Variable::under(module, target) => {
                changed.insert(variable);
                if let ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, left, right) = module.kind(value) {
                    sums.extend([(variable, left, right), (variable, right, left)]);
                }
            }
            _ => {}
        });
    }
    sums.into_iter().filter_map(move |(variable, former, step)| {
        let mut is_counter =
            is_float(module, former) && Variable::under(module, former).is_some_and(|it| changed.contains(&it));
        module.visit(step, &mut |id| is_counter &= Variable::under(module, id).is_none_or(|it| !changed.contains(&it)));
        is_counter.then_some(variable)
    })
}

fn is_float(module: &Module, id: ExprId) -> bool {
    module.ty(id).scalar() == Some(Scalar::Float)
}

fn without_sign(module: &mut Module, value: ExprId) -> ExprId {
    let (ty, span) = (module.ty(value), module.span(value));
    let unsigned = ty.with_scalar(Scalar::Uint);
    let cast = |module: &mut Module, builtin, operand, ty| {
        let list = module.add_list(&[operand]);
        module.add(ExprKind::Builtin(builtin, list), ty, span)
    };
    let (bits, mask) =
        (cast(module, Builtin::FloatBitsToUint, value, unsigned), module.number(unsigned, u32::MAX >> 1));
    let magnitude = module.binary(BinaryOp::BitAnd, bits, mask, unsigned);
    cast(module, Builtin::UintBitsToFloat, magnitude, ty)
}
