//! Takes a sketch through the frames of a steady run, for exports and for the commands that draw without a window.
//!
//! The frame at a time is the same whichever frames were drawn before it. A simulation takes every step up to that
//! time, and the passes that only show its state are drawn at the time itself.

use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::gestures::Gestures;
use shadepad_sketch::model::{Motion, Schedule};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::timeline::{Canvases, TIME_EPSILON, Take, Tick};

use super::clock::{Clock, Timing};
use super::date::Date;
use super::load::Loaded;
use super::script::{Script, SimulationStep};
use crate::render::{FrameMode, Passes};

/// How many steps may be queued on the GPU. Without a bound, memory would grow with their number.
const STEPS_IN_FLIGHT: u32 = 8;

/// This is called between steps and between the slices of a slow one. An error from it ends the work.
type Observer<'a> = &'a mut dyn FnMut() -> Result<()>;

pub struct Run {
    timing: Timing,
    /// `None` for a sketch without a simulation.
    step_rate: Option<f64>,
    canvases: Option<Canvases>,
    /// The input that the run was given. Its presses and triggers belong to the first step.
    gestures: Gestures,
    controls: Controls,
    date: Date,
    /// The frame that was last sought.
    frame: Option<u32>,
    /// The last step before that frame. For a sketch without a simulation it is the frame itself.
    step: Option<SimulationStep>,
    status: Status,
    /// After a warm-up, the number of the step that is taken at the time of frame 0.
    lap_start: Option<u32>,
}

/// How far the last step before the frame has come.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Pending,
    /// It has been taken at another time, for motion blur.
    Sampled,
    Taken,
}

impl Run {
    /// This is over 90 hours at 60 steps a second.
    pub const MAX_STEPS: u32 = 20_000_000;

    /// The sketch's buffers must be empty. Its input gives the gestures, the values and the date of frame 0.
    pub fn new(sketch: &mut Loaded, timing: Timing) -> Result<Self> {
        sketch.player.input.clock = timing.clock(0);
        sketch.update_constants()?;
        let (input, plan) = (&sketch.player.input, sketch.plan()?);
        let step_rate = input.controls.timeline.exported_step_rate(&plan, timing.fps);
        Ok(Self {
            timing,
            step_rate,
            canvases: Canvases::of(&input.controls.timeline.take, &plan),
            gestures: input.gestures(),
            controls: input.controls.clone(),
            date: input.date,
            frame: None,
            step: None,
            status: Status::Taken,
            lap_start: None,
        })
    }

    /// Runs a simulation through so many frames, and then turns the time back to frame 0 and keeps the state. The frames
    /// that follow then begin where they end, if the state fades within that time. Call this before any seek.
    pub fn warm_up(
        &mut self,
        sketch: &mut Loaded,
        frames: u32,
        report: &mut dyn FnMut(u32, u32) -> Result<()>,
    ) -> Result<()> {
        if self.step_rate.is_some() && !self.timing.is_cold {
            self.seek(sketch, frames, report)?;
            self.lap_start = self.step.take().map(|pending| pending.number);
        }
        Ok(())
    }

    /// The time of the frame that was last sought.
    pub fn time(&self) -> f64 {
        self.timing.clock(self.frame.unwrap_or(0).into()).time
    }

    /// Does all that has to come before a frame, which must lie after the last. `report` is given the steps that are
    /// done and about how many there are, and an error from it ends the work.
    ///
    /// The player is left with the input that draws the frame.
    pub fn seek(
        &mut self,
        sketch: &mut Loaded,
        frame: u32,
        report: &mut dyn FnMut(u32, u32) -> Result<()>,
    ) -> Result<()> {
        let previous = self.frame.replace(frame);
        let step = match self.step_rate {
            Some(rate) => self.run_up(sketch, rate, report)?,
            None => {
                for earlier in self.frames_that_last(&*sketch.plan()?, previous, frame) {
                    self.set_input(sketch, self.frame_as_step(earlier));
                    submit(sketch, Passes::Unseen, FrameMode::Next, &mut || report(0, 1))?;
                }
                self.status = Status::Pending;
                self.frame_as_step(frame.into())
            }
        };
        self.step = Some(step);
        self.set_input(sketch, step);
        self.move_clock(sketch, self.time());
        Ok(())
    }

    /// Submits the frame that was sought.
    pub fn draw(&mut self, sketch: &mut Loaded, observer: Observer) -> Result<()> {
        let Some(step) = self.step else { return Ok(()) };
        let is_at_step = step.is_at(self.time());
        if self.status != Status::Taken {
            self.take_step(sketch, step, if is_at_step { Passes::All } else { Passes::Simulation }, observer)?;
            if is_at_step {
                return Ok(());
            }
        }
        self.set_input(sketch, step);
        self.move_clock(sketch, self.time());
        submit(sketch, Passes::Display, FrameMode::Next, observer)
    }

    /// In place of [`Self::draw`], submits the frame as it is at a time nearby, for motion blur. All samples start from
    /// the same state, and none has an effect on later frames.
    pub fn draw_sample(&mut self, sketch: &mut Loaded, time: f64, observer: Observer) -> Result<()> {
        let Some(step) = self.step else { return Ok(()) };
        self.set_input(sketch, step);
        self.move_clock(sketch, time);
        let input = &mut sketch.player.input;
        input.clock.shutter_offset = time - self.time();
        if self.step_rate.is_none() && !self.controls.timeline.take.is_empty() {
            input.set_gestures(&self.gestures_for(step, Tick { time, ..step.tick }));
        }
        let is_first = std::mem::replace(&mut self.status, Status::Sampled) == Status::Pending;
        submit(sketch, Passes::All, if is_first { FrameMode::NextRepeatable } else { FrameMode::Redraw }, observer)
    }

