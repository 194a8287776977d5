//! Finds out whether a shader uses the pointer as a brush does: by the distance to it from each pixel or particle.
//!
//! The analysis follows values through variables and calls, without regard to their order. It stops where the pointer
//! becomes an angle, a condition or the place of a texel, since a distance from those says nothing about the image.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Builtin, ExprId, ExprKind, FunctionId, GlobalId, LocalId, Module, Space, StmtKind, TypeId, visit_stmts,
};
use crate::reflect::Scalar;
use crate::symbol::Symbols;

/// Something that holds a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Expr(ExprId),
    Local(LocalId),
    Global(GlobalId),
    Result(FunctionId),
}

/// Whether the length is taken of a `vec2` that depends on one of the uniforms `pointers`, and differs between invocations.
pub(crate) fn has_brush(module: &Module, symbols: &Symbols, pointers: &[String]) -> bool {
    let global_of =
        |id| if let ExprKind::Global(global) = module.kind(id) { Some(&module.globals[global]) } else { None };
    let is_pointer = |&id: &ExprId| {
        global_of(id).is_some_and(|it| {
            it.space == Space::Uniform && pointers.iter().any(|name| *name == symbols[it.variable.name])
        })
    };
    let pointer_reads = Vec::from_iter(module.exprs.ids().filter(is_pointer));
    if pointer_reads.is_empty() {
        return false;
    }
    let varies = |&id: &ExprId| {
        matches!(module.kind(id), ExprKind::Builtin(Builtin::Texture(_), _))
            || global_of(id).is_some_and(|it| matches!(it.space, Space::Io(_) | Space::Buffer(_)))
    };
    let flow = Flow::of(module);
    let from_pointer = flow.reached_from(pointer_reads, |id| keeps_position(module, id));
    let varying = flow.reached_from(module.exprs.ids().filter(varies), |_| true);
    let is_in_both = |id| from_pointer.contains(&Node::Expr(id)) && varying.contains(&Node::Expr(id));
    module.exprs.ids().any(|id| is_planar_distance(module, id) && is_in_both(id))
}

fn keeps_position(module: &Module, id: ExprId) -> bool {
    use Builtin::{Cos, Sin, Tan, Texture};
    module.ty(id).scalar() != Some(Scalar::Bool)
        && !matches!(module.kind(id), ExprKind::Builtin(Sin | Cos | Tan | Texture(_), _))
}

fn is_planar_distance(module: &Module, id: ExprId) -> bool {
    let ExprKind::Builtin(builtin, list) = module.kind(id) else { return false };
    let is_planar = |vector| module.ty(vector) == TypeId::FLOAT.with_size(2);
    match (builtin, module.list(list)) {
        (Builtin::Length | Builtin::Distance, &[vector, ..]) => is_planar(vector),
        (Builtin::Dot, &[a, b]) => is_planar(a) && module.is_same(a, b),
        _ => false,
    }
}

/// For each node, those that its value goes into.
#[derive(Default)]
struct Flow(FxHashMap<Node, Vec<Node>>);

impl Flow {
    fn of(module: &Module) -> Self {
        let mut flow = Self::default();
        for function in module.functions.ids() {
            visit_stmts(&module.functions[function].body, &mut |stmt| {
                match stmt.kind {
                    StmtKind::Declare(local, Some(value)) => flow.add(Node::Expr(value), Node::Local(local)),
                    StmtKind::Return(Some(value)) => flow.add(Node::Expr(value), Node::Result(function)),
                    _ => {}
                }
                for expr in stmt.exprs() {
                    module.visit(expr, &mut |id| flow.add_expr(module, id));
                }
            });
        }
        flow
    }

    fn add_expr(&mut self, module: &Module, id: ExprId) {
        let variable = |place| match module.kind(module.root(place)) {
            ExprKind::Local(local) => Node::Local(local),
            ExprKind::Global(global) => Node::Global(global),
            _ => Node::Expr(place),
        };
        match module.kind(id) {
            ExprKind::Local(_) | ExprKind::Global(_) => self.add(variable(id), Node::Expr(id)),
            kind @ ExprKind::Call(callee, list) => {
                self.add(Node::Result(callee), Node::Expr(id));
                for (at, (&argument, &local)) in
                    module.list(list).iter().zip(&module.functions[callee].parameters).enumerate()
                {
                    self.add(Node::Expr(argument), Node::Local(local));
                    if module.mode(kind, at).writes() {
                        self.add(Node::Local(local), variable(argument));
                    }
                }
            }
            kind => {
                if let ExprKind::Assign(_, target, value) = kind {
                    self.add(Node::Expr(value), variable(target));
                }
                for operand in module.operands(kind) {
                    self.add(Node::Expr(operand), Node::Expr(id));
                }
            }
        }
    }

    fn add(&mut self, from: Node, to: Node) {
        self.0.entry(from).or_default().push(to);
    }

    /// The nodes that the values of `sources` go into, by way of the expressions that `passes_on`.
    fn reached_from(
        &self,
        sources: impl IntoIterator<Item = ExprId>,
        passes_on: impl Fn(ExprId) -> bool,
    ) -> FxHashSet<Node> {
        let (mut pending, mut reached) = (Vec::from_iter(sources.into_iter().map(Node::Expr)), FxHashSet::default());
        while let Some(node) = pending.pop() {
            if !matches!(node, Node::Expr(id) if !passes_on(id)) && reached.insert(node) {
                pending.extend(self.0.get(&node).into_iter().flatten());
            }
        }
        reached
    }
}
