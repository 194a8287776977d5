//! The inspector's section for presets.

use egui::{Align, Button, ComboBox, Key, Layout, Role, Slider, TextEdit, Ui, WidgetInfo, vec2};
use shadepad_sketch::project::Edit;

use crate::command::Command;
use crate::theme::{self, GAP, ROW_HEIGHT};
use crate::widgets::{Icon, icon_button, slide};

/// What the user has typed and chosen in the section.
#[derive(Default)]
pub(super) struct Presets {
    new_name: String,
    ends: [String; 2],
    fraction: f64,
}

impl Presets {
    pub(super) fn show(&mut self, ui: &mut Ui, names: &[&String], commands: &mut Vec<Command>) {
        ui.add_space(10.0);
        ui.label(theme::section("Presets"));
        let mut edits = Vec::from_iter(row(ui, |ui| self.show_save_row(ui, names)));
        edits.extend(names.iter().filter_map(|name| row(ui, |ui| entry(ui, name))));
        if names.len() > 1 {
            ui.add_space(10.0);
            ui.label(theme::section("Blend"));
            edits.extend(self.show_blend(ui, names));
        }
        commands.extend(edits.into_iter().map(Command::Edit));
    }

    fn show_save_row(&mut self, ui: &mut Ui, names: &[&String]) -> Option<Edit> {
        let label = if names.iter().any(|name| *name == self.new_name.trim()) { "Replace" } else { "Save" };
        let is_clicked = ui.add_enabled(!self.new_name.trim().is_empty(), Button::new(label)).clicked();
        let field = ui.add_sized(ui.available_size(), TextEdit::singleline(&mut self.new_name).hint_text("Name"));
        field.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Name of the preset"));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let name = self.new_name.trim().to_owned();
        if !(is_clicked || is_entered) || name.is_empty() {
            return None;
        }
        self.new_name.clear();
        Some(Edit::SavePreset(name))
    }

    fn show_blend(&mut self, ui: &mut Ui, names: &[&String]) -> Option<Edit> {
        let width = ((ui.available_width() - GAP) / 2.0).floor();
        ui.horizontal_top(|ui| {
            for (index, end) in self.ends.iter_mut().enumerate() {
                if !names.contains(&&*end) {
                    end.clone_from(names[index]);
                }
                let menu = ComboBox::from_id_salt(("blend", index)).selected_text(end.as_str()).width(width).truncate();
                ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| {
                    menu.show_ui(ui, |ui| {
                        for &name in names {
                            ui.selectable_value(end, name.clone(), name);
                        }
                    })
                });
            }
        });
        ui.spacing_mut().slider_width = ui.available_width();
        let slider = slide(ui, Slider::new(&mut self.fraction, 0.0..=1.0).show_value(false));
        slider.widget_info(|| WidgetInfo::slider(true, self.fraction, "Blend between the presets"));
        slider.changed().then(|| Edit::BlendPresets { presets: self.ends.clone(), fraction: self.fraction })
    }
}

/// The row is filled from the right.
fn row<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), content).inner
}

fn entry(ui: &mut Ui, name: &str) -> Option<Edit> {
    let delete = icon_button(ui, Icon::Delete, &format!("Delete {name}")).on_hover_text("Delete");
    let apply = ui.add_sized(ui.available_size(), Button::new(name).truncate());
    if delete.clicked() {
        return Some(Edit::DeletePreset(name.into()));
    }
    apply.clicked().then(|| Edit::ApplyPreset(name.into()))
}
