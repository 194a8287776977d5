//! Pipelines that are described now and compiled later, since the driver can take seconds over one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use shadepad_sketch::error::{Error, Result, catch_panic};
use shadepad_sketch::plan::{Plan, program};
use shaderc_core::Program;

use super::gpu::Gpu;
use super::pipeline::{self, Pipeline};
use super::soft_filter;

/// So that undoing an edit is fast, unused pipelines are kept: up to this many, or twice as many as the last build has.
const SPARES: usize = 20;

/// Which form of a pass's program a pipeline has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variant {
    Constant,
    Quick,
    Live,
}

impl Variant {
    /// `None` if the program has no such form. A live pipeline is wanted soon and is not for long, so it has the quick
    /// form where that pays.
    pub(super) fn wgsl(self, program: &Program) -> Option<&str> {
        Some(match self {
            Self::Constant => &program.wgsl,
            Self::Quick => &program.quick.as_ref()?.wgsl,
            Self::Live => program.live.as_ref().map(|live| live.quick.as_ref().map_or(&live.wgsl, |it| &it.wgsl))?,
        })
    }
}

/// All that a pipeline is made from.
pub(super) struct PipelineDesc {
    pub plan: Arc<Plan>,
    pub pass: usize,
    pub variant: Variant,
    pub layout: wgpu::PipelineLayout,
    /// The textures that the shader has to filter itself.
    pub unfiltered: Vec<String>,
}

impl PipelineDesc {
    fn make(&self, gpu: &Gpu) -> Result<Pipeline> {
        let pass = &self.plan.all_passes[self.pass];
        let wgsl = self.variant.wgsl(&pass.program).unwrap_or(&pass.program.wgsl);
        let made = soft_filter::rewrite(wgsl, &self.unfiltered)
            .and_then(|wgsl| pipeline::create(gpu, &self.plan, pass, &wgsl, &self.layout));
        // wgpu validates the WGSL anyway. Only after a refusal is it worth finding out whether the compiler is at
        // fault.
        made.map_err(|error| program::validate(&pass.program).err().unwrap_or(error).at(pass.origin()))
    }
}

/// A pipeline that may not have been compiled yet. Clones share it.
#[derive(Clone)]
pub struct PendingPipeline(Arc<Compilation>);

struct Compilation {
    /// Present until compilation starts.
    desc: Mutex<Option<PipelineDesc>>,
    outcome: OnceLock<Result<Pipeline>>,
    duration: OnceLock<Duration>,
    is_live: bool,
}

impl PendingPipeline {
    fn new(desc: PipelineDesc) -> Self {
        let is_live = desc.variant == Variant::Live;
        Self(Arc::new(Compilation {
            desc: Mutex::new(Some(desc)),
            outcome: OnceLock::new(),
            duration: OnceLock::new(),
            is_live,
        }))
    }

    /// Compiles the pipeline, or waits for the thread that is doing so.
    pub fn compile(&self, gpu: &Gpu) {
        self.0.outcome.get_or_init(|| {
            let desc = self.0.desc.lock().unwrap_or_else(PoisonError::into_inner).take();
            let began = Instant::now();
            let outcome = catch_panic(|| desc.expect("only the first caller gets here").make(gpu)).flatten();
            _ = self.0.duration.set(began.elapsed());
            outcome
        });
    }

    /// How long compiling it took.
    pub(crate) fn duration(&self) -> Option<Duration> {
        self.0.duration.get().copied()
    }

    /// Blocks compilation until `work` is done, as a slow driver would.
    #[cfg(test)]
    pub(crate) fn while_stuck<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = self.0.desc.lock();
        work()
    }

    pub fn is_live(&self) -> bool {
        self.0.is_live
    }

    fn is_started(&self) -> bool {
        self.0.desc.lock().unwrap_or_else(PoisonError::into_inner).is_none()
    }

    pub fn is_finished(&self) -> bool {
        self.0.outcome.get().is_some()
    }

    fn pipeline(&self) -> Option<&Pipeline> {
        self.0.outcome.get()?.as_ref().ok()
    }

    fn error(&self) -> Option<&Error> {
        self.0.outcome.get()?.as_ref().err()
    }
}

