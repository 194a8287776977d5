//! The pipelines of the latest build that nobody is waiting for, and when each may be made.

use std::time::{Duration, Instant};

use crate::render::{Gpu, Graph, PendingPipeline};

/// For how long new code has to be on show before it gets a live pipeline.
const NEW_CODE: Duration = Duration::from_millis(250);
/// For how long new numbers have to be on show before they get a constant pipeline.
const NEW_NUMBERS: Duration = Duration::from_secs(1);
/// A driver that compiles when it draws stops the picture for that, so they wait at least this many such stops.
const STALLS: u32 = 8;

pub(super) struct DeferredPipeline {
    pub pending: PendingPipeline,
    /// For a driver that compiles only when it first draws.
    pub warm_up_graph: Option<Graph>,
}

#[derive(Default)]
pub(super) struct DeferredPipelines {
    /// Counts the builds.
    build: u64,
    /// When the latest drew its first frame.
    shown: Option<Instant>,
    /// The last is due first.
    waiting: Vec<DeferredPipeline>,
    begun: Option<PendingPipeline>,
    /// Of the latest rehearsal.
    stall: Duration,
}

impl DeferredPipelines {
    /// Takes on those of a new build in place of all others, and gives that build's number.
    pub(super) fn renew(&mut self, gpu: &Gpu, graph: &Graph) -> u64 {
        let compiles_when_drawing = gpu.is_software();
        let pipeline = |(graph, step, pending): (&Graph, usize, &PendingPipeline)| DeferredPipeline {
            pending: pending.clone(),
            warm_up_graph: (pending.is_live() && compiles_when_drawing)
                .then(|| graph.warm_up_graph(gpu, step, pending))
                .flatten(),
        };
        let mut waiting: Vec<_> = graph.unbegun().map(pipeline).collect();
        waiting.sort_by_key(|pipeline| pipeline.pending.is_live());
        *self = Self { build: self.build + 1, shown: None, waiting, begun: None, stall: self.stall };
        self.build
    }

    pub(super) fn note_shown(&mut self, build: u64) {
        self.shown = (build == self.build).then(Instant::now).or(self.shown);
    }

    pub(super) fn note_made(&mut self, pending: &PendingPipeline, stall: Option<Duration>) {
        self.begun.take_if(|begun| begun == pending);
        self.stall = stall.unwrap_or(self.stall);
    }

    /// When the next may begin. They are made one at a time, and only once their build has been seen.
    pub(super) fn due(&self) -> Option<Instant> {
        let next = self.waiting.last().filter(|_| self.begun.is_none())?;
        Some(self.shown? + if next.pending.is_live() { NEW_CODE } else { NEW_NUMBERS.max(STALLS * self.stall) })
    }

    pub(super) fn begin_next(&mut self) -> Option<DeferredPipeline> {
        self.waiting.pop().inspect(|pipeline| self.begun = Some(pipeline.pending.clone()))
    }
}
