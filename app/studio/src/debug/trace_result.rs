//! A trace from a debug view, together with the build that is needed to interpret it.

use std::sync::Arc;

use shadepad_sketch::plan::{LinkedPass, Plan, is_user_defined};
use shaderc_core::Location;
use shaderc_core::inspect::{Site, Trace, Value};

pub(super) struct TraceResult {
    plan: Arc<Plan>,
    pass: usize,
    pub trace: Trace,
}

impl TraceResult {
    pub(super) fn new(plan: &Arc<Plan>, pass: usize, trace: Trace) -> Self {
        Self { plan: Arc::clone(plan), pass, trace }
    }

    pub(super) fn pass(&self) -> &LinkedPass {
        &self.plan.all_passes[self.pass]
    }

    pub(super) fn sites(&self) -> &[Site] {
        sites(self.pass())
    }

    /// The last place in the user's code that gave a value, which is most likely the colour.
    pub(super) fn end(&self) -> Option<&Location> {
        let hit = self.trace.hits.iter().rev().map(|hit| &self.sites()[hit.site]);
        hit.chain(self.sites()).map(|site| &site.location).find(|place| is_user_defined(&place.file))
    }

    /// Each site with how often it ran.
    pub(super) fn counts(&self) -> impl Iterator<Item = (&Site, u32)> {
        self.sites().iter().zip(self.trace.counts.iter().copied())
    }
}

pub(super) fn sites(pass: &LinkedPass) -> &[Site] {
    pass.program.instruments().map_or(&[], |instruments| &instruments.sites)
}

/// Formats a value with every digit that it takes to identify it exactly.
pub(super) fn exact(value: &Value) -> String {
    match value {
        Value::Float(number) => format!("{number:?}"),
        Value::Integer(number) => number.to_string(),
        Value::Bool(flag) => flag.to_string(),
        Value::List(items) => format!("({})", Vec::from_iter(items.iter().map(exact)).join(", ")),
        _ => "…".into(),
    }
}
