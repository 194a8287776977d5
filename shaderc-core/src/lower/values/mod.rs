//! Rewrites each operation on values into WGSL's, or into a call of a helper. Nothing here adds a statement.

mod constructors;
mod equality;
mod functions;
mod literals;
mod operators;
mod sampling;
mod texels;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Pass;
use crate::fold::fold;
use crate::ir::{Builtin, ExprId, ExprKind, FunctionId, LocalId, TypeId, rewrite_exprs};
use crate::{Options, Stage};

pub(super) fn run(pass: &mut Pass, options: &Options) {
    let mut comparisons = FxHashMap::default();
    pass.each_body(|pass, function, body| {
        let (stage, literals) = (pass.module.functions[function].stage, &literals::named_literals(pass.module, body));
        let mut values = Values { pass, stage, options, literals, comparisons: &mut comparisons };
        rewrite_exprs(body, |id| values.lower(id));
    });
}

struct Values<'a, 'b> {
    pass: &'a mut Pass<'b>,
    stage: Stage,
    options: &'a Options,
    literals: &'a FxHashSet<LocalId>,
    /// The function that compares two values of each struct or array type.
    comparisons: &'a mut FxHashMap<TypeId, FunctionId>,
}

impl Values<'_, '_> {
    fn lower(&mut self, id: ExprId) -> ExprId {
        let mut operands = self.pass.module.operands(self.pass.module.kind(id));
        if operands.is_empty() {
            return id;
        }
        operands.iter_mut().for_each(|operand| *operand = self.lower(*operand));
        let id = self.pass.module.with_operands(id, &operands);
        // Earlier passes uncover new constants, and WGSL refuses many operations on constants that it allows otherwise.
        let id = fold(self.pass.module, id);
        let ty = self.ty(id);
        match self.pass.module.kind(id) {
            ExprKind::Index(base, index) => self.index(id, base, index),
            ExprKind::Construct(_) if ty.value().is_some() => self.constructor(ty, &operands),
            ExprKind::Unary(op, operand) => self.unary(id, op, operand),
            ExprKind::Binary(op, left, right) => {
                let right = self.typed_beside(left, right);
                let id = self.pass.module.with_operands(id, &[left, right]);
                self.binary(id, op, left, right)
            }
            ExprKind::Builtin(Builtin::Texture(call), _) => self.texture(call, &operands, ty),
            ExprKind::Builtin(builtin, _) => self.function(builtin, &operands, ty),
            _ => id,
        }
    }

    fn ty(&self, id: ExprId) -> TypeId {
        self.pass.module.ty(id)
    }

    /// `value` as `ty`, which has its components or its size.
    fn cast(&mut self, value: ExprId, ty: TypeId) -> ExprId {
        let cast = self.pass.module.cast(value, ty);
        fold(self.pass.module, cast)
    }

    /// Calls a helper whose body is one expression.
    fn formula(&mut self, stem: &str, parameters: &str, arguments: &[ExprId], result: TypeId, value: &str) -> ExprId {
        self.pass.helper(stem, parameters, arguments, result, || format!("return {value};"))
    }

    /// The same value, which the compilers that follow do not take for a constant.
    fn at_run_time(&mut self, value: ExprId) -> ExprId {
        self.formula("at_run_time", "x", &[value], self.ty(value), "x")
    }

    /// An index that only became constant through lowering must behave like one found at run time.
    fn index(&mut self, id: ExprId, base: ExprId, index: ExprId) -> ExprId {
        let module = &mut *self.pass.module;
        let length = module.types.indexed(module.ty(base)).and_then(|(_, length)| length).unwrap_or(u32::MAX);
        match module.constant_integer(index) {
            Some(at) if !(0..length.into()).contains(&at) => {
                module.part(base, at.clamp(0, i64::from(length) - 1) as u32)
            }
            _ => id,
        }
    }
}
