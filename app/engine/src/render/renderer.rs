//! Draws frames of a render graph. A frame is a function of the graph, the state that earlier frames have left in the
//! render targets and buffers, and the values that the caller passes. Nothing here reads a clock or a device for them.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use shadepad_sketch::error::{Error, Result};

use super::checkpoint::Checkpoint;
use super::encoder::Encoder;
use super::frame_values::FrameValues;
use super::gpu::{Gpu, log_driver_time};
use super::graph::Graph;
use super::job::Job;
use super::pacer::{Forecast, Pacer};
use super::report::Reports;
use super::store::Store;
use super::texture::Texture;
use super::timer::Timer;

const MAX_STEPS_BACK: usize = 60;
const MAX_BYTES_BACK: u64 = 512 << 20;

/// Which state a frame starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameMode {
    /// The state that the last frame left.
    Next,
    /// The same, and a checkpoint is kept so that the frame can be redrawn.
    NextRepeatable,
    /// The state before the last frame, which the new one replaces.
    Redraw,
    /// The state two frames back if its checkpoint was kept, and otherwise as [`Self::Redraw`].
    Back,
}

impl FrameMode {
    fn restores_checkpoint(self) -> bool {
        matches!(self, Self::Redraw | Self::Back)
    }
}

/// Where a frame goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To a display. The last complete frame stays visible meanwhile, and the new one may be abandoned.
    Display,
    /// To a file. The frame is always drawn to its end.
    Output,
}

pub struct Renderer {
    /// A render target that keeps showing the last complete frame during a sliced one, as the screen does.
    pub watched: Option<String>,
    /// Present while the steps of the current graph are to be timed.
    pub timer: Option<Timer>,
    gpu: Gpu,
    graph: Option<Graph>,
    store: Store,
    /// The store as it was before the latest frame, if that frame can be redrawn.
    checkpoint: Checkpoint,
    /// The checkpoints of the frames that were stepped through before that, with the latest first.
    earlier_checkpoints: VecDeque<Checkpoint>,
    pacer: Pacer,
    /// The frame that is being drawn in slices.
    job: Option<Job>,
    /// The store holds part of a frame, which is either under way or abandoned.
    is_partial: bool,
    /// Copies of render targets from the last complete frame, to show while the store is partial.
    last_complete: HashMap<String, Texture>,
    /// The next frame starts with an empty store.
    is_restarting: bool,
    /// The screen size of the latest frame.
    latest_screen: Option<[u32; 2]>,
    /// The latest frame could not have been very slow, whatever its values.
    was_harmless: bool,
    frames_drawn: u64,
}

impl Renderer {
    /// The slice for a caller that has no window to keep responsive. Windows resets a GPU that is busy for 2 s.
    pub(crate) const OUTPUT_SLICE: Duration = Duration::from_millis(100);

    pub(crate) fn new(gpu: Gpu) -> Self {
        Self {
            watched: None,
            timer: None,
            pacer: Pacer::new(&gpu),
            gpu,
            graph: None,
            store: Store::default(),
            checkpoint: Checkpoint::default(),
            earlier_checkpoints: VecDeque::new(),
            job: None,
            is_partial: false,
            last_complete: HashMap::new(),
            is_restarting: false,
            latest_screen: None,
            was_harmless: false,
            frames_drawn: 0,
        }
    }

    /// Swaps the graph and returns the old one. The state stays, but a frame that is under way is abandoned.
    pub(crate) fn replace_graph(&mut self, graph: Option<Graph>) -> Option<Graph> {
        self.abandon();
        self.pacer.forget();
        self.timer = None;
        let mut old = std::mem::replace(&mut self.graph, graph)?;
        old.release_store();
        Some(old)
    }

    /// Makes the next frame start with empty render targets and buffers.
    pub(crate) fn restart(&mut self) {
        self.abandon();
        self.pacer.forget();
        self.is_restarting = true;
    }

    /// A renderer with no graph, whose first frame starts from the same state as this one's next frame in `mode`.
    pub(crate) fn fork(&self, mode: FrameMode) -> Self {
        let mut encoder = self.gpu.encoder();
        // Without the memory for a copy the fork starts empty, and its first frame reports what it cannot allocate.
        let mut store = self.store.duplicate(&self.gpu, &mut encoder).unwrap_or_default();
        if let Some(graph) = &self.graph
            && (mode.restores_checkpoint() || self.is_partial)
        {
            self.checkpoint.restore(&graph.plan, &mut store, &mut encoder);
        }
        encoder.submit();
        Self { store, is_restarting: self.is_restarting, ..Self::new(self.gpu.clone()) }
    }

