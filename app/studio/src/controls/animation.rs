//! What a control has to do with the timeline and with MIDI: its key button, and its context menu.

use egui::{Color32, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, vec2};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::midi::Bindings;
use shadepad_sketch::plan::Control;
use shadepad_sketch::timeline::track_name;

use crate::command::timeline::Action;
use crate::command::{Command, remote};
use crate::theme;
use crate::widgets::diamond;

/// The rest of a long array can be bound in the values file.
const MOST_KNOBS: usize = 64;

/// Where a parameter's value comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Default,
    Tweaked,
    /// From its curve, between keys.
    Keyed,
    AtKey,
    /// It has keys, but has been taken in hand.
    Seized,
}

impl Standing {
    /// `cursor` is the beat at which a key would be put.
    pub(super) fn of(control: &Control, controls: &Controls, cursor: f64) -> Self {
        let count = if controls.timeline.may_move(control) { control.default.len() } else { 0 };
        let tracks = Vec::from_iter((0..count).filter_map(|index| controls.timeline.track(control, index)));
        match tracks.is_empty() {
            true if controls.values.tweaked(control).is_some() => Self::Tweaked,
            true => Self::Default,
            false if controls.overridden.contains(&control.name) => Self::Seized,
            false if tracks.iter().all(|track| track.key(cursor).is_some()) => Self::AtKey,
            false => Self::Keyed,
        }
    }

    pub(super) fn has_keys(self) -> bool {
        !matches!(self, Self::Default | Self::Tweaked)
    }

    pub(super) fn color(self) -> Color32 {
        match self {
            Self::Default => theme::TEXT,
            Self::Tweaked => theme::ACCENT,
            Self::Keyed | Self::AtKey => theme::timeline::CURVE,
            Self::Seized => theme::WARNING,
        }
    }
}

pub(super) fn key_button(ui: &mut Ui, name: &str, standing: Standing, commands: &mut Vec<Command>) {
    let (label, action) = match standing {
        Standing::AtKey => (format!("Remove the key of {name}"), Action::Unkey(name.into())),
        _ => (format!("Key {name}"), Action::Key(name.into())),
    };
    let (rect, response) = ui.allocate_exact_size(vec2(12.0, theme::ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
    let color = match standing.has_keys() {
        _ if response.hovered() || response.has_focus() => theme::BRIGHT,
        true => standing.color(),
        false => theme::timeline::FAINT_TEXT,
    };
    let fill = if standing == Standing::AtKey { color } else { Color32::TRANSPARENT };
    ui.painter().add(diamond(rect.center(), 4.5, fill, Stroke::new(1.2, color)));
    let tip = match standing {
        Standing::Default | Standing::Tweaked => "Add a key at the playhead",
        Standing::Keyed => "It follows its keys. Click to add one at the playhead.",
        Standing::AtKey => "It has a key at the playhead. Click to remove that.",
        Standing::Seized => "It is in hand, and does not follow its keys. Click to make this value a key.",
    };
    if response.on_hover_text(tip).clicked() {
        commands.push(Command::Timeline(action));
    }
}

pub(super) fn menu(ui: &mut Ui, control: &Control, standing: Standing, knobs: &Bindings, commands: &mut Vec<Command>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let mut offer = |ui: &mut Ui, label: &str, command| commands.extend(ui.button(label).clicked().then_some(command));
    let name = || control.name.clone();
    offer(ui, "Add a key at the playhead", Command::Timeline(Action::Key(name())));
    if standing == Standing::Seized {
        offer(ui, "Follow the keys again", Command::Timeline(Action::Release(Some(name()))));
    }
    if standing.has_keys() {
        offer(ui, "Remove all its keys", Command::Timeline(Action::Clear(name())));
    }
    ui.separator();
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for track in (0..control.default.len().min(MOST_KNOBS)).map(|index| track_name(control, index)) {
            let (label, action) = match knobs.get(&track) {
                Some(knob) => (format!("Unlearn {track} ({knob})"), remote::Action::Unlearn(track)),
                None => (format!("MIDI learn {track}"), remote::Action::Learn(Some(track))),
            };
            offer(ui, &label, Command::Remote(action));
        }
    });
}
