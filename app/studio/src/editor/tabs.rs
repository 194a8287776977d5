//! What stands around the code: tabs, banners and the footer.

use egui::{Align, Button, Color32, Label, Layout, RichText, Role, ScrollArea, Sense, Stroke, Ui, WidgetInfo, vec2};
use shadepad_sketch::files::built_in;
use shaderc_core::{Diagnostic, Severity};

use super::{Action, Editor};
use crate::command::Command;
use crate::edit::{Document, Resolution};
use crate::theme::{self, code};

const TAB_HEIGHT: f32 = 30.0;
const TAB_PADDING: f32 = 12.0;

impl Editor {
    pub(super) fn show_tabs(&mut self, ui: &mut Ui, front: usize, problems: &[Diagnostic]) {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.style_mut().always_scroll_the_only_direction = true;
        let mut chosen = None;
        ScrollArea::horizontal().id_salt("tabs").auto_shrink([false, true]).show(ui, |ui| {
            ui.horizontal(|ui| {
                for (index, document) in self.workspace.documents.iter().enumerate() {
                    let is_error =
                        |it: &Diagnostic| it.severity == Severity::Error && self.is_about(&document.address, it);
                    let response = tab(ui, document, index == front, problems.iter().any(is_error));
                    if index == front && self.wants_focus {
                        response.scroll_to_me(None);
                    }
                    chosen = chosen.or(response.clicked().then_some(index));
                }
            });
        });
        if let Some(index) = chosen {
            (self.active, self.wants_focus) = (Some(self.workspace.documents[index].address.clone()), true);
            ui.ctx().request_repaint();
        }
    }

    /// What the user should know about the document in front, or has to decide.
    pub(super) fn show_banner(&mut self, ui: &mut Ui, front: usize, commands: &mut Vec<Command>) {
        let document = &self.workspace.documents[front];
        let title = document.title();
        if document.has_conflict() {
            banner(ui, theme::ERROR, &format!("{title} has changed on disk, and you have unsaved changes."), |ui| {
                for (label, resolution, hint) in [
                    ("Keep mine", Resolution::Mine, "Undo brings back the disk's version"),
                    ("Take the disk's", Resolution::Theirs, "Undo brings back your version"),
                    ("Keep both", Resolution::Both, "Your version goes to a new file beside it"),
                ] {
                    if ui.button(label).on_hover_text(hint).clicked() {
                        commands.push(Command::Editor(Action::Resolve(document.address.clone(), resolution)));
                    }
                }
            });
        } else if let Some(damage) = self.workspace.damage(&document.address) {
            banner(ui, theme::WARNING, &format!("{title} {damage}."), |ui| Command::ChooseCopyPath.offer(ui, commands));
        } else if self.is_recovered {
            banner(ui, theme::ACCENT, "Unsaved text from last time was recovered.", |ui| {
                let [keeps, discards] = ["Keep it", "Discard it"].map(|label| ui.button(label).clicked());
                self.is_recovered = !keeps && !discards;
                if discards {
                    self.discard();
                }
            });
        }
    }

    pub(super) fn show_footer(&self, ui: &mut Ui, front: usize, commands: &mut Vec<Command>) {
        let document = &self.workspace.documents[front];
        ui.spacing_mut().interact_size.y = 18.0;
        ui.spacing_mut().button_padding = vec2(6.0, 1.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        let mut offer = |ui: &mut Ui, text: &str, is_lit: bool, command: Command| {
            let text = RichText::new(text).small().color(if is_lit { theme::ACCENT } else { theme::DIM });
            let keys = command.entry().and_then(|entry| entry.shortcut_text(ui.ctx()));
            if ui.add(Button::new(text).frame_when_inactive(false)).on_hover_text(keys.unwrap_or_default()).clicked() {
                commands.push(command);
            }
        };
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 18.0), Layout::right_to_left(Align::Center), |ui| {
            offer(ui, "Overlay", self.layout.overlay, Command::Editor(Action::ToggleOverlay));
            offer(ui, "WGSL", self.layout.wgsl, Command::Editor(Action::ToggleWgsl));
            if !self.layout.live {
                offer(ui, "Compile", self.has_unsaved_text(), Command::Editor(Action::Compile));
            }
            if built_in::contains(self.workspace.sketch()) {
                offer(ui, "Save a copy…", self.has_unsaved_text(), Command::ChooseCopyPath);
            } else if self.has_unsaved_text() {
                offer(ui, "Save the text", true, Command::Save);
            }
            let (line, character) = document.buffer.position(document.buffer.selection().caret);
            let remark = if document.is_library() { "    Built in, and read-only" } else { "" };
            let text = RichText::new(format!("Line {}, column {}{remark}", line + 1, character + 1));
            let label = Label::new(text.small().color(theme::DIM)).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(label));
        });
    }
}

fn tab(ui: &mut Ui, document: &Document, is_front: bool, has_error: bool) -> egui::Response {
    let (title, is_modified) = (document.title(), document.is_modified());
    let galley =
        ui.painter().layout_no_wrap(title.clone(), egui::TextStyle::Body.resolve(ui.style()), Color32::PLACEHOLDER);
    // There is always room for the dot, so that typing moves no tab.
    let (rect, response) =
        ui.allocate_exact_size(vec2(galley.size().x + 2.5 * TAB_PADDING, TAB_HEIGHT), Sense::click());
    let label = format!("{title}{}", if is_modified { ", unsaved" } else { "" });
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_front, &label));
    let color = match () {
        () if has_error || document.has_conflict() => theme::ERROR,
        () if is_front || response.hovered() || response.has_focus() => theme::BRIGHT,
        () if document.is_library() => code::LINE_NUMBER,
        () => theme::DIM,
    };
    let painter = ui.painter();
    if is_front {
        painter.hline(rect.x_range(), rect.bottom() - 1.0, Stroke::new(2.0, theme::ACCENT));
    }
    painter.galley(rect.left_center() + vec2(TAB_PADDING, -galley.size().y / 2.0), galley, color);
    if is_modified {
        painter.circle_filled(rect.right_center() - vec2(0.75 * TAB_PADDING, 0.0), 3.0, theme::ACCENT);
    }
    response.on_hover_text(document.address.file.display().to_string())
}

fn banner(ui: &mut Ui, color: Color32, text: &str, buttons: impl FnOnce(&mut Ui)) {
    theme::bar().fill(theme::PANEL.lerp_to_gamma(color, 0.14)).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = theme::GAP;
        ui.add(Label::new(RichText::new(text).color(theme::BRIGHT)).wrap());
        ui.horizontal_wrapped(buttons);
    });
}
