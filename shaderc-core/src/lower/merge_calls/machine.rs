//! The state machine that runs segments of code around one shared call.
//!
//! ```text
//! for (var phase = 0; phase < PHASES; phase++) {
//!     the segments that lead up to this phase's call or loop
//!     loop {
//!         if state == CALL { result = callee(arguments); state = resume; }
//!         the segments of this phase's loop
//!         continuing { break if state >= 0; }
//!     }
//! }
//! the segments after the last call
//! ```
//!
//! Each invocation's `state` names the segment that it runs next, and it skips all others. There is a phase for each
//! call, or for each outermost loop with calls, in the order of the source. All invocations go through the phases
//! together, so they meet again wherever they did before. That keeps derivatives right, and costly code from running
//! more often than it did.
//!
//! The inner loop repeats only while the source's own loop does, so it ends if that one does.

use crate::ir::{Block, ExprId, ExprKind, FunctionId, LocalId, Loop, Module, Operands, Stmt, StmtKind, TypeId};
use crate::lower::Pass;
use crate::lower::opaque_zero::OpaqueZero;
use crate::operator::BinaryOp;
use crate::source::Span;

/// A value of `state`. It is negative for the segments of a loop.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Label(pub i32);

impl Label {
    /// The invocation waits for the shared call.
    pub(super) const CALL: Self = Self(-1);
    /// The invocation leaves the merged statements by one of these jumps.
    pub(super) const BREAK: Self = Self(1);
    pub(super) const CONTINUE: Self = Self(2);
    pub(super) const RETURN: Self = Self(3);
    /// The least number that is free for segments.
    pub(super) const FIRST_FREE: i32 = 4;

    pub(super) fn expr(self, module: &mut Module) -> ExprId {
        module.literal(TypeId::INT, &[self.0.cast_unsigned()])
    }
}

/// Statements that run from first to last, and then set `state`.
#[derive(Default)]
pub(super) struct Segment {
    /// `None` if every invocation runs it.
    pub label: Option<Label>,
    pub body: Block,
}

pub(super) struct Phase {
    pub before: Vec<Segment>,
    pub repeated: Vec<Segment>,
}

pub(super) struct Machine {
    pub span: Span,
    pub callee: FunctionId,
    pub state: ExprId,
    /// The label to go on at after the call.
    pub resume: ExprId,
    pub arguments: Vec<LocalId>,
    pub result: Option<ExprId>,
    /// The arguments of each merged call, as they were written.
    pub calls: Vec<Operands>,
    /// Of the variables that segments share.
    pub declarations: Block,
    pub phases: Vec<Phase>,
    pub after: Vec<Segment>,
}

impl Machine {
    /// The number of phases is hidden, or the driver would unroll them and copy the call again.
    pub(super) fn build(mut self, pass: &mut Pass, zero: OpaqueZero) -> Block {
        let (span, count) = (self.span, self.phases.len() as u32);
        let (phase, mut phases) = pass.counting_loop("phase", count, span);
        let count = pass.module.number(TypeId::INT, count);
        let (bound, module) = (zero.add_to(pass, count), &mut *pass.module);
        phases.condition = Some(module.binary(BinaryOp::Less, phase, bound, TypeId::BOOL));
        // With its bound hidden, the loop must not be weighed as an unrolled one.
        phases.most_iterations = None;

        let mut call = self.call(module);
        let is_conditional = |phase: &Phase| phase.before.last().is_some_and(|last| last.label.is_some());
        let repeats = self.phases.iter().any(|phase| !phase.repeated.is_empty());
        if repeats || self.phases.iter().any(is_conditional) {
            call = vec![self.only_at(module, Label::CALL, call)];
        }
        let (mut before, mut repeated) = (Vec::new(), Vec::new());
        for (number, it) in (0..).zip(std::mem::take(&mut self.phases)) {
            before.push((number, self.segments(module, it.before)));
            repeated.extend((!it.repeated.is_empty()).then(|| (number, self.segments(module, it.repeated))));
        }
        phases.body = self.dispatch(module, phase, before);
        if repeats {
            // Only the invocations that are in the loop of this phase have one of its labels.
            call.extend(self.dispatch(module, phase, repeated));
            let least = module.number(TypeId::INT, 0);
            let until = Some(module.binary(BinaryOp::GreaterEqual, self.state, least, TypeId::BOOL));
            call = vec![StmtKind::Loop(Box::new(Loop { body: call, until, ..Loop::default() })).at(span)];
        }
        phases.body.extend(call);

        let (mut all, after) = (std::mem::take(&mut self.declarations), std::mem::take(&mut self.after));
        all.push(StmtKind::Loop(Box::new(phases)).at(span));
        all.extend(self.segments(module, after));
        all
    }

    pub(super) fn set_state(&self, module: &mut Module, label: Label) -> Stmt {
        StmtKind::Store(self.state, label.expr(module)).at(self.span)
    }

    pub(super) fn compare_state(&self, module: &mut Module, op: BinaryOp, label: Label) -> ExprId {
        let label = label.expr(module);
        module.binary(op, self.state, label, TypeId::BOOL)
    }

    pub(super) fn only_at(&self, module: &mut Module, label: Label, body: Block) -> Stmt {
        StmtKind::If(self.compare_state(module, BinaryOp::Equal, label), body, Block::new()).at(self.span)
    }

    fn call(&self, module: &mut Module) -> Block {
        let arguments: Operands = (0..self.arguments.len()).map(|position| self.argument(module, position)).collect();
        let call = ExprKind::Call(self.callee, module.add_list(&arguments));
        let call = module.add(call, module.functions[self.callee].result, self.span);
        let call = self.result.map_or(StmtKind::Evaluate(call), |result| StmtKind::Store(result, call));
        vec![call.at(self.span), StmtKind::Store(self.state, self.resume).at(self.span)]
    }

    /// A constant that all calls pass stays one, so that the driver can still fold it.
    fn argument(&self, module: &mut Module, position: usize) -> ExprId {
        let mut constants = self.calls.iter().map(|arguments| module.constant_words(arguments[position]));
        if let Some(Some(first)) = constants.next()
            && constants.all(|other| other == Some(first))
        {
            let (ty, words) = (module.ty(self.calls[0][position]), first.to_vec());
            if ty.value().is_some() {
                return module.literal(ty, &words);
            }
        }
        let variable = module.local(self.arguments[position]);
        if module.locals[module.functions[self.callee].parameters[position]].is_pointer() {
            return module.add(ExprKind::AddressOf(variable), module.ty(variable), self.span);
        }
        variable
    }

    fn segments(&self, module: &mut Module, segments: Vec<Segment>) -> Block {
        let mut block = Block::new();
        for Segment { label, body } in segments.into_iter().filter(|segment| !segment.body.is_empty()) {
            match label {
                Some(label) => block.push(self.only_at(module, label, body)),
                None => block.extend(body),
            }
        }
        block
    }

    /// Chooses among the blocks of some phases by bisection, which keeps the nesting shallow.
    fn dispatch(&self, module: &mut Module, phase: ExprId, mut blocks: Vec<(u32, Block)>) -> Block {
        if blocks.len() < 2 {
            return blocks.pop().map(|(_, only)| only).unwrap_or_default();
        }
        let later = blocks.split_off(blocks.len() / 2);
        let middle = module.number(TypeId::INT, later[0].0);
        let is_earlier = module.binary(BinaryOp::Less, phase, middle, TypeId::BOOL);
        let [earlier, later] = [blocks, later].map(|half| self.dispatch(module, phase, half));
        vec![StmtKind::If(is_earlier, earlier, later).at(self.span)]
    }
}
