//! Sets controls from OSC messages.

use std::collections::BTreeSet;
use std::net::SocketAddr;

use shadepad_engine::Engine;
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::project::{Edit, EditSource};
use shadepad_sketch::values::Assignment;

use crate::command::Command;
use crate::command::remote::Action;
use crate::controllers::inbox::Inbox;
use crate::controllers::osc::Listener;
use crate::events::EventSender;
use crate::theme;
use crate::widgets::{Badge, Notice};

/// After errors for this many names, further ones are not reported.
const MAX_ERRORS: usize = 32;
const MAX_ERROR_LENGTH: usize = 200;

pub(crate) struct Osc {
    listener: Option<Listener>,
    inbox: Inbox<String, Vec<f64>>,
    /// The names for which an error has been reported.
    reported: BTreeSet<String>,
    events: EventSender,
}

impl Osc {
    pub(super) fn new(events: EventSender) -> Self {
        Self { listener: None, inbox: Inbox::default(), reported: BTreeSet::new(), events }
    }

    pub(crate) fn address(&self) -> Option<SocketAddr> {
        self.listener.as_ref().map(|listener| listener.address)
    }

    pub(super) fn listen(&mut self, address: SocketAddr) -> Result<()> {
        let post = self.inbox.sender(self.events.waker());
        self.listener = Some(Listener::start(address, move |Assignment { name, values }| post(name, values))?);
        Ok(())
    }

    pub(super) fn stop(&mut self) {
        self.listener = None;
        self.reported.clear();
    }

    pub(super) fn update(&mut self, engine: &mut Engine, notice: &mut Notice) {
        for (name, values) in self.inbox.take() {
            let edit = Edit::SetValue(Assignment { name: name.clone(), values });
            if let Err(error) = engine.apply_from(edit, EditSource::Controller)
                && self.reported.len() < MAX_ERRORS
                && self.reported.insert(name)
            {
                let cause = error.message().chars().filter(|it| !it.is_control()).take(MAX_ERROR_LENGTH);
                let error = Error::new(format!("OSC: {}", String::from_iter(cause)));
                print_diagnostics(&[error.clone().into_warning()]);
                notice.report(Err(error));
            }
        }
    }

    pub(super) fn badge(&self) -> Option<Badge> {
        self.address().map(|address| Badge {
            text: format!("OSC {}", address.port()),
            color: theme::GOOD,
            tip: format!("Listening on {address}. Click to stop."),
            command: Some(Command::Remote(Action::ToggleOsc)),
        })
    }
}
