//! Widgets that send a command when they are clicked.

use egui::{Button, Color32, Context, RichText, Ui};

use super::{Icon, icon_button};
use crate::command::{ADD_PASS_MENU, Command, ENTRIES, Entry};

impl Command {
    /// Shows the command as a button, if a menu lists it.
    pub(crate) fn button(self, ui: &mut Ui, commands: &mut Vec<Self>) {
        if self.entry().is_some_and(|entry| ui.add(Button::new(&entry.label)).clicked()) {
            commands.push(self);
        }
    }

    /// Shows the command as an icon, with its name and shortcut as the tooltip.
    pub(crate) fn icon_button(self, icon: Icon, ui: &mut Ui, commands: &mut Vec<Self>) {
        let Some(entry) = self.entry() else { return };
        let keys = entry.shortcut_text(ui.ctx()).map(|keys| format!(" ({keys})")).unwrap_or_default();
        if icon_button(ui, icon, &entry.label).on_hover_text(format!("{}{keys}", entry.label)).clicked() {
            commands.push(self);
        }
    }
}

/// The menu of the "+" buttons, which has the passes and files that can be added.
pub(crate) fn add_pass_menu(ui: &mut Ui, commands: &mut Vec<Command>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, entry) in ENTRIES.iter().filter(|entry| entry.menu == ADD_PASS_MENU).enumerate() {
        if entry.begins_group && index > 0 {
            ui.separator();
        }
        if ui.add(entry.item(ui.ctx())).clicked() {
            commands.push(entry.command.clone());
        }
    }
}

impl Entry {
    /// The entry as a line of a menu, with its shortcut.
    pub(crate) fn item(&self, context: &Context) -> Button<'_> {
        self.item_labelled(context, RichText::new(&self.label))
    }

    pub(crate) fn item_labelled(&self, context: &Context, label: RichText) -> Button<'_> {
        let button = Button::new(label);
        if let Some(keys) = self.shortcut_text(context) { button.shortcut_text(keys) } else { button }
    }
}

/// A sign in the title bar that something is open or connected.
pub(crate) struct Badge {
    pub text: String,
    pub color: Color32,
    pub tip: String,
    /// The command that a click sends.
    pub command: Option<Command>,
}

impl Badge {
    pub(crate) fn show(self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let button =
            Button::new(RichText::new(self.text).small().color(self.color)).fill(self.color.gamma_multiply(0.14));
        if ui.add(button).on_hover_text(self.tip).clicked() {
            commands.extend(self.command);
        }
        ui.add_space(2.0);
    }
}
