//! Draws the visible rows of the code widget.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{
    Align2, Color32, CursorIcon, Painter, Rect, Response, Role, Sense, Stroke, StrokeKind, TextFormat, Ui, WidgetInfo,
    pos2, vec2,
};

use super::annotation::{Annotation, Chip, Line, Mark, MarkStyle};
use super::chips;
use super::grid::Grid;
use super::state::Code;
use crate::edit::columns::{Cell, cells_from, column_of};
use crate::edit::{Colour, Piece, Token};
use crate::theme::{self, code};
use crate::widgets::Icon;

/// The cells between a line's end and its note.
const NOTE_GAP: usize = 2;
const MIN_NOTE: usize = 8;
const CARET: Stroke = Stroke { width: 2.0, color: theme::ACCENT };

/// One row that is being drawn.
struct Row<'a> {
    grid: &'a Grid,
    /// This painter is clipped to the text, without the gutter.
    painter: &'a Painter,
    index: usize,
    /// The line that the row is a piece of, with that line's text and its width in cells.
    line: usize,
    text: &'a str,
    width: usize,
    piece: &'a Piece,
    annotation: &'a Annotation,
}

impl Code<'_> {
    /// Returns the line whose button or chips were clicked.
    pub(super) fn paint(&mut self, ui: &Ui, grid: &Grid, has_focus: bool) -> Option<usize> {
        let (painter, [_, rows]) = (&ui.painter_at(grid.text), grid.visible());
        if self.style.is_overlay {
            let bottom = grid.rect(grid.rows.count(), 0..0).top().min(grid.gutter.bottom());
            ui.painter().rect_filled(grid.gutter.with_max_y(bottom), 0, code::GROUND);
        }
        self.view.chip_rects.clear();
        let lines = grid.rows.line_of(rows.start)..grid.rows.line_of(rows.end.saturating_sub(1)) + 1;
        let mut clicked = None;
        for line in lines.clone().filter(|&line| !grid.rows.is_hidden(line)) {
            if self.paint_line(ui, grid, line, has_focus) {
                clicked = Some(line);
            }
            self.paint_fold_sign(ui, grid, line);
        }
        if has_focus {
            self.paint_caret(painter, grid);
            let others = self.buffer.other_selections().iter().map(|selection| selection.caret);
            for caret in others.filter(|&caret| lines.contains(&self.buffer.line_of(caret))) {
                let cell = grid.cell_at(self.buffer, caret);
                painter.vline(cell.left(), cell.y_range(), CARET);
            }
        }
        let count = grid.rows.count() as f32;
        for (line, color) in self.annotators.iter().flat_map(|annotator| annotator.scrollbar_marks()) {
            let fraction = (grid.rows.first_of(line) as f32 + 0.5) / count;
            let y = grid.text.top() + fraction * grid.text.height().min(count * grid.cell.y);
            painter.hline(grid.text.right() - 7.0..=grid.text.right(), y, Stroke::new(2.0, color));
        }
        clicked
    }

    /// Returns whether the line's button or chips were clicked.
    fn paint_line(&mut self, ui: &Ui, grid: &Grid, line: usize, has_focus: bool) -> bool {
        let (painter, [across, rows]) = (&ui.painter_at(grid.text), grid.visible());
        let (text, selection) = (&self.buffer.line(line), self.buffer.selection());
        let annotation = &self.annotation(&Line { index: line, range: self.buffer.line_range(line) }, has_focus);
        let mut pieces = Vec::from_iter((grid.rows.first_of(line)..).zip(grid.pieces(text).iter().cloned()));
        let chips = if annotation.note.is_none() { &annotation.chips[..] } else { &[] };
        let chips = paint_chips(ui, grid, line, text, &pieces, chips);
        self.view.chip_rects.extend(chips.as_ref().map(|chips| chips.rect));
        let are_chips_clicked = chips.is_some_and(|chips| chips.clicked());
        pieces.retain(|(row, _)| rows.contains(row));
        let (Some((_, first)), Some((_, last))) = (pieces.first(), pieces.last()) else { return are_chips_clicked };
        let (from, to) = (first.columns.start + across.start, last.columns.start + across.end);
        let shown = Vec::from_iter(cells_from(text, from).take_while(|cell| cell.column <= to));
        // A little more than is visible is lexed, as a word that is cut short would change its colour.
        let end = shown.last().map_or(0, |cell| text.ceil_char_boundary(cell.byte + 64));
        let (tokens, width) = (self.buffer.tokens(line, &text[..end]), column_of(text, usize::MAX));
        self.view.width = self.view.width.max(width);

        let swatches = if self.can_be_tuned() { swatches(text, &tokens) } else { Vec::new() };
        let marked = Vec::from_iter(
            annotation.marks.iter().chain(&swatches).map(|mark| (mark, columns_of(text, &mark.characters))),
        );
        let mut is_clicked = are_chips_clicked;
        for (index, piece) in &pieces {
            let row = Row { grid, painter, index: *index, line, text, width, piece, annotation };
            if self.style.is_overlay && !text.trim().is_empty() {
                painter.rect_filled(row.rect(0..width + 1).with_min_x(grid.text.left()), 0, code::GROUND);
            }
            row.background(
                ui.painter(),
                line == self.buffer.line_of(selection.caret),
                has_focus && selection.is_empty(),
            );
            for (mark, columns) in &marked {
                row.mark(mark, columns.clone());
            }
            let [start, end] =
                [piece.columns.start, piece.columns.end].map(|at| shown.partition_point(|it| it.column < at));
            row.text(&shown[start..end], &tokens);
            if piece.columns.contains(&width)
                && let Some(button) = row.note(ui, self.style.is_overlay)
            {
                self.view.chip_rects.push(button.rect);
                is_clicked |= button.clicked();
            }
        }
        is_clicked
    }

    /// The annotators' marks, with the selection and the brackets beside the caret.
    fn annotation(&self, line: &Line, has_focus: bool) -> Annotation {
        let mut annotation = Annotation::default();
        let mut mark = |places: Range<usize>, color, style| {
            // A selected line end shows as one more cell.
            let (start, end) = (places.start.max(line.range.start), places.end.min(line.range.end + 1));
            if start < end {
                annotation.marks.push(Mark {
                    characters: start - line.range.start..end - line.range.start,
                    color,
                    style,
                });
            }
        };
        let color = if has_focus { code::SELECTION } else { code::IDLE_SELECTION };
        for selection in self.buffer.other_selections().iter().chain([&self.buffer.selection()]) {
            mark(selection.range(), color, MarkStyle::Fill);
        }
        if has_focus {
            for place in self.view.brackets.into_iter().flatten() {
                mark(place..place + 1, theme::DIM, MarkStyle::Outline);
            }
        }
        if let Some(places) = &self.view.tuning.target {
            mark(places.clone(), code::MATCH, MarkStyle::Fill);
        }
        for annotator in self.annotators {
            annotator.annotate(line, &mut annotation);
        }
        annotation
    }

    /// The caret does not blink, so that a paused window draws nothing.
    fn paint_caret(&self, painter: &Painter, grid: &Grid) {
        let mut caret = grid.caret(self.buffer);
        if !self.view.preedit.is_empty() {
            let galley = painter.layout_no_wrap(self.view.preedit.clone(), grid.font.clone(), theme::BRIGHT);
            let rect = caret.with_max_x(caret.left() + galley.size().x);
            painter.rect_filled(rect, 0, theme::WELL);
            painter.hline(rect.x_range(), rect.bottom() - 1.0, Stroke::new(1.0, theme::BRIGHT));
            painter.galley(rect.center() - galley.size() / 2.0, galley, theme::BRIGHT);
            caret = rect.with_min_x(rect.right());
        }
        painter.vline(caret.left(), caret.y_range(), CARET);
    }

    /// A line that can be folded shows that only while the pointer is in the gutter.
    fn paint_fold_sign(&self, ui: &Ui, grid: &Grid, line: usize) {
        let row = grid.rect(grid.rows.first_of(line), 0..0);
        let centre = pos2(grid.fold_column().center().x, row.center().y);
        if self.buffer.is_folded(line) {
            Icon::StepForwards.paint(ui.painter(), centre, theme::ACCENT);
            ui.painter().hline(
                grid.text.x_range(),
                row.bottom(),
                Stroke::new(1.0, code::LINE_NUMBER.gamma_multiply(0.5)),
            );
        } else if ui.rect_contains_pointer(grid.gutter) && self.buffer.can_fold(line) {
            Icon::Expanded.paint(ui.painter(), centre, code::LINE_NUMBER);
        }
    }
}

