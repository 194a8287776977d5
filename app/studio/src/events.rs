//! How other threads reach the studio.

use std::sync::mpsc::{self, Receiver, Sender};

use shadepad_sketch::error::Error;

use super::command::Command;

pub(crate) enum Event {
    Command(Command),
    Failed(Error),
}

#[derive(Clone)]
pub(crate) struct EventSender {
    sender: Sender<Event>,
    context: egui::Context,
}

impl EventSender {
    pub(crate) fn new(context: &egui::Context) -> (Self, Receiver<Event>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, context: context.clone() }, receiver)
    }

    pub(crate) fn context(&self) -> &egui::Context {
        &self.context
    }

    /// A function that wakes the window, for a thread whose results the window polls for.
    pub(crate) fn waker(&self) -> impl Fn() + Clone + Send + Sync + use<> {
        let context = self.context.clone();
        move || context.request_repaint()
    }

    /// Sends an event and wakes the window. Once that has closed, events are dropped.
    pub(crate) fn post(&self, event: Event) {
        _ = self.sender.send(event);
        self.context.request_repaint();
    }
}
