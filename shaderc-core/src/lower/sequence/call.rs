//! Calls that have effects or `out` arguments.
//!
//! A pointer to a whole local variable behaves like GLSL's copying, as long as the callee can reach that variable in
//! no other way. Every other `out` argument goes through a variable of its own.

use super::Sequencer;
use crate::ir::{AtomicOp, Builtin, ExprId, ExprKind, Mode, StmtKind, TextureOp, TypeId};
use crate::reflect::Scalar;

impl Sequencer<'_, '_> {
    /// Whether this is a call that does more than give a value.
    pub(super) fn acts(&self, kind: ExprKind) -> bool {
        let module = &*self.pass.module;
        let (has_effects, arguments) = match kind {
            ExprKind::Call(function, arguments) => (self.has_effects[function.index()], arguments),
            ExprKind::Builtin(builtin, arguments) => (builtin.has_effects(), arguments),
            _ => return false,
        };
        has_effects || (0..module.list(arguments).len()).any(|position| module.mode(kind, position).writes())
    }

    /// Returns the call's value if it is `wanted`.
    pub(super) fn call(&mut self, id: ExprId, wanted: bool) -> ExprId {
        let kind = self.pass.module.kind(id);
        let arguments = self.pass.module.operands(kind);
        let mut copies = Vec::new();
        let operands: Vec<_> = (0..arguments.len())
            .map(|position| self.operand(|this| this.argument(kind, &arguments, position, &mut copies)))
            .collect();
        let mut arguments = self.settle(&operands);
        // A swap becomes a loop, and an atomic function on an image becomes an `if`. Both need a statement to stand in,
        // and must not repeat or skip the effects of their arguments.
        let needs_statement = match kind {
            ExprKind::Builtin(Builtin::Texture(call), _) => matches!(call.op, TextureOp::Atomic(_)),
            _ => matches!(kind, ExprKind::Builtin(Builtin::Atomic(AtomicOp::CompareSwap), _)),
        };
        if needs_statement {
            arguments[1..].iter_mut().for_each(|argument| *argument = self.save(*argument));
        }
        self.effects += 1;

        let mut call = self.pass.module.with_operands(id, &arguments);
        if needs_statement || wanted && !copies.is_empty() {
            call = self.save(call);
        } else if !wanted {
            self.emit(StmtKind::Evaluate(call));
        }
        for (place, copy) in copies {
            let value = self.pass.module.cast(copy, self.pass.module.ty(place));
            self.store(place, value);
        }
        call
    }

    /// Adds to `copies` the place and the variable of an argument that must be copied back.
    fn argument(
        &mut self,
        call: ExprKind,
        all: &[ExprId],
        position: usize,
        copies: &mut Vec<(ExprId, ExprId)>,
    ) -> ExprId {
        let (argument, mode) = (all[position], self.pass.module.mode(call, position));
        let place = match mode {
            Mode::In => return self.value(argument),
            Mode::Memory => self.pin(argument),
            _ if self.can_point_at(call, all, position) => argument,
            _ => {
                let place = self.pin(argument);
                let ty = self.parameter_type(call, all, position);
                let local = self.pass.new_variable("argument", ty, self.pass.module.span(argument));
                self.emit(StmtKind::Declare(local, (mode == Mode::InOut).then_some(place)));
                copies.push_mut((place, self.pass.module.local(local))).1
            }
        };
        self.pass.address_of(place)
    }

    fn parameter_type(&self, call: ExprKind, all: &[ExprId], position: usize) -> TypeId {
        let module = &*self.pass.module;
        match call {
            ExprKind::Call(function, _) => module.locals[module.functions[function].parameters[position]].ty,
            ExprKind::Builtin(Builtin::Frexp, _) => module.ty(all[0]).with_scalar(Scalar::Int),
            _ => module.ty(all[0]),
        }
    }

    fn can_point_at(&self, call: ExprKind, all: &[ExprId], position: usize) -> bool {
        let (module, argument) = (&*self.pass.module, all[position]);
        let variable = module.kind(argument);
        let is_variable = |place| module.kind(module.root(place)) == variable;
        let writes_it = |kind, operands: &[ExprId], except| {
            (0..operands.len()).any(|at| at != except && module.mode(kind, at).writes() && is_variable(operands[at]))
        };
        let mut is_alone = matches!(variable, ExprKind::Local(_)) && !writes_it(call, all, position);
        for &later in &all[position + 1..] {
            module.visit(later, &mut |id| {
                is_alone = is_alone && !writes_it(module.kind(id), &module.operands(module.kind(id)), usize::MAX);
            });
        }
        is_alone && module.ty(argument) == self.parameter_type(call, all, position)
    }
}
