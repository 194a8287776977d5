//! The picture: how it plays and how it is looked at.

mod action;
mod budget;
mod debugging;
mod history;
mod history_tab;
mod overlay;
mod painter;
mod passes;
mod readout;
mod sizing;
mod sound;
mod timeline;
mod timings;
mod transport;
mod view;
mod viewport;
mod zoom;

use std::time::Instant;

use egui::{Rect, Sense, Ui};
use shaderc_core::Diagnostic;
use shaderc_core::inspect::Trace;

pub(crate) use action::{Action, entries};
pub(crate) use painter::Painter;
#[cfg(test)]
pub(crate) use sizing::Shape;
pub(crate) use view::{Annotations, MARKS, Subject, Veil};

use super::command::{Command, Status};
use super::thumbnails::Thumbnails;
use crate::fault::{Fault, tell};
use crate::files::Texts;
use crate::player::{Player, Transport, Turn};
use crate::render::{Channel, Gpu, Graph};
use budget::Budget;
use debugging::Runaway;
use history::History;
use readout::Readout;
use sizing::Sizing;
use sound::Synthesis;
use timings::Timings;
use view::View;
use viewport::Viewport;

/// A frame that has taken so many seconds shows its progress.
const LONG_FRAME: f64 = 0.25;

pub(crate) struct Stage {
    pub player: Player,
    pub thumbnails: Thumbnails,
    pub transport: Transport,
    /// The window cannot be seen, so nothing is drawn.
    pub is_hidden: bool,
    /// Something else follows the time, which must then tick even if the sketch is still.
    pub is_followed: bool,
    sizing: Sizing,
    view: View,
    viewport: Viewport,
    readout: Readout,
    history: History,
    timings: Timings,
    budget: Budget,
    /// From the latest frame.
    problems: Vec<Diagnostic>,
    runaway: Runaway,
    synthesis: Synthesis,
    /// Of lenses, by their step, until the debugger takes them.
    traces: Vec<(usize, Trace)>,
    /// In egui's seconds: the present, and the start of the latest frame.
    now: f64,
    frame_began: f64,
    /// When `now` was read, which a hidden window does not do.
    now_at: Instant,
    /// The transport bar has been shown in this frame of the interface.
    has_panels: bool,
}

