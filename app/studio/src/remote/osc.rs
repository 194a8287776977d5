//! Sets controls and triggers cues from OSC messages.

use std::collections::BTreeSet;
use std::net::SocketAddr;

use shadepad_engine::Engine;
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::project::{Edit, EditSource};
use shadepad_sketch::values::{self, Assignment};

use crate::command::Command;
use crate::command::live::{self, Choice, Target};
use crate::command::remote::Action;
use crate::controllers::inbox::Inbox;
use crate::controllers::osc::{Arguments, Listener};
use crate::events::EventSender;
use crate::theme;
use crate::widgets::{Badge, Notice};

/// After errors for this many names, further ones are not reported.
const MAX_ERRORS: usize = 32;
const MAX_ERROR_LENGTH: usize = 200;
/// The addresses that trigger cues, unless a control has the same name.
const CUE_NAMES: [&str; 4] = ["preset", "sketch", "next", "previous"];

pub(crate) struct Osc {
    listener: Option<Listener>,
    inbox: Inbox<String, Arguments>,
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
        let press = self.inbox.queue(self.events.waker());
        // A button sends 1 and then 0, perhaps within one frame, and the second must not replace the first.
        let deliver = move |name: String, arguments| {
            if CUE_NAMES.contains(&name.as_str()) { press(name, arguments) } else { post(name, arguments) }
        };
        self.listener = Some(Listener::start(address, deliver)?);
        Ok(())
    }

    pub(super) fn stop(&mut self) {
        self.listener = None;
        self.reported.clear();
    }

    pub(super) fn update(&mut self, engine: &mut Engine, notice: &mut Notice, commands: &mut Vec<Command>) {
        for (name, arguments) in self.inbox.take() {
            let is_control = engine.sketch.plan.as_ref().is_some_and(|plan| values::find(plan, &name).is_ok());
            let outcome = match arguments {
                _ if CUE_NAMES.contains(&name.as_str()) && !is_control => {
                    commands.extend(cue(&name, arguments).map(|target| Command::Live(live::Action::Cue(target))));
                    Ok(())
                }
                Arguments::Numbers(values) => {
                    engine.apply_from(Edit::SetValue(Assignment { name: name.clone(), values }), EditSource::Controller)
                }
                Arguments::Text(_) => Err(Error::new(format!("`{name}` takes no string"))),
            };
            if let Err(error) = outcome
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

/// `None` for the 0 that a button sends when it is released.
fn cue(name: &str, arguments: Arguments) -> Option<Target> {
    let choice = match arguments {
        Arguments::Text(text) => {
            Choice::Named(text.chars().filter(|it| !it.is_control()).take(MAX_ERROR_LENGTH).collect())
        }
        Arguments::Numbers(numbers) => Choice::Numbered(numbers.first().filter(|&&it| it >= 0.5)?.round() as usize),
    };
    Some(match name {
        "preset" => Target::Preset(choice),
        "sketch" => Target::Sketch(choice),
        _ => Target::Step { is_forwards: name == "next" },
    })
}
