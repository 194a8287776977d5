//! Draws frames of a render graph. A frame is a function of the graph, the state that earlier frames have left in the
//! render targets and buffers, and the values that the caller passes. Nothing here reads a clock or a device for them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use shadepad_sketch::error::{Error, Result};

use super::checkpoint::Checkpoint;
use super::encoder::Encoder;
use super::frame_values::{FrameValues, Passes};
use super::gpu::{Gpu, log_driver_time};
use super::graph::Graph;
use super::job::Job;
use super::pacer::{Forecast, Pacer};
use super::report::Reports;
use super::store::Store;
use super::texture::Texture;
use super::timer::Timer;

/// Which state a frame starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameMode {
    /// The state that the last frame left.
    Next,
    /// The same, and a checkpoint is kept so that the frame can be redrawn.
    NextRepeatable,
    /// The state before the last frame, which the new one replaces.
    Redraw,
}

/// Where a frame goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To a display. The last complete frame stays visible meanwhile, and the new one may be abandoned.
    Display,
    /// The same, on the way to a time that was sought. The frame waits for its audio and video.
    Seek,
    /// To a file. The frame waits for its audio and video, and is always drawn to its end.
    Output,
}

/// What happens to the render targets and buffers before the next frame.
#[derive(Clone)]
pub(crate) enum Reset {
    ClearAll,
    Clear(Vec<String>),
    Restore(Arc<Checkpoint>),
}

/// What is known of the speed of one choice of [`Passes`].
struct Pace {
    pacer: Pacer,
    /// The latest frame could not have been very slow, whatever its values.
    has_fitted_one_submission: bool,
}

pub struct Renderer {
    /// A render target that keeps showing the last complete frame during a sliced one, as the screen does.
    pub watched: Option<String>,
    /// Present while the passes of the current graph are to be timed.
    pub timer: Option<Timer>,
    gpu: Gpu,
    graph: Option<Graph>,
    store: Store,
    /// The store as it was before the latest frame, if that frame can be redrawn. It may also be a snapshot.
    checkpoint: Arc<Checkpoint>,
    /// For each variant of [`Passes`].
    paces: [Pace; 4],
    /// The frame that is being drawn in slices.
    job: Option<Job>,
    /// The passes that the latest frame runs.
    passes: Passes,
    /// The latest frame is either under way or abandoned.
    is_partial: bool,
    /// Copies of render targets from the last complete frame.
    last_complete: HashMap<String, Texture>,
    /// The copies are shown in place of their render targets, until another frame is complete.
    shows_copies: bool,
    reset: Option<Reset>,
    /// The screen size of the latest frame.
    latest_screen: Option<[u32; 2]>,
    /// The screen size of the last complete frame.
    shown_screen: Option<[u32; 2]>,
    frames_drawn: u64,
    steps_taken: u64,
}

impl Renderer {
    /// The slice for a caller that has no window to keep responsive. Windows resets a GPU that is busy for 2 s.
    pub(crate) const OUTPUT_SLICE: Duration = Duration::from_millis(100);

    pub(crate) fn new(gpu: Gpu) -> Self {
        Self {
            watched: None,
            timer: None,
            paces: std::array::from_fn(|_| Pace { pacer: Pacer::new(&gpu), has_fitted_one_submission: false }),
            gpu,
            graph: None,
            store: Store::default(),
            checkpoint: Arc::default(),
            job: None,
            passes: Passes::All,
            is_partial: false,
            last_complete: HashMap::new(),
            shows_copies: false,
            reset: None,
            latest_screen: None,
            shown_screen: None,
            frames_drawn: 0,
            steps_taken: 0,
        }
    }

    /// Swaps the graph and returns the old one. The state stays, but a frame that is under way is abandoned.
    pub(crate) fn replace_graph(&mut self, graph: Option<Graph>) -> Option<Graph> {
        self.abandon();
        self.forget_pace();
        self.timer = None;
        let mut old = std::mem::replace(&mut self.graph, graph)?;
        old.release_store();
        Some(old)
    }

    /// Makes the next frame start from another state than the last one left.
    pub(crate) fn reset(&mut self, reset: Reset) {
        self.abandon();
        if matches!(reset, Reset::ClearAll) {
            self.forget_pace();
        }
        if !matches!((&self.reset, &reset), (Some(Reset::ClearAll), Reset::Clear(_))) {
            self.reset = Some(reset);
        }
    }

