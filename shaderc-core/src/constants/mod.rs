//! Lists the macros, constants and switches that a host can offer as controls.
//!
//! Values are read from the sources as they are written, so a [`Replacement`](crate::Replacement) does not change them.

mod evaluate;
mod switches;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use self::evaluate::Evaluator;
use crate::analysis::Reach;
use crate::context::Context;
use crate::ir::Module;
use crate::name_log::{NameLog, UseKind};
use crate::reflect::{Declaration, ValueType};
use crate::source::{Sources, Span};
use crate::tokens::{TokenKind, Tokens};
use crate::{comment, limits};

/// A name in the source whose value can be changed by replacing a piece of text.
///
/// It is a `#define`, a `const` or a global that is never written, whose value is made of numbers, built-in functions
/// and mathematical constants; or a macro that is only tested for. These are not listed: names that no reachable code
/// uses, include guards, mathematical constants such as `PI`, and values that depend on another name, since those follow
/// that name.
///
/// ```
/// use shaderc_core::{NoIncludes, Options, Replacement, Shader, Source, Stage, compile};
///
/// let glsl = "#define GAIN (1. / 4.)\nvoid main() { gl_FragColor = GAIN * gl_FragCoord; }";
/// let shaders = [Shader::new(Stage::Fragment, Source::new("a.frag", glsl))];
/// let mut options = Options::default();
/// options.list_constants = true;
/// let gain = compile(&shaders, &options, &mut NoIncludes).program.expect("it is valid").constants.remove(0);
/// assert_eq!((gain.name.as_str(), &gain.value[..]), ("GAIN", &[0.25][..]));
///
/// options.replacements.push(Replacement::new("a.frag", gain.value_bytes, "0.75"));
/// assert!(compile(&shaders, &options, &mut NoIncludes).program.expect("it is valid").wgsl.contains("0.75"));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constant {
    /// The name of the macro or the variable.
    pub name: String,
    /// What it is, and so how it can be changed.
    pub kind: ConstantKind,
    /// For an array, the type of an element. A switch is a `bool`.
    pub ty: ValueType,
    /// Whether it is an array, of as many elements as `value` holds.
    pub is_array: bool,
    /// Every component of every element.
    pub value: Vec<f64>,
    /// The text of the value in the declaration's source. For a switch it is the `//` before the directive, and so is
    /// empty if the switch is on.
    pub value_bytes: Range<usize>,
    /// Where it is declared, and its comment.
    pub declaration: Declaration,
    /// The function that a local constant is declared in.
    pub function: Option<String>,
}

/// What a [`Constant`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConstantKind {
    /// A variable, or a macro that only the code reads.
    Value,
    /// A macro whose value an `#if` reads.
    Condition,
    /// A macro that directives test for and nothing reads. Its `#define` may be commented out.
    Switch,
}

/// A macro or a variable whose value has not been evaluated yet.
struct Candidate<'a> {
    name: &'a str,
    /// From the name to the end of the value.
    span: Span,
    value_bytes: Range<usize>,
    value_text: &'a str,
    /// `None` for a macro.
    type_name: Option<&'a str>,
    function: Option<&'a str>,
}

/// How reachable code uses one declaration.
#[derive(Clone, Copy, Default)]
struct Usage {
    is_read: bool,
    is_in_condition: bool,
    is_tested: bool,
}

/// Takes the context's log. The list is empty if there is none.
pub(crate) fn list(context: &mut Context, module: &Module, reaches: &[Reach]) -> Vec<Constant> {
    let Some(log) = context.names.take() else { return Vec::new() };
    let unreachable = UnreachableCode::new(&log, reaches);
    let mut usages: FxHashMap<u32, Usage> = FxHashMap::default();
    for name_use in log.uses.iter().filter(|it| !unreachable.contains(context.sources.root(it.span))) {
        let usage = usages.entry(name_use.declared_at).or_default();
        usage.is_read |= name_use.kind != UseKind::Test;
        usage.is_in_condition |= name_use.kind == UseKind::Condition;
        usage.is_tested |= name_use.kind == UseKind::Test;
    }
    let usage_of = |span: Span| usages.get(&span.start).copied().unwrap_or_default();

    let mut candidates = candidates(context, &log, module);
    candidates.retain(|candidate| usage_of(candidate.span).is_read);
    candidates.truncate(limits::LISTED_CONSTANTS);
    let evaluator = Evaluator::new(&candidates);
    let mut found = Vec::new();
    for candidate in candidates {
        let Some(value) = evaluator.adjustable_value(&candidate) else { continue };
        let is_in_condition = usage_of(candidate.span).is_in_condition;
        let constant = Constant {
            name: candidate.name.into(),
            kind: if is_in_condition { ConstantKind::Condition } else { ConstantKind::Value },
            ty: value.ty,
            is_array: value.is_array,
            value: value.numbers,
            value_bytes: candidate.value_bytes,
            declaration: declaration(&context.sources, candidate.span),
            function: candidate.function.map(String::from),
        };
        found.push((candidate.span.start, constant));
    }
    let tested = log.macros.iter().filter(|it| usage_of(it.name_span).is_tested && !usage_of(it.name_span).is_read);
    found.extend(switches::defined(context, &log, tested));
    found.extend(switches::commented_out(context, log.undefined.iter().filter(|it| !unreachable.contains(it.1))));
    found.sort_by_key(|(start, _)| *start);
    without_repeats(found.into_iter().map(|(_, constant)| constant))
}

