//! Plays a simulation in real time, and rewinds it.
//!
//! The frame at a time shows the state after the last step up to that time. Steps come at the sketch's rate, whatever
//! the display's. Each is logged with its input, so any earlier state is a snapshot and a few steps away.
//!
//! A seek takes its steps with the logged input. Playing takes them with the current values, and with the logged
//! gestures until the user interrupts. Once a step differs from what it was, the snapshots after it are dropped.

use std::time::{Duration, Instant};

use shadepad_sketch::controls::Controls;
use shadepad_sketch::gestures::{GestureUse, Gestures};
use shadepad_sketch::model::{Feed, StepRate};
use shadepad_sketch::plan::{Control, LinkedPass, Plan};
use shadepad_sketch::timeline::{Canvases, Clip, TIME_EPSILON, Tick, Timeline, recordable};

use super::draw::Draw;
use super::goal::{Approach, Goal};
use super::input_log::{Extent, InputLog, Interaction};
use super::snapshots::{INTERVAL, Snapshots};
use super::step_cost::StepCost;
use super::transport::{FrameReason, Transport};
use crate::player::{Date, FrameInput, Script, SimulationStep};
use crate::render::{FrameMode, Passes, Purpose, Renderer, Reset};

/// Steps that are overdue by more than so many real seconds are left out, as after the window was hidden.
const LONGEST_BACKLOG: f64 = 2.0;
/// A seek in a demo takes the steps that playing has left out in so many seconds before it. That is enough for a trail.
const RETAKEN_SECONDS: f64 = 2.0;
/// A frame spends no longer than this on recorded steps that the GPU cannot keep up with.
const LONGEST_CATCHING_UP: Duration = Duration::from_millis(80);
/// With fewer steps than this in a real second, a checkpoint for each costs little, and pausing needs no further step.
const LOW_RATE: f64 = 30.0;
/// A step back leaves a snapshot every so many steps, which makes the next steps back quick.
const STEPPING_INTERVAL: u32 = 8;

/// What the simulation works with.
pub(super) struct Context<'a> {
    pub plan: &'a Plan,
    /// The real pointer, keyboard and values. Its clock is the playhead.
    pub live: &'a mut FrameInput,
    pub renderer: &'a Renderer,
    /// The latest step can be taken again, in a build that is being compared too.
    pub can_redraw: bool,
    pub transport: &'a mut Transport,
    /// The memory for snapshots and the log.
    pub budget: u64,
}

impl Context<'_> {
    fn timeline(&self) -> &Timeline {
        &self.live.controls.timeline
    }

    fn step_rate(&self) -> StepRate {
        self.timeline().step_rate(self.plan)
    }
}

#[derive(Default)]
pub(super) struct Simulation {
    pub log: InputLog,
    pub snapshots: Snapshots,
    /// The frame has other values than the controls have now.
    pub shows_earlier_values: bool,
    /// The time of step 0.
    origin: f64,
    /// The gestures before any were logged. `None` until the first frame.
    initial_gestures: Option<Gestures>,
    /// Present if there is a brush. A canvas that is added later must not change the steps that were taken before it.
    canvases: Option<Canvases>,
    /// The step whose result the buffers hold. `None` if they hold nothing of use.
    step: Option<SimulationStep>,
    /// The step before that.
    previous: Option<SimulationStep>,
    /// `step` has to be taken again.
    is_stale: bool,
    /// The time of the latest step whose values are logged.
    end: Option<f64>,
    /// The number of a step that gets a snapshot out of turn.
    snapshot_due: Option<u32>,
    goal: Option<Goal>,
    /// The controls that the run-up under way began with. What the user changes meanwhile applies at the playhead.
    run_up_controls: Option<Controls>,
    /// The time of the latest frame.
    playhead: f64,
    /// The time that playback has really reached. A frame is put on a step, which may lie a little before or after it.
    real_time: f64,
    cost: StepCost,
}

impl Simulation {
    /// A simulation whose step 0 is at `origin`.
    pub(super) fn starting_at(origin: f64) -> Self {
        Self { origin, ..Self::default() }
    }

