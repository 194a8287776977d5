//! From a request to a graph that can be played, and again whenever a file changes.

#[cfg(test)]
mod archive;
mod deferred;
mod preflight;
mod reloader;
mod scheduler;
#[cfg(test)]
mod tests;
mod watcher;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;
use shadepad_sketch::dialect::{self, Request};
use shadepad_sketch::error::catch_panic;
use shadepad_sketch::files::{Files, Texts};
use shadepad_sketch::model::Work;
use shadepad_sketch::plan::Plan;
use shaderc_core::Diagnostic;
use shaderc_core::inspect::LoopBudget;

pub use self::preflight::Preflight;
pub use self::reloader::Reloader;
use crate::render::{Cache, Gpu, Graph};

/// In operations, and about as much as the usual loop budget allows. No slice can be shorter than one invocation, so in
/// the window even finite loops draw on the budget if they could take longer.
const LONGEST_INVOCATION_IN_THE_WINDOW: u64 = 1 << 28;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Numbers {
    Constant,
    /// Each pass also gets a pipeline that reads them from a buffer.
    Live,
}

pub struct Build {
    /// Present if every pass compiled, even though a picture or mesh may be missing.
    pub graph: Option<Graph>,
    pub diagnostics: Vec<Diagnostic>,
    /// Every text that it read.
    pub texts: Texts,
    /// Every other file that it read.
    pub media: BTreeSet<PathBuf>,
}

impl Build {
    /// Waits for the driver.
    pub fn new(gpu: &Gpu, request: &Request, files: &mut Files, cache: &mut Cache) -> Self {
        let mut build = Self::draft(gpu, request, files, cache, Numbers::Constant);
        build.graph.iter().for_each(|graph| graph.awaited().par_iter().for_each(|order| order.compile(gpu)));
        build.conclude();
        build
    }

    /// Its pipelines have only been ordered.
    fn draft(gpu: &Gpu, request: &Request, files: &mut Files, cache: &mut Cache, numbers: Numbers) -> Self {
        let mut diagnostics = Vec::new();
        let graph = catch_panic(|| {
            let mut sketch = dialect::open(request, files)?;
            let mut budget = LoopBudget::default();
            budget.turns = request.loop_budget;
            budget.vertex_stage_reports = gpu.device.features().contains(wgpu::Features::VERTEX_WRITABLE_STORAGE);
            budget.most_proven_operations = (numbers == Numbers::Live).then_some(LONGEST_INVOCATION_IN_THE_WINDOW);
            for pass in &mut sketch.passes {
                pass.options.partial_dispatch = matches!(pass.work, Work::Compute(_));
                pass.options.guarded_division = gpu.needs_guarded_division();
                pass.options.loop_budget = Some(budget);
                pass.options.live_numbers = numbers == Numbers::Live;
                pass.options.unguarded_images = gpu.adapter.get_info().backend == wgpu::Backend::Dx12;
            }
            let mut plan = Plan::unvalidated(sketch, files, &mut cache.programs, &mut diagnostics);
            plan.iter_mut().for_each(|plan| plan.mount(&request.debug_views, files, &mut diagnostics));
            plan.map(|plan| Graph::new(gpu, plan, files, cache, &mut diagnostics)).transpose()
        });
        let graph = graph.flatten().map_err(|error| diagnostics.push(error.into())).ok().flatten();
        Self { graph, diagnostics, texts: files.texts.clone(), media: files.media.clone() }
    }

    /// Once its graph awaits nothing. It fails if the driver has refused a pass.
    fn conclude(&mut self) {
        if let Some(error) = self.graph.as_ref().and_then(Graph::error) {
            self.graph = None;
            self.diagnostics.push(error.into());
        }
    }
}
