//! Records all variables in scope, each time that one line has run.
//!
//! A line has run when control leaves it: after its last statement, or by a jump. A loop that fits on the line runs it
//! once in each iteration, and the header of a longer statement has run when its test has.

use rustc_hash::FxHashSet;

use super::Pass;
use super::record::Seen;
use super::rewrite::evaluate;
use crate::Stage;
use crate::ir::{Block, ExprId, GlobalId, LocalId, Space, Stmt, StmtKind, always_leaves};
use crate::source::Span;

pub(super) fn run(pass: &mut Pass, file: &str, line: u32) {
    pass.each_body(|pass, function, body| {
        if function == pass.entry {
            return;
        }
        let (span, locals) = (pass.module.functions[function].span, pass.module.functions[function].parameters.clone());
        let mut scope = Scope { globals: globals(pass, span), pass, file, line, locals };
        let header = (scope.starts_here(span) && !scope.begins_here(body)).then(|| scope.snapshot(span));
        scope.block(body);
        body.splice(0..0, header.map(evaluate));
    });
    pass.begin_trace();
}

/// The variables at file scope that a function can see, and that can differ from pixel to pixel.
fn globals(pass: &Pass, function: Span) -> Vec<GlobalId> {
    let position = |span| pass.context.sources.root(span).start;
    let is_wanted = |&id: &GlobalId| {
        let global = &pass.module.globals[id];
        let is_earlier = position(global.variable.span) < position(function);
        let is_builtin = pass.context.symbols[global.variable.name].starts_with("gl_");
        pass.reach.globals.contains(&id)
            && match global.space {
                Space::Private => is_earlier,
                Space::Io(io) => io.stage == Stage::Fragment && if is_builtin { io.is_output } else { is_earlier },
                _ => false,
            }
    };
    pass.module.globals.ids().filter(is_wanted).collect()
}

struct Scope<'a, 'b> {
    pass: &'a mut Pass<'b>,
    file: &'a str,
    line: u32,
    globals: Vec<GlobalId>,
    /// Outermost first.
    locals: Vec<LocalId>,
}

impl Scope<'_, '_> {
    fn lines(&self, span: Span) -> std::ops::Range<u32> {
        let sources = &self.pass.context.sources;
        let is_in_file = sources.file(sources.root(span)).is_some_and(|file| file.name == self.file);
        if is_in_file { sources.lines(span) } else { 0..0 }
    }

    fn starts_here(&self, span: Span) -> bool {
        self.lines(span).next() == Some(self.line)
    }

    fn begins_here(&self, block: &Block) -> bool {
        block.first().is_some_and(|first| self.starts_here(first.span))
    }

    /// A statement that holds others must lie on the line alone, and any other need only touch it.
    fn is_here(&self, stmt: &Stmt) -> bool {
        let lines = self.lines(stmt.extent);
        lines.contains(&self.line) && (lines.len() == 1 || stmt.blocks().is_empty())
    }

    fn touches(&self, expr: ExprId) -> bool {
        self.lines(self.pass.module.span(expr)).contains(&self.line)
    }

    fn block(&mut self, block: &mut Block) {
        let outer = self.locals.len();
        let mut statements = std::mem::take(block).into_iter().peekable();
        while let Some(mut stmt) = statements.next() {
            if !self.is_here(&stmt) {
                self.around(&mut stmt, block);
                self.declare(&stmt);
                block.push(stmt);
                continue;
            }
            let (span, is_loop) = (stmt.span, matches!(stmt.kind, StmtKind::Loop(_)));
            self.within(stmt, false, block);
            if !is_loop && !always_leaves(block) && !statements.peek().is_some_and(|next| self.is_here(next)) {
                block.push(evaluate(self.snapshot(span)));
            }
        }
        self.locals.truncate(outer);
    }

    fn declare(&mut self, stmt: &Stmt) {
        if let StmtKind::Declare(local, _) = stmt.kind {
            self.locals.push(local);
        }
    }

