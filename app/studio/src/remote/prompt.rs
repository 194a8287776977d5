//! Asks where GNU Rocket's editor is, or on which port to listen for OSC.

use egui::Context;
use shadepad_sketch::error::{Error, Result};

use super::osc::Osc;
use super::rocket::Rocket;
use crate::controllers::osc;
use crate::controllers::rocket::TrackSource;
use crate::theme;
use crate::widgets::{answer_field, answers, modal};

const DEFAULT_OSC_PORT: &str = "9000";

pub(super) struct Prompt {
    is_for_rocket: bool,
    text: String,
    /// Why the last answer did not work.
    error: Option<Error>,
    is_new: bool,
}

impl Prompt {
    pub(super) fn rocket(address: &str) -> Self {
        Self { is_for_rocket: true, text: address.into(), error: None, is_new: true }
    }

    pub(super) fn osc() -> Self {
        Self { is_for_rocket: false, ..Self::rocket(DEFAULT_OSC_PORT) }
    }

    /// Returns whether the prompt stays open.
    pub(super) fn show(&mut self, context: &Context, rocket: &mut Rocket, osc: &mut Osc) -> bool {
        let (title, label, verb) = match self.is_for_rocket {
            true => ("Connect to GNU Rocket", "The editor's host and port", "Connect"),
            false => ("Listen for OSC", "A port on this computer alone, or ADDRESS:PORT for the network", "Listen"),
        };
        let response = modal(context, "prompt", |ui| {
            ui.label(theme::heading(title));
            let takes_focus = !ui.is_sizing_pass() && std::mem::take(&mut self.is_new);
            let is_entered =
                answer_field(ui, label, &mut self.text, self.error.as_ref().map(Error::message), takes_focus);
            answers(ui, [(verb, true), ("Cancel", false)], false).or(is_entered.then_some(true))
        });
        if response.inner == Some(true) {
            self.error = self.answer(rocket, osc).err();
            return self.error.is_some();
        }
        response.inner.is_none() && !response.should_close()
    }

    fn answer(&self, rocket: &mut Rocket, osc: &mut Osc) -> Result<()> {
        if !self.is_for_rocket {
            return osc.listen(osc::address(&self.text).map_err(Error::new)?);
        }
        match TrackSource::from(std::path::PathBuf::from(self.text.trim())) {
            TrackSource::File(path) if !path.is_file() => Err(Error::new("expected HOST:PORT, such as localhost:1338")),
            origin => rocket.connect(&origin),
        }
    }
}