impl Row<'_> {
    fn rect(&self, columns: Range<usize>) -> Rect {
        self.grid.rect(self.index, self.piece.cells(columns))
    }

    /// Draws the row's tint, its line number and the dot in the gutter.
    fn background(&self, painter: &Painter, has_caret: bool, is_highlighted: bool) {
        let Grid { gutter, text, cell, font, .. } = self.grid;
        let whole = self.grid.rect(self.index, 0..0).with_min_x(gutter.left()).with_max_x(text.right());
        if let Some(tint) = self.annotation.tint.or((has_caret && is_highlighted).then_some(code::CURRENT_LINE)) {
            painter.rect_filled(whole, 0, tint);
        }
        if self.piece.columns.start > 0 {
            return;
        }
        let color = self.annotation.sign.unwrap_or(if has_caret { theme::TEXT } else { code::LINE_NUMBER });
        painter.text(
            pos2(self.grid.fold_column().left(), whole.center().y),
            Align2::RIGHT_CENTER,
            self.line + 1,
            font.clone(),
            color,
        );
        if let Some(sign) = self.annotation.sign {
            painter.circle_filled(whole.left_center() + vec2(0.8 * cell.x, 0.0), 0.38 * cell.x, sign);
        }
    }

    fn mark(&self, Mark { color, style, .. }: &Mark, columns: Range<usize>) {
        let rect = self.rect(columns);
        if rect.width() == 0.0 {
            return;
        }
        let stroke = Stroke::new(1.0, *color);
        match style {
            MarkStyle::Fill => self.painter.rect_filled(rect, 0, *color),
            MarkStyle::Outline => self.painter.rect_stroke(rect, 2, stroke, StrokeKind::Inside),
            MarkStyle::Bar => self.painter.rect_filled(rect.with_min_y(rect.bottom() - 3.0), 1, *color),
            MarkStyle::Squiggle => {
                let (left, right) = (rect.left().max(self.grid.text.left()), rect.right().min(self.grid.text.right()));
                let point = |step: usize| pos2(left + 2.0 * step as f32, rect.bottom() - 1.0 - 2.0 * (step % 2) as f32);
                self.painter.line((0..=((right - left) / 2.0) as usize).map(point).collect(), stroke)
            }
        };
    }

    /// Plain ASCII is laid out in runs. Anything else may come from another font, and is put in its cell by itself.
    fn text(&self, shown: &[Cell], tokens: &[Token]) {
        let color = |cell: &Cell| {
            let token = tokens.get(tokens.partition_point(|token| token.0.end <= cell.byte));
            let color = token.map_or(theme::TEXT, |token| code::color(token.1));
            if self.annotation.is_dimmed { color.gamma_multiply(code::DIMMED) } else { color }
        };
        let is_plain = |cell: &Cell| matches!(cell.text.as_bytes(), [b' '..=b'~']);
        for run in shown
            .chunk_by(|left, right| is_plain(left) && is_plain(right))
            .filter(|run| !matches!(run[0].text, "" | "\t"))
        {
            let mut job = LayoutJob::default();
            for part in run.chunk_by(|left, right| color(left) == color(right)) {
                let text = &self.text[part[0].byte..][..part.iter().map(|cell| cell.text.len()).sum()];
                let text = if text.starts_with(char::is_control) { "\u{fffd}" } else { text };
                job.append(text, 0.0, TextFormat::simple(self.grid.font.clone(), color(&part[0])));
            }
            let galley = self.painter.layout_job(job);
            let left = self.rect(run[0].column..run[0].column).left_center();
            self.painter.galley(left - vec2(0.0, galley.size().y / 2.0), galley, theme::TEXT);
        }
    }

    /// Draws the note after the line's end, and returns its button.
    fn note(&self, ui: &Ui, is_overlay: bool) -> Option<Response> {
        let mut column = self.width + NOTE_GAP;
        let start = self.rect(column..column).left();
        let mut next = |text: &str| {
            let start = column;
            column += column_of(text, usize::MAX) + 3;
            self.rect(start..column - 1)
        };
        let write = |rect: Rect, text: &str, color: Color32, background: Color32| {
            self.painter.rect_filled(rect.shrink(1.0), theme::RADIUS, background);
            self.painter.text(rect.center(), Align2::CENTER_CENTER, text, self.grid.font.clone(), color);
        };
        let button = self.annotation.button.as_ref().map(|label| {
            let rect = next(label);
            let response = ui.interact(rect.intersect(self.grid.text), ui.scope_id().with(self.line), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{label} line {}", self.line + 1)));
            write(rect, label, theme::BRIGHT, ui.style().interact(&response).bg_fill);
            response.on_hover_cursor(CursorIcon::PointingHand)
        });
        if let Some((text, color)) = &self.annotation.note {
            let room =
                (self.grid.text.right() - button.as_ref().map_or(start, |it| it.rect.right())) / self.grid.cell.x;
            let text = &shortened(text, (room as usize).saturating_sub(4));
            write(
                next(text),
                text,
                *color,
                if is_overlay && !text.is_empty() { code::GROUND } else { Color32::TRANSPARENT },
            );
        }
        button
    }
}

