//! What an editor asks about a place in a text: what is there, what could be there, and which call it is in.
//!
//! Each question runs the preprocessor, the parser and the checker once or twice, and nothing is kept between
//! questions. The text need not compile: only what stands before the place has to make sense.
//!
//! ```
//! use shaderc_core::assist::Cursor;
//! use shaderc_core::{NoIncludes, Options, Shader, Source, Stage};
//!
//! let text = "struct Ray { vec3 from, to; }; void main() { Ray ray; if (ray.";
//! let (shader, options) = (Shader::new(Stage::Fragment, Source::new("a.frag", text)), Options::default());
//! let cursor = Cursor::new(&shader, &options, "a.frag", text, text.len());
//! let items = cursor.completions(&mut NoIncludes).expect("the shader reads the file");
//! assert_eq!([&items[0].declaration, &items[1].declaration], ["vec3 from", "vec3 to"]);
//! ```

mod mend;
mod text;

use std::ops::Range;

use crate::context::Context;
use crate::diagnostic::Outcome;
use crate::ir::Module;
use crate::source::{Sources, Span};
use crate::{Includes, Location, Options, Shader, check, limits, preprocess, syntax};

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
    pub(crate) fn new(kind: ItemKind, name: &str, declaration: impl Into<String>) -> Self {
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
        let (root, description) = (sources.root(span), crate::reflect::declaration(sources, span).comment);
        let name = Span { end: root.end.min(root.start + self.name.len() as u32), ..root };
        Self { location: sources.locate(name), description, ..self }
    }
}

/// The call that a cursor is in the parentheses of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// All that have the name. There is at least one.
    pub overloads: Vec<Item>,
    /// Counted from 0.
    pub argument: usize,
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
    /// The bytes of `span`, if it was spelled in the cursor's file.
    fn bytes(&self, sources: &Sources, span: Span) -> Option<Range<usize>> {
        let file = sources.file(span).filter(|file| file.name == self.file)?;
        Some((span.start - file.base) as usize..(span.end - file.base) as usize)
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

/// A place in one of a shader's sources, or in a file that they include.
///
/// Every question gives `None` if the shader never gets as far as the place, so that another shader can be tried.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    shader: &'a Shader,
    options: &'a Options,
    file: &'a str,
    text: &'a str,
    byte: usize,
}

impl<'a> Cursor<'a> {
    /// `text` is that of the source named `file`, without any byte order mark, and `byte` an offset in it.
    pub fn new(shader: &'a Shader, options: &'a Options, file: &'a str, text: &'a str, byte: usize) -> Self {
        Self { shader, options, file, text, byte: text.floor_char_boundary(byte) }
    }

    /// What could stand in place of the word at the cursor, whatever has been typed of it. The nearest come first.
    pub fn completions(&self, includes: &mut dyn Includes) -> Option<Vec<Item>> {
        let code = text::code_before(self.text, self.byte);
        let start = text::word(self.text, self.byte).start;
        let items = self.visible(code.as_deref().unwrap_or(self.text), start, includes)?;
        let is_number = code.as_deref().is_some_and(text::ends_in_number);
        Some(if code.is_none() || is_number { Vec::new() } else { items })
    }

    /// What the word at the cursor means: one item, or every overload if the call does not say which.
    pub fn meaning(&self, includes: &mut dyn Includes) -> Option<Vec<Item>> {
        let word = text::word(self.text, self.byte);
        let exact = self.survey(if word.is_empty() { self.byte } else { word.start }, None, includes).found;
        if !exact.is_empty() {
            return Some(exact);
        }
        let mut items = self.completions(includes)?;
        items.retain(|item| item.name == self.text[word.clone()] && item.kind != ItemKind::Keyword);
        // The preprocessor comes first.
        if items.iter().any(|item| item.kind == ItemKind::Macro) {
            items.retain(|item| item.kind == ItemKind::Macro);
        }
        Some(items)
    }

    /// The inner `None` says that the cursor is in no call of a known function or macro.
    pub fn call(&self, includes: &mut dyn Includes) -> Option<Option<Call>> {
        let code = text::code_before(self.text, self.byte).unwrap_or_default();
        let Some((name, argument)) = text::open_call(&code) else { return Some(None) };
        let mut overloads = self.visible(&code, name.start, includes)?;
        overloads.retain(|item| item.name == code[name.clone()] && item.declaration.contains('('));
        overloads.retain(|item| matches!(item.kind, ItemKind::Function | ItemKind::Macro));
        Some((!overloads.is_empty()).then_some(Call { overloads, argument }))
    }

    /// What the cursor's file declares at file scope, in order.
    pub fn symbols(&self, includes: &mut dyn Includes) -> Option<Vec<Item>> {
        let mut items = self.survey(self.text.len(), Some(""), includes).reached()?;
        items.retain(|item| {
            item.kind != ItemKind::Local && item.location.as_ref().is_some_and(|it| it.file == self.file)
        });
        items.sort_by_key(|item| item.location.as_ref().map(|it| (it.line, it.column)));
        Some(items)
    }

    /// What a word that starts at `start` could be: a member if a dot stands before it, and else anything in scope.
    fn visible(&self, code: &str, start: usize, includes: &mut dyn Includes) -> Option<Vec<Item>> {
        let base = text::base(&code[..start]);
        let mut items = self.survey(base, Some(&code[base..start]), includes).reached()?;
        items.retain(|item| base == start || item.kind == ItemKind::Member);
        items.sort_by_key(|item| (item.location.is_none(), item.kind));
        Some(items)
    }

    /// With a `lead`, the text ends at `byte`, and goes on with that lead and the marker.
    fn survey(&self, byte: usize, lead: Option<&str>, includes: &mut dyn Includes) -> Survey {
        let survey = Survey { file: self.file.into(), byte, stops: lead.is_some(), ..Survey::default() };
        let mut context = Context { survey: Some(Box::new(survey)), ..Context::default() };
        // Errors are expected, and are for a compilation to tell.
        _ = limits::with_stack(|| self.run(&mut context, lead, includes));
        context.survey.map(|survey| *survey).unwrap_or_default()
    }

    fn run(&self, context: &mut Context, lead: Option<&str>, includes: &mut dyn Includes) -> Outcome<()> {
        let (tokens, language) = match lead {
            None => preprocess::preprocess(context, &self.shader.sources, self.options, includes)?,
            Some(lead) => {
                let (before, lead, language) =
                    preprocess::until_cursor(context, &self.shader.sources, self.options, includes, lead)?;
                (mend::finish(&mut context.symbols, before, &lead), language)
            }
        };
        let tree = syntax::parse(context, &tokens)?;
        check::check(context, &mut Module::default(), &tree, &language, self.shader.stage, None).map(drop)
    }
}

impl Survey {
    fn reached(self) -> Option<Vec<Item>> {
        self.has_stopped.then_some(self.found)
    }
}
