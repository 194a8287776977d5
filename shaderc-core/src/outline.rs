//! A quick look at the names in a text.

use std::collections::BTreeSet;

use crate::limits;
use crate::preprocess::{Kind, Lexer};
use crate::symbol::{SymbolMap, Symbols, sym};

/// What a text mentions, found without preprocessing or parsing it. A host recognises dialects by this.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// Every identifier outside of comments, those in directives and in inactive `#if` branches included.
    pub identifiers: BTreeSet<String>,
    /// The names that stand between `void` and `(`.
    pub void_functions: BTreeSet<String>,
}

/// Skims `text` for the names in it. A text too large to compile has none.
pub fn outline(text: &str) -> Outline {
    if text.len() > limits::SOURCE_BYTES {
        return Outline::default();
    }
    let (mut symbols, mut lexer) = (Symbols::default(), Lexer::new(&text.into(), 0));
    let (mut previous, mut seen) = ([sym::EMPTY; 2], SymbolMap::<bool>::default());
    let mut void_functions = Vec::new();
    lexer.take_while(&mut symbols, |token| {
        match token.kind {
            Kind::Newline => return true,
            Kind::Word => *seen.entry(token.symbol) = true,
            Kind::OpenParen if previous[0] == sym::VOID => void_functions.push(previous[1]),
            _ => {}
        }
        previous = [previous[1], token.symbol];
        token.kind != Kind::End
    });
    let identifiers = seen.iter().filter(|entry| *entry.1).map(|(name, _)| symbols[name].to_owned());
    let void_functions = void_functions.into_iter().map(|name| symbols[name].to_owned());
    Outline { identifiers: identifiers.collect(), void_functions: void_functions.collect() }
}
