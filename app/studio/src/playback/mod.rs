//! Plays the sketch in the window: its time, its builds so far, and a frame or a part of one whenever that is due.

mod budget;
mod history;
mod media;
mod reports;
mod slow;

use std::time::Instant;

use shadepad_engine::player::{Date, FrameMode, Player, Transport};
use shadepad_engine::render::{Gpu, Graph};
use shadepad_sketch::error::{Error, print_diagnostics};
use shadepad_sketch::files::Texts;
use shaderc_core::Diagnostic;
use shaderc_core::inspect::Trace;

use self::budget::Budget;
pub(crate) use self::history::{Comparison, History, Version};
use self::media::Synthesis;
use self::reports::Runaway;
use self::slow::SlowFrame;
use super::command::Status;
use super::command::play::Action;

/// A frame that has taken so many seconds shows its progress.
const LONG_FRAME: f64 = 0.25;

pub(crate) struct Playback {
    pub player: Player,
    pub transport: Transport,
    pub history: History,
    /// The window cannot be seen, so nothing is drawn.
    pub is_hidden: bool,
    /// Something else follows the time, which must then tick even if the sketch is still.
    pub is_followed: bool,
    /// How often it has made way for another sketch.
    generation: u64,
    budget: Budget,
    /// From the latest frame.
    problems: Vec<Diagnostic>,
    runaway: Runaway,
    slow_frame: SlowFrame,
    synthesis: Synthesis,
    /// Of debug views, by their step, until the debugger takes them.
    traces: Vec<(usize, Trace)>,
    /// In the interface's seconds: the present, and the start of the latest frame.
    now: f64,
    frame_began: f64,
    /// When `now` was told, which a hidden window does not do.
    now_at: Instant,
}