/// A file is read once for each stage, and may be included more than once.
fn without_repeats(constants: impl Iterator<Item = Constant>) -> Vec<Constant> {
    let mut unique: Vec<Constant> = Vec::new();
    for constant in constants.take(limits::LISTED_CONSTANTS) {
        let is_same = |other: &&mut Constant| {
            other.value_bytes == constant.value_bytes && other.declaration.file == constant.declaration.file
        };
        match unique.iter_mut().find(is_same) {
            Some(first) if constant.kind == ConstantKind::Condition => first.kind = constant.kind,
            Some(_) => {}
            None => unique.push(constant),
        }
    }
    unique
}

/// The spans of the functions that no entry point calls, in order.
struct UnreachableCode(Vec<Span>);

impl UnreachableCode {
    fn new(log: &NameLog, reaches: &[Reach]) -> Self {
        let reached: FxHashSet<usize> = reaches.iter().flat_map(|it| &it.functions).map(|id| id.index()).collect();
        let mut spans = Vec::from_iter(log.functions.iter().filter(|it| !reached.contains(&it.0)).map(|it| it.1));
        spans.sort_by_key(|span| span.start);
        Self(spans)
    }

    fn contains(&self, span: Span) -> bool {
        self.0[..self.0.partition_point(|it| it.start <= span.start)].last().is_some_and(|it| span.start < it.end)
    }
}

fn candidates<'a>(context: &'a Context, log: &'a NameLog, module: &Module) -> Vec<Candidate<'a>> {
    let Context { sources, symbols, .. } = context;
    let mut candidates = Vec::new();
    for definition in &log.macros {
        if let Some(body) = definition.body
            && body.start > definition.name_span.end
            && switches::directive_start(sources, definition.name_span).is_some()
            && let Some(file) = sources.file(body)
            && let Some(value_text) = sources.text(body)
        {
            let (name, span) = (&symbols[definition.name], Span { end: body.end, ..definition.name_span });
            let value_bytes = file.bytes(body);
            candidates.push(Candidate { name, span, value_bytes, value_text, type_name: None, function: None });
        }
    }
    let written: FxHashSet<u32> =
        module.globals.iter().filter(|(_, it)| it.written).map(|(_, it)| it.variable.span.start).collect();
    for variable in log.variables.iter().filter(|it| it.span.expansion == 0 && !written.contains(&it.span.start)) {
        if let Some(file) = sources.file(variable.span)
            && let Some(text) = sources.text(variable.span)
            && let Some(start) = initialiser_start(text)
        {
            let bytes = file.bytes(variable.span);
            candidates.push(Candidate {
                name: &symbols[variable.name],
                span: variable.span,
                value_bytes: bytes.start + start..bytes.end,
                value_text: &text[start..],
                type_name: Some(&variable.type_name),
                function: variable.function.map(|function| &symbols[function]),
            });
        }
    }
    candidates.retain(|candidate| candidate.value_text.len() <= limits::LISTED_VALUE_BYTES);
    candidates.sort_by_key(|candidate| candidate.span.start);
    candidates
}

/// The offset of the first token after the `=` of a declarator.
fn initialiser_start(declarator: &str) -> Option<usize> {
    let mut tokens = Tokens::new(declarator).filter(|it| !matches!(it.kind, TokenKind::Comment | TokenKind::Newline));
    tokens.find(|token| token.text == "=")?;
    Some(tokens.next()?.start)
}

/// Alternative definitions are often left as comments above the one in use, and do not describe it.
fn declaration(sources: &Sources, span: Span) -> Declaration {
    let mut declaration = comment::declaration(sources, span);
    if let Some(comment) = declaration.comment.take() {
        let prose = comment.lines().filter(|line| !line.starts_with('#') && !line.starts_with("const "));
        declaration.comment = Some(Vec::from_iter(prose).join("\n")).filter(|comment| !comment.is_empty());
    }
    declaration
}