impl Stage {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self {
            player: Player::new(gpu),
            thumbnails: Thumbnails::default(),
            transport: Transport::default(),
            is_hidden: false,
            is_followed: false,
            sizing: Sizing::default(),
            view: View::default(),
            viewport: Viewport::default(),
            readout: Readout::default(),
            history: History::default(),
            timings: Timings::default(),
            problems: Vec::new(),
            runaway: Runaway::default(),
            synthesis: Synthesis::default(),
            traces: Vec::new(),
            now: 0.0,
            budget: Budget::default(),
            frame_began: 0.0,
            now_at: Instant::now(),
            has_panels: false,
        }
    }

    /// Makes way for another sketch. The picture's size stays.
    pub(crate) fn clear(&mut self) {
        self.thumbnails.invalidate();
        let thumbnails = std::mem::take(&mut self.thumbnails);
        *self = Self { thumbnails, sizing: self.sizing, ..Self::new(self.player.gpu.clone()) };
    }

    /// Goes on with another device. What lay on the old one is gone, so frames count from 0 again.
    pub(crate) fn move_to(&mut self, gpu: Gpu) {
        let old = std::mem::replace(&mut self.player, Player::new(gpu));
        (self.player.state, self.player.senses) = (old.state, old.senses);
        self.player.state.clock.frame = 0;
        self.transport.begin_again();
        self.history.forget_graphics();
        self.readout.forget_graphics();
        (self.thumbnails, self.problems, self.runaway) = Default::default();
    }

    /// Plays a good build, which was made from `texts`.
    pub(crate) fn install(&mut self, graph: Graph, texts: &Texts) {
        self.history.photograph(&self.player);
        self.view.follow(&graph.plan);
        self.timings.follow(&graph.plan);
        // The first build on a new device takes up the camera where the last left it.
        let orbit =
            (self.player.graph().is_none() && !self.history.versions.is_empty()).then_some(self.player.state.orbit);
        let former = self.player.install(graph);
        self.player.state.orbit = orbit.unwrap_or(self.player.state.orbit);
        self.history.record(texts, former, Instant::now());
        self.invalidate();
    }

    /// Whether a build that only has other numbers should wait for the frame that is under way. It should if that is
    /// the first of the present build: during a drag, every frame would otherwise be given up.
    pub(crate) fn delays(&self, graph: &Graph) -> bool {
        let is_first = self.player.progress().is_some() && !self.history.has_drawn(&self.player);
        is_first && self.player.graph().is_some_and(|present| present.has_shape_of(graph))
    }

    /// Something that the picture depends on has changed.
    pub(crate) fn invalidate(&mut self) {
        self.transport.is_stale = true;
    }

    pub(crate) fn seek(&mut self, time: f64) {
        self.transport.seek(&mut self.player.state.clock, time);
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.problems.iter().chain(&self.runaway.problem).chain(&self.synthesis.problem)
    }

    /// Whether plain keys belong to the sketch now.
    pub(crate) fn has_keys(&self) -> bool {
        self.viewport.is_pointed_at && self.player.graph().is_some_and(Graph::reads_keyboard)
    }

    /// Gives the picture the space that is left, and returns it. The [`Painter`] draws it there, beneath egui.
    pub(crate) fn show(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) -> Rect {
        (self.now, self.now_at) = (ui.input(|input| input.time), Instant::now());
        if ui.input(|input| !input.events.is_empty() || input.pointer.any_down()) {
            self.budget.note_input(Instant::now());
        }
        let response = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::DRAG);
        self.transport.is_stale |= self.viewport.handle(ui, &response, self.sizing, &mut self.view, &mut self.player);

        overlay::frame(ui, &self.view, &self.player);
        overlay::marker(ui, &self.view, &self.player);
        if let Some(comparison) = &mut self.history.comparison {
            overlay::wipe(ui, response.rect, comparison, commands);
        }
        self.readout.show(ui, &response, &self.view, &self.player, self.history.comparison.as_ref());
        if std::mem::take(&mut self.has_panels) {
            overlay::caption(ui, response.rect, &self.view, &self.player, commands);
            let progress = self.player.progress().filter(|_| self.now - self.frame_began > LONG_FRAME);
            overlay::progress(ui, response.rect, progress);
        }
        response.rect
    }

    /// The bar below the picture, without the status at its right end.
    pub(crate) fn show_transport(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        self.has_panels = true;
        transport::show(
            ui,
            &mut self.transport,
            &mut self.player,
            self.sizing,
            self.view.annotations.is_probing,
            commands,
        );
    }

    /// A tab of the inspector, which scrolls and pads it.
    pub(crate) fn show_passes(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        passes::show(ui, &self.player, &mut self.view, &mut self.timings, &mut self.thumbnails, commands);
    }

    /// A tab of the inspector, which scrolls and pads it.
    pub(crate) fn show_history(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        history_tab::show(ui, &self.history, &self.player, &mut self.thumbnails, commands);
        if commands.iter().any(|command| matches!(command, Command::Restore(_))) {
            self.history.keep_present();
        }
    }

    pub(crate) fn status(&self, action: &Action) -> Status {
        match *action {
            Action::Speed(speed) => Status::checked_if(self.transport.speed == speed),
            Action::ToggleLoop => Status::checked_if(self.transport.is_looping),
            Action::Shape(shape) => Status::checked_if(self.sizing.shape == shape),
            Action::Scale(scale) => Status::checked_if(self.sizing.scale == scale),
            Action::Channel(channel) => Status::checked_if(self.view.look.channel == channel),
            Action::ToggleMarks => Status::checked_if(self.view.look.marks.is_some()),
            Action::ToggleReadout => Status::checked_if(self.readout.is_always_on),
            Action::Fit | Action::ZoomOut => Status::ready_if(!self.view.zoom.is_fitted()),
            Action::ResetView => Status::ready_if(!self.view.is_plain()),
            Action::StopComparing => Status::ready_if(self.history.comparison.is_some()),
            _ => Status::ready_if(self.player.graph().is_some()),
        }
    }

    pub(crate) fn execute(&mut self, action: Action) {
        let Self { player, transport, view, history, .. } = self;
        let (layout, pointer) = (view.layout(player), self.viewport.hover);
        match action {
            Action::TogglePlaying => transport.is_playing ^= true,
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
            Action::ZoomIn | Action::ZoomOut => view.zoom.step(layout, action == Action::ZoomIn, pointer),
            Action::ActualSize => view.zoom.set(layout, 1.0, pointer),
            Action::Fit => view.zoom.fit(),
            Action::Shape(shape) => self.resize(Sizing { shape, ..self.sizing }),
            Action::Scale(scale) => self.resize(Sizing { scale, ..self.sizing }),
            Action::Channel(channel) if channel == view.look.channel => view.look.channel = Channel::Rgb,
            Action::Channel(channel) => view.look.channel = channel,
            Action::ToggleMarks => view.toggle_marks(),
            Action::ToggleReadout => self.readout.is_always_on ^= true,
            Action::ResetView => view.reset(),
            Action::Compare(number) => {
                history.compare(number);
                transport.is_stale = true;
            }
            Action::StopComparing => history.stop_comparing(),
        }
    }

    fn resize(&mut self, sizing: Sizing) {
        self.sizing = sizing;
        self.view.zoom.fit();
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

    /// Draws the sketch, or a part of it, if it is due. Says whether another frame should follow at once.
    pub(crate) fn update(&mut self) -> bool {
        if self.player.graph().is_none() {
            return false;
        } else if self.is_hidden {
            return self.await_media();
        }
        self.transport.is_stale |= self.timings.prepare(&mut self.player);
        self.transport.is_idle = self.history.rival().into_iter().chain([&self.player]).all(Player::is_still);
        let mut has_news = self.is_drawing();
        if !has_news && let Some(turn) = self.next_turn() {
            self.begin(turn);
            has_news = true;
        }
        self.proceed();
        has_news |= self.hear_reports() | self.await_media();
        has_news |= self.timings.collect(&mut self.player);
        has_news |= self.readout.update(&self.player, self.history.rival());
        self.transport.is_held = false;
        has_news || self.transport.is_due() || (self.is_followed && self.transport.is_running())
    }

    /// Where all of what is on show would lie, in the window's pixels.
    #[cfg(test)]
    pub(crate) fn image(&self) -> Rect {
        self.view.image(&self.player)
    }

    pub(crate) fn is_at_rest(&self) -> bool {
        !self.is_drawing() && !self.transport.is_due()
    }

    fn is_drawing(&self) -> bool {
        self.history.rival().into_iter().chain([&self.player]).any(|player| player.progress().is_some())
    }

    fn next_turn(&mut self) -> Option<Turn> {
        let can_repeat = self.history.rival().into_iter().chain([&self.player]).all(Player::can_repeat);
        self.transport.next(&mut self.player.state.clock, self.now, can_repeat)
    }

    fn begin(&mut self, turn: Turn) {
        self.frame_began = self.now;
        let veiled = self.view.annotations.veil.as_ref().map(|veil| &veil.target);
        self.player.watched = veiled.or(self.view.subject.target()).cloned();
        self.history.begin_rival(&self.player, turn);
        let problems: Vec<Diagnostic> = self.player.begin(turn).into_iter().map(Diagnostic::from).collect();
        if problems != self.problems {
            tell(&problems);
            self.problems = problems;
        }
    }

    /// Two builds that are compared share the time.
    fn proceed(&mut self) {
        let budget = self.budget.grant(Instant::now());
        let players: Vec<_> = self.history.rival_mut().into_iter().chain([&mut self.player]).collect();
        let share = budget / players.iter().filter(|player| player.progress().is_some()).count().max(1) as u32;
        let faults: Vec<Fault> = players.into_iter().filter_map(|player| player.proceed(share).err()).collect();
        self.budget.settle(Instant::now());
        for problem in faults.into_iter().map(Diagnostic::from) {
            if !self.problems.contains(&problem) {
                tell(std::slice::from_ref(&problem));
                self.problems.push(problem);
            }
        }
    }
}