    /// Records a frame from `values`, and submits it whole if it is sure to be fast. Any other frame is left to
    /// [`Self::proceed`]. A pass that cannot run gives an error, and the others still run.
    pub(crate) fn begin(&mut self, values: &dyn FrameValues, mode: FrameMode, purpose: Purpose) -> Vec<Error> {
        if self.latest_screen.replace(values.screen()) != Some(values.screen()) {
            self.pacer.forget();
        }
        let expects_fast = self.pacer.expects_fast(Instant::now());
        // Whether this frame is harmless is known only once it is recorded, which is too late to copy what it replaces.
        let may_be_abandoned = purpose == Purpose::Display && !(expects_fast && self.was_harmless);
        self.abandon();
        let mut encoder = self.gpu.encoder();
        let mut errors = Vec::new();
        if may_be_abandoned && !self.is_partial {
            errors.extend(self.copy_last_complete(&mut encoder).err());
        }
        if std::mem::take(&mut self.is_restarting) {
            self.store = Store::default();
            self.checkpoint = Checkpoint::default();
            self.earlier_checkpoints.clear();
        }
        self.shift_checkpoints(mode);
        let Some(graph) = &mut self.graph else { return errors };
        let (gpu, store, plan) = (&self.gpu, &mut self.store, Arc::clone(&graph.plan));
        errors.extend(graph.prepare(gpu, store, values, &mut encoder));

        let must_restore = mode.restores_checkpoint() || self.is_partial;
        let is_restored = must_restore && self.checkpoint.restore(&plan, store, &mut encoder);
        if mode == FrameMode::Next && !may_be_abandoned {
            self.checkpoint.discard();
        } else if !is_restored {
            errors.extend(self.checkpoint.take(gpu, &plan, store, &mut encoder).err());
        }
        // During playback an exhausted loop stays so until it has been reported. Any other frame follows a change,
        // which may have fixed the loop.
        if mode != FrameMode::Next {
            graph.reset_loop_budgets(gpu);
        }

        let mut job = graph.record(gpu, store, values, false, &mut errors);
        self.was_harmless = self.pacer.is_harmless(&job);
        self.is_partial = may_be_abandoned || !(expects_fast && self.was_harmless);
        if self.is_partial {
            encoder.submit();
            self.job = Some(job);
            if !may_be_abandoned {
                self.last_complete.clear();
            }
        } else {
            job.submit(gpu, job.rest().len(), self.timer.as_mut(), encoder);
            self.frames_drawn += 1;
        }
        errors.extend(gpu.take_error().err());
        if errors.is_empty() {
            errors.extend(graph.screen(store).err());
        }
        errors
    }

    /// Spends about `budget` on the frame that is under way.
    pub(crate) fn proceed(&mut self, budget: Duration) -> Result<()> {
        let Some(job) = &mut self.job else { return Ok(()) };
        let outcome = self.pacer.run(&self.gpu, job, budget, self.timer.as_mut());
        if outcome.is_err() || job.rest().is_empty() {
            self.end_job();
        }
        outcome
    }

    /// Submits a fraction of the frame that is under way, however long that takes.
    #[cfg(test)]
    pub(crate) fn proceed_by_fraction(&mut self, denominator: usize) {
        let job = self.job.as_mut().expect("a frame that is under way");
        job.submit(&self.gpu, job.rest().end / denominator + 1, None, self.gpu.encoder());
        if job.rest().is_empty() {
            self.end_job();
        }
    }

    /// Makes the next frame a sliced one, however fast the last was.
    #[cfg(test)]
    pub(crate) fn forget_pace(&mut self) {
        self.pacer.forget();
    }

    fn end_job(&mut self) {
        self.job = None;
        self.is_partial = false;
        self.frames_drawn += 1;
    }

    /// Gives up the frame that is under way. The next frame starts from the state before it.
    pub(crate) fn abandon(&mut self) {
        if let Some(job) = self.job.take() {
            job.abandon(&mut self.store);
        }
    }

    /// Draws a few pixels in the middle of each pass, at its true size, and waits for their reports.
    pub(crate) fn draw_sample(&mut self, values: &dyn FrameValues) -> Result<Reports> {
        let Some(graph) = &mut self.graph else { return Ok(Reports::default()) };
        let mut encoder = self.gpu.encoder();
        // The first real frame reports these errors.
        let mut errors = graph.prepare(&self.gpu, &mut self.store, values, &mut encoder);
        let mut job = graph.record(&self.gpu, &mut self.store, values, true, &mut errors);
        let began = Instant::now();
        job.submit(&self.gpu, job.rest().len(), None, encoder);
        let reports = self.await_reports()?;
        log_driver_time(began.elapsed(), "a few pixels");
        Ok(reports)
    }

    /// What shaders have reported since the last call. It never waits.
    pub(crate) fn poll_reports(&mut self) -> Reports {
        self.graph.as_mut().map(|graph| graph.poll_reports(&self.gpu, !self.is_partial)).unwrap_or_default()
    }

