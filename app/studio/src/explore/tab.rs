//! The inspector's Explore tab.

use egui::{
    Align, Button, CollapsingHeader, Label, Layout, ProgressBar, Rect, Role, Sense, Slider, Stroke, StrokeKind, Ui,
    UiBuilder, WidgetInfo, vec2,
};
use shadepad_engine::Engine;
use shadepad_engine::explore::Number;
use shadepad_engine::render::Region;
use shadepad_sketch::project::{Edit, Look};
use shadepad_sketch::variation::can_vary;

use super::images::Variation;
use super::queue::Kind;
use super::state::Explore;
use super::worker::VARIATIONS;
use crate::command::Command;
use crate::command::explore::Action;
use crate::controls::{ControlList, compare_button, lock_button};
use crate::theme::{self, GAP, ROW_HEIGHT};
use crate::widgets::{Icon, color_button, icon_button, is_rested_on, note, paint_fitted, row, slide};

const COLUMNS: usize = 3;
const TILE_GAP: f32 = 4.0;

impl Explore {
    /// `cursor` is the beat at which a keyframe would be added. Returns the number that the pointer rests on.
    pub(crate) fn show_tab(
        &mut self,
        ui: &mut Ui,
        engine: &Engine,
        cursor: f64,
        commands: &mut Vec<Command>,
    ) -> Option<Number> {
        self.is_shown = true;
        self.sync_ranking_with_build(engine);
        let in_ranking = section(ui, "What controls this?", |ui| self.show_ranking(ui, engine, cursor, commands));
        section(ui, "Variations", |ui| self.show_variations(ui, engine, commands));
        section(ui, "Fit", |ui| self.show_fit(ui, commands));
        let in_locks = section(ui, "Locks", |ui| show_locks(ui, engine, commands));
        in_ranking.flatten().or(in_locks.flatten())
    }

    fn show_ranking(
        &mut self,
        ui: &mut Ui,
        engine: &Engine,
        cursor: f64,
        commands: &mut Vec<Command>,
    ) -> Option<Number> {
        ui.horizontal(|ui| {
            ui.label(note("Click the image, or drag a region."));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.small_button("Whole image").clicked() {
                    commands.push(Command::Explore(Action::Rank(Region::WHOLE)));
                }
            });
        });
        if self.queue.has(Kind::Rank) {
            progress(ui, "ranking", self.ranked.progress, commands);
        } else if self.ranked.is_empty() && self.ranked.progress == 1.0 {
            ui.label("No number changes this part of the image.");
        }
        if self.ranked.is_empty() {
            return None;
        }
        let list = &mut ControlList::new(ui, engine, cursor, commands);
        self.ranked.show(ui, engine, list)
    }

    fn show_variations(&mut self, ui: &mut Ui, engine: &Engine, commands: &mut Vec<Command>) {
        row(ui, "Amount", |ui, label| {
            ui.spacing_mut().slider_width = ui.available_width() - 48.0;
            slide(ui, Slider::new(&mut self.options.amount, 1..=100).suffix("%")).labelled_by(label.id);
        });
        ui.horizontal(|ui| {
            for action in [Action::Vary, Action::Randomise] {
                Command::Explore(action).button(ui, commands);
            }
        });
        let (variations, is_busy) = (&self.images.variations, self.queue.has(Kind::Vary));
        if variations.is_empty() && !is_busy {
            ui.label(note("Those that are black, flat or nearly the same are left out."));
            return;
        }
        let [width, height] = engine.playback.player.input.screen.map(|side| side.max(1) as f32);
        let tile_width = ((ui.available_width() + TILE_GAP) / COLUMNS as f32 - TILE_GAP).floor();
        let size = vec2(tile_width, (tile_width * (height / width).clamp(0.5, 1.0)).round());
        let rows = if is_busy { VARIATIONS } else { variations.len() }.div_ceil(COLUMNS);
        let (grid, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), rows as f32 * (size.y + TILE_GAP)), Sense::hover());
        if std::mem::take(&mut self.reveals_variations) {
            ui.scroll_to_rect(grid, None);
        }
        self.images.shows_variations = ui.is_rect_visible(grid);
        for index in 0..if is_busy { VARIATIONS } else { variations.len() } {
            let cell = vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32);
            let rect = Rect::from_min_size(grid.min + cell * (size + vec2(TILE_GAP, TILE_GAP)), size);
            ui.painter().rect_filled(rect, 0, theme::WELL);
            if let Some(variation) = variations.get(index) {
                show_tile(ui, rect, (index + 1, variation), engine, commands);
            }
        }
    }

    fn show_fit(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        if self.queue.has(Kind::Fit) {
            progress(ui, "fit", self.fit_progress.map_or(0.0, |(fraction, _)| fraction), commands);
            if let Some((_, error)) = self.fit_progress {
                ui.label(note(format!("The error is {:.1}% so far.", 100.0 * error)));
            }
            return;
        }
        ui.horizontal(|ui| {
            let Some(color) = &mut self.color else {
                ui.add_enabled(false, Button::new("Fit to this colour"))
                    .on_disabled_hover_text("Click the image first");
                return;
            };
            color_button(ui, color).accessible_name("The colour to fit");
            if ui.button("Fit to this colour").on_hover_text("Gives the chosen region this mean colour").clicked() {
                commands.push(Command::Explore(Action::FitColor(color.map(|byte| f32::from(byte) / 255.0))));
            }
        });
        ui.horizontal(|ui| {
            Command::Explore(Action::ChooseReference).button(ui, commands);
            ui.label(note("or drop one here"));
        });
    }
}

