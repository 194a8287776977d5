//! The speakers, the microphone and the webcam. No device is opened before it is needed or asked for.

pub(crate) mod audio_input;
mod chooser;
mod reopening;
mod speaker;

use egui::{Context, Slider, Ui};
use serde::{Deserialize, Serialize};
use shadepad_engine::Engine;
use shadepad_engine::media::Webcam;
use shadepad_engine::playback::Playback;
use shadepad_sketch::error::Result;
use shadepad_sketch::project::Edit;

use self::audio_input::AudioInput;
use self::chooser::WebcamChooser;
use self::speaker::Output;
use super::command::devices::Action;
use super::command::{Command, Status};
use super::dialogs::Dialogs;
use super::theme;
use super::widgets::{Badge, Icon, named, slide};

/// The volume, as it is remembered between runs.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Volume {
    percent: u8,
    muted: bool,
}

impl Default for Volume {
    fn default() -> Self {
        Self { percent: 100, muted: false }
    }
}

impl Volume {
    /// The percentage is squared, so that the slider's steps sound about even.
    fn gain(self) -> f32 {
        if self.muted { 0.0 } else { (f32::from(self.percent.min(100)) / 100.0).powi(2) }
    }
}

#[derive(Default)]
pub(crate) struct Devices {
    pub volume: Volume,
    /// The camera that the user has chosen. Without a choice, the first is used.
    pub webcam_name: Option<String>,
    pub audio_input: AudioInput,
    output: Output,
    webcam: Option<Webcam>,
    chooser: Option<WebcamChooser>,
}

impl Devices {
    pub(crate) fn new(volume: Volume, webcam_name: Option<String>, audio_input: audio_input::Options) -> Self {
        Self { volume, webcam_name, audio_input: AudioInput::new(audio_input), ..Self::default() }
    }

    pub(crate) fn status(&self, action: &Action, engine: &Engine) -> Status {
        match action {
            Action::UseSoundtrack(None) => {
                Status::ready_if(engine.sketch.plan.as_ref().is_some_and(|it| it.soundtrack.is_some()))
            }
            Action::ChooseSoundtrack | Action::UseSoundtrack(_) => Status::ready_if(engine.sketch.plan.is_some()),
            Action::ToggleMute => Status::checked_if(self.volume.muted),
            Action::ToggleMicrophone => Status::checked_if(self.audio_input.is_on()),
            Action::ToggleWebcam => Status::checked_if(self.webcam.is_some()),
            Action::ChooseWebcam | Action::UseWebcam(_) | Action::UseMicrophone(_) => Status::Ready,
        }
    }

    pub(crate) fn execute(&mut self, action: Action, engine: &mut Engine, dialogs: &Dialogs) -> Result<()> {
        match action {
            Action::ChooseSoundtrack => dialogs.choose_soundtrack(),
            Action::UseSoundtrack(file) => engine.apply(Edit::SetSoundtrack(file))?,
            Action::ToggleMute => {
                self.volume.muted ^= true;
                self.output.try_again();
            }
            Action::ToggleMicrophone if self.audio_input.is_on() => self.audio_input.close(),
            Action::ToggleMicrophone => self.audio_input.open()?,
            Action::UseMicrophone(name) => self.audio_input.choose(name)?,
            Action::ToggleWebcam => {
                self.webcam = self.webcam.is_none().then(|| Webcam::open(self.webcam_name.clone())).transpose()?;
            }
            Action::ChooseWebcam => self.chooser = Some(WebcamChooser::open()?),
            Action::UseWebcam(name) => {
                // A camera can be opened only once, and this may be the same one.
                self.webcam = None;
                self.webcam_name = Some(name);
                self.webcam = Some(Webcam::open(self.webcam_name.clone())?);
            }
        }
        Ok(())
    }

    /// Turns off the microphone and the webcam, which another sketch must not get unasked.
    pub(crate) fn close_inputs(&mut self) {
        self.audio_input.close();
        self.webcam = None;
    }

    /// Plays the soundtrack, and gives the next frame what the microphone and the webcam have.
    pub(crate) fn update(&mut self, playback: &mut Playback) -> Result<()> {
        let played = self.output.play(playback, self.volume.gain());
        let input = &mut playback.player.input;
        input.microphone = None;
        input.webcam = None;
        input.microphone = self.audio_input.update()?;
        if let Some(webcam) = &self.webcam {
            input.webcam = webcam.frame().inspect_err(|_| self.webcam = None)?;
            // Nothing wakes the window for the webcam's first frame, which even a paused sketch is to show.
            if input.webcam.is_none() {
                playback.request_redraw();
            }
        }
        played
    }

    pub(crate) fn show_chooser(&mut self, context: &Context, commands: &mut Vec<Command>) {
        self.chooser.take_if(|chooser| !chooser.show(context, self.webcam_name.as_deref(), commands));
    }

    pub(crate) fn badges(&self) -> impl Iterator<Item = Badge> + use<> {
        let inputs = [
            (self.audio_input.is_on(), "Microphone on", Action::ToggleMicrophone),
            (self.webcam.is_some(), "Webcam on", Action::ToggleWebcam),
        ];
        inputs.into_iter().filter(|(is_on, ..)| *is_on).map(|(_, text, action)| Badge {
            text: text.into(),
            color: theme::ERROR,
            tip: "Click to turn it off".into(),
            command: Some(Command::Devices(action)),
        })
    }

    /// Shows the volume controls from the right, for a sketch that has audio.
    pub(crate) fn show_volume(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        if ui.available_width() > 700.0 {
            ui.spacing_mut().slider_width = 56.0;
            let slider = named(slide(ui, Slider::new(&mut self.volume.percent, 0..=100).show_value(false)), "Volume");
            self.volume.muted &= !slider.changed();
        }
        let icon = if self.volume.gain() == 0.0 || self.output.is_missing() { Icon::Muted } else { Icon::Speaker };
        Command::Devices(Action::ToggleMute).icon_button(icon, ui, commands);
    }
}