    /// Waits for the reports of all frames so far, which must be complete.
    pub fn await_reports(&mut self) -> Result<Reports> {
        let mut traces = Vec::new();
        loop {
            let mut reports = self.poll_reports();
            traces.append(&mut reports.traces);
            self.gpu.finish()?;
            if !reports.is_waiting || self.is_partial {
                return Ok(Reports { traces, ..reports });
            }
        }
    }

    pub fn graph(&self) -> Option<&Graph> {
        self.graph.as_ref()
    }

    pub(crate) fn graph_mut(&mut self) -> Option<&mut Graph> {
        self.graph.as_mut()
    }

    /// Trades render targets and buffers with another renderer. Each keeps its graph.
    pub(crate) fn swap_state(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.store, &mut other.store);
        std::mem::swap(&mut self.checkpoint, &mut other.checkpoint);
        for renderer in [self, other] {
            renderer.job = None;
            renderer.is_partial = false;
            if let Some(graph) = &mut renderer.graph {
                graph.release_store();
            }
        }
    }

    /// The fraction that is done of the frame that is under way.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::rest).map(|rest| rest.start as f32 / rest.end.max(1) as f32)
    }

    /// How the frame that is under way will continue, once that is known.
    pub(crate) fn forecast(&self) -> Option<Forecast> {
        self.pacer.forecast(self.job.as_ref()?)
    }

    /// How many frames have been completed, including redrawn ones.
    pub fn frames_drawn(&self) -> u64 {
        self.frames_drawn
    }

    /// The screen size that a running simulation's state has. At any other size, a part of that state could be lost.
    pub fn simulation_size(&self) -> Option<[u32; 2]> {
        let has_state = !self.is_restarting && Checkpoint::is_sized_by_screen(&self.graph.as_ref()?.plan);
        if has_state { self.latest_screen } else { None }
    }

    /// Whether every render target holds a complete frame.
    pub fn is_whole(&self) -> bool {
        !self.is_partial
    }

    /// Whether [`FrameMode::Redraw`] would undo all that the latest frame did.
    pub(crate) fn can_redraw(&self) -> bool {
        self.graph.as_ref().is_none_or(|graph| self.checkpoint.covers(&graph.plan))
    }

    /// The render target that the sketch shows, as the last complete frame left it.
    pub fn screen(&self) -> Result<&Texture> {
        let graph = self.graph.as_ref().ok_or_else(|| Error::new("no sketch is running"))?;
        let current = graph.screen(&self.store)?;
        Ok(graph.plan.screen.as_ref().and_then(|name| self.target(name)).unwrap_or(current))
    }

    /// The screen and the watched target come from the last complete frame. Others may be half drawn.
    pub fn target(&self, name: &str) -> Option<&Texture> {
        match self.last_complete.get(name) {
            Some(copy) if self.is_partial => Some(copy),
            _ => Some(&self.store.target(name)?.front),
        }
    }

    /// The texture that a step's sampler or image is bound to. Both are given by index.
    pub fn texture(&self, step: usize, texture: usize) -> Option<&Texture> {
        self.graph.as_ref()?.texture(&self.store, step, texture)
    }

    /// Keeps the checkpoints of frames that are stepped through, so that they can be stepped back over.
    fn shift_checkpoints(&mut self, mode: FrameMode) {
        let earlier = &mut self.earlier_checkpoints;
        match mode {
            FrameMode::Next => earlier.clear(),
            FrameMode::NextRepeatable if !self.is_partial && !self.checkpoint.is_empty() => {
                earlier.push_front(std::mem::take(&mut self.checkpoint));
                earlier.truncate(MAX_STEPS_BACK);
                while earlier.iter().map(Checkpoint::bytes).sum::<u64>() > MAX_BYTES_BACK {
                    earlier.pop_back();
                }
            }
            FrameMode::Back if let Some(checkpoint) = earlier.pop_front() => self.checkpoint = checkpoint,
            FrameMode::NextRepeatable | FrameMode::Redraw | FrameMode::Back => {}
        }
    }

    /// The copies reuse their textures, since even a fast sketch is sliced now and then to be timed.
    fn copy_last_complete(&mut self, encoder: &mut Encoder) -> Result<()> {
        let mut spares = std::mem::take(&mut self.last_complete);
        let screen = self.graph.as_ref().and_then(|graph| graph.plan.screen.as_ref());
        for name in screen.into_iter().chain(self.watched.as_ref().filter(|&watched| Some(watched) != screen)) {
            if let Some(target) = self.store.target(name) {
                let copy = target.front.duplicate(&self.gpu, spares.remove(name), encoder)?;
                self.last_complete.insert(name.clone(), copy);
            }
        }
        Ok(())
    }
}
