//! Takes drafts through the driver. Its own thread never waits for that, so a newer draft can overtake an older one.
//!
//! A draft that has all its pipelines, as after an edit of numbers or comments or an undo, is delivered at once.
//! Once it has been seen and no other is waiting, the pipelines that it can do without are made, one at a time.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{JoinHandle, Scope};
use std::time::{Duration, Instant};

use shadepad_sketch::dialect::Request;
use shadepad_sketch::error::Result;
use shadepad_sketch::threads;

use super::deferred::DeferredPipelines;
use super::{Build, Preflight, preflight};
use crate::render::{Gpu, Graph, PendingPipeline};

/// A pause in typing. Any sooner, half-typed words would keep the driver busy and their errors would flicker.
const TYPING: Duration = Duration::from_millis(120);

pub(super) struct PipelineScheduler {
    sender: Sender<Message>,
    thread: Option<JoinHandle<()>>,
}

enum Message {
    Draft(Box<Draft>),
    /// With how long its rehearsal took.
    Made(PendingPipeline, Option<Duration>),
    /// The delivery of this number has drawn a frame.
    Shown(u64),
    Stop,
}

struct Draft {
    request: Request,
    build: Build,
    /// When its errors may be told, and its code given to the driver.
    due: Instant,
}

impl PipelineScheduler {
    pub(super) fn start(
        gpu: Gpu,
        preflight: Preflight,
        deliver: impl Fn(Request, Build) + Send + 'static,
    ) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let (draft, deferred, under_way, passed) = Default::default();
        let scheduling =
            Scheduling { gpu, preflight, deliver, sender: sender.clone(), draft, deferred, under_way, passed };
        let thread =
            threads::spawn("foundry", move || std::thread::scope(|workers| scheduling.run(&messages, workers)))?;
        Ok(Self { sender, thread: Some(thread) })
    }

    /// It takes the place of any draft that has not been delivered.
    pub(super) fn submit(&self, request: Request, build: Build) {
        let due = Instant::now() + if request.unsaved.is_empty() { Duration::ZERO } else { TYPING };
        // The thread ends only when it is told to.
        _ = self.sender.send(Message::Draft(Box::new(Draft { request, build, due })));
    }
}

impl Drop for PipelineScheduler {
    fn drop(&mut self) {
        _ = self.sender.send(Message::Stop);
        self.thread.take().into_iter().for_each(|thread| _ = thread.join());
    }
}

/// What the foundry's thread works with.
struct Scheduling<D> {
    gpu: Gpu,
    preflight: Preflight,
    deliver: D,
    sender: Sender<Message>,
    draft: Option<Draft>,
    deferred: DeferredPipelines,
    /// A driver cannot be interrupted, so some of these may be for drafts that are gone.
    under_way: Vec<PendingPipeline>,
    /// See [`Preflight::run`].
    passed: Vec<u64>,
}

impl<D: Fn(Request, Build)> Scheduling<D> {
    fn run<'s>(mut self, messages: &Receiver<Message>, workers: &'s Scope<'s, '_>) {
        let mut due: Option<Instant> = None;
        loop {
            let timeout = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            due = match messages.recv_timeout(timeout) {
                Ok(Message::Draft(draft)) => {
                    self.draft = Some(*draft);
                    Some(Instant::now())
                }
                Ok(Message::Made(pending, stall)) => {
                    self.under_way.retain(|other| *other != pending);
                    self.deferred.note_made(&pending, stall);
                    Some(Instant::now())
                }
                Ok(Message::Shown(delivery)) => {
                    self.deferred.note_shown(delivery);
                    Some(Instant::now())
                }
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if self.draft.is_some() => self.advance_draft(workers),
                Err(RecvTimeoutError::Timeout) => self.advance_deferred(workers),
            };
        }
    }

    /// Says when there will be more to do, unless that takes a message.
    fn advance_draft<'s>(&mut self, workers: &'s Scope<'s, '_>) -> Option<Instant> {
        let draft = self.draft.take()?;
        let is_due = draft.due <= Instant::now();
        let awaited = draft.build.graph.as_ref().map(Graph::awaited);
        if awaited.as_ref().map_or(is_due, Vec::is_empty) {
            self.finish(draft);
            return Some(Instant::now());
        }
        for pending in awaited.into_iter().flatten().filter(|pending| is_due || pending.is_live()) {
            if self.under_way.len() < most_workers() && !self.under_way.contains(&pending) {
                self.begin(pending, None, workers);
            }
        }
        Some(self.draft.insert(draft).due).filter(|_| !is_due)
    }

    fn finish(&mut self, Draft { request, mut build, .. }: Draft) {
        build.conclude();
        self.preflight.run(&self.gpu, &mut build, &mut self.passed);
        if let Some(graph) = &mut build.graph {
            let (sender, delivery) = (self.sender.clone(), self.deferred.renew(&self.gpu, graph));
            graph.after_first_frame = Some(Box::new(move || _ = sender.send(Message::Shown(delivery))));
        }
        (self.deliver)(request, build);
    }

    fn advance_deferred<'s>(&mut self, workers: &'s Scope<'s, '_>) -> Option<Instant> {
        // One worker is left for the next draft.
        let due = self.deferred.due().filter(|_| self.under_way.len() + 1 < most_workers())?;
        if due > Instant::now() {
            return Some(due);
        }
        let pipeline = self.deferred.begin_next()?;
        self.begin(pipeline.pending, pipeline.warm_up_graph, workers);
        None
    }

    fn begin<'s>(&mut self, pending: PendingPipeline, warm_up_graph: Option<Graph>, workers: &'s Scope<'s, '_>) {
        self.under_way.push(pending.clone());
        let (gpu, sender, made) = (self.gpu.clone(), self.sender.clone(), pending.clone());
        let work = move || {
            made.compile(&gpu);
            let stall = warm_up_graph.map(|graph| preflight::warm_up(&gpu, graph));
            _ = sender.send(Message::Made(made, stall));
        };
        if threads::builder("driver").spawn_scoped(workers, work).is_err() {
            pending.compile(&self.gpu);
            _ = self.sender.send(Message::Made(pending, None));
        }
    }
}

/// More than there are cores, so that abandoned work seldom stands in the way.
fn most_workers() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from) + 2
}
