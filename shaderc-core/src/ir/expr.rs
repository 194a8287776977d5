//! Expressions.

use smallvec::SmallVec;

use super::{Builtin, FunctionId, GlobalId, LocalId, Mode, Module, Space, Stmt, TypeId};
use crate::arena::Id;
use crate::operator::{BinaryOp, UnaryOp};
use crate::source::Span;
use crate::symbol::Symbol;

pub(crate) type ExprId = Id<Expr>;
pub(crate) type Operands = SmallVec<[ExprId; 4]>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExprKind {
    Constant(Constant),
    Local(LocalId),
    Global(GlobalId),
    Member(ExprId, u32),
    Index(ExprId, ExprId),
    Swizzle(ExprId, Swizzle),
    /// A constructor or a conversion. With no arguments, the type's zero.
    Construct(List),
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    Call(FunctionId, List),

    // Only before lowering.
    Builtin(Builtin, List),
    /// Condition, then the value if it holds, then the value if not.
    Conditional(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),
    /// Target and value. `++x` is `x += 1`.
    Assign(Option<BinaryOp>, ExprId, ExprId),
    /// `x++` or `x--`.
    PostStep(BinaryOp, ExprId),
    /// The length of an array that its buffer sizes.
    Length(ExprId),

    // Only after lowering.
    /// A call of one of WGSL's own functions, or of a helper.
    Native(Symbol, List),
    /// Has the type of the place that it points to.
    AddressOf(ExprId),
}

/// The scalars of a value of any type, flat and in order, as bits. Its type says how many there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Constant(u32);

