//! Dragging a number, and picking a colour. Both edit the text as they go, and each gesture is one step to undo.

use std::ops::Range;

use egui::color_picker::Alpha;
use egui::ecolor::Hsva;
use egui::{CursorIcon, Event, Id, InputState, Key, Modifiers, Popup, PopupCloseBehavior, Pos2, Rect, Response, Ui};

use super::grid::Grid;
use super::state::{Code, Drag, Picker};
use crate::edit::{Colour, Language, Number, UndoGroup};
use crate::widgets::color_picker;

/// A literal under the pointer that can be dragged or picked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tunable {
    Number,
    Colour,
}

impl Code<'_> {
    pub(super) fn can_be_tuned(&self) -> bool {
        !self.is_read_only && self.buffer.language() == Language::Glsl
    }

    /// Returns whether tuning has consumed the pointer, and which kind of literal the pointer is over.
    pub(super) fn tune(&mut self, ui: &Ui, response: &Response, grid: &Grid) -> (bool, Option<Tunable>) {
        self.view.tuning.target = None;
        if !self.can_be_tuned() {
            return (false, None);
        }
        if std::mem::take(&mut self.view.tuning.is_asked) {
            let (line, character) = self.buffer.position(self.buffer.selection().caret);
            let nearest = |colour: &Colour| (colour.extent().end < character, colour.name.start.abs_diff(character));
            let colours = self.buffer.colours(line);
            let around = colours.iter().find(|colour| colour.extent().contains(&character));
            if let Some(colour) = around.or(colours.iter().min_by_key(|it| nearest(it))) {
                self.open_picker(line, colour);
            }
        }
        let (is_taken, tunable) =
            if self.view.tuning.drag.is_some() { (true, None) } else { self.point(ui, response, grid) };
        self.continue_drag(ui);
        self.show_picker(ui, grid);
        (is_taken, tunable)
    }

    fn point(&mut self, ui: &Ui, response: &Response, grid: &Grid) -> (bool, Option<Tunable>) {
        let (is_armed, press) = ui.input(|input| {
            let press = if input.pointer.primary_pressed() { input.pointer.press_origin() } else { None };
            (input.modifiers.command || input.modifiers.alt, press)
        });
        if !response.hovered() && !response.is_pointer_button_down_on() {
            return (false, None);
        }
        let point = press.or(ui.ctx().pointer_hover_pos());
        let Some((point, (line, Some(character)))) = point.and_then(|it| Some((it, grid.hovered(self.buffer, it)?)))
        else {
            return (false, None);
        };
        let is_pressed = is_armed && press.is_some();
        if let Some((places, number)) = self.buffer.number_at(line, character) {
            self.view.tuning.target = is_armed.then(|| places.clone());
            if is_pressed {
                response.request_focus();
                self.begin_drag(ui, places, number, point);
            }
            return (is_pressed, Some(Tunable::Number));
        }
        let colour = self.buffer.colours(line).into_iter().find(|colour| colour.name.contains(&character));
        let Some(colour) = colour else { return (false, None) };
        let name = self.buffer.place(line, colour.name.start)..self.buffer.place(line, colour.name.end);
        self.view.tuning.target = is_armed.then_some(name);
        if is_armed && response.clicked() {
            self.open_picker(line, &colour);
        }
        (is_pressed, Some(Tunable::Colour))
    }

    fn begin_drag(&mut self, ui: &Ui, places: Range<usize>, number: Number, Pos2 { x: pointer, .. }: Pos2) {
        self.buffer.end_undo_group();
        let (revision, frame) = (self.buffer.revision(), ui.ctx().cumulative_frame_nr());
        self.view.tuning.drag = Some(Drag { number, places, revision, frame, pointer, distance: 0.0, is_fine: false });
    }

    fn continue_drag(&mut self, ui: &Ui) {
        let frame = ui.ctx().cumulative_frame_nr();
        let goes_on = |drag: &Drag| drag.revision == self.buffer.revision() && drag.frame + 1 >= frame;
        let Some(mut drag) = self.view.tuning.drag.take().filter(goes_on) else { return };
        drag.frame = frame;
        let (pointer, is_held, is_fine) = ui.input(|input| {
            (release(input).or(input.pointer.latest_pos()), input.pointer.primary_down(), input.modifiers.shift)
        });
        let pointer = pointer.map_or(drag.pointer, |point| point.x);
        let moved = f64::from(pointer - std::mem::replace(&mut drag.pointer, pointer));
        drag.distance += if is_fine { moved / 10.0 } else { moved };
        drag.is_fine |= is_fine;

        let text = drag.number.dragged(drag.distance, drag.is_fine.into());
        self.buffer.edit(&[(drag.places.clone(), &text)], Some(UndoGroup::Tuning));
        drag.places.end = drag.places.start + text.len();
        drag.revision = self.buffer.revision();
        if ui.input_mut(|input| input.consume_key(input.modifiers, Key::Escape))
            || !is_held && text == drag.number.written
        {
            self.buffer.cancel_undo_group(UndoGroup::Tuning);
        } else if is_held {
            self.view.tuning.target = Some(drag.places.clone());
            self.view.tuning.drag = Some(drag);
        } else {
            self.buffer.end_undo_group();
        }
    }

    fn open_picker(&mut self, line: usize, colour: &Colour) {
        self.buffer.end_undo_group();
        self.view.tuning.picker = Some(Picker {
            line,
            character: colour.name.start,
            revision: self.buffer.revision(),
            colour: Hsva::from_srgb(colour.bytes()),
            brightness: colour.brightness(),
            is_new: true,
        });
    }

    fn show_picker(&mut self, ui: &Ui, grid: &Grid) {
        let picker = self.view.tuning.picker.take().filter(|picker| picker.revision == self.buffer.revision());
        let Some(mut picker) = picker else { return };
        let colour = self.buffer.colours(picker.line).into_iter().find(|colour| colour.name.start == picker.character);
        let Some(colour) = colour else { return };
        let anchor: Rect = grid.cell_at(self.buffer, self.buffer.place(picker.line, picker.character));
        let mut is_open = !ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        let is_new = std::mem::take(&mut picker.is_new);
        let closing = if is_new { PopupCloseBehavior::IgnoreClicks } else { PopupCloseBehavior::CloseOnClickOutside };
        let popup = Popup::new(Id::unique("colour in code"), ui.ctx().clone(), anchor, ui.layer_id());
        let shown = popup
            .open_bool(&mut is_open)
            .close_behavior(closing)
            .gap(4.0)
            .show(|ui| color_picker(ui, &mut picker.colour, Alpha::Opaque));
        if shown.is_some_and(|shown| shown.inner) {
            let start = self.buffer.line_range(picker.line).start;
            let edits = colour.edits(picker.colour.to_srgb(), picker.brightness).into_iter();
            let edits = Vec::from_iter(edits.map(|(range, text)| (start + range.start..start + range.end, text)));
            self.buffer.edit(&edits, Some(UndoGroup::Tuning));
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.buffer.end_undo_group();
        }
        self.view.tuning.picker = is_open.then(|| Picker { revision: self.buffer.revision(), ..picker });
    }

    pub(super) fn tuning_cursor(&self, tunable: Option<Tunable>) -> Option<CursorIcon> {
        let is_colour = tunable == Some(Tunable::Colour);
        self.view
            .tuning
            .target
            .as_ref()
            .map(|_| if is_colour { CursorIcon::PointingHand } else { CursorIcon::ResizeHorizontal })
    }
}

/// Where the button was released. In a slow frame, the pointer may have moved on since.
fn release(input: &InputState) -> Option<Pos2> {
    input.events.iter().find_map(|event| match *event {
        Event::PointerButton { pos, pressed: false, .. } => Some(pos),
        _ => None,
    })
}
