//! The inspector's first tab: a control for each uniform, constant and switch, a row for each sampler, and the presets.

mod animation;
mod control;
mod gradient;
mod list;
mod modulation;
mod presets;
mod sampler_menu;
mod shapes;
mod textures;
mod tree;

use std::collections::BTreeSet;

use egui::{Align, Layout, Role, TextEdit, Ui, WidgetInfo, vec2};
use shadepad_engine::Engine;
use shadepad_sketch::project::{Edit, Sampler};

pub(crate) use self::list::{ControlList, edit_status, lock_button};
use self::presets::Presets;
pub(crate) use self::presets::{PresetImages, compare_button};
pub(crate) use self::textures::{describe_input, first_sampler};
use crate::command::{Command, Status, explore};
use crate::theme;
use crate::thumbnails::Thumbnails;

#[derive(Default)]
pub(crate) struct ControlsTab {
    search: String,
    presets: Presets,
    /// While a new pass is awaited, the controls that the sketch had before it.
    known_controls: Option<BTreeSet<String>>,
}

/// What the pointer is over.
#[derive(Default)]
pub(crate) struct Hovered {
    pub sampler: Option<Sampler>,
    /// The control on whose name it rests.
    pub control: Option<String>,
}

impl ControlsTab {
    /// `cursor` is the beat at which a keyframe would be added.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        engine: &Engine,
        (thumbnails, preset_images): (&mut Thumbnails, &mut PresetImages),
        cursor: f64,
        commands: &mut Vec<Command>,
    ) -> Hovered {
        let Some(plan) = engine.sketch.plan.as_deref() else { return Hovered::default() };
        let has_settings = plan.settings().next().is_some();
        if has_settings {
            self.show_top_row(ui, engine, commands);
        } else {
            self.search.clear();
        }
        let mut list = ControlList::new(ui, engine, cursor, commands);
        if let Some(known) = &self.known_controls
            && let Some(new) =
                plan.settings().find(|it| it.name.contains('.') && !it.is_camera && !known.contains(&it.name))
        {
            (list.scrolls_to, self.known_controls) = (Some(new.name.clone()), None);
        }
        list.show_all(ui, plan, &self.search);
        let control = list.hovered;
        let sampler = textures::show(ui, plan, engine, thumbnails, commands);
        if has_settings {
            self.presets.show(ui, engine, preset_images, commands);
        }
        Hovered { sampler, control }
    }

    /// Scrolls to the controls of the pass that is about to be added, once they are there.
    pub(crate) fn await_new_pass(&mut self, engine: &Engine) {
        self.search.clear();
        self.known_controls = Some(engine.sketch.plan.iter().flat_map(|plan| plan.controls.keys().cloned()).collect());
    }

    /// Drops what was typed for the last sketch.
    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }

    fn show_top_row(&mut self, ui: &mut Ui, engine: &Engine, commands: &mut Vec<Command>) {
        let size = vec2(ui.available_width(), theme::ROW_HEIGHT);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            ui.scope(|ui| {
                ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
                Command::Explore(explore::Action::Randomise).button(ui, commands);
                if edit_status(&Edit::ResetAllValues, engine) == Status::Ready {
                    Command::Edit(Edit::ResetAllValues).button(ui, commands);
                }
            });
            let field = TextEdit::singleline(&mut self.search).id_salt("search").hint_text("Search");
            let field = ui.add_sized(ui.available_size(), field);
            field.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Search the controls"));
        });
    }
}
