//! Lays out the editor beside the viewport or over it: the code, the tabs, the banners and the footer.

use std::sync::Arc;

use egui::{
    Align, Area, Button, Color32, Event, Frame, Id, InputState, Key, Label, Layout, Modifiers, Order, Panel, Rect,
    RichText, Ui, UiBuilder, vec2,
};
use shadepad_sketch::files::built_in;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;
use shaderc_core::{Diagnostic, Location};

use super::code::{Annotator, Code, CodeStyle, Tunable};
use super::pick::Pinned;
use super::popups::{context_menu, explain_tuning, has_rested, show_table, tooltip};
use super::probe::Readings;
use super::state::{Editor, FONT_SIZES};
use super::symbols::Outcome;
use super::tabs::Tabs;
use super::wgsl::{GlslDocument, Linked, Wgsl};
use super::{audience, diagnostic_marks, help, hits};
use crate::command::editor::Action;
use crate::command::{Command, History};
use crate::edit::{Document, LiteralKind, Resolution};
use crate::problems;
use crate::theme::{self, code};

const MIN_WIDTH: f32 = 240.0;
/// The width that the panel leaves for the viewport.
const MIN_VIEWPORT_WIDTH: f32 = 120.0;
/// If the browser leaves less room, the editor goes under the viewport.
const SIDE_BY_SIDE: f32 = 1100.0;
/// In a narrower panel, the WGSL goes under the GLSL.
const TWO_COLUMNS: f32 = 640.0;

/// What the editor needs to know about the open sketch.
pub(crate) struct SketchInfo<'a> {
    pub request: &'a Request,
    pub problems: &'a [Diagnostic],
    /// The problems that are listed under the code.
    pub listed: &'a [&'a Diagnostic],
    pub plan: Option<&'a Arc<Plan>>,
    /// `plan` is from before the latest change.
    pub is_out_of_date: bool,
    /// What the window's Redo, and what its Undo, would apply to.
    pub next_steps: [Option<History>; 2],
}

impl Editor {
    pub(crate) fn show_to_audience(&mut self, ui: &Ui) {
        if let Some(front) = self.front() {
            audience::show(ui, &mut self.workspace.documents[front].buffer);
        }
    }

    /// Shows the editor as a panel to the left of the viewport.
    pub(crate) fn show_beside(
        &mut self,
        ui: &mut Ui,
        sketch: &SketchInfo,
        has_browser: bool,
        commands: &mut Vec<Command>,
    ) {
        let (room, frame) = (ui.available_width(), Frame::new().fill(code::PAGE));
        if has_browser && room < SIDE_BY_SIDE {
            let height = ui.available_height();
            let panel = Panel::bottom("editor under the viewport").frame(frame).resizable(true);
            let panel = panel.default_size((0.45 * height).round()).size_range(0.2 * height..=0.8 * height);
            panel.show(ui, |ui| self.content(ui, sketch, commands));
            return;
        }
        let most = (room - MIN_VIEWPORT_WIDTH).max(room / 2.0);
        // With the WGSL or beside the browser the panel has another width, which is not remembered.
        let (id, width) = match (self.layout.wgsl, has_browser) {
            (true, _) => ("editor and WGSL", 0.75 * room),
            (_, true) => ("editor beside the browser", 0.5 * room),
            _ => ("editor", self.layout.width.map_or(0.56 * room, f32::from)),
        };
        let panel = Panel::left(id).frame(frame).default_size(width.round());
        let shown = panel.size_range(MIN_WIDTH.min(most)..=most).show(ui, |ui| self.content(ui, sketch, commands));
        if !self.layout.wgsl && !has_browser {
            self.layout.width = Some(shown.response.rect.width().round() as u16);
        }
    }

    pub(crate) fn show_over(&mut self, ui: &Ui, image: Rect, sketch: &SketchInfo, commands: &mut Vec<Command>) {
        let area = Area::new(Id::unique("overlay")).order(Order::Middle).fixed_pos(image.min).constrain(false);
        // While pixels are being picked, the space beside the code belongs to the viewport.
        let is_picking = !self.probe.0.is_empty() || ui.input(|input| input.modifiers.alt);
        area.interactable(!(is_picking && self.is_over_space)).fade_in(false).show(ui.ctx(), |ui| {
            ui.set_clip_rect(image);
            ui.scope_builder(UiBuilder::new().max_rect(image), |ui| self.content(ui, sketch, commands));
        });
    }

