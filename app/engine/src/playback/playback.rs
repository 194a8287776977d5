//! Decides when the sketch is drawn, and shares the GPU between it and an interface.

use std::time::{Duration, Instant};

use shadepad_sketch::files::Texts;
use shadepad_sketch::gestures::Gestures;
use shaderc_core::Diagnostic;
use shaderc_core::inspect::Trace;

use super::budget::Budget;
use super::draw::Draw;
use super::errors::PlaybackErrors;
use super::history::History;
use super::input_log::Interaction;
use super::logged_input::LoggedInput;
use super::simulation::{Context, Simulation};
use super::snapshots::DEFAULT_REWIND_BYTES;
use super::stateless::Stateless;
use super::transport::{FrameReason, Transport};
use crate::player::{Clock, Date, FrameInput, Player};
use crate::render::{FrameMode, Gpu, Graph, Passes};

/// A frame that has taken so many seconds shows its progress.
const SHOWS_PROGRESS_AFTER: f64 = 0.25;
/// A change does not wait for a frame that has more than this to go.
const WORTH_FINISHING: Duration = Duration::from_secs(2);
/// A frame that begins at the end of a budget gets this much, as very short slices are mostly overhead.
const SHORTEST_BUDGET: Duration = Duration::from_millis(5);

pub struct Playback {
    pub player: Player,
    pub transport: Transport,
    pub history: History,
    pub errors: PlaybackErrors,
    /// Nobody can see the sketch, so time passes but nothing is drawn.
    pub is_hidden: bool,
    /// Something else shows the time, which must then keep ticking even if the sketch is still.
    pub is_time_shown: bool,
    /// The keys that are pressed are meant for the sketch, so they interrupt a take.
    pub has_keyboard_focus: bool,
    /// The memory that a simulation may use for rewinding.
    pub rewind_bytes: u64,
    /// What the user does now goes into the take.
    is_recording: bool,
    /// One of these two plays the sketch. A simulation keeps its log through builds that have none.
    simulation: Simulation,
    stateless: Stateless,
    /// The clock and the gestures of the frame that is shown, or of its step.
    shown: Option<(Clock, Gestures)>,
    /// Counts the sketches that have been opened.
    generation: u64,
    budget: Budget,
    /// The input that the latest frame left behind. A paused frame is redrawn when the player's differs from it.
    drawn_input: FrameInput,
    /// The sound shader had not yet reached the current time when that was last checked.
    was_audio_missing: bool,
    /// The traces of debug views that came with the latest update, each with the index of its pass.
    traces: Vec<(usize, Trace)>,
    /// In the caller's seconds: the time of the latest tick, and the time at which the latest frame began.
    now: f64,
    frame_began: f64,
    /// When the latest tick was. A hidden window does not tick.
    ticked_at: Instant,
}

