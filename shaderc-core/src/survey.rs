//! What the preprocessor and the checker look out for when an editor asks about a place, and what they find.

use std::ops::Range;

use crate::comment::declaration;
use crate::source::{Location, Sources, Span};

/// The word that stands for the cursor among the tokens. No text can spell it.
pub(crate) const MARKER: &str = "<cursor>";

/// Something that has a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// As it is written.
    pub name: String,
    /// What it is.
    pub kind: ItemKind,
    /// One line of GLSL, such as `uniform vec3 tint` or `float f(vec2 p)`.
    pub declaration: String,
    /// The bytes of each parameter in `declaration`.
    pub parameters: Vec<Range<usize>>,
    /// The comment beside or above it, or what a built-in does.
    pub description: Option<String>,
    /// Of its name where it is defined. A built-in has none.
    pub location: Option<Location>,
    /// Of a struct.
    pub members: Vec<Item>,
}

/// What an [`Item`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ItemKind {
    /// Of a struct or block, or a swizzle.
    Member,
    /// A variable or a parameter of the function around the cursor.
    Local,
    /// A uniform, an input, an output or any other variable at file scope.
    Global,
    /// A `const` at file scope.
    Constant,
    /// One overload.
    Function,
    /// With or without parameters.
    Macro,
    /// A struct or a built-in type.
    Type,
    /// Such as `uniform` or `return`.
    Keyword,
    /// What an `#include` names.
    File,
}

impl Item {
    /// An item without a place, a description or parts.
    pub fn new(kind: ItemKind, name: &str, declaration: impl Into<String>) -> Self {
        let (parameters, description, location, members) = Default::default();
        Self { name: name.into(), kind, declaration: declaration.into(), parameters, description, location, members }
    }

    /// `lead` stands before the name.
    pub(crate) fn callable(kind: ItemKind, lead: &str, name: &str, parameters: impl Iterator<Item = String>) -> Self {
        let mut item = Self::new(kind, name, format!("{lead} {name}("));
        for parameter in parameters {
            item.declaration += if item.parameters.is_empty() { "" } else { ", " };
            item.parameters.push(item.declaration.len()..item.declaration.len() + parameter.len());
            item.declaration += &parameter;
        }
        item.declaration.push(')');
        item
    }

    /// `span` starts with its name.
    pub(crate) fn declared_at(self, sources: &Sources, span: Span) -> Self {
        let (root, description) = (sources.root(span), declaration(sources, span).comment);
        let name = Span { end: root.end.min(root.start + self.name.len() as u32), ..root };
        Self { location: sources.locate(name), description, ..self }
    }
}

/// What the stages look out for, and what they have found. A compilation has none.
#[derive(Default)]
pub(crate) struct Survey {
    file: String,
    byte: usize,
    /// The preprocessor is to stop at the cursor, and whether it has.
    pub stops: bool,
    pub has_stopped: bool,
    pub found: Vec<Item>,
}

impl Survey {
    pub(crate) fn new(file: &str, byte: usize, stops: bool) -> Self {
        Self { file: file.into(), byte, stops, ..Self::default() }
    }

    /// What was found, if the preprocessor got as far as the cursor.
    pub(crate) fn reached(self) -> Option<Vec<Item>> {
        self.has_stopped.then_some(self.found)
    }

    /// The bytes of `span`, if it was spelled in the cursor's file.
    fn bytes(&self, sources: &Sources, span: Span) -> Option<Range<usize>> {
        let file = sources.file(span).filter(|file| file.name == self.file)?;
        Some(file.bytes(span))
    }

    pub(crate) fn is_in(&self, sources: &Sources, span: Span) -> bool {
        !self.stops && self.bytes(sources, span).is_some_and(|bytes| bytes.contains(&self.byte))
    }

    /// Whether the preprocessor ends before the token at `span`.
    pub(crate) fn ends_before(&mut self, sources: &Sources, span: Span) -> bool {
        let ends = self.stops && !self.has_stopped && self.bytes(sources, span).is_some_and(|it| it.start >= self.byte);
        self.has_stopped |= ends;
        ends
    }
}
