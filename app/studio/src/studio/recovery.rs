//! The cards over the viewport that offer to go on after a crash or after the loss of the graphics device.

use egui::{Align2, Area, Context, Id, Order, Rect, RichText, vec2};

use crate::command::Command;
use crate::theme;

/// Values from a draft play at once, like its text, but are not saved before the user has chosen to keep them.
pub(super) fn show_recovered_values(context: &Context, viewport_rect: Rect, commands: &mut Vec<Command>) {
    centred("recovered values", viewport_rect).show(context, |ui| {
        theme::card(theme::ACCENT).inner_margin(vec2(12.0, 8.0)).show(ui, |ui| {
            ui.set_width((viewport_rect.width() - 64.0).clamp(160.0, 320.0));
            ui.label("Unsaved values, keyframes or presets from last time were recovered.");
            ui.horizontal_wrapped(|ui| {
                for (label, command) in
                    [("Keep them", Command::KeepRecovered), ("Discard them", Command::DiscardRecovered)]
                {
                    if ui.button(label).clicked() {
                        commands.push(command);
                    }
                }
            });
        });
    });
}

pub(super) fn show_device_lost(context: &Context, viewport_rect: Rect, commands: &mut Vec<Command>) {
    centred("device lost", viewport_rect).show(context, |ui| {
        theme::card(theme::WARNING).inner_margin(18).show(ui, |ui| {
            ui.set_width((viewport_rect.width() - 64.0).clamp(160.0, 360.0));
            ui.spacing_mut().item_spacing.y = 10.0;
            ui.label(theme::heading("The graphics device was reset"));
            ui.label(
                "This sketch may have run for too long, so it is stopped. Your text and values are as you left them.",
            );
            ui.label(RichText::new("It runs again as soon as its code changes.").color(theme::DIM));
            Command::RunAgain.button(ui, commands);
        });
    });
}

fn centred(name: &str, viewport_rect: Rect) -> Area {
    Area::new(Id::unique(name)).order(Order::Foreground).pivot(Align2::CENTER_CENTER).fixed_pos(viewport_rect.center())
}