    fn content(&mut self, ui: &mut Ui, sketch: &SketchInfo, commands: &mut Vec<Command>) {
        let whole = ui.available_rect_before_wrap();
        ui.take_available_space();
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(whole));
        ui.shrink_clip_rect(whole);
        let Some(front) = self.front() else {
            ui.centered_and_justified(|ui| ui.label(RichText::new("No text has been read.").color(theme::DIM)));
            return;
        };
        self.handle_input(ui, whole);
        self.handle_undo_keys(ui, front, sketch, commands);
        self.show_naming(ui, sketch);
        self.update_symbols(ui, front, sketch, commands);
        let header = code::header(self.layout.overlay);
        let strip = |panel: Panel| panel.frame(header).resizable(false).show_separator_line(false);
        strip(Panel::top("tabs")).frame(header.inner_margin(0)).show_separator_line(!self.layout.overlay).show(
            ui,
            |ui| {
                Tabs { editor: self, plan: sketch.plan.map(Arc::as_ref), problems: sketch.problems }
                    .show(ui, front, commands)
            },
        );
        strip(Panel::bottom("footer")).show(ui, |ui| self.show_footer(ui, front, commands));
        if !sketch.listed.is_empty() {
            problems::panel(ui, header, sketch.listed, commands);
        }
        if self.symbols.listed.is_some() {
            strip(Panel::bottom("references")).show(ui, |ui| self.show_references(ui));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        self.show_banner(ui, front, commands);
        if self.finder.mode.is_some() {
            header.show(ui, |ui| self.show_finder(ui, front));
        }
        let font_size = self.layout.font_size.clamp(*FONT_SIZES.start(), *FONT_SIZES.end()).into();
        let style = CodeStyle { font_size, wraps: self.layout.wrap, is_overlay: self.layout.overlay };
        let mut rect = ui.available_rect_before_wrap();
        if self.layout.wgsl
            && let Some(plan) = sketch.plan
        {
            let is_wide = rect.width() >= TWO_COLUMNS;
            let halves =
                if is_wide { rect.split_left_right_at_fraction(0.5) } else { rect.split_top_bottom_at_fraction(0.5) };
            rect = halves.0;
            self.show_wgsl(&mut part(ui, "wgsl", halves.1), front, plan, sketch.is_out_of_date, style);
            ui.painter().vline(halves.1.left(), halves.1.y_range(), ui.visuals().window_stroke);
        }
        self.show_code(&mut part(ui, "glsl", rect), front, sketch, style, commands);
    }

