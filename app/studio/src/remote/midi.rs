//! Moves controls with the MIDI knobs that are bound to them, and learns new bindings.

use egui::{Align2, Area, Context, Id, Key, Order, Rect, RichText, vec2};
use shadepad_engine::Engine;
use shadepad_sketch::error::Result;
use shadepad_sketch::midi::{Knob, Motion};
use shadepad_sketch::project::{Edit, EditSource};

use crate::command::Command;
use crate::command::remote::Action;
use crate::controllers::inbox::Inbox;
use crate::controllers::midi::Controllers;
use crate::events::EventSender;
use crate::theme;
use crate::widgets::{Badge, Notice, note};

pub(crate) struct Midi {
    /// The controllers are open only while a binding needs them. After a failure they are tried again only when
    /// learning begins.
    controllers: Option<Result<Controllers>>,
    inbox: Inbox<Knob, f64>,
    /// The track whose number takes the next knob that moves.
    learning: Option<String>,
    events: EventSender,
}

impl Midi {
    pub(super) fn new(events: EventSender) -> Self {
        Self { controllers: None, inbox: Inbox::default(), learning: None, events }
    }

    /// The function that a controller's thread calls for each message.
    pub(crate) fn receiver(&self) -> impl Fn(Motion) + Clone + Send + use<> {
        let post = self.inbox.sender(self.events.waker());
        move |Motion { knob, position }| post(knob, position)
    }

    pub(super) fn learn(&mut self, track: Option<String>) {
        self.controllers.take_if(|controllers| controllers.is_err() && track.is_some());
        self.learning = track;
    }

    pub(super) fn update(&mut self, engine: &mut Engine, notice: &mut Notice) -> Result<()> {
        let Some(plan) = engine.sketch.plan.clone() else { return Ok(()) };
        for (knob, position) in self.inbox.take() {
            if let Some(track) = self.learning.take() {
                notice.info(format!("{track} is bound to {knob}"));
                engine.apply(Edit::BindKnob(track, Some(knob)))?;
            }
            for edit in engine.controls().midi_edits(&plan, &engine.project.data().midi, Motion { knob, position }) {
                engine.apply_from(edit, EditSource::Controller)?;
            }
        }
        let is_hinted = plan.controls.values().any(|control| control.hints.midi_control.is_some());
        if engine.project.data().midi.is_empty() && self.learning.is_none() && !is_hinted {
            self.controllers = None;
        } else if self.controllers.is_none() {
            self.controllers = Some(Controllers::open(self.receiver()));
        }
        Ok(())
    }

    /// Whether any controller is connected, and which, or why not.
    fn connection_status(&self) -> Option<(bool, String)> {
        Some(match self.controllers.as_ref()?.as_ref().map(Controllers::names) {
            Ok(names) if names.is_empty() => (false, "no controller is plugged in".into()),
            Ok(names) => (true, names.join(", ")),
            Err(error) => (false, error.message().into()),
        })
    }

    pub(super) fn badge(&self) -> Option<Badge> {
        let (is_connected, tip) = self.connection_status()?;
        Some(Badge {
            text: "MIDI".into(),
            color: if is_connected { theme::GOOD } else { theme::DIM },
            tip,
            command: None,
        })
    }

    /// Shows a card over the viewport while a knob is being learnt.
    pub(crate) fn show_learning(&self, context: &Context, viewport_rect: Rect, commands: &mut Vec<Command>) {
        let Some(track) = &self.learning else { return };
        let area = Area::new(Id::unique("learning")).order(Order::Foreground).pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(viewport_rect.center_bottom() - vec2(0.0, 16.0)).show(context, |ui| {
            theme::card(theme::ACCENT).show(ui, |ui| {
                ui.set_width(300.0);
                ui.label(RichText::new(format!("Move a knob or press a key for {track}")).color(theme::BRIGHT));
                ui.label(note(self.connection_status().map(|(_, text)| text).unwrap_or_default()));
                if ui.button("Stop learning").clicked() || ui.input(|input| input.key_pressed(Key::Escape)) {
                    commands.push(Command::Remote(Action::Learn(None)));
                }
            });
        });
        // Nothing else would show a controller that has just been plugged in.
        context.request_repaint_after_secs(1.0);
    }
}
