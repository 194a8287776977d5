//! The bars above and below the viewport.

use std::path::{Path, PathBuf};

use egui::{Align, Label, Layout, MenuBar, RichText, ScrollArea, Ui};
use shadepad_sketch::files::{self, built_in};
use shadepad_sketch::listing;

use super::browser::SketchThumbnails;
use super::command::{Command, ENTRIES, Entry, MENUS, Status, browser, editor, timeline};
use super::theme;
use super::widgets::{Badge, Card, note, short_path};

/// The panels with a switch at the right end of the title bar. A narrow window leaves the switches out.
const PANELS: [Command; 5] = [
    Command::Browser(browser::Action::Toggle),
    Command::ToggleGallery,
    Command::Editor(editor::Action::Toggle),
    Command::Timeline(timeline::Action::Toggle),
    Command::ToggleInspector,
];
const PANEL_SWITCHES_WIDTH: f32 = 410.0;
const RECENT_WIDTH: f32 = 340.0;

pub(crate) struct TitleBar<'a> {
    pub name: &'a str,
    pub path: &'a Path,
    pub recent: &'a [PathBuf],
    pub thumbnails: &'a SketchThumbnails,
    pub badges: Vec<Badge>,
    pub status: &'a dyn Fn(&Command) -> Status,
    /// What a command would apply to, where its label does not say.
    pub subject: &'a dyn Fn(&Command) -> Option<String>,
    pub commands: &'a mut Vec<Command>,
}

impl TitleBar<'_> {
    pub(crate) fn show(mut self, ui: &mut Ui) {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.spacing_mut().item_spacing.x = 2.0;
            for title in MENUS {
                ui.menu_button(title, |ui| self.menu(ui, title));
            }
            ui.add_space(18.0);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                // Badges come first, as an open microphone must show however narrow the window is.
                for badge in self.badges.drain(..) {
                    badge.show(ui, self.commands);
                }
                if ui.available_width() > PANEL_SWITCHES_WIDTH {
                    for command in PANELS.iter().rev() {
                        self.switch(ui, command);
                    }
                    ui.add_space(12.0);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.name(ui));
            });
        });
    }

    fn name(&self, ui: &mut Ui) {
        ui.add(Label::new(theme::heading(self.name)).truncate());
        ui.add_space(8.0);
        let path = self.path;
        let place = match built_in::contains(path) {
            true if built_in::is_new_sketch(path) => "not saved yet".into(),
            true => "from the gallery".into(),
            false if path == Path::new(self.name) => return,
            false => path.display().to_string(),
        };
        ui.add(Label::new(RichText::new(place).color(theme::DIM)).truncate());
    }

    fn switch(&mut self, ui: &mut Ui, command: &Command) {
        let Some(entry) = command.entry() else { return };
        let color = if (self.status)(command) == Status::Checked { theme::ACCENT } else { theme::DIM };
        let response = ui.button(RichText::new(&entry.label).color(color));
        if response.on_hover_text(entry.shortcut_text(ui.ctx()).unwrap_or_default()).clicked() {
            self.commands.push(command.clone());
        }
    }

    fn recent(&mut self, ui: &mut Ui) {
        ui.set_width(RECENT_WIDTH);
        ScrollArea::vertical().show(ui, |ui| {
            for path in self.recent {
                let (name, exists) = (path.file_name().unwrap_or_default().to_string_lossy(), path.exists());
                let mut card = Card::new(ui, &format!("Open {name}"), exists, false);
                card.title(RichText::new(name).color(if exists { theme::TEXT } else { theme::DIM }), |_| {});
                card.text.label(note(short_path(files::folder_of(path))));
                if exists {
                    self.thumbnails.paint(ui, &listing::Entry::new(path.clone()), card.thumbnail);
                }
                if card.response.clicked() {
                    self.commands.push(Command::Open(path.clone()));
                }
            }
        });
    }

    /// A submenu stands where its first entry does.
    fn menu(&mut self, ui: &mut Ui, path: &str) {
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
                    ui.menu_button(title, |ui| self.menu(ui, entry.menu));
                }
                None => self.item(ui, entry),
            }
            if entry.command == Command::ChooseSketch && !self.recent.is_empty() {
                ui.menu_button("Open recent", |ui| self.recent(ui));
            }
        }
    }

    fn item(&mut self, ui: &mut Ui, entry: &Entry) {
        let status = (self.status)(&entry.command);
        let label = match (self.subject)(&entry.command) {
            Some(subject) => format!("{}: {subject}", entry.label),
            None => entry.label.clone(),
        };
        let label = RichText::new(label);
        let label = if status == Status::Checked { label.color(theme::ACCENT) } else { label };
        if ui.add_enabled(status != Status::Disabled, entry.item_labelled(ui.ctx(), label)).clicked() {
            self.commands.push(entry.command.clone());
        }
    }
}

/// The status goes first, so that it is the transport that a narrow window cuts short. Both begin at the right.
pub(crate) fn bottom(ui: &mut Ui, status: impl FnOnce(&mut Ui), transport: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            status(ui);
            ui.add_space(12.0);
            transport(ui);
        });
    });
}