    /// A simulation at the same step, with no log and no snapshots.
    pub(super) fn fork(&self) -> Self {
        let Self { origin, step, previous, playhead, real_time, .. } = *self;
        let (initial_gestures, canvases) = (self.initial_gestures.clone(), self.canvases.clone());
        Self { origin, initial_gestures, canvases, step, previous, playhead, real_time, ..Self::default() }
    }

    pub(super) fn origin(&self) -> f64 {
        self.origin
    }

    pub(super) fn step(&self) -> Option<SimulationStep> {
        self.step
    }

    pub(super) fn is_busy(&self) -> bool {
        self.goal.is_some()
    }

    /// The fraction that is done of a run-up.
    pub(super) fn progress(&self) -> Option<f32> {
        let goal = self.goal.filter(|goal| goal.approach != Approach::Play)?;
        let (from, time) = (goal.from?, self.step?.time());
        (goal.time > from).then(|| ((time - from) / (goal.time - from)) as f32)
    }

    /// Whether a newer request should replace the frame that is being worked towards. Waiting for one that is near keeps
    /// the image moving while the playhead is dragged.
    pub(super) fn is_far_from_goal(&self) -> bool {
        let steps_left = |step: SimulationStep| Some((self.goal?.time - step.time()) / f64::from(step.tick.delta));
        self.step.and_then(steps_left).is_some_and(|steps| steps > INTERVAL.into())
    }

    pub(super) fn abandon_goal(&mut self) {
        self.goal = None;
    }

    /// Ends a run-up at the next step, or with `skips` jumps over the steps that are left.
    pub(super) fn shorten_run_up(&mut self, skips: bool, live: &mut FrameInput) {
        let (Some(goal), Some(step)) = (&mut self.goal, self.step) else { return };
        if skips {
            *goal = Goal { approach: Approach::Play, skips, ..*goal };
        } else {
            goal.time = goal.time.min(step.time() + f64::from(step.tick.delta));
            (self.playhead, self.real_time, live.clock.time) = (goal.time, goal.time, goal.time);
        }
    }

    /// The spans of time in which a seek takes no more steps than lie between two regular snapshots.
    pub(super) fn cached_spans(&self, rate: f64) -> Vec<[f64; 2]> {
        let Some(end) = self.end else { return Vec::new() };
        let snapshots = self.snapshots.all().iter().map(|it| (it.step.number.saturating_add(1), it.step.time()));
        let mut marks = [(0, self.origin)].into_iter().chain(snapshots).peekable();
        let mut spans: Vec<[f64; 2]> = Vec::new();
        while let Some((number, from)) = marks.next() {
            let next = marks.peek().copied().or(self.step.map(|step| (step.number, step.time())));
            let near = next.filter(|&(next, _)| next.wrapping_sub(number) <= INTERVAL).map_or(from, |(_, time)| time);
            let to = near.max(from + f64::from(INTERVAL) / rate).min(end);
            match spans.last_mut() {
                Some(last) if from <= last[1] + TIME_EPSILON => last[1] = last[1].max(to),
                _ => spans.push([from, to]),
            }
        }
        spans
    }

    /// Call this when the code or the keyframes have changed. The state stays, but the future will be another.
    pub(super) fn note_edit(&mut self, can_redraw: bool) {
        let Some(step) = self.step else { return };
        self.forget_future(if can_redraw { self.previous } else { self.step }, None);
        // No later state can be reached from an earlier snapshot. The delay lets a drag end first.
        self.snapshot_due = Some(step.number.saturating_add(2));
        self.cost = StepCost::default();
    }

    /// Makes the next frame take its last step again, if it can.
    pub(super) fn note_build(&mut self, can_redraw: bool) {
        self.is_stale |= can_redraw;
    }

    /// Makes the next frame take all steps after `time` again.
    pub(super) fn invalidate_after(&mut self, time: f64) {
        self.snapshots.forget_after(time);
        self.step.take_if(|step| !step.is_due_by(time));
    }

