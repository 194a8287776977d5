//! Draws a frame: at once if it is sure to be fast, and otherwise a slice at a time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::feeds::Feeds;
use super::stillness::Stillness;
use super::{Player, State};
use crate::fault::{Fault, Result};
use crate::render::{Checkpoint, Encoder, Feeder, Forecast, Graph, Job};
use crate::sketch::Style;

const MOST_STEPS_BACK: usize = 60;
const MOST_BYTES_BACK: u64 = 512 << 20;

/// How a frame stands to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    /// It goes on from it.
    Next,
    /// It goes on from it, and can itself be drawn again.
    Held,
    /// It takes its place, and so goes on from the frame before that.
    Again,
    /// It takes the place of the frame before it, if that was held, and otherwise its own.
    Back,
}

impl Turn {
    fn repeats(self) -> bool {
        matches!(self, Self::Again | Self::Back)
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
    pub(crate) fn draw(&mut self) -> Vec<Fault> {
        let mut faults = self.begin_output(Turn::Next);
        while self.job.is_some() {
            faults.extend(self.proceed(Self::OUTPUT_SLICE).err());
        }
        faults
    }

    /// Fixes the inputs of a frame for the window. A frame that may be slow is left to [`Self::proceed`].
    pub(crate) fn begin(&mut self, turn: Turn) -> Vec<Fault> {
        self.start(turn, Purpose::Display)
    }

    /// The same for a frame that goes to a file.
    pub(crate) fn begin_output(&mut self, turn: Turn) -> Vec<Fault> {
        self.start(turn, Purpose::Output)
    }

    /// Spends about `budget` on the frame that is under way.
    pub(crate) fn proceed(&mut self, budget: Duration) -> Result<()> {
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
    pub(crate) fn forecast(&self) -> Option<Forecast> {
        self.pacer.forecast(self.job.as_ref()?)
    }

    fn count_frame(&mut self) {
        self.frames_drawn += 1;
        self.graph.as_mut().and_then(|graph| graph.after_first_frame.take()).into_iter().for_each(|tell| tell());
    }

    /// The share that is done of the frame that is under way.
    pub(crate) fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::rest).map(|rest| rest.start as f32 / rest.end.max(1) as f32)
    }

    /// How many frames have been completed, including those drawn again.
    pub(crate) fn frames_drawn(&self) -> u64 {
        self.frames_drawn
    }

    /// Whether every target holds a complete frame.
    pub(crate) fn is_whole(&self) -> bool {
        !self.is_torn
    }

    /// Whether [`Turn::Again`] would leave no trace of the latest frame.
    pub(crate) fn can_repeat(&self) -> bool {
        self.graph.as_ref().is_none_or(|graph| self.checkpoint.covers(&graph.plan))
    }

    /// A player of another build, which goes on from the same contents as this one will for `turn`.
    pub(crate) fn fork(&self, graph: Graph, turn: Turn) -> Self {
        let mut encoder = self.gpu.encoder();
        // Without the memory for a copy it starts empty, and its first frame tells what it cannot have.
        let mut store = self.store.duplicate(&self.gpu, &mut encoder).unwrap_or_default();
        if let Some(own) = self.graph.as_ref().filter(|_| turn.repeats() || self.is_torn) {
            self.checkpoint.restore(&own.plan, &mut store, &mut encoder);
        }
        encoder.submit();
        let stillness = Stillness::new(&graph.plan);
        Self { graph: Some(graph), stillness, store, is_restarting: self.is_restarting, ..Self::new(self.gpu.clone()) }
    }

    /// Gives up the frame that is under way. The next starts from what there was before it.
    pub(crate) fn abandon(&mut self) {
        if let Some(job) = self.job.take() {
            job.abandon(&mut self.store);
        }
    }

