//! Lays out the editor, beside the picture or over it.

use std::sync::Arc;

use egui::{Area, Frame, Id, Key, Modifiers, Order, Panel, Rect, RichText, Ui, UiBuilder};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::request::Request;
use shaderc_core::Diagnostic;

use super::action::FONT_SIZES;
use super::code::{Annotator, Code, Look};
use super::pick::Pinned;
use super::popups::{context_menu, explain_tuning, show_table, tooltip};
use super::probe::Readings;
use super::wgsl::{Beside, Linked, Wgsl};
use super::{Action, Editor, diagnostic_marks, help};
use crate::command::Command;
use crate::problems;
use crate::theme::{self, code};

const LEAST_WIDTH: f32 = 240.0;
/// What the panel leaves for the picture.
const LEAST_IMAGE: f32 = 120.0;
/// In less, the WGSL goes under the GLSL.
const TWO_COLUMNS: f32 = 640.0;

/// What the editor is told about the sketch.
pub(crate) struct Scene<'a> {
    pub request: &'a Request,
    pub problems: &'a [Diagnostic],
    /// Those of them that are listed under the code.
    pub listed: &'a [&'a Diagnostic],
    pub plan: Option<&'a Arc<Plan>>,
    /// `plan` is from before the latest change.
    pub is_out_of_date: bool,
}

impl Editor {
    /// Takes its share of what is left.
    pub(crate) fn show_beside(&mut self, ui: &mut Ui, scene: &Scene, commands: &mut Vec<Command>) {
        let room = ui.available_width();
        let most = (room - LEAST_IMAGE).max(room / 2.0);
        // With the WGSL it has another width, which is not remembered.
        let (id, width) = match self.layout.wgsl {
            true => ("editor and WGSL", 0.75 * room),
            false => ("editor", self.layout.width.map_or(0.56 * room, f32::from)),
        };
        let panel = Panel::left(id).frame(Frame::new().fill(code::PAGE)).default_size(width.round());
        let shown = panel.size_range(LEAST_WIDTH.min(most)..=most).show(ui, |ui| self.content(ui, scene, commands));
        if !self.layout.wgsl {
            self.layout.width = Some(shown.response.rect.width().round() as u16);
        }
    }

    pub(crate) fn show_over(&mut self, ui: &Ui, image: Rect, scene: &Scene, commands: &mut Vec<Command>) {
        let area = Area::new(Id::unique("overlay")).order(Order::Middle).fixed_pos(image.min).constrain(false);
        // While pixels are being picked, the space beside the code belongs to the picture.
        let is_picking = !self.probe.0.is_empty() || ui.input(|input| input.modifiers.alt);
        area.interactable(!(is_picking && self.is_over_space)).fade_in(false).show(ui.ctx(), |ui| {
            ui.set_clip_rect(image);
            ui.scope_builder(UiBuilder::new().max_rect(image), |ui| self.content(ui, scene, commands));
        });
    }

    fn content(&mut self, ui: &mut Ui, scene: &Scene, commands: &mut Vec<Command>) {
        let whole = ui.available_rect_before_wrap();
        ui.take_available_space();
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(whole));
        ui.shrink_clip_rect(whole);
        let Some(front) = self.front() else {
            ui.centered_and_justified(|ui| ui.label(RichText::new("No text has been read.").color(theme::DIM)));
            return;
        };
        self.follow_input(ui, whole);
        let header = code::header(self.layout.overlay);
        let strip = |panel: Panel| panel.frame(header).resizable(false).show_separator_line(false);
        strip(Panel::top("tabs"))
            .frame(header.inner_margin(0))
            .show(ui, |ui| self.show_tabs(ui, front, scene.problems));
        strip(Panel::bottom("footer")).show(ui, |ui| self.show_footer(ui, front, commands));
        if !scene.listed.is_empty() {
            problems::panel(ui, header, scene.listed, commands);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        self.show_banner(ui, front, commands);
        if self.finder.mode.is_some() {
            header.show(ui, |ui| self.show_finder(ui, front));
        }
        let font_size = self.layout.font_size.clamp(*FONT_SIZES.start(), *FONT_SIZES.end()).into();
        let look = Look { font_size, wraps: self.layout.wrap, is_overlay: self.layout.overlay };
        let mut rect = ui.available_rect_before_wrap();
        if let Some(plan) = scene.plan.filter(|_| self.layout.wgsl) {
            let is_wide = rect.width() >= TWO_COLUMNS;
            let halves =
                if is_wide { rect.split_left_right_at_fraction(0.5) } else { rect.split_top_bottom_at_fraction(0.5) };
            rect = halves.0;
            self.show_wgsl(&mut part(ui, "wgsl", halves.1), front, plan, scene.is_out_of_date, look);
            ui.painter().vline(halves.1.left(), halves.1.y_range(), ui.visuals().window_stroke);
        }
        self.show_code(&mut part(ui, "glsl", rect), front, scene, look, commands);
    }

