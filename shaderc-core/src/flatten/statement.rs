//! Statements.

use super::Printer;
use super::expression::{ASSIGNMENT, SEQUENCE, UNARY, literal};
use crate::ir::{Block, Case, ExprId, ExprKind, LocalId, Loop, Stmt, StmtKind};
use crate::operator::UnaryOp;
use crate::reflect::Scalar;

impl Printer<'_> {
    pub(super) fn variable(&self, local: LocalId) -> String {
        format!("{} {}", self.type_name(self.module.locals[local].ty), &self.symbols[self.names.local(local)])
    }

    pub(super) fn braced(&mut self, head: &str, body: &[Stmt]) {
        self.line(format!("{head}{{"));
        self.indented(body);
        self.line("}");
    }

    fn indented(&mut self, body: &[Stmt]) {
        self.depth += 1;
        body.iter().for_each(|stmt| self.statement(stmt));
        self.depth -= 1;
    }

    /// Without its semicolon. `None` for a statement that holds others.
    fn simple(&self, stmt: &Stmt) -> Option<String> {
        Some(match stmt.kind {
            StmtKind::Declare(local, value) => {
                let (ty, constant) = (self.module.locals[local].ty, self.module.locals[local].value);
                match (constant, value) {
                    (Some(it), _) => {
                        format!("const {} = {}", self.variable(local), self.constant(self.module.words(it, ty), ty))
                    }
                    (None, Some(value)) => format!("{} = {}", self.variable(local), self.expr(value, ASSIGNMENT)),
                    (None, None) => self.variable(local),
                }
            }
            StmtKind::Evaluate(value) => self.expr(value, SEQUENCE),
            StmtKind::Break => "break".into(),
            StmtKind::Continue => "continue".into(),
            StmtKind::Discard => match &self.surroundings.discard_flag {
                Some(flag) => format!("{flag} = true"),
                None => "discard".into(),
            },
            StmtKind::Return(None) => "return".into(),
            StmtKind::Return(Some(value)) => format!("return {}", self.expr(value, SEQUENCE)),
            _ => return None,
        })
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Block(body) => self.braced("", body),
            StmtKind::If(condition, accept, reject) => self.branches(*condition, accept, reject),
            StmtKind::Loop(it) => self.repetition(it),
            StmtKind::Switch(selector, cases) => self.switch(*selector, cases),
            _ => self.line(self.simple(stmt).unwrap_or_default() + ";"),
        }
    }

    fn branches<'a>(&mut self, mut condition: ExprId, mut accept: &'a Block, mut reject: &'a Block) {
        let mut lead = "";
        loop {
            self.line(format!("{lead}if ({}) {{", self.expr(condition, SEQUENCE)));
            self.indented(accept);
            match &reject[..] {
                [] => return self.line("}"),
                [Stmt { kind: StmtKind::If(next, a, b), .. }] => (condition, accept, reject) = (*next, a, b),
                _ => return self.braced("} else ", reject),
            }
            lead = "} else ";
        }
    }

    fn repetition(&mut self, it: &Loop) {
        if let Some(until) = it.until {
            let condition = match self.module.kind(until) {
                ExprKind::Unary(UnaryOp::Not, condition) => self.expr(condition, SEQUENCE),
                _ => format!("!{}", self.expr(until, UNARY)),
            };
            return self.loop_body("do ", it, &format!(" while ({condition});"));
        }
        let condition = it.condition.map(|condition| self.expr(condition, SEQUENCE)).unwrap_or_default();
        let step = Vec::from_iter(it.step.iter().filter_map(|stmt| self.simple(stmt))).join(", ");
        let header = |init: &str| format!("for ({init}; {condition}; {step}) ");
        match &it.init[..] {
            [] if step.is_empty() && !condition.is_empty() => self.loop_body(&format!("while ({condition}) "), it, ""),
            [] => self.loop_body(&header(""), it, ""),
            [init] if init.is_simple() => self.loop_body(&header(&self.simple(init).unwrap_or_default()), it, ""),
            inits => {
                self.line("{");
                self.indented(inits);
                self.depth += 1;
                self.loop_body(&header(""), it, "");
                self.depth -= 1;
                self.line("}");
            }
        }
    }

    fn loop_body(&mut self, head: &str, it: &Loop, tail: &str) {
        self.line(format!("{head}{{"));
        if let Some(flag) = &self.surroundings.discard_flag {
            self.line(format!("    if ({flag}) break;"));
        }
        self.indented(&it.body);
        self.line(format!("}}{tail}"));
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case]) {
        let scalar = self.module.ty(selector).scalar().unwrap_or(Scalar::Int);
        self.line(format!("switch ({}) {{", self.expr(selector, SEQUENCE)));
        for case in cases {
            for label in &case.labels {
                self.line(label.map_or("default:".into(), |bits| format!("case {}:", literal(scalar, bits))));
            }
            self.indented(&case.body);
        }
        // GLSL ES wants a statement after the last label.
        if cases.last().is_some_and(|case| case.body.is_empty()) {
            self.line("    break;");
        }
        self.line("}");
    }
}
