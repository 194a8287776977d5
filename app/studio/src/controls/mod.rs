//! The inspector's first tab: a control for each uniform, a row for each sampler, and the presets.

mod animation;
mod control;
mod presets;
mod sampler_menu;
mod shapes;
mod textures;
mod tree;
mod uniforms;

use egui::Ui;
use shadepad_engine::Engine;
use shadepad_sketch::project::Sampler;

use self::presets::Presets;
pub(crate) use self::textures::first_sampler;
use self::uniforms::Uniforms;
pub(crate) use self::uniforms::edit_status;
use crate::command::Command;
use crate::thumbnails::Thumbnails;

#[derive(Default)]
pub(crate) struct ControlsTab {
    presets: Presets,
}

impl ControlsTab {
    /// `cursor` is the beat at which a keyframe would be added. Returns the sampler that the pointer is over.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        engine: &Engine,
        thumbnails: &mut Thumbnails,
        cursor: f64,
        commands: &mut Vec<Command>,
    ) -> Option<Sampler> {
        let plan = engine.sketch.plan.as_deref()?;
        Uniforms { engine, cursor, commands }.show(ui, plan);
        let hovered = textures::show(ui, plan, engine, thumbnails, commands);
        if plan.settings().next().is_some() {
            self.presets.show(ui, &Vec::from_iter(engine.project.data().presets.keys()), commands);
        }
        hovered
    }
}
