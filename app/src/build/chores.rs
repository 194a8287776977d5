//! The pipelines of the latest build that nobody is waiting for, and when each may be made.

use std::time::{Duration, Instant};

use crate::render::{Gpu, Graph, Order};

/// For how long new code has to be on show before it gets a live pipeline.
const NEW_CODE: Duration = Duration::from_millis(250);
/// For how long new numbers have to be on show before they get a constant pipeline.
const NEW_NUMBERS: Duration = Duration::from_secs(1);
/// A driver that compiles when it draws stops the picture for that, so they wait at least this many such stops.
const STALLS: u32 = 8;

pub(super) struct Chore {
    pub order: Order,
    /// For a driver that compiles only when it first draws.
    pub rehearsal: Option<Graph>,
}

#[derive(Default)]
pub(super) struct Chores {
    /// Counts the builds.
    build: u64,
    /// When the latest drew its first frame.
    shown: Option<Instant>,
    /// The last is due first.
    waiting: Vec<Chore>,
    begun: Option<Order>,
    /// Of the latest rehearsal.
    stall: Duration,
}

impl Chores {
    /// Takes on those of a new build in place of all others, and gives that build's number.
    pub(super) fn renew(&mut self, gpu: &Gpu, graph: &Graph) -> u64 {
        let compiles_when_drawing = gpu.is_software();
        let chore = |(graph, step, order): (&Graph, usize, &Order)| Chore {
            order: order.clone(),
            rehearsal: (order.is_live() && compiles_when_drawing).then(|| graph.rehearsal(gpu, step, order)).flatten(),
        };
        let mut waiting: Vec<_> = graph.unbegun().map(chore).collect();
        waiting.sort_by_key(|chore| chore.order.is_live());
        *self = Self { build: self.build + 1, shown: None, waiting, begun: None, stall: self.stall };
        self.build
    }

    pub(super) fn note_shown(&mut self, build: u64) {
        self.shown = (build == self.build).then(Instant::now).or(self.shown);
    }

    pub(super) fn note_made(&mut self, order: &Order, stall: Option<Duration>) {
        self.begun.take_if(|begun| begun == order);
        self.stall = stall.unwrap_or(self.stall);
    }

    /// When the next may begin. They are made one at a time, and only once their build has been seen.
    pub(super) fn due(&self) -> Option<Instant> {
        let next = self.waiting.last().filter(|_| self.begun.is_none())?;
        Some(self.shown? + if next.order.is_live() { NEW_CODE } else { NEW_NUMBERS.max(STALLS * self.stall) })
    }

    pub(super) fn begin_next(&mut self) -> Option<Chore> {
        self.waiting.pop().inspect(|chore| self.begun = Some(chore.order.clone()))
    }
}