    /// Makes the next frame run from time 0, with the logged gestures and the current values.
    pub(super) fn replay(&mut self, plan: &Plan, live: &FrameInput) {
        self.origin = live.clock.time.min(0.0);
        self.log.forget_settings(plan);
        self.log.note_values(self.origin, (plan, &live.controls), |it| !it.is_camera && !it.is_trigger());
        self.log.note_screen(self.origin, plan, live.screen);
        self.find_canvases(plan, &live.controls.timeline);
        self.invalidate_after(f64::MIN);
        (self.goal, self.run_up_controls) = (None, None);
    }

    /// Call this once the moves of the controls that `is_keyed` have become keyframes.
    pub(super) fn forget_logged_moves(&mut self, is_keyed: impl Fn(&String) -> bool) {
        self.log.values.retain(|control, _| !is_keyed(control));
        self.run_up_controls = None;
    }

    /// Goes on at `time` without the steps up to there, after builds that had no simulation.
    pub(super) fn resume_at(&mut self, time: f64) {
        if self.end.is_none() {
            self.origin = time;
        } else if self.step.is_some() && time >= self.playhead {
            self.goal = Some(Goal { skips: true, ..Goal::new(time, Approach::Play) });
            (self.playhead, self.real_time) = (time, time);
        }
    }

    pub(super) fn note_step_time(&mut self, time: Duration, period: f64) {
        let now = Instant::now();
        self.cost.note(time, period, now);
        if let Some(goal) = self.goal.as_mut().filter(|goal| goal.approach == Approach::Play) {
            goal.skips |= self.cost.is_too_high(now);
        }
    }

    /// How far the real time is ahead of the playhead.
    pub(super) fn lead(&self) -> f64 {
        self.real_time - self.playhead
    }

    /// Sets the goal that `reason` asks for. `before` is what the live input was after the last frame.
    pub(super) fn plan_frame(
        &mut self,
        reason: FrameReason,
        context: &mut Context,
        before: &FrameInput,
        interaction: &Interaction,
    ) {
        let (time, can_redraw) = (context.live.clock.time, context.can_redraw);
        let change = self.log.sync_with(&context.live.controls.timeline);
        if change.has_other_edits {
            self.note_edit(can_redraw && reason != FrameReason::Played);
        }
        if let Some(time) = change.gestures_after {
            self.invalidate_after(time);
        }
        let is_first = self.initial_gestures.is_none();
        if is_first {
            let has_take = !context.timeline().take.is_empty();
            self.initial_gestures = Some(if has_take { Gestures::default() } else { context.live.gestures() });
        }
        let has_new_take = change.gestures_after.is_some() && self.log.screens.entries().len() <= 1;
        if has_new_take || self.canvases.is_some() != context.plan.has_brush() {
            self.find_canvases(context.plan, context.timeline());
        }
        // A brush that rests stays at the end of its stroke, as a replay will draw that.
        if context.live.screen != before.screen
            && let Some((_, latest)) = self.latest_on_canvas(context)
        {
            context.live.continue_from(&latest.letterboxed(context.live.screen));
        }
        let goal = match (reason, self.step) {
            (FrameReason::Played, Some(step)) => self.play(step, context, interaction),
            // A played step has no checkpoint, so the simulation comes to rest one step later, where edits can redraw it.
            (FrameReason::Stopped, Some(step)) if !can_redraw => {
                let time = self.script(context).step_after(Some(step)).time().max(time);
                Goal { interval: 1, ..Goal::new(time, Approach::Play) }
            }
            (_, Some(step)) => {
                self.apply_edits(step, context, before, interaction);
                self.is_stale |= reason == FrameReason::Redraw;
                let is_painting = interaction.is_pressing && context.plan.gesture_use().buttons;
                if is_painting && reason == (FrameReason::Stepped { is_forwards: true }) {
                    self.log.take_over(step.time(), Extent::Clip, interaction);
                    self.forget_future(self.step, None);
                }
                match reason {
                    FrameReason::Stepped { is_forwards } => self.single_step(step, is_forwards, context),
                    _ => Goal::new(time, Approach::Seek),
                }
            }
            (_, None) => Goal::new(time, if is_first { Approach::Start } else { Approach::Seek }),
        };
        if reason == FrameReason::Sought || goal.approach == Approach::Start {
            self.log.taken_over_until = None;
        }
        if reason == FrameReason::Sought {
            self.retake_steps_before(goal.time, context);
        }
        if goal.time < self.origin - TIME_EPSILON {
            self.origin = goal.time.min(0.0);
            self.invalidate_after(f64::MIN);
        }
        (self.playhead, context.live.clock.time, self.goal) = (goal.time, goal.time, Some(goal));
        self.real_time = if reason == FrameReason::Played { time } else { goal.time };
    }

