//! Moves controls and triggers cues with the MIDI knobs that are bound to them, learns new bindings, and listens to the
//! MIDI clock.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use egui::{Align2, Area, Context, Id, Key, Order, Rect, RichText, vec2};
use shadepad_engine::Engine;
use shadepad_sketch::controls::Knobs;
use shadepad_sketch::error::Result;
use shadepad_sketch::midi::{ClockFollower, Kind, Knob, Message, Mode, Motion};
use shadepad_sketch::project::{Edit, EditSource};

use crate::command::Command;
use crate::command::live::{self, Choice, Target};
use crate::command::remote::{Action, Learner};
use crate::controllers::inbox::Inbox;
use crate::controllers::midi::Controllers;
use crate::events::EventSender;
use crate::theme;
use crate::widgets::{Badge, Notice, note};

pub(crate) struct Midi {
    pub follows_clock: bool,
    /// The keys that step back and on through a set, while one is open.
    pub step_knobs: [Option<Knob>; 2],
    /// The controllers are open only while a binding or the clock needs them. After a failure they are tried again only
    /// when learning begins.
    controllers: Option<Result<Controllers>>,
    inbox: Inbox<Knob, f64>,
    /// The controllers' threads feed it, as a frame would delay the ticks. Its times count from `opened`.
    clock: Arc<Mutex<ClockFollower>>,
    opened: Instant,
    knobs: Knobs,
    /// The keys and buttons that are down.
    pressed: HashSet<Knob>,
    /// What takes the next knob that moves.
    learning: Option<Learner>,
    events: EventSender,
}

impl Midi {
    pub(super) fn new(events: EventSender) -> Self {
        Self {
            follows_clock: false,
            step_knobs: [None; 2],
            controllers: None,
            inbox: Inbox::default(),
            clock: Arc::default(),
            opened: Instant::now(),
            knobs: Knobs::default(),
            pressed: HashSet::new(),
            learning: None,
            events,
        }
    }

    /// The function that a controller's thread calls for each message.
    pub(crate) fn receiver(&self) -> impl Fn(&[u8]) + Clone + Send + use<> {
        let (post, clock, opened) = (self.inbox.queue(self.events.waker()), Arc::clone(&self.clock), self.opened);
        move |bytes: &[u8]| match Message::parse(bytes) {
            Some(Message::Motion(Motion { knob, position })) => post(knob, position),
            Some(Message::Clock(message)) => {
                clock.lock().unwrap_or_else(PoisonError::into_inner).receive(message, opened.elapsed().as_secs_f64());
            }
            None => {}
        }
    }

    /// See [`ClockFollower::estimate`]. `None` unless the clock is being followed.
    pub(crate) fn clock(&self) -> Option<(f64, Option<f64>)> {
        let clock = self.follows_clock.then(|| self.clock.lock().unwrap_or_else(PoisonError::into_inner))?;
        clock.estimate(self.opened.elapsed().as_secs_f64())
    }

    pub(super) fn learn(&mut self, learner: Option<Learner>) {
        self.controllers.take_if(|controllers| controllers.is_err() && learner.is_some());
        self.learning = learner;
    }

    pub(super) fn update(
        &mut self,
        engine: &mut Engine,
        notice: &mut Notice,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        for (knob, position) in self.inbox.take() {
            let outcome = self.receive(Motion { knob, position }, engine, notice, commands);
            notice.report(outcome);
        }
        let (data, mut controls) =
            (engine.project.data(), engine.sketch.plan.iter().flat_map(|it| it.controls.values()));
        let is_bound = !data.midi.is_empty()
            || data.presets.values().any(|preset| preset.knob.is_some())
            || self.step_knobs != [None; 2]
            || controls.any(|control| control.hints.midi_control.is_some());
        if !is_bound && !self.follows_clock && self.learning.is_none() {
            self.controllers = None;
        } else if self.controllers.is_none() {
            self.controllers = Some(Controllers::open(self.receiver()));
        }
        Ok(())
    }

    fn receive(
        &mut self,
        motion: Motion,
        engine: &mut Engine,
        notice: &mut Notice,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        let knob = motion.knob;
        let is_press = match knob.kind {
            Kind::Note(_) => motion.position > 0.0,
            _ if motion.position > 0.5 => self.pressed.insert(knob),
            _ => {
                self.pressed.remove(&knob);
                false
            }
        };
        let learner = self.learning.take();
        if let Some(learner) = &learner {
            notice.info(format!("{learner} is bound to {knob}"));
        }
        match learner.clone() {
            Some(Learner::Track(track)) => {
                let mode = if matches!(knob.kind, Kind::Control(_)) { Mode::Pickup } else { Mode::Jump };
                engine.apply(Edit::BindKnob(track, Some(Knob { mode, ..knob })))?;
            }
            Some(Learner::Preset(name)) => engine.apply(Edit::BindPreset(name, Some(knob)))?,
            Some(Learner::Step { is_forwards }) => {
                commands.push(Command::Live(live::Action::BindStep { is_forwards, knob: Some(knob) }));
            }
            None if is_press => commands.extend(self.cues(knob, engine).map(|it| Command::Live(live::Action::Cue(it)))),
            None => {}
        }
        let Some(plan) = engine.sketch.plan.clone() else { return Ok(()) };
        for edit in self.knobs.edits((&plan, engine.controls()), &engine.project.data().midi, motion, learner.is_some())
        {
            engine.apply_from(edit, EditSource::Controller)?;
        }
        Ok(())
    }

    /// What a key that has been pressed is bound to.
    fn cues(&self, pressed: Knob, engine: &Engine) -> impl Iterator<Item = Target> {
        let is_it = move |knob: Option<Knob>| knob.is_some_and(|knob| knob.matches(pressed));
        let presets = engine.project.data().presets.iter().filter(move |(_, preset)| is_it(preset.knob));
        let steps = [false, true].into_iter().zip(self.step_knobs).filter(move |&(_, knob)| is_it(knob));
        let presets = presets.map(|(name, _)| Target::Preset(Choice::Named(name.clone())));
        presets.chain(steps.map(|(is_forwards, _)| Target::Step { is_forwards }))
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
        let Some(learner) = &self.learning else { return };
        let area = Area::new(Id::unique("learning")).order(Order::Foreground).pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(viewport_rect.center_bottom() - vec2(0.0, 16.0)).show(context, |ui| {
            theme::card(theme::ACCENT).show(ui, |ui| {
                ui.set_width(300.0);
                ui.label(RichText::new(format!("Move a knob or press a key for {learner}")).color(theme::BRIGHT));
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