impl Constant {
    /// The part that starts `scalars` into this one.
    pub(crate) fn skip(self, scalars: u64) -> Self {
        Self(self.0 + scalars as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct List {
    start: u32,
    length: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Swizzle {
    components: [u8; 4],
    size: u8,
    /// Whether it was spelled with `rgba`.
    pub is_colour: bool,
}

impl Swizzle {
    /// Takes the first four.
    pub(crate) fn new(picks: impl IntoIterator<Item = u8>) -> Self {
        let mut swizzle = Self { components: [0; 4], size: 0, is_colour: false };
        for (slot, pick) in swizzle.components.iter_mut().zip(picks) {
            *slot = pick;
            swizzle.size += 1;
        }
        swizzle
    }

    pub(crate) fn components(&self) -> &[u8] {
        &self.components[..usize::from(self.size)]
    }

    pub(crate) fn letters(&self) -> impl Iterator<Item = char> {
        let letters = if self.is_colour { b"rgba" } else { b"xyzw" };
        self.components().iter().map(move |&pick| char::from(letters[usize::from(pick)]))
    }

    pub(crate) fn size(self) -> u8 {
        self.size
    }
}

impl ExprKind {
    /// What a member, an element or a swizzle is taken from.
    pub(crate) fn base(self) -> Option<ExprId> {
        match self {
            Self::Member(base, _) | Self::Index(base, _) | Self::Swizzle(base, _) => Some(base),
            _ => None,
        }
    }
}

impl Module {
    pub(crate) fn kind(&self, id: ExprId) -> ExprKind {
        self.exprs[id].kind
    }

    pub(crate) fn ty(&self, id: ExprId) -> TypeId {
        self.exprs[id].ty
    }

    pub(crate) fn add_list(&mut self, items: &[ExprId]) -> List {
        let start = self.lists.len() as u32;
        self.lists.extend_from_slice(items);
        List { start, length: items.len() as u32 }
    }

    pub(crate) fn list(&self, list: List) -> &[ExprId] {
        &self.lists[list.start as usize..][..list.length as usize]
    }

    pub(crate) fn add_constant(&mut self, words: &[u32]) -> Constant {
        self.words.extend_from_slice(words);
        Constant((self.words.len() - words.len()) as u32)
    }

    pub(crate) fn words(&self, constant: Constant, ty: TypeId) -> &[u32] {
        &self.words[constant.0 as usize..][..self.types.facts(ty).scalars as usize]
    }

    /// The value of a literal, of a folded expression or of a named constant.
    #[inline]
    pub(crate) fn constant(&self, id: ExprId) -> Option<Constant> {
        match self.kind(id) {
            ExprKind::Constant(constant) => Some(constant),
            ExprKind::Local(local) => self.locals[local].value,
            ExprKind::Global(global) if self.globals[global].space == Space::Constant => self.globals[global].value,
            _ => None,
        }
    }

    pub(crate) fn constant_words(&self, id: ExprId) -> Option<&[u32]> {
        self.constant(id).map(|constant| self.words(constant, self.ty(id)))
    }

    /// The value of a constant `int` or `uint`.
    pub(crate) fn constant_integer(&self, id: ExprId) -> Option<i64> {
        let bits = self.constant_words(id)?.first()?;
        match self.ty(id) {
            TypeId::INT => Some(bits.cast_signed().into()),
            TypeId::UINT => Some((*bits).into()),
            _ => None,
        }
    }

    /// What is left when all members, indices and swizzles are taken off.
    pub(crate) fn root(&self, mut id: ExprId) -> ExprId {
        while let Some(base) = self.kind(id).base() {
            id = base;
        }
        id
    }

    pub(crate) fn root_global(&self, id: ExprId) -> Option<GlobalId> {
        match self.kind(self.root(id)) {
            ExprKind::Global(global) => Some(global),
            _ => None,
        }
    }

    /// Whether both are written alike and have no effects, so that they are the same place or the same value. A native
    /// function that has effects takes a pointer, and pointers never count as the same.
    pub(crate) fn is_same(&self, a: ExprId, b: ExprId) -> bool {
        use ExprKind as K;
        let (first, second) = (self.kind(a), self.kind(b));
        let is_same_operation = match (first, second) {
            (K::Constant(_), K::Constant(_)) => self.constant_words(a) == self.constant_words(b),
            (K::Local(_) | K::Global(_), _) => first == second,
            (K::Member(_, first), K::Member(_, second)) => first == second,
            (K::Swizzle(_, first), K::Swizzle(_, second)) => first.components() == second.components(),
            (K::Index(..), K::Index(..)) | (K::Construct(_), K::Construct(_)) => true,
            (K::Unary(first, _), K::Unary(second, _)) => first == second,
            (K::Binary(first, ..), K::Binary(second, ..)) => first == second,
            (K::Native(first, _), K::Native(second, _)) => first == second,
            _ => false,
        };
        let has_same_operands = || {
            let (first, second) = (self.operands(first), self.operands(second));
            first.len() == second.len() && first.into_iter().zip(second).all(|(a, b)| self.is_same(a, b))
        };
        is_same_operation && self.ty(a) == self.ty(b) && has_same_operands()
    }

    /// In the order in which they run.
    #[inline(always)]
    pub(crate) fn operands(&self, kind: ExprKind) -> Operands {
        // Whole buffers are copied in a few instructions, and slices of any length by a call.
        self.lend_operands(kind, |operands| match *operands {
            [] => Operands::new(),
            [a] => Operands::from_buf_and_len([a; 4], 1),
            [a, b] => Operands::from_buf_and_len([a, b, b, b], 2),
            [a, b, c] => Operands::from_buf_and_len([a, b, c, c], 3),
            _ => Operands::from_slice(operands),
        })
    }

    /// The same without a copy, which would cost a walk more than most of its visits do.
    #[inline(always)]
    pub(crate) fn lend_operands<T>(&self, kind: ExprKind, read: impl FnOnce(&[ExprId]) -> T) -> T {
        use ExprKind as K;
        match kind {
            K::Constant(_) | K::Local(_) | K::Global(_) => read(&[]),
            K::Member(a, _) | K::Swizzle(a, _) | K::Unary(_, a) => read(&[a]),
            K::PostStep(_, a) | K::Length(a) | K::AddressOf(a) => read(&[a]),
            K::Index(a, b) | K::Binary(_, a, b) | K::Comma(a, b) | K::Assign(_, a, b) => read(&[a, b]),
            K::Conditional(a, b, c) => read(&[a, b, c]),
            K::Construct(list) | K::Call(_, list) | K::Builtin(_, list) | K::Native(_, list) => read(self.list(list)),
        }
    }

    /// How the operand at `position` is used.
    pub(crate) fn mode(&self, kind: ExprKind, position: usize) -> Mode {
        match (kind, position) {
            (ExprKind::Call(function, _), _) => {
                self.locals[self.functions[function].parameters[position]].mode.unwrap_or(Mode::In)
            }
            (ExprKind::Builtin(builtin, _), _) => builtin.mode(position),
            (ExprKind::Assign(None, ..), 0) => Mode::Out,
            (ExprKind::Assign(..) | ExprKind::PostStep(..), 0) => Mode::InOut,
            _ => Mode::In,
        }
    }

    /// The same operation on other operands; `id` itself if they are its own.
    pub(crate) fn with_operands(&mut self, id: ExprId, new: &[ExprId]) -> ExprId {
        use ExprKind as K;
        let expr = self.exprs[id];
        if self.lend_operands(expr.kind, |old| old.iter().eq(new)) {
            return id;
        }
        let kind = match expr.kind {
            K::Constant(_) | K::Local(_) | K::Global(_) => expr.kind,
            K::Member(_, index) => K::Member(new[0], index),
            K::Swizzle(_, swizzle) => K::Swizzle(new[0], swizzle),
            K::Unary(op, _) => K::Unary(op, new[0]),
            K::PostStep(op, _) => K::PostStep(op, new[0]),
            K::Length(_) => K::Length(new[0]),
            K::AddressOf(_) => K::AddressOf(new[0]),
            K::Index(..) => K::Index(new[0], new[1]),
            K::Binary(op, ..) => K::Binary(op, new[0], new[1]),
            K::Comma(..) => K::Comma(new[0], new[1]),
            K::Assign(op, ..) => K::Assign(op, new[0], new[1]),
            K::Conditional(..) => K::Conditional(new[0], new[1], new[2]),
            K::Construct(_) => K::Construct(self.add_list(new)),
            K::Call(function, _) => K::Call(function, self.add_list(new)),
            K::Builtin(builtin, _) => K::Builtin(builtin, self.add_list(new)),
            K::Native(name, _) => K::Native(name, self.add_list(new)),
        };
        self.exprs.add(Expr { kind, ..expr })
    }

    /// Calls `visit` on `id` and everything below it, parents first.
    pub(crate) fn visit(&self, id: ExprId, visit: &mut impl FnMut(ExprId)) {
        visit(id);
        self.lend_operands(self.kind(id), |operands| operands.iter().for_each(|&operand| self.visit(operand, visit)));
    }

    /// Calls `visit` for each mention of a local in the statement's own expressions.
    pub(crate) fn visit_locals(&self, stmt: &Stmt, visit: &mut impl FnMut(LocalId)) {
        for expr in stmt.exprs() {
            self.visit(expr, &mut |id| {
                if let ExprKind::Local(local) = self.kind(id) {
                    visit(local);
                }
            });
        }
    }
}