impl PartialEq for PendingPipeline {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// The pipelines of a pass. They fit the same bind groups and draw the same, so any of them may run any frame.
pub(super) struct Pipelines {
    /// The pipeline with the number literals in its code. The driver can fold them, so it is the fastest one.
    pub constant: PendingPipeline,
    /// For a long shader, a form of that which the driver compiles sooner.
    pub quick: Option<PendingPipeline>,
    /// The pipeline that reads the number literals from a buffer, and so stays valid when they are edited.
    pub live: Option<PendingPipeline>,
    /// An earlier build had the same code with other numbers, so more such edits are likely.
    pub has_edited_numbers: bool,
}

impl Pipelines {
    pub(super) fn best(&self) -> Option<&Pipeline> {
        self.with_numbers_in_code().or_else(|| self.live.as_ref()?.pipeline())
    }

    fn with_numbers_in_code(&self) -> Option<&Pipeline> {
        self.constant.pipeline().or_else(|| self.quick.as_ref()?.pipeline())
    }

    pub(super) fn runs_live(&self) -> bool {
        self.with_numbers_in_code().is_none() && self.best().is_some()
    }

    /// The pipeline that has to be compiled before the pass can run. While numbers are being edited that is the live
    /// one, and otherwise the quick one if there is one.
    pub(super) fn awaited(&self) -> Option<&PendingPipeline> {
        if self.best().is_some() || self.constant.is_finished() {
            return None;
        }
        let first = self.quick.as_ref().filter(|quick| !quick.is_finished()).unwrap_or(&self.constant);
        match &self.live {
            Some(live) if self.has_edited_numbers && !live.is_finished() && !first.is_started() => Some(live),
            _ => Some(first),
        }
    }

    /// Why the pass will never run.
    pub(super) fn error(&self) -> Option<&Error> {
        if self.best().is_some() { None } else { self.constant.error() }
    }

    pub(super) fn unstarted(&self) -> impl Iterator<Item = &PendingPipeline> {
        self.live.iter().chain([&self.constant]).filter(|pending| !pending.is_started())
    }
}

/// Pipelines by a digest of their description, each with the number of the last build that used it.
#[derive(Default)]
pub(super) struct PipelineCache {
    pipelines: HashMap<u64, (PendingPipeline, u64)>,
    build: u64,
}

impl PipelineCache {
    pub(super) fn has(&self, key: u64) -> bool {
        self.pipelines.contains_key(&key)
    }

    pub(super) fn request(&mut self, key: u64, desc: impl FnOnce() -> PipelineDesc) -> PendingPipeline {
        let (pending, used) = self.pipelines.entry(key).or_insert_with(|| (PendingPipeline::new(desc()), 0));
        *used = self.build;
        pending.clone()
    }

    /// Takes in a pipeline of another cache's, for the same device.
    pub(super) fn adopt(&mut self, key: u64, pending: PendingPipeline) {
        self.pipelines.entry(key).or_insert((pending, self.build));
    }

    /// Drops all but the pipelines of the current build.
    pub(super) fn drop_spares(&mut self) {
        self.pipelines.retain(|_, (_, used)| *used == self.build);
    }

    /// Starts a build. Failures are not cached, as their cause may pass and their place in the source may move.
    pub(super) fn advance(&mut self) {
        let is_held = |pending: &PendingPipeline| Arc::strong_count(&pending.0) > 1;
        self.pipelines
            .retain(|_, (pending, _)| pending.pipeline().is_some() || is_held(pending) && !pending.is_finished());
        let spares = self.pipelines.iter().filter(|(_, (pending, used))| *used < self.build && !is_held(pending));
        let mut spares: Vec<_> = spares.map(|(&key, &(_, used))| (std::cmp::Reverse(used), key)).collect();
        spares.sort_unstable();
        let most = SPARES.max(2 * self.pipelines.values().filter(|(_, used)| *used == self.build).count());
        for (_, key) in spares.iter().skip(most) {
            self.pipelines.remove(key);
        }
        self.build += 1;
    }
}
