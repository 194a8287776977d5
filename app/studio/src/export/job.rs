//! Runs an export on a thread and a device of its own, so that the window stays responsive.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use shadepad_engine::export::{Export, Output, Progress, Settings};
use shadepad_engine::player::{FrameInput, Loaded};
use shadepad_engine::render::{AdapterOptions, Gpu};
use shadepad_sketch::error::{Error, Result, catch_panic, first_error};
use shadepad_sketch::request::Request;
use shadepad_sketch::threads;

/// It is told of progress, and cancels the export by returning `Break`.
pub(super) type Observer<'a> = dyn FnMut(Progress) -> ControlFlow<()> + 'a;
/// An export that has succeeded gives remarks for the user.
pub(super) type Outcome = Result<Vec<String>>;

/// All that an export needs, so that the user may go on to change the sketch or to open another.
pub(super) struct ExportRequest {
    pub graphics: AdapterOptions,
    pub request: Request,
    pub input: FrameInput,
    pub settings: Settings,
    pub output: Output,
}

impl ExportRequest {
    pub(super) fn run(self, observer: &mut Observer) -> Outcome {
        let Self { graphics, request, mut input, settings, output } = self;
        let mut sketch = Loaded::build(Gpu::headless(&graphics)?, request).map_err(first_error)?;
        input.resize(settings.size);
        sketch.player.input = input;
        let removed = Export { sketch, settings, output: &output, observer }.run()?;
        Ok(Vec::from_iter((removed > 0).then(|| format!("{removed} later frames of an older sequence were removed"))))
    }
}

#[derive(Default)]
struct Shared {
    progress: Mutex<Option<Progress>>,
    is_cancelled: AtomicBool,
}

pub(super) struct Job {
    shared: Arc<Shared>,
    outcome: Receiver<Outcome>,
    thread: Option<JoinHandle<()>>,
}

impl Job {
    /// `wake` is called when the export has ended.
    pub(super) fn start(
        export: impl FnOnce(&mut Observer) -> Outcome + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let (shared, (sender, outcome)) = (Arc::<Shared>::default(), mpsc::channel());
        let own = Arc::clone(&shared);
        let work = move || {
            let observer = &mut |progress| {
                *own.progress.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
                if own.is_cancelled.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            _ = sender.send(catch_panic(|| export(observer)).flatten());
            wake();
        };
        let thread = threads::spawn("export", work)?;
        Ok(Self { shared, outcome, thread: Some(thread) })
    }

    /// `None` while the sketch is being built.
    pub(super) fn progress(&self) -> Option<Progress> {
        *self.shared.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn cancel(&self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.shared.is_cancelled.load(Ordering::Relaxed)
    }

    /// `None` until the export has ended.
    pub(super) fn outcome(&self) -> Option<Outcome> {
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err(Error::new("its thread has stopped"))),
        }
    }
}

/// Dropping waits for the export to clean up, so that no half-made file and no ffmpeg is left behind.
impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}
