//! Asks where GNU Rocket's editor is, or on which port to listen for OSC.

use egui::Context;
use shadepad_sketch::error::{Error, Result};

use super::osc::Osc;
use super::rocket::Rocket;
use crate::controllers::osc;
use crate::controllers::rocket::TrackSource;
use crate::widgets::{Prompt, Reply};

const DEFAULT_OSC_PORT: &str = "9000";

pub(super) struct AddressPrompt {
    is_for_rocket: bool,
    prompt: Prompt,
}

impl AddressPrompt {
    pub(super) fn rocket(address: &str) -> Self {
        let prompt = Prompt::new("Connect to GNU Rocket", "The editor's host and port", "Connect", address);
        Self { is_for_rocket: true, prompt }
    }

    pub(super) fn osc() -> Self {
        let label = "A port on this computer alone, or ADDRESS:PORT for the network";
        Self { is_for_rocket: false, prompt: Prompt::new("Listen for OSC", label, "Listen", DEFAULT_OSC_PORT) }
    }

    /// Returns whether the prompt stays open.
    pub(super) fn show(&mut self, context: &Context, rocket: &mut Rocket, osc: &mut Osc) -> bool {
        let reply = self.prompt.show(context);
        let Some(Reply::Accepted(address)) = &reply else { return reply.is_none() };
        self.prompt.refusal = self.connect(address, rocket, osc).err().map(|error| error.message().into());
        self.prompt.refusal.is_some()
    }

    fn connect(&self, address: &str, rocket: &mut Rocket, osc: &mut Osc) -> Result<()> {
        if !self.is_for_rocket {
            return osc.listen(osc::address(address).map_err(Error::new)?);
        }
        match TrackSource::from(std::path::PathBuf::from(address)) {
            TrackSource::File(path) if !path.is_file() => Err(Error::new("expected HOST:PORT, such as localhost:1338")),
            origin => rocket.connect(&origin),
        }
    }
}
