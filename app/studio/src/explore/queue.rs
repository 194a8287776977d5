//! Decides when the worker gets a job. What the user has asked for comes first, and refreshing images fills the pauses.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use egui::Context;
use shadepad_engine::Engine;
use shadepad_engine::explore::Snapshot;
use shadepad_sketch::error::Result;

use super::worker::{Job, Report, Worker};

/// After a refresh the worker rests as long as it has worked, and at least this long.
const SHORTEST_REST: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Rank,
    Vary,
    Fit,
    Compare,
    /// A thumbnail or a highlight, which nobody waits for.
    Refresh,
}

impl Kind {
    fn of(job: &Job) -> Self {
        match job {
            Job::Rank(_) => Self::Rank,
            Job::Vary { .. } => Self::Vary,
            Job::Fit { .. } => Self::Fit,
            Job::Compare(..) | Job::RebuildValues(..) | Job::RebuildVersion(..) => Self::Compare,
            Job::Mask(_) | Job::RedrawVariations | Job::PresetImage(..) => Self::Refresh,
        }
    }
}

#[derive(Default)]
pub(super) struct Queue {
    /// Dropping this cancels the job, which has to come before the worker is waited for.
    running: Option<Running>,
    /// It is started by the first job.
    worker: Option<Worker>,
    waiting: VecDeque<Job>,
    rests_until: Option<Instant>,
}

struct Running {
    kind: Kind,
    is_cancelled: Arc<AtomicBool>,
    began: Instant,
}

impl Running {
    fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    fn is_wanted(&self) -> bool {
        !self.is_cancelled.load(Ordering::Relaxed)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Queue {
    /// The job takes the place of any other of its kind.
    pub(super) fn push(&mut self, job: Job) {
        self.cancel(|kind| kind == Kind::of(&job));
        self.waiting.push_back(job);
    }

    pub(super) fn cancel(&mut self, is_cancelled: impl Fn(Kind) -> bool) {
        self.waiting.retain(|job| !is_cancelled(Kind::of(job)));
        if let Some(running) = self.running.as_ref().filter(|running| is_cancelled(running.kind)) {
            running.cancel();
        }
    }

    /// Frees the worker's copy of the sketch, unless that would mean waiting for it.
    pub(super) fn release_if_idle(&mut self) {
        self.worker.take_if(|_| self.running.is_none());
    }

    /// Whether a job of this kind is under way or waiting.
    pub(super) fn has(&self, kind: Kind) -> bool {
        self.waiting.iter().any(|job| Kind::of(job) == kind)
            || self.running.as_ref().is_some_and(|running| running.kind == kind && running.is_wanted())
    }

    /// The reports that have arrived, except those of a cancelled job. A refresh that fails is not reported.
    pub(super) fn take_reports(&mut self) -> Vec<Report> {
        let (Some(worker), Some(running)) = (&self.worker, &self.running) else { return Vec::new() };
        let mut reports = Vec::from_iter(worker.reports.try_iter());
        let (is_done, is_wanted) = (matches!(reports.last(), Some(Report::Done(_))), running.is_wanted());
        if is_done && running.kind == Kind::Refresh {
            self.rests_until = Some(Instant::now() + running.began.elapsed().max(SHORTEST_REST));
            reports.pop();
        }
        self.running.take_if(|_| is_done);
        if is_wanted { reports } else { Vec::new() }
    }

    /// Gives an idle worker the next job. If none is waiting, `refresh` may have one.
    pub(super) fn advance(
        &mut self,
        engine: &Engine,
        context: &Context,
        refresh: impl FnOnce() -> Option<Job>,
    ) -> Result<()> {
        if self.running.is_some() || !Snapshot::can_be_taken(engine) {
            return Ok(());
        }
        let rest = self.rests_until.and_then(|until| until.checked_duration_since(Instant::now()));
        if self.waiting.is_empty()
            && let Some(rest) = rest
        {
            context.request_repaint_after(rest);
            return Ok(());
        }
        let Some(job) = self.waiting.pop_front().or_else(refresh) else { return Ok(()) };
        let Some(snapshot) = Snapshot::of(engine) else { return Ok(()) };
        let worker = match &mut self.worker {
            Some(worker) => worker,
            None => {
                let context = context.clone();
                self.worker.insert(Worker::start(move || context.request_repaint())?)
            }
        };
        let kind = Kind::of(&job);
        self.running = Some(Running { kind, is_cancelled: worker.begin(snapshot, job), began: Instant::now() });
        Ok(())
    }
}
