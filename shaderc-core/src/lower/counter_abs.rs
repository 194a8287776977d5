//! Clears the sign bit in place of `abs`, where the argument is linear in a loop's float counter.
//!
//! NVIDIA's Vulkan driver (580) turns `1.0 - abs(i) * 0.1` into a counter of its own, as if `abs` were linear, so a
//! loop from -2 gives the values for 2, 3, 4 and on. Elsewhere `abs` stays, as it costs a GPU no instruction.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Pass;
use crate::ir::{
    Block, Builtin, ExprId, ExprKind, FunctionId, GlobalId, LocalId, Module, Stmt, StmtKind, rewrite_exprs, visit_stmts,
};
use crate::operator::BinaryOp;
use crate::reflect::Scalar;

pub(super) fn run(pass: &mut Pass) {
    let mut linear = Linear(counters(pass));
    if linear.0.is_empty() {
        return;
    }
    // Callers come first, so further rounds are needed only for values that a function passes back.
    loop {
        let known = linear.0.len();
        for &function in pass.functions.iter().rev() {
            linear.spread(pass.module, function);
        }
        if linear.0.len() == known {
            break;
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
    /// What a function returns.
    Result(FunctionId),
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
}

/// The variables that advance by the same step in each iteration of a loop. A function may be called in a loop, so a
/// global that it advances counts too.
fn counters(pass: &Pass) -> FxHashSet<Variable> {
    let (module, mut counters, mut stepped_parameters) = (&*pass.module, FxHashSet::default(), FxHashSet::default());
    // Callees come first.
    for &function in &pass.functions {
        let body = &module.functions[function].body;
        visit_stmts(body, &mut |stmt| {
            if let StmtKind::Loop(it) = &stmt.kind {
                counters.extend(stepped(module, &[&it.body, &it.step], &stepped_parameters));
            }
        });
        for variable in stepped(module, &[body], &stepped_parameters) {
            match variable {
                Variable::Local(parameter) => stepped_parameters.insert(parameter),
                _ => counters.insert(variable),
            };
        }
    }
    counters
}

/// The variables from outside the blocks to which these add a step that they do not change, themselves or through one of
/// the `stepped_parameters`.
fn stepped(module: &Module, blocks: &[&Block], stepped_parameters: &FxHashSet<LocalId>) -> Vec<Variable> {
    let (mut declared, mut stores, mut stepped) = (FxHashMap::default(), Vec::new(), Vec::new());
    for block in blocks {
        visit_stmts(block, &mut |stmt| {
            match stmt.kind {
                StmtKind::Declare(local, value) => _ = declared.insert(Variable::Local(local), value),
                StmtKind::Store(target, value) => stores.extend(Variable::under(module, target).map(|it| (it, value))),
                _ => {}
            }
            visit_arguments(module, stmt, |parameter, argument| {
                if let ExprKind::AddressOf(place) = module.kind(argument)
                    && stepped_parameters.contains(&parameter)
                {
                    stepped.extend(Variable::under(module, place));
                }
            });
        });
    }
    let changed = FxHashSet::from_iter(declared.keys().copied().chain(stores.iter().map(|&(variable, _)| variable)));
    let is_changed = |id| Variable::under(module, id).is_some_and(|it| changed.contains(&it));
    for (variable, value) in stores {
        // The sum may have been given a name first.
        let sum = Variable::under(module, value).and_then(|it| *declared.get(&it)?).unwrap_or(value);
        let ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, left, right) = module.kind(sum) else { continue };
        for (former, step) in [(left, right), (right, left)] {
            let mut is_step = is_float(module, former) && is_changed(former);
            module.visit(step, &mut |id| is_step &= !is_changed(id));
            stepped.extend(is_step.then_some(variable));
        }
    }
    stepped.retain(|variable| !declared.contains_key(variable));
    stepped
}

/// Calls `visit` with each parameter and its argument, in the calls of the statement's own expressions.
fn visit_arguments(module: &Module, stmt: &Stmt, mut visit: impl FnMut(LocalId, ExprId)) {
    for expr in stmt.exprs() {
        module.visit(expr, &mut |id| {
            if let ExprKind::Call(callee, list) = module.kind(id) {
                for (&parameter, &argument) in module.functions[callee].parameters.iter().zip(module.list(list)) {
                    visit(parameter, argument);
                }
            }
        });
    }
}

/// The float counters, and the variables, parameters and results that may be linear in one.
struct Linear(FxHashSet<Variable>);

impl Linear {
    fn spread(&mut self, module: &Module, function: FunctionId) {
        visit_stmts(&module.functions[function].body, &mut |stmt| {
            match stmt.kind {
                StmtKind::Declare(local, Some(value)) if self.holds(module, value) => {
                    self.0.insert(Variable::Local(local));
                }
                StmtKind::Store(target, value) if self.holds(module, value) => {
                    self.0.extend(Variable::under(module, target));
                }
                StmtKind::Return(Some(value)) if self.holds(module, value) => {
                    self.0.insert(Variable::Result(function));
                }
                _ => {}
            }
            visit_arguments(module, stmt, |parameter, argument| {
                if self.holds(module, argument) {
                    self.0.insert(Variable::Local(parameter));
                } else if let ExprKind::AddressOf(place) = module.kind(argument)
                    && self.0.contains(&Variable::Local(parameter))
                {
                    self.0.extend(Variable::under(module, place));
                }
            });
        });
    }

    fn holds(&self, module: &Module, id: ExprId) -> bool {
        let kind = module.kind(id);
        let keeps_linearity = match kind {
            ExprKind::Local(local) => return self.0.contains(&Variable::Local(local)),
            ExprKind::Global(global) => return self.0.contains(&Variable::Global(global)),
            ExprKind::Call(function, _) => return self.0.contains(&Variable::Result(function)),
            ExprKind::Binary(op, ..) => op.is_arithmetic(),
            ExprKind::Unary(..) | ExprKind::Construct(_) | ExprKind::AddressOf(_) => true,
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
