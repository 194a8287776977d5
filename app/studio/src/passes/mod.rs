//! The Passes tab: the graph of passes, in which they are added, changed and wired.

mod graph;
mod links;
mod list;
mod outline;

use std::collections::BTreeSet;

use egui::{Align, Layout, Popup, TextWrapMode, Ui};
use shadepad_engine::player::Player;

use self::list::List;
use self::outline::PassOutline;
use crate::command::Command;
use crate::command::includes::Include;
use crate::command::passes::Action;
use crate::edit::Workspace;
use crate::theme;
use crate::viewport::Viewport;
use crate::widgets::{Icon, add_pass_menu, icon_button, note};

#[derive(Default)]
pub(crate) struct PassesTab {
    /// The manifest's passes, and the revision of its text that they are from.
    outline: Vec<PassOutline>,
    revision: Option<u64>,
    /// The same for the `#include` lines of all files.
    includes: Vec<Include>,
    include_revisions: Vec<u64>,
    unfolded: BTreeSet<String>,
}

impl PassesTab {
    pub(crate) fn sync_with(&mut self, workspace: &Workspace) {
        let manifest =
            workspace.documents.iter().find(|it| shadepad_sketch::files::extension(&it.address.file) == "toml");
        let revision = manifest.map(|document| document.buffer.revision());
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.outline = manifest.and_then(|it| outline::read(it.buffer.text().into())).unwrap_or_default();
        }
    }

    /// Reading every file takes too long to do at each key, so this waits until the includes are shown.
    pub(crate) fn sync_includes_with(&mut self, workspace: &Workspace) {
        let revisions = Vec::from_iter(workspace.documents.iter().map(|document| document.buffer.revision()));
        if self.include_revisions != revisions {
            (self.includes, self.include_revisions) = (Include::all(workspace), revisions);
        }
    }

    /// The commands of every pass and include, labelled for the palette.
    pub(crate) fn commands(&self) -> Vec<(String, Action)> {
        let mut commands = Vec::new();
        for (index, pass) in self.outline.iter().enumerate() {
            let actions = pass.actions(index, self.outline.len()).into_iter();
            commands.extend(actions.filter_map(|(label, action)| Some((format!("{}: {label}", pass.name), action?))));
            let settings = pass.settings().into_iter();
            commands.extend(settings.map(|(label, edit)| (format!("{}: {label}", pass.name), Action::Edit(edit))));
            let transitions = pass.transitions().into_iter();
            commands.extend(transitions.map(|(label, action)| (format!("{}: Transition: {label}", pass.name), action)));
        }
        for include in &self.includes {
            let actions = include.actions().into_iter();
            commands.extend(actions.map(|(label, action)| (format!("{}: {label}", include.title), action)));
        }
        commands
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, player: &Player, viewport: &mut Viewport, commands: &mut Vec<Command>) {
        let Some(plan) = player.plan() else { return };
        ui.horizontal(|ui| {
            ui.label(theme::section("Passes"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.menu_button("+ Add pass", |ui| add_pass_menu(ui, commands));
            });
        });
        let mut list = List {
            player,
            plan: &plan,
            outline: &self.outline,
            has_manifest: self.revision.is_some(),
            unfolded: &mut self.unfolded,
            viewport,
            commands,
        };
        list.show_graph(ui);
        list.show_textures(ui);
        self.show_includes(ui, commands);
        ui.add_space(theme::GAP);
        viewport.show_display_rows(ui, player, commands);
    }

    fn show_includes(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        if !self.includes.is_empty() {
            ui.add_space(theme::GAP);
            ui.label(theme::section("Includes"));
        }
        let has_several_files = self.includes.array_windows().any(|[a, b]| a.place.file != b.place.file);
        for include in &self.includes {
            if has_several_files && include.place.index == 0 {
                ui.label(note(format!("In {}", include.place.file.file_name().unwrap_or_default().display())));
            }
            let row = |ui: &mut Ui| {
                let button = icon_button(ui, Icon::More, &format!("Change {}", include.title));
                Popup::menu(&button).show(|ui| {
                    let clicked = include.actions().into_iter().filter(|(label, _)| ui.button(*label).clicked());
                    commands.extend(clicked.map(|(_, action)| Command::Passes(action)));
                });
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
                    let checkbox = ui.checkbox(&mut !include.is_bypassed, format!("#include {}", include.title));
                    if checkbox.on_hover_text(format!("In {}", include.place.file.display())).changed() {
                        commands.push(Command::Passes(include.toggle_bypass()));
                    }
                });
            };
            ui.push_id(&include.place, |ui| {
                ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row))
            });
        }
    }
}
