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
use shadepad_engine::playback::Playback;

use self::presets::Presets;
pub(crate) use self::textures::first_sampler;
use self::uniforms::Uniforms;
use super::command::{Command, Sampler};
use super::session::Session;
use super::thumbnails::Thumbnails;

#[derive(Default)]
pub(crate) struct Controls {
    presets: Presets,
}

impl Controls {
    /// `cursor` is the beat at which a key would be put. Returns the sampler that the pointer is over.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        playback: &mut Playback,
        thumbnails: &mut Thumbnails,
        cursor: f64,
        commands: &mut Vec<Command>,
    ) -> Option<Sampler> {
        let (plan, tweaks) = (session.sketch.plan.as_deref()?, &mut session.tweaks);
        if (Uniforms { tweaks, controls: &mut playback.player.input.controls, cursor, commands }).show(ui, plan) {
            tweaks.is_touched = true;
        }
        let pointed_at = textures::show(ui, plan, &session.sketch.request, &playback.player, thumbnails, commands);
        if plan.settings().next().is_some() {
            self.presets.show(ui, &Vec::from_iter(tweaks.presets()), commands);
        }
        pointed_at
    }
}
