//! Plays the sketch once from start to end, full screen and with nothing else on show.

use egui::{CentralPanel, Context, Key, Ui, ViewportCommand};

use super::command::Command;
use super::session::Session;
use super::stage::{Action, Stage};

pub(crate) struct Presentation {
    /// The program ends with it.
    pub exits: bool,
    /// Until then it waits for the build and for the sound.
    has_begun: bool,
    has_been_shown: bool,
    was_full_screen: bool,
    /// The speed, and whether it looped.
    former_pace: (f64, bool),
}

impl Presentation {
    pub(crate) fn new(context: &Context, stage: &Stage, exits: bool) -> Self {
        let was_full_screen = context.input(|input| input.viewport().fullscreen == Some(true));
        let former_pace = (stage.transport.speed, stage.transport.is_looping);
        Self { exits, has_begun: false, has_been_shown: false, was_full_screen, former_pace }
    }

    /// Of all shortcuts, only those that pause and that quit are answered.
    pub(crate) fn show(&mut self, ui: &mut Ui, stage: &mut Stage, commands: &mut Vec<Command>) {
        if !std::mem::replace(&mut self.has_been_shown, true) {
            ui.send_viewport_cmd(ViewportCommand::Fullscreen(true));
        }
        let pressed = Command::from_shortcuts(ui, stage.has_keys()).into_iter();
        commands.extend(pressed.filter(|it| matches!(it, Command::Quit | Command::Stage(Action::TogglePlaying))));
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            commands.push(Command::TogglePresenting);
        }
        CentralPanel::no_frame().show(ui, |ui| stage.show(ui, commands));
    }

    /// After each frame. Says whether it goes on.
    pub(crate) fn update(&mut self, session: &Session, stage: &mut Stage) -> bool {
        // What has gone wrong needs the panels to be told.
        if session.is_held() || (session.plan.is_none() && session.is_out_of_date) {
            self.exits = false;
            return false;
        }
        if self.has_begun {
            let end = stage.player.length().or(stage.player.soundtrack().map(|clip| clip.seconds()));
            return end.is_none_or(|end| stage.player.state.clock.time < end);
        }
        self.has_begun = session.plan.is_some() && stage.is_sound_ready();
        let transport = &mut stage.transport;
        (transport.is_playing, transport.speed, transport.is_looping) = (self.has_begun, 1.0, false);
        if self.has_begun {
            [Action::ResetView, Action::StopComparing, Action::Restart].into_iter().for_each(|it| stage.execute(it));
        }
        true
    }

    pub(crate) fn end(self, context: &Context, stage: &mut Stage) {
        context.send_viewport_cmd(ViewportCommand::Fullscreen(self.was_full_screen));
        (stage.transport.speed, stage.transport.is_looping) = self.former_pace;
        stage.transport.is_playing = false;
    }
}