impl Playback {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            player: Player::new(gpu),
            transport: Transport::default(),
            history: History::default(),
            is_hidden: false,
            is_time_shown: false,
            has_keyboard_focus: true,
            rewind_bytes: DEFAULT_REWIND_BYTES,
            is_recording: false,
            simulation: Simulation::default(),
            stateless: Stateless::default(),
            shown: None,
            generation: 0,
            budget: Budget::default(),
            drawn_input: FrameInput::default(),
            errors: PlaybackErrors::default(),
            was_audio_missing: false,
            traces: Vec::new(),
            now: 0.0,
            frame_began: 0.0,
            ticked_at: Instant::now(),
        }
    }

    /// Forgets everything about the sketch, before another is installed. Returns a playback in which the sketch goes on,
    /// if there was one.
    pub(crate) fn clear(&mut self) -> Option<Self> {
        let Self { now, ticked_at, generation, rewind_bytes, .. } = *self;
        let empty =
            Self { now, ticked_at, rewind_bytes, generation: generation + 1, ..Self::new(self.player.gpu.clone()) };
        let old = Self { history: History::default(), ..std::mem::replace(self, empty) };
        old.player.graph().is_some().then_some(old)
    }

    /// A playback of the `former` build, which goes on from the present state and cannot be rewound.
    fn fork(&self, former: Graph, mut player: Player) -> Self {
        player.install(former);
        player.input = self.player.input.clone();
        Self {
            player,
            transport: self.transport.clone(),
            rewind_bytes: 0,
            simulation: self.simulation.fork(),
            generation: self.generation,
            drawn_input: self.drawn_input.clone(),
            now: self.now,
            ..Self::new(self.player.gpu.clone())
        }
    }

    /// Changes whenever another sketch is opened.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Goes on with another device. The state was on the old one, so a simulation is run again from its log.
    pub(crate) fn move_to(&mut self, gpu: Gpu) {
        self.player.input = std::mem::replace(&mut self.player, Player::new(gpu)).input;
        self.simulation.invalidate_after(f64::MIN);
        self.simulation.abandon_goal();
        self.stateless = Stateless::default();
        self.transport.hold_clock();
        self.history.forget_graphics();
        self.errors = PlaybackErrors::default();
    }

    /// Plays a build that was made from `texts`. With `keeps_outgoing`, it returns a playback in which the former build
    /// goes on.
    pub(crate) fn install(&mut self, graph: Graph, texts: &Texts, keeps_outgoing: bool) -> Option<Self> {
        self.history.expect_build(&self.player, &graph, texts);
        let digest = graph.simulation_digest();
        let state = keeps_outgoing.then(|| self.player.fork_state(FrameMode::Next));
        let mut former = self.player.install(graph);
        self.stateless.queue.clear();
        if digest.is_some()
            && let Some(former) = former.as_ref()
        {
            let can_redraw = self.can_redraw();
            self.simulation.note_build(can_redraw);
            if former.simulation_digest() != digest {
                self.simulation.note_edit(can_redraw);
            }
            if former.plan.simulation.is_none() {
                self.simulation.resume_at(self.player.input.clock.time);
            }
        }
        let outgoing = state.and_then(|state| Some(self.fork(former.take()?, state)));
        self.errors.note_build();
        self.history.record(texts, former, Instant::now());
        self.request_redraw();
        outgoing
    }

    /// Whether a build should wait for the frame that is under way. That is so if it only has other numbers, and the
    /// frame is the current build's first: during a drag, every frame would otherwise be abandoned.
    pub(crate) fn must_defer(&self, graph: &Graph) -> bool {
        let is_first_frame = self.player.renderer.progress().is_some() && !self.has_drawn_current_build();
        let is_same_code = self.player.graph().is_some_and(|current| current.differs_only_in_numbers_from(graph));
        is_first_frame && is_same_code && !self.is_frame_long()
    }

    pub(crate) fn has_drawn_current_build(&self) -> bool {
        self.history.has_drawn(&self.player)
    }

    /// Redraws even a paused frame. A change to the player's input does so by itself.
    pub fn request_redraw(&mut self) {
        self.transport.is_stale = true;
    }

    pub fn seek(&mut self, time: f64) {
        self.transport.seek(&mut self.player.input.clock, time);
    }

    /// Makes the transport loop over the sketch's length, if that is fixed. Call this before each update.
    pub fn loop_over_length(&mut self) {
        let mut clock = self.player.input.clock;
        self.transport.fit_loop(self.player.length(), &mut clock);
        self.player.input.clock = clock;
    }

    /// Makes a simulation begin at the playhead, without a run-up. Call this before the first frame.
    pub(crate) fn start_cold(&mut self) {
        self.simulation = Simulation::starting_at(self.player.input.clock.time);
    }

    /// Goes back to frame 0, with empty render targets and buffers, and forgets the input so far.
    pub fn restart(&mut self) {
        (self.simulation, self.stateless) = Default::default();
        for player in self.players_mut() {
            player.restart();
        }
        self.transport.restart(&mut self.player.input.clock);
    }

    pub fn is_simulation(&self) -> bool {
        self.player.graph().is_some_and(|graph| graph.plan.simulation.is_some())
    }

    /// Runs a simulation again up to the playhead, with the same gestures and with the current code and values.
    pub fn replay(&mut self) {
        if let Some(plan) = self.player.plan() {
            self.simulation.replay(&plan, &self.player.input);
            self.seek(self.player.input.clock.time);
        }
    }

    /// The time at which a simulation has begun.
    pub fn origin(&self) -> f64 {
        self.simulation.origin()
    }

    /// The time of the step whose result a simulation shows.
    pub fn step_time(&self) -> Option<f64> {
        if self.is_simulation() { self.simulation.step().map(|step| step.time()) } else { None }
    }

    /// Call this when the user chooses a size. See [`LoggedInput::has_resizes`].
    pub fn note_chosen_size(&mut self) {
        self.simulation.log.has_chosen_size = true;
    }

    /// Takes back a simulation's changes of size from a step's time on, and runs it again from there. Says whether there
    /// were any.
    pub fn undo_resizes(&mut self, time: f64) -> bool {
        let has_resizes = self.simulation.log.forget_screens_from(time);
        if has_resizes {
            self.simulation.invalidate_after(time - 1e-5);
            self.seek(self.player.input.clock.time);
        }
        has_resizes
    }

    /// The fraction that is done of a run-up that is taking long.
    pub fn run_up_progress(&self) -> Option<f32> {
        let is_long = self.now - self.frame_began > SHOWS_PROGRESS_AFTER;
        if is_long && self.is_simulation() { self.simulation.progress() } else { None }
    }

    /// Pauses where the run-up has come to.
    pub fn cancel_run_up(&mut self) {
        self.simulation.shorten_run_up(false, &mut self.player.input);
        self.transport.is_playing = false;
    }

    /// Goes to the time that was sought with the state that the run-up has come to.
    pub fn skip_run_up(&mut self) {
        self.simulation.shorten_run_up(true, &mut self.player.input);
    }

    /// The spans of time that a simulation can be rewound to at once.
    pub fn cached_spans(&self) -> Vec<[f64; 2]> {
        let (Some(plan), true) = (self.player.plan(), self.is_simulation()) else { return Vec::new() };
        self.simulation.cached_spans(self.player.input.controls.timeline.step_rate(&plan).nominal())
    }

    /// The memory that the snapshots and the log take now.
    pub fn rewind_bytes_used(&self) -> u64 {
        self.simulation.snapshots.bytes() + self.simulation.log.bytes()
    }

    /// Whether the frame is from a time when the simulation had other values than it has now.
    pub fn shows_earlier_values(&self) -> bool {
        self.is_simulation() && self.simulation.shows_earlier_values && !self.transport.is_playing
    }

    /// The input of the frame that is shown, with the current values.
    pub fn frame_input(&self) -> FrameInput {
        let mut input = self.player.input.clone();
        if let Some((clock, gestures)) = &self.shown {
            input.clock = *clock;
            input.set_gestures(gestures);
        }
        input
    }

    pub fn is_recording(&self) -> bool {
        self.is_recording
    }

    /// A recording of a simulation has the whole run so far, since that has made its state. Any other begins now.
    pub(crate) fn set_recording(&mut self, is_recording: bool) {
        if std::mem::replace(&mut self.is_recording, is_recording) != is_recording {
            self.simulation.log.taken_over_until.take_if(|until| *until == f64::MAX);
            self.stateless.log.taken_over_until.take_if(|until| *until == f64::MAX);
            if is_recording {
                self.stateless.log.clear();
            }
        }
    }

    pub fn logged_input(&self) -> LoggedInput<'_> {
        LoggedInput {
            log: if self.is_simulation() { &self.simulation.log } else { &self.stateless.log },
            plan: self.player.graph().map(|graph| &*graph.plan),
            timeline: &self.player.input.controls.timeline,
        }
    }

    /// Call this once the moves of the controls that `is_keyed` have become keyframes.
    pub(crate) fn forget_logged_moves(&mut self, is_keyed: impl Fn(&String) -> bool) {
        self.simulation.forget_logged_moves(&is_keyed);
        self.stateless.log.values.retain(|control, _| !is_keyed(control));
        // That the controls now follow those keyframes is not a move.
        self.drawn_input.controls.clone_from(&self.player.input.controls);
        self.request_redraw();
    }

    /// Whether a simulation's state comes of presses that are in no take, and so could not be made again.
    pub fn has_unsaved_painting(&self) -> bool {
        self.is_simulation() && self.logged_input().has_presses()
    }

    /// Whether the moves of a control are a part of such a painting, and so go wherever its gestures go.
    pub fn is_painted_with(&self, control: &str) -> bool {
        self.has_unsaved_painting() && self.logged_input().moved_controls().any(|moved| moved.name == control)
    }

    pub fn take_traces(&mut self) -> Vec<(usize, Trace)> {
        std::mem::take(&mut self.traces)
    }

    /// Call this for each frame of the interface, with its time in seconds and whether the user is doing something.
    pub fn tick(&mut self, now: f64, has_input: bool) {
        self.now = now;
        self.ticked_at = Instant::now();
        if has_input {
            self.budget.note_input(self.ticked_at);
        }
    }

    /// Takes the place of [`Self::tick`] while there is no interface to give the time.
    pub fn tick_by_itself(&mut self) {
        self.tick(self.now + self.ticked_at.elapsed().as_secs_f64(), false);
    }

    /// The time of the latest tick, in the caller's seconds.
    pub fn now(&self) -> f64 {
        self.now
    }

    /// Brings the clock up to date while no frames do so, because the sketch is still or hidden.
    pub fn catch_up(&mut self) {
        if self.is_hidden {
            self.tick_by_itself();
        }
        if self.player.graph().is_some() && (self.is_hidden || self.transport.is_idle) {
            self.transport.advance_idle(&mut self.player.input.clock, self.now);
        }
    }

    /// Draws a frame, or some slices of one, if that is due. The `watched` render target keeps its last complete frame
    /// meanwhile, as the screen does. Says whether another call should follow at once.
    pub fn update(&mut self, watched: Option<&String>) -> bool {
        if self.player.graph().is_none() {
            return false;
        } else if self.is_hidden {
            return self.update_media();
        }
        let is_idle = self.players().all(Player::is_still);
        self.transport.is_idle = is_idle;
        self.transport.is_stale |= self.player.input.differs_while_paused(&self.drawn_input);
        if self.transport.is_playing {
            self.errors.accept_slow_frame();
        }
        if self.transport.is_stale && self.is_frame_long() {
            self.abandon_frame();
        } else if self.transport.is_stale && self.simulation.is_far_from_goal() {
            self.simulation.abandon_goal();
        }
        if !self.is_busy() {
            self.transport.set_waiting(false);
            self.history.take_due_thumbnail(&self.player);
            self.player.renderer.watched = watched.cloned();
            self.plan_frame();
        }
        let mut has_changed = self.is_busy();
        self.proceed();
        self.transport.set_waiting(self.run_up_progress().is_some());
        has_changed |= self.read_reports() | self.update_media();
        self.transport.is_scrubbing = false;
        has_changed || self.transport.is_due() || (self.is_time_shown && self.transport.is_running())
    }

    /// Spends one budget of time on the frame that is under way, and on the steps that lead to it.
    pub fn proceed(&mut self) {
        let began = Instant::now();
        let budget = self.budget.grant(began);
        let mut timed_step = None;
        loop {
            if !self.is_drawing() {
                let Some((draw, has_more_steps)) = self.next_draw() else { break };
                // Only the steps that a frame takes besides its last are waited for, and so can be timed.
                timed_step = has_more_steps.then(|| self.wait_for_gpu());
                self.begin(draw);
            }
            self.draw_slices(budget.saturating_sub(began.elapsed()));
            if let Some(step_began) = timed_step.take() {
                let period = self.shown.as_ref().map_or(0.0, |(clock, _)| clock.delta) / self.transport.speed;
                let time = self.wait_for_gpu() - step_began;
                self.simulation.note_step_time(time, period);
            }
            if self.is_drawing() || began.elapsed() >= budget {
                break;
            }
        }
        self.budget.note_spent(Instant::now());
    }

    /// Returns when the GPU became idle. A lost device is reported by the next frame.
    fn wait_for_gpu(&self) -> Instant {
        _ = self.player.gpu.finish();
        Instant::now()
    }

    /// Two builds that are being compared share the `budget`.
    fn draw_slices(&mut self, budget: Duration) {
        let drawing = self.players().filter(|player| player.renderer.progress().is_some()).count().max(1);
        let budget = budget.max(SHORTEST_BUDGET) / drawing as u32;
        let errors = Vec::from_iter(self.players_mut().filter_map(|player| player.renderer.proceed(budget).err()));
        for error in errors {
            self.errors.add_to_frame(error);
        }
        self.pause_if_too_slow();
    }

    /// The fraction that is done of a frame that is taking long.
    pub fn slow_progress(&self) -> Option<f32> {
        if self.now - self.frame_began > SHOWS_PROGRESS_AFTER { self.player.renderer.progress() } else { None }
    }

    /// Whether nothing is being drawn, and nothing is due.
    pub fn is_at_rest(&self) -> bool {
        !self.is_busy() && !self.transport.is_due() && !self.player.input.differs_while_paused(&self.drawn_input)
    }

    /// Whether a frame is under way, with any steps that lead to it.
    pub fn is_busy(&self) -> bool {
        self.is_drawing()
            || if self.is_simulation() { self.simulation.is_busy() } else { !self.stateless.queue.is_empty() }
    }

    /// Whether a step or a frame is being drawn in slices.
    pub fn is_drawing(&self) -> bool {
        self.players().any(|player| player.renderer.progress().is_some())
    }

    /// Whether the whole soundtrack is there, or as much of it as there will ever be.
    pub fn is_audio_ready(&self) -> bool {
        self.errors.sound_shader.is_some() || !self.lacks_audio(f64::MAX)
    }

    /// The player of a build that is being compared, if there is one, and the current build's.
    fn players(&self) -> impl Iterator<Item = &Player> {
        self.history.compared().into_iter().chain([&self.player])
    }

    fn players_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.history.compared_mut().into_iter().chain([&mut self.player])
    }

    /// A played step has a checkpoint only if it was drawn in slices, which each player decides by its own speed.
    fn can_redraw(&self) -> bool {
        self.players().all(|player| player.renderer.can_redraw())
    }

    /// Asks the transport whether a frame is due, and plans it.
    fn plan_frame(&mut self) {
        let Some(plan) = self.player.plan() else { return };
        let can_redraw = self.can_redraw();
        let Self { player: Player { input: live, renderer, .. }, transport, drawn_input: before, .. } = self;
        let interaction = Interaction {
            is_pressing: live.pointer.is_pressed(),
            is_typing: self.has_keyboard_focus && live.keyboard.has_plain_press(),
            has_moved: before.pointer.hover != live.pointer.hover,
            is_recording: self.is_recording,
        };
        if plan.simulation.is_some() && transport.is_playing_on() {
            live.clock.time += self.simulation.lead();
        }
        let Some(reason) = transport.next(&mut live.clock, self.now) else {
            before.pointer.hover = live.pointer.hover;
            return;
        };
        // Only a simulation that cannot be redrawn has anything to do when it stops.
        if reason == FrameReason::Stopped && can_redraw {
            return;
        }
        live.date = Date::now();
        if plan.simulation.is_some() {
            let context =
                &mut Context { plan: &plan, live, renderer, can_redraw, transport, budget: self.rewind_bytes };
            self.simulation.plan_frame(reason, context, before, &interaction);
        } else {
            self.stateless.plan_frame(reason, &plan, (before, live), &interaction);
        }
        live.controls.animate(&plan, live.clock.time);
        before.clone_from(live);
        self.frame_began = self.now;
    }

    /// The next part of the frame that is planned, and whether more steps of a simulation follow it.
    fn next_draw(&mut self) -> Option<(Draw, bool)> {
        let plan = self.player.plan()?;
        if plan.simulation.is_none() {
            return Some((self.stateless.queue.pop()?, false));
        }
        let can_redraw = self.can_redraw();
        let Self { player: Player { input: live, renderer, .. }, transport, .. } = self;
        let next = self.simulation.next_draw(&mut Context {
            plan: &plan,
            live,
            renderer,
            can_redraw,
            transport,
            budget: self.rewind_bytes,
        })?;
        // A step uses up presses and may move the pointer, and neither is a change that calls for another frame.
        self.drawn_input.set_gestures(&Gestures { screen: self.drawn_input.screen, ..live.gestures() });
        if next.0.input.passes != Passes::Display {
            self.drawn_input.controls.release_triggers();
        }
        Some(next)
    }

    fn begin(&mut self, draw: Draw) {
        let values = self.history.compared_values(&draw.input.controls.values);
        if let Some((comparison, values)) = self.history.comparison.as_mut().zip(values) {
            comparison.begin(&self.player, &draw, values);
        }
        let Draw { input, mode, purpose, reset } = draw;
        if let Some(reset) = reset {
            self.player.renderer.reset(reset);
        }
        if input.passes != Passes::Display {
            self.shown = Some((input.clock, input.gestures()));
        }
        self.errors.begin_frame(self.player.begin_with(input, mode, purpose));
    }

    fn abandon_frame(&mut self) {
        for player in self.players_mut() {
            player.renderer.abandon();
        }
        self.simulation.abandon_goal();
        self.stateless.queue.clear();
    }

    /// Whether the frame that is under way should be abandoned if something changes.
    fn is_frame_long(&self) -> bool {
        self.player.renderer.forecast().is_some_and(|forecast| forecast.time_left > WORTH_FINISHING)
    }

    fn pause_if_too_slow(&mut self) {
        let Self { player, transport, errors, .. } = self;
        if player.renderer.is_whole() {
            errors.clear_slow_frame(transport);
        }
        if let Some((forecast, plan)) = player.renderer.forecast().zip(player.plan())
            && errors.pause_if_too_slow(forecast, &plan, transport)
        {
            self.abandon_frame();
        }
    }

    /// Collects traces, and pauses for a loop that has run out of budget. Says whether there is more to show.
    fn read_reports(&mut self) -> bool {
        // An abandoned frame has nothing to report.
        if !self.player.renderer.is_whole() && !self.is_drawing() {
            return false;
        }
        let reports = self.player.renderer.poll_reports();
        self.traces = reports.traces;
        let runaway = reports.runaway.map(Diagnostic::from);
        // A new build reports no error before its first frame, which does not yet mean that the loop is fixed.
        let is_known = runaway.is_some() || self.transport.is_playing || (!reports.is_waiting && self.is_at_rest());
        (is_known && self.errors.set_runaway(runaway, &mut self.transport)) || reports.is_waiting
    }

    /// Keeps the sound shader running, and redraws a paused frame once its audio or video has arrived. Says whether
    /// there is more to do.
    fn update_media(&mut self) -> bool {
        let outcome = self.player.synthesise();
        let is_missing = self.lacks_audio(self.player.input.clock.time + 0.01);
        let has_arrived = std::mem::replace(&mut self.was_audio_missing, is_missing) && !is_missing;
        if has_arrived || (self.players().any(Player::is_video_behind) && !self.is_busy()) {
            self.request_redraw();
        }
        match outcome {
            Ok(is_busy) => {
                if is_busy || self.player.soundtrack().is_none() {
                    self.errors.sound_shader = None;
                }
                is_busy
            }
            Err(error) => {
                self.errors.set_sound_shader_error(error);
                true
            }
        }
    }

    fn lacks_audio(&self, until: f64) -> bool {
        self.player.soundtrack().is_some_and(|clip| clip.gaps(0.0..until).next().is_some())
    }
}
