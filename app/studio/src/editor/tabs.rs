//! The rows of tabs, with the button that adds a pass or a file.

use std::sync::Arc;

use egui::{Color32, Galley, Id, Popup, Rangef, Role, ScrollArea, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use shadepad_sketch::plan::{Plan, is_user_defined};
use shaderc_core::{Diagnostic, Severity};

use super::state::Editor;
use crate::command::editor::Action;
use crate::command::includes::Include;
use crate::command::{Command, passes};
use crate::edit::{Address, Document, Language};
use crate::theme::{self, code};
use crate::widgets::{Icon, add_pass_menu, icon_button};

const TAB_HEIGHT: f32 = 30.0;
/// The room beside a title. It shrinks if that keeps the tabs in one row.
const PADDINGS: Rangef = Rangef { min: 6.0, max: 12.0 };
/// A tab has its padding at each end, and room for the dot, so that typing moves no tab.
const PADDINGS_IN_TAB: f32 = 2.5;
const PLUS_WIDTH: f32 = 32.0;
/// Tabs wrap into so many rows, and scroll beyond that.
const MAX_ROWS: f32 = 3.0;

pub(super) struct Tabs<'a> {
    pub editor: &'a Editor,
    pub plan: Option<&'a Plan>,
    pub problems: &'a [Diagnostic],
}

impl Tabs<'_> {
    pub(super) fn show(&self, ui: &mut Ui, front: usize, commands: &mut Vec<Command>) {
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        let most = MAX_ROWS * TAB_HEIGHT;
        ScrollArea::vertical().id_salt("tabs").max_height(most).min_scrolled_height(most).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = TAB_HEIGHT;
            let mut listed = Vec::from_iter(self.editor.workspace.documents.iter().enumerate());
            // The library's files give way before the tabs wrap. The palette still lists them.
            if fitting_padding(ui, &listed) < PADDINGS.min {
                listed.retain(|&(index, it)| !it.is_library() || index == front || self.has_error(&it.address));
            }
            let padding = PADDINGS.clamp(fitting_padding(ui, &listed));
            ui.horizontal_wrapped(|ui| {
                for (index, document) in listed {
                    self.show_one_tab(ui, document, index == front, padding, commands);
                }
                let add = icon_button(ui, Icon::Plus, "Add a pass or a file").on_hover_text("Add a pass or a file");
                Popup::menu(&add).show(|ui| add_pass_menu(ui, commands));
            });
        });
    }

    fn show_one_tab(
        &self,
        ui: &mut Ui,
        document: &Document,
        is_front: bool,
        padding: f32,
        commands: &mut Vec<Command>,
    ) {
        let address = &document.address;
        let response = tab(ui, document, padding, is_front, self.has_error(address));
        if is_front && (self.editor.wants_focus || has_moved(ui, document, &response)) {
            response.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
        }
        if response.clicked() {
            commands.push(Command::Editor(Action::ShowTab(address.clone())));
        }
        if document.is_library() || document.buffer.language() != Language::Glsl || address.tab.is_some() {
            return;
        }
        response.context_menu(|ui| {
            for (label, action) in self.tab_actions(address) {
                if ui.button(label).clicked() {
                    commands.push(Command::Passes(action));
                }
            }
        });
    }

    fn has_error(&self, address: &Address) -> bool {
        self.problems.iter().any(|it| it.severity == Severity::Error && self.editor.is_about(address, it))
    }

    /// What can be done with the pass or the include that a tab holds.
    fn tab_actions(&self, address: &Address) -> Vec<(&'static str, passes::Action)> {
        let mut passes = self.plan.iter().flat_map(|plan| plan.passes()).map(|pass| &pass.desc);
        let own = passes.find(|pass| {
            let mains = pass.shaders.iter().filter_map(|it| it.sources.iter().rfind(|it| is_user_defined(&it.name)));
            mains.into_iter().any(|source| self.editor.workspace.is_named(address, &source.name))
        });
        match own {
            Some(_) if self.editor.workspace.manifest().is_none() => Vec::new(),
            Some(pass) => passes::Action::all_for(pass.part_of.as_ref().unwrap_or(&pass.name)),
            None => match Include::all(&self.editor.workspace).iter().find(|include| include.file == address.file) {
                Some(include) => include.actions(),
                None => Include::actions_of_file(&address.file).into(),
            },
        }
    }
}

/// Whether the tab in front is another than in the last frame, or at another place.
fn has_moved(ui: &Ui, document: &Document, tab: &egui::Response) -> bool {
    let place = (tab.rect.min - ui.min_rect().min).round();
    let (id, now) = (Id::unique("front tab"), Id::unique((&document.address, place.x as i32, place.y as i32)));
    ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, id), now)) != now
}

/// The padding with which the tabs just fill one row.
fn fitting_padding(ui: &Ui, listed: &[(usize, &Document)]) -> f32 {
    let titles: f32 = listed.iter().map(|(_, document)| lay_out(ui, document.title()).size().x).sum();
    ((ui.available_width() - PLUS_WIDTH - titles) / (PADDINGS_IN_TAB * listed.len() as f32)).floor()
}

fn lay_out(ui: &Ui, title: String) -> Arc<Galley> {
    ui.painter().layout_no_wrap(title, egui::TextStyle::Body.resolve(ui.style()), Color32::PLACEHOLDER)
}

fn tab(ui: &mut Ui, document: &Document, padding: f32, is_front: bool, has_error: bool) -> egui::Response {
    let (title, is_modified) = (document.title(), document.is_modified());
    let galley = lay_out(ui, title.clone());
    let (rect, response) =
        ui.allocate_exact_size(vec2(galley.size().x + PADDINGS_IN_TAB * padding, TAB_HEIGHT), Sense::click());
    let label = format!("{title}{}", if is_modified { ", unsaved" } else { "" });
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_front, &label));
    let color = if has_error || document.has_conflict() {
        theme::ERROR
    } else if is_front || response.hovered() || response.has_focus() {
        theme::BRIGHT
    } else if document.is_library() {
        code::LINE_NUMBER
    } else {
        theme::DIM
    };
    let painter = ui.painter();
    if is_front {
        painter.hline(rect.x_range(), rect.bottom() - 1.0, Stroke::new(2.0, theme::ACCENT));
    }
    painter.galley(rect.left_center() + vec2(padding, -galley.size().y / 2.0), galley, color);
    if is_modified {
        painter.circle_filled(rect.right_center() - vec2(0.75 * padding, 0.0), 3.0, theme::ACCENT);
    }
    response.on_hover_text(document.address.file.display().to_string())
}
