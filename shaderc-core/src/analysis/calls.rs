//! The call graph: what each function uses, and what each entry point reaches through its calls.

use rustc_hash::FxHashSet;

use crate::Stage;
use crate::context::Context;
use crate::diagnostic::{Code, Outcome};
use crate::ir::{Builtin, ExprId, ExprKind, FunctionId, GlobalId, Module, StmtKind, TextureOp, visit_stmts};
use crate::source::Span;

/// What one function's own body does.
#[derive(Default)]
struct Uses {
    calls: Vec<(FunctionId, Span)>,
    globals: Vec<GlobalId>,
    /// The members that it takes from globals.
    members: Vec<(GlobalId, u32)>,
    has_effects: bool,
    /// Its first use of something that only another stage has: the name, that stage and the place.
    foreign: Option<(&'static str, Stage, Span)>,
}

impl Uses {
    fn of(module: &Module, function: FunctionId) -> Self {
        let (function, mut uses) = (&module.functions[function], Self::default());
        visit_stmts(&function.body, &mut |stmt| {
            if let StmtKind::Discard = stmt.kind {
                uses.has_effects = true;
                uses.note_stage(function.stage, "discard", Stage::Fragment, stmt.span);
            }
            for expr in stmt.exprs() {
                module.visit(expr, &mut |id| uses.note(module, function.stage, id));
            }
        });
        uses
    }

    #[inline]
    fn note(&mut self, module: &Module, stage: Stage, id: ExprId) {
        match module.kind(id) {
            ExprKind::Global(global) => self.globals.push(global),
            ExprKind::Member(base, index) if let ExprKind::Global(global) = module.kind(base) => {
                self.members.push((global, index));
            }
            ExprKind::Assign(_, target, _) | ExprKind::PostStep(_, target) => {
                self.has_effects |= module.root_global(target).is_some();
            }
            ExprKind::Call(..) | ExprKind::Builtin(..) => self.note_call(module, stage, id),
            _ => {}
        }
    }

    fn note_call(&mut self, module: &Module, stage: Stage, id: ExprId) {
        let (kind, span) = (module.kind(id), module.span(id));
        match kind {
            ExprKind::Call(callee, _) => self.calls.push((callee, span)),
            ExprKind::Builtin(builtin, _) => {
                self.has_effects |= builtin.has_effects();
                if builtin.is_derivative()
                    || matches!(builtin, Builtin::Texture(call) if call.op == TextureOp::QueryLod)
                {
                    self.note_stage(stage, builtin.name(), Stage::Fragment, span);
                } else if builtin == Builtin::Barrier {
                    self.note_stage(stage, builtin.name(), Stage::Compute, span);
                }
            }
            _ => {}
        }
        let writes_global =
            |(at, &operand): (usize, &ExprId)| module.root_global(operand).is_some() && module.mode(kind, at).writes();
        self.has_effects = self.has_effects || module.operands(kind).iter().enumerate().any(writes_global);
    }

    fn note_stage(&mut self, stage: Stage, name: &'static str, only_in: Stage, span: Span) {
        if stage != only_in {
            self.foreign.get_or_insert((name, only_in, span));
        }
    }
}

/// All that an entry point can come to use.
pub(crate) struct Reach {
    /// Each after those that it calls, so the entry point is last.
    pub functions: Vec<FunctionId>,
    pub globals: FxHashSet<GlobalId>,
    pub members: FxHashSet<(GlobalId, u32)>,
}

impl Reach {
    pub(crate) fn discards(&self, module: &Module) -> bool {
        let mut discards = false;
        for &function in &self.functions {
            visit_stmts(&module.functions[function].body, &mut |stmt| {
                discards |= matches!(stmt.kind, StmtKind::Discard)
            });
        }
        discards
    }
}

pub(crate) struct CallGraph(Vec<Uses>);

impl CallGraph {
    pub(crate) fn new(module: &Module) -> Self {
        Self(module.functions.ids().map(|function| Uses::of(module, function)).collect())
    }

    /// The functions reached from `roots`, callees first, and a call that closes a circle if there is one.
    fn order(&self, roots: impl Iterator<Item = FunctionId>) -> (Vec<FunctionId>, Option<(FunctionId, Span)>) {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            New,
            Open,
            Done,
        }
        let (mut marks, mut order, mut circle) = (vec![Mark::New; self.0.len()], Vec::new(), None);
        for root in roots {
            let mut path = if marks[root.index()] == Mark::New { vec![(root, 0)] } else { Vec::new() };
            while let Some((function, next)) = path.pop() {
                let Some(&(callee, span)) = self.0[function.index()].calls.get(next) else {
                    marks[function.index()] = Mark::Done;
                    order.push(function);
                    continue;
                };
                marks[function.index()] = Mark::Open;
                path.push((function, next + 1));
                match marks[callee.index()] {
                    Mark::New => path.push((callee, 0)),
                    Mark::Open => circle = circle.or(Some((callee, span))),
                    Mark::Done => {}
                }
            }
        }
        (order, circle)
    }

    pub(crate) fn reaches(&self, module: &Module) -> Vec<Reach> {
        let reach = |root| {
            let functions = self.order(std::iter::once(root)).0;
            let uses = || functions.iter().map(|function| &self.0[function.index()]);
            let globals = uses().flat_map(|it| &it.globals).copied().collect();
            let members = uses().flat_map(|it| &it.members).copied().collect();
            Reach { functions, globals, members }
        };
        module.entry_points.iter().map(|entry| reach(entry.function)).collect()
    }

    /// The globals that any function mentions, whether or not it is ever called.
    pub(super) fn mentioned(&self) -> FxHashSet<GlobalId> {
        self.0.iter().flat_map(|uses| &uses.globals).copied().collect()
    }

    pub(super) fn effects(&self, reaches: &[Reach]) -> Vec<bool> {
        let mut effects = vec![false; self.0.len()];
        for function in reaches.iter().flat_map(|reach| &reach.functions) {
            let uses = &self.0[function.index()];
            effects[function.index()] = uses.has_effects || uses.calls.iter().any(|call| effects[call.0.index()]);
        }
        effects
    }

    /// Reports recursion, missing bodies and operations in the wrong stage. Unless `strict`, code that is never
    /// called may have them, as a file that several stages include often does.
    pub(super) fn check(&self, context: &mut Context, module: &Module, strict: bool) -> Outcome<()> {
        let (reached, circle) = self.order(module.entry_points.iter().map(|entry| entry.function));
        let (judged, circle) = if strict { self.order(module.functions.ids()) } else { (reached.clone(), circle) };
        let Context { symbols, reports, .. } = context;
        if let Some((callee, span)) = circle {
            let name = &symbols[module.functions[callee].name];
            reports.error(span, format!("this call of `{name}` is recursive, which GLSL does not allow"));
        }
        for (name, stage, span) in judged.iter().filter_map(|function| self.0[function.index()].foreign) {
            reports.error(span, format!("only a {stage} shader can use `{name}`"));
        }
        for &(callee, span) in reached.iter().flat_map(|function| &self.0[function.index()].calls) {
            let callee = &module.functions[callee];
            if !callee.defined {
                let name = &symbols[callee.name];
                let message = format!("`{name}` is declared but never defined");
                reports
                    .error(span, message)
                    .code(Code::UndefinedFunction(name.into()))
                    .related(callee.span, "declared here");
            }
        }
        reports.check()
    }
}
