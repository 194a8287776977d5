//! From a request to a graph that can be played, and again whenever a file changes.

#[cfg(test)]
mod archive;
mod reloader;
mod trial;
mod watcher;

use std::collections::BTreeSet;
use std::path::PathBuf;

use shaderc_core::Diagnostic;
use shaderc_core::inspect::LoopBudget;

pub(crate) use reloader::Reloader;
pub(crate) use trial::Trial;

use crate::dialect::{self, Request};
use crate::fault::contain;
use crate::files::{Files, Texts};
use crate::plan::Plan;
use crate::render::{Cache, Gpu, Graph};

/// naga and the drivers recurse as deeply as a shader nests. Only the pages that are touched cost memory.
pub(crate) const STACK_SIZE: usize = 256 << 20;

pub(crate) struct Build {
    /// Present if every pass compiled, even though a picture or mesh may be missing.
    pub graph: Option<Graph>,
    pub diagnostics: Vec<Diagnostic>,
    /// Every text that it read.
    pub texts: Texts,
    /// Every other file that it read.
    pub media: BTreeSet<PathBuf>,
}

impl Build {
    pub(crate) fn new(gpu: &Gpu, request: &Request, files: &mut Files, cache: &mut Cache) -> Self {
        let mut diagnostics = Vec::new();
        let graph = contain(|| {
            let mut sketch = dialect::open(request, files)?;
            let mut budget = LoopBudget::default();
            budget.turns = request.loop_budget;
            budget.vertex_stage_reports = gpu.device.features().contains(wgpu::Features::VERTEX_WRITABLE_STORAGE);
            sketch.passes.iter_mut().for_each(|pass| pass.options.loop_budget = Some(budget));
            let mut plan = Plan::new(sketch, files, &mut diagnostics);
            plan.iter_mut().for_each(|plan| plan.mount(&request.lenses, files, &mut diagnostics));
            plan.map(|plan| Graph::new(gpu, plan, files, cache, &mut diagnostics)).transpose()
        });
        let graph = graph.flatten().map_err(|fault| diagnostics.push(fault.into())).ok().flatten();
        Self { graph, diagnostics, texts: files.texts.clone(), media: files.media.clone() }
    }
}
