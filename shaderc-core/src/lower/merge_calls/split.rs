//! Cuts statements into the segments of a [`Machine`], at each merged call and at each branch around one.

use rustc_hash::FxHashSet;

use super::as_call;
use super::inline::inline;
use super::machine::{Label, Machine, Phase, Segment};
use super::plan::Planner;
use crate::ir::{Block, ExprId, ExprKind, FunctionId, LocalId, Loop, Stmt, StmtKind, TypeId};
use crate::lower::Pass;
use crate::lower::loops::break_unless;
use crate::operator::BinaryOp;

/// `region` is a run of statements in `function`.
pub(super) fn split(
    pass: &mut Pass,
    planner: &mut Planner,
    function: FunctionId,
    callee: FunctionId,
    region: Block,
) -> Machine {
    let span = region.first().map(|first| first.span).unwrap_or_default();
    let mut declarations = Block::new();
    let mut declare = |pass: &mut Pass, name: &str, ty| {
        let local = pass.new_variable(name, ty, span);
        declarations.push(StmtKind::Declare(local, None).at(span));
        local
    };
    let parameters = pass.module.functions[callee].parameters.clone();
    let arguments = parameters.into_iter().map(|it| declare(pass, "argument", pass.module.locals[it].ty)).collect();
    let [state, resume] = ["state", "resume"].map(|name| declare(pass, name, TypeId::INT));
    let [result, returned] = [("result", callee), ("returned", function)].map(|(name, function)| {
        let ty = pass.module.functions[function].result;
        let local = (ty != TypeId::VOID).then(|| declare(pass, name, ty))?;
        Some(pass.module.local(local))
    });
    let [state, resume] = [state, resume].map(|local| pass.module.local(local));
    let (calls, phases, after) = Default::default();
    let machine = Machine { span, callee, state, resume, arguments, result, calls, declarations, phases, after };

    let (segments, current, awaited) = Default::default();
    let labels = Label::FIRST_FREE;
    let mut splitter =
        Splitter { pass, planner, machine, segments, current, exit: None, awaited, labels, loops: 0, resumed: None };
    let exits = Exits { on_break: Label::BREAK, on_continue: Label::CONTINUE, on_return: Label::RETURN, returned };
    splitter.block(region, exits);
    splitter.finish(returned)
}

/// Where each kind of jump leads.
#[derive(Clone, Copy)]
struct Exits {
    on_break: Label,
    on_continue: Label,
    on_return: Label,
    /// Where `return` leaves its value.
    returned: Option<ExprId>,
}

/// The innermost statements around a jump that are kept whole.
#[derive(Clone, Copy, Default)]
struct Around {
    has_loop: bool,
    has_loop_or_switch: bool,
}

struct Splitter<'a, 'b, 'c> {
    pass: &'a mut Pass<'b>,
    planner: &'a mut Planner<'c>,
    machine: Machine,
    /// The finished ones that belong to no phase yet.
    segments: Vec<Segment>,
    current: Segment,
    /// Where the current segment goes on, once that is known.
    exit: Option<Label>,
    /// The labels that have been jumped to, and whose segments are yet to come.
    awaited: FxHashSet<Label>,
    labels: i32,
    /// The loops that are being split.
    loops: u32,
    /// The position in `segments` of the first one in such a loop that follows a call.
    resumed: Option<usize>,
}

