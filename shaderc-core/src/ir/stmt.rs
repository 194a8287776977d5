//! Statements, and walks over them.

use smallvec::{SmallVec, smallvec};

use super::{ExprId, LocalId, Operands};
use crate::source::Span;

pub(crate) type Block = Vec<Stmt>;

#[derive(Clone)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    /// Where errors are shown.
    pub span: Span,
    /// All of its text, until it is lowered.
    pub extent: Span,
}

#[derive(Clone)]
pub(crate) enum StmtKind {
    Declare(LocalId, Option<ExprId>),
    Evaluate(ExprId),
    /// Target and value. Only after lowering.
    Store(ExprId, ExprId),
    Block(Block),
    If(ExprId, Block, Block),
    Loop(Box<Loop>),
    Switch(ExprId, Vec<Case>),
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
}

#[derive(Clone, Default)]
pub(crate) struct Loop {
    /// Runs once; what it declares lasts as long as the loop.
    pub init: Block,
    /// Tested before each iteration.
    pub condition: Option<ExprId>,
    pub body: Block,
    /// Runs after each iteration, also after `continue`. It reads nothing that the body declares: WGSL would allow
    /// that, but naga's MSL and HLSL have the step above the body.
    pub step: Block,
    /// Tested after the step; the loop ends if it holds.
    pub until: Option<ExprId>,
    /// Present once it has been proven finite.
    pub most_iterations: Option<u32>,
}

/// Before lowering, control runs on from the end of a case into the next one.
#[derive(Clone)]
pub(crate) struct Case {
    /// The bits of each label; `None` is `default`.
    pub labels: Vec<Option<u32>>,
    pub body: Block,
}

impl StmtKind {
    pub(crate) fn at(self, span: Span) -> Stmt {
        Stmt { kind: self, span, extent: span }
    }
}

impl Loop {
    /// Whether its step can stand in the header of a WGSL `for`.
    pub(crate) fn is_for(&self) -> bool {
        let is_step = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Evaluate(_) | StmtKind::Store(..));
        self.until.is_none() && self.step.len() <= 1 && self.step.iter().all(is_step)
    }
}

impl Stmt {
    /// Whether it neither jumps nor holds other statements.
    pub(crate) fn is_simple(&self) -> bool {
        matches!(self.kind, StmtKind::Declare(..) | StmtKind::Evaluate(_) | StmtKind::Store(..))
    }

    /// Its own expressions, without those of the statements inside it.
    #[inline]
    pub(crate) fn exprs(&self) -> Operands {
        let (first, second) = match &self.kind {
            StmtKind::Declare(_, value) | StmtKind::Return(value) => (*value, None),
            StmtKind::Evaluate(value) | StmtKind::If(value, ..) | StmtKind::Switch(value, _) => (Some(*value), None),
            StmtKind::Store(target, value) => (Some(*target), Some(*value)),
            StmtKind::Loop(it) => (it.condition, it.until),
            StmtKind::Block(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Discard => (None, None),
        };
        let mut exprs = Operands::new();
        first.into_iter().chain(second).for_each(|expr| exprs.push(expr));
        exprs
    }

    pub(crate) fn exprs_mut(&mut self) -> impl Iterator<Item = &mut ExprId> {
        let (first, second) = match &mut self.kind {
            StmtKind::Declare(_, value) | StmtKind::Return(value) => (value.as_mut(), None),
            StmtKind::Evaluate(value) | StmtKind::If(value, ..) | StmtKind::Switch(value, _) => (Some(value), None),
            StmtKind::Store(target, value) => (Some(target), Some(value)),
            StmtKind::Loop(it) => (it.condition.as_mut(), it.until.as_mut()),
            StmtKind::Block(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Discard => (None, None),
        };
        first.into_iter().chain(second)
    }

    pub(crate) fn has_blocks(&self) -> bool {
        matches!(self.kind, StmtKind::Block(_) | StmtKind::If(..) | StmtKind::Loop(_) | StmtKind::Switch(..))
    }

    #[inline]
    pub(crate) fn blocks(&self) -> SmallVec<[&Block; 3]> {
        match &self.kind {
            StmtKind::Block(block) => smallvec![block],
            StmtKind::If(_, accept, reject) => smallvec![accept, reject],
            StmtKind::Loop(it) => [&it.init, &it.body, &it.step].into(),
            StmtKind::Switch(_, cases) => cases.iter().map(|case| &case.body).collect(),
            _ => SmallVec::new(),
        }
    }

    #[inline]
    pub(crate) fn blocks_mut(&mut self) -> SmallVec<[&mut Block; 3]> {
        match &mut self.kind {
            StmtKind::Block(block) => smallvec![block],
            StmtKind::If(_, accept, reject) => smallvec![accept, reject],
            StmtKind::Loop(it) => [&mut it.init, &mut it.body, &mut it.step].into(),
            StmtKind::Switch(_, cases) => cases.iter_mut().map(|case| &mut case.body).collect(),
            _ => SmallVec::new(),
        }
    }

    /// Whether control may leave it by `break`, `continue` or `return`.
    pub(crate) fn jumps_out(&self) -> bool {
        let mut returns = false;
        visit_stmts(std::slice::from_ref(self), &mut |stmt| returns |= matches!(stmt.kind, StmtKind::Return(_)));
        returns || self.breaks_out() || self.continues()
    }

    /// Whether it has a `break` that leaves the loop or `switch` around it.
    pub(crate) fn breaks_out(&self) -> bool {
        match self.kind {
            StmtKind::Break => true,
            StmtKind::Loop(_) | StmtKind::Switch(..) => false,
            _ => self.blocks().into_iter().flatten().any(Self::breaks_out),
        }
    }

    /// Whether it has a `continue` for the loop around it.
    pub(crate) fn continues(&self) -> bool {
        match self.kind {
            StmtKind::Continue => true,
            StmtKind::Loop(_) => false,
            _ => self.blocks().into_iter().flatten().any(Self::continues),
        }
    }
}

/// Calls `visit` on every statement, outer ones first.
pub(crate) fn visit_stmts<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for stmt in block {
        visit(stmt);
        if stmt.has_blocks() {
            stmt.blocks().into_iter().for_each(|inner| visit_stmts(inner, visit));
        }
    }
}

/// Calls `visit` on `block` and every block in it, inner ones first.
pub(crate) fn visit_blocks(block: &mut Block, visit: &mut impl FnMut(&mut Block)) {
    for stmt in block.iter_mut().filter(|stmt| stmt.has_blocks()) {
        stmt.blocks_mut().into_iter().for_each(|inner| visit_blocks(inner, visit));
    }
    visit(block);
}

/// Replaces the expressions of every statement in `block`, inner statements first.
pub(crate) fn rewrite_exprs(block: &mut Block, mut rewrite: impl FnMut(ExprId) -> ExprId) {
    visit_blocks(block, &mut |block| {
        block.iter_mut().flat_map(Stmt::exprs_mut).for_each(|expr| *expr = rewrite(*expr));
    });
}

/// Whether control cannot reach the end of `block`, judged by its last statement and assuming that loops end.
pub(crate) fn always_leaves(block: &[Stmt]) -> bool {
    match block.last().map(|last| &last.kind) {
        Some(StmtKind::Break | StmtKind::Continue | StmtKind::Discard | StmtKind::Return(_)) => true,
        Some(StmtKind::Block(inner)) => always_leaves(inner),
        Some(StmtKind::If(_, accept, reject)) => always_leaves(accept) && always_leaves(reject),
        _ => false,
    }
}
