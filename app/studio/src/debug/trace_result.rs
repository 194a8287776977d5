//! A trace from a debug view, together with the build that is needed to interpret it.

use std::sync::Arc;

use shadepad_sketch::plan::{Plan, Step, is_user_defined};
use shaderc_core::Location;
use shaderc_core::inspect::{Site, Trace, Value};

pub(super) struct TraceResult {
    plan: Arc<Plan>,
    step: usize,
    pub trace: Trace,
}

impl TraceResult {
    pub(super) fn new(plan: &Arc<Plan>, step: usize, trace: Trace) -> Self {
        Self { plan: Arc::clone(plan), step, trace }
    }

    pub(super) fn step(&self) -> &Step {
        &self.plan.steps[self.step]
    }

    pub(super) fn sites(&self) -> &[Site] {
        sites(self.step())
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

pub(super) fn sites(step: &Step) -> &[Site] {
    step.program.instruments().map_or(&[], |instruments| &instruments.sites)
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
