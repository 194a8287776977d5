//! Facts about a checked module, and the faults that only a view of the whole program shows.

mod calls;
mod returns;
mod unset;
mod varyings;

pub(crate) use self::calls::{CallGraph, Reach};
pub(crate) use self::varyings::{Interface, Port};
use crate::Stage;
use crate::context::Context;
use crate::diagnostic::Outcome;
use crate::ir::{Module, Space, Type};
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
    check_vertex_resources(context, module, &reaches)?;
    let interfaces = varyings::link(context, module, language, &graph, &reaches)?;
    Ok(Analysis { has_effects: graph.effects(&reaches), reaches, interfaces })
}

/// The vertex stage may only read memory, and a resource has one access in both stages.
fn check_vertex_resources(context: &mut Context, module: &Module, reaches: &[Reach]) -> Outcome<()> {
    let vertex = module.entry_points.iter().zip(reaches).find(|(entry, _)| entry.stage == Stage::Vertex);
    let Some((_, reach)) = vertex else { return Ok(()) };
    for (_, global) in module.globals.iter().filter(|(id, global)| global.written && reach.globals.contains(id)) {
        let is_image =
            matches!(module.types[module.types.innermost(global.variable.ty)], Type::Image(it) if it.is_storage());
        if is_image || matches!(global.space, Space::Buffer(_)) {
            let name = &context.symbols[global.variable.name];
            let message = format!("WebGPU does not let a vertex shader use `{name}`, since the program writes to it");
            context.reports.error(global.variable.span, message);
        }
    }
    context.reports.check()
}
