//! A widget that shows a buffer and lets the user edit it. It lays out only what is in sight, on a grid of equal cells.
//!
//! It knows nothing of sketches. Whatever is to be shown among the text comes from [`Annotator`]s.

mod annotation;
mod keys;
mod paint;
mod pointer;

use std::ops::Range;

use egui::style::ScrollAnimation;
use egui::text_edit::TextEditState;
use egui::{
    Align, Color32, CursorIcon, EventFilter, FocusDirection, FontId, Id, Pos2, Rect, Response, Role, ScrollArea, Sense,
    Ui, Vec2, WidgetInfo, vec2,
};

pub(super) use annotation::{Annotation, Annotator, Line, Mark, MarkStyle};
use pointer::Pointer;

use crate::edit::columns::{character_at, column_of};
use crate::edit::{Buffer, Selection};

/// The height of a row, in font sizes.
const LEADING: f32 = 1.42;
/// Empty rows after the last line.
const OVERSCROLL: usize = 4;
/// The cells and rows that are kept in sight around the caret.
const SURROUNDINGS: Vec2 = vec2(4.0, 1.5);

/// What the widget remembers about one buffer.
#[derive(Default)]
pub(super) struct View {
    /// The caret is to be brought into sight: just, or to the middle.
    reveal: Option<Option<Align>>,
    pointer: Pointer,
    /// What an input method is composing.
    preedit: String,
    /// Of the widest line that has been seen, in cells.
    width: usize,
    /// Where the scrolling stands, and how much is in sight.
    sight: Option<Rect>,
    /// The revision and selection that `brackets` was found for.
    seen: Option<(u64, Selection)>,
    brackets: Option<[usize; 2]>,
}

impl View {
    /// After the caret was moved from outside. If it is out of sight, its line comes to the middle.
    pub(super) fn reveal(&mut self) {
        self.reveal = Some(Some(Align::Center));
    }

    /// For another buffer in the same place.
    pub(super) fn forget_text(&mut self) {
        *self = Self { sight: self.sight, ..Self::default() };
    }
}

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub font_size: f32,
    /// It lies over the picture, so only its text gets a dark ground.
    pub is_overlay: bool,
}

pub(super) struct Code<'a> {
    /// What has the keyboard while it does.
    pub id: Id,
    pub label: &'a str,
    pub buffer: &'a mut Buffer,
    pub view: &'a mut View,
    pub annotators: &'a [&'a dyn Annotator],
    pub is_read_only: bool,
    pub look: Look,
}

pub(super) struct Output {
    pub response: Response,
    /// The line under the pointer, and the character unless the pointer is beside the text.
    pub hovered: Option<(usize, Option<usize>)>,
    /// The line whose [`Annotation::button`] was clicked.
    pub clicked: Option<usize>,
    /// The user has moved the caret or changed the text.
    pub was_used: bool,
}

/// Where things lie on the screen.
struct Grid {
    font: FontId,
    cell: Vec2,
    /// The top left of the first line's first cell.
    origin: Pos2,
    gutter: Rect,
    text: Rect,
}

impl Grid {
    fn new(ui: &Ui, look: Look, lines: usize, sight: Rect) -> Self {
        let font = FontId::monospace(look.font_size);
        let sample = ui.painter().layout_no_wrap("0".repeat(200), font.clone(), Color32::WHITE);
        let cell = vec2(sample.size().x / 200.0, (LEADING * look.font_size).round());
        let whole = sight.translate(ui.max_rect().min.to_vec2());
        let digits = lines.max(100).ilog10() + 1;
        let (gutter, text) = whole.split_left_right_at_x(whole.left() + ((digits as f32 + 3.0) * cell.x).round());
        Self { font, cell, origin: ui.max_rect().min + vec2(gutter.width() + 2.0, 4.0), gutter, text }
    }

    fn rect(&self, line: usize, columns: Range<usize>) -> Rect {
        let corner = |column: usize, line: usize| self.origin + self.cell * vec2(column as f32, line as f32);
        Rect::from_min_max(corner(columns.start, line), corner(columns.end, line + 1))
    }

    fn caret(&self, buffer: &Buffer) -> Rect {
        let (line, character) = buffer.position(buffer.selection().caret);
        let column = column_of(&buffer.line(line), character);
        self.rect(line, column..column)
    }

    /// In cells, from the origin.
    fn locate(&self, point: Pos2) -> Vec2 {
        (point - self.origin) / self.cell
    }

    /// The place for a caret that is nearest to a point.
    fn place(&self, buffer: &Buffer, point: Pos2) -> usize {
        match self.locate(point) {
            Vec2 { y, .. } if y as usize >= buffer.line_count() => buffer.text().len_chars(),
            Vec2 { x, y } => buffer.place(y as usize, character_at(&buffer.line(y as usize), x)),
        }
    }