    /// A statement that is not on the line, though its header or something inside it may be.
    fn around(&mut self, stmt: &mut Stmt, out: &mut Block) {
        let (span, outer) = (stmt.span, self.locals.len());
        let is_header = self.starts_here(span) || stmt.exprs().into_iter().any(|expr| self.touches(expr));
        match &mut stmt.kind {
            StmtKind::If(_, accept, reject) => {
                [accept, reject].into_iter().for_each(|it| self.entered(it, is_header, span))
            }
            StmtKind::Loop(it) => {
                it.init.iter().for_each(|stmt| self.declare(stmt));
                let is_tail = it.until.is_some_and(|until| self.touches(until)) && !self.starts_here(span);
                self.entered(&mut it.body, is_header && !is_tail, span);
                it.step.extend(is_tail.then(|| evaluate(self.snapshot(span))));
            }
            _ => {
                let is_switch = matches!(stmt.kind, StmtKind::Switch(..));
                out.extend((is_switch && is_header).then(|| evaluate(self.snapshot(span))));
                stmt.blocks_mut().into_iter().for_each(|inner| self.block(inner));
            }
        }
        self.locals.truncate(outer);
    }

    fn entered(&mut self, block: &mut Block, from_line: bool, span: Span) {
        let first = (from_line && !self.begins_here(block)).then(|| self.snapshot(span));
        self.block(block);
        block.splice(0..0, first.map(evaluate));
    }

    /// A statement on the line, with a snapshot at each jump and at the end of each iteration.
    fn within(&mut self, mut stmt: Stmt, is_in_switch: bool, out: &mut Block) {
        let (span, outer) = (stmt.span, self.locals.len());
        match &mut stmt.kind {
            StmtKind::Return(Some(value)) => {
                let snapshot = self.snapshot(span);
                *value = self.pass.tap(*value, |_, _| snapshot);
            }
            StmtKind::Break if is_in_switch => {}
            StmtKind::Return(None) | StmtKind::Discard | StmtKind::Break | StmtKind::Continue => {
                out.push(evaluate(self.snapshot(span)));
            }
            StmtKind::Loop(it) => {
                it.init.iter().for_each(|stmt| self.declare(stmt));
                let ends_in_loop = matches!(it.body.last(), Some(Stmt { kind: StmtKind::Loop(_), .. }));
                self.all_within(&mut it.body, false);
                if !ends_in_loop && !always_leaves(&it.body) {
                    it.body.push(evaluate(self.snapshot(span)));
                }
            }
            _ => {
                let is_in_switch = is_in_switch || matches!(stmt.kind, StmtKind::Switch(..));
                for inner in stmt.blocks_mut() {
                    self.all_within(inner, is_in_switch);
                    self.locals.truncate(outer);
                }
            }
        }
        self.locals.truncate(outer);
        self.declare(&stmt);
        out.push(stmt);
    }

    /// Leaves what the block declares in scope.
    fn all_within(&mut self, block: &mut Block, is_in_switch: bool) {
        std::mem::take(block).into_iter().for_each(|stmt| self.within(stmt, is_in_switch, block));
    }

    fn snapshot(&mut self, span: Span) -> ExprId {
        let module = &mut *self.pass.module;
        let mut values: Vec<ExprId> = self.globals.iter().map(|&global| module.global(global)).collect();
        values.extend(self.locals.iter().map(|&local| module.local(local)));
        let (pass, mut names) = (&mut *self.pass, FxHashSet::default());
        let inner_first = values.into_iter().rev().map(|value| pass.seen(value, value));
        let visible = inner_first.filter(|seen| !seen.name.is_empty() && names.insert(seen.name.clone()));
        let mut seen: Vec<Seen> = visible.filter(|seen| pass.has_values(pass.module.ty(seen.value))).collect();
        seen.reverse();
        pass.record(span, "", &seen, u32::MAX)
    }
}
