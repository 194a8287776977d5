//! Handles selecting with the mouse in the code widget.

use std::ops::Range;

use egui::style::ScrollAnimation;
use egui::{Event, OutputCommand, PointerButton, Pos2, Response, Ui};

use super::grid::Grid;
use super::state::{Code, Pointer, Unit};
use crate::edit::{Keystroke, Selection};

/// How quickly the text scrolls when a drag has left the widget: this many times the distance, each second.
const SCROLL_SPEED: f32 = 12.0;

impl Code<'_> {
    pub(super) fn handle_pointer(&mut self, ui: &Ui, response: &Response, grid: &Grid) {
        let is_pointed_at = response.hovered() || response.is_pointer_button_down_on();
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers }
                    if is_pointed_at =>
                {
                    response.request_focus();
                    let place = grid.place(self.buffer, pos);
                    let line = self.buffer.line_of(place);
                    if grid.fold_column().contains(pos) && self.buffer.can_fold(line) {
                        self.buffer.toggle_fold(line);
                    } else if modifiers.alt && !modifiers.shift {
                        self.buffer.toggle_caret(place);
                    } else {
                        self.press(ui, grid, pos, modifiers.shift);
                    }
                }
                // A context menu is about what was clicked.
                Event::PointerButton { pos, button: PointerButton::Secondary, pressed: true, .. } if is_pointed_at => {
                    let place = grid.place(self.buffer, pos);
                    if !self.buffer.selection().range().contains(&place) {
                        self.buffer.select(Selection::at(place));
                    }
                }
                Event::MiddleClickPaste { pos, text } if is_pointed_at && !self.is_read_only => {
                    response.request_focus();
                    self.buffer.select(Selection::at(grid.place(self.buffer, pos)));
                    self.buffer.apply(Keystroke::Paste(text));
                }
                _ => {}
            }
        }
        let (Some((unit, first)), Some(point)) = (self.view.pointer.drag.clone(), ui.ctx().pointer_interact_pos())
        else {
            return;
        };
        let last = self.unit_at(unit, grid.place(self.buffer, point));
        self.buffer.select(if last.start < first.start { first.end..last.start } else { first.start..last.end });

        let outside = response.rect.clamp(point) - point;
        if !ui.input(|input| input.pointer.primary_down()) {
            self.view.pointer.drag = None;
            if !self.buffer.selection().is_empty() {
                ui.ctx().send_cmd(OutputCommand::TextSelectionSettled(self.buffer.selected()));
            }
        } else if outside.length() > 0.0 {
            let fraction = SCROLL_SPEED * ui.input(|input| input.stable_dt).min(0.1);
            ui.scroll_with_delta_animation(outside * fraction, ScrollAnimation::none());
            ui.ctx().request_repaint();
        }
    }

    fn press(&mut self, ui: &Ui, grid: &Grid, point: Pos2, extends: bool) {
        let (now, options) = (ui.input(|input| input.time), ui.ctx().options(|options| options.input_options));
        let follows = |&(time, before, _): &(f64, Pos2, u32)| {
            now - time < options.max_double_click_delay && before.distance(point) < options.max_click_dist
        };
        let count = self.view.pointer.press.filter(follows).map_or(1, |(.., count)| count + 1);
        let unit = match count {
            _ if grid.gutter.contains(point) => Unit::Line,
            1 => Unit::Character,
            2 => Unit::Word,
            _ => Unit::Line,
        };
        let anchor = self.buffer.selection().anchor;
        let first = if extends { anchor..anchor } else { self.unit_at(unit, grid.place(self.buffer, point)) };
        self.view.pointer = Pointer { press: Some((now, point, count)), drag: Some((unit, first)) };
    }

    fn unit_at(&mut self, unit: Unit, place: usize) -> Range<usize> {
        let line = self.buffer.line_of(place);
        match unit {
            Unit::Character => place..place,
            Unit::Word => self.buffer.word_at(place),
            Unit::Line => self.buffer.whole_lines(line..line + 1),
        }
    }
}