    /// A demo is to look as it will in an export, while any other simulation rewinds to the state that it really had.
    /// So where playing has left out steps just before `time`, this drops a demo's logged steps, and regular ones are
    /// taken. Steps that hold something that the user did always stay.
    fn retake_steps_before(&mut self, time: f64, context: &Context) {
        let (StepRate::PerSecond(rate), true) = (context.step_rate(), context.timeline().is_arranged()) else { return };
        let span = [time - RETAKEN_SECONDS, time];
        let gaps = self.log.gestures.clips().filter_map(|clip| clip.step_before_gaps(span, rate));
        if let Some(last) = gaps.reduce(f64::min).filter(|&last| self.log.is_idle_from(last, context.plan)) {
            self.log.gestures.remove([last, f64::MAX]);
            self.invalidate_after(last);
        }
    }

    /// The goal while time runs. The playhead has been moved to the real time.
    fn play(&mut self, step: SimulationStep, context: &Context, interaction: &Interaction) -> Goal {
        let (clock, transport, rate) = (context.live.clock, &context.transport, context.step_rate());
        let [loop_start, _] = transport.loop_range();
        let has_wrapped = clock.time < self.real_time - TIME_EPSILON || self.playhead < loop_start - TIME_EPSILON;
        if transport.is_looping && has_wrapped {
            return Goal::new(loop_start, Approach::Start);
        }
        if self.log.is_interrupted(step.time(), interaction, context.plan.gesture_use()) {
            // A click may be a stray one, so the saved take goes on after it.
            let is_click = interaction.is_pressing && !interaction.is_typing && !context.live.pointer.has_dragged();
            let extent = if is_click { Extent::Until(clock.time + rate.nominal().recip()) } else { Extent::Clip };
            self.log.take_over(step.time(), extent, interaction);
            self.forget_future(self.step, None);
        }
        let time = match rate {
            StepRate::Unlimited => recordable(clock.time, rate.nominal()),
            // Frames that come no faster than steps are put on steps. The thresholds leave room on both sides, so that
            // a display with the simulation's own rate gets one step in every frame in spite of jitter.
            StepRate::PerSecond(rate) if clock.delta * rate > 0.8 => {
                let done = ((self.playhead + TIME_EPSILON) * rate).floor();
                let due = clock.time * rate - done;
                (done + if due < 0.5 { 0.0 } else { (due + 0.25).floor().max(1.0) }) / rate
            }
            StepRate::PerSecond(_) => clock.time,
        };
        let time = time.max(self.playhead);
        let is_overdue = time - self.playhead > LONGEST_BACKLOG * transport.speed;
        Goal { skips: is_overdue || self.cost.is_too_high(Instant::now()), ..Goal::new(time, Approach::Play) }
    }

    /// Goes one step on or back. The time that the transport has set is used only where the loop wraps.
    fn single_step(&self, step: SimulationStep, is_forwards: bool, context: &Context) -> Goal {
        let time = match self.previous {
            _ if is_forwards => self.script(context).step_after(Some(step)).time(),
            Some(previous) if step.is_at(self.playhead) => previous.time(),
            _ => step.time(),
        };
        let [start, end] = context.transport.loop_range();
        if context.transport.is_looping && !(start - TIME_EPSILON..end - TIME_EPSILON).contains(&time) {
            return Goal::new(if is_forwards { start } else { context.live.clock.time }, Approach::Seek);
        }
        let approach = if self.is_logged(time) { Approach::Seek } else { Approach::Play };
        Goal { interval: if is_forwards { 1 } else { STEPPING_INTERVAL }, ..Goal::new(time, approach) }
    }

