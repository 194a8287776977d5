//! Keeps arrays from being filled or copied each time that an element is read.
//!
//! A table of constants inside a function would be filled anew at each call, so it moves out of the function. SPIR-V
//! can index only a variable at run time, so a parameter is copied into one at the start, and not at every read.

use rustc_hash::FxHashMap;

use super::Pass;
use super::constants::is_finite;
use crate::ir::{
    Constant, ExprId, ExprKind, Global, GlobalId, LocalId, Mode, Module, Space, Stmt, StmtKind, TypeId, Variable,
    rewrite_exprs, visit_blocks,
};

pub(super) fn run(pass: &mut Pass) {
    let (module, types) = (&*pass.module, &pass.module.types);
    let is_table = |kind| matches!(kind, ExprKind::Local(_) | ExprKind::Constant(_));
    if !module.exprs.iter().any(|(_, expr)| is_table(expr.kind) && types.facts(expr.ty).has_array) {
        return;
    }
    let (mut moved, mut literals) = Default::default();
    pass.each_body(|pass, _, body| {
        let mut tables = Tables { pass, moved: &mut moved, literals: &mut literals };
        visit_blocks(body, &mut |block| block.retain(|stmt| !tables.move_out(stmt)));
        rewrite_exprs(body, |id| tables.rewrite(id));
    });
}

struct Tables<'a, 'b> {
    pass: &'a mut Pass<'b>,
    moved: &'a mut FxHashMap<LocalId, GlobalId>,
    /// The tables without a name, by their content, since a macro may repeat one many times.
    literals: &'a mut FxHashMap<(TypeId, Vec<u32>), GlobalId>,
}

impl Tables<'_, '_> {
    /// Whether `stmt` declared a table, which is now a global.
    fn move_out(&mut self, stmt: &Stmt) -> bool {
        let StmtKind::Declare(id, Some(value)) = stmt.kind else { return false };
        let local = self.pass.module.locals[id];
        let Some(constant) = self.table(value).filter(|_| !local.written) else { return false };
        let global = add(self.pass.module, Variable::new(local.name, local.ty, local.span), constant);
        self.moved.insert(id, global);
        true
    }

    fn table(&self, id: ExprId) -> Option<Constant> {
        let (module, ty) = (&*self.pass.module, self.pass.module.ty(id));
        module.constant(id).filter(|&it| module.types.facts(ty).has_array && is_finite(module, it, ty))
    }

    fn rewrite(&mut self, id: ExprId) -> ExprId {
        let module = &mut *self.pass.module;
        let kind = module.kind(id);
        if let ExprKind::Local(local) = kind {
            return self.moved.get(&local).map_or(id, |&global| module.global(global));
        }
        let mut operands = module.operands(kind);
        if let ExprKind::Index(base, index) = kind
            && module.constant(index).is_none()
        {
            operands[0] = self.indexable(base);
        }
        operands.iter_mut().for_each(|operand| *operand = self.rewrite(*operand));
        self.pass.module.with_operands(id, &operands)
    }

    fn indexable(&mut self, base: ExprId) -> ExprId {
        let module = &mut *self.pass.module;
        let (ty, span) = (module.ty(base), module.span(base));
        let is_plain =
            |local: LocalId| module.types.is_array(ty) && module.types.facts(module.locals[local].ty).opaques == 0;
        match module.kind(module.root(base)) {
            // `parameters` makes the copy of one that counts as written.
            ExprKind::Local(local) if is_plain(local) => {
                module.locals[local].written |= module.locals[local].mode == Some(Mode::In);
            }
            ExprKind::Constant(_) if let Some(constant) = self.table(base) => {
                let Pass { module, context, .. } = self.pass;
                let variable = Variable::new(context.symbols.intern("table"), ty, span);
                let known = self.literals.entry((ty, module.words(constant, ty).into()));
                let global = *known.or_insert_with(|| add(module, variable, constant));
                return self.pass.module.global(global);
            }
            _ => {}
        }
        base
    }
}

fn add(module: &mut Module, variable: Variable, value: Constant) -> GlobalId {
    module.globals.add(Global { value: Some(value), ..Global::new(variable, Space::Private) })
}
