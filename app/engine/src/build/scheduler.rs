//! Gets the pipelines of draft builds compiled. A draft is a build whose WGSL is ready, but which the driver has not
//! yet seen. Workers wait for the driver and the scheduler's own thread never does, so a newer draft can overtake an
//! older one.
//!
//! A draft that needs no new pipeline, as after an undo or an edit of numbers or comments, is delivered at once.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{JoinHandle, Scope};
use std::time::{Duration, Instant};

use shadepad_sketch::error::Result;
use shadepad_sketch::threads;

use super::build::Build;
use super::deferred::{DeferredPipeline, DeferredPipelines};
use crate::render::{self, Gpu, Graph, PendingPipeline};

/// How long unsaved text waits before it is built.
#[derive(Clone, Copy)]
pub(super) struct TypingDelay {
    /// Text waits this long if it has errors, or if the driver is slow. Any sooner, the errors of half-typed words would
    /// flicker, and their code would keep the driver busy.
    pub pause: Duration,
    /// A driver that takes less than this over a pipeline keeps up with the keys.
    pub fast_compilation: Duration,
}

impl Default for TypingDelay {
    fn default() -> Self {
        Self { pause: Duration::from_millis(120), fast_compilation: Duration::from_millis(80) }
    }
}

pub(super) struct PipelineScheduler {
    sender: Sender<Message>,
    thread: Option<JoinHandle<()>>,
    delay: TypingDelay,
}

/// Reaches the scheduler from a thread that does not own it.
pub(super) struct SchedulerHandle(Sender<Message>);

enum Message {
    Draft(Box<Draft>),
    Defer(Vec<DeferredPipeline>),
    /// A worker has finished, and this is how long its warm-up took.
    Compiled(PendingPipeline, Option<Duration>),
    Stop,
}

struct Draft {
    build: Build,
    /// When the draft's errors may be delivered, and its code given to a slow driver.
    due: Instant,
}

impl PipelineScheduler {
    /// `deliver` is given each build that is not overtaken.
    pub(super) fn start(gpu: Gpu, delay: TypingDelay, deliver: impl Fn(Build) + Send + 'static) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let deferred = DeferredPipelines::default();
        let queue = Queue {
            gpu,
            delay,
            deliver,
            sender: sender.clone(),
            draft: None,
            deferred,
            compiling: Vec::new(),
            last_compilation: None,
        };
        let thread = threads::spawn("pipelines", move || std::thread::scope(|workers| queue.run(&messages, workers)))?;
        Ok(Self { sender, thread: Some(thread), delay })
    }

    pub(super) fn handle(&self) -> SchedulerHandle {
        SchedulerHandle(self.sender.clone())
    }

    /// The draft takes the place of any that has not been delivered.
    pub(super) fn submit(&self, build: Build) {
        let delay = if build.request.source.unsaved.is_empty() { Duration::ZERO } else { self.delay.pause };
        // Sending cannot fail, since the thread ends only on `Stop`.
        _ = self.sender.send(Message::Draft(Box::new(Draft { build, due: Instant::now() + delay })));
    }
}

impl Drop for PipelineScheduler {
    fn drop(&mut self) {
        _ = self.sender.send(Message::Stop);
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

impl SchedulerHandle {
    /// Has the graph's remaining pipelines compiled while no draft is waiting, in place of any earlier graph's.
    pub(super) fn defer(&self, gpu: &Gpu, graph: &Graph) {
        _ = self.0.send(Message::Defer(DeferredPipeline::all_of(gpu, graph)));
    }
}

/// The state of the scheduler's thread.
struct Queue<D> {
    gpu: Gpu,
    delay: TypingDelay,
    deliver: D,
    sender: Sender<Message>,
    draft: Option<Draft>,
    deferred: DeferredPipelines,
    /// A driver cannot be interrupted, so some of these may be for drafts that have been overtaken.
    compiling: Vec<PendingPipeline>,
    /// How long the driver took over the last pipeline that a draft had to wait for.
    last_compilation: Option<Duration>,
}

impl<D: Fn(Build)> Queue<D> {
    fn run<'s>(mut self, messages: &Receiver<Message>, workers: &'s Scope<'s, '_>) {
        let mut next_work: Option<Instant> = None;
        loop {
            let timeout = next_work.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            let message = messages.recv_timeout(timeout);
            // All messages are taken before any work starts, so that only the newest draft gets any.
            next_work = Some(Instant::now());
            match message {
                Ok(Message::Draft(draft)) => self.draft = Some(*draft),
                Ok(Message::Defer(pipelines)) => self.deferred.replace(pipelines),
                Ok(Message::Compiled(pipeline, stall)) => {
                    self.compiling.retain(|other| *other != pipeline);
                    if !self.deferred.note_compiled(&pipeline, stall) {
                        self.last_compilation = pipeline.duration();
                    }
                }
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if self.draft.is_some() => next_work = self.advance_draft(workers),
                Err(RecvTimeoutError::Timeout) => next_work = self.advance_deferred(workers),
            }
        }
    }

    /// Says when there will be more to do, or `None` if that depends on a message.
    fn advance_draft<'s>(&mut self, workers: &'s Scope<'s, '_>) -> Option<Instant> {
        let Draft { mut build, due } = self.draft.take()?;
        let is_due = due <= Instant::now();
        let awaited = build.graph.as_ref().map(Graph::awaited);
        if awaited.as_ref().map_or(is_due, Vec::is_empty) {
            build.check_pipelines();
            // The graph that these were deferred for is about to be replaced.
            if build.graph.is_some() {
                self.deferred.replace(Vec::new());
            }
            (self.deliver)(build);
            return Some(Instant::now());
        }
        let is_fast =
            self.last_compilation.is_some_and(|time| time.max(self.deferred.stall()) < self.delay.fast_compilation);
        for pipeline in awaited.into_iter().flatten() {
            let has_room = self.compiling.len() < most_workers();
            if (is_due || is_fast || pipeline.is_live()) && has_room && !self.compiling.contains(&pipeline) {
                self.compile(pipeline, None, workers);
            }
        }
        self.draft = Some(Draft { build, due });
        if is_due { None } else { Some(due) }
    }

    /// Returns the same as [`Self::advance_draft`].
    fn advance_deferred<'s>(&mut self, workers: &'s Scope<'s, '_>) -> Option<Instant> {
        // One worker is left for the next draft.
        if self.compiling.len() + 1 >= most_workers() {
            return None;
        }
        let due = self.deferred.due()?;
        if due > Instant::now() {
            return Some(due);
        }
        let next = self.deferred.begin_next()?;
        self.compile(next.pending, next.warm_up_graph, workers);
        None
    }

    fn compile<'s>(&mut self, pipeline: PendingPipeline, warm_up_graph: Option<Graph>, workers: &'s Scope<'s, '_>) {
        self.compiling.push(pipeline.clone());
        let (gpu, sender, shared) = (self.gpu.clone(), self.sender.clone(), pipeline.clone());
        let work = move || {
            shared.compile(&gpu);
            let stall = warm_up_graph.map(|graph| render::warm_up(&gpu, graph));
            _ = sender.send(Message::Compiled(shared, stall));
        };
        if threads::builder("driver").spawn_scoped(workers, work).is_err() {
            pipeline.compile(&self.gpu);
            _ = self.sender.send(Message::Compiled(pipeline, None));
        }
    }
}

/// More than there are cores, so that work for overtaken drafts seldom holds up the newest.
fn most_workers() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from) + 2
}
