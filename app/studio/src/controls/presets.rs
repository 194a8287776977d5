//! The inspector's section for presets.

use egui::{Align, Button, ComboBox, Key, Layout, Role, Slider, TextEdit, Ui, WidgetInfo, vec2};

use crate::command::{Command, Tweak};
use crate::theme::{self, GAP, ROW_HEIGHT};
use crate::widgets::{Icon, icon_button, slide};

/// What has been typed and chosen in it.
#[derive(Default)]
pub(super) struct Presets {
    new_name: String,
    ends: [String; 2],
    share: f64,
}

impl Presets {
    pub(super) fn show(&mut self, ui: &mut Ui, names: &[&String], commands: &mut Vec<Command>) {
        ui.add_space(10.0);
        ui.label(theme::section("Presets"));
        let mut tweaks = Vec::from_iter(row(ui, |ui| self.saving(ui, names)));
        tweaks.extend(names.iter().filter_map(|name| row(ui, |ui| entry(ui, name))));
        if names.len() > 1 {
            ui.add_space(10.0);
            ui.label(theme::section("Blend"));
            tweaks.extend(self.blending(ui, names));
        }
        commands.extend(tweaks.into_iter().map(Command::Tweak));
    }

    fn saving(&mut self, ui: &mut Ui, names: &[&String]) -> Option<Tweak> {
        let label = if names.iter().any(|name| *name == self.new_name.trim()) { "Replace" } else { "Save" };
        let is_clicked = ui.add_enabled(!self.new_name.trim().is_empty(), Button::new(label)).clicked();
        let field = ui.add_sized(ui.available_size(), TextEdit::singleline(&mut self.new_name).hint_text("Name"));
        field.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Name of the preset"));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let name = self.new_name.trim().to_owned();
        ((is_clicked || is_entered) && !name.is_empty()).then(|| {
            self.new_name.clear();
            Tweak::SavePreset(name)
        })
    }

    fn blending(&mut self, ui: &mut Ui, names: &[&String]) -> Option<Tweak> {
        let width = ((ui.available_width() - GAP) / 2.0).floor();
        ui.horizontal_top(|ui| {
            for (index, end) in self.ends.iter_mut().enumerate() {
                if !names.contains(&&*end) {
                    end.clone_from(names[index]);
                }
                let menu = ComboBox::from_id_salt(("blend", index)).selected_text(end.as_str()).width(width).truncate();
                ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| {
                    menu.show_ui(ui, |ui| {
                        names.iter().for_each(|&name| _ = ui.selectable_value(end, name.clone(), name))
                    })
                });
            }
        });
        ui.spacing_mut().slider_width = ui.available_width();
        let slider = slide(ui, Slider::new(&mut self.share, 0.0..=1.0).show_value(false));
        slider.widget_info(|| WidgetInfo::slider(true, self.share, "Share of the second preset"));
        slider.changed().then(|| Tweak::Blend(self.ends.clone(), self.share))
    }
}

/// It is filled from the right.
fn row<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), content).inner
}

fn entry(ui: &mut Ui, name: &str) -> Option<Tweak> {
    let delete = icon_button(ui, Icon::Delete, &format!("Delete {name}")).on_hover_text("Delete");
    let apply = ui.add_sized(ui.available_size(), Button::new(name).truncate());
    let deletion = delete.clicked().then(|| Tweak::DeletePreset(name.into()));
    deletion.or_else(|| apply.clicked().then(|| Tweak::ApplyPreset(name.into())))
}
