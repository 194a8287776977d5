//! Copies the body of a function, with fresh locals, to stand in place of a call.

use rustc_hash::FxHashMap;

use crate::ir::{Block, ExprId, ExprKind, FunctionId, Local, LocalId, Module, Operands, StmtKind};

/// Gives the parameters that need a variable, each with its argument, and the copy of `body`.
pub(super) fn inline(
    module: &mut Module,
    function: FunctionId,
    call: ExprId,
    body: &Block,
) -> (Vec<(LocalId, ExprId)>, Block) {
    let mut takes_address = false;
    module.visit(call, &mut |id| takes_address |= matches!(module.kind(id), ExprKind::AddressOf(_)));
    let (mut copier, mut passed) = (Copier { module, locals: FxHashMap::default() }, Vec::new());
    let arguments = copier.module.operands(copier.module.kind(call));
    for (parameter, argument) in copier.module.functions[function].parameters.clone().into_iter().zip(arguments) {
        let module = &*copier.module;
        // A local that cannot change during the call is read in place, as a copy would take more registers.
        let in_place = match module.kind(argument) {
            ExprKind::AddressOf(place) if let ExprKind::Local(local) = module.kind(place) => Some(local),
            ExprKind::Local(local) if module.locals[local].value.is_none() => {
                (!takes_address || !module.locals[local].written).then_some(local)
            }
            _ => None,
        };
        match in_place {
            Some(local) => _ = copier.locals.insert(parameter, local),
            None => passed.push((copier.declare(parameter), argument)),
        }
    }
    let mut body = body.clone();
    copier.block(&mut body);
    (passed, body)
}

struct Copier<'a> {
    module: &'a mut Module,
    /// What stands for each of the function's locals.
    locals: FxHashMap<LocalId, LocalId>,
}

impl Copier<'_> {
    fn declare(&mut self, local: LocalId) -> LocalId {
        let copy = self.module.locals.add(Local { mode: None, ..self.module.locals[local] });
        self.locals.insert(local, copy);
        copy
    }

    fn block(&mut self, block: &mut Block) {
        for stmt in block {
            if let StmtKind::Declare(local, _) = &mut stmt.kind {
                *local = self.declare(*local);
            }
            // The tests of a loop read what its blocks declare.
            stmt.blocks_mut().into_iter().for_each(|inner| self.block(inner));
            stmt.exprs_mut().for_each(|expr| *expr = self.expr(*expr));
        }
    }

    fn expr(&mut self, id: ExprId) -> ExprId {
        let kind = self.module.kind(id);
        if let ExprKind::Local(local) = kind {
            return self.locals.get(&local).map_or(id, |&copy| self.module.local(copy));
        }
        let operands: Operands = self.module.operands(kind).into_iter().map(|operand| self.expr(operand)).collect();
        self.module.with_operands(id, &operands)
    }
}
