//! Turns the expressions that WGSL has only as statements into statements, keeping the order of evaluation.
//!
//! Each expression becomes some statements and a value to be read after them. When a later operand's statements
//! would overtake an earlier operand's value, that value is saved first.

mod assign;
mod call;
mod choice;

use super::Pass;
use super::images::storage_image;
use crate::ir::{Block, ExprId, ExprKind, FunctionId, Loop, Operands, Space, Stmt, StmtKind, always_leaves};
use crate::operator::BinaryOp;
use crate::reflect::BlockKind;
use crate::source::Span;

/// Deeper expressions are cut into pieces, since WGSL compilers limit nesting.
const DEEPEST: u32 = 32;

/// Each call of a function that `stands_alone` gets a statement of its own.
pub(super) fn run(pass: &mut Pass, has_effects: &[bool], stands_alone: &dyn Fn(FunctionId) -> bool) {
    pass.each_body(|pass, _, body| {
        let mut sequencer = Sequencer {
            pass,
            has_effects,
            stands_alone,
            out: Block::new(),
            effects: 0,
            depth: 0,
            span: Span::default(),
        };
        *body = sequencer.block(std::mem::take(body));
    });
}

struct Sequencer<'a, 'b> {
    pass: &'a mut Pass<'b>,
    has_effects: &'a [bool],
    stands_alone: &'a dyn Fn(FunctionId) -> bool,
    /// The block being written.
    out: Block,
    /// Counts what has been met that can change a variable.
    effects: u32,
    depth: u32,
    /// Of the statement being taken apart.
    span: Span,
}

/// An operand's value, and the state of things around its evaluation.
struct Operand {
    value: ExprId,
    effects_before: u32,
    statements_after: usize,
}

impl Sequencer<'_, '_> {
    fn emit(&mut self, kind: StmtKind) {
        self.out.push(kind.at(self.span));
    }

