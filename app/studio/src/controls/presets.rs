//! The inspector's section for presets.

use std::collections::HashMap;

use egui::{
    Align, Align2, Button, ComboBox, Key, Layout, Role, Slider, TextEdit, TextStyle, TextureHandle, Ui, WidgetInfo,
    vec2,
};
use shadepad_engine::Engine;
use shadepad_engine::playback::Compared;
use shadepad_sketch::project::{Edit, Preset};
use shadepad_sketch::values::Values;

use crate::command::{Command, explore, viewport};
use crate::theme::{self, GAP, ROW_HEIGHT};
use crate::widgets::{Card, Icon, highlight_if, icon_button, note, paint_fitted, select_all, slide};

/// The presets' thumbnails. The section says which it shows, and the explorer draws them.
#[derive(Default)]
pub(crate) struct PresetImages {
    pub textures: HashMap<String, TextureHandle>,
    /// The presets that were visible in this frame, each with whether the pointer was over it.
    pub visible: Vec<(String, bool)>,
}

/// What the user has typed and chosen in the section.
#[derive(Default)]
pub(super) struct Presets {
    new_name: String,
    renaming: Option<Renaming>,
    ends: [String; 2],
    fraction: f64,
}

struct Renaming {
    from: String,
    to: String,
    is_new: bool,
}

impl Presets {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        engine: &Engine,
        images: &mut PresetImages,
        commands: &mut Vec<Command>,
    ) {
        let presets = &engine.project.data().presets;
        let names = &Vec::from_iter(presets.keys());
        ui.add_space(10.0);
        ui.label(theme::section("Presets"));
        commands.extend(row(ui, |ui| self.show_save_row(ui, names)).map(Command::Edit));
        for (name, preset) in presets {
            self.show_card(ui, (name, preset), engine, images, commands);
        }
        if names.len() > 1 {
            ui.add_space(10.0);
            ui.label(theme::section("Blend"));
            commands.extend(self.show_blend(ui, names).map(Command::Edit));
        }
    }

    fn show_card(
        &mut self,
        ui: &mut Ui,
        (name, preset): (&String, &Preset),
        engine: &Engine,
        images: &mut PresetImages,
        commands: &mut Vec<Command>,
    ) {
        let is_active = engine.shown_look().matches_preset(preset);
        let mut card = Card::new(ui, name, true, is_active);
        if ui.is_rect_visible(card.thumbnail) {
            images.visible.push((name.clone(), card.response.hovered()));
        }
        if let Some(texture) = images.textures.get(name) {
            paint_fitted(ui, texture, card.thumbnail);
        }
        if self.renaming.as_ref().is_some_and(|renaming| renaming.from == *name) {
            commands.extend(self.show_name_field(&mut card.text).map(Command::Edit));
            return;
        }
        // The card itself has the name as its label.
        let (line, _) = card.text.allocate_exact_size(vec2(card.text.available_width(), 16.0), egui::Sense::hover());
        let (font, color) = (TextStyle::Body.resolve(ui.style()), if is_active { theme::ACCENT } else { theme::TEXT });
        ui.painter_at(line.expand2(vec2(0.0, 4.0))).text(line.left_center(), Align2::LEFT_CENTER, name, font, color);
        row(&mut card.text, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if icon_button(ui, Icon::Delete, &format!("Delete {name}")).on_hover_text("Delete").clicked() {
                commands.push(Command::Edit(Edit::DeletePreset(name.clone())));
            }
            if icon_button(ui, Icon::Rename, &format!("Rename {name}")).on_hover_text("Rename").clicked() {
                self.renaming = Some(Renaming { from: name.clone(), to: name.clone(), is_new: true });
            }
            if let Some(plan) = &engine.sketch.plan {
                let values = engine.project.data().adjusted(preset.values.clone(), plan);
                compare_button(ui, (name, &values), engine, commands);
            }
            if is_active {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.label(note("active")));
            }
        });
        card.response.context_menu(|ui| {
            if ui.button("Replace with the current values").clicked() {
                commands.push(Command::Edit(Edit::SavePreset(name.clone())));
            }
        });
        if card.response.clicked() {
            commands.push(Command::Edit(Edit::ApplyPreset(name.clone())));
        }
    }

    /// Enter or a click elsewhere renames the preset, and Escape leaves it.
    fn show_name_field(&mut self, ui: &mut Ui) -> Option<Edit> {
        let renaming = self.renaming.as_mut()?;
        let field = ui.add(TextEdit::singleline(&mut renaming.to).desired_width(f32::INFINITY));
        field.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "New name of the preset"));
        if std::mem::take(&mut renaming.is_new) {
            select_all(ui.ctx(), field.id, &renaming.to);
        }
        let Renaming { from, to, .. } = self.renaming.take_if(|_| field.lost_focus())?;
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape)) || to.trim().is_empty();
        (!is_cancelled).then(|| Edit::RenamePreset { from, to: to.trim().into() })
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
            for index in 0..2 {
                let other = self.ends[1 - index].clone();
                let end = &mut self.ends[index];
                if !names.contains(&&*end) {
                    end.clone_from(if *names[index] == other { names[1 - index] } else { names[index] });
                }
                let menu = ComboBox::from_id_salt(("blend", index)).selected_text(end.as_str()).width(width).truncate();
                ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| {
                    let shown = menu.show_ui(ui, |ui| {
                        for &name in names {
                            ui.selectable_value(end, name.clone(), name);
                        }
                    });
                    shown.response.accessible_name(["Blend from", "Blend to"][index]);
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

/// The button that starts or ends a wipe between named values and the current ones.
pub(crate) fn compare_button(
    ui: &mut Ui,
    (name, values): (&str, &Values),
    engine: &Engine,
    commands: &mut Vec<Command>,
) {
    let with = engine.playback.history.comparison.as_ref().map(|comparison| &comparison.with);
    let is_compared =
        matches!(with, Some(Compared::Values { name: other, values: theirs }) if other == name && theirs == values);
    let button = highlight_if(ui, is_compared, |ui| icon_button(ui, Icon::Compare, &format!("Compare with {name}")));
    if button.on_hover_text("Compare with the current values").clicked() {
        commands.push(if is_compared {
            Command::Viewport(viewport::Action::StopComparing)
        } else {
            Command::Explore(explore::Action::Compare(name.into(), values.clone()))
        });
    }
}
