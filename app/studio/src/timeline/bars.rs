//! The toolbar above the rows, with the tempo and the soundtrack, and the footer with the fields of the selection.

use egui::{Align, Button, ComboBox, DragValue, Label, Layout, RichText, ScrollArea, Ui};
use shadepad_sketch::model::StepRate;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::{Cue, Easing, Keyframe, Tempo, Timeline, Tracks};

use super::cues::CueEditor;
use super::keyframes::KeyframeEditor;
use super::model::TimelineModel;
use super::scenes::SpanEditor;
use super::take::TakeEditor;
use crate::command::timeline::Action;
use crate::command::{Command, devices};
use crate::theme;
use crate::widgets::{Icon, choice, highlight_if, icon_button, named, note};

const HINT: &str = "Double-click adds a keyframe. Drag moves or selects. Ctrl+wheel zooms, Shift+wheel scrolls.";
/// With less room in the footer, in points, the easings that stop at a keyframe go into a menu.
const ROOM_FOR_EASES: f32 = 290.0;

pub(super) fn show_toolbar(ui: &mut Ui, model: &TimelineModel, snaps: bool, commands: &mut Vec<Command>) {
    let record = if model.is_recording { Icon::Recording } else { Icon::Record };
    Command::Timeline(Action::ToggleRecording).icon_button(record, ui, commands);
    highlight_if(ui, snaps, |ui| Command::Timeline(Action::ToggleSnap).icon_button(Icon::Magnet, ui, commands));
    ui.menu_button("Add a keyframe", |ui| {
        ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for control in model.plan.controls.values().filter(|control| control.is_adjustable) {
                if ui.button(&control.name).clicked() {
                    commands.push(Command::Timeline(Action::AddKeyframe(control.name.clone())));
                }
            }
            if model.plan.numbers().next().is_none() {
                ui.label(note("Declare a uniform first."));
            }
        });
    });
    ui.add_space(theme::GAP);
    // A Rocket file's tempo or a live one takes the place of the project's, and cannot be changed here.
    let played = model.controls().timeline.tempo;
    let is_own = played == model.timeline.tempo;
    let tempo = if is_own { model.timeline.tempo } else { played };
    ui.add_enabled_ui(is_own, |ui| show_tempo(ui, tempo, commands));
    show_length(ui, model.timeline.length, model.playback.player.length().to_export(), commands);
    if model.overrides_cues && ui.button("Resume the cues").on_hover_text("Releases all overrides").clicked() {
        commands.push(Command::Timeline(Action::Release(None)));
    }
    if model.plan.simulation.is_some() {
        show_step_rate(ui, model, commands);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let views = [
            (Icon::Fit, "Show the whole timeline", Action::Fit),
            (Icon::Plus, "Show less time", Action::Zoom(2.0)),
            (Icon::Minus, "Show more time", Action::Zoom(0.5)),
        ];
        for (icon, label, action) in views {
            if ui.available_width() > theme::ROW_HEIGHT && icon_button(ui, icon, label).on_hover_text(label).clicked() {
                commands.push(Command::Timeline(action));
            }
        }
        if ui.available_width() > 3.0 * theme::ROW_HEIGHT {
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| show_soundtrack(ui, model, commands));
        }
    });
}

pub(super) fn show_footer(
    ui: &mut Ui,
    (keyframes, spans, take, cues): (&mut KeyframeEditor, &mut SpanEditor, &mut TakeEditor, &mut CueEditor),
    model @ TimelineModel { timeline, .. }: &TimelineModel,
    commands: &mut Vec<Command>,
) {
    if let Some(old) = take.selected_clip(&timeline.take).map(|clip| clip.span().map(|time| (time * 1e3).round() / 1e3))
    {
        ui.label(RichText::new("Clip").color(theme::BRIGHT));
        let [from, to] = [("From second", old[0].max(0.0)), ("Up to second", old[1])]
            .map(|(label, time)| field(ui, label, time, 0.02));
        if from.is_some_and(|from| from < old[1]) || to.is_some_and(|to| to > old[0]) {
            commands.extend(
                take.trim_to(&timeline.take, [from.unwrap_or(f64::MIN), to.unwrap_or(f64::MAX)]).map(Command::Edit),
            );
        }
    } else if !cues.selected.is_empty() {
        show_cue_fields(ui, cues, model, commands);
    } else if spans.selected.is_some() {
        show_span_fields(ui, spans, timeline, commands);
    } else if !keyframes.selection.is_empty() {
        show_keyframe_fields(ui, keyframes, &timeline.tracks, commands);
    } else {
        ui.add(Label::new(note(HINT)).truncate());
        return;
    }
    let label = "Delete what is selected";
    if icon_button(ui, Icon::Delete, label).on_hover_text(label).clicked() {
        commands.push(Command::Timeline(Action::Delete));
    }
}

