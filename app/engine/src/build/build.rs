//! One build of a sketch: reading, compiling and linking it, loading its media, and requesting its pipelines.

use rayon::prelude::*;
use shadepad_sketch::dialect;
use shadepad_sketch::error::{Result, catch_panic};
use shadepad_sketch::files::Files;
use shadepad_sketch::model::Work;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;
use shaderc_core::Diagnostic;
use shaderc_core::inspect::LoopBudget;

use crate::render::{Cache, Gpu, Graph};

/// In operations, and about as much as the usual loop budget allows. No slice can be shorter than one invocation, so
/// with hot reload even finite loops draw on the budget if they could take longer.
const LONGEST_INTERACTIVE_INVOCATION: u64 = 1 << 28;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    /// The sketch is built once, as for an export.
    Once,
    /// Each pass also gets a live pipeline, which reads the shader's numbers from a buffer.
    HotReload,
    /// A copy of a sketch that is playing with hot reload. Like that, it runs without the media that cannot be read.
    Copy,
}

pub struct Build {
    pub request: Request,
    /// Present if every pass compiled, even if an image or a mesh is missing.
    pub graph: Option<Graph>,
    pub diagnostics: Vec<Diagnostic>,
    /// The record of every file that the build read or looked for.
    pub files: Files,
}

impl Build {
    /// Builds on this thread, and waits for the driver. A pass that has a live pipeline gets no other.
    pub(crate) fn now(gpu: &Gpu, request: Request, files: Files, cache: &mut Cache, usage: Usage) -> Self {
        let mut build = Self::draft(gpu, request, files, cache, usage);
        if let Some(graph) = &build.graph {
            graph.live_pipelines().par_iter().for_each(|(_, pipeline)| pipeline.compile(gpu));
            graph.awaited().par_iter().for_each(|pipeline| pipeline.compile(gpu));
        }
        build.check_pipelines();
        build
    }

    /// A build whose pipelines have been requested but not compiled.
    pub(super) fn draft(gpu: &Gpu, request: Request, files: Files, cache: &mut Cache, usage: Usage) -> Self {
        let mut build = Self { request, graph: None, diagnostics: Vec::new(), files };
        match catch_panic(|| build.make_graph(gpu, cache, usage)).flatten() {
            Ok(graph) => build.graph = graph,
            Err(error) => build.diagnostics.push(error.into()),
        }
        build
    }

    /// `None` if a pass has errors, which are then among the diagnostics.
    fn make_graph(&mut self, gpu: &Gpu, cache: &mut Cache, usage: Usage) -> Result<Option<Graph>> {
        let Self { request, diagnostics, files, .. } = self;
        let mut sketch = dialect::open(request, files)?;
        let mut budget = LoopBudget::default();
        budget.turns = request.options.loop_budget;
        budget.vertex_stage_reports = gpu.device.features().contains(wgpu::Features::VERTEX_WRITABLE_STORAGE);
        budget.most_proven_operations = (usage != Usage::Once).then_some(LONGEST_INTERACTIVE_INVOCATION);
        for pass in &mut sketch.passes {
            pass.options.loop_budget = Some(budget);
            pass.options.live_numbers = usage != Usage::Once;
            pass.options.live_numbers_in_storage = gpu.is_old_lavapipe();
            pass.options.tables_as_selects = gpu.is_old_lavapipe();
            // That driver ends an invocation's loops after 65,535 iterations in all, and the quick form has more.
            pass.options.quick_variant = usage != Usage::Once && !gpu.is_old_lavapipe();
            pass.options.partial_dispatch = matches!(pass.work, Work::Compute(_));
            pass.options.guarded_division = gpu.needs_guarded_division();
            pass.options.unguarded_images = gpu.adapter.get_info().backend == wgpu::Backend::Dx12;
        }
        let Some(mut plan) = Plan::unvalidated(sketch, files, &mut cache.programs, diagnostics) else {
            return Ok(None);
        };
        plan.add_debug_views(&request.options.debug_views, files, diagnostics);
        Graph::new(gpu, plan, files, cache, diagnostics).map(Some)
    }

    /// Fails the build if the driver has refused a pass. Call this once the graph awaits no pipeline.
    pub(super) fn check_pipelines(&mut self) {
        if let Some(error) = self.graph.as_ref().and_then(Graph::error) {
            self.graph = None;
            self.diagnostics.push(error.into());
        }
    }
}
