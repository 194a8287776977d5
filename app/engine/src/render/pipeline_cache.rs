//! Pipelines that are described at once and made later, since the driver can take seconds over one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use shadepad_sketch::error::{Error, Result, catch_panic};
use shadepad_sketch::plan::{Plan, program};

use super::gpu::Gpu;
use super::pipeline::{self, Pipeline};
use super::soft_filter;

/// Pipelines that no graph holds any more are kept for going back to, up to this many or twice the last build's.
const SPARES: usize = 20;

/// All that a pipeline is made from.
pub(super) struct PipelineDesc {
    pub plan: Arc<Plan>,
    pub step: usize,
    /// It is for the twin of the step's program.
    pub is_live: bool,
    pub layout: wgpu::PipelineLayout,
    /// The textures that the shader has to filter itself.
    pub unfiltered: Vec<String>,
}

impl PipelineDesc {
    fn make(&self, gpu: &Gpu) -> Result<Pipeline> {
        let step = &self.plan.steps[self.step];
        let wgsl = step.program.live.as_ref().filter(|_| self.is_live).map_or(&step.program.wgsl, |live| &live.wgsl);
        let made = soft_filter::rewrite(wgsl, &self.unfiltered)
            .and_then(|wgsl| pipeline::create(gpu, &self.plan, step, &wgsl, &self.layout));
        // wgpu validates the WGSL anyway, so whose error it is need only be asked when it refuses.
        made.map_err(|error| program::validate(&step.program).err().unwrap_or(error).at(step.origin()))
    }
}

/// A pipeline that may not have been made yet. Clones share it.
#[derive(Clone)]
pub struct PendingPipeline(Arc<Progress>);

struct Progress {
    /// Until work begins.
    desc: Mutex<Option<PipelineDesc>>,
    outcome: OnceLock<Result<Pipeline>>,
    is_live: bool,
}

impl PendingPipeline {
    fn new(desc: PipelineDesc) -> Self {
        let is_live = desc.is_live;
        Self(Arc::new(Progress { desc: Mutex::new(Some(desc)), outcome: OnceLock::new(), is_live }))
    }

    /// Makes it, or waits for the thread that is doing so.
    pub fn compile(&self, gpu: &Gpu) {
        self.0.outcome.get_or_init(|| {
            let desc = self.0.desc.lock().unwrap_or_else(PoisonError::into_inner).take();
            catch_panic(|| desc.expect("only the first caller gets here").make(gpu)).flatten()
        });
    }

    /// As if the driver took until `work` is done.
    #[cfg(test)]
    pub(crate) fn while_stuck<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = self.0.desc.lock();
        work()
    }

    pub fn is_live(&self) -> bool {
        self.0.is_live
    }

    fn is_begun(&self) -> bool {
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

/// The two pipelines of a step. They fit the same bind groups and draw the same, so either may run any frame.
pub(super) struct Pipelines {
    /// The driver has seen the numbers, so this one is faster.
    pub constant: PendingPipeline,
    /// It reads the numbers from a buffer, and so lasts through edits of them.
    pub live: Option<PendingPipeline>,
    /// An earlier build had the same code with other numbers, so more such edits are likely.
    pub is_retuned: bool,
}

impl Pipelines {
    pub(super) fn best(&self) -> Option<&Pipeline> {
        self.constant.pipeline().or_else(|| self.live.as_ref()?.pipeline())
    }

    /// What has to be made before the step can run.
    pub(super) fn awaited(&self) -> Option<&PendingPipeline> {
        let live =
            self.live.as_ref().filter(|live| self.is_retuned && !live.is_finished() && !self.constant.is_begun());
        (self.best().is_none() && !self.constant.is_finished()).then(|| live.unwrap_or(&self.constant))
    }

    /// Why the step will never run.
    pub(super) fn error(&self) -> Option<&Error> {
        self.constant.error().filter(|_| self.best().is_none())
    }

    pub(super) fn unbegun(&self) -> impl Iterator<Item = &PendingPipeline> {
        self.live.iter().chain([&self.constant]).filter(|pending| !pending.is_begun())
    }
}

/// Orders by a digest of their blueprint, each with the last build that used it.
#[derive(Default)]
pub(super) struct PipelineCache {
    pipelines: HashMap<u64, (PendingPipeline, u64)>,
    build: u64,
}

impl PipelineCache {
    pub(super) fn has(&self, constant_key: u64) -> bool {
        self.pipelines.contains_key(&constant_key)
    }

    pub(super) fn request(&mut self, constant_key: u64, desc: impl FnOnce() -> PipelineDesc) -> PendingPipeline {
        let (pending, used) = self.pipelines.entry(constant_key).or_insert_with(|| (PendingPipeline::new(desc()), 0));
        *used = self.build;
        pending.clone()
    }

    /// Starts a build. A failure is not kept, as its cause may pass and its place may move.
    pub(super) fn advance(&mut self) {
        let is_held = |pending: &PendingPipeline| Arc::strong_count(&pending.0) > 1;
        self.pipelines
            .retain(|_, (pending, _)| pending.pipeline().is_some() || is_held(pending) && !pending.is_finished());
        let spares = self.pipelines.iter().filter(|(_, (pending, used))| *used < self.build && !is_held(pending));
        let mut spares: Vec<_> =
            spares.map(|(&constant_key, &(_, used))| (std::cmp::Reverse(used), constant_key)).collect();
        spares.sort_unstable();
        let most = SPARES.max(2 * self.pipelines.values().filter(|(_, used)| *used == self.build).count());
        spares.iter().skip(most).for_each(|(_, constant_key)| _ = self.pipelines.remove(constant_key));
        self.build += 1;
    }
}