    /// The columns and the lines that are in sight.
    fn visible(&self, lines: usize) -> [Range<usize>; 2] {
        let (from, to) = (self.locate(self.text.min), self.locate(self.text.max).ceil());
        [from.x as usize..to.x as usize, from.y as usize..lines.min(to.y as usize)]
    }
}

impl Code<'_> {
    /// Fills the space that is left.
    pub(super) fn show(mut self, ui: &mut Ui) -> Output {
        // One scroll area serves every buffer that is shown under this id, so each brings its own offset.
        let offset = self.view.sight.map_or(Vec2::ZERO, |sight| sight.min.to_vec2());
        let area = ScrollArea::both().id_salt(self.id).auto_shrink(false).animated(false).scroll_offset(offset);
        let shown = area.show_viewport(ui, |ui, sight| self.content(ui, sight));
        self.view.sight = Some(Rect::from_min_size(shown.state.clamped_offset().to_pos2(), shown.inner_rect.size()));
        shown.inner
    }

    fn content(&mut self, ui: &mut Ui, sight: Rect) -> Output {
        let grid = Grid::new(ui, self.look, self.buffer.line_count(), sight);
        let response = ui.interact(grid.gutter.union(grid.text), self.id, Sense::click_and_drag());
        let before = (self.buffer.revision(), self.buffer.selection());
        self.follow_pointer(ui, &response, &grid);
        if ui.memory(|memory| memory.has_focus(self.id)) {
            self.hold_focus(ui);
            self.follow_keys(ui, &grid);
        } else {
            self.view.preedit.clear();
        }
        let now = (self.buffer.revision(), self.buffer.selection());
        if self.view.seen.replace(now) != Some(now) {
            self.view.brackets = self.buffer.brackets_at_caret();
            // Annotations were made before the change.
            ui.ctx().request_repaint();
        }

        let clicked = self.paint(ui, &grid, response.has_focus());
        let extent = grid.rect(self.buffer.line_count() + OVERSCROLL, 0..self.view.width + SURROUNDINGS.x as usize);
        ui.expand_to_include_rect(Rect::from_min_max(ui.max_rect().min, extent.max));
        self.scroll_to_caret(ui, &grid);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(self.buffer.line(self.buffer.line_of(now.1.caret))),
            ..WidgetInfo::labeled(Role::MultilineTextInput, true, self.label)
        });
        if response.hover_pos().is_some_and(|point| grid.text.contains(point)) {
            ui.ctx().set_cursor_icon(CursorIcon::Text);
        }
        let hovered = response.hover_pos().and_then(|point| self.hovered(&grid, point));
        Output { response, hovered, clicked, was_used: now != before }
    }

    /// Makes egui treat it as a text field, whose Tab, arrows and Escape are its own.
    fn hold_focus(&self, ui: &Ui) {
        TextEditState::default().store(ui.ctx(), self.id);
        ui.memory_mut(|memory| {
            let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
            memory.set_focus_lock_filter(self.id, filter);
            // The filter holds only from the next frame.
            memory.move_focus(FocusDirection::None);
        });
    }

    fn scroll_to_caret(&mut self, ui: &Ui, grid: &Grid) {
        let caret = grid.caret(self.buffer);
        // A list of problems that appears below must not cover the line that is being typed.
        let lost_height = self.view.sight.map_or(0.0, |before| before.height() - grid.text.height());
        let is_covered = lost_height > 1.0 && (0.0..lost_height).contains(&(caret.bottom() - grid.text.bottom()));
        let Some(align) = self.view.reveal.take().or(is_covered.then_some(None)) else { return };
        let mut wanted = caret.expand2(SURROUNDINGS * grid.cell);
        if align.is_some() && !grid.text.y_range().contains(caret.center().y) {
            wanted = wanted.expand2(vec2(0.0, (grid.text.height() - wanted.height()).max(0.0) / 2.0));
        }
        let shortfall = (grid.text.min - wanted.min).max(Vec2::ZERO) + (grid.text.max - wanted.max).min(Vec2::ZERO);
        ui.scroll_with_delta_animation(shortfall, ScrollAnimation::none());
        ui.ctx().request_repaint();
    }

    fn hovered(&self, grid: &Grid, point: Pos2) -> Option<(usize, Option<usize>)> {
        let Vec2 { x, y } = grid.locate(point);
        let text = ((y as usize) < self.buffer.line_count()).then(|| self.buffer.line(y as usize))?;
        let is_on_text = grid.text.contains(point) && x < column_of(&text, usize::MAX) as f32;
        Some((y as usize, is_on_text.then(|| character_at(&text, x - 0.5))))
    }
}
