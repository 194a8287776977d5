//! The bar above the rows, with the tempo and the soundtrack, and the one below, with what is selected.

use egui::{Align, Button, DragValue, Label, Layout, RichText, ScrollArea, Ui};
use shadepad_sketch::timeline::{Easing, Key, Tempo, Timeline};

use super::scenes::{self, Span};
use super::{Action, Subject, TimelinePanel};
use crate::command::{Command, sound};
use crate::theme;
use crate::widgets::{Icon, choice, icon_button, lit_if, named, note};

const HINT: &str = "Double-click adds a key. Drag moves keys, or selects them. Ctrl+wheel zooms, Shift+wheel scrolls.";

impl TimelinePanel {
    pub(super) fn show_tools(&self, ui: &mut Ui, subject: &mut Subject, commands: &mut Vec<Command>) {
        let record = if self.recorder.is_armed { Icon::Recording } else { Icon::Record };
        Command::Timeline(Action::ToggleRecording).offer_as(record, ui, commands);
        lit_if(ui, self.layout.snaps, |ui| Command::Timeline(Action::ToggleSnap).offer_as(Icon::Magnet, ui, commands));
        ui.menu_button("Add a key", |ui| {
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                let controls = subject.plan.controls.iter().filter(|control| control.is_adjustable);
                let chosen = controls.filter(|control| ui.button(&control.name).clicked());
                commands.extend(chosen.map(|control| Command::Timeline(Action::Key(control.name.clone()))));
                if subject.plan.numbers().next().is_none() {
                    ui.label(note("Declare a uniform first."));
                }
            });
        });
        ui.add_space(theme::GAP);
        // A Rocket file's tempo takes the place of the sketch's.
        let mut played = subject.playback.player.input.controls.timeline.tempo;
        let is_own = subject.foreign.is_empty() || played == subject.timeline.tempo;
        ui.add_enabled_ui(is_own, |ui| tempo(ui, if is_own { &mut subject.timeline.tempo } else { &mut played }));
        length(ui, subject.timeline, subject.playback.player.length());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let views = [
                (Icon::Fit, "Show the whole timeline", Action::Fit),
                (Icon::Plus, "Show less time", Action::Zoom(2.0)),
                (Icon::Minus, "Show more time", Action::Zoom(0.5)),
            ];
            for (icon, label, action) in views {
                if ui.available_width() > theme::ROW_HEIGHT
                    && icon_button(ui, icon, label).on_hover_text(label).clicked()
                {
                    commands.push(Command::Timeline(action));
                }
            }
            if ui.available_width() > 3.0 * theme::ROW_HEIGHT {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| soundtrack(ui, subject, commands));
            }
        });
    }

    pub(super) fn show_selected(&mut self, ui: &mut Ui, timeline: &mut Timeline, commands: &mut Vec<Command>) {
        let first = self.selection.keys().map(|(name, key)| (name.clone(), *key)).next();
        match (self.span.clone(), first) {
            (Some(span), _) => self.span_fields(ui, span, timeline),
            (None, Some((name, key))) => self.key_fields(ui, &name, key, timeline, commands),
            (None, None) => {
                ui.add(Label::new(note(HINT)).truncate());
                return;
            }
        }
        let label = "Delete what is selected";
        if icon_button(ui, Icon::Delete, label).on_hover_text(label).clicked() {
            commands.push(Command::Timeline(Action::Delete));
        }
    }

    /// Several keys move with the earliest, and all take a value that is typed.
    fn key_fields(
        &mut self,
        ui: &mut Ui,
        name: &str,
        first: Key,
        timeline: &mut Timeline,
        commands: &mut Vec<Command>,
    ) {
        let count = self.selection.keys().count();
        ui.label(RichText::new(if count == 1 { name.into() } else { format!("{count} keys") }).color(theme::BRIGHT));
        let start = self.selection.first_beat().unwrap_or_default();
        if let Some(beat) = field(ui, "Beat", start, 0.02) {
            self.selection.replace(self.selection.shifted(beat - start), &mut timeline.tracks);
        }
        if let Some(value) = field(ui, "Value", first.value, (first.value.abs() / 200.0).max(0.002)) {
            self.selection.replace(self.selection.map(|_, key| Some(Key { value, ..key })), &mut timeline.tracks);
        }
        ui.add_space(theme::GAP);
        ui.spacing_mut().item_spacing.x = 2.0;
        for (easing, label) in Easing::ALL.into_iter().zip(["Step", "Linear", "Smooth", "Ramp"]) {
            let is_chosen = self.selection.keys().all(|(_, key)| key.easing == easing);
            if choice(ui, label, is_chosen).on_hover_text("The way to the next key").clicked() {
                commands.push(Command::Timeline(Action::Ease(easing)));
            }
        }
        ui.add_space(theme::GAP);
    }

    fn span_fields(&mut self, ui: &mut Ui, span: Span, timeline: &mut Timeline) {
        ui.label(RichText::new(&span.pass).color(theme::BRIGHT));
        let mut beats = span.beats;
        for (beat, label) in beats.iter_mut().zip(["From beat", "Up to beat"]) {
            *beat = field(ui, label, *beat, 0.02).unwrap_or(*beat);
        }
        if beats != span.beats && beats[0] < beats[1] {
            scenes::remove(timeline, &span);
            self.span = Some(scenes::add(timeline, Span { beats, ..span }));
        }
    }
}