fn swatches(text: &str, tokens: &[Token]) -> Vec<Mark> {
    let swatch = |colour: Colour| {
        let [red, green, blue] = colour.bytes();
        Mark { characters: colour.name, color: Color32::from_rgb(red, green, blue), style: MarkStyle::Bar }
    };
    Colour::all_in(text, tokens).into_iter().filter(Colour::is_plausible).map(swatch).collect()
}

/// The columns of some characters, and at least one. A line's end counts as a cell.
fn columns_of(text: &str, characters: &Range<usize>) -> Range<usize> {
    let past_end = characters.end.saturating_sub(text.chars().count()).min(1);
    let (start, end) = (column_of(text, characters.start), column_of(text, characters.end) + past_end);
    start..end.max(start + 1)
}

/// Draws the chips after the line's end, or on a row of their own if the line has one.
fn paint_chips(
    ui: &Ui,
    grid: &Grid,
    line: usize,
    text: &str,
    pieces: &[(usize, Piece)],
    chips: &[Chip],
) -> Option<Response> {
    if chips.is_empty() {
        return None;
    }
    let (last, piece) = pieces.last()?;
    let row = grid.rows.first_of(line + 1) - 1;
    let depth = column_of(text, text.len() - text.trim_start().len());
    let cell = if row > *last { depth + 2 } else { piece.cells(0..column_of(text, usize::MAX)).end + NOTE_GAP };
    let room = grid.rect(row, cell..cell).with_max_x(grid.text.right());
    let used = chips::paint(&ui.painter_at(grid.text), room, &grid.font, chips).intersect(grid.text);
    let response = ui.interact(used, ui.scope_id().with(("chips", line)), Sense::CLICK);
    let summary = || Vec::from_iter(chips.iter().map(|chip| format!("{} = {}", chip.name, chip.value))).join("; ");
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Line {}: {}", line + 1, summary())));
    Some(response.on_hover_cursor(CursorIcon::PointingHand))
}

/// Cuts `text` to `most` characters with an ellipsis, or to nothing if too little would be left.
fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some(_) if most < MIN_NOTE => String::new(),
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
