//! Reads each long table of constants through a tree of `select`s, for drivers that are slow to compile an array.
//!
//! Mesa 22's software driver takes 20 seconds over an array of 1,000 elements that is indexed at run time, however
//! that is declared. Other drivers read a table from memory in one step, so this is of no use to them.

use rustc_hash::FxHashMap;

use super::Pass;
use crate::ir::{
    Block, Builtin, Constant, ExprId, ExprKind, Function, FunctionId, GlobalId, Mode, Space, StmtKind, Type, TypeId,
};
use crate::limits;
use crate::operator::BinaryOp;
use crate::source::Span;

/// A shorter table is soon compiled as it is.
const MIN_LENGTH: u32 = 32;

pub(super) fn run(pass: &mut Pass) {
    let mut readers = FxHashMap::default();
    pass.each_expr(|pass, caller, id| rewrite(pass, &mut readers, caller, id));
}

fn rewrite(pass: &mut Pass, readers: &mut FxHashMap<GlobalId, FunctionId>, caller: FunctionId, id: ExprId) -> ExprId {
    let id = pass.map_operands(id, |pass, operand| rewrite(pass, readers, caller, operand));
    let ExprKind::Index(base, index) = pass.module.kind(id) else { return id };
    let ExprKind::Global(global) = pass.module.kind(base) else { return id };
    let Some(table) = Table::of(pass, global).filter(|_| pass.module.constant(index).is_none()) else { return id };
    let reader = *readers.entry(global).or_insert_with(|| table.reader(pass, global, caller));
    let index = pass.module.cast(index, TypeId::UINT);
    let call = ExprKind::Call(reader, pass.module.add_list(&[index]));
    pass.module.add(call, table.element, pass.module.span(id))
}

struct Table {
    value: Constant,
    element: TypeId,
    length: u32,
    span: Span,
}

impl Table {
    fn of(pass: &Pass, id: GlobalId) -> Option<Self> {
        let (global, types) = (&pass.module.globals[id], &pass.module.types);
        let Type::Array(element, Some(length @ MIN_LENGTH..)) = types[global.variable.ty] else { return None };
        let is_constant = matches!(global.space, Space::Constant | Space::Private) && !global.written;
        let fits = types.facts(global.variable.ty).scalars <= limits::SELECTED_TABLE_SCALARS;
        (is_constant && fits).then_some(Self { value: global.value?, element, length, span: global.variable.span })
    }

    /// Adds the function that gives an element. Past the end lies the last one, as in an array.
    fn reader(&self, pass: &mut Pass, global: GlobalId, caller: FunctionId) -> FunctionId {
        let (span, mut body) = (self.span, Block::new());
        let parameter = pass.new_local("index", TypeId::UINT, span);
        pass.module.locals[parameter].mode = Some(Mode::In);
        let mut declare = |pass: &mut Pass, name, value| {
            let local = pass.new_local(name, pass.module.ty(value), span);
            body.push(StmtKind::Declare(local, Some(value)).at(span));
            pass.module.local(local)
        };
        let operands = [pass.module.local(parameter), pass.module.number(TypeId::UINT, self.length - 1)];
        let clamped = builtin(pass, Builtin::Min, &operands);
        let clamped = declare(pass, "clamped", clamped);
        let bit = |position| {
            let [mask, zero] = [1_u32 << position, 0].map(|it| pass.module.number(TypeId::UINT, it));
            let masked = pass.module.binary(BinaryOp::BitAnd, clamped, mask, TypeId::UINT);
            let is_set = pass.module.binary(BinaryOp::NotEqual, masked, zero, TypeId::BOOL);
            declare(pass, "bit", is_set)
        };
        let bits: Vec<_> = (0..=(self.length - 1).ilog2()).map(bit).collect();
        body.push(StmtKind::Return(Some(self.part(pass, &bits, self.element, 0))).at(span));

        let name = format!("{}_at", &pass.context.symbols[pass.module.globals[global].variable.name]);
        let (name, stage) = (pass.context.symbols.intern(&name), pass.module.functions[caller].stage);
        let function =
            Function { name, span, stage, parameters: vec![parameter], result: self.element, body, defined: true };
        *pass.functions.push_mut(pass.module.functions.add(function))
    }

    /// The part of the chosen element that has type `ty` and starts `offset` scalars into it.
    fn part(&self, pass: &mut Pass, bits: &[ExprId], ty: TypeId, mut offset: u64) -> ExprId {
        if !ty.is_scalar() && !ty.is_vector() {
            let mut parts = Vec::new();
            for part in pass.module.types.parts(ty) {
                parts.push(self.part(pass, bits, part, offset));
                offset += pass.module.types.facts(part).scalars;
            }
            return pass.module.construct(ty, &parts);
        }
        let stride = pass.module.types.facts(self.element).scalars;
        let constant = |index| ExprKind::Constant(self.value.skip(u64::from(index) * stride + offset));
        let mut level: Vec<_> = (0..self.length).map(|index| pass.module.add(constant(index), ty, self.span)).collect();
        for &bit in bits {
            let choose = |pair: &[ExprId]| match *pair {
                [even, odd] => builtin(pass, Builtin::Mix, &[even, odd, bit]),
                _ => pair[0],
            };
            level = level.chunks(2).map(choose).collect();
        }
        level[0]
    }
}

/// A call whose result has the type of its first argument.
fn builtin(pass: &mut Pass, builtin: Builtin, arguments: &[ExprId]) -> ExprId {
    let kind = ExprKind::Builtin(builtin, pass.module.add_list(arguments));
    pass.module.add(kind, pass.module.ty(arguments[0]), pass.module.span(arguments[0]))
}
