//! A control's keyframe button, and its context menu for keyframes, modulation, its lock, its line and MIDI.

use egui::{Color32, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, vec2};
use shadepad_engine::Engine;
use shadepad_sketch::midi::{Kind, Knob, Mode};
use shadepad_sketch::plan::Control;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::track_name;
use shadepad_sketch::variation::can_vary;

use super::modulation;
use crate::command::remote::Learner;
use crate::command::timeline::Action;
use crate::command::{Command, editor, remote};
use crate::theme;
use crate::widgets::diamond;

/// The rest of a long array can be bound in the values file.
const MAX_KNOBS: usize = 64;
const KNOB_MODES: [(Mode, &str); 5] = [
    (Mode::Pickup, "Soft takeover"),
    (Mode::Jump, "Jump to the knob"),
    (Mode::Relative, "Encoder that sends 1 and 127"),
    (Mode::RelativeOffset, "Encoder that sends 65 and 63"),
    (Mode::RelativeSign, "Encoder that sends 1 and 65"),
];

/// Where a control's value comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueSource {
    Default,
    Tweaked,
    /// From the control's curve, between keyframes.
    Animated,
    AtKeyframe,
    /// The control has keyframes, but the user has set it to another value.
    Overridden,
}

impl ValueSource {
    /// `cursor` is the beat at which a keyframe would be added.
    pub(super) fn of(control: &Control, engine: &Engine, cursor: f64) -> Self {
        // The curves that cues give a control have no keyframes that could be removed.
        let (controls, is_keyed) = (engine.controls(), engine.project.data().timeline.has_keyframes(control));
        let count = if controls.timeline.may_animate(control) { control.default.len() } else { 0 };
        let tracks = Vec::from_iter((0..count).filter_map(|index| controls.timeline.track(control, index)));
        if tracks.is_empty() {
            if controls.values.tweaked(control).is_some() { Self::Tweaked } else { Self::Default }
        } else if controls.overridden.contains(&control.name) {
            Self::Overridden
        } else if is_keyed && tracks.iter().all(|track| track.keyframe_at(cursor).is_some()) {
            Self::AtKeyframe
        } else {
            Self::Animated
        }
    }

    pub(super) fn has_keyframes(self) -> bool {
        !matches!(self, Self::Default | Self::Tweaked)
    }

    pub(super) fn color(self) -> Color32 {
        match self {
            Self::Default => theme::TEXT,
            Self::Tweaked => theme::ACCENT,
            Self::Animated | Self::AtKeyframe => theme::timeline::CURVE,
            Self::Overridden => theme::WARNING,
        }
    }
}

pub(super) fn keyframe_button(ui: &mut Ui, control: &Control, source: ValueSource, commands: &mut Vec<Command>) {
    let (name, size) = (control.name.as_str(), vec2(12.0, theme::ROW_HEIGHT));
    if !control.is_in_frame && !source.has_keyframes() {
        ui.allocate_space(size);
        return;
    }
    let (label, action) = match source {
        ValueSource::AtKeyframe => (format!("Remove the keyframe of {name}"), Action::RemoveKeyframe(name.into())),
        _ => (format!("Add a keyframe to {name}"), Action::AddKeyframe(name.into())),
    };
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
    let color = match source.has_keyframes() {
        _ if response.hovered() || response.has_focus() => theme::BRIGHT,
        true => source.color(),
        false => theme::timeline::FAINT_TEXT,
    };
    let fill = if source == ValueSource::AtKeyframe { color } else { Color32::TRANSPARENT };
    ui.painter().add(diamond(rect.center(), 4.5, fill, Stroke::new(1.2, color)));
    let tip = match source {
        ValueSource::Default | ValueSource::Tweaked => "Add a keyframe at the playhead",
        ValueSource::Animated => "Animated by keyframes. Click to add one at the playhead.",
        ValueSource::AtKeyframe => "There is a keyframe at the playhead. Click to remove it.",
        ValueSource::Overridden => "This value overrides the keyframes. Click to make it a keyframe.",
    };
    if response.on_hover_text(tip).clicked() {
        commands.push(Command::Timeline(action));
    }
}

pub(super) fn menu(ui: &mut Ui, control: &Control, source: ValueSource, engine: &Engine, commands: &mut Vec<Command>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    modulation::menu(ui, control, engine, commands);
    let mut offer = |ui: &mut Ui, label: &str, command| {
        if ui.button(label).clicked() {
            commands.push(command);
        }
    };
    let name = || control.name.clone();
    if control.is_in_frame {
        offer(ui, "Add a keyframe at the playhead", Command::Timeline(Action::AddKeyframe(name())));
    }
    if source == ValueSource::Overridden {
        offer(ui, "Release the override", Command::Timeline(Action::Release(Some(name()))));
    }
    if engine.project.data().timeline.has_keyframes(control) {
        offer(ui, "Remove all keyframes", Command::Timeline(Action::RemoveAllKeyframes(name())));
    }
    ui.separator();
    let data = engine.project.data();
    if can_vary(control) {
        let is_locked = data.locked.contains(&control.name);
        offer(ui, if is_locked { "Unlock" } else { "Lock" }, Command::Edit(Edit::Lock(vec![name()], !is_locked)));
    }
    if let Some(place) = engine.sketch.plan.as_ref().and_then(|plan| plan.locate(control)) {
        offer(ui, "Go to its line", Command::Editor(editor::Action::Show(place)));
    }
    ui.separator();
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for track in (0..control.default.len().min(MAX_KNOBS)).map(|index| track_name(control, index)) {
            let bind = |knob| Command::Edit(Edit::BindKnob(track.clone(), knob));
            let Some(&knob) = data.midi.get(&track) else {
                offer(
                    ui,
                    &format!("MIDI learn {track}"),
                    Command::Remote(remote::Action::Learn(Some(Learner::Track(track)))),
                );
                continue;
            };
            offer(ui, &format!("Unlearn {track} ({knob})"), bind(None));
            if let (Kind::Control(_), Some((_, chosen))) =
                (knob.kind, KNOB_MODES.iter().find(|(mode, _)| *mode == knob.mode))
            {
                ui.menu_button(format!("Knob: {chosen}"), |ui| {
                    for (mode, label) in KNOB_MODES {
                        offer(ui, label, bind(Some(Knob { mode, ..knob })));
                    }
                });
            }
        }
    });
}