impl Playback {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self {
            player: Player::new(gpu),
            transport: Transport::default(),
            history: History::default(),
            is_hidden: false,
            is_followed: false,
            generation: 0,
            budget: Budget::default(),
            problems: Vec::new(),
            runaway: Runaway::default(),
            slow_frame: SlowFrame::default(),
            synthesis: Synthesis::default(),
            traces: Vec::new(),
            now: 0.0,
            frame_began: 0.0,
            now_at: Instant::now(),
        }
    }

    /// Makes way for another sketch.
    pub(crate) fn clear(&mut self) {
        let Self { now, now_at, generation, .. } = *self;
        *self = Self { now, now_at, generation: generation + 1, ..Self::new(self.player.gpu.clone()) };
    }

    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    /// Goes on with another device. What lay on the old one is gone, so frames count from 0 again.
    pub(crate) fn move_to(&mut self, gpu: Gpu) {
        let old = std::mem::replace(&mut self.player, Player::new(gpu));
        (self.player.state, self.player.media_inputs) = (old.state, old.media_inputs);
        self.player.state.clock.frame = 0;
        self.transport.begin_again();
        self.history.forget_graphics();
        (self.problems, self.runaway, self.slow_frame) = Default::default();
    }

    /// Plays a good build, which was made from `texts`.
    pub(crate) fn install(&mut self, graph: Graph, texts: &Texts) {
        self.history.photograph(&self.player);
        // The first build on a new device takes up the camera where the last left it.
        let orbit =
            (self.player.graph().is_none() && !self.history.versions.is_empty()).then_some(self.player.state.orbit);
        let former = self.player.install(graph);
        self.player.state.orbit = orbit.unwrap_or(self.player.state.orbit);
        self.slow_frame.is_accepted = false;
        self.history.record(texts, former, Instant::now());
        self.invalidate();
    }

    /// Whether a build that only has other numbers should wait for the frame that is under way. It should if that is
    /// the first of the present build: during a drag, every frame would otherwise be given up.
    pub(crate) fn delays(&self, graph: &Graph) -> bool {
        let is_first = self.player.progress().is_some() && !self.history.has_drawn(&self.player);
        is_first
            && !self.is_frame_long()
            && self.player.graph().is_some_and(|present| present.differs_only_in_numbers_from(graph))
    }

    /// Something that the picture depends on has changed.
    pub(crate) fn invalidate(&mut self) {
        self.transport.is_stale = true;
    }

    pub(crate) fn seek(&mut self, time: f64) {
        self.transport.seek(&mut self.player.state.clock, time);
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        let others = [&self.runaway.problem, &self.slow_frame.problem, &self.synthesis.problem];
        self.problems.iter().chain(others.into_iter().flatten())
    }

    pub(crate) fn status(&self, action: &Action) -> Status {
        match *action {
            Action::Speed(speed) => Status::checked_if(self.transport.speed == speed),
            Action::ToggleLoop => Status::checked_if(self.transport.is_looping),
            _ => Status::ready_if(self.player.graph().is_some()),
        }
    }

    pub(crate) fn execute(&mut self, action: Action) {
        let Self { player, transport, history, .. } = self;
        match action {
            Action::Toggle => transport.is_playing ^= true,
            Action::Restart => {
                history.rival_mut().into_iter().chain([&mut *player]).for_each(Player::restart);
                transport.restart(&mut player.state.clock);
            }
            Action::StepForwards | Action::StepBack => transport.step(action == Action::StepForwards),
            Action::Speed(speed) => transport.speed = speed,
            Action::ToggleLoop => transport.is_looping ^= true,
            Action::MarkLoop(bound) => {
                transport.set_loop_bound(bound, player.state.clock.time);
                transport.is_looping = true;
            }
            Action::ResetCamera => {
                player.reset_camera();
                transport.is_stale = true;
            }
        }
    }

    /// With each frame of the interface: its time in seconds, and whether the user is doing something.
    pub(crate) fn tick(&mut self, now: f64, has_input: bool) {
        (self.now, self.now_at) = (now, Instant::now());
        if has_input {
            self.budget.note_input(self.now_at);
        }
    }

    /// Before commands, which may depend on the time: it goes on while the picture is still or hidden.
    pub(crate) fn catch_up(&mut self) {
        if self.is_hidden {
            self.now += std::mem::replace(&mut self.now_at, Instant::now()).elapsed().as_secs_f64();
        }
        if self.player.graph().is_some() && (self.is_hidden || self.transport.is_idle) {
            self.transport.rest(&mut self.player.state.clock, self.now);
        }
    }

    /// Draws the sketch, or a part of it, if it is due. The `watched` target is kept whole meanwhile, as the picture
    /// is. Says whether another frame should follow at once.
    pub(crate) fn update(&mut self, watched: Option<&String>) -> bool {
        if self.player.graph().is_none() {
            return false;
        } else if self.is_hidden {
            return self.await_media();
        }
        let is_idle = self.players().all(Player::is_still);
        self.transport.is_idle = is_idle;
        self.accept_slow_frames();
        if self.transport.is_stale && self.is_frame_long() {
            self.abandon_frame();
        }
        let mut has_news = self.is_drawing();
        if !has_news && let Some(mode) = self.next_mode() {
            self.player.watched = watched.cloned();
            self.begin(mode);
            has_news = true;
        }
        self.proceed();
        has_news |= self.hear_reports() | self.await_media();
        self.transport.is_held = false;
        has_news || self.transport.is_due() || (self.is_followed && self.transport.is_running())
    }

    /// The share that is done of a frame that is taking long.
    pub(crate) fn slow_progress(&self) -> Option<f32> {
        self.player.progress().filter(|_| self.now - self.frame_began > LONG_FRAME)
    }

    /// The present build's, and that of one that is being compared with it.
    fn players(&self) -> impl Iterator<Item = &Player> {
        self.history.rival().into_iter().chain([&self.player])
    }

    pub(crate) fn is_at_rest(&self) -> bool {
        !self.is_drawing() && !self.transport.is_due()
    }

    pub(crate) fn is_drawing(&self) -> bool {
        self.players().any(|player| player.progress().is_some())
    }

    fn abandon_frame(&mut self) {
        self.player.abandon();
        if let Some(rival) = self.history.rival_mut() {
            rival.abandon();
        }
    }

    fn next_mode(&mut self) -> Option<FrameMode> {
        let can_repeat = self.players().all(Player::can_repeat);
        self.transport.next(&mut self.player.state.clock, self.now, can_repeat)
    }

    fn begin(&mut self, mode: FrameMode) {
        self.frame_began = self.now;
        self.player.state.date = Date::now();
        self.history.begin_rival(&self.player, mode);
        let problems: Vec<Diagnostic> = self.player.begin(mode).into_iter().map(Diagnostic::from).collect();
        if problems != self.problems {
            print_diagnostics(&problems);
            self.problems = problems;
        }
    }

    /// Two builds that are compared share the time.
    pub(crate) fn proceed(&mut self) {
        let budget = self.budget.grant(Instant::now());
        let players: Vec<_> = self.history.rival_mut().into_iter().chain([&mut self.player]).collect();
        let share = budget / players.iter().filter(|player| player.progress().is_some()).count().max(1) as u32;
        let errors: Vec<Error> = players.into_iter().filter_map(|player| player.proceed(share).err()).collect();
        self.budget.settle(Instant::now());
        self.guard_against_slow_frame();
        for problem in errors.into_iter().map(Diagnostic::from) {
            if !self.problems.contains(&problem) {
                print_diagnostics(std::slice::from_ref(&problem));
                self.problems.push(problem);
            }
        }
    }
}