/// Several cues move with the earliest, and all take a preset or a fade that is chosen.
fn show_cue_fields(ui: &mut Ui, editor: &mut CueEditor, model: &TimelineModel, commands: &mut Vec<Command>) {
    let cues = &model.timeline.cues;
    let selection @ [first, others @ ..] = &editor.selection(cues)[..] else { return };
    let title = if others.is_empty() { first.preset.clone() } else { format!("{} cues", selection.len()) };
    let menu = ComboBox::from_id_salt("preset").selected_text(title).show_ui(ui, |ui| {
        for name in model.data.presets.keys() {
            if ui.selectable_label(selection.iter().all(|cue| cue.preset == *name), name).clicked() {
                commands.push(Command::Edit(editor.change(cues, |cue| Cue { preset: name.clone(), ..cue })));
            }
        }
    });
    menu.response.accessible_name("The preset of the cue");
    commands.extend(field(ui, "Beat", first.beat, 0.02).map(|beat| Command::Timeline(Action::MoveCuesTo(beat))));
    if let Some(fade) = field(ui, "Fade in beats", first.fade, 0.02) {
        commands.push(Command::Edit(editor.change(cues, |cue| Cue { fade: fade.max(0.0), ..cue })));
    }
}

/// Several keyframes move with the earliest, and all take a value that is typed.
fn show_keyframe_fields(ui: &mut Ui, editor: &mut KeyframeEditor, tracks: &Tracks, commands: &mut Vec<Command>) {
    let Some((track, &first)) = editor.selection.keyframes().next() else { return };
    let count = editor.selection.keyframes().count();
    ui.label(RichText::new(if count == 1 { track.into() } else { format!("{count} keyframes") }).color(theme::BRIGHT));
    let start = editor.selection.first_beat().unwrap_or_default();
    if let Some(beat) = field(ui, "Beat", start, 0.02) {
        commands.push(Command::Edit(editor.move_selection(editor.selection.shifted(beat - start), tracks)));
    }
    if let Some(value) = field(ui, "Value", first.value, (first.value.abs() / 200.0).max(0.002)) {
        let changed = editor.selection.map(|_, keyframe| Some(Keyframe { value, ..keyframe }));
        commands.push(Command::Edit(editor.replace_selection(changed)));
    }
    ui.add_space(theme::GAP);
    ui.spacing_mut().item_spacing.x = 2.0;
    let mut offer = |ui: &mut Ui, easings: &[(Easing, &str)]| {
        for &(easing, label) in easings {
            let is_chosen = editor.selection.keyframes().all(|(_, keyframe)| keyframe.easing == easing);
            if choice(ui, label, is_chosen).on_hover_text("The interpolation to the next keyframe").clicked() {
                commands.push(Command::Timeline(Action::Ease(easing)));
            }
        }
    };
    offer(ui, &[(Easing::Step, "Step"), (Easing::Linear, "Linear"), (Easing::Spline, "Spline")]);
    let eases = [
        (Easing::Smooth, "Smooth"),
        (Easing::Ramp, "Ramp"),
        (Easing::EaseIn, "Ease in"),
        (Easing::EaseOut, "Ease out"),
    ];
    if ui.available_width() > ROOM_FOR_EASES {
        offer(ui, &eases);
    } else {
        ui.menu_button("More", |ui| offer(ui, &eases));
    }
    ui.add_space(theme::GAP);
}

fn show_span_fields(ui: &mut Ui, editor: &mut SpanEditor, timeline: &Timeline, commands: &mut Vec<Command>) {
    let Some((pass, old)) = editor.selected.clone() else { return };
    ui.label(RichText::new(&pass).color(theme::BRIGHT));
    let mut new = old;
    for (beat, label) in new.iter_mut().zip(["From beat", "Up to beat"]) {
        *beat = field(ui, label, *beat, 0.02).unwrap_or(*beat);
    }
    if new != old && new[0] < new[1] {
        commands.push(Command::Edit(editor.replace(&pass, Some(old), new, timeline)));
    }
}