    /// What the user changes while time stands still applies to the step that is shown.
    fn apply_edits(&mut self, step: SimulationStep, context: &Context, before: &FrameInput, interaction: &Interaction) {
        let (plan, live) = (context.plan, &*context.live);
        let is_shown = step.is_due_by(live.clock.time) && !self.has_step_after(step, live.clock.time, context);
        let is_running_up = self.run_up_controls.is_some() && !is_shown;
        let mut has_changed = live.screen != before.screen && self.log.note_screen(step.time(), plan, live.screen);
        if !is_running_up {
            let old = self.run_up_controls.take();
            let old = old.as_ref().unwrap_or(&before.controls);
            has_changed |= self.log.note_edits(step.time(), plan, [old, &live.controls]);
        }
        if !is_running_up && plan.gesture_use().buttons && live.pointer.drag() != before.pointer.drag() {
            let script = self.script(context);
            let (rate, start) = (script.rate, script.time_of(self.previous));
            // Only this step changes, so the saved take goes on after a stray click on a paused image.
            self.log.take_over(start, Extent::Step, interaction);
            self.log.add_gestures(Clip::new(rate, start, step.tick, self.gestures_to_log(context)));
            has_changed = true;
        }
        if has_changed {
            self.forget_future(self.previous, Some(plan));
            self.is_stale = true;
        }
    }

    /// Drops all that depends on the steps after `last` being what they were. Given a plan, logged steps ahead that
    /// hold no gesture of use to it are dropped too, so that they no longer dictate the pace.
    fn forget_future(&mut self, last: Option<SimulationStep>, plan: Option<&Plan>) {
        self.snapshots.forget_after(last.map_or(f64::MIN, SimulationStep::time));
        let Some(time) = self.step.map(SimulationStep::time) else { return };
        self.end = Some(time);
        let used = plan.map_or(GestureUse::ALL, Plan::gesture_use);
        if !self.log.gestures.has_activity(time, used) {
            self.log.gestures.remove([time, f64::MAX]);
        }
    }

    fn has_step_after(&self, step: SimulationStep, time: f64, context: &Context) -> bool {
        self.script(context).step_after(Some(step)).is_due_by(time)
    }

    fn is_logged(&self, time: f64) -> bool {
        self.end.is_some_and(|end| time <= end + TIME_EPSILON)
    }

    fn script<'a>(&'a self, context: &'a Context) -> Script<'a> {
        Script {
            takes: [&context.timeline().take, &self.log.gestures],
            rate: context.step_rate().nominal(),
            origin: self.origin,
        }
    }

    /// The next part of the work towards the goal, and whether more steps follow it.
    pub(super) fn next_draw(&mut self, context: &mut Context) -> Option<(Draw, bool)> {
        let mut goal = self.goal?;
        self.is_stale |= context.renderer.is_step_unfinished();
        let reset = self.rewind(&goal, context);
        let (mut next, is_live) = self.next_step(&goal, context);
        let (step, mut mode) = match self.step {
            Some(step) if std::mem::take(&mut self.is_stale) => (step, FrameMode::Redraw),
            Some(step) if !next.is_due_by(goal.time) => {
                self.goal = None;
                let mode = if goal.approach == Approach::Play { FrameMode::Next } else { FrameMode::Redraw };
                return Some((self.draw(step, (Passes::Display, mode), &goal, context), false));
            }
            _ => {
                if reset.is_none() {
                    self.take_snapshot(next, &goal, context);
                }
                self.begin_step(next, is_live, &goal, context);
                (next, FrameMode::Next)
            }
        };
        (next, _) = self.next_step(&goal, context);
        let is_late = goal.skips && goal.began.elapsed() > LONGEST_CATCHING_UP;
        if is_late && !is_live && next.is_due_by(goal.time) && mode == FrameMode::Next {
            // Recorded steps cannot be left out, so time has to wait for them.
            (goal.time, self.playhead, self.real_time) = (step.time(), step.time(), step.time());
            context.transport.wait_at(&mut context.live.clock, step.time());
        }
        goal.from.get_or_insert(step.time());
        let (has_more, is_shown) = (next.is_due_by(goal.time), step.is_at(goal.time));
        let passes = match (has_more, is_shown) {
            (true, _) => step.unseen_passes(next.time(), context.plan, context.timeline()),
            (false, true) => Passes::All,
            (false, false) => step.unseen_passes(goal.time, context.plan, context.timeline()),
        };
        let rate = context.step_rate().nominal() * context.transport.speed;
        let may_stay = goal.approach != Approach::Play || !context.transport.is_running() || rate < LOW_RATE;
        if mode == FrameMode::Next && !has_more && may_stay {
            mode = FrameMode::NextRepeatable;
        }
        self.goal = (passes != Passes::All).then_some(goal);
        Some((Draw { reset, ..self.draw(step, (passes, mode), &goal, context) }, has_more))
    }

