//! Moves constants out of the code and into a uniform block, each to a member of its own type.
//!
//! It works on folded constants, not on tokens, so `-0.5`, `vec3(0.5)` and `2.0 * PI` are one member each.

use rustc_hash::FxHashMap;

use super::rewrite::evaluate;
use crate::analysis::Reach;
use crate::check::Library;
use crate::ir::{
    Block, Buffer, Builtin, Constant, ExprId, ExprKind, FunctionId, Global, GlobalId, LocalId, Member, Module,
    Operands, Packing, Space, Stmt, StmtKind, Type, TypeId, Variable, visit_blocks,
};
use crate::layout::{Layouts, Standard};
use crate::limits;
use crate::reflect::{self, BlockKind};
use crate::source::Span;
use crate::symbol::{Symbol, Symbols};

/// Returns the block and its content, unless no constant could be moved. With `is_copied`, each entry point begins by
/// copying the block, and the code reads the copy.
pub(crate) fn lift_numbers(
    symbols: &mut Symbols,
    module: &mut Module,
    reaches: &[Reach],
    libraries: &[Library],
    binding: u32,
    is_copied: bool,
) -> Option<(GlobalId, Vec<u8>)> {
    let mut lifter = Lifter::new(symbols, module, binding);
    for (reach, library) in reaches.iter().zip(libraries) {
        [lifter.powers, lifter.moduli] = ["pow", "mod"].map(|name| {
            [1, 2, 3, 4].map(|size| library.functions.get(&symbols.intern(&format!("live_{name}{size}"))).copied())
        });
        reach.functions.iter().for_each(|&function| lifter.function(function));
        lifter.initial_values(reach);
    }
    let whole = lifter.whole;
    let (block, bytes) = lifter.finish(symbols)?;
    if is_copied {
        read_through_copy(symbols, module, reaches, block, whole);
    }
    Some((block, bytes))
}

/// Mesa 22's software driver makes a loop over its lanes of each read from a storage buffer. Once it has inlined and
/// unrolled a shader, there can be so many of those that it takes minutes to compile them.
fn read_through_copy(symbols: &mut Symbols, module: &mut Module, reaches: &[Reach], block: GlobalId, whole: ExprId) {
    let (ty, span) = (module.ty(whole), Span::default());
    let copy = module.globals.add(Global::new(Variable::new(symbols.intern("copied"), ty, span), Space::Private));
    module.globals[copy].written = true;
    module.exprs[whole].kind = ExprKind::Global(copy);
    for &entry in reaches.iter().filter_map(|reach| reach.functions.last()) {
        let assignment = ExprKind::Assign(None, module.global(copy), module.global(block));
        let assignment = evaluate(module.add(assignment, ty, span));
        module.functions[entry].body.insert(0, assignment);
    }
}

