//! What steers the sketch from outside the window: GNU Rocket, OSC and MIDI.

mod midi;
mod osc;
mod prompt;
mod rocket;

use std::sync::Arc;

use egui::Context;
use shadepad_engine::hot_reload::OpenSketch;
use shadepad_engine::playback::Playback;
use shadepad_sketch::error::Result;
use shadepad_sketch::plan::Plan;

use self::prompt::Prompt;
use super::command::Status;
use super::command::remote::Action;
use super::dialogs::Dialogs;
use super::events::EventSender;
use super::session::{Session, Tweaks};
use super::widgets::{Badge, Notice};
use crate::controllers::rocket::Origin;

/// What to connect to when the window opens.
#[derive(Default)]
pub struct RemoteOptions {
    pub rocket: Option<Origin>,
    pub osc: Option<std::net::SocketAddr>,
}

pub(crate) struct Remote {
    pub rocket: rocket::Rocket,
    pub osc: osc::Osc,
    pub midi: midi::Midi,
    prompt: Option<Prompt>,
}

impl Remote {
    pub(crate) fn new(options: &RemoteOptions, polls: bool, events: &EventSender) -> Result<Self> {
        let (mut rocket, mut osc) = (rocket::Rocket::new(events.clone(), polls), osc::Osc::new(events.clone()));
        options.rocket.iter().try_for_each(|origin| rocket.follow(origin))?;
        options.osc.into_iter().try_for_each(|address| osc.listen(address))?;
        Ok(Self { rocket, osc, midi: midi::Midi::new(events.clone()), prompt: None })
    }

    /// Makes way for another sketch. Rocket's tracks were the last one's, but a port is the window's.
    pub(crate) fn clear(&mut self) {
        self.rocket.disconnect();
        self.midi.learn(None);
    }

    pub(crate) fn status(&self, action: &Action, playback: &Playback) -> Status {
        match action {
            Action::DisconnectRocket => Status::ready_if(self.rocket.is_on()),
            Action::KeepRocket => Status::ready_if(!self.rocket.tracks().is_empty()),
            Action::ChooseExport => Status::ready_if(!playback.player.input.controls.timeline.tracks.is_empty()),
            Action::ToggleOsc => Status::checked_if(self.osc.address().is_some()),
            _ => Status::Ready,
        }
    }

    /// Gives what there is to tell.
    pub(crate) fn execute(
        &mut self,
        action: Action,
        session: &mut Session,
        dialogs: &Dialogs,
    ) -> Result<Option<String>> {
        let Session { tweaks, sketch: OpenSketch { plan, request, .. }, .. } = session;
        match action {
            Action::ConnectRocket => self.prompt = Some(Prompt::rocket(&self.rocket.address)),
            Action::DisconnectRocket => self.rocket.disconnect(),
            Action::KeepRocket => return Ok(Some(self.rocket.keep(tweaks))),
            Action::ChooseImport => dialogs.choose_rocket_file(),
            Action::Import(path) => return plan.as_ref().map(|plan| rocket::import(&path, plan, tweaks)).transpose(),
            Action::ChooseExport => dialogs.choose_rocket_path(&request.source.path),
            Action::Export(path) => return rocket::export(path, &self.rocket.over(&tweaks.timeline)).map(Some),
            Action::ToggleOsc if self.osc.address().is_some() => self.osc.stop(),
            Action::ToggleOsc => self.prompt = Some(Prompt::osc()),
            Action::Learn(track) => self.midi.learn(track),
            Action::Unlearn(track) => tweaks.bind_knob(track, None),
        }
        Ok(None)
    }

    /// Before each frame, takes in what has arrived.
    pub(crate) fn update(
        &mut self,
        plan: &Arc<Plan>,
        tweaks: &mut Tweaks,
        playback: &mut Playback,
        notice: &mut Notice,
    ) {
        self.rocket.update(plan, tweaks, playback, notice);
        let state = &mut playback.player.input.controls;
        if self.osc.update(plan, state, notice) | self.midi.update(plan, tweaks, state, notice) {
            tweaks.note_remote_change();
        }
    }

    pub(crate) fn badges(&self) -> impl Iterator<Item = Badge> + use<> {
        [self.rocket.badge(), self.osc.badge(), self.midi.badge()].into_iter().flatten()
    }

    pub(crate) fn show_prompt(&mut self, context: &Context) {
        self.prompt.take_if(|prompt| !prompt.show(context, &mut self.rocket, &mut self.osc));
    }
}
