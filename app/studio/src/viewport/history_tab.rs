//! The tab that lists earlier builds.

use egui::{RichText, Ui};
use shadepad_engine::playback::{History, Version};
use shadepad_engine::player::Player;

use crate::command::Command;
use crate::command::viewport::Action;
use crate::texture_ref::TextureRef;
use crate::theme;
use crate::thumbnails::Thumbnails;
use crate::widgets::{Card, Icon, highlight_if, icon_button, note};

pub(super) fn show(
    ui: &mut Ui,
    history: &History,
    player: &Player,
    thumbnails: &mut Thumbnails,
    commands: &mut Vec<Command>,
) {
    for version in history.versions.iter().rev() {
        let is_present = version.number == history.current;
        let is_compared = history.is_compared(version.number);
        let frame = entry(ui, version, is_present, is_compared, commands);
        match (&version.thumbnail, player.screen()) {
            _ if !ui.is_rect_visible(frame) => {}
            (_, Ok(screen)) if is_present => thumbnails.paint(ui, TextureRef::Screen, screen.size(), frame),
            (Some((thumbnail, size)), _) => thumbnails.paint_ready(ui, thumbnail, *size, frame),
            (None, _) => {}
        }
    }
    ui.add_space(theme::GAP);
    ui.label(note(match history.versions.len() {
        0 | 1 => "Change the code, and each build that works is kept here until the sketch is closed.",
        _ => "Click a build to put its code back. Undo brings back what you had.",
    }));
}

/// Shows one build's card, and returns the place for its thumbnail.
fn entry(
    ui: &mut Ui,
    version: &Version,
    is_present: bool,
    is_compared: bool,
    commands: &mut Vec<Command>,
) -> egui::Rect {
    let number = version.number;
    // The current build can be restored too, when later edits have failed to build.
    let mut card = Card::new(ui, &format!("Restore build {number}"), true, is_present);
    let title = RichText::new(format!("Build {number}")).color(if is_present { theme::ACCENT } else { theme::TEXT });
    card.title(title, |ui| {
        if is_present {
            ui.label(note("now"));
        } else if is_compared || version.can_play() {
            let label = format!("Compare with build {number}");
            let button = highlight_if(ui, is_compared, |ui| icon_button(ui, Icon::Compare, &label));
            if button.on_hover_text("Compare with the current build").clicked() {
                commands.push(Command::Viewport(if is_compared {
                    Action::StopComparing
                } else {
                    Action::Compare(number)
                }));
            }
        }
        ui.label(note(format!("{}", version.made.time().format("%H:%M:%S"))));
    });
    card.text.label(note(&version.change));
    if card.response.clicked() {
        commands.push(Command::Restore(version.texts.clone()));
    }
    card.thumbnail
}
