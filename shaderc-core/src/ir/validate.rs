//! Checks the IR's own rules. Debug builds do so after every pass, so that an error is caught where it arises.

use rustc_hash::FxHashSet;

use super::{Block, ExprId, ExprKind, FunctionId, LocalId, Loop, Module, Stmt, StmtKind, TypeId};

/// How far lowering has come.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Phase {
    /// All of GLSL's expressions may occur.
    Checked,
    /// No expression assigns or chooses.
    Sequenced,
    /// Only WGSL's expressions occur.
    Lowered,
}

/// Names the first rule that `function` breaks.
pub(crate) fn validate(module: &Module, function: FunctionId, phase: Phase) -> Result<(), &'static str> {
    let function = &module.functions[function];
    let visible = function.parameters.iter().copied().collect();
    Validator { module, phase, result: function.result, visible }.block(&function.body)
}

type Verdict = Result<(), &'static str>;

fn rule(holds: bool, text: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(text) }
}

struct Validator<'a> {
    module: &'a Module,
    phase: Phase,
    result: TypeId,
    visible: FxHashSet<LocalId>,
}

impl Validator<'_> {
    /// Checks `blocks` as one scope, and then `rest`, which sees what they declare.
    fn scope(&mut self, blocks: &[&Block], rest: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        let statements = || blocks.iter().copied().flatten();
        statements().try_for_each(|stmt| self.statement(stmt))?;
        rest(self)?;
        for stmt in statements() {
            if let StmtKind::Declare(local, _) = stmt.kind {
                self.visible.remove(&local);
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &Block) -> Verdict {
        self.scope(&[block], |_| Ok(()))
    }

    fn repetition(&mut self, it: &Loop) -> Verdict {
        self.scope(&[&it.init], |this| {
            it.condition.map_or(Ok(()), |test| this.expr(test))?;
            this.block(&it.body)?;
            this.scope(&[&it.step], |this| it.until.map_or(Ok(()), |test| this.expr(test)))
        })
    }

    fn statement(&mut self, stmt: &Stmt) -> Verdict {
        let (module, exprs) = (self.module, stmt.exprs());
        let all_are = |ty, text| rule(exprs.iter().all(|&expr| module.ty(expr) == ty), text);
        if let StmtKind::Loop(it) = &stmt.kind {
            return self.repetition(it).and(all_are(TypeId::BOOL, "a loop's tests are bool"));
        }
        exprs.iter().try_for_each(|&expr| self.expr(expr))?;
        match stmt.kind {
            StmtKind::Declare(local, _) => {
                all_are(module.locals[local].ty, "a local's value has its type")?;
                rule(self.visible.insert(local), "a local is declared once")
            }
            StmtKind::Store(target, _) => all_are(module.ty(target), "a stored value has its target's type"),
            StmtKind::Return(_) => all_are(self.result, "a returned value has the function's type"),
            StmtKind::Switch(..) => self.scope(&stmt.blocks(), |_| Ok(())),
            _ => {
                stmt.blocks().into_iter().try_for_each(|block| self.block(block))?;
                if let StmtKind::If(..) = stmt.kind { all_are(TypeId::BOOL, "a condition is bool") } else { Ok(()) }
            }
        }
    }

    fn expr(&self, id: ExprId) -> Verdict {
        let (module, types) = (self.module, &self.module.types);
        let (kind, ty) = (module.kind(id), module.ty(id));
        let operands = module.operands(kind);
        operands.iter().try_for_each(|&operand| self.expr(operand))?;
        match kind {
            ExprKind::Local(local) => rule(self.visible.contains(&local), "a local is used within its scope"),
            ExprKind::Member(base, index) => {
                let member = types.members(module.ty(base)).get(index as usize);
                rule(member.is_some_and(|it| it.variable.ty == ty), "a member has its declared type")
            }
            ExprKind::Index(base, index) => {
                rule(module.ty(index).is_scalar() && module.ty(index).is_integer(), "an index is an integer")?;
                rule(types.indexed(module.ty(base)).is_some_and(|it| it.0 == ty), "an element has its array's type")
            }
            ExprKind::Swizzle(base, swizzle) => {
                let fits = swizzle.components().iter().all(|&pick| pick < module.ty(base).rows());
                rule(module.ty(base).is_vector() && fits, "a swizzle picks components of a vector")
            }
            ExprKind::Call(function, _) => {
                rule(module.functions[function].parameters.len() == operands.len(), "each parameter has an argument")
            }
            ExprKind::Conditional(..) | ExprKind::Comma(..) | ExprKind::Assign(..) | ExprKind::PostStep(..) => {
                rule(self.phase == Phase::Checked, "no expression assigns or chooses after sequencing")
            }
            ExprKind::Builtin(..) | ExprKind::Length(_) => {
                rule(self.phase < Phase::Lowered, "none of GLSL's functions is left after lowering")
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Stage;
    use crate::ir::{Function, Local, dump};
    use crate::source::Span;
    use crate::symbol::{Symbols, sym};

    #[test]
    fn a_use_after_the_end_of_a_scope_is_caught_and_shown() {
        let (mut module, mut symbols, span) = (Module::default(), Symbols::default(), Span::default());
        let local = module.locals.add(Local::new(symbols.intern("n"), TypeId::INT, span));
        let declare = StmtKind::Declare(local, Some(module.number(TypeId::INT, 7))).at(span);
        let body = vec![declare.clone(), StmtKind::Return(Some(module.local(local))).at(span)];
        let (stage, parameters) = (Stage::Fragment, Vec::new());
        let id = module.functions.add(Function {
            name: sym::MAIN,
            span,
            stage,
            parameters,
            result: TypeId::INT,
            body,
            defined: true,
        });
        assert_eq!(validate(&module, id, Phase::Lowered), Ok(()));

        module.functions[id].body[0] = StmtKind::Block(vec![declare]).at(span);
        assert_eq!(validate(&module, id, Phase::Lowered), Err("a local is used within its scope"));
        assert_eq!(dump(&module, &symbols, id), "int main()\n  block\n  body:\n    int n#0 int[7]\n  return n#0");
    }
}
