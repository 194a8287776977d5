//! The tooltips, the table of values and the context menu that open over the code.

use egui::{Id, Modifiers, Order, Popup, PopupAnchor, RichText, Tooltip, Ui};

use super::code::Tunable;
use super::probe::Record;
use crate::command::Command;
use crate::command::editor::Action;
use crate::edit::{Keystroke, LiteralKind};
use crate::theme;

/// The seconds that the pointer must rest before a tooltip appears.
const TOOLTIP_DELAY: f32 = 0.35;

/// Whether the last thing that the user did was to move the pointer and stop.
pub(super) fn has_rested(ui: &Ui) -> bool {
    let (id, now) = (Id::unique("last key"), ui.input(|input| input.time));
    if ui.input(|input| !input.keys_down.is_empty() || input.is_scrolling()) {
        ui.data_mut(|data| data.insert_temp(id, now));
    }
    let since_key = ui.data(|data| data.get_temp::<f64>(id)).map_or(f32::INFINITY, |then| (now - then) as f32);
    let pointer = ui.input(|input| input.pointer.clone());
    let rested = pointer.time_since_last_movement();
    if rested < TOOLTIP_DELAY {
        ui.ctx().request_repaint_after_secs(TOOLTIP_DELAY - rested);
    }
    let is_busy = pointer.any_down() || pointer.time_since_last_click().min(since_key) <= rested;
    rested >= TOOLTIP_DELAY && !is_busy && !Popup::is_any_open(ui.ctx())
}

pub(super) fn tooltip(ui: &Ui, content: impl FnOnce(&mut Ui)) {
    if has_rested(ui) {
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), Id::unique("hover"), PopupAnchor::Pointer)
            .gap(14.0)
            .show(content);
    }
}

pub(super) fn explain_tuning(ui: &mut Ui, tunable: Tunable) {
    let key = ui.ctx().format_modifiers(Modifiers::COMMAND);
    ui.label(
        RichText::new(match tunable {
            Tunable::Number => {
                format!("{key}+drag to change it, with Shift for finer steps. Right-click to make it a control")
            }
            Tunable::Colour => format!("{key}+click to pick a colour"),
        })
        .color(theme::DIM),
    );
}

/// Returns whether the table stays open.
pub(super) fn show_table(ui: &Ui, line: usize, record: &Record) -> bool {
    let mut is_open = true;
    let window = egui::Window::new(format!("Values on line {}", line + 1)).id(Id::unique("values")).open(&mut is_open);
    let window = window.default_pos(ui.max_rect().right_top()).order(Order::Foreground);
    window.collapsible(false).resizable(false).show(ui.ctx(), |ui| record.show(ui, 12.0));
    is_open
}

/// `literals` are the kinds of literal that were clicked.
pub(super) fn context_menu(ui: &mut Ui, literals: impl Iterator<Item = LiteralKind>, commands: &mut Vec<Command>) {
    let always = [
        Action::ShowValue,
        Action::GoToDefinition,
        Action::FindReferences,
        Action::Rename,
        Action::PickColour,
        Action::Keystroke(Keystroke::ToggleComment),
        Action::Keystroke(Keystroke::Format),
    ];
    for action in literals.map(Action::MakeControl).chain(always) {
        let command = Command::Editor(action);
        if command.entry().is_some_and(|entry| ui.add(entry.item(ui.ctx())).clicked()) {
            commands.push(command);
        }
    }
}
