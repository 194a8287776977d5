//! Facts about a checked module, and the errors that only a view of the whole program shows.

mod brush;
mod calls;
mod levels;
mod ranges;
mod returns;
mod size;
mod trips;
mod unset;
mod varyings;

pub(crate) use self::brush::has_brush;
pub(crate) use self::calls::{CallGraph, Reach};
pub(crate) use self::levels::textures_read_by_level;
pub(crate) use self::size::Sizes;
pub(crate) use self::trips::prove as prove_trips;
pub(crate) use self::varyings::{Interface, Port};
use crate::context::Context;
use crate::diagnostic::Outcome;
use crate::ir::Module;
use crate::language::Language;

pub(crate) struct Analysis {
    /// What each entry point reaches.
    pub reaches: Vec<Reach>,
    /// For each function, whether a call does more than give a value and fill its `out` arguments.
    pub has_effects: Vec<bool>,
    /// The inputs and outputs of each entry point.
    pub interfaces: Vec<Interface>,
}

/// `language` is that of the last stage.
pub(crate) fn analyse(context: &mut Context, module: &Module, language: &Language) -> Outcome<Analysis> {
    let graph = CallGraph::new(module);
    graph.check(context, module, language.strict)?;
    let reaches = graph.reaches(module);
    for &function in reaches.iter().flat_map(|reach| &reach.functions) {
        returns::warn(context, module, function);
        unset::warn(context, module, function);
    }
    let interfaces = varyings::link(context, module, language, &graph, &reaches)?;
    Ok(Analysis { has_effects: graph.effects(&reaches), reaches, interfaces })
}

/// For a module that has been rewritten since its analysis. Nothing is reported a second time.
pub(crate) fn renew(context: &mut Context, module: &Module, language: &Language) -> Outcome<Analysis> {
    let graph = CallGraph::new(module);
    let (reaches, reported) = (graph.reaches(module), std::mem::take(&mut context.reports));
    let interfaces = varyings::link(context, module, language, &graph, &reaches);
    if interfaces.is_ok() {
        context.reports = reported;
    }
    Ok(Analysis { has_effects: graph.effects(&reaches), reaches, interfaces: interfaces? })
}