    /// A renderer with no graph, whose first frame starts from the same state as this one's next frame in `mode`.
    pub(crate) fn fork(&self, mode: FrameMode) -> Self {
        let mut encoder = self.gpu.encoder();
        // Without the memory for a copy the fork starts empty, and its first frame reports what it cannot allocate.
        let mut store = self.store.duplicate(&self.gpu, &mut encoder).unwrap_or_default();
        if let Some(graph) = &self.graph
            && (mode == FrameMode::Redraw || self.is_step_unfinished())
        {
            self.checkpoint.restore(&graph.plan, &mut store, &mut encoder);
        }
        encoder.submit();
        Self { store, reset: self.reset.clone(), ..Self::new(self.gpu.clone()) }
    }

    /// The memory that [`Self::snapshot`] would take.
    pub(crate) fn snapshot_bytes(&self, held: &[String]) -> u64 {
        self.graph.as_ref().map_or(0, |graph| Checkpoint::bytes_for(&graph.plan, held, &self.store))
    }

    /// A copy of the simulation's state and of the `held` render targets, in the memory of `spare` where that fits.
    pub(crate) fn snapshot(&self, held: &[String], mut spare: Checkpoint) -> Result<Checkpoint> {
        let graph = self.graph.as_ref().ok_or_else(|| Error::new("no sketch is running"))?;
        let mut encoder = self.gpu.encoder();
        spare.take(&self.gpu, (&graph.plan, held), &self.store, &mut encoder)?;
        encoder.submit();
        Ok(spare)
    }

    /// Records a frame from `values`, and submits it whole if it is sure to be fast. Any other frame is left to
    /// [`Self::proceed`]. A pass that cannot run gives an error, and the others still run.
    pub(crate) fn begin(&mut self, values: &dyn FrameValues, mode: FrameMode, purpose: Purpose) -> Vec<Error> {
        if self.latest_screen.replace(values.screen()) != Some(values.screen()) {
            self.forget_pace();
        }
        let (passes, must_restore) = (values.passes(), mode == FrameMode::Redraw || self.is_step_unfinished());
        let pace = &mut self.paces[passes as usize];
        let expects_fast = pace.pacer.expects_fast(Instant::now());
        // Whether this frame fits one submission is known only once it is recorded, which is too late to copy what it replaces.
        let may_be_abandoned = purpose != Purpose::Output && !(expects_fast && pace.has_fitted_one_submission);
        self.abandon();
        let mut encoder = self.gpu.encoder();
        let mut errors = Vec::new();
        if (may_be_abandoned || (purpose == Purpose::Seek && !passes.are_shown())) && !self.shows_copies {
            errors.extend(self.copy_last_complete(&mut encoder).err());
        }
        if passes != Passes::Display {
            let keeps_checkpoint = mode != FrameMode::Next || may_be_abandoned;
            errors.extend(self.go_to_start(values, (must_restore, keeps_checkpoint), &mut encoder).err());
        }
        let Some(graph) = &mut self.graph else { return errors };
        let (gpu, store) = (&self.gpu, &mut self.store);
        errors.extend(graph.prepare(gpu, store, values, &mut encoder));
        // During playback an exhausted loop stays so until it has been reported. Any other frame follows a change,
        // which may have fixed the loop.
        if mode != FrameMode::Next {
            graph.reset_loop_budgets(gpu);
        }

        let mut job = graph.record(gpu, store, values, false, &mut errors);
        let pace = &mut self.paces[passes as usize];
        pace.has_fitted_one_submission = pace.pacer.fits_one_submission(&job);
        let is_sliced = may_be_abandoned || !(expects_fast && pace.has_fitted_one_submission);
        if is_sliced {
            encoder.submit();
        } else {
            job.submit(gpu, job.rest().len(), self.timer.as_mut(), encoder);
        }
        errors.extend(gpu.take_error().err());
        if errors.is_empty() {
            errors.extend(graph.screen(store).err());
        }
        (self.job, self.passes, self.is_partial) = (Some(job), passes, true);
        if !is_sliced {
            self.end_job();
        }
        errors
    }

    /// Gives the store the state that a step starts from: that of a reset, or with `restores` the checkpoint's, or else
    /// what it has. With `keeps_checkpoint`, the checkpoint then holds that state, before any resize could crop it.
    fn go_to_start(
        &mut self,
        values: &dyn FrameValues,
        (restores, keeps_checkpoint): (bool, bool),
        encoder: &mut Encoder,
    ) -> Result<()> {
        let Self { gpu, graph: Some(graph), store, checkpoint, .. } = self else { return Ok(()) };
        match self.reset.take() {
            None if restores => {}
            Some(Reset::Restore(snapshot)) => *checkpoint = snapshot,
            reset => {
                Checkpoint::discard(checkpoint);
                match reset {
                    Some(Reset::ClearAll) => *store = Store::default(),
                    Some(Reset::Clear(names)) => store.clear(&names),
                    _ => {}
                }
            }
        }
        if !checkpoint.is_empty() {
            // The frame reports what cannot be allocated.
            graph.prepare(gpu, store, values, encoder);
            if checkpoint.clear_misfits(&graph.plan, store) {
                graph.prepare(gpu, store, values, encoder);
            }
            checkpoint.restore(&graph.plan, store, encoder);
        }
        if !keeps_checkpoint {
            Checkpoint::discard(checkpoint);
        } else if checkpoint.is_empty() {
            let mut spare = Arc::into_inner(std::mem::take(checkpoint)).unwrap_or_default();
            spare.take(gpu, (&graph.plan, &[]), store, encoder)?;
            *checkpoint = Arc::new(spare);
        }
        Ok(())
    }

