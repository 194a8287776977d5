//! Orders builds from the reloader's thread, and keeps those that arrive until they may play.

use shadepad_engine::build::{Build, Preflight, Reloader};
use shadepad_engine::player::State;
use shadepad_engine::render::{Gpu, Graph};
use shadepad_sketch::dialect::Request;
use shadepad_sketch::error::Result;

use crate::events::{BuildResult, Event, EventSender};

pub(super) struct Builds {
    reloader: Reloader<Request>,
    preflight: Preflight,
    events: EventSender,
    hold: Hold,
    /// The latest, while the playback is not ready for it.
    waiting: Option<Box<BuildResult>>,
}

/// After the device is lost, the code that may have caused that does not run unasked.
#[derive(Default)]
enum Hold {
    #[default]
    None,
    /// The next build is of that code.
    Awaited,
    Withheld(Box<BuildResult>),
}

impl Builds {
    pub(super) fn new(gpu: Gpu, request: &Request, events: &EventSender) -> Result<Self> {
        let preflight = Preflight::default();
        let reloader = reloader(gpu, request, &preflight, events)?;
        Ok(Self { reloader, preflight, events: events.clone(), hold: Hold::None, waiting: None })
    }

    pub(super) fn order(&self, request: &Request) {
        self.reloader.open(request.clone());
    }

    /// Makes way for another sketch.
    pub(super) fn clear(&mut self) {
        self.preflight.follow(None);
        (self.hold, self.waiting) = (Hold::None, None);
    }

    /// After the device is lost.
    pub(super) fn move_to(&mut self, gpu: Gpu, request: &Request) -> Result<()> {
        self.clear();
        self.hold = Hold::Awaited;
        self.reloader = reloader(gpu, request, &self.preflight, &self.events)?;
        Ok(())
    }

    /// New loops are tried in this state before they play.
    pub(super) fn try_in(&self, state: Option<&State>) {
        self.preflight.follow(state.filter(|_| !matches!(self.hold, Hold::Awaited)));
    }

    /// Gives back a build that was waiting if this one has failed, as the last good one is to play on.
    pub(super) fn arrive(&mut self, result: Box<BuildResult>) -> Option<Box<BuildResult>> {
        let has_failed = result.build.graph.is_none();
        self.waiting.replace(result).filter(|_| has_failed)
    }

    pub(super) fn take_unless(&mut self, is_delayed: impl Fn(&Graph) -> bool) -> Option<Box<BuildResult>> {
        self.waiting.take_if(|result| !result.build.graph.as_ref().is_some_and(is_delayed))
    }

    pub(super) fn is_held(&self) -> bool {
        !matches!(self.hold, Hold::None)
    }

    /// Whether it is of the code that ran when the device was lost.
    pub(super) fn suspects(&self, build: &Build) -> bool {
        match &self.hold {
            Hold::None => false,
            Hold::Awaited => true,
            Hold::Withheld(withheld) => withheld.build.texts == build.texts,
        }
    }

    pub(super) fn withhold(&mut self, result: Box<BuildResult>) {
        self.hold = Hold::Withheld(result);
    }

    #[cfg(test)]
    pub(super) fn has_withheld(&self) -> bool {
        matches!(self.hold, Hold::Withheld(_))
    }

    /// Ends the hold, and gives the build that it has kept back.
    pub(super) fn release(&mut self) -> Option<Box<BuildResult>> {
        if let Hold::Withheld(result) = std::mem::take(&mut self.hold) { Some(result) } else { None }
    }
}

fn reloader(gpu: Gpu, request: &Request, preflight: &Preflight, events: &EventSender) -> Result<Reloader<Request>> {
    let (device, events) = (gpu.clone(), events.clone());
    let deliver =
        move |request, build| events.post(Event::Built(Box::new(BuildResult { request, build, gpu: device.clone() })));
    Reloader::building(gpu, request.clone(), preflight.clone(), deliver)
}
