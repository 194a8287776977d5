//! A widget that shows a buffer and lets the user edit it. It lays out only what is in sight, on a grid of equal cells.
//!
//! It knows nothing of sketches. Whatever is to be shown among the text comes from [`Annotator`]s.

mod annotation;
mod chips;
mod grid;
mod keys;
mod paint;
mod pointer;
mod tuning;

use egui::style::ScrollAnimation;
use egui::text_edit::TextEditState;
use egui::{
    Align, CursorIcon, EventFilter, FocusDirection, Id, Pos2, Rect, Response, Role, ScrollArea, Sense, Ui, Vec2,
    WidgetInfo, vec2,
};

pub(super) use self::annotation::{Annotation, Annotator, Chip, Line, Mark, MarkStyle};
pub(super) use self::chips::plot;
use self::grid::{Grid, Rows};
use self::pointer::Pointer;
pub(super) use self::tuning::Tunable;
use self::tuning::Tuning;
use crate::edit::{Buffer, Selection};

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
    tuning: Tuning,
    rows: Rows,
    /// Where moving up or down has left the caret, and the x that it keeps to across shorter rows.
    goal: Option<(usize, f32)>,
    /// What an input method is composing.
    preedit: String,
    /// Of the widest line that has been seen, in cells.
    width: usize,
    /// Where the scrolling stands, and how much is in sight.
    sight: Option<Rect>,
    /// The revision and selection that `brackets` was found for.
    seen: Option<(u64, Selection)>,
    brackets: Option<[usize; 2]>,
    /// Where chips and notes were last drawn.
    additions: Vec<Rect>,
}

impl View {
    /// After the caret was moved from outside. If it is out of sight, its line comes to the middle.
    pub(super) fn reveal(&mut self) {
        self.reveal = Some(Some(Align::Center));
    }

    /// Opens the picker for the colour at the caret, or for the nearest on its line.
    pub(super) fn pick_colour(&mut self) {
        self.tuning.is_asked = true;
    }
}

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub font_size: f32,
    pub wraps: bool,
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
    pub caret: Rect,
    /// The line under the pointer, and the character unless the pointer is beside the text.
    pub hovered: Option<(usize, Option<usize>)>,
    /// The pointer is in the empty space beside or below the text, whatever may lie above that.
    pub is_over_space: bool,
    /// The line whose button or chips were clicked.
    pub clicked: Option<usize>,
    /// The user has moved the caret or changed the text.
    pub was_used: bool,
    /// That was by dragging a number or picking a colour.
    pub was_tuned: bool,
    pub tunable: Option<Tunable>,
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
        let mut grid = Grid::new(ui, self.look, self.buffer.line_count(), sight, std::mem::take(&mut self.view.rows));
        grid.make_room(self.annotators.iter().flat_map(|annotator| annotator.lines_with_chips()).collect());
        self.rewrap(ui, &mut grid);
        let response = ui.interact(grid.gutter.union(grid.text), self.id, Sense::click_and_drag());
        let before = (self.buffer.revision(), self.buffer.selection());
        let (is_taken, tunable) = self.tune(ui, &response, &grid);
        let was_tuned = self.buffer.revision() != before.0;
        if !is_taken {
            self.follow_pointer(ui, &response, &grid);
        }
        if ui.memory(|memory| memory.has_focus(self.id)) {
            self.hold_focus(ui);
            self.follow_keys(ui, &mut grid);
        } else {
            self.view.preedit.clear();
        }
        grid.follow(self.buffer);
        let now = (self.buffer.revision(), self.buffer.selection());
        if self.view.seen.replace(now) != Some(now) {
            self.view.brackets = self.buffer.brackets_at_caret();
            // Annotations were made before the change.
            ui.ctx().request_repaint();
        }

        let clicked = self.paint(ui, &grid, response.has_focus());
        let width = if self.look.wraps { 0 } else { self.view.width + SURROUNDINGS.x as usize };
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
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| response.contains_pointer());
        let hovered = pointer.and_then(|point| grid.hovered(self.buffer, point));
        let is_over_space = ui.ctx().pointer_hover_pos().is_some_and(|point| self.is_space(ui, &grid, point));
        let caret = grid.caret(self.buffer);
        self.view.rows = grid.rows;
        Output { response, caret, hovered, is_over_space, clicked, was_used: now != before, was_tuned, tunable }
    }

    fn is_space(&self, ui: &Ui, grid: &Grid, point: Pos2) -> bool {
        grid.text.with_max_x(grid.text.right() - ui.spacing().scroll.bar_width).contains(point)
            && !self.view.additions.iter().any(|rect| rect.contains(point))
            && grid.hovered(self.buffer, point).is_none_or(|(_, character)| character.is_none())
    }

    /// The line at the top stays there when another width gives the lines above it more or fewer rows.
    fn rewrap(&mut self, ui: &Ui, grid: &mut Grid) {
        let top = grid.rows.line_of(grid.visible()[1].start);
        let before = grid.rows.first_of(top);
        grid.follow(self.buffer);
        let shift = before as f32 - grid.rows.first_of(top) as f32;
        if shift != 0.0 && self.view.reveal.is_none() {
            ui.scroll_with_delta_animation(vec2(0.0, shift * grid.cell.y), ScrollAnimation::none());
            ui.ctx().request_repaint();
        }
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
}
