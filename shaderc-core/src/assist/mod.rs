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

mod index;
mod repair;
mod text;

pub use self::index::{Index, Occurrence};
use crate::context::Context;
use crate::diagnostic::Outcome;
use crate::ir::Module;
pub use crate::occurrence::SymbolKind;
use crate::survey::Survey;
pub use crate::survey::{Item, ItemKind};
use crate::{Includes, Options, Shader, check, limits, preprocess, syntax};

/// The call that a cursor is in the parentheses of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// All that have the name. There is at least one.
    pub overloads: Vec<Item>,
    /// Counted from 0.
    pub argument: usize,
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
        let survey = Survey::new(self.file, byte, lead.is_some());
        let mut context = Context { survey: Some(Box::new(survey)), ..Context::default() };
        // Errors are expected, and are for a compilation to report.
        _ = limits::with_stack(|| self.run(&mut context, lead, includes));
        context.survey.map(|survey| *survey).unwrap_or_default()
    }

    fn run(&self, context: &mut Context, lead: Option<&str>, includes: &mut dyn Includes) -> Outcome<()> {
        let (tokens, language) = match lead {
            None => preprocess::preprocess(context, &self.shader.sources, self.options, includes)?,
            Some(lead) => {
                let (before, lead, language) =
                    preprocess::until_cursor(context, &self.shader.sources, self.options, includes, lead)?;
                (repair::finish(&mut context.symbols, before, &lead), language)
            }
        };
        let tree = syntax::parse(context, &tokens)?;
        check::check(context, &mut Module::default(), &tree, &language, self.shader.stage, None).map(drop)
    }
}