    fn follow_input(&mut self, ui: &Ui, whole: Rect) {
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
    }

    fn show_finder(&mut self, ui: &mut Ui, front: usize) {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 4.0;
        let document = &mut self.workspace.documents[front];
        if self.finder.show(ui, document) {
            self.views.entry(document.address.clone()).or_default().reveal();
            self.was_used_last = true;
        }
        self.wants_focus |= self.finder.mode.is_none();
    }

    fn show_wgsl(&mut self, ui: &mut Ui, front: usize, plan: &Arc<Plan>, is_stale: bool, look: Look) {
        let document = &self.workspace.documents[front];
        let is_named = &|name: &str| self.workspace.is_named(&document.address, name);
        let glsl = Beside {
            title: document.title(),
            line: document.buffer.line_of(document.buffer.selection().caret),
            is_named,
        };
        if let Some(place) = self.wgsl.show(ui, plan, &glsl, is_stale, look) {
            self.go_to(&place);
        }
    }

    fn show_code(&mut self, ui: &mut Ui, front: usize, scene: &Scene, look: Look, commands: &mut Vec<Command>) {
        // The click on a tab that asks for the focus would also take it away, as would a dialog or a hidden frame.
        let is_covered = ui.memory(|memory| memory.top_modal_layer().is_some());
        if self.wants_focus && (ui.input(|input| input.pointer.any_click()) || !ui.is_visible() || is_covered) {
            if !is_covered {
                ui.ctx().request_repaint();
            }
        } else if std::mem::take(&mut self.wants_focus) {
            ui.memory_mut(|memory| memory.request_focus(Self::id()));
        }
        self.prepare_help(ui, front);
        let errors = self.errors(front, scene.problems);
        let address = self.workspace.documents[front].address.clone();
        let probed = self.probe.0.iter().find(|(name, _)| self.workspace.is_named(&address, name));
        let document = &mut self.workspace.documents[front];
        let readings = Readings::new(probed.map(|(_, probed)| probed), &document.buffer);
        let pinned = Pinned(document.buffer.pin.clone());
        let is_linked = ui.memory(|memory| memory.has_focus(Wgsl::id()));
        let linked = Linked(is_linked.then(|| document.buffer.line_of(document.buffer.selection().caret)));
        let annotators: [&dyn Annotator; 5] = [&self.finder, &errors, &linked, &readings, &pinned];
        let output = Code {
            id: Self::id(),
            label: "Source code",
            is_read_only: document.is_library(),
            view: self.views.entry(document.address.clone()).or_default(),
            buffer: &mut document.buffer,
            annotators: &annotators,
            look,
        }
        .show(ui);
        if !ui.input(|input| input.pointer.any_down()) {
            self.is_over_space = output.is_over_space;
        }
        if output.was_tuned {
            self.pace.hurry();
        }
        if output.was_used {
            // From here on, no file that a build finds pushes it from the front.
            self.active.get_or_insert_with(|| document.address.clone());
            self.was_used_last = true;
        }
        match output.clicked.map(|line| (line, errors.fix_on(line))) {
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
        let pointed_at = output.hovered.map(|place| errors.at(place)).unwrap_or_default();
        let record =
            output.hovered.filter(|(_, character)| character.is_none()).and_then(|(line, _)| readings.on(line));
        if !pointed_at.is_empty() {
            tooltip(ui, |ui| pointed_at.iter().for_each(|problem| diagnostic_marks::explain(ui, problem)));
        } else if let Some(record) = record.filter(|_| table.is_none()) {
            tooltip(ui, |ui| record.show(ui, 6.0));
        } else if let Some(tunable) = output.tunable {
            tooltip(ui, |ui| explain_tuning(ui, tunable));
        } else if !self.help.hovered().is_empty() {
            tooltip(ui, |ui| help::describe(ui, self.help.hovered()));
        }
        output.response.context_menu(|ui| context_menu(ui, commands));
        self.show_help(ui, front, &output, scene.request);
    }
}

fn part(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let mut part = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
    part.shrink_clip_rect(rect);
    part
}
