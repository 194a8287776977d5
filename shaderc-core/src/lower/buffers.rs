//! Gives blocks and shared variables their stored types, and converts on every read and write of them.

use rustc_hash::FxHashMap;

use super::Pass;
use super::stored::{Form, Step, StoredTypes};
use crate::diagnostic::Outcome;
use crate::ir::{
    AtomicOp, Block, Builtin, ExprId, ExprKind, GlobalId, LocalId, Loop, Module, Space, Stmt, StmtKind, Type, TypeId,
    Variable,
};
use crate::layout::Standard;
use crate::operator::BinaryOp;

/// Returns the type that each of them was declared with.
pub(super) fn run(pass: &mut Pass) -> Outcome<FxHashMap<GlobalId, TypeId>> {
    let mut buffers = Buffers::default();
    buffers.find_atomics(pass.module);
    for id in pass.module.globals.ids() {
        let standard = match pass.module.globals[id].space {
            Space::Buffer(buffer) => Some(Standard::of(buffer)),
            Space::Workgroup => None,
            _ => continue,
        };
        let form =
            Form { standard, row_major: false, atomics: buffers.stored.atomics.get(&Step::Variable(id)).copied() };
        let ty = pass.module.globals[id].variable.ty;
        pass.module.globals[id].variable.ty = buffers.stored.of(pass, ty, form).ty;
        buffers.roots.insert(id, (ty, form));
    }
    pass.each_block(|pass, _, block| {
        let capacity = block.len();
        for stmt in std::mem::replace(block, Block::with_capacity(capacity)) {
            buffers.statement(pass, stmt, block);
        }
    });
    pass.context.reports.check()?;
    Ok(buffers.roots.into_iter().map(|(id, (ty, _))| (id, ty)).collect())
}

#[derive(Default)]
struct Buffers {
    stored: StoredTypes,
    roots: FxHashMap<GlobalId, (TypeId, Form)>,
}

/// Somewhere in a buffer.
#[derive(Clone, Copy)]
struct Place {
    /// Has the stored type.
    expr: ExprId,
    /// As GLSL sees it.
    ty: TypeId,
    form: Form,
    /// If present, `expr` is a row-major matrix, and the place is this column of it.
    column: Option<ExprId>,
}

impl Buffers {
    fn find_atomics(&mut self, module: &Module) {
        for (_, expr) in module.exprs.iter() {
            if let ExprKind::Builtin(Builtin::Atomic(_), arguments) = expr.kind
                && let ExprKind::AddressOf(place) = module.kind(module.list(arguments)[0])
            {
                self.mark_atomic(module, place);
            }
        }
    }

    fn mark_atomic(&mut self, module: &Module, place: ExprId) -> Option<u32> {
        let step = match module.kind(place) {
            ExprKind::Global(global) => Step::Variable(global),
            ExprKind::Member(base, index) => Step::Member(self.mark_atomic(module, base)?, index),
            kind => return self.mark_atomic(module, kind.base()?),
        };
        let next = self.stored.atomics.len() as u32;
        Some(*self.stored.atomics.entry(step).or_insert(next))
    }

    fn statement(&mut self, pass: &mut Pass, mut stmt: Stmt, out: &mut Block) {
        match stmt.kind {
            StmtKind::Store(target, value) if let Some(place) = self.place(pass, target) => {
                let value = self.rewrite(pass, value);
                return self.store(pass, place, value, &mut |kind| out.push(kind.at(stmt.span)));
            }
            _ => stmt.exprs_mut().for_each(|expr| *expr = self.rewrite(pass, *expr)),
        }
        match stmt.kind {
            StmtKind::Declare(local, Some(value))
                if let ExprKind::Builtin(Builtin::Atomic(AtomicOp::CompareSwap), _) = pass.module.kind(value) =>
            {
                out.extend(compare_swap(pass, local, value).map(|kind| kind.at(stmt.span)));
            }
            _ => out.push(stmt),
        }
    }

    fn rewrite(&mut self, pass: &mut Pass, id: ExprId) -> ExprId {
        match pass.module.kind(id) {
            ExprKind::AddressOf(inner) => self.place(pass, inner).map_or(id, |place| pass.address_of(place.expr)),
            ExprKind::Length(array) if let Some(place) = self.place(pass, array) => {
                let pointer = pass.address_of(place.expr);
                let length = pass.native("arrayLength", &[pointer], TypeId::UINT);
                pass.module.cast(length, TypeId::INT)
            }
            _ => match self.place(pass, id) {
                Some(place) => self.load(pass, place),
                None => pass.map_operands(id, |pass, operand| self.rewrite(pass, operand)),
            },
        }
    }

    /// `None` if `id` lies in no buffer, or is several components of a vector.
    fn place(&mut self, pass: &mut Pass, id: ExprId) -> Option<Place> {
        match pass.module.kind(id) {
            ExprKind::Global(global) => {
                let &(ty, form) = self.roots.get(&global)?;
                Some(Place { expr: pass.module.global(global), ty, form, column: None })
            }
            ExprKind::Member(base, index) => self.place(pass, base).map(|whole| self.part(pass, whole, index)),
            ExprKind::Swizzle(base, swizzle) if let &[component] = swizzle.components() => {
                self.place(pass, base).map(|whole| self.part(pass, whole, component.into()))
            }
            ExprKind::Index(base, index) => {
                let (whole, index) = (self.place(pass, base)?, self.rewrite(pass, index));
                Some(self.element(pass, whole, index))
            }
            _ => None,
        }
    }

