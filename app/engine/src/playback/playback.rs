//! Decides when the sketch is drawn, and shares the GPU between it and an interface.

use std::time::{Duration, Instant};

use shadepad_sketch::error::Error;
use shadepad_sketch::files::Texts;
use shaderc_core::Diagnostic;
use shaderc_core::inspect::Trace;

use super::auto_pause::AutoPause;
use super::budget::Budget;
use super::history::History;
use super::transport::Transport;
use crate::player::{Date, FrameInput, Player};
use crate::render::{Forecast, FrameMode, Gpu, Graph, Purpose};

/// A frame that has taken so many seconds shows its progress.
const SHOWS_PROGRESS_AFTER: f64 = 0.25;
/// A change does not wait for a frame that has more than this to go.
const WORTH_FINISHING: Duration = Duration::from_secs(2);
/// A frame that would take longer is most likely a mistake, such as a zero too many in a loop's bound.
const LONGEST_FRAME: Duration = Duration::from_secs(60);
/// Input waits for a slice, so longer ones make a window unusable.
const LONGEST_SLICE: Duration = Duration::from_millis(500);

pub struct Playback {
    pub player: Player,
    pub transport: Transport,
    pub history: History,
    /// Nobody can see the sketch, so time passes but nothing is drawn.
    pub is_hidden: bool,
    /// Something else shows the time, which must then keep ticking even if the sketch is still.
    pub is_time_shown: bool,
    /// Counts the sketches that have been opened.
    generation: u64,
    budget: Budget,
    /// The input that the latest frame left behind. A paused frame is redrawn when the player's differs from it.
    drawn_input: FrameInput,
    frame_errors: Vec<Diagnostic>,
    /// A loop has run out of budget.
    runaway: AutoPause,
    /// A frame was far too slow to wait for.
    slow_frame: AutoPause,
    /// The user has chosen to wait for the current build's frames, however slow.
    accepts_slow_frames: bool,
    sound_shader_error: Option<Diagnostic>,
    /// The sound shader had not yet reached the current time when that was last checked.
    was_audio_missing: bool,
    /// The errors that have arisen since they were last taken.
    new_errors: Vec<Diagnostic>,
    /// The traces of debug views since they were last taken, each with the index of its step.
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
            generation: 0,
            budget: Budget::default(),
            drawn_input: FrameInput::default(),
            frame_errors: Vec::new(),
            runaway: AutoPause::default(),
            slow_frame: AutoPause::default(),
            accepts_slow_frames: false,
            sound_shader_error: None,
            was_audio_missing: false,
            new_errors: Vec::new(),
            traces: Vec::new(),
            now: 0.0,
            frame_began: 0.0,
            ticked_at: Instant::now(),
        }
    }

    /// Forgets everything about the sketch, before another is installed.
    pub(crate) fn clear(&mut self) {
        let Self { now, ticked_at, generation, .. } = *self;
        *self = Self { now, ticked_at, generation: generation + 1, ..Self::new(self.player.gpu.clone()) };
    }

    /// Changes whenever another sketch is opened.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Goes on with another device. The state was on the old one, so frames count from 0 again.
    pub(crate) fn move_to(&mut self, gpu: Gpu) {
        self.player.input = std::mem::replace(&mut self.player, Player::new(gpu)).input;
        self.player.input.clock.frame = 0;
        self.transport.hold_clock();
        self.history.forget_graphics();
        self.frame_errors.clear();
        self.runaway = AutoPause::default();
        self.slow_frame = AutoPause::default();
    }

    /// Plays a build that was made from `texts`.
    pub(crate) fn install(&mut self, graph: Graph, texts: &Texts) {
        self.history.take_thumbnail(&self.player, texts);
        let is_on_new_device = self.player.graph().is_none() && !self.history.versions.is_empty();
        let orbit = self.player.input.orbit;
        let former = self.player.install(graph);
        if is_on_new_device {
            self.player.input.orbit = orbit;
        }
        self.accepts_slow_frames = false;
        self.history.record(texts, former, Instant::now());
        self.request_redraw();
    }

    /// Whether a build should wait for the frame that is under way. That is so if it only has other numbers, and the
    /// frame is the current build's first: during a drag, every frame would otherwise be abandoned.
    pub(crate) fn delays(&self, graph: &Graph) -> bool {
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

    /// Goes back to frame 0, with empty render targets and buffers.
    pub fn restart(&mut self) {
        for player in self.players_mut() {
            player.restart();
        }
        self.transport.restart(&mut self.player.input.clock);
    }

    /// The errors that playing the sketch has now.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        let others = [&self.runaway.error, &self.slow_frame.error, &self.sound_shader_error];
        self.frame_errors.iter().chain(others.into_iter().flatten())
    }

    /// The errors that have arisen since the last call, for a log. One that lasts for many frames is given once.
    pub fn take_new_errors(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.new_errors)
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

    /// Brings the clock up to date while no frames do so, because the sketch is still or hidden.
    pub fn catch_up(&mut self) {
        if self.is_hidden {
            self.now += std::mem::replace(&mut self.ticked_at, Instant::now()).elapsed().as_secs_f64();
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
        if self.transport.is_playing && self.slow_frame.error.is_some() {
            self.slow_frame = AutoPause::default();
            self.accepts_slow_frames = true;
        }
        if self.transport.is_stale && self.is_frame_long() {
            self.abandon_frame();
        }
        let mut has_changed = self.is_drawing();
        if !has_changed && let Some(mode) = self.next_mode() {
            self.player.renderer.watched = watched.cloned();
            self.begin(mode);
            has_changed = true;
        }
        self.proceed();
        has_changed |= self.read_reports() | self.update_media();
        self.transport.is_held = false;
        has_changed || self.transport.is_due() || (self.is_time_shown && self.transport.is_running())
    }

    /// Spends one budget of time on the frame that is under way. Two builds that are being compared share it.
    pub fn proceed(&mut self) {
        let drawing = self.players().filter(|player| player.renderer.progress().is_some()).count().max(1);
        let budget = self.budget.grant(Instant::now()) / drawing as u32;
        let errors = Vec::from_iter(self.players_mut().filter_map(|player| player.renderer.proceed(budget).err()));
        self.budget.note_spent(Instant::now());
        for error in errors.into_iter().map(Diagnostic::from) {
            if !self.frame_errors.contains(&error) {
                self.new_errors.push(error.clone());
                self.frame_errors.push(error);
            }
        }
        self.pause_if_too_slow();
    }

    /// The fraction that is done of a frame that is taking long.
    pub fn slow_progress(&self) -> Option<f32> {
        if self.now - self.frame_began > SHOWS_PROGRESS_AFTER { self.player.renderer.progress() } else { None }
    }

    /// Whether nothing is being drawn, and nothing is due.
    pub fn is_at_rest(&self) -> bool {
        !self.is_drawing() && !self.transport.is_due() && !self.player.input.differs_while_paused(&self.drawn_input)
    }

    pub fn is_drawing(&self) -> bool {
        self.players().any(|player| player.renderer.progress().is_some())
    }

    /// Whether the whole soundtrack is there, or as much of it as there will ever be.
    pub fn is_audio_ready(&self) -> bool {
        self.sound_shader_error.is_some() || !self.lacks_audio(f64::MAX)
    }

    /// The player of a build that is being compared, if there is one, and the current build's.
    fn players(&self) -> impl Iterator<Item = &Player> {
        self.history.compared().into_iter().chain([&self.player])
    }

    fn players_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.history.compared_mut().into_iter().chain([&mut self.player])
    }

    fn next_mode(&mut self) -> Option<FrameMode> {
        let can_redraw = self.players().all(|player| player.renderer.can_redraw());
        self.transport.next(&mut self.player.input.clock, self.now, can_redraw)
    }

    fn begin(&mut self, mode: FrameMode) {
        self.frame_began = self.now;
        self.player.input.date = Date::now();
        if let Some(comparison) = &mut self.history.comparison {
            comparison.begin_frame(&self.player, mode);
        }
        let errors = Vec::from_iter(self.player.begin(mode, Purpose::Display).into_iter().map(Diagnostic::from));
        if self.player.input.differs_while_paused(&self.drawn_input) {
            self.drawn_input = self.player.input.clone();
        }
        if errors != self.frame_errors {
            self.new_errors.extend(errors.iter().cloned());
            self.frame_errors = errors;
        }
    }

    fn abandon_frame(&mut self) {
        for player in self.players_mut() {
            player.renderer.abandon();
        }
    }

    /// Whether the frame that is under way should be abandoned if something changes.
    fn is_frame_long(&self) -> bool {
        self.player.renderer.forecast().is_some_and(|forecast| forecast.time_left > WORTH_FINISHING)
    }

    fn pause_if_too_slow(&mut self) {
        if self.player.renderer.is_whole() && self.slow_frame.error.is_some() {
            self.slow_frame.set(None, &mut self.transport);
        }
        let Some(forecast) = self.player.renderer.forecast() else { return };
        if self.accepts_slow_frames || (forecast.time_left < LONGEST_FRAME && forecast.slice_time < LONGEST_SLICE) {
            return;
        }
        let error = Diagnostic::from(self.too_slow(forecast));
        if self.slow_frame.error.is_none() {
            self.new_errors.push(error.clone());
        }
        self.slow_frame.set(Some(error), &mut self.transport);
        self.abandon_frame();
    }

    fn too_slow(&self, forecast: Forecast) -> Error {
        let time = match forecast.time_left.as_secs() {
            seconds @ ..120 => format!("{} seconds", seconds.max(2)),
            seconds @ ..7200 => format!("{} minutes", seconds / 60),
            seconds => format!("{} hours", seconds / 3600),
        };
        Error::new(format!("one frame would take about {time}, so the sketch is paused"))
            .at(self.player.plan().and_then(|plan| plan.steps.get(forecast.step)?.origin()))
            .hint("look for a loop bound or a count that is too large, or lower the resolution")
            .hint("press play to draw it anyway")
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
        if !is_known || runaway == self.runaway.error {
            return reports.is_waiting;
        }
        self.new_errors.extend(runaway.clone());
        self.runaway.set(runaway, &mut self.transport);
        true
    }

    /// Keeps the sound shader running, and redraws a paused frame once its audio or video has arrived. Says whether
    /// there is more to do.
    fn update_media(&mut self) -> bool {
        let outcome = self.player.synthesise();
        let is_missing = self.lacks_audio(self.player.input.clock.time + 0.01);
        let has_arrived = std::mem::replace(&mut self.was_audio_missing, is_missing) && !is_missing;
        if has_arrived || (self.player.is_video_behind() && !self.is_drawing()) {
            self.request_redraw();
        }
        match outcome {
            Ok(is_busy) => {
                if is_busy || self.player.soundtrack().is_none() {
                    self.sound_shader_error = None;
                }
                is_busy
            }
            Err(error) => {
                self.new_errors.push(error.clone().into());
                self.sound_shader_error = Some(error.into());
                true
            }
        }
    }

    fn lacks_audio(&self, until: f64) -> bool {
        self.player.soundtrack().is_some_and(|clip| clip.gaps(0.0..until).next().is_some())
    }
}
