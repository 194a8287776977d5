//! What the preprocessor and the checker record about every name, when an editor asks for references.

use crate::source::Span;
use crate::symbol::Symbol;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SymbolKind {
    /// A variable or a parameter of a function, or a parameter of a macro.
    Local,
    /// A function, a struct or a variable that only the shader sees.
    Global,
    /// A uniform, a sampler, an image or a block, which a host binds by its name.
    Uniform,
    /// An input of a vertex shader.
    Attribute,
    /// Any other input or output of a stage.
    Varying,
    /// A member of a struct or a block.
    Member,
    /// A macro, whether it is defined or only tested for.
    Macro,
}

/// One name in the token stream. A name in a macro's body is recorded for each expansion.
pub(crate) struct Mention {
    pub symbol: Symbol,
    /// It starts with the name.
    pub span: Span,
    pub meaning: Meaning,
}

#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    Declares(SymbolKind),
    /// The span starts with the name in its declaration.
    RefersTo(Span),
    /// All definitions and uses of one macro name belong together, as `#if` may choose between the definitions.
    Macro {
        is_definition: bool,
    },
    /// A built-in or a swizzle.
    BuiltIn,
}