    /// The statements that `write` emits, and its result.
    fn collect<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let (outer, span) = (std::mem::take(&mut self.out), self.span);
        let result = write(self);
        self.span = span;
        (std::mem::replace(&mut self.out, outer), result)
    }

    /// Also drops what can never run.
    fn block(&mut self, block: Block) -> Block {
        let write = |this: &mut Self| {
            this.out.reserve(block.len());
            for stmt in block {
                if always_leaves(&this.out) {
                    break;
                }
                this.statement(stmt);
            }
        };
        self.collect(write).0
    }

    fn statement(&mut self, Stmt { kind, span, .. }: Stmt) {
        self.span = span;
        let kind = match kind {
            StmtKind::Declare(local, Some(value)) if self.branches(value) => {
                self.pass.module.locals[local].written = true;
                self.emit(StmtKind::Declare(local, None));
                let target = self.pass.module.local(local);
                return self.deliver(value, &|value| StmtKind::Store(target, value));
            }
            StmtKind::Declare(local, Some(value)) => StmtKind::Declare(local, Some(self.value(value))),
            StmtKind::Return(Some(value)) => return self.deliver(value, &|value| StmtKind::Return(Some(value))),
            StmtKind::Evaluate(value) => return self.effect(value),
            StmtKind::Block(inner) => StmtKind::Block(self.block(inner)),
            StmtKind::If(condition, accept, reject) => {
                StmtKind::If(self.value(condition), self.block(accept), self.block(reject))
            }
            StmtKind::Loop(it) => StmtKind::Loop(Box::new(self.repeat(*it))),
            StmtKind::Switch(selector, mut cases) => {
                let selector = self.value(selector);
                cases.iter_mut().for_each(|case| case.body = self.block(std::mem::take(&mut case.body)));
                StmtKind::Switch(selector, cases)
            }
            other => other,
        };
        self.emit(kind);
    }

    fn repeat(&mut self, it: Loop) -> Loop {
        let init = self.block(it.init);
        let (mut body, mut condition) = self.collect(|this| it.condition.map(|test| this.value(test)));
        if let Some(test) = condition.take_if(|_| !body.is_empty()) {
            body.push(super::loops::break_unless(self.pass.module, test));
        }
        body.extend(self.block(it.body));
        let mut step = self.block(it.step);
        let (before_test, until) = self.collect(|this| it.until.map(|test| this.value(test)));
        step.extend(before_test);
        Loop { init, condition, body, step, until, most_iterations: it.most_iterations }
    }

    /// Emits what `id` does, where its value is not wanted.
    fn effect(&mut self, id: ExprId) {
        match self.pass.module.kind(id) {
            ExprKind::Assign(op, target, value) => drop(self.assign(op, target, value, false)),
            ExprKind::PostStep(op, target) => drop(self.post_step(op, target, false)),
            ExprKind::Conditional(condition, accept, reject) => self.effect_if(condition, Some(accept), Some(reject)),
            ExprKind::Binary(op, left, right) if op.short_circuits() => {
                let runs_if = |value| (value == (op == BinaryOp::And)).then_some(right);
                self.effect_if(left, runs_if(true), runs_if(false));
            }
            kind if self.acts(kind) => drop(self.call(id, false)),
            kind => self.pass.module.operands(kind).into_iter().for_each(|operand| self.effect(operand)),
        }
    }

    /// Emits what must happen first, and returns an expression that WGSL can evaluate after it.
    fn value(&mut self, id: ExprId) -> ExprId {
        let kind = self.pass.module.kind(id);
        if matches!(kind, ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Global(_)) {
            return id;
        }
        self.depth += 1;
        let value = match kind {
            ExprKind::Member(..) | ExprKind::Index(..) | ExprKind::Swizzle(..) => self.read(id),
            ExprKind::Length(array) => {
                let array = self.read(array);
                self.pass.module.with_operands(id, &[array])
            }
            ExprKind::Assign(op, target, value) => self.assign(op, target, value, true),
            ExprKind::PostStep(op, target) => self.post_step(op, target, true),
            ExprKind::Conditional(..) => self.conditional(id),
            ExprKind::Binary(op, left, right) if op.short_circuits() => self.short_circuit(id, op, left, right),
            ExprKind::Comma(left, right) => {
                self.effect(left);
                self.value(right)
            }
            _ if self.acts(kind) => self.call(id, true),
            _ => {
                let mut operands = self.values(&self.pass.module.operands(kind));
                // `imageLoad` will use its coordinate twice.
                if let [image, coordinate] = &mut operands[..]
                    && matches!(kind, ExprKind::Builtin(..))
                    && storage_image(self.pass.module, self.pass.module.ty(*image)).is_some()
                {
                    *coordinate = self.save(*coordinate);
                }
                self.pass.module.with_operands(id, &operands)
            }
        };
        let is_deep =
            self.depth.is_multiple_of(DEEPEST) && self.pass.module.types.facts(self.pass.module.ty(id)).opaques == 0;
        self.depth -= 1;
        let stands_alone = matches!(kind, ExprKind::Call(callee, _) if (self.stands_alone)(callee));
        if is_deep || stands_alone { self.save(value) } else { value }
    }

    fn operand(&mut self, evaluate: impl FnOnce(&mut Self) -> ExprId) -> Operand {
        let effects_before = self.effects;
        let value = evaluate(self);
        Operand { value, effects_before, statements_after: self.out.len() }
    }

    /// Evaluates `ids` in order.
    fn values(&mut self, ids: &[ExprId]) -> Operands {
        let mut operands = smallvec::SmallVec::<[_; 4]>::new();
        ids.iter().for_each(|&id| operands.push(self.operand(|this| this.value(id))));
        self.settle(&operands)
    }

    /// The operands' values, with each one saved that the statements after it could change or overtake.
    fn settle(&mut self, operands: &[Operand]) -> Operands {
        let mut values = Operands::new();
        operands.iter().for_each(|operand| values.push(operand.value));
        for (operand, value) in operands.iter().zip(&mut values).rev() {
            if operand.statements_after < self.out.len() && operand.effects_before != self.effects {
                let end = self.out.len();
                *value = self.save(operand.value);
                let added = self.out.len() - end;
                self.out[operand.statements_after..].rotate_right(added);
            }
        }
        values
    }

    /// A name for what `value` is now.
    fn save(&mut self, value: ExprId) -> ExprId {
        if self.is_fixed(value) {
            return value;
        }
        let local = self.pass.new_local("temp", self.pass.module.ty(value), self.pass.module.span(value));
        self.emit(StmtKind::Declare(local, Some(value)));
        self.pass.module.local(local)
    }

    /// Whether `id` gives the same whenever it is read, at no cost.
    fn is_fixed(&self, id: ExprId) -> bool {
        let module = &*self.pass.module;
        match module.kind(id) {
            _ if module.types.facts(module.ty(id)).opaques > 0 => true,
            ExprKind::Constant(_) | ExprKind::AddressOf(_) => true,
            ExprKind::Local(local) => !module.locals[local].written,
            ExprKind::Global(global) => match module.globals[global].space {
                Space::Workgroup => false,
                Space::Buffer(buffer) => buffer.kind == BlockKind::Uniform,
                _ => !module.globals[global].written,
            },
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => self.is_fixed(base),
            _ => false,
        }
    }

    /// Whether `id` has no effects and is small enough to be evaluated twice, or when it is not needed.
    fn is_cheap(&self, id: ExprId) -> bool {
        const OPERATIONS: u32 = 3;
        self.fits(id, &mut { OPERATIONS })
    }

    fn fits(&self, id: ExprId, budget: &mut u32) -> bool {
        let (module, kind) = (&*self.pass.module, self.pass.module.kind(id));
        match kind {
            ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Member(..) => {}
            ExprKind::Index(_, index) if module.constant(index).is_some() => {}
            ExprKind::Swizzle(base, _) if !matches!(module.kind(base), ExprKind::Swizzle(..)) => {}
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Construct(_) if *budget > 0 => *budget -= 1,
            _ => return false,
        }
        module.operands(kind).into_iter().all(|operand| self.fits(operand, budget))
    }
}
