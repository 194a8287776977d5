//! Prints statements.

use super::Printer;
use crate::ir::{Block, Case, ExprId, ExprKind, LocalId, Loop, Stmt, StmtKind, TypeId};
use crate::limits;
use crate::operator::BinaryOp;

impl Printer<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        if block.is_empty() && self.depth < limits::WGSL_NESTING {
            return self.out += "{}";
        }
        self.braced(|printer| printer.statements(block));
    }

    fn braced(&mut self, print: impl FnOnce(&mut Self)) {
        if self.depth == limits::WGSL_NESTING {
            self.too_deep = self.too_deep.or(self.map.last().map(|entry| entry.1));
            return;
        }
        self.out.push('{');
        self.depth += 1;
        print(self);
        self.depth -= 1;
        self.new_line();
        self.out.push('}');
    }

    fn new_line(&mut self) {
        self.out.push('\n');
        (0..self.depth).for_each(|_| self.out += "    ");
    }

    fn statements(&mut self, block: &Block) {
        for stmt in block {
            self.new_line();
            self.statement(stmt);
            self.out.extend((!stmt.has_blocks()).then_some(';'));
        }
    }

    /// Without its `;`.
    fn statement(&mut self, stmt: &Stmt) {
        self.mark(stmt.span);
        match &stmt.kind {
            StmtKind::Declare(local, value) => self.declaration(*local, *value),
            StmtKind::Evaluate(call) => {
                let must_be_used =
                    matches!(self.module.kind(*call), ExprKind::Native(..)) && self.module.ty(*call) != TypeId::VOID;
                self.prefixed(if must_be_used { "_ = " } else { "" }, *call);
            }
            StmtKind::Store(target, value) => self.store(*target, *value),
            StmtKind::Block(inner) => self.block(inner),
            StmtKind::If(condition, accept, reject) => self.branch(*condition, accept, reject),
            StmtKind::Loop(it) if it.is_for() => self.for_loop(it),
            StmtKind::Loop(it) => self.continuing_loop(it),
            StmtKind::Switch(selector, cases) => {
                self.prefixed("switch ", *selector);
                self.out.push(' ');
                self.braced(|printer| cases.iter().for_each(|case| printer.case(case, printer.module.ty(*selector))));
            }
            StmtKind::Break => self.out += "break",
            StmtKind::Continue => self.out += "continue",
            StmtKind::Discard => self.out += "discard",
            StmtKind::Return(None) => self.out += "return",
            StmtKind::Return(Some(value)) => self.prefixed("return ", *value),
        }
    }

    fn prefixed(&mut self, prefix: &str, value: ExprId) {
        self.out += prefix;
        self.expr(value);
    }

    fn declaration(&mut self, id: LocalId, value: Option<ExprId>) {
        let local = &self.module.locals[id];
        self.out += if local.written { "var " } else { "let " };
        self.name(self.names.local(id));
        match value {
            Some(value) => self.prefixed(" = ", value),
            None => {
                self.out += ": ";
                self.ty(local.ty);
            }
        }
    }

    fn store(&mut self, target: ExprId, value: ExprId) {
        let is_step =
            |op, by| matches!(op, BinaryOp::Add | BinaryOp::Subtract) && self.module.constant_integer(by) == Some(1);
        match self.module.kind(value) {
            ExprKind::Binary(op, left, by)
                if self.module.is_same(left, target) && is_step(op, by) && self.module.ty(target).is_scalar() =>
            {
                self.base(target);
                write!(self, "{0}{0}", op.text());
            }
            ExprKind::Binary(op, left, right)
                if self.module.is_same(left, target) && (op.is_arithmetic() || op.is_bitwise() || op.is_shift()) =>
            {
                self.expr(target);
                [" ", op.text(), "= "].into_iter().for_each(|part| self.out += part);
                self.expr(right);
            }
            _ => {
                self.expr(target);
                self.prefixed(" = ", value);
            }
        }
    }

    fn branch(&mut self, condition: ExprId, accept: &Block, reject: &Block) {
        self.prefixed("if ", condition);
        self.out.push(' ');
        self.block(accept);
        self.out += if reject.is_empty() { "" } else { " else " };
        match &reject[..] {
            [] => {}
            [only @ Stmt { kind: StmtKind::If(..), .. }] => self.statement(only),
            _ => self.block(reject),
        }
    }

    fn for_loop(&mut self, it: &Loop) {
        match (&it.init[..], it.condition, &it.step[..]) {
            ([], None, []) => self.out += "loop",
            ([], Some(condition), []) => self.prefixed("while ", condition),
            (init, condition, step) => {
                self.out += "for (";
                init.iter().for_each(|stmt| self.statement(stmt));
                self.out.push(';');
                condition.into_iter().for_each(|condition| self.prefixed(" ", condition));
                self.out += if step.is_empty() { ";" } else { "; " };
                step.iter().for_each(|stmt| self.statement(stmt));
                self.out.push(')');
            }
        }
        self.out.push(' ');
        self.block(&it.body);
    }

    fn continuing_loop(&mut self, it: &Loop) {
        self.out += "loop ";
        self.braced(|printer| {
            printer.statements(&it.body);
            printer.new_line();
            printer.out += "continuing ";
            printer.braced(|printer| {
                printer.statements(&it.step);
                if let Some(until) = it.until {
                    printer.new_line();
                    printer.prefixed("break if ", until);
                    printer.out.push(';');
                }
            });
        });
    }

    fn case(&mut self, case: &Case, ty: TypeId) {
        self.new_line();
        self.out += if case.labels == [None] { "" } else { "case " };
        self.separated(&case.labels, |printer, label| match *label {
            Some(bits) => printer.scalar(ty, bits),
            None => printer.out += "default",
        });
        self.out += ": ";
        self.block(&case.body);
    }
}
