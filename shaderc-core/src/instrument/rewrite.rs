//! What instruments build their code from.

use super::Pass;
use crate::ir::{Builtin, ExprId, ExprKind, Local, Mode, Operands, Space, Stmt, StmtKind, TypeId};
use crate::operator::BinaryOp;
use crate::source::Span;

impl Pass<'_> {
    /// A call of the runtime.
    pub(super) fn call(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let function = self.library.functions[&self.context.symbols.intern(name)];
        let kind = ExprKind::Call(function, self.module.add_list(arguments));
        self.module.add(kind, self.module.functions[function].result, Span::default())
    }

    pub(super) fn uint(&mut self, value: usize) -> ExprId {
        self.module.number(TypeId::UINT, value as u32)
    }

    /// Before anything else that the stage does.
    pub(super) fn at_start(&mut self, expr: ExprId) {
        self.module.functions[self.entry].body.insert(0, evaluate(expr));
    }

    /// After `main` has returned.
    pub(super) fn at_end(&mut self, expr: ExprId) {
        self.module.functions[self.entry].body.push(evaluate(expr));
    }

    /// `first, last`
    pub(super) fn then(&mut self, first: ExprId, last: ExprId) -> ExprId {
        self.module.add(ExprKind::Comma(first, last), self.module.ty(last), self.module.span(last))
    }

    pub(super) fn and(&mut self, first: ExprId, second: ExprId) -> ExprId {
        self.module.binary(BinaryOp::And, first, second, TypeId::BOOL)
    }

    /// An expression that computes `value` and keeps it, and one that reads what was kept.
    pub(super) fn keep(&mut self, value: ExprId) -> [ExprId; 2] {
        let (ty, span) = (self.module.ty(value), self.module.span(value));
        let local = self
            .module
            .locals
            .add(Local { written: true, ..Local::new(self.context.symbols.intern("seen"), ty, span) });
        self.temporaries.push(StmtKind::Declare(local, None).at(Span::default()));
        let kept = self.module.local(local);
        [self.module.add(ExprKind::Assign(None, kept, value), ty, span), kept]
    }

    /// An expression that gives `value`, after running what `look` makes of it.
    pub(super) fn tap(&mut self, value: ExprId, look: impl FnOnce(&mut Self, ExprId) -> ExprId) -> ExprId {
        if self.module.ty(value) == TypeId::VOID {
            let looked = look(self, value);
            return self.module.add(ExprKind::Comma(value, looked), TypeId::VOID, self.module.span(value));
        }
        let [computed, kept] = self.keep(value);
        let looked = look(self, kept);
        let done = self.then(computed, looked);
        self.then(done, kept)
    }

    /// Rewrites every value that `id` computes, inner ones first. `change` is given each as it was and as it is now.
    /// Of a place that is written, only the indices are values.
    pub(super) fn map(&mut self, id: ExprId, change: &mut impl FnMut(&mut Self, ExprId, ExprId) -> ExprId) -> ExprId {
        let kind = self.module.kind(id);
        let mut operands = self.module.operands(kind);
        for (position, operand) in operands.iter_mut().enumerate() {
            *operand = match self.module.mode(kind, position) {
                Mode::In if self.must_be_constant(kind, *operand) => *operand,
                Mode::In => self.map(*operand, change),
                _ => self.map_place(*operand, change),
            };
        }
        let new = self.module.with_operands(id, &operands);
        change(self, id, new)
    }

    fn map_place(&mut self, place: ExprId, change: &mut impl FnMut(&mut Self, ExprId, ExprId) -> ExprId) -> ExprId {
        let mut operands = self.module.operands(self.module.kind(place));
        for (position, operand) in operands.iter_mut().enumerate() {
            *operand = if position == 0 { self.map_place(*operand, change) } else { self.map(*operand, change) };
        }
        self.module.with_operands(place, &operands)
    }

    /// WGSL wants a constant for a texture's offset or component.
    fn must_be_constant(&self, parent: ExprKind, operand: ExprId) -> bool {
        matches!(parent, ExprKind::Builtin(Builtin::Texture(_), _)) && self.module.constant(operand).is_some()
    }

    /// Whether reading the place once more does nothing else, and gives what this invocation put there.
    pub(super) fn can_read_again(&self, place: ExprId) -> bool {
        let (module, mut is_plain) = (&*self.module, true);
        module.visit(place, &mut |id| {
            is_plain &= match module.kind(id) {
                ExprKind::Global(global) => {
                    !module.globals[global].written || !matches!(module.globals[global].space, Space::Buffer(_))
                }
                ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::Assign(..) | ExprKind::PostStep(..) => false,
                _ => true,
            }
        });
        is_plain
    }

    /// The places that `id` itself writes, and that can be read afterwards.
    pub(super) fn written_places(&self, id: ExprId) -> Operands {
        let kind = self.module.kind(id);
        let operands = self.module.operands(kind).into_iter().enumerate();
        let is_written =
            |&(position, place): &_| self.module.mode(kind, position).writes() && self.can_read_again(place);
        operands.filter(is_written).map(|(_, place)| place).collect()
    }
}

pub(super) fn evaluate(expr: ExprId) -> Stmt {
    StmtKind::Evaluate(expr).at(Span::default())
}
