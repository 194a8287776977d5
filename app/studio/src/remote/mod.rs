//! Controls the sketch from outside the window, through GNU Rocket, OSC and MIDI.

mod midi;
mod osc;
mod prompt;
mod rocket;

use egui::Context;
use shadepad_engine::Engine;
use shadepad_sketch::error::Result;

use self::prompt::AddressPrompt;
use super::command::remote::Action;
use super::command::{Command, Status};
use super::dialogs::Dialogs;
use super::events::EventSender;
use super::widgets::{Badge, Notice};
use crate::controllers::rocket::TrackSource;

/// What to connect to when the window opens.
#[derive(Default)]
pub struct RemoteOptions {
    pub rocket: Option<TrackSource>,
    pub osc: Option<std::net::SocketAddr>,
}

pub(crate) struct Remote {
    pub rocket: rocket::Rocket,
    pub osc: osc::Osc,
    pub midi: midi::Midi,
    prompt: Option<AddressPrompt>,
}

impl Remote {
    pub(crate) fn new(options: &RemoteOptions, polls: bool, events: &EventSender) -> Result<Self> {
        let (mut rocket, mut osc) = (rocket::Rocket::new(events.clone(), polls), osc::Osc::new(events.clone()));
        if let Some(origin) = &options.rocket {
            rocket.connect(origin)?;
        }
        if let Some(address) = options.osc {
            osc.listen(address)?;
        }
        Ok(Self { rocket, osc, midi: midi::Midi::new(events.clone()), prompt: None })
    }

    /// Call this before another sketch is opened. Rocket's tracks belong to the last sketch, but the OSC port stays
    /// open.
    pub(crate) fn clear(&mut self) {
        self.rocket.disconnect();
        self.midi.learn(None);
    }

    pub(crate) fn status(&self, action: &Action, engine: &Engine) -> Status {
        match action {
            Action::DisconnectRocket => Status::ready_if(self.rocket.is_on()),
            Action::KeepRocket => Status::ready_if(!engine.external_tracks().is_empty()),
            Action::ChooseExport => Status::ready_if(!engine.controls().timeline.tracks.is_empty()),
            Action::ToggleOsc => Status::checked_if(self.osc.address().is_some()),
            _ => Status::Ready,
        }
    }

    pub(crate) fn execute(
        &mut self,
        action: Action,
        engine: &mut Engine,
        dialogs: &Dialogs,
        notice: &mut Notice,
    ) -> Result<()> {
        match action {
            Action::ConnectRocket => self.prompt = Some(AddressPrompt::rocket(&self.rocket.address)),
            Action::DisconnectRocket => self.rocket.disconnect(),
            Action::KeepRocket => rocket::keep_tracks(engine, notice)?,
            Action::ChooseImport => dialogs.choose_rocket_file(),
            Action::Import(path) => rocket::import(&path, engine, notice)?,
            Action::ChooseExport => dialogs.choose_rocket_path(&engine.sketch.request.source.path),
            Action::Export(path) => rocket::export(path, &engine.controls().timeline, notice)?,
            Action::ToggleOsc if self.osc.address().is_some() => self.osc.stop(),
            Action::ToggleOsc => self.prompt = Some(AddressPrompt::osc()),
            Action::Learn(learner) => self.midi.learn(learner),
        }
        Ok(())
    }

    /// Gives the engine what has arrived. Call this before each frame.
    pub(crate) fn update(&mut self, engine: &mut Engine, notice: &mut Notice, commands: &mut Vec<Command>) {
        // Messages wait for the first build. If that fails, one of them may still have to cue another sketch.
        if engine.sketch.plan.is_some() || engine.sketch.is_out_of_date {
            self.osc.update(engine, notice, commands);
            let result = self.midi.update(engine, notice, commands);
            notice.report(result);
        }
        if engine.sketch.plan.is_some() {
            let result = self.rocket.update(engine, notice);
            notice.report(result);
        }
    }

    pub(crate) fn badges(&self) -> impl Iterator<Item = Badge> + use<> {
        [self.rocket.badge(), self.osc.badge(), self.midi.badge()].into_iter().flatten()
    }

    pub(crate) fn show_prompt(&mut self, context: &Context) {
        self.prompt.take_if(|prompt| !prompt.show(context, &mut self.rocket, &mut self.osc));
    }
}
