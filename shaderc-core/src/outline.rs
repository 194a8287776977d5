//! A quick look at the names in a text.

use std::collections::BTreeSet;

use crate::limits;
use crate::preprocess::{Kind, Lexer};
use crate::symbol::{Symbols, sym};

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
    let mut outline = Outline::default();
    if text.len() > limits::SOURCE_BYTES {
        return outline;
    }
    let (mut symbols, mut lexer) = (Symbols::default(), Lexer::new(&text.into(), 0));
    let mut previous = [sym::EMPTY; 2];
    loop {
        let token = lexer.next(&mut symbols);
        match token.kind {
            Kind::End => return outline,
            Kind::Newline => continue,
            Kind::Word if !outline.identifiers.contains(&symbols[token.symbol]) => {
                outline.identifiers.insert(symbols[token.symbol].to_owned());
            }
            Kind::OpenParen if previous[0] == sym::VOID => {
                outline.void_functions.insert(symbols[previous[1]].to_owned());
            }
            _ => {}
        }
        previous = [previous[1], token.symbol];
    }
}
