//! Asks which camera is to be the webcam.

use std::sync::mpsc::{self, Receiver};

use egui::{Context, RichText};
use shadepad_engine::media::cameras;
use shadepad_sketch::error::Result;
use shadepad_sketch::threads;

use crate::command::Command;
use crate::command::devices::Action;
use crate::theme;
use crate::widgets::{answers, modal, note};

pub(super) struct WebcamChooser {
    /// The cameras' names, or `None` until the thread that lists them has answered.
    names: Option<Result<Vec<String>>>,
    listing: Receiver<Result<Vec<String>>>,
}

impl WebcamChooser {
    pub(super) fn open() -> Result<Self> {
        let (sender, listing) = mpsc::channel();
        let names = || Ok(cameras::list()?.into_iter().map(|camera| camera.name).collect());
        threads::spawn("cameras", move || _ = sender.send(names()))?;
        Ok(Self { names: None, listing })
    }

    /// Says whether the dialog stays open.
    pub(super) fn show(&mut self, context: &Context, current: Option<&str>, commands: &mut Vec<Command>) -> bool {
        if let Ok(names) = self.listing.try_recv() {
            self.names = Some(names);
        }
        let response = modal(context, "webcams", |ui| {
            ui.label(theme::heading("Choose a webcam"));
            let mut chosen = None;
            match &self.names {
                None => _ = ui.spinner(),
                Some(Err(error)) => _ = ui.label(RichText::new(error.message()).color(theme::ERROR)),
                Some(Ok(names)) if names.is_empty() => _ = ui.label(note("No webcam is connected")),
                Some(Ok(names)) => {
                    for name in names {
                        if ui.selectable_label(current == Some(name), name).clicked() {
                            chosen = Some(Command::Devices(Action::UseWebcam(name.clone())));
                        }
                    }
                }
            }
            let is_answered = answers(ui, [("Cancel", ())], false).is_some() || chosen.is_some();
            commands.extend(chosen);
            is_answered
        });
        !response.inner && !response.should_close()
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::*;

    #[test]
    fn a_click_on_a_camera_chooses_it_and_closes_the_list() {
        let (sender, listing) = mpsc::channel();
        sender.send(Ok(vec!["Front".into(), "Desk".into()])).unwrap();
        let show = |ui: &mut egui::Ui, (chooser, commands): &mut (Option<WebcamChooser>, Vec<Command>)| {
            chooser.take_if(|chooser| !chooser.show(ui.ctx(), None, commands));
        };
        let mut harness = Harness::new_ui_state(show, (Some(WebcamChooser { names: None, listing }), Vec::new()));
        harness.get_by_label("Desk").click();
        harness.run();
        let (chooser, commands) = harness.state();
        assert!(chooser.is_none());
        assert_eq!(commands, &[Command::Devices(Action::UseWebcam("Desk".into()))]);
    }
}