    /// Goes back or ahead to a snapshot, if the goal cannot be reached from the current step or is nearer from there.
    fn rewind(&mut self, goal: &Goal, context: &Context) -> Option<Reset> {
        let is_usable = |step: &SimulationStep| step.is_due_by(goal.time) || step.number == 0;
        let can_go_on = !self.is_stale || context.can_redraw;
        let current = if can_go_on { self.step.filter(is_usable) } else { None };
        if current.is_some() && (goal.approach == Approach::Play || goal.from.is_some()) {
            return None;
        }
        // One step is left to take, as the targets that a step draws on its way are in no snapshot.
        let (script, all) = (self.script(context), self.snapshots.all());
        let nearest = all[..all.partition_point(|it| script.step_after(Some(it.step)).is_due_by(goal.time))].last();
        if current.is_some_and(|current| nearest.is_none_or(|nearest| nearest.step.number <= current.number)) {
            return None;
        }
        (self.step, self.is_stale) = (nearest.map(|snapshot| snapshot.step), false);
        Some(nearest.map_or(Reset::ClearAll, |snapshot| Reset::Restore(snapshot.state.clone())))
    }

    /// The step after the current one, and whether it gets the real pointer and keyboard.
    fn next_step(&self, goal: &Goal, context: &Context) -> (SimulationStep, bool) {
        let script = self.script(context);
        let (scripted, time) = (script.step_after(self.step), script.time_of(self.step));
        let regular = Tick::regular_after(time, script.rate);
        let recorded_from = self.log.next_recording(time);
        if !self.is_played(scripted, goal, context) || recorded_from + TIME_EPSILON < regular.time.min(goal.time) {
            return (scripted, false);
        }
        let limit = goal.time.min(recorded_from);
        let later = match context.step_rate() {
            _ if goal.approach != Approach::Play => return (scripted, true),
            StepRate::Unlimited => recordable(limit, script.rate),
            StepRate::PerSecond(rate) if goal.skips => {
                (((limit + TIME_EPSILON) * rate).floor() / rate).max(regular.time)
            }
            StepRate::PerSecond(_) => regular.time,
        };
        // After time has passed unseen, a step that covered all of it would throw the simulation off.
        let has_jumped = later - time > context.live.clock.delta + 2.0 / script.rate;
        let tick = match later {
            _ if later == regular.time || later <= time + TIME_EPSILON => regular,
            _ if has_jumped => Tick::new(later, script.rate.recip()),
            _ => Tick::new(later, later - time),
        };
        (SimulationStep { tick, ..scripted }, true)
    }

    fn is_played(&self, step: SimulationStep, goal: &Goal, context: &Context) -> bool {
        match goal.approach {
            Approach::Play => true,
            Approach::Seek => false,
            Approach::Start => !self.has_step_after(step, goal.time, context),
        }
    }

    /// Keeps the state before `next`, if a snapshot is due.
    fn take_snapshot(&mut self, next: SimulationStep, goal: &Goal, context: &Context) {
        let Some(step) = self.step else { return };
        let is_loop_start = goal.approach == Approach::Start && self.is_played(next, goal, context);
        let is_asked_for = self.snapshot_due.take_if(|due| next.number >= *due).is_some();
        if is_asked_for
            || is_loop_start
            || next.number.is_multiple_of(goal.interval)
            || next.number.is_multiple_of(INTERVAL)
        {
            let held = Vec::from_iter(
                context.timeline().held_targets(context.plan, next.time()).into_iter().map(|it| it.name),
            );
            self.snapshots.add(step, context.renderer, &held, context.budget.saturating_sub(self.log.bytes()));
        }
    }

