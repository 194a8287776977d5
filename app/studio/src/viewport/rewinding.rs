//! What lies over the image while a simulation runs up to a time, and while it shows a moment that had other values.

use egui::{Align2, Area, Context, Id, Key, ProgressBar, Rect, Ui, vec2};
use shadepad_engine::playback::Playback;

use crate::command::Command;
use crate::command::play::Action;
use crate::theme;
use crate::widgets::{is_dialog_open, note};

/// What the run-up's text, buttons and margins take.
const WIDTH_WITHOUT_BAR: f32 = 390.0;

pub(super) fn show(context: &Context, image: Rect, playback: &Playback, commands: &mut Vec<Command>) {
    let mut offer = |ui: &mut Ui, label: &str, tip: &str, action| {
        if ui.button(label).on_hover_text(tip).clicked() {
            commands.push(Command::Play(action));
        }
    };
    if let Some(fraction) = playback.run_up_progress() {
        card(context, image, |ui| {
            ui.label(format!("Running up to {:.2} s", playback.player.input.clock.time));
            let width = (image.width() - WIDTH_WITHOUT_BAR).clamp(24.0, 120.0);
            let bar = ProgressBar::new(fraction).desired_width(width).desired_height(6.0).fill(theme::ACCENT);
            ui.add(bar).accessible_name("Run-up's progress");
            offer(ui, "Stop here", "Pauses where the simulation has come to (Escape)", Action::CancelRunUp);
            offer(ui, "Skip ahead", "Goes to that time with the state as it is now", Action::SkipRunUp);
        });
        // Escape first closes whatever is open.
        let is_taken = context.egui_wants_keyboard_input() || context.any_popup_open() || is_dialog_open(context);
        if !is_taken && context.input(|input| input.key_pressed(Key::Escape)) {
            commands.push(Command::Play(Action::CancelRunUp));
        }
    } else if playback.shows_earlier_values() {
        card(context, image, |ui| {
            ui.label(note("The simulation had other values at this time."));
            offer(ui, "Replay", "Runs it again with the same gestures and the current values", Action::Replay);
        });
    }
}

fn card(context: &Context, image: Rect, content: impl FnOnce(&mut Ui)) {
    let area = Area::new(Id::unique("rewinding")).pivot(Align2::CENTER_BOTTOM);
    // Notices have the top of the image.
    area.fixed_pos(image.center_bottom() - vec2(0.0, 12.0)).show(context, |ui| {
        theme::card(theme::LINE).inner_margin(vec2(10.0, 4.0)).show(ui, |ui| ui.horizontal(content));
    });
}
