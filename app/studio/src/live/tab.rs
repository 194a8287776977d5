//! The inspector's Live tab.

use egui::{Button, ComboBox, DragValue, Response, RichText, ScrollArea, Sense, Stroke, Ui, vec2};
use shadepad_engine::Engine;
use shadepad_sketch::files;
use shadepad_sketch::midi::Knob;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::Tempo;

use super::Live;
use super::cues::{Change, Start, Timing};
use crate::command::live::{Action, Choice, Target};
use crate::command::remote::{self, Learner};
use crate::command::{Command, Status};
use crate::devices::Devices;
use crate::remote::Remote;
use crate::theme;
use crate::widgets::{choice, choices, named, note, row};

const AUTOMATIC_MONITOR: &str = "The other monitor";
const SET_HEIGHT: f32 = 150.0;

impl Live {
    pub(crate) fn show_tab(
        &mut self,
        ui: &mut Ui,
        engine: &Engine,
        (remote, devices): (&Remote, &mut Devices),
        commands: &mut Vec<Command>,
    ) {
        let mut tab = Tab { live: self, engine, remote, commands };
        section(ui, "Output", |ui| tab.show_output(ui));
        section(ui, "Tempo", |ui| tab.show_tempo(ui));
        section(ui, "Cues", |ui| tab.show_cues(ui));
        section(ui, "Set", |ui| tab.show_set(ui));
        section(ui, "Audio input", |ui| devices.audio_input.show(ui, commands));
    }
}

fn section(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    ui.label(theme::section(title));
    content(ui);
    ui.add_space(10.0);
}

struct Tab<'a> {
    live: &'a mut Live,
    engine: &'a Engine,
    remote: &'a Remote,
    commands: &'a mut Vec<Command>,
}

