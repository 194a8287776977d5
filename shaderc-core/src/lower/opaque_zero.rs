//! A zero that no driver can see through, made of a value that the stage reads anyway, so that it needs no binding.

use super::Pass;
use crate::Stage;
use crate::analysis::Reach;
use crate::ir::{ExprId, ExprKind, Module, Space, TypeId, visit_stmts};
use crate::operator::BinaryOp;
use crate::reflect::{BlockKind, Scalar};

/// The value that the zero is made of. `None` if the stage reads nothing suitable.
#[derive(Clone, Copy)]
pub(super) struct OpaqueZero(Option<ExprId>);

impl OpaqueZero {
    pub(super) fn new(module: &mut Module, reach: &Reach) -> Self {
        let is_uniform = |space| matches!(space, Space::Buffer(buffer) if buffer.kind == BlockKind::Uniform);
        // An input makes the loops that use it divergent, which is slower, and forbids barriers in them.
        let is_input = |space| matches!(space, Space::Io(io) if !io.is_output && io.stage != Stage::Compute);
        let read = first_read(module, reach, is_uniform).or_else(|| first_read(module, reach, is_input));
        Self(read.map(|read| if module.ty(read).is_vector() { module.part(read, 0) } else { read }))
    }

    /// The sum of the scalar `value` and the zero. With nothing to make that of, the driver sees `value` itself.
    pub(super) fn add_to(self, pass: &mut Pass, value: ExprId) -> ExprId {
        let Some(source) = self.0 else { return value };
        // No square is 5 modulo 8, so the test fails for every value. Optimisers do not know that.
        let body = || "let bits = bitcast<u32>(x);\nreturn i32(bits * bits == 5u);".into();
        let (zero, ty) = (pass.helper("opaque_zero", "x", &[source], TypeId::INT, body), pass.module.ty(value));
        let zero = pass.module.cast(zero, ty);
        pass.module.binary(BinaryOp::Add, value, zero, ty)
    }
}

/// The first number or vector that the stage reads from a fixed place in one of the wanted spaces.
fn first_read(module: &Module, reach: &Reach, is_wanted: impl Fn(Space) -> bool) -> Option<ExprId> {
    let suits = |id: ExprId| {
        let ty = module.ty(id);
        (ty.is_scalar() || ty.is_vector())
            && ty.scalar() != Some(Scalar::Bool)
            && module.root_global(id).is_some_and(|global| is_wanted(module.globals[global].space))
            && is_fixed_place(module, id)
    };
    reach.functions.iter().find_map(|&function| {
        let mut found = None;
        visit_stmts(&module.functions[function].body, &mut |stmt| {
            for expr in stmt.exprs() {
                module.visit(expr, &mut |id| found = found.or_else(|| suits(id).then_some(id)));
            }
        });
        found
    })
}

fn is_fixed_place(module: &Module, id: ExprId) -> bool {
    match module.kind(id) {
        ExprKind::Index(_, index) if !matches!(module.kind(index), ExprKind::Constant(_)) => false,
        kind => kind.base().is_none_or(|base| is_fixed_place(module, base)),
    }
}
