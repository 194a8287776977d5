//! The bars above and below the picture, and the notice that commands leave.

use std::time::{Duration, Instant};

use egui::{Align, Align2, Area, Button, Context, Id, Label, Layout, MenuBar, Rect, RichText, Ui, vec2};

use super::command::{Command, ENTRIES, Entry, Status};
use super::session::Session;
use super::theme;
use crate::fault::Result;
use crate::{files, gallery};

const MENUS: [&str; 4] = ["File", "Edit", "View", "Play"];
const NOTICE_TIME: Duration = Duration::from_secs(6);

pub(crate) fn title(ui: &mut Ui, session: &Session, status: &dyn Fn(&Command) -> Status, commands: &mut Vec<Command>) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        for title in MENUS {
            ui.menu_button(title, |ui| menu(ui, title, status, commands));
        }
        ui.menu_button("Gallery", |ui| {
            for path in gallery::sketches() {
                if ui.selectable_label(path == session.request.path, files::stem(&path)).clicked() {
                    commands.push(Command::Open(path));
                }
            }
        });

        ui.add_space(18.0);
        ui.label(RichText::new(session.name()).heading().color(theme::BRIGHT));
        ui.add_space(8.0);
        let path = &session.request.path;
        let place = if gallery::contains(path) { "from the gallery".into() } else { path.display().to_string() };
        ui.add(Label::new(RichText::new(place).color(theme::DIM)).truncate());
    });
}

/// A submenu stands where its first entry does.
fn menu(ui: &mut Ui, path: &str, status: &dyn Fn(&Command) -> Status, commands: &mut Vec<Command>) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut submenus = Vec::new();
    for (index, entry) in ENTRIES.iter().filter(|entry| entry.menu.starts_with(path)).enumerate() {
        let submenu = entry.menu[path.len()..].strip_prefix('/');
        if submenu.is_some_and(|title| submenus.contains(&title)) {
            continue;
        }
        if entry.begins_group && index > 0 {
            ui.separator();
        }
        match submenu {
            Some(title) => {
                submenus.push(title);
                ui.menu_button(title, |ui| menu(ui, entry.menu, status, commands));
            }
            None if item(ui, entry, status(&entry.command)) => commands.push(entry.command.clone()),
            None => {}
        }
    }
}

fn item(ui: &mut Ui, entry: &Entry, status: Status) -> bool {
    let mut button = Button::new(&entry.label).selected(status == Status::Checked);
    if let Some(keys) = entry.shortcut_text(ui.ctx()) {
        button = button.shortcut_text(keys);
    }
    ui.add_enabled(status != Status::Idle, button).clicked()
}

/// The status goes first, so that it is the transport that a narrow window cuts short.
pub(crate) fn bottom(ui: &mut Ui, status: impl FnOnce(&mut Ui), transport: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            status(ui);
            ui.add_space(12.0);
            ui.with_layout(Layout::left_to_right(Align::Center), transport);
        });
    });
}

/// The outcome of a command, shown for a moment.
#[derive(Default)]
pub(crate) struct Notice(Option<(Result<String>, Instant)>);

impl Notice {
    pub(crate) fn tell(&mut self, text: String) {
        self.0 = Some((Ok(text), Instant::now()));
    }

    /// Tells of a failure, and says nothing of success.
    pub(crate) fn complain(&mut self, outcome: Result<()>) {
        if let Err(fault) = outcome {
            self.0 = Some((Err(fault), Instant::now()));
        }
    }

    pub(crate) fn show(&self, context: &Context, picture: Rect) {
        let Some((outcome, since)) = &self.0 else { return };
        let Some(left) = NOTICE_TIME.checked_sub(since.elapsed()) else { return };
        let (text, color) = match outcome {
            Ok(text) => (text.as_str(), theme::ACCENT),
            Err(fault) => (fault.message(), theme::ERROR),
        };
        let area = Area::new(Id::unique("notice")).order(egui::Order::Foreground).interactable(false);
        area.pivot(Align2::CENTER_TOP).fixed_pos(picture.center_top() + vec2(0.0, 16.0)).show(context, |ui| {
            ui.set_max_width((picture.width() - 64.0).clamp(200.0, 640.0));
            theme::card(color).inner_margin(vec2(12.0, 8.0)).show(ui, |ui| ui.add(Label::new(text).wrap()));
        });
        context.request_repaint_after(left);
    }
}