    /// Makes `step` the current one, and logs what it takes from the live input.
    fn begin_step(&mut self, step: SimulationStep, is_live: bool, goal: &Goal, context: &mut Context) {
        let (plan, time, was_logged) = (context.plan, step.time(), self.is_logged(step.time()));
        let (script, gestures) = (self.script(context), self.gestures_to_log(context));
        let clip = Clip::new(script.rate, script.time_of(self.step), step.tick, gestures.clone());
        let mut differs = is_live
            && was_logged
            && (step != script.step_after(self.step)
                || plan.gesture_use().distinguishes(&gestures, &self.gestures_of(step, context)));
        let is_played = self.is_played(step, goal, context);
        if !is_played && self.has_step_after(step, goal.time, context) {
            self.run_up_controls.get_or_insert_with(|| context.live.controls.clone());
        } else if let Some(old) = self.run_up_controls.take() {
            differs |= self.log.note_edits(time, plan, [&old, &context.live.controls]);
        }
        if is_played || !was_logged {
            let controls = self.run_up_controls.as_ref().unwrap_or(&context.live.controls);
            // A logged trigger is a gesture, and fires again.
            let is_wanted = |it: &Control| !(was_logged && it.is_trigger() && controls.without_keyframes(it).is_none());
            differs |= self.log.note_values(time, (plan, controls), is_wanted);
            differs |= self.log.note_screen(time, plan, context.live.screen);
            if (is_played || self.end.is_none())
                && plan.all_passes.iter().flat_map(LinkedPass::feeds).any(Feed::uses_date)
            {
                self.log.note_date(time, Date::now().after(time - goal.time));
            }
        }
        let last = self.step.replace(step);
        self.previous = last;
        if differs {
            self.forget_future(last, Some(plan));
        }
        if is_live {
            self.log.add_gestures(clip);
        }
        self.log.keep_within(context.budget / 2);
        self.end = Some(self.end.map_or(time, |end| end.max(time)));
    }

    fn find_canvases(&mut self, plan: &Plan, timeline: &Timeline) {
        self.canvases = Canvases::of(&timeline.take.overlaid(&self.log.gestures), plan);
    }

    /// For a brush, the current step's gestures on the outermost canvas.
    fn latest_on_canvas(&self, context: &Context) -> Option<(&Canvases, Gestures)> {
        let canvases = self.canvases.as_ref()?;
        Some((canvases, canvases.outermost(self.gestures_of(self.step?, context))))
    }

    fn gestures_to_log(&self, context: &Context) -> Gestures {
        match self.latest_on_canvas(context) {
            Some((canvases, latest)) => canvases.to_record(context.live.gestures(), &latest),
            None => context.live.gestures(),
        }
    }

    fn gestures_of(&self, step: SimulationStep, context: &Context) -> Gestures {
        self.script(context).gestures(step.tick).unwrap_or_else(|| {
            let mut initial = self.initial_gestures.clone().unwrap_or_default();
            if step.number > 0 {
                initial.end_frame();
            }
            initial
        })
    }

    /// A step is drawn from the log, whether it was logged just now or long ago.
    fn draw(
        &mut self,
        step: SimulationStep,
        (passes, mode): (Passes, FrameMode),
        goal: &Goal,
        context: &mut Context,
    ) -> Draw {
        let gestures = self.gestures_of(step, context);
        let mut input = FrameInput { clock: step.clock(), passes, ..context.live.clone() };
        if passes == Passes::Display {
            input.clock.time = goal.time;
        }
        self.shows_earlier_values = self.log.apply(step.time(), context.plan, &mut input);
        input.replay_gestures(gestures, self.canvases.as_ref());
        if passes != Passes::Display {
            context.live.end_frame();
            context.live.continue_from(&input.gestures());
        }
        context.live.clock.frame = step.number;
        let purpose = if goal.approach == Approach::Play { Purpose::Display } else { Purpose::Seek };
        Draw { input, mode, purpose, reset: None }
    }
}
