//! Draws a frame: at once if it is sure to be fast, and otherwise a slice at a time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::Style;

use super::feeds::Feeds;
use super::idle::IdleDetector;
use super::{Player, State};
use crate::render::{Checkpoint, Encoder, Forecast, Graph, Job, StreamSource};

const MOST_STEPS_BACK: usize = 60;
const MOST_BYTES_BACK: u64 = 512 << 20;

/// How a frame stands to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameMode {
    /// It goes on from it.
    Next,
    /// It goes on from it, and can itself be drawn again.
    NextRepeatable,
    /// It takes its place, and so goes on from the frame before that.
    Redraw,
    /// It takes the place of the frame before it, if that was held, and otherwise its own.
    Back,
}

impl FrameMode {
    fn repeats(self) -> bool {
        matches!(self, Self::Redraw | Self::Back)
    }
}

/// Whom a frame is drawn for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// The last complete frame stays on show meanwhile, and the new one may be abandoned.
    Display,
    /// It waits for exactly the right audio and video, and is always drawn to its end.
    Output,
}

impl Player {
    /// For a caller that has no window to keep alive. It is far below the 2 s after which Windows resets a GPU.
    pub(crate) const OUTPUT_SLICE: Duration = Duration::from_millis(100);

    /// Submits all of the frame that the state describes. Presses and triggers are used up by it.
    pub fn draw(&mut self) -> Vec<Error> {
        let mut errors = self.begin_output(FrameMode::Next);
        while self.job.is_some() {
            errors.extend(self.proceed(Self::OUTPUT_SLICE).err());
        }
        errors
    }

    /// Fixes the inputs of a frame for the window. A frame that may be slow is left to [`Self::proceed`].
    pub fn begin(&mut self, mode: FrameMode) -> Vec<Error> {
        self.start(mode, Purpose::Display)
    }

    /// The same for a frame that goes to a file.
    pub(crate) fn begin_output(&mut self, mode: FrameMode) -> Vec<Error> {
        self.start(mode, Purpose::Output)
    }

    /// Spends about `budget` on the frame that is under way.
    pub fn proceed(&mut self, budget: Duration) -> Result<()> {
        self.run_job(|player, job| player.pacer.run(&player.gpu, job, budget, player.timer.as_mut()))
    }

    /// Lets `submit` take the frame that is under way further. An error ends the frame.
    pub(super) fn run_job(&mut self, submit: impl FnOnce(&mut Self, &mut Job) -> Result<()>) -> Result<()> {
        self.put_triggers_aside();
        let Some(mut job) = self.job.take() else { return Ok(()) };
        let outcome = submit(self, &mut job);
        if outcome.is_err() || job.rest().is_empty() {
            self.is_torn = false;
            self.count_frame();
        } else {
            self.job = Some(job);
        }
        outcome
    }

    /// How the frame that is under way will continue, once that is known.
    pub fn forecast(&self) -> Option<Forecast> {
        self.pacer.forecast(self.job.as_ref()?)
    }

    fn count_frame(&mut self) {
        self.frames_drawn += 1;
        self.graph.as_mut().and_then(|graph| graph.after_first_frame.take()).into_iter().for_each(|notify| notify());
    }

