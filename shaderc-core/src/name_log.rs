//! What the preprocessor and the checker record about macros and constants, when a host has asked for their list.

use crate::source::Span;
use crate::symbol::Symbol;

#[derive(Default)]
pub(crate) struct NameLog {
    pub macros: Vec<MacroDefinition>,
    pub variables: Vec<ConstantVariable>,
    pub uses: Vec<NameUse>,
    /// The names that a directive has asked about while they were no macro, with the place of the question.
    pub undefined: Vec<(Symbol, Span)>,
    /// The index of each function that has a body, and the text from its name to its closing brace.
    pub functions: Vec<(usize, Span)>,
}

/// A macro that takes no arguments.
pub(crate) struct MacroDefinition {
    pub name: Symbol,
    pub name_span: Span,
    /// `None` if it is empty.
    pub body: Option<Span>,
}

/// A global or a local `const` whose initialiser is constant.
pub(crate) struct ConstantVariable {
    pub name: Symbol,
    /// From the name to the end of the initialiser.
    pub span: Span,
    pub type_name: String,
    /// The function that it is declared in.
    pub function: Option<Symbol>,
}

pub(crate) struct NameUse {
    /// The offset of the name in its declaration.
    pub declared_at: u32,
    pub span: Span,
    pub kind: UseKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UseKind {
    /// The value is read by the code.
    Value,
    /// The value is read by an `#if`.
    Condition,
    /// `#ifdef`, `#ifndef` or `defined` asks about the macro.
    Test,
}
