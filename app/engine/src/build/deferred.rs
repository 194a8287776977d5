//! The pipelines that the running graph can do without, and when each may be compiled.

use std::time::{Duration, Instant};

use crate::render::{Gpu, Graph, PendingPipeline};

/// How long new code has to be running before it gets a live pipeline.
const DELAY_FOR_NEW_CODE: Duration = Duration::from_millis(250);
/// How long new numbers have to be running before they get a constant pipeline.
const DELAY_FOR_NEW_NUMBERS: Duration = Duration::from_secs(1);
/// A driver that compiles when it first draws stalls the window meanwhile. New numbers wait at least this many times as
/// long as the last stall took.
const STALL_FACTOR: u32 = 8;

pub(super) struct DeferredPipeline {
    pub pending: PendingPipeline,
    /// A graph to draw a few pixels with, for a driver that compiles only when it first draws.
    pub warm_up_graph: Option<Graph>,
}

impl DeferredPipeline {
    /// Every pipeline of the graph that nobody has begun to compile. The last one is to be compiled first.
    pub(super) fn all_of(gpu: &Gpu, graph: &Graph) -> Vec<Self> {
        let mut all = Vec::new();
        for (graph, pass, pending) in graph.unstarted() {
            let needs_warm_up = pending.is_live() && gpu.is_software();
            let warm_up_graph = if needs_warm_up { graph.warm_up_graph(gpu, pass, pending) } else { None };
            all.push(Self { pending: pending.clone(), warm_up_graph });
        }
        all.sort_by_key(|pipeline| pipeline.pending.is_live());
        all
    }
}

#[derive(Default)]
pub(super) struct DeferredPipelines {
    /// The last one is due first.
    waiting: Vec<DeferredPipeline>,
    /// When the waiting pipelines were deferred.
    since: Option<Instant>,
    /// The pipeline that is being compiled.
    begun: Option<PendingPipeline>,
    /// How long the latest warm-up took.
    stall: Duration,
}

impl DeferredPipelines {
    pub(super) fn replace(&mut self, waiting: Vec<DeferredPipeline>) {
        *self = Self { waiting, since: Some(Instant::now()), begun: None, stall: self.stall };
    }

    /// Returns whether the pipeline is the deferred one that was begun last.
    pub(super) fn note_compiled(&mut self, pending: &PendingPipeline, stall: Option<Duration>) -> bool {
        self.stall = stall.unwrap_or(self.stall);
        self.begun.take_if(|begun| begun == pending).is_some()
    }

    pub(super) fn stall(&self) -> Duration {
        self.stall
    }

    /// When the next pipeline may begin. They are compiled one at a time.
    pub(super) fn due(&self) -> Option<Instant> {
        if self.begun.is_some() {
            return None;
        }
        let is_live = self.waiting.last()?.pending.is_live();
        Some(
            self.since?
                + if is_live { DELAY_FOR_NEW_CODE } else { DELAY_FOR_NEW_NUMBERS.max(STALL_FACTOR * self.stall) },
        )
    }

    pub(super) fn begin_next(&mut self) -> Option<DeferredPipeline> {
        let next = self.waiting.pop()?;
        self.begun = Some(next.pending.clone());
        Some(next)
    }
}