/// A part of the tab that can be folded. `None` while it is.
fn section<R>(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let shown = CollapsingHeader::new(theme::section(title)).default_open(true).show_unindented(ui, content);
    ui.add_space(GAP);
    shown.body_returned
}

fn progress(ui: &mut Ui, noun: &str, fraction: f32, commands: &mut Vec<Command>) {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), ROW_HEIGHT), Layout::right_to_left(Align::Center), |ui| {
        if ui.button("Cancel").accessible_name(format!("Cancel the {noun}")).clicked() {
            commands.push(Command::Explore(Action::Cancel));
        }
        ui.add(ProgressBar::new(fraction).desired_height(4.0)).accessible_name(format!("Progress of the {noun}"));
    });
}

/// A click moves to the variation. While the pointer is over it, it has buttons to keep it and to compare with it.
/// One that has been kept shows its preset's name.
fn show_tile(
    ui: &mut Ui,
    rect: Rect,
    (number, variation): (usize, &Variation),
    engine: &Engine,
    commands: &mut Vec<Command>,
) {
    let (name, values) = (format!("Variation {number}"), &variation.values);
    let response = ui.interact(rect, ui.make_persistent_id(&name), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
    paint_fitted(ui, &variation.texture, rect);
    let presets = &engine.project.data().presets;
    let kept =
        engine.sketch.plan.as_ref().and_then(|plan| presets.iter().find(|(_, it)| it.values.matches(plan, values)));
    if let Some((preset, _)) = kept {
        let ui = &mut ui.new_child(UiBuilder::new().id_salt((&name, "preset")).max_rect(rect));
        ui.add(Label::new(note(preset).color(theme::TEXT).background_color(theme::WELL)).truncate().selectable(false));
    }
    if response.clicked() {
        commands.push(Command::Explore(Action::MoveTo(values.clone())));
    }
    if !response.contains_pointer() && !response.has_focus() {
        return;
    }
    ui.painter().rect_stroke(rect, 0, Stroke::new(1.0, theme::ACCENT), StrokeKind::Outside);
    let corner = Rect::from_min_max(rect.max - vec2(2.0 * ROW_HEIGHT, ROW_HEIGHT), rect.max);
    ui.painter().rect_filled(corner, 0, theme::WELL.gamma_multiply(0.8));
    let ui = &mut ui
        .new_child(UiBuilder::new().id_salt(&name).max_rect(corner).layout(Layout::left_to_right(Align::Center)));
    ui.spacing_mut().item_spacing.x = 0.0;
    compare_button(ui, (&name, values), engine, commands);
    if icon_button(ui, Icon::Plus, &format!("Keep {name}")).on_hover_text("Keep it as a preset").clicked() {
        let look = Look { values: values.clone(), ..Look::default() };
        commands.push(Command::Edit(Edit::SaveLook(engine.project.data().free_preset_name("Kept"), look)));
    }
}

/// Returns the control on whose name the pointer rests.
fn show_locks(ui: &mut Ui, engine: &Engine, commands: &mut Vec<Command>) -> Option<Number> {
    let (plan, data) = (engine.sketch.plan.as_ref()?, engine.project.data());
    let movable = plan.settings().filter(|it| can_vary(it) && it.is_used && !data.timeline.has_keyframes(it));
    let names = Vec::from_iter(movable.map(|control| control.name.clone()));
    if names.is_empty() {
        ui.label(note("The sketch has no control that can be varied. Right-click a number in the editor to make one."));
        return None;
    }
    ui.horizontal(|ui| {
        for (label, is_locked) in [("Lock all", true), ("Unlock all", false)] {
            if ui.small_button(label).clicked() {
                commands.push(Command::Edit(Edit::Lock(names.clone(), is_locked)));
            }
        }
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut hovered = None;
    for name in names {
        ui.horizontal(|ui| {
            lock_button(ui, &name, data.locked.contains(&name), commands);
            if is_rested_on(&ui.add(Label::new(&name).truncate())) {
                hovered = Some(Number::Control(name));
            }
        });
    }
    hovered
}
