//! The picture: how it plays and how it is looked at.

mod transport;
mod viewport;

use std::time::Instant;

use egui::{Key, Modifiers, Rect, Ui};
use shaderc_core::Diagnostic;

use super::command::{CTRL, CTRL_SHIFT, Command, Entry, Status};
use super::thumbnails::Thumbnails;
use crate::fault::tell;
use crate::files::Texts;
use crate::player::Player;
use crate::render::{Gpu, Graph};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    TogglePlaying,
    Restart,
    ResetCamera,
}

pub(crate) fn entries() -> Vec<Entry> {
    let entry = |menu, label, action| Entry::new(menu, label, Command::Stage(action));
    vec![
        entry("View", "Reset the camera", Action::ResetCamera).key(CTRL_SHIFT, Key::R).begin_group(),
        entry("Play", "Play or pause", Action::TogglePlaying).key(Modifiers::NONE, Key::Space),
        entry("Play", "Restart", Action::Restart).key(CTRL, Key::R),
    ]
}

pub(crate) struct Stage {
    pub player: Player,
    pub thumbnails: Thumbnails,
    /// The picture's top left in the window, in pixels.
    pub picture_corner: [u32; 2],
    /// From the latest frame.
    problems: Vec<Diagnostic>,
    is_playing: bool,
    is_pointed_at: bool,
    /// The picture must be drawn again even if it is paused.
    is_stale: bool,
    /// `None` if the next frame is not to move the clock: the first one, and the one after a pause.
    last_frame: Option<Instant>,
}

impl Stage {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self {
            player: Player::new(gpu),
            thumbnails: Thumbnails::default(),
            picture_corner: [0; 2],
            problems: Vec::new(),
            is_playing: true,
            is_pointed_at: false,
            is_stale: true,
            last_frame: None,
        }
    }

    /// Makes way for another sketch.
    pub(crate) fn clear(&mut self) {
        self.player = Player::new(self.player.gpu.clone());
        (self.is_playing, self.last_frame) = (true, None);
        self.problems.clear();
    }

    /// Plays a good build, which was made from `_texts`.
    pub(crate) fn install(&mut self, graph: Graph, _texts: &Texts) {
        self.player.install(graph);
        self.invalidate();
    }

    /// Something that the picture depends on has changed.
    pub(crate) fn invalidate(&mut self) {
        self.is_stale = true;
    }

    pub(crate) fn problems(&self) -> &[Diagnostic] {
        &self.problems
    }

    /// Whether plain keys belong to the sketch now.
    pub(crate) fn has_keys(&self) -> bool {
        self.is_pointed_at && self.player.graph().is_some_and(Graph::reads_keyboard)
    }

    /// Gives the picture the space that is left, and returns it.
    pub(crate) fn show(&mut self, ui: &mut Ui, _commands: &mut [Command]) -> Rect {
        viewport::show(ui, self)
    }

    /// The bar below the picture, without the status at its right end.
    pub(crate) fn show_transport(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        transport::show(ui, self, commands);
    }

    /// A tab of the inspector, which scrolls and pads it.
    pub(crate) fn show_passes(&mut self, _ui: &mut Ui, _commands: &mut [Command]) {}

    /// A tab of the inspector, which scrolls and pads it.
    pub(crate) fn show_history(&mut self, _ui: &mut Ui, _commands: &mut [Command]) {}

    pub(crate) fn status(&self, action: &Action) -> Status {
        match action {
            Action::TogglePlaying => Status::checked_if(false),
            Action::Restart | Action::ResetCamera => Status::ready_if(self.player.graph().is_some()),
        }
    }

    pub(crate) fn execute(&mut self, action: Action) {
        match action {
            Action::TogglePlaying => self.is_playing = !self.is_playing,
            Action::Restart => {
                self.player.restart();
                (self.last_frame, self.is_stale) = (None, true);
            }
            Action::ResetCamera => {
                self.player.reset_camera();
                self.is_stale = true;
            }
        }
    }

    /// Draws the sketch if it is due. Says whether another frame should follow at once.
    pub(crate) fn update(&mut self) -> bool {
        let is_running = self.is_playing && self.player.graph().is_some();
        let now = is_running.then(Instant::now);
        if let Some((now, last)) = now.zip(std::mem::replace(&mut self.last_frame, now)) {
            self.player.state.clock.advance((now - last).as_secs_f64());
        }
        let has_news = (std::mem::take(&mut self.is_stale) || is_running) && self.draw();
        is_running || has_news
    }

    /// Says whether the frame's problems differ from the last one's.
    fn draw(&mut self) -> bool {
        let problems: Vec<Diagnostic> = self.player.draw().into_iter().map(Diagnostic::from).collect();
        let has_news = problems != self.problems;
        if has_news {
            tell(&problems);
            self.problems = problems;
        }
        has_news
    }
}