/// Gives the new number, if it was changed to one that the shader can hold.
fn field(ui: &mut Ui, label: &str, mut number: f64, speed: f64) -> Option<f64> {
    let label = ui.label(RichText::new(label).color(theme::DIM));
    let field = DragValue::new(&mut number).speed(speed).custom_formatter(|number, _| (number as f32).to_string());
    let response = ui.add(field.update_while_editing(false).min_size(egui::vec2(64.0, theme::ROW_HEIGHT)));
    (response.labelled_by(label.id).changed() && (number as f32).is_finite()).then_some(number)
}

fn tempo(ui: &mut Ui, tempo: &mut Tempo) {
    let mut bpm = tempo.bpm;
    let field = DragValue::new(&mut bpm).range(1.0..=999.0).speed(0.1).max_decimals(3).suffix(" bpm");
    if named(ui.add(field.clamp_existing_to_range(false).update_while_editing(false)), "Tempo").changed() && bpm > 0.0 {
        tempo.bpm = bpm;
    }
    let rows = DragValue::new(&mut tempo.rows_per_beat).range(1..=96).speed(0.05).suffix(" rows");
    named(ui.add(rows.clamp_existing_to_range(false).update_while_editing(false)), "Rows to a beat");
}

/// It shows `actual` until it is set.
fn length(ui: &mut Ui, timeline: &mut Timeline, actual: Option<f64>) {
    let mut seconds = timeline.length.or(actual).unwrap_or(0.0);
    let text = |seconds: f64, _| if seconds > 0.0 { format!("{seconds:.2} s") } else { "no end".into() };
    let number = |text: &str| text.trim().trim_end_matches('s').trim().parse().ok().filter(|it: &f64| it.is_finite());
    let field = DragValue::new(&mut seconds).speed(0.1).custom_formatter(text).custom_parser(number);
    if named(ui.add(field.update_while_editing(false)), "Length").changed() {
        timeline.length = Some(seconds).filter(|&seconds| seconds > 0.0);
    }
    let label = "End with the soundtrack or the last key";
    if timeline.length.is_some() && icon_button(ui, Icon::Reset, label).on_hover_text(label).clicked() {
        timeline.length = None;
    }
}

fn soundtrack(ui: &mut Ui, subject: &Subject, commands: &mut Vec<Command>) {
    let file = subject.plan.soundtrack.as_ref().and_then(|file| file.file_name());
    let usual = if subject.playback.player.soundtrack().is_some() { "Sound shader" } else { "Add a soundtrack…" };
    let button = Button::new(file.map_or(usual.into(), |name| name.to_string_lossy())).truncate();
    let room = egui::vec2(ui.available_width() - theme::ROW_HEIGHT - theme::GAP, theme::ROW_HEIGHT);
    if ui
        .allocate_ui(room, |ui| ui.add(button))
        .inner
        .on_hover_text("Choose a soundtrack, or drop one on the window")
        .clicked()
    {
        commands.push(Command::Sound(sound::Action::ChooseSoundtrack));
    }
    if file.is_some() {
        Command::Sound(sound::Action::UseSoundtrack(None)).offer_as(Icon::Delete, ui, commands);
    }
}