impl Tab<'_> {
    /// A button that shows whether its action is on, and has its shortcut as a tooltip.
    fn button(&mut self, ui: &mut Ui, label: &str, action: Action) -> Response {
        let (status, command) = (self.live.status(&action, self.engine, self.remote), Command::Live(action));
        let mut response =
            ui.add_enabled(status != Status::Disabled, Button::new(label).selected(status == Status::Checked));
        if let Some((entry, keys)) = command.entry().and_then(|entry| Some((entry, entry.shortcut_text(ui.ctx())?))) {
            response = response.on_hover_text(format!("{} ({keys})", entry.label));
        }
        if response.clicked() {
            self.commands.push(command);
        }
        response
    }

    fn show_output(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            self.button(ui, "Window", Action::ToggleOutput);
            self.button(ui, "Full screen", Action::ToggleFullScreen);
            self.button(ui, "Show code", Action::ToggleCode);
        });
        let Live { options, output, .. } = &mut *self.live;
        if output.monitors.len() > 1 || options.monitor.is_some() {
            row(ui, "Monitor", |ui, label| {
                let menu = ComboBox::from_id_salt("monitor")
                    .selected_text(options.monitor.as_deref().unwrap_or(AUTOMATIC_MONITOR));
                let shown = menu.width(ui.available_width()).truncate().show_ui(ui, |ui| {
                    ui.selectable_value(&mut options.monitor, None, AUTOMATIC_MONITOR);
                    for name in &output.monitors {
                        ui.selectable_value(&mut options.monitor, Some(name.clone()), name);
                    }
                });
                shown.response.labelled_by(label.id);
            });
        }
        ui.horizontal(|ui| {
            self.button(ui, "Blackout", Action::ToggleBlackout);
            self.button(ui, "Freeze", Action::ToggleFreeze);
            self.button(ui, "Hold", Action::ToggleHold);
        });
        if self.live.mixer.is_held() {
            ui.label(note("The output keeps its build until you end the hold."));
        }
    }

    fn show_tempo(&mut self, ui: &mut Ui) {
        let (tempo, playback) = (self.engine.controls().timeline.tempo, &self.engine.playback);
        ui.horizontal(|ui| {
            ui.label(RichText::new(format!("{:.1} bpm", tempo.bpm)).monospace().color(theme::BRIGHT));
            self.button(ui, "Tap", Action::Tap);
            for (label, seconds) in [("‹", -Action::NUDGE), ("›", Action::NUDGE)] {
                self.button(ui, label, Action::Nudge(seconds));
            }
            let beat = tempo.beat(playback.player.input.clock.time);
            beat_lights(ui, beat);
            if playback.transport.is_running() {
                ui.ctx().request_repaint_after_secs(tempo.duration_of(beat.floor() + 1.0 - beat).min(60.0) as f32);
            }
        });
        ui.horizontal(|ui| {
            self.button(ui, "MIDI clock", Action::ToggleMidiClock);
            if self.remote.midi.follows_clock && self.remote.midi.clock().is_none() {
                ui.label(note("No clock is running"));
            } else if self.engine.live_tempo().is_some() {
                self.button(ui, "Use the sketch's", Action::DropLiveTempo);
            } else if playback.player.soundtrack().is_some() {
                self.button(ui, "From the soundtrack", Action::FindTempo);
            }
        });
    }

    fn show_cues(&mut self, ui: &mut Ui) {
        let timing = &mut self.live.options.cues;
        row(ui, "Start", |ui, _| {
            choices(ui, &mut timing.start, [(Start::Now, "Now"), (Start::Beat, "Beat"), (Start::Bar, "Bar")])
        });
        row(ui, "Fade", |ui, label| {
            let field = DragValue::new(&mut timing.fade).range(0.0..=Timing::LONGEST_FADE).speed(0.02).max_decimals(2);
            ui.add(field.suffix(" s")).labelled_by(label.id);
        });
        let data = self.engine.project.data();
        if data.presets.is_empty() {
            ui.label(note("Save presets in the Controls tab, and they appear here."));
        }
        ui.horizontal_wrapped(|ui| {
            for (number, (name, preset)) in (1..).zip(&data.presets) {
                let is_active = self.engine.shown_look().matches_preset(preset);
                let response =
                    self.cue_button(ui, &format!("{number}  {name}"), is_active, &Change::Preset(name.clone()));
                if response.clicked() {
                    self.commands.push(Command::Live(Action::Cue(Target::Preset(Choice::Named(name.clone())))));
                }
                let unbind = Command::Edit(Edit::BindPreset(name.clone(), None));
                self.midi_menu(&response, preset.knob, Learner::Preset(name.clone()), unbind);
            }
        });
        if self.engine.shown_look().overrides_cues() {
            ui.label(note("Recorded cues are paused until you release all overrides."));
        }
    }

    /// A cue that waits for its beat has an outline.
    fn cue_button(&self, ui: &mut Ui, label: &str, is_active: bool, change: &Change) -> Response {
        let response = choice(ui, label, is_active);
        if self.live.cues.waiting() == Some(change) {
            ui.painter().rect_stroke(
                response.rect,
                theme::RADIUS,
                Stroke::new(1.5, theme::ACCENT),
                egui::StrokeKind::Inside,
            );
        }
        response
    }

    fn midi_menu(&mut self, button: &Response, knob: Option<Knob>, learner: Learner, unbind: Command) {
        button.context_menu(|ui| {
            let (label, command) = match knob {
                Some(knob) => (format!("Unlearn {knob}"), unbind),
                None => (format!("MIDI learn {learner}"), Command::Remote(remote::Action::Learn(Some(learner)))),
            };
            if ui.button(label).clicked() {
                self.commands.push(command);
            }
        });
    }

    fn show_set(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let options = &self.live.options;
            for (label, is_forwards, knob) in
                [("Previous", false, options.previous_key), ("Next", true, options.next_key)]
            {
                let button = self.button(ui, label, Action::Cue(Target::Step { is_forwards }));
                let unbind = Command::Live(Action::BindStep { is_forwards, knob: None });
                self.midi_menu(&button, knob, Learner::Step { is_forwards }, unbind);
            }
            named(self.button(ui, "Folder…", Action::ChooseSet), "Choose a set");
        });
        let Some(set) = &self.live.set else {
            ui.label(note("Steps through the sketches beside this one."));
            return;
        };
        let next = &set.entries[set.step(set.current(), true)].name;
        ui.label(match self.engine.sketch.has_built_ahead() {
            Some(true) => note(format!("In {}, {next} is ready.", files::stem(&set.folder))),
            Some(false) => note(format!("{next} has errors.")).color(theme::ERROR),
            None => note(format!("Building {next}…")),
        });
        let mut clicked = None;
        ScrollArea::vertical().max_height(SET_HEIGHT).auto_shrink([false, true]).show_rows(
            ui,
            theme::ROW_HEIGHT,
            set.entries.len(),
            |ui, rows| {
                for index in rows {
                    let (entry, is_open) = (&set.entries[index], set.current() == Some(index));
                    if self.cue_button(ui, &entry.name, is_open, &Change::Sketch(entry.path.clone())).clicked() {
                        clicked = Some(Command::Live(Action::Cue(Target::Sketch(Choice::Numbered(index + 1)))));
                    }
                }
            },
        );
        self.commands.extend(clicked);
    }
}

fn beat_lights(ui: &mut Ui, beat: f64) {
    const SPACING: f32 = 12.0;
    let (rect, _) =
        ui.allocate_exact_size(vec2(SPACING * Tempo::BEATS_PER_BAR as f32, theme::ROW_HEIGHT), Sense::hover());
    for index in 0..Tempo::BEATS_PER_BAR as u8 {
        let color = if beat.rem_euclid(Tempo::BEATS_PER_BAR) as u8 == index { theme::ACCENT } else { theme::LINE };
        ui.painter().circle_filled(rect.left_center() + vec2(SPACING * (f32::from(index) + 0.5), 0.0), 4.0, color);
    }
}