impl Splitter<'_, '_, '_> {
    fn emit(&mut self, kind: StmtKind) {
        self.current.body.push(kind.at(self.machine.span));
    }

    fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(if self.loops > 0 { -self.labels } else { self.labels })
    }

    fn jump(&mut self, label: Label) -> Stmt {
        self.awaited.insert(label);
        self.machine.set_state(self.pass.module, label)
    }

    /// Ends the current segment, and begins the one at `label`.
    fn begin(&mut self, label: Label) {
        if let Some(exit) = self.exit.take() {
            let jump = self.jump(exit);
            self.current.body.push(jump);
        }
        let is_for_all = self.awaited.remove(&label) && self.awaited.is_empty() && label.0 > 0;
        let next = Segment { label: (!is_for_all).then_some(label), body: Block::new() };
        self.segments.push(std::mem::replace(&mut self.current, next));
    }

    /// Goes on at `label`, which needs a segment of its own only if control also comes there from elsewhere.
    fn join(&mut self, label: Label) {
        if *self.exit.get_or_insert(label) == label && !self.awaited.contains(&label) {
            self.exit = None;
        } else {
            self.begin(label);
        }
    }

    fn finish(mut self, returned: Option<ExprId>) -> Machine {
        let end = self.new_label();
        self.exit.get_or_insert(end);
        self.begin(end);
        let jumps = [
            (Label::BREAK, StmtKind::Break),
            (Label::CONTINUE, StmtKind::Continue),
            (Label::RETURN, StmtKind::Return(returned)),
        ];
        for (label, jump) in jumps.into_iter().filter(|(label, _)| self.awaited.contains(label)) {
            self.segments.push(Segment { label: Some(label), body: vec![jump.at(self.machine.span)] });
        }
        Machine { after: self.segments, ..self.machine }
    }

    fn block(&mut self, block: Block, exits: Exits) {
        for stmt in block {
            if self.planner.has_calls(self.pass.module, &stmt, self.machine.callee) {
                self.split(stmt, exits);
            } else {
                self.keep(stmt, exits);
            }
        }
    }

    fn split(&mut self, stmt: Stmt, exits: Exits) {
        if let Some((called, call)) = as_call(self.pass.module, &stmt) {
            let target = if let StmtKind::Declare(local, _) = stmt.kind { Some(self.share(local)) } else { None };
            if called == self.machine.callee {
                return self.call(call, target);
            }
            return self.inline(called, call, target, exits);
        }
        match stmt.kind {
            StmtKind::Block(inner) => self.block(inner, exits),
            StmtKind::If(condition, accept, reject) => self.branch(condition, accept, reject, exits),
            StmtKind::Loop(it) => self.repeat(*it, exits),
            _ => self.keep(stmt, exits),
        }
    }

    fn call(&mut self, call: ExprId, target: Option<ExprId>) {
        let arguments = self.pass.module.operands(self.pass.module.kind(call));
        let mut copied_back = Vec::from_iter(target.zip(self.machine.result));
        for (position, mut argument) in arguments.iter().copied().enumerate() {
            let variable = self.pass.module.local(self.machine.arguments[position]);
            if let ExprKind::AddressOf(place) = self.pass.module.kind(argument) {
                copied_back.push((place, variable));
                argument = place;
            }
            self.emit(StmtKind::Store(variable, argument));
        }
        self.machine.calls.push(arguments);

        let resume = self.new_label();
        let label = resume.expr(self.pass.module);
        self.emit(StmtKind::Store(self.machine.resume, label));
        self.current.body.push(self.machine.set_state(self.pass.module, Label::CALL));
        self.awaited.insert(resume);
        self.begin(resume);
        if self.loops == 0 {
            self.machine.phases.push(Phase { before: std::mem::take(&mut self.segments), repeated: Vec::new() });
        } else {
            self.resumed.get_or_insert(self.segments.len());
        }
        copied_back.into_iter().for_each(|(place, value)| self.emit(StmtKind::Store(place, value)));
    }

    fn inline(&mut self, function: FunctionId, call: ExprId, target: Option<ExprId>, exits: Exits) {
        // A value that is not wanted may still have effects.
        let result = self.pass.module.ty(call);
        let returned = target.or_else(|| {
            let unused = (result != TypeId::VOID).then(|| self.pass.new_variable("unused", result, self.machine.span));
            unused.map(|local| self.share(local))
        });
        let body = self.planner.original(function).unwrap_or_default();
        let (parameters, body) = inline(self.pass.module, function, call, &body);
        for (parameter, argument) in parameters {
            let assignment = self.hoist(StmtKind::Declare(parameter, Some(argument)).at(self.machine.span));
            self.current.body.extend(assignment);
            // As a `let`, a constant argument would make WGSL refuse what GLSL leaves to run time.
            self.pass.module.locals[parameter].written = true;
        }
        let on_return = self.new_label();
        self.block(body, Exits { on_return, returned, ..exits });
        self.join(on_return);
    }

    fn branch(&mut self, condition: ExprId, accept: Block, reject: Block, exits: Exits) {
        let end = self.new_label();
        let arms = [accept, reject].map(|arm| (if arm.is_empty() { end } else { self.new_label() }, arm));
        let [to_accept, to_reject] = [arms[0].0, arms[1].0].map(|label| vec![self.jump(label)]);
        self.emit(StmtKind::If(condition, to_accept, to_reject));
        for (label, arm) in arms.into_iter().filter(|(label, _)| *label != end) {
            self.begin(label);
            self.block(arm, exits);
            self.exit.get_or_insert(end);
        }
        self.begin(end);
    }

    fn repeat(&mut self, it: Loop, exits: Exits) {
        self.block(it.init, exits);
        let on_break = self.new_label();
        self.loops += 1;
        let (head, on_continue) = (self.new_label(), self.new_label());
        self.exit = Some(head);
        self.begin(head);
        let before = (self.loops == 1).then(|| std::mem::take(&mut self.segments));

        let exits = Exits { on_break, on_continue, ..exits };
        if let Some(condition) = it.condition {
            let test = break_unless(self.pass.module, condition);
            self.keep(test, exits);
        }
        self.block(it.body, exits);
        self.join(on_continue);
        self.block(it.step, exits);
        if let Some(until) = it.until {
            let span = self.machine.span;
            self.keep(StmtKind::If(until, vec![StmtKind::Break.at(span)], Block::new()).at(span), exits);
        }
        self.current.body.push(self.machine.set_state(self.pass.module, head));
        self.loops -= 1;
        self.begin(on_break);

        if let Some(before) = before {
            // With the segment after the call first, one round of the machine's loop is one whole iteration.
            let mut repeated = std::mem::take(&mut self.segments);
            repeated.rotate_left(self.resumed.take().unwrap_or(0));
            self.machine.phases.push(Phase { before, repeated });
        }
    }

    /// Adds a statement that has no merged call to the current segment, and ends that if the statement may jump.
    fn keep(&mut self, stmt: Stmt, exits: Exits) {
        if let Some(label) = exit_of(&stmt, exits, Around::default()) {
            self.current.body.extend(returned_value(&stmt, exits));
            self.exit = Some(label);
        } else if stmt.jumps_out() {
            let next = self.new_label();
            let jump = self.jump(next);
            self.current.body.push(jump);
            let redirected = self.redirect(vec![stmt], exits, next, Around::default()).0;
            self.current.body.extend(redirected);
            self.begin(next);
        } else {
            let stmt = self.hoist(stmt);
            self.current.body.extend(stmt);
        }
    }

    /// Makes the jumps out of `block` set the state, which is `next` until then, and skip the rest of the block.
    /// Also tells whether there was such a jump.
    fn redirect(&mut self, block: Block, exits: Exits, next: Label, around: Around) -> (Block, bool) {
        let (span, mut runs, mut jumps) = (self.machine.span, Vec::new(), false);
        let mut run = Block::new();
        for mut stmt in block {
            if let Some(label) = exit_of(&stmt, exits, around) {
                run.extend(returned_value(&stmt, exits));
                run.push(self.jump(label));
                run.extend(around.has_loop_or_switch.then(|| StmtKind::Break.at(span)));
                jumps = true;
                break;
            }
            let is_loop = matches!(stmt.kind, StmtKind::Loop(_));
            let catches_break = is_loop || matches!(stmt.kind, StmtKind::Switch(..));
            let inside = Around {
                has_loop: around.has_loop || is_loop,
                has_loop_or_switch: around.has_loop_or_switch || catches_break,
            };
            let mut may_jump = false;
            for inner in stmt.blocks_mut() {
                let (redirected, jumps) = self.redirect(std::mem::take(inner), exits, next, inside);
                (*inner, may_jump) = (redirected, may_jump || jumps);
            }
            run.push(stmt);
            jumps |= may_jump;
            if may_jump && !around.has_loop_or_switch {
                runs.push(std::mem::take(&mut run));
            } else if may_jump && catches_break {
                let has_jumped = self.machine.compare_state(self.pass.module, BinaryOp::NotEqual, next);
                run.push(StmtKind::If(has_jumped, vec![StmtKind::Break.at(span)], Block::new()).at(span));
            }
        }
        let mut runs = runs.into_iter().chain([run]);
        let mut all = runs.next().unwrap_or_default();
        for run in runs.filter(|run| !run.is_empty()) {
            let run = run.into_iter().filter_map(|stmt| self.hoist(stmt)).collect();
            all.push(self.machine.only_at(self.pass.module, next, run));
        }
        (all, jumps)
    }

    /// Moves a declaration in front of the machine, where all segments see it. Gives what is left of `stmt`.
    fn hoist(&mut self, stmt: Stmt) -> Option<Stmt> {
        self.pass.hoist_declaration(stmt, &mut self.machine.declarations)
    }

    /// Declares `local` in front of the machine.
    fn share(&mut self, local: LocalId) -> ExprId {
        self.pass.module.locals[local].written = true;
        self.machine.declarations.push(StmtKind::Declare(local, None).at(self.machine.span));
        self.pass.module.local(local)
    }
}

/// Where `stmt` leads, if it is a jump that nothing `around` it catches.
fn exit_of(stmt: &Stmt, exits: Exits, around: Around) -> Option<Label> {
    match stmt.kind {
        StmtKind::Break if !around.has_loop_or_switch => Some(exits.on_break),
        StmtKind::Continue if !around.has_loop => Some(exits.on_continue),
        StmtKind::Return(_) => Some(exits.on_return),
        _ => None,
    }
}

/// The store of the value that `stmt` returns.
fn returned_value(stmt: &Stmt, exits: Exits) -> Option<Stmt> {
    let StmtKind::Return(Some(value)) = stmt.kind else { return None };
    exits.returned.map(|place| StmtKind::Store(place, value).at(stmt.span))
}
