//! The bar that moves through time.

use egui::{Label, RichText, Ui};

use super::{Action, Stage};
use crate::ui::command::Command;
use crate::ui::icons::Icon;
use crate::ui::theme;

pub(super) fn show(ui: &mut Ui, stage: &Stage, commands: &mut Vec<Command>) {
    let play = if stage.is_playing { Icon::Pause } else { Icon::Play };
    Command::Stage(Action::Restart).offer_as(Icon::Restart, ui, commands);
    Command::Stage(Action::TogglePlaying).offer_as(play, ui, commands);
    Command::SaveStill.offer_as(Icon::Camera, ui, commands);
    let state = &stage.player.state;
    ui.label(RichText::new(format!("{:7.2} s", state.clock.time)).monospace().color(theme::BRIGHT));
    let rate = match stage.player.graph() {
        Some(_) if stage.is_playing => format!("{:3.0} fps", state.clock.rate),
        Some(_) => " paused".into(),
        None => "waiting".into(),
    };
    let figures = format!("  {rate}   {} × {}   frame {}", state.screen[0], state.screen[1], state.clock.frame);
    ui.add(Label::new(RichText::new(figures).monospace().color(theme::DIM)).truncate());
}
