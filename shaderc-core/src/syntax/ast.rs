//! The tree of one stage, as it was written. It knows no types: `vec3(1)` is a call like any other.

use smallvec::SmallVec;

use crate::arena::{Arena, Id};
use crate::operator::{BinaryOp, UnaryOp};
use crate::source::Span;
use crate::symbol::Symbol;

#[derive(Default)]
pub(crate) struct Tree {
    pub declarations: Vec<Declaration>,
    pub expressions: Arena<Expression>,
    /// The words in text that had to be skipped. Any of them may have been declared there.
    pub skipped_words: rustc_hash::FxHashSet<Symbol>,
    /// The end of the text.
    pub end: Span,
}

#[derive(Clone, Copy)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

pub(crate) type ExpressionId = Id<Expression>;
pub(crate) type Arguments = SmallVec<[ExpressionId; 4]>;

pub(crate) struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
    /// The length of the longest way down from it.
    pub depth: u32,
}

pub(crate) enum ExpressionKind {
    Name(Symbol),
    Number(Symbol),
    Bool(bool),
    Unary(UnaryOp, ExpressionId),
    Binary {
        op: BinaryOp,
        op_span: Span,
        left: ExpressionId,
        right: ExpressionId,
    },
    Assign {
        op: Option<BinaryOp>,
        op_span: Span,
        target: ExpressionId,
        value: ExpressionId,
    },
    Step {
        op: BinaryOp,
        postfix: bool,
        target: ExpressionId,
    },
    Conditional([ExpressionId; 3]),
    Comma(ExpressionId, ExpressionId),
    /// The index is absent in the type of a constructor such as `float[](1., 2.)`.
    Index(ExpressionId, Option<ExpressionId>),
    Field(ExpressionId, Name),
    Call(ExpressionId, Arguments),
    /// An initialiser in braces.
    List(Vec<ExpressionId>),
}

pub(crate) struct Qualifier {
    pub word: Name,
    /// What stands in the parentheses of `layout`.
    pub layout: Vec<(Name, Option<ExpressionId>)>,
}

/// A pair of brackets in a type or after a declared name.
pub(crate) struct Dimension {
    pub size: Option<ExpressionId>,
    pub span: Span,
}

pub(crate) enum BaseType {
    Named(Name),
    Struct { name: Option<Name>, members: Vec<Variables> },
}

pub(crate) struct Type {
    pub qualifiers: Vec<Qualifier>,
    pub base: BaseType,
    pub dimensions: Vec<Dimension>,
    /// Without the qualifiers.
    pub span: Span,
}

pub(crate) struct Declarator {
    pub name: Name,
    pub dimensions: Vec<Dimension>,
    pub initializer: Option<ExpressionId>,
    /// From its name to its end.
    pub span: Span,
}

pub(crate) struct Variables {
    pub ty: Type,
    pub declarators: Vec<Declarator>,
}

pub(crate) struct Parameter {
    pub ty: Type,
    pub name: Option<Name>,
    pub dimensions: Vec<Dimension>,
}

pub(crate) struct Function {
    pub result: Type,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    /// Absent in a prototype.
    pub body: Option<Vec<Statement>>,
    /// The closing brace, or the semicolon of a prototype.
    pub end: Span,
}

/// A `uniform`, `buffer`, `in` or `out` block.
pub(crate) struct Block {
    pub qualifiers: Vec<Qualifier>,
    pub name: Name,
    pub members: Vec<Variables>,
    pub instance: Option<Declarator>,
}

pub(crate) enum Declaration {
    Variables(Variables),
    Function(Function),
    Block(Block),
    /// `precision highp float;`
    Precision(Type),
    /// `layout(std140) uniform;` with no names, or `invariant a, b;` with some.
    Qualifiers(Vec<Qualifier>, Vec<Name>),
}

pub(crate) struct Statement {
    pub kind: StatementKind,
    /// Its first token.
    pub span: Span,
    pub extent: Span,
}

pub(crate) enum Condition {
    Expression(ExpressionId),
    /// `while (bool going = f())`
    Declaration(Box<Variables>),
}

pub(crate) enum StatementKind {
    /// A lone `;`, or what could not be parsed.
    Empty,
    Declaration(Box<Declaration>),
    Expression(ExpressionId),
    Block(Vec<Statement>),
    If(ExpressionId, Box<Statement>, Option<Box<Statement>>),
    /// Also `while`.
    For {
        init: Option<Box<Statement>>,
        condition: Option<Condition>,
        step: Option<ExpressionId>,
        body: Box<Statement>,
    },
    DoWhile(Box<Statement>, ExpressionId),
    Switch(ExpressionId, Vec<Statement>),
    /// `case` with a value, `default` without.
    Label(Option<ExpressionId>),
    Break,
    Continue,
    Discard,
    Return(Option<ExpressionId>),
}