struct Lifter<'a> {
    module: &'a mut Module,
    block: GlobalId,
    /// The one mention of the block, which all reads share.
    whole: ExprId,
    members: Vec<Member>,
    member_name: Symbol,
    /// The members that named constants have got.
    named: FxHashMap<Named, u32>,
    layouts: Layouts,
    bytes: Vec<u8>,
    /// The runtime's `pow` for each size of vector.
    powers: [Option<FunctionId>; 4],
    /// Likewise for `mod`.
    moduli: [Option<FunctionId>; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Named {
    Local(LocalId),
    Global(GlobalId),
}

impl<'a> Lifter<'a> {
    fn new(symbols: &mut Symbols, module: &'a mut Module, binding: u32) -> Self {
        let name = symbols.intern(reflect::Block::NUMBERS);
        let buffer =
            Buffer { name, kind: BlockKind::Uniform, packing: Packing::Std140, has_instance: true, element: None };
        // Its type is known only at the end.
        let mut variable = Variable::new(symbols.intern("numbers"), TypeId::VOID, Span::default());
        variable.decorations.binding = Some(binding);
        let block = module.globals.add(Global::new(variable, Space::Buffer(buffer)));
        let (members, named, layouts, bytes) = Default::default();
        let (whole, member_name) = (module.global(block), symbols.intern("n"));
        Self { module, block, whole, members, member_name, named, layouts, bytes, powers: [None; 4], moduli: [None; 4] }
    }

    fn finish(mut self, symbols: &mut Symbols) -> Option<(GlobalId, Vec<u8>)> {
        self.members.first()?;
        let ty = self.module.types.add_struct(symbols.intern("Numbers"), Span::default(), self.members);
        (self.module.globals[self.block].variable.ty, self.module.exprs[self.whole].ty) = (ty, ty);
        self.bytes.resize(self.bytes.len().next_multiple_of(16), 0);
        Some((self.block, self.bytes))
    }

    fn function(&mut self, function: FunctionId) {
        let mut body = std::mem::take(&mut self.module.functions[function].body);
        visit_blocks(&mut body, &mut |block| {
            for stmt in block {
                // Lowering drops the declaration of a constant that nothing mentions any more.
                if !matches!(stmt.kind, StmtKind::Declare(local, _) if self.module.locals[local].value.is_some()) {
                    stmt.exprs_mut().for_each(|expr| *expr = self.expr(*expr));
                }
            }
        });
        self.module.functions[function].body = body;
    }

    /// A global variable that starts with a constant is assigned it by the entry point instead.
    fn initial_values(&mut self, reach: &Reach) {
        let globals = self.module.globals.ids().filter(|global| reach.globals.contains(global));
        let assignments: Block = globals.filter_map(|global| self.initial_value(global)).collect();
        if let Some(&entry) = reach.functions.last() {
            self.module.functions[entry].body.splice(0..0, assignments);
        }
    }

    fn initial_value(&mut self, id: GlobalId) -> Option<Stmt> {
        let Global { variable: Variable { ty, span, .. }, space, value, .. } = self.module.globals[id];
        let member = self.add_member(value.filter(|_| space == Space::Private)?, ty)?;
        (self.module.globals[id].value, self.module.globals[id].written) = (None, true);
        let assignment = ExprKind::Assign(None, self.module.global(id), self.read(member, ty, span));
        Some(evaluate(self.module.add(assignment, ty, span)))
    }

    fn expr(&mut self, id: ExprId) -> ExprId {
        if let Some(constant) = self.module.constant(id) {
            return self.lift(id, constant).unwrap_or(id);
        }
        let kind = self.module.kind(id);
        let mut new = self.module.operands(kind);
        for (position, operand) in new.iter_mut().enumerate() {
            if !self.shapes_the_code(kind, position, *operand) {
                *operand = self.expr(*operand);
            }
        }
        match kind {
            ExprKind::Builtin(Builtin::Pow, _) => self.runtime_call(self.powers, id, &new),
            ExprKind::Builtin(Builtin::Mod, _) => self.runtime_call(self.moduli, id, &new),
            ExprKind::Index(..) if self.module.root(new[0]) == self.whole => {
                let index = self.clamped(new[1], new[0]);
                self.module.with_operands(id, &[new[0], index])
            }
            _ => self.module.with_operands(id, &new),
        }
    }

    /// An index may choose a sampler, and a texture's offset or component may have to be constant in WGSL.
    fn shapes_the_code(&self, parent: ExprKind, position: usize, operand: ExprId) -> bool {
        let is_choice = match parent {
            ExprKind::Index(..) => position == 1,
            ExprKind::Builtin(Builtin::Texture(_), _) => self.module.types.facts(self.module.ty(operand)).has_integer,
            _ => false,
        };
        is_choice && self.module.constant(operand).is_some()
    }

    /// Past the end of a constant lies its last element, but in a buffer it may be anything.
    fn clamped(&mut self, index: ExprId, base: ExprId) -> ExprId {
        let length = self.module.types.indexed(self.module.ty(base)).and_then(|(_, length)| length);
        let Some(length) = length.filter(|_| self.module.constant(index).is_none()) else { return index };
        let ty = self.module.ty(index);
        let arguments = [index, self.module.number(ty, length - 1)];
        let least = ExprKind::Builtin(Builtin::Min, self.module.add_list(&arguments));
        self.module.add(least, ty, self.module.span(index))
    }

    /// Calls one of `functions` in place of a built-in function, to do what a driver does when it sees the numbers.
    fn runtime_call(&mut self, functions: [Option<FunctionId>; 4], id: ExprId, arguments: &Operands) -> ExprId {
        let (ty, span) = (self.module.ty(id), self.module.span(id));
        let Some(function) = functions[usize::from(ty.rows()) - 1] else { return id };
        let arguments: Operands = arguments.iter().map(|&argument| self.module.cast(argument, ty)).collect();
        let call = ExprKind::Call(function, self.module.add_list(&arguments));
        self.module.add(call, ty, span)
    }

    fn lift(&mut self, id: ExprId, constant: Constant) -> Option<ExprId> {
        let ty = self.module.ty(id);
        let name = match self.module.kind(id) {
            ExprKind::Local(local) => Some(Named::Local(local)),
            ExprKind::Global(global) => Some(Named::Global(global)),
            _ => None,
        };
        let known = name.and_then(|name| self.named.get(&name).copied());
        let member = known.or_else(|| self.add_member(constant, ty))?;
        self.named.extend(name.map(|name| (name, member)));
        Some(self.read(member, ty, self.module.span(id)))
    }

    fn read(&mut self, member: u32, ty: TypeId, span: Span) -> ExprId {
        self.module.add(ExprKind::Member(self.whole, member), ty, span)
    }

    /// A `bool` stays in the code, where it switches whole branches off.
    fn add_member(&mut self, constant: Constant, ty: TypeId) -> Option<u32> {
        let facts = self.module.types.facts(ty);
        if facts.has_bool || !(1..=limits::LIVE_TABLE_SCALARS).contains(&facts.scalars) {
            return None;
        }
        let layout = self.layouts.of(&self.module.types, ty, Standard::Std140, false);
        let offset = self.bytes.len().next_multiple_of(layout.align as usize);
        let end = Some(offset + layout.size as usize).filter(|&end| end <= limits::LIVE_BYTES)?;
        self.bytes.resize(end, 0);
        self.write(constant, ty, offset);
        self.members.push(Variable::new(self.member_name, ty, Span::default()).into());
        Some(self.members.len() as u32 - 1)
    }

    fn write(&mut self, mut constant: Constant, ty: TypeId, offset: usize) {
        let types = &self.module.types;
        if ty.is_scalar() || ty.is_vector() {
            let slots = self.bytes[offset..].chunks_exact_mut(4);
            return slots
                .zip(self.module.words(constant, ty))
                .for_each(|(slot, it)| slot.copy_from_slice(&it.to_le_bytes()));
        }
        let parts = types.parts(ty);
        let offsets = match types[ty] {
            Type::Struct(_) => self.layouts.of_struct(types, ty, Standard::Std140, false).offsets,
            _ => {
                let stride = self.layouts.of(types, ty, Standard::Std140, false).stride;
                (0..parts.len() as u64).map(|index| index * stride).collect()
            }
        };
        for (part, within) in parts.into_iter().zip(offsets) {
            self.write(constant, part, offset + within as usize);
            constant = constant.skip(self.module.types.facts(part).scalars);
        }
    }
}