    /// The share that is done of the frame that is under way.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::rest).map(|rest| rest.start as f32 / rest.end.max(1) as f32)
    }

    /// How many frames have been completed, including those drawn again.
    pub fn frames_drawn(&self) -> u64 {
        self.frames_drawn
    }

    /// Whether every target holds a complete frame.
    pub fn is_whole(&self) -> bool {
        !self.is_torn
    }

    /// Whether [`FrameMode::Redraw`] would leave no trace of the latest frame.
    pub fn can_repeat(&self) -> bool {
        self.graph.as_ref().is_none_or(|graph| self.checkpoint.covers(&graph.plan))
    }

    /// A player of another build, which goes on from the same contents as this one will for `turn`.
    pub fn fork(&self, graph: Graph, mode: FrameMode) -> Self {
        let mut encoder = self.gpu.encoder();
        // Without the memory for a copy it starts empty, and its first frame tells what it cannot have.
        let mut store = self.store.duplicate(&self.gpu, &mut encoder).unwrap_or_default();
        if let Some(own) = self.graph.as_ref().filter(|_| mode.repeats() || self.is_torn) {
            self.checkpoint.restore(&own.plan, &mut store, &mut encoder);
        }
        encoder.submit();
        let idle = IdleDetector::new(&graph.plan);
        Self { graph: Some(graph), idle, store, is_restarting: self.is_restarting, ..Self::new(self.gpu.clone()) }
    }

    /// Gives up the frame that is under way. The next starts from what there was before it.
    pub fn abandon(&mut self) {
        if let Some(job) = self.job.take() {
            job.abandon(&mut self.store);
        }
    }

    /// Takes in the timeline, the sound and the video at the clock's time. With `is_exact`, it waits for them.
    pub(super) fn read_media(&mut self, is_exact: bool) -> Vec<Error> {
        let Some(plan) = self.plan() else { return Vec::new() };
        let (time, mut errors) = (self.state.clock.media_time(), Vec::new());
        self.state.animate(&plan);
        let has_stream_textures = self.graph.iter().any(|graph| graph.stream_sources().next().is_some());
        let hears = |stream_source: &StreamSource| matches!(stream_source, StreamSource::Audio(_, None));
        if is_exact && (plan.listens() || self.graph.iter().flat_map(Graph::stream_sources).any(hears)) {
            errors.extend(self.complete_soundtrack(0.0..time + 0.01).err());
        }
        let soundtrack = self.soundtrack();
        let mut media = self.media_inputs.at(time, soundtrack, is_exact);
        if plan.listens() {
            self.state.levels = media.levels();
        }
        if let Some(graph) = self.graph.as_mut().filter(|_| has_stream_textures) {
            let mut encoder = self.gpu.encoder();
            errors.append(&mut graph.upload_streams(
                &self.gpu,
                |stream_source| media.texels(stream_source),
                &mut encoder,
            ));
            encoder.submit();
        }
        errors
    }

    fn start(&mut self, mode: FrameMode, purpose: Purpose) -> Vec<Error> {
        if std::mem::replace(&mut self.paced_screen, self.state.screen) != self.state.screen {
            self.pacer.forget();
        }
        let expects_fast = self.pacer.expects_fast(Instant::now());
        // Whether this frame is harmless is known only once it is recorded, which is too late to copy what it replaces.
        let may_be_abandoned = purpose == Purpose::Display && !(expects_fast && self.was_harmless);
        self.abandon();
        let (mut errors, mut encoder) = (self.read_media(purpose == Purpose::Output), self.gpu.encoder());
        // Stills and checkpoints keep their memory, as even a steady sketch is sliced now and then to be timed.
        if may_be_abandoned && !self.is_torn {
            errors.extend(self.take_stills(&mut encoder).err());
        }
        if std::mem::take(&mut self.is_restarting) {
            (self.store, self.checkpoint, self.earlier) = Default::default();
        }
        self.shift_checkpoints(mode);
        let Some(graph) = &mut self.graph else { return errors };
        let (gpu, store, plan) = (&self.gpu, &mut self.store, Arc::clone(&graph.plan));
        for (name, value) in self.state.triggers.drain(..) {
            plan.control(&name).into_iter().for_each(|trigger| self.state.values.set(trigger, value.clone()));
        }
        let feeds = Feeds { state: &self.state, plan: &plan };
        errors.extend(graph.prepare(gpu, store, &feeds, &mut encoder));

        let is_restored = (mode.repeats() || self.is_torn) && self.checkpoint.restore(&plan, store, &mut encoder);
        if mode == FrameMode::Next && !may_be_abandoned {
            self.checkpoint.discard();
        } else if !is_restored {
            errors.extend(self.checkpoint.take(gpu, &plan, store, &mut encoder).err());
        }

        // While it plays on, a loop that has run out stays so until that is told. A change may have mended it.
        if mode != FrameMode::Next {
            graph.reset_loop_budgets(gpu);
        }
        let mut job = graph.record(gpu, store, &feeds, false, &mut errors);
        self.was_harmless = self.pacer.is_harmless(&job);
        let is_sliced = may_be_abandoned || !(expects_fast && self.was_harmless);
        if is_sliced {
            encoder.submit();
        } else {
            job.submit(gpu, job.rest().len(), self.timer.as_mut(), encoder);
        }
        if is_sliced && !may_be_abandoned {
            self.stills.clear();
        }
        (self.job, self.is_torn) = (is_sliced.then_some(job), is_sliced);
        errors.extend(gpu.take_error().err());
        if errors.is_empty() {
            errors.extend(graph.screen(store).err());
        }
        self.idle.note_frame(&self.state);
        self.state.pointer.end_frame();
        self.state.keyboard.end_frame();
        self.state.values.release_triggers(&plan);
        if !is_sliced {
            self.count_frame();
        }
        errors
    }

    /// Keeps the checkpoints of frames that are stepped through, for the way back.
    fn shift_checkpoints(&mut self, mode: FrameMode) {
        match mode {
            FrameMode::Next => self.earlier.clear(),
            FrameMode::NextRepeatable if !self.is_torn && !self.checkpoint.is_empty() => {
                self.earlier.push_front(std::mem::take(&mut self.checkpoint));
                self.earlier.truncate(MOST_STEPS_BACK);
                while self.earlier.iter().map(Checkpoint::bytes).sum::<u64>() > MOST_BYTES_BACK {
                    self.earlier.pop_back();
                }
            }
            FrameMode::Back if let Some(earlier) = self.earlier.pop_front() => self.checkpoint = earlier,
            FrameMode::NextRepeatable | FrameMode::Redraw | FrameMode::Back => {}
        }
    }

    fn put_triggers_aside(&mut self) {
        let Some(graph) = &self.graph else { return };
        let State { values, triggers, .. } = &mut self.state;
        let all = graph.plan.controls.iter().filter(|control| control.hints.style == Some(Style::Trigger));
        triggers.extend(all.filter_map(|trigger| Some((trigger.name.clone(), values.tweaked(trigger)?.to_vec()))));
        values.release_triggers(&graph.plan);
    }

    fn take_stills(&mut self, encoder: &mut Encoder) -> Result<()> {
        let mut spares = std::mem::take(&mut self.stills);
        let screen = self.graph.as_ref().and_then(|graph| graph.plan.screen.as_ref());
        for name in screen.into_iter().chain(self.watched.as_ref().filter(|&watched| Some(watched) != screen)) {
            let Some(target) = self.store.target(name) else { continue };
            self.stills.insert(name.clone(), target.front.duplicate(&self.gpu, spares.remove(name), encoder)?);
        }
        Ok(())
    }
}
