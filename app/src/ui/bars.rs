//! The bars above and below the picture.

use std::time::Duration;

use egui::{Align, Label, Layout, MenuBar, RichText, Sense, Ui, Vec2};
use shaderc_core::Severity;

use super::command::{Command, Tweak};
use super::controls::icon_button;
use super::studio::Studio;
use super::theme::{self, Icon};
use crate::{files, gallery};

const NOTICE_TIME: Duration = Duration::from_secs(6);

pub(crate) fn title(ui: &mut Ui, studio: &mut Studio) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        let file =
            [Command::ChooseSketch, Command::SaveStill, Command::ChooseStillPath, Command::ChooseMedia, Command::Quit];
        let view = [
            Command::TogglePlaying,
            Command::Restart,
            Command::ResetCamera,
            Command::ToggleUi,
            Command::ToggleFullScreen,
        ];
        let edit = [Tweak::Undo, Tweak::Redo, Tweak::ResetAll, Tweak::Randomise].map(Command::Tweak);
        for (title, entries) in [("File", &file[..]), ("Edit", &edit), ("View", &view)] {
            ui.menu_button(title, |ui| {
                for entry in entries {
                    ui.add_enabled_ui(studio.allows(entry), |ui| entry.clone().offer(ui, &mut studio.commands));
                }
            });
        }
        ui.menu_button("Gallery", |ui| {
            for path in gallery::sketches() {
                if ui.selectable_label(path == studio.request.path, files::stem(&path)).clicked() {
                    studio.commands.push(Command::Open(path));
                }
            }
        });

        ui.add_space(18.0);
        ui.label(RichText::new(studio.name()).heading().color(theme::BRIGHT));
        ui.add_space(8.0);
        let path = &studio.request.path;
        let place = if gallery::contains(path) { "from the gallery".into() } else { path.display().to_string() };
        ui.add(Label::new(RichText::new(place).color(theme::DIM)).truncate());
    });
}

pub(crate) fn transport(ui: &mut Ui, studio: &mut Studio) {
    ui.horizontal(|ui| {
        let play = if studio.is_playing { Icon::Pause } else { Icon::Play };
        for (icon, command) in
            [(Icon::Restart, Command::Restart), (play, Command::TogglePlaying), (Icon::Camera, Command::SaveStill)]
        {
            let hint = format!("{} ({})", command.label(), command.shortcut_text(ui.ctx()));
            if icon_button(ui, icon, command.label()).on_hover_text(hint).clicked() {
                studio.commands.push(command);
            }
        }
        let time = format!("{:7.2} s", studio.player.state.clock.time);
        ui.label(RichText::new(time).monospace().color(theme::BRIGHT));
        // The status goes first, so that it is the figures that a narrow window cuts short.
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            status(ui, studio);
            ui.add_space(12.0);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                figures(ui, studio);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| notice(ui, studio));
            });
        });
    });
}

fn figures(ui: &mut Ui, studio: &Studio) {
    let state = &studio.player.state;
    let rate = match studio.player.graph() {
        Some(_) if studio.is_playing => format!("{:3.0} fps", state.clock.rate),
        Some(_) => " paused".into(),
        None => "waiting".into(),
    };
    let figures = format!("  {rate}   {} × {}   frame {}", state.screen[0], state.screen[1], state.clock.frame);
    ui.add(Label::new(RichText::new(figures).monospace().color(theme::DIM)).truncate());
}

fn status(ui: &mut Ui, studio: &mut Studio) {
    let count = |severity| studio.problems().filter(|problem| problem.severity == severity).count();
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (text, color) = match (count(Severity::Error), count(Severity::Warning)) {
        (0, _) if studio.player.graph().is_none() => ("Compiling".into(), theme::DIM),
        (0, 0) if gallery::contains(&studio.request.path) => ("Running".into(), theme::GOOD),
        (0, 0) => ("Watching for saves".into(), theme::GOOD),
        (0, warnings) => (counted(warnings, "warning"), theme::WARNING),
        (errors, _) => (counted(errors, "error"), theme::ERROR),
    };
    if color == theme::WARNING {
        ui.toggle_value(&mut studio.shows_warnings, text).on_hover_text("Show or hide the warnings");
    } else {
        ui.label(text);
    }
    let (dot, _) = ui.allocate_exact_size(Vec2::splat(8.0), Sense::hover());
    ui.painter().circle_filled(dot.center(), 3.5, color);
}

fn notice(ui: &mut Ui, studio: &Studio) {
    let Some((outcome, since)) = &studio.notice else { return };
    let Some(left) = NOTICE_TIME.checked_sub(since.elapsed()) else { return };
    let text = match outcome {
        Ok(text) => RichText::new(text).color(theme::ACCENT),
        Err(fault) => RichText::new(fault.message()).color(theme::ERROR),
    };
    ui.add(Label::new(text).truncate());
    ui.ctx().request_repaint_after(left);
}
