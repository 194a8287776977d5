//! Finds switches: macros that directives only test for, whether their `#define` is active or commented out.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Constant, ConstantKind, declaration};
use crate::context::Context;
use crate::limits;
use crate::name_log::{MacroDefinition, NameLog};
use crate::reflect::{Scalar, ValueType};
use crate::source::{Sources, Span};
use crate::symbol::Symbol;
use crate::tokens::{TokenKind, Tokens};

/// The switches that are on, each with its offset. A macro that is tested for before it is defined is an include guard
/// or a default, and is left out.
pub(super) fn defined<'a>(
    context: &Context,
    log: &NameLog,
    tested: impl Iterator<Item = &'a MacroDefinition>,
) -> Vec<(u32, Constant)> {
    let mut switches = Vec::new();
    for &MacroDefinition { name, name_span, .. } in tested.take(limits::LISTED_CONSTANTS) {
        if log.undefined.iter().all(|&(undefined, _)| undefined != name)
            && let Some(hash) = directive_start(&context.sources, name_span)
        {
            switches.push((name_span.start, switch(&context.sources, name_span, hash..hash)));
        }
    }
    switches
}

/// The switches that are off, each with its offset: the first `//#define NAME` for each name in `undefined`.
pub(super) fn commented_out<'a>(
    context: &Context,
    undefined: impl Iterator<Item = &'a (Symbol, Span)>,
) -> Vec<(u32, Constant)> {
    let mut last_tests: FxHashMap<&str, Span> = undefined.map(|&(name, span)| (&context.symbols[name], span)).collect();
    let mut switches = Vec::new();
    for file in context.sources.files() {
        if last_tests.is_empty() {
            break;
        }
        let mut is_line_start = true;
        for token in Tokens::new(&file.text) {
            let is_first = std::mem::replace(&mut is_line_start, token.kind == TokenKind::Newline);
            if is_first
                && token.text.starts_with("//")
                && let Some((hash, name)) = definition_in_comment(token.text)
                && let Some(test) = last_tests.remove(&token.text[name.clone()])
            {
                let [start, end] = [name.start, name.end].map(|at| file.base + (token.start + at) as u32);
                let is_too_late = (file.base..start).contains(&test.start);
                if !is_too_late {
                    let name = Span { start, end, expansion: 0 };
                    switches.push((start, switch(&context.sources, name, token.start..token.start + hash)));
                }
            }
        }
    }
    switches
}

/// The offset of the `#`, and the bytes of the name, in a comment such as `// #define NAME`.
fn definition_in_comment(comment: &str) -> Option<(usize, Range<usize>)> {
    let hash = comment.len() - comment.trim_start_matches(['/', ' ', '\t']).len();
    let mut tokens = Tokens::new(&comment[hash..]);
    let [first, directive, name] = [tokens.next()?, tokens.next()?, tokens.next()?];
    ((first.text, directive.text) == ("#", "define")).then_some((hash, hash + name.start..hash + name.span().end))
}

/// The place of the `#` before a macro's name. There is none if the line is commented out in the source, and
/// only a replacement has made it active.
pub(super) fn directive_start(sources: &Sources, name: Span) -> Option<usize> {
    let file = sources.file(name)?;
    let line = file.text.get(file.line(name.start).1..file.bytes(name).start)?;
    let after_comment = line.rsplit_once("*/").map(|(_, rest)| rest);
    let directive = after_comment.into_iter().chain([line]).map(str::trim_start).find(|it| it.starts_with('#'))?;
    Some(file.bytes(name).start - directive.len())
}

fn switch(sources: &Sources, name: Span, slashes: Range<usize>) -> Constant {
    Constant {
        name: sources.text(name).unwrap_or_default().into(),
        kind: ConstantKind::Switch,
        ty: ValueType { scalar: Scalar::Bool, columns: 1, rows: 1 },
        is_array: false,
        value: vec![slashes.is_empty().into()],
        value_bytes: slashes,
        declaration: declaration(sources, name),
        function: None,
    }
}
