//! Sets controls from OSC messages.

use std::collections::BTreeSet;
use std::net::SocketAddr;

use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::values::Assignment;

use super::Action;
use crate::command::Command;
use crate::controllers::inbox::Inbox;
use crate::controllers::osc::Listener;
use crate::events::EventSender;
use crate::theme;
use crate::widgets::{Badge, Notice};

/// A sender with more names than this that fit nothing has been told of enough.
const MOST_COMPLAINTS: usize = 32;
const LONGEST_COMPLAINT: usize = 200;

pub(crate) struct Osc {
    listener: Option<Listener>,
    inbox: Inbox<String, Vec<f64>>,
    /// The names that have been complained of.
    refused: BTreeSet<String>,
    events: EventSender,
}

impl Osc {
    pub(super) fn new(events: EventSender) -> Self {
        Self { listener: None, inbox: Inbox::default(), refused: BTreeSet::new(), events }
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
        self.refused.clear();
    }

    /// Says whether a value was set.
    pub(super) fn update(&mut self, plan: &Plan, controls: &mut Controls, notice: &mut Notice) -> bool {
        let mut has_set = false;
        for (name, values) in self.inbox.take() {
            let assignment = Assignment { name, values };
            match controls.set_by_name(plan, &assignment) {
                Ok(()) => has_set = true,
                Err(error) if self.refused.len() < MOST_COMPLAINTS && self.refused.insert(assignment.name) => {
                    let cause = error.message().chars().filter(|it| !it.is_control()).take(LONGEST_COMPLAINT);
                    let error = Error::new(format!("OSC: {}", String::from_iter(cause)));
                    print_diagnostics(&[error.clone().into_warning()]);
                    notice.complain(Err(error));
                }
                Err(_) => {}
            }
        }
        has_set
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