    fn part(&mut self, pass: &mut Pass, whole: Place, position: u32) -> Place {
        if let Some(member) = pass.module.types.members(whole.ty).get(position as usize).map(|it| it.variable) {
            let form = self.stored.member_form(whole.form, position, member);
            return Place { expr: pass.module.member(whole.expr, position), ty: member.ty, form, column: None };
        }
        if pass.module.ty(whole.expr).is_vector() {
            return Place { expr: pass.module.part(whole.expr, position), ty: whole.ty.with_size(1), ..whole };
        }
        let index = pass.module.number(TypeId::INT, position);
        self.element(pass, whole, index)
    }

    fn element(&mut self, pass: &mut Pass, whole: Place, index: ExprId) -> Place {
        let ty = pass.module.types.indexed(whole.ty).map_or(whole.ty, |(element, _)| element);
        if whole.ty.is_matrix() && whole.form.row_major {
            return Place { ty, column: Some(index), ..whole };
        }
        let mut expr = pass.module.index(whole.expr, index);
        if self.stored.is_padding(pass.module.ty(expr)) {
            expr = pass.module.member(expr, 0);
        }
        let expr = whole.column.map_or(expr, |column| pass.module.index(expr, column));
        Place { expr, ty, column: None, ..whole }
    }

    /// The positions of the parts that hold data.
    fn positions(pass: &Pass, ty: TypeId) -> Vec<u32> {
        let has_data = |&(_, part): &(u32, TypeId)| pass.module.types.facts(part).scalars > 0;
        (0..).zip(pass.module.types.parts(ty)).filter(has_data).map(|(position, _)| position).collect()
    }

    /// Turns a value of the place's own type into one of its stored type, or back, where one operation can.
    fn convert(&mut self, pass: &mut Pass, place: Place, value: ExprId, to: TypeId) -> Option<ExprId> {
        let stored = pass.module.ty(place.expr);
        match stored.value() {
            _ if place.column.is_some() => None,
            _ if self.stored.of(pass, place.ty, place.form).is_plain => Some(value),
            Some(_) if stored.is_matrix() => Some(pass.native("transpose", &[value], to)),
            Some(_) => Some(pass.module.cast(value, to)),
            None => None,
        }
    }

    fn load(&mut self, pass: &mut Pass, place: Place) -> ExprId {
        if let Type::Atomic(_) = pass.module.types[pass.module.ty(place.expr)] {
            let pointer = pass.address_of(place.expr);
            return pass.native("atomicLoad", &[pointer], place.ty);
        }
        self.convert(pass, place, place.expr, place.ty).unwrap_or_else(|| {
            let positions = Self::positions(pass, place.ty);
            let load_part = |position| {
                pass.may_expand(pass.module.span(place.expr)).then(|| {
                    let part = self.part(pass, place, position);
                    self.load(pass, part)
                })
            };
            let parts: Vec<_> = positions.into_iter().map_while(load_part).collect();
            pass.module.construct(place.ty, &parts)
        })
    }

    fn store(&mut self, pass: &mut Pass, place: Place, value: ExprId, emit: &mut dyn FnMut(StmtKind)) {
        let stored = pass.module.ty(place.expr);
        if let Type::Atomic(_) = pass.module.types[stored] {
            let pointer = pass.address_of(place.expr);
            return emit(StmtKind::Evaluate(pass.native("atomicStore", &[pointer, value], TypeId::VOID)));
        }
        if let Some(converted) = self.convert(pass, place, value, stored) {
            return emit(StmtKind::Store(place.expr, converted));
        }
        let (local, span) = (pass.new_local("temp", place.ty, pass.module.span(value)), pass.module.span(value));
        emit(StmtKind::Declare(local, Some(value)));
        let whole = pass.module.local(local);
        for position in Self::positions(pass, place.ty) {
            if !pass.may_expand(span) {
                return;
            }
            let (part, value) = (self.part(pass, place, position), pass.module.part(whole, position));
            self.store(pass, part, value, emit);
        }
    }
}

/// `result = atomicCompSwap(..)`. WGSL's exchange may fail although the values were equal, and is then tried again.
fn compare_swap(pass: &mut Pass, result: LocalId, call: ExprId) -> [StmtKind; 2] {
    /// Such failures are rare, except in the helper invocations of a fragment shader, where atomics do nothing.
    const MAX_TRIES: u32 = 1 << 12;
    let (ty, span, arguments) =
        (pass.module.ty(call), pass.module.span(call), pass.module.operands(pass.module.kind(call)));
    let symbols = &mut pass.context.symbols;
    let members = [("old_value", ty), ("exchanged", TypeId::BOOL)]
        .map(|(name, ty)| Variable::new(symbols.intern(name), ty, span).into());
    let outcome_type = pass.module.types.add_struct(symbols.intern("Exchange"), span, members.into());
    let exchange = pass.native("atomicCompareExchangeWeak", &arguments, outcome_type);
    let outcome = pass.new_local("exchange", outcome_type, span);
    let (_, tries) = pass.counting_loop("tries", MAX_TRIES, span);

    let module = &mut *pass.module;
    module.locals[result].written = true;
    let (read, old) = (module.local(outcome), module.local(result));
    let (old_value, exchanged) = (module.member(read, 0), module.member(read, 1));
    let differs = module.binary(BinaryOp::NotEqual, old, arguments[1], TypeId::BOOL);
    let is_settled = module.binary(BinaryOp::Or, exchanged, differs, TypeId::BOOL);
    let leave = StmtKind::If(is_settled, vec![StmtKind::Break.at(span)], Block::new());
    let body = [StmtKind::Declare(outcome, Some(exchange)), StmtKind::Store(old, old_value), leave];
    let body = body.map(|kind| kind.at(span)).into();
    [StmtKind::Declare(result, None), StmtKind::Loop(Box::new(Loop { body, ..tries }))]
}
