//! Moves controls with the knobs that they have learnt.

use egui::{Align2, Area, Context, Id, Key, Order, Rect, RichText, vec2};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::error::Result;
use shadepad_sketch::midi::{Knob, Motion};
use shadepad_sketch::plan::Plan;

use super::Action;
use crate::command::Command;
use crate::controllers::inbox::Inbox;
use crate::controllers::midi::Controllers;
use crate::events::EventSender;
use crate::session::Tweaks;
use crate::theme;
use crate::widgets::{Badge, Notice, note};

pub(crate) struct Midi {
    /// While they are wanted. After a failure they are tried again only when learning begins.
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

    /// What a controller's thread calls.
    pub(crate) fn receiver(&self) -> impl Fn(Motion) + Clone + Send + use<> {
        let post = self.inbox.sender(self.events.waker());
        move |Motion { knob, position }| post(knob, position)
    }

    pub(super) fn learn(&mut self, track: Option<String>) {
        self.controllers.take_if(|controllers| controllers.is_err() && track.is_some());
        self.learning = track;
    }

    /// Says whether a value was set.
    pub(super) fn update(
        &mut self,
        plan: &Plan,
        tweaks: &mut Tweaks,
        controls: &mut Controls,
        notice: &mut Notice,
    ) -> bool {
        let mut has_set = false;
        for (knob, position) in self.inbox.take() {
            if let Some(track) = self.learning.take() {
                notice.info(format!("{track} follows {knob}"));
                tweaks.bind_knob(track, Some(knob));
            }
            has_set |= controls.apply_midi(plan, tweaks.knobs(), Motion { knob, position });
        }
        let is_hinted = plan.controls.iter().any(|control| control.hints.midi_control.is_some());
        if tweaks.knobs().is_empty() && self.learning.is_none() && !is_hinted {
            self.controllers = None;
        } else if self.controllers.is_none() {
            self.controllers = Some(Controllers::open(self.receiver()));
        }
        has_set
    }

    /// Whether any controller is connected, and which, or why not.
    fn report(&self) -> Option<(bool, String)> {
        Some(match self.controllers.as_ref()?.as_ref().map(Controllers::names) {
            Ok(names) if names.is_empty() => (false, "no controller is plugged in".into()),
            Ok(names) => (true, names.join(", ")),
            Err(error) => (false, error.message().into()),
        })
    }

    pub(super) fn badge(&self) -> Option<Badge> {
        let (is_connected, tip) = self.report()?;
        Some(Badge {
            text: "MIDI".into(),
            color: if is_connected { theme::GOOD } else { theme::DIM },
            tip,
            command: None,
        })
    }

    /// Says, over the picture, that it waits for a knob.
    pub(crate) fn show_learning(&self, context: &Context, image: Rect, commands: &mut Vec<Command>) {
        let Some(track) = &self.learning else { return };
        let area = Area::new(Id::unique("learning")).order(Order::Foreground).pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(image.center_bottom() - vec2(0.0, 16.0)).show(context, |ui| {
            theme::card(theme::ACCENT).show(ui, |ui| {
                ui.set_width(300.0);
                ui.label(RichText::new(format!("Move a knob or press a key for {track}")).color(theme::BRIGHT));
                ui.label(note(self.report().map(|(_, text)| text).unwrap_or_default()));
                if ui.button("Stop learning").clicked() || ui.input(|input| input.key_pressed(Key::Escape)) {
                    commands.push(Command::Remote(Action::Learn(None)));
                }
            });
        });
        // Nothing else would show a controller that has just been plugged in.
        context.request_repaint_after_secs(1.0);
    }
}