    /// Takes in the timeline, the sound and the video at the clock's time. With `is_exact`, it waits for them.
    pub(super) fn sense(&mut self, is_exact: bool) -> Vec<Fault> {
        let Some(plan) = self.plan() else { return Vec::new() };
        let (time, mut faults) = (self.state.clock.media_time(), Vec::new());
        self.state.animate(&plan);
        let has_spouts = self.graph.iter().any(|graph| graph.feeders().next().is_some());
        let hears = |feeder: &Feeder| matches!(feeder, Feeder::Sound(_, None));
        if is_exact && (plan.listens() || self.graph.iter().flat_map(Graph::feeders).any(hears)) {
            faults.extend(self.complete_soundtrack(0.0..time + 0.01).err());
        }
        let soundtrack = self.soundtrack();
        let mut moment = self.senses.at(time, soundtrack, is_exact);
        if plan.listens() {
            self.state.levels = moment.levels();
        }
        if let Some(graph) = self.graph.as_mut().filter(|_| has_spouts) {
            let mut encoder = self.gpu.encoder();
            faults.append(&mut graph.pour(&self.gpu, |feeder| moment.texels(feeder), &mut encoder));
            encoder.submit();
        }
        faults
    }

    fn start(&mut self, turn: Turn, purpose: Purpose) -> Vec<Fault> {
        if std::mem::replace(&mut self.paced_screen, self.state.screen) != self.state.screen {
            self.pacer.forget();
        }
        let expects_fast = self.pacer.expects_fast(Instant::now());
        // Whether this frame is harmless is known only once it is recorded, which is too late to copy what it replaces.
        let may_be_abandoned = purpose == Purpose::Display && !(expects_fast && self.was_harmless);
        self.abandon();
        let (mut faults, mut encoder) = (self.sense(purpose == Purpose::Output), self.gpu.encoder());
        // Stills and checkpoints keep their memory, as even a steady sketch is sliced now and then to be timed.
        if may_be_abandoned && !self.is_torn {
            faults.extend(self.take_stills(&mut encoder).err());
        }
        if std::mem::take(&mut self.is_restarting) {
            (self.store, self.checkpoint, self.earlier) = Default::default();
        }
        self.shift_checkpoints(turn);
        let Some(graph) = &mut self.graph else { return faults };
        let (gpu, store, plan) = (&self.gpu, &mut self.store, Arc::clone(&graph.plan));
        for (name, value) in self.state.triggers.drain(..) {
            plan.parameter(&name).into_iter().for_each(|trigger| self.state.values.set(trigger, value.clone()));
        }
        let feeds = Feeds { state: &self.state, plan: &plan };
        faults.extend(graph.prepare(gpu, store, &feeds, &mut encoder));

        let is_restored = (turn.repeats() || self.is_torn) && self.checkpoint.restore(&plan, store, &mut encoder);
        if turn == Turn::Next && !may_be_abandoned {
            self.checkpoint.discard();
        } else if !is_restored {
            faults.extend(self.checkpoint.take(gpu, &plan, store, &mut encoder).err());
        }

        // While it plays on, a loop that has run out stays so until that is told. A change may have mended it.
        if turn != Turn::Next {
            graph.forgive_loops(gpu);
        }
        let mut job = graph.record(gpu, store, &feeds, false, &mut faults);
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
        faults.extend(gpu.take_error().err());
        if faults.is_empty() {
            faults.extend(graph.screen(store).err());
        }
        self.stillness.note_frame(&self.state);
        self.state.pointer.end_frame();
        self.state.keyboard.end_frame();
        self.state.values.release_triggers(&plan);
        if !is_sliced {
            self.count_frame();
        }
        faults
    }

    /// Keeps the checkpoints of frames that are stepped through, for the way back.
    fn shift_checkpoints(&mut self, turn: Turn) {
        match turn {
            Turn::Next => self.earlier.clear(),
            Turn::Held if !self.is_torn && !self.checkpoint.is_empty() => {
                self.earlier.push_front(std::mem::take(&mut self.checkpoint));
                self.earlier.truncate(MOST_STEPS_BACK);
                while self.earlier.iter().map(Checkpoint::bytes).sum::<u64>() > MOST_BYTES_BACK {
                    self.earlier.pop_back();
                }
            }
            Turn::Back if let Some(earlier) = self.earlier.pop_front() => self.checkpoint = earlier,
            Turn::Held | Turn::Again | Turn::Back => {}
        }
    }

    fn put_triggers_aside(&mut self) {
        let Some(graph) = &self.graph else { return };
        let State { values, triggers, .. } = &mut self.state;
        let all = graph.plan.parameters.iter().filter(|parameter| parameter.hints.style == Some(Style::Trigger));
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
