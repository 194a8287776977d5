//! The tables that every stage adds to.

use crate::diagnostic::Reports;
use crate::name_log::{NameLog, NameUse, UseKind};
use crate::occurrence::{Meaning, Mention};
use crate::source::{Sources, Span};
use crate::survey::Survey;
use crate::symbol::{Symbol, Symbols};

#[derive(Default)]
pub(crate) struct Context {
    pub sources: Sources,
    pub symbols: Symbols,
    pub reports: Reports,
    /// Present while an editor's question is being answered.
    pub survey: Option<Box<Survey>>,
    /// Present if the host has asked for the list of constants.
    pub names: Option<Box<NameLog>>,
    /// Present while an editor's search for references is being answered.
    pub mentions: Option<Vec<Mention>>,
}

impl Context {
    pub(crate) fn log_mention(&mut self, symbol: Symbol, span: Span, meaning: Meaning) {
        if let Some(mentions) = &mut self.mentions {
            mentions.push(Mention { symbol, span, meaning });
        }
    }

    /// Records that `span` uses the name whose declaration starts with `declared`.
    pub(crate) fn log_use(&mut self, declared: Span, span: Span, kind: UseKind) {
        if let Some(names) = &mut self.names {
            names.uses.push(NameUse { declared_at: declared.start, span, kind });
        }
    }
}