    fn handle_input(&mut self, ui: &Ui, whole: Rect) {
        let is_pressed_outside = ui.input(|input| {
            input.pointer.any_pressed() && input.pointer.interact_pos().is_some_and(|point| !whole.contains(point))
        });
        // egui waits for a click, but after dragging a slider, Undo should mean that slider.
        if is_pressed_outside {
            ui.memory_mut(|memory| [Self::id(), Wgsl::id()].map(|id| memory.surrender_focus(id)));
        }
        let is_searching = self.finder.mode.is_some();
        if is_searching && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            self.finder.close();
            self.wants_focus = true;
        }
        self.symbols.listed.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
    }

    /// Takes Undo and Redo where they apply to more than the text in front: a change of the passes that came after the
    /// last work on the text, or an edit of several tabs. What came after such an edit may depend on it, and goes first.
    fn handle_undo_keys(&mut self, ui: &Ui, front: usize, sketch: &SketchInfo, commands: &mut Vec<Command>) {
        if !ui.memory(|memory| memory.has_focus(Self::id())) {
            return;
        }
        for (modifiers, is_undo) in [(Modifiers::COMMAND | Modifiers::SHIFT, false), (Modifiers::COMMAND, true)] {
            let (document, next) = (&self.workspace.documents[front], sketch.next_steps[usize::from(is_undo)]);
            let is_batch = self.batches.is_next_in(&self.workspace, &document.address, is_undo);
            let redoes_other = !is_undo && next.is_some() && !document.buffer.can_redo();
            let belongs_to_window = is_batch || redoes_other || next == Some(History::Passes);
            if !belongs_to_window || !ui.input_mut(|input| take_one_key(input, modifiers, Key::Z)) {
                continue;
            }
            if next.is_some() {
                commands.push(if is_undo { Command::Undo } else { Command::Redo });
            } else {
                self.undo_or_redo(front, is_undo);
            }
        }
    }

    fn show_finder(&mut self, ui: &mut Ui, front: usize) {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 4.0;
        if self.finder.show(ui, &mut self.workspace, &mut self.batches, front) {
            self.views.entry(self.workspace.documents[front].address.clone()).or_default().reveal();
        }
        if !self.finder.hits().is_empty()
            && let Some(hit) = hits::show(ui, self.finder.hits()).cloned()
        {
            self.go_to_hit(&hit);
        }
        self.wants_focus |= self.finder.mode.is_none();
    }

    fn show_references(&mut self, ui: &mut Ui) {
        let Some((title, listed)) = &self.symbols.listed else { return };
        let is_closed = hits::header(ui, title);
        if let Some(hit) = hits::show(ui, listed).cloned() {
            self.go_to_hit(&hit);
        }
        if is_closed {
            self.symbols.listed = None;
        }
    }

    fn update_symbols(&mut self, ui: &Ui, front: usize, sketch: &SketchInfo, commands: &mut Vec<Command>) {
        let was_renaming = self.symbols.is_renaming();
        match self.symbols.update(ui.ctx(), (&mut self.workspace, &mut self.batches), front, sketch.request) {
            Some(Outcome::Failed(error)) => commands.push(Command::ReportError(error.message().into())),
            Some(Outcome::Outline(items)) => commands.push(Command::ChooseSymbol(items)),
            Some(Outcome::Renamed(renamed)) => {
                commands.push(Command::RenameControls(renamed.controls));
                self.build_trigger.request();
            }
            None => {}
        }
        self.wants_focus |= was_renaming && !self.symbols.is_renaming();
    }

    fn show_wgsl(&mut self, ui: &mut Ui, front: usize, plan: &Arc<Plan>, is_out_of_date: bool, style: CodeStyle) {
        let document = &self.workspace.documents[front];
        let is_named = &|name: &str| self.workspace.is_named(&document.address, name);
        let glsl = GlslDocument {
            title: document.title(),
            line: document.buffer.line_of(document.buffer.selection().caret),
            is_named,
        };
        if let Some(place) = self.wgsl.show(ui, plan, &glsl, is_out_of_date, style) {
            self.go_to(&place);
        }
    }

    fn take_focus_if_wanted(&mut self, ui: &Ui) {
        // The request for the focus waits while a click, a dialog or an invisible frame would take it away again.
        let is_covered = ui.memory(|memory| memory.top_modal_layer().is_some());
        if self.wants_focus && (ui.input(|input| input.pointer.any_click()) || !ui.is_visible() || is_covered) {
            if !is_covered {
                ui.ctx().request_repaint();
            }
        } else if std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(Self::id()));
        }
    }

    fn show_code(
        &mut self,
        ui: &mut Ui,
        front: usize,
        sketch: &SketchInfo,
        style: CodeStyle,
        commands: &mut Vec<Command>,
    ) {
        self.take_focus_if_wanted(ui);
        let definitions = self.help.take_replies(ui.ctx(), &self.workspace.documents[front].address);
        if !definitions.is_empty() {
            self.note_jump();
        }
        self.wants_focus |= definitions.iter().any(|location| self.go_to(location).is_some());
        if !self.workspace.documents[front].is_library() {
            self.help.handle_keys(ui, &mut self.workspace.documents[front].buffer);
        }
        let diagnostics = self.diagnostics(front, sketch.problems);
        let address = self.workspace.documents[front].address.clone();
        let probed = self.probe.0.iter().find(|(name, _)| self.workspace.is_named(&address, name));
        let document = &mut self.workspace.documents[front];
        let readings = Readings::new(probed.map(|(_, probed)| probed), &document.buffer);
        let pinned = Pinned(document.buffer.pin.clone());
        let is_linked = ui.memory(|memory| memory.has_focus(Wgsl::id()));
        let linked = Linked(is_linked.then(|| document.buffer.line_of(document.buffer.selection().caret)));
        let annotators: [&dyn Annotator; 6] = [&self.symbols, &self.finder, &diagnostics, &linked, &readings, &pinned];
        let output = Code {
            id: Self::id(),
            label: "Source code",
            is_read_only: document.is_library(),
            view: self.views.entry(document.address.clone()).or_default(),
            buffer: &mut document.buffer,
            annotators: &annotators,
            style,
        }
        .show(ui);
        if !ui.input(|input| input.pointer.any_down()) {
            self.is_over_space = output.is_over_space;
        }
        if output.was_tuned {
            self.build_trigger.request();
        }
        if output.was_used {
            // From here on, no file that a build finds pushes this document from the front.
            self.active.get_or_insert_with(|| document.address.clone());
        }
        match output.clicked.map(|line| (line, diagnostics.fix_on(line))) {
            Some((_, Some(fix))) => commands.push(Command::Editor(Action::Fix(fix.clone()))),
            Some((line, None)) => self.table = Some((address.clone(), line)),
            None => {}
        }
        let table = self
            .table
            .as_ref()
            .filter(|(of, _)| *of == address)
            .and_then(|(_, line)| Some((*line, readings.on(*line)?)));
        if table.is_some_and(|(line, record)| !show_table(ui, line, record)) {
            self.table = None;
        }
        let pointed_at = output.hovered.map(|place| diagnostics.at(place)).unwrap_or_default();
        let record =
            output.hovered.filter(|(_, character)| character.is_none()).and_then(|(line, _)| readings.on(line));
        if !pointed_at.is_empty() {
            tooltip(ui, |ui| {
                for problem in pointed_at {
                    diagnostic_marks::explain(ui, problem);
                }
            });
        } else if table.is_none()
            && let Some(record) = record
        {
            tooltip(ui, |ui| record.show(ui, 6.0));
        } else if let Some(tunable) = output.tunable {
            tooltip(ui, |ui| explain_tuning(ui, tunable));
        } else if !self.help.hovered().is_empty() {
            tooltip(ui, |ui| help::describe(ui, self.help.hovered()));
        }
        if output.tunable == Some(Tunable::Number) && has_rested(ui) {
            self.hovered_number = output.hovered.and_then(|(line, character)| self.location(front, line, character?));
        }
        output.response.context_menu(|ui| {
            let kinds = [LiteralKind::Number, LiteralKind::Colour].into_iter();
            context_menu(ui, kinds.filter(|&kind| self.extraction(kind).is_some()), commands);
        });
        self.wants_focus |= self.help.show(ui, &mut self.workspace, front, &output, sketch.request);
    }

    /// A line and a character of a document, both from 0, as builds name the place.
    fn location(&self, document: usize, line: usize, character: usize) -> Option<Location> {
        let Document { address, buffer, .. } = &self.workspace.documents[document];
        let text = buffer.line(line);
        let (byte, _) = text.char_indices().nth(character)?;
        let mut place = Location::new(&self.workspace.name_of(address)?, &text, byte..byte);
        place.line += line as u32;
        Some(place)
    }

    fn show_naming(&mut self, ui: &Ui, sketch: &SketchInfo) {
        let Some(naming) = &mut self.naming else { return };
        if !naming.show(ui.ctx(), &mut self.workspace, sketch.plan.map(Arc::as_ref)) {
            self.naming = None;
            self.build_trigger.request();
            self.wants_focus = true;
        }
    }

    /// Shows what the user should know or has to decide about the document in front.
    fn show_banner(&mut self, ui: &mut Ui, front: usize, commands: &mut Vec<Command>) {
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
        } else if let Some(damage) = self.workspace.unwritable_reason(&document.address) {
            banner(ui, theme::WARNING, &format!("{title} {damage}."), |ui| {
                Command::ChooseCopyPath.button(ui, commands)
            });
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

    fn show_footer(&self, ui: &mut Ui, front: usize, commands: &mut Vec<Command>) {
        let document = &self.workspace.documents[front];
        ui.spacing_mut().interact_size.y = 18.0;
        ui.spacing_mut().button_padding = vec2(6.0, 1.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        let mut offer = |ui: &mut Ui, text: &str, is_highlighted: bool, command: Command| {
            let text = RichText::new(text).small().color(if is_highlighted { theme::ACCENT } else { theme::DIM });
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

/// Takes the first press of a key out of the input, and leaves any repeats.
fn take_one_key(input: &mut InputState, wanted: Modifiers, wanted_key: Key) -> bool {
    let is_press = |event: &Event| matches!(*event, Event::Key { key, modifiers, pressed: true, .. } if key == wanted_key && modifiers.matches_exact(wanted));
    input.events.iter().position(is_press).map(|index| input.events.remove(index)).is_some()
}

fn part(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let mut part = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
    part.shrink_clip_rect(rect);
    part
}

fn banner(ui: &mut Ui, color: Color32, text: &str, buttons: impl FnOnce(&mut Ui)) {
    theme::bar().fill(theme::PANEL.lerp_to_gamma(color, 0.14)).show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = theme::GAP;
        ui.add(Label::new(RichText::new(text).color(theme::BRIGHT)).wrap());
        ui.horizontal_wrapped(buttons);
    });
}