    /// Spends about `budget` on the frame that is under way.
    pub(crate) fn proceed(&mut self, budget: Duration) -> Result<()> {
        let Some(job) = &mut self.job else { return Ok(()) };
        let outcome = self.paces[self.passes as usize].pacer.run(&self.gpu, job, budget, self.timer.as_mut());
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
    pub(crate) fn forget_pace(&mut self) {
        for pace in &mut self.paces {
            pace.pacer.forget();
        }
    }

    fn end_job(&mut self) {
        self.job = None;
        self.is_partial = false;
        self.steps_taken += u64::from(self.passes != Passes::Display);
        if self.passes.are_shown() {
            self.shows_copies = false;
            self.shown_screen = self.latest_screen;
            self.frames_drawn += 1;
        }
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
        std::mem::swap(&mut self.reset, &mut other.reset);
        for renderer in [self, other] {
            renderer.job = None;
            renderer.is_partial = false;
            renderer.shows_copies = false;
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
        self.paces[self.passes as usize].pacer.forecast(self.job.as_ref()?)
    }

    /// How many frames have been completed, including redrawn ones.
    pub fn frames_drawn(&self) -> u64 {
        self.frames_drawn
    }

    /// How many steps of a simulation have been completed, including those that were taken again.
    pub fn steps_taken(&self) -> u64 {
        self.steps_taken
    }

    /// The screen size that a running simulation's state has. At any other size, a part of that state could be lost.
    pub fn simulation_size(&self) -> Option<[u32; 2]> {
        let is_restarting = matches!(self.reset, Some(Reset::ClearAll));
        if !is_restarting && self.graph.as_ref()?.plan.simulation.as_ref()?.depends_on_screen {
            self.latest_screen
        } else {
            None
        }
    }

    /// The screen size that the last complete frame was drawn for.
    pub fn shown_screen(&self) -> Option<[u32; 2]> {
        self.shown_screen
    }

    /// Whether every render target holds a complete frame.
    pub fn is_whole(&self) -> bool {
        !self.is_partial
    }

    /// Whether the state holds a part of a step, which is either under way or abandoned.
    pub(crate) fn is_step_unfinished(&self) -> bool {
        self.is_partial && self.passes != Passes::Display
    }

    /// Whether [`FrameMode::Redraw`] would undo all that the latest frame did.
    pub(crate) fn can_redraw(&self) -> bool {
        self.graph.as_ref().is_none_or(|graph| graph.plan.simulation.is_none() || !self.checkpoint.is_empty())
    }

    /// The render target that the sketch shows, as the last complete frame left it.
    pub fn screen(&self) -> Result<&Texture> {
        let graph = self.graph.as_ref().ok_or_else(|| Error::new("no sketch is running"))?;
        let current = graph.screen(&self.store)?;
        Ok(graph.plan.screen.as_ref().and_then(|name| self.target(name)).unwrap_or(current))
    }

    /// Whether [`Self::screen`] is half drawn. That happens during its first frame, when there is no earlier one to show.
    pub fn is_screen_partial(&self) -> bool {
        self.is_partial && !(self.shows_copies && self.replaced_screen().is_some())
    }

    /// The screen as it was before the latest frame that could have been abandoned, as the first of each graph can.
    pub fn replaced_screen(&self) -> Option<&Texture> {
        self.last_complete.get(self.graph.as_ref()?.plan.screen.as_ref()?)
    }

    /// The screen and the watched target come from the last complete frame. Others may be half drawn.
    pub fn target(&self, name: &str) -> Option<&Texture> {
        match self.last_complete.get(name) {
            Some(copy) if self.shows_copies => Some(copy),
            _ => Some(&self.store.target(name)?.front),
        }
    }

    /// The texture that a pass's sampler or image is bound to. Both are given by index.
    pub fn texture(&self, pass: usize, texture: usize) -> Option<&Texture> {
        self.graph.as_ref()?.texture(&self.store, pass, texture)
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
        self.shows_copies = true;
        Ok(())
    }
}
