//! Goes on after the graphics device is lost, and offers the values that a draft has brought back.

use egui::{Align2, Area, Id, Order, Rect, RichText, vec2};
use shadepad_engine::render::Gpu;
use shadepad_sketch::error::{Error, Result, print_diagnostics};

use super::Studio;
use crate::command::Command;
use crate::gallery::Gallery;
use crate::theme;

impl Studio {
    /// Goes on with a new device. Everything that the user has made or chosen stays; the sketch waits to be asked.
    pub(crate) fn move_to(&mut self, gpu: Gpu) -> Result<()> {
        print_diagnostics(&[Error::new("the graphics device was lost, and has been set up again").into_warning()]);
        self.stage.forget_graphics();
        self.debugger.forget_graphics();
        self.gallery = Gallery::new(self.gallery.is_open, gpu.options.clone());
        self.session.sketch.move_to(gpu, &mut self.playback)
    }

    /// Values from a draft play at once, like its text, but are not saved before the user has had a say.
    pub(super) fn show_recovered_values(&mut self, viewport: Rect) {
        if !self.session.tweaks.is_recovered || !self.shows_ui {
            return;
        }
        let area = Area::new(Id::unique("recovered values")).order(Order::Foreground).pivot(Align2::CENTER_CENTER);
        let shown = area.fixed_pos(viewport.center()).show(&self.context, |ui| {
            let card = theme::card(theme::ACCENT).inner_margin(vec2(12.0, 8.0)).show(ui, |ui| {
                ui.set_width((viewport.width() - 64.0).clamp(160.0, 320.0));
                ui.label("Unsaved values, keys or presets from last time were recovered.");
                ui.horizontal_wrapped(|ui| ["Keep them", "Discard them"].map(|label| ui.button(label).clicked())).inner
            });
            card.inner
        });
        match shown.inner {
            [true, _] => (self.session.tweaks.is_recovered, self.session.tweaks.is_touched) = (false, true),
            [_, true] => self.session.discard_unsaved(&mut self.playback),
            _ => {}
        }
    }

    /// It shows even without the panels, as nothing else would say why the picture is gone.
    pub(super) fn show_withheld(&self, image: Rect, commands: &mut Vec<Command>) {
        if !self.session.sketch.is_held() {
            return;
        }
        let area = Area::new(Id::unique("withheld")).order(Order::Foreground).pivot(Align2::CENTER_CENTER);
        area.fixed_pos(image.center()).show(&self.context, |ui| {
            theme::card(theme::WARNING).inner_margin(18).show(ui, |ui| {
                ui.set_width((image.width() - 64.0).clamp(160.0, 360.0));
                ui.spacing_mut().item_spacing.y = 10.0;
                ui.label(theme::heading("The graphics device was reset"));
                ui.label("This sketch may have run for too long, so it is stopped. Your text and values are as you left them.");
                ui.label(RichText::new("It runs again as soon as its code changes.").color(theme::DIM));
                Command::RunAgain.offer(ui, commands);
            });
        });
    }
}