/// Returns the new number, if it was changed to one that a shader can hold.
fn field(ui: &mut Ui, label: &str, mut number: f64, speed: f64) -> Option<f64> {
    let label = ui.label(RichText::new(label).color(theme::DIM));
    let field = DragValue::new(&mut number).speed(speed).custom_formatter(|number, _| (number as f32).to_string());
    let response = ui.add(field.update_while_editing(false).min_size(egui::vec2(64.0, theme::ROW_HEIGHT)));
    (response.labelled_by(label.id).changed() && (number as f32).is_finite()).then_some(number)
}

fn show_tempo(ui: &mut Ui, tempo: Tempo, commands: &mut Vec<Command>) {
    let mut new = tempo;
    let bpm = DragValue::new(&mut new.bpm).range(1.0..=999.0).speed(0.1).max_decimals(3).suffix(" bpm");
    let bpm = named(ui.add(bpm.clamp_existing_to_range(false).update_while_editing(false)), "Tempo");
    let rows = DragValue::new(&mut new.rows_per_beat).range(1..=96).speed(0.05).suffix(" rows");
    let rows = named(ui.add(rows.clamp_existing_to_range(false).update_while_editing(false)), "Rows per beat");
    if (bpm.changed() || rows.changed()) && new.bpm > 0.0 {
        commands.push(Command::Edit(Edit::SetTempo(new)));
    }
}

/// Until a `length` is set, the field shows the `actual` one, dimmed. Entering that number sets it.
fn show_length(ui: &mut Ui, length: Option<f64>, actual: Option<f64>, commands: &mut Vec<Command>) {
    let mut seconds = length.or(actual).unwrap_or(0.0);
    let text = |seconds: f64, _| if seconds > 0.0 { format!("{seconds:.2} s") } else { "no end".into() };
    let number = |text: &str| text.trim().trim_end_matches('s').trim().parse().ok().filter(|it: &f64| it.is_finite());
    let field = DragValue::new(&mut seconds).speed(0.1).custom_formatter(text).custom_parser(number);
    let response = ui.scope(|ui| {
        ui.visuals_mut().override_text_color = length.is_none().then_some(theme::DIM);
        named(ui.add(field.update_while_editing(false)), "Length")
    });
    let is_entered = response.inner.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if response.inner.changed() || (is_entered && length.is_none()) {
        commands.push(Command::Edit(Edit::SetLength((seconds > 0.0).then_some(seconds))));
    }
    let label = "End with the soundtrack or the last keyframe";
    if length.is_some() && icon_button(ui, Icon::Reset, label).on_hover_text(label).clicked() {
        commands.push(Command::Edit(Edit::SetLength(None)));
    }
}

/// A rate of 0 stands for no limit.
fn show_step_rate(ui: &mut Ui, model: &TimelineModel, commands: &mut Vec<Command>) {
    let mut number = if let StepRate::PerSecond(rate) = model.timeline.step_rate(model.plan) { rate } else { 0.0 };
    let text = |rate: f64, _| if rate > 0.0 { format!("{} steps/s", rate as f32) } else { "unlimited steps".into() };
    let parse = |text: &str| text.split_whitespace().next()?.parse().ok().filter(|rate: &f64| rate.is_finite());
    let field = DragValue::new(&mut number).range(0.0..=*StepRate::RANGE.end()).speed(0.5);
    let response =
        named(ui.add(field.custom_formatter(text).custom_parser(parse).update_while_editing(false)), "Step rate");
    if response.on_hover_text("The simulation's speed. With 0 it takes a step for every frame").changed() {
        let rate = if StepRate::RANGE.contains(&number) { StepRate::PerSecond(number) } else { StepRate::Unlimited };
        commands.push(Command::Edit(Edit::SetStepRate((rate != model.plan.step_rate).then_some(rate))));
    }
}

fn show_soundtrack(ui: &mut Ui, model: &TimelineModel, commands: &mut Vec<Command>) {
    let file = model.plan.soundtrack.as_ref().and_then(|file| file.file_name());
    let fallback = if model.playback.player.soundtrack().is_some() { "Sound shader" } else { "Add a soundtrack…" };
    let button = Button::new(file.map_or(fallback.into(), |name| name.to_string_lossy())).truncate();
    let room = egui::vec2(ui.available_width() - theme::ROW_HEIGHT - theme::GAP, theme::ROW_HEIGHT);
    let response = ui.allocate_ui(room, |ui| ui.add(button)).inner;
    if response.on_hover_text("Choose a soundtrack, or drop one on the window").clicked() {
        commands.push(Command::Devices(devices::Action::ChooseSoundtrack));
    }
    if file.is_some() {
        Command::Devices(devices::Action::UseSoundtrack(None)).icon_button(Icon::Delete, ui, commands);
    }
}