    /// Takes all steps before the last one of the frame, and returns that.
    fn run_up(
        &mut self,
        sketch: &mut Loaded,
        rate: f64,
        report: &mut dyn FnMut(u32, u32) -> Result<()>,
    ) -> Result<SimulationStep> {
        let (time, rate) = (self.time(), if self.timing.is_cold { self.timing.fps } else { rate });
        let mut step = self.step.unwrap_or_else(|| self.step_after(None, rate));
        if self.step.is_none() {
            self.status = Status::Pending;
        }
        let (from, total) = (step.time(), ((time - step.time()) * rate).round());
        if total > Self::MAX_STEPS.into() {
            let message = format!("the simulation would take {total} steps, beyond the limit of {}", Self::MAX_STEPS);
            return Err(Error::new(message).hint("`--cold-start` begins it at the first frame"));
        }
        loop {
            let next = self.step_after(Some(step), rate);
            if !next.is_due_by(time) {
                return Ok(step);
            }
            let observer = &mut || report(((step.time() - from) * rate) as u32, total as u32);
            observer()?;
            if self.status != Status::Taken {
                let passes = step.unseen_passes(next.time(), &*sketch.plan()?, &self.controls.timeline);
                self.take_step(sketch, step, passes, observer)?;
                if step.number.is_multiple_of(STEPS_IN_FLIGHT) {
                    sketch.player.renderer.await_reports()?.check()?;
                }
            }
            (step, self.status) = (next, Status::Pending);
        }
    }

    fn step_after(&self, previous: Option<SimulationStep>, rate: f64) -> SimulationStep {
        if self.timing.is_cold {
            return self.frame_as_step(previous.map_or(0, |step| i64::from(step.number) + 1));
        }
        let takes = [&self.controls.timeline.take, &Take::default()];
        let origin = if self.lap_start.is_some() { self.timing.start } else { self.timing.start.min(0.0) };
        let step = Script { takes, rate, origin }.step_after(previous);
        match (previous, self.lap_start) {
            (None, Some(number)) => SimulationStep { number, ..step },
            _ => step,
        }
    }

    fn frame_as_step(&self, frame: i64) -> SimulationStep {
        let Clock { time, delta, frame: number, .. } = self.timing.clock(frame);
        SimulationStep { number, tick: Tick::new(time, delta) }
    }

    /// The frames between two others that leave something behind, although the sketch has no simulation: the first, if a
    /// pass that runs once reads the time, and the last of each scene whose render target nothing has replaced since.
    fn frames_that_last(&self, plan: &Plan, previous: Option<u32>, frame: u32) -> Vec<i64> {
        let first = -self.timing.frames_before_start();
        let skipped = previous.map_or(first, |previous| i64::from(previous) + 1)..frame.into();
        if skipped.is_empty() {
            return Vec::new();
        }
        let once = plan.passes().iter().filter(|pass| pass.desc.schedule == Schedule::Once);
        let is_first_needed = once.flat_map(|pass| pass.feeds()).any(|feed| feed.motion() != Motion::Never);
        let ends = self.controls.timeline.held_targets(plan, self.time()).into_iter().filter_map(|held| held.since);
        let last_before = |end: f64| ((end - TIME_EPSILON - self.timing.start) * self.timing.fps).floor() as i64;
        let mut frames = Vec::from_iter(ends.map(last_before).chain(is_first_needed.then_some(first)));
        frames.retain(|frame| skipped.contains(frame));
        frames.sort_unstable();
        frames.dedup();
        frames
    }

    fn take_step(
        &mut self,
        sketch: &mut Loaded,
        step: SimulationStep,
        passes: Passes,
        observer: Observer,
    ) -> Result<()> {
        let is_sampled = std::mem::replace(&mut self.status, Status::Taken) == Status::Sampled;
        self.set_input(sketch, step);
        submit(sketch, passes, if is_sampled { FrameMode::Redraw } else { FrameMode::Next }, observer)
    }

    fn set_input(&self, sketch: &mut Loaded, step: SimulationStep) {
        let input = &mut sketch.player.input;
        input.clock = step.clock();
        input.controls.clone_from(&self.controls);
        if !self.is_first(step) {
            input.controls.release_triggers();
        }
        input.replay_gestures(self.gestures_for(step, step.tick), self.canvases.as_ref());
        self.move_clock(sketch, step.time());
    }

    fn move_clock(&self, sketch: &mut Loaded, time: f64) {
        sketch.player.input.clock.time = time;
        sketch.player.input.date = self.date.after(time - self.timing.start);
    }

    fn is_first(&self, step: SimulationStep) -> bool {
        if self.step_rate.is_some() { step.number == 0 } else { step.is_at(self.timing.start) }
    }

    fn gestures_for(&self, step: SimulationStep, tick: Tick) -> Gestures {
        let take = &self.controls.timeline.take;
        if !take.is_empty() {
            let gestures = if self.step_rate.is_some() { take.gestures(tick) } else { take.held_gestures(tick) };
            return gestures.unwrap_or_default();
        }
        let mut gestures = self.gestures.clone();
        if !self.is_first(step) {
            gestures.end_frame();
        }
        gestures
    }
}

fn submit(sketch: &mut Loaded, passes: Passes, mode: FrameMode, observer: Observer) -> Result<()> {
    sketch.update_constants()?;
    sketch.player.input.passes = passes;
    let outcome = sketch.player.draw_in_slices(mode, observer);
    sketch.player.input.passes = Passes::All;
    outcome
}
