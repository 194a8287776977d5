//! A widget that shows a buffer and lets the user edit it. It lays out only what is visible, on a grid of equal cells.
//!
//! It knows nothing of sketches. Whatever is to be shown among the text comes from [`Annotator`]s.

mod annotation;
mod chips;
mod grid;
mod keys;
mod paint;
mod pointer;
mod state;
mod tuning;

use egui::style::ScrollAnimation;
use egui::text_edit::TextEditState;
use egui::{
    CursorIcon, EventFilter, FocusDirection, Pos2, Rect, Response, Role, ScrollArea, Sense, Ui, Vec2, WidgetInfo, vec2,
};

pub(super) use self::annotation::{Annotation, Annotator, Chip, Line, Mark, MarkStyle};
pub(super) use self::chips::plot;
pub(super) use self::grid::CodeStyle;
use self::grid::Grid;
pub(super) use self::state::{Code, View};
pub(super) use self::tuning::Tunable;

/// Empty rows after the last line.
const OVERSCROLL: usize = 4;
/// The cells and rows that are kept visible around the caret.
const SURROUNDINGS: Vec2 = vec2(4.0, 1.5);

pub(super) struct Output {
    pub response: Response,
    pub caret: Rect,
    /// The line under the pointer, and the character unless the pointer is beside the text.
    pub hovered: Option<(usize, Option<usize>)>,
    /// The pointer is in the empty space beside or below the text, whatever may lie above that.
    pub is_over_space: bool,
    /// The line whose button or chips were clicked.
    pub clicked: Option<usize>,
    /// The user has moved the caret or changed the text.
    pub was_used: bool,
    /// The user has changed the text by dragging a number or picking a colour.
    pub was_tuned: bool,
    pub tunable: Option<Tunable>,
}

impl Code<'_> {
    /// Fills the space that is left.
    pub(super) fn show(mut self, ui: &mut Ui) -> Output {
        // One scroll area serves every buffer that is shown under this id, so each brings its own offset.
        let offset = self.view.visible.map_or(Vec2::ZERO, |visible| visible.min.to_vec2());
        let area = ScrollArea::both().id_salt(self.id).auto_shrink(false).animated(false).scroll_offset(offset);
        let shown = area.show_viewport(ui, |ui, visible| self.content(ui, visible));
        self.view.visible = Some(Rect::from_min_size(shown.state.clamped_offset().to_pos2(), shown.inner_rect.size()));
        shown.inner
    }

    fn content(&mut self, ui: &mut Ui, visible: Rect) -> Output {
        let mut grid =
            Grid::new(ui, self.style, self.buffer.line_count(), visible, std::mem::take(&mut self.view.rows));
        grid.make_room(self.annotators.iter().flat_map(|annotator| annotator.lines_with_chips()).collect());
        self.rewrap(ui, &mut grid);
        let response = ui.interact(grid.gutter.union(grid.text), self.id, Sense::click_and_drag());
        let before = (self.buffer.revision(), self.buffer.selection());
        let (is_taken, tunable) = self.tune(ui, &response, &grid);
        let was_tuned = self.buffer.revision() != before.0;
        if !is_taken {
            self.handle_pointer(ui, &response, &grid);
        }
        if ui.memory(|memory| memory.has_focus(self.id)) {
            self.hold_focus(ui);
            self.handle_keys(ui, &mut grid);
        } else {
            self.view.preedit.clear();
        }
        grid.update_rows(self.buffer);
        let now = (self.buffer.revision(), self.buffer.selection());
        if self.view.seen.replace(now) != Some(now) {
            self.view.brackets = self.buffer.brackets_at_caret();
            // Annotations were made before the change.
            ui.ctx().request_repaint();
        }

        let clicked = self.paint(ui, &grid, response.has_focus());
        let width = if self.style.wraps { 0 } else { self.view.width + SURROUNDINGS.x as usize };
        let extent = grid.rect(grid.rows.count() + OVERSCROLL, 0..width);
        ui.expand_to_include_rect(Rect::from_min_max(ui.max_rect().min, extent.max));
        self.scroll_to_caret(ui, &grid);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(self.buffer.line(self.buffer.line_of(now.1.caret))),
            ..WidgetInfo::labeled(Role::MultilineTextInput, true, self.label)
        });
        let is_on_text = response.hover_pos().is_some_and(|point| grid.text.contains(point));
        if let Some(icon) = self.tuning_cursor(tunable).or(is_on_text.then_some(CursorIcon::Text)) {
            ui.ctx().set_cursor_icon(icon);
        }
        let pointer = if response.contains_pointer() { ui.ctx().pointer_hover_pos() } else { None };
        let hovered = pointer.and_then(|point| grid.hovered(self.buffer, point));
        let is_over_space = ui.ctx().pointer_hover_pos().is_some_and(|point| self.is_space(ui, &grid, point));
        let caret = grid.caret(self.buffer);
        self.view.rows = grid.rows;
        Output { response, caret, hovered, is_over_space, clicked, was_used: now != before, was_tuned, tunable }
    }

    fn is_space(&self, ui: &Ui, grid: &Grid, point: Pos2) -> bool {
        grid.text.with_max_x(grid.text.right() - ui.spacing().scroll.bar_width).contains(point)
            && !self.view.chip_rects.iter().any(|rect| rect.contains(point))
            && grid.hovered(self.buffer, point).is_none_or(|(_, character)| character.is_none())
    }

    /// The line at the top stays there when another width gives the lines above it more or fewer rows.
    fn rewrap(&mut self, ui: &Ui, grid: &mut Grid) {
        let top = grid.rows.line_of(grid.visible()[1].start);
        let before = grid.rows.first_of(top);
        grid.update_rows(self.buffer);
        let shift = before as f32 - grid.rows.first_of(top) as f32;
        if shift != 0.0 && self.view.reveal.is_none() {
            ui.scroll_with_delta_animation(vec2(0.0, shift * grid.cell.y), ScrollAnimation::none());
            ui.ctx().request_repaint();
        }
    }

    /// Makes egui treat the widget as a text field that handles Tab, the arrows and Escape itself.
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
        let lost_height = self.view.visible.map_or(0.0, |before| before.height() - grid.text.height());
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
}
