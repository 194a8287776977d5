//! Plays the sketch once from start to end, full screen and without any panels.

use egui::{CentralPanel, Context, Key, Ui, ViewportCommand};
use shadepad_engine::Engine;
use shadepad_engine::mixer::Mixer;
use shadepad_engine::playback::Playback;

use crate::command::{Command, play};
use crate::viewport::Viewport;

pub(super) struct Presentation {
    /// The program quits when the presentation ends.
    pub exits: bool,
    /// The presentation begins once the audio and a first frame are ready, since a driver may compile at the first draw.
    has_begun: bool,
    has_been_shown: bool,
    was_full_screen: bool,
    /// The transport's speed before the presentation, and whether it looped.
    former_transport: (f64, bool),
}

impl Presentation {
    pub(super) fn new(context: &Context, playback: &Playback, exits: bool) -> Self {
        let was_full_screen = context.input(|input| input.viewport().fullscreen == Some(true));
        let former_transport = (playback.transport.speed, playback.transport.is_looping);
        Self { exits, has_begun: false, has_been_shown: false, was_full_screen, former_transport }
    }

    /// Only the shortcuts that pause and that quit work during a presentation.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        viewport: &mut Viewport,
        (playback, mixer): (&mut Playback, &Mixer),
        commands: &mut Vec<Command>,
    ) {
        if !std::mem::replace(&mut self.has_been_shown, true) {
            ui.send_viewport_cmd(ViewportCommand::Fullscreen(true));
        }
        let pressed = Command::from_shortcuts(ui, viewport.has_keys(&playback.player)).into_iter();
        commands.extend(pressed.filter(|it| matches!(it, Command::Quit | Command::Play(play::Action::Toggle))));
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            commands.push(Command::TogglePresenting);
        }
        viewport.is_beside_editor = false;
        CentralPanel::no_frame().show(ui, |ui| viewport.show(ui, (playback, mixer), false, commands));
    }

    /// Call this after each frame. Returns whether the presentation goes on.
    pub(super) fn update(&mut self, engine: &mut Engine, viewport: &mut Viewport) -> bool {
        let Engine { sketch, playback, .. } = engine;
        // An error ends the presentation, as only the panels can report it.
        if sketch.is_held() || (sketch.plan.is_none() && sketch.is_out_of_date) {
            self.exits = false;
            return false;
        }
        if self.has_begun {
            return playback.player.length().to_present().is_none_or(|end| playback.player.input.clock.time < end);
        }
        self.has_begun =
            sketch.plan.is_some() && playback.player.renderer.frames_drawn() > 0 && playback.is_audio_ready();
        let transport = &mut playback.transport;
        transport.is_playing = self.has_begun;
        transport.speed = 1.0;
        transport.is_looping = false;
        if self.has_begun {
            viewport.reset_view();
            viewport.expect_resize();
            playback.history.stop_comparing();
            playback.restart();
        }
        true
    }

    pub(super) fn end(self, context: &Context, playback: &mut Playback) {
        context.send_viewport_cmd(ViewportCommand::Fullscreen(self.was_full_screen));
        (playback.transport.speed, playback.transport.is_looping) = self.former_transport;
        playback.transport.is_playing = false;
    }
}
