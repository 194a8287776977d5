//! The Passes tab: the graph of passes, in which they are added, changed and wired.

mod graph;
mod links;
mod list;
mod outline;

use egui::{Align, Layout, Ui};
use shadepad_engine::player::Player;

use self::list::List;
use self::outline::PassOutline;
use crate::command::Command;
use crate::command::passes::Action;
use crate::edit::Workspace;
use crate::theme;
use crate::viewport::Viewport;
use crate::widgets::add_pass_menu;

#[derive(Default)]
pub(crate) struct PassesTab {
    /// The manifest's passes, and the revision of its text that they are from.
    outline: Vec<PassOutline>,
    revision: Option<u64>,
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

    /// Every pass's commands, labelled for the palette.
    pub(crate) fn commands(&self) -> Vec<(String, Action)> {
        let mut commands = Vec::new();
        for (index, pass) in self.outline.iter().enumerate() {
            let actions = pass.actions(index, self.outline.len()).into_iter();
            commands.extend(actions.map(|(label, action)| (format!("{}: {label}", pass.name), action)));
        }
        commands
    }

    pub(crate) fn show(&self, ui: &mut Ui, player: &Player, viewport: &mut Viewport, commands: &mut Vec<Command>) {
        let Some(plan) = player.plan() else { return };
        ui.horizontal(|ui| {
            ui.label(theme::section("Passes"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.menu_button("+ Add pass", |ui| add_pass_menu(ui, commands));
            });
        });
        let mut list = List { player, plan: &plan, outline: &self.outline, viewport, commands };
        list.show_graph(ui);
        list.show_textures(ui);
        ui.add_space(theme::GAP);
        viewport.show_display_rows(ui, player, commands);
    }
}
