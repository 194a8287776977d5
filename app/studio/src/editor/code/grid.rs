//! Where lines, rows and cells lie on the screen. A line that wraps takes several rows.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use egui::{Color32, FontId, Pos2, Rect, Ui, Vec2, vec2};

use crate::edit::columns::{character_at, column_of};
use crate::edit::{Buffer, Piece, pieces};

/// The height of a row, in font sizes.
const LEADING: f32 = 1.42;
/// The cells that wrapping leaves free for the caret and the scroll bar.
const MARGIN: usize = 2;
/// The cells that chips need after a line's end.
const CHIP_ROOM: usize = 30;
/// The cells of the gutter that hold the sign for folding.
const FOLD_CELLS: f32 = 1.6;
const MIN_WRAP: usize = 16;
/// A line of so many bytes is wrapped once, instead of in every frame.
const LONG_LINE: usize = 4096;

#[derive(Clone, Copy)]
pub(crate) struct CodeStyle {
    pub font_size: f32,
    pub wraps: bool,
    /// The widget lies over the viewport, so only its text gets a dark background.
    pub is_overlay: bool,
}

/// The rows of a whole buffer, which are kept between frames.
#[derive(Default)]
pub(super) struct Rows {
    /// The revision, and the width that lines were wrapped to.
    made_for: Option<(u64, usize)>,
    /// The lines that were folded away then.
    hidden: Vec<Range<usize>>,
    /// The first row of each line, and then the number of rows. A hidden line has none.
    firsts: Vec<usize>,
    /// The lines that may have chips, in order.
    lines_with_chips: Vec<usize>,
    /// The pieces of the long lines that have been looked at.
    long: RefCell<BTreeMap<String, Rc<[Piece]>>>,
}

impl Rows {
    pub(super) fn line_of(&self, row: usize) -> usize {
        self.firsts.partition_point(|&first| first <= row).saturating_sub(1)
    }

    pub(super) fn first_of(&self, line: usize) -> usize {
        self.firsts.get(line).or(self.firsts.last()).copied().unwrap_or(0)
    }

    pub(super) fn is_hidden(&self, line: usize) -> bool {
        self.first_of(line) == self.first_of(line + 1)
    }

    pub(super) fn count(&self) -> usize {
        self.first_of(usize::MAX)
    }
}

pub(super) struct Grid {
    pub font: FontId,
    pub cell: Vec2,
    pub gutter: Rect,
    pub text: Rect,
    pub rows: Rows,
    /// The top left of the first row's first cell.
    origin: Pos2,
    /// The width that lines wrap at, in cells.
    wrap: usize,
}

impl Grid {
    /// `visible` is the part of the scrolled content that is shown.
    pub(super) fn new(ui: &Ui, style: CodeStyle, lines: usize, visible: Rect, rows: Rows) -> Self {
        let font = FontId::monospace(style.font_size);
        let sample = ui.painter().layout_no_wrap("0".repeat(200), font.clone(), Color32::WHITE);
        let cell = vec2(sample.size().x / 200.0, (LEADING * style.font_size).round());
        let whole = visible.translate(ui.max_rect().min.to_vec2());
        let digits = lines.max(100).ilog10() + 1;
        let (gutter, text) =
            whole.split_left_right_at_x(whole.left() + ((digits as f32 + 1.4 + FOLD_CELLS) * cell.x).round());
        let fitting = ((text.width() / cell.x) as usize).saturating_sub(MARGIN).max(MIN_WRAP);
        let wrap = if style.wraps { fitting } else { usize::MAX };
        Self { font, cell, gutter, text, rows, origin: ui.max_rect().min + vec2(gutter.width() + 2.0, 4.0), wrap }
    }

    pub(super) fn make_room(&mut self, lines_with_chips: Vec<usize>) {
        if self.rows.lines_with_chips != lines_with_chips {
            self.rows.lines_with_chips = lines_with_chips;
            self.rows.made_for = None;
        }
    }

    /// Counts the rows again if the text, the width or the folds have changed.
    pub(super) fn update_rows(&mut self, buffer: &mut Buffer) {
        let (wanted, hidden) = (Some((buffer.revision(), self.wrap)), buffer.hidden_lines());
        if std::mem::replace(&mut self.rows.made_for, wanted) != wanted || hidden != self.rows.hidden {
            self.rows.long.get_mut().clear();
            let mut firsts = buffer.first_rows(self.wrap);
            let is_full = |&&line: &&usize| {
                let text = buffer.line(line);
                let end = self.pieces(&text).last().map_or(0, |last| last.cells(0..column_of(&text, usize::MAX)).end);
                end + CHIP_ROOM > self.wrap
            };
            let lines_with_chips = self.rows.lines_with_chips.iter().filter(|&&line| line < buffer.line_count());
            let full = Vec::from_iter(lines_with_chips.filter(is_full));
            if !full.is_empty() {
                for (line, first) in firsts.iter_mut().enumerate() {
                    *first += full.partition_point(|&&full| full < line);
                }
            }
            hide(&mut firsts, &hidden);
            self.rows.firsts = firsts;
            self.rows.hidden = hidden;
        }
    }

    /// The part of the gutter in which a click folds a line.
    pub(super) fn fold_column(&self) -> Rect {
        self.gutter.with_min_x(self.gutter.right() - FOLD_CELLS * self.cell.x)
    }

    pub(super) fn pieces(&self, line: &str) -> Rc<[Piece]> {
        if line.len() < LONG_LINE {
            return pieces(line, self.wrap).into();
        }
        let mut long = self.rows.long.borrow_mut();
        if let Some(pieces) = long.get(line) {
            return Rc::clone(pieces);
        }
        Rc::clone(long.entry(line.into()).or_insert_with(|| pieces(line, self.wrap).into()))
    }

    pub(super) fn rect(&self, row: usize, cells: Range<usize>) -> Rect {
        let corner = |cell: usize, row: usize| self.origin + self.cell * vec2(cell as f32, row as f32);
        Rect::from_min_max(corner(cells.start, row), corner(cells.end, row + 1))
    }

    pub(super) fn caret(&self, buffer: &Buffer) -> Rect {
        self.cell_at(buffer, buffer.selection().caret)
    }

    /// The left edge of the cell at a place, as a rectangle with no width.
    pub(super) fn cell_at(&self, buffer: &Buffer, place: usize) -> Rect {
        let (line, character) = buffer.position(place);
        let text = buffer.line(line);
        let (column, pieces) = (column_of(&text, character), self.pieces(&text));
        let index = pieces.iter().rposition(|piece| piece.columns.start <= column).unwrap_or(0);
        self.rect(self.rows.first_of(line) + index, pieces[index].cells(column..column))
    }

    /// The line at a point, its text, and the column there, which may be past the line's end.
    fn locate(&self, buffer: &Buffer, point: Pos2) -> Option<(usize, String, f32)> {
        let Vec2 { x, y } = (point - self.origin) / self.cell;
        let line = Some(self.rows.line_of(y as usize)).filter(|&line| line < buffer.line_count())?;
        let text = buffer.line(line);
        let Piece { columns, indent } = match self.pieces(&text).get(y as usize - self.rows.first_of(line)).cloned() {
            Some(piece) => piece,
            None => return Some((line, text, f32::INFINITY)),
        };
        let column = (columns.start as f32 + (x - indent as f32).max(0.0)).min((columns.end - 1) as f32);
        Some((line, text, column))
    }

    /// Whether the row at a height has only chips.
    pub(super) fn has_no_text_at(&self, buffer: &Buffer, y: f32) -> bool {
        self.locate(buffer, Pos2::new(0.0, y)).is_some_and(|(.., column)| column.is_infinite())
    }

    /// The place for a caret that is nearest to a point.
    pub(super) fn place(&self, buffer: &Buffer, point: Pos2) -> usize {
        let nearest = |(line, text, column): (usize, String, f32)| buffer.place(line, character_at(&text, column));
        self.locate(buffer, point).map_or(buffer.text().len_chars(), nearest)
    }

    /// Whether a point is right of a row that wraps.
    fn is_past_row(&self, text: &str, line: usize, point: Pos2) -> bool {
        let row = ((point.y - self.origin.y) / self.cell.y) as usize;
        let end = |piece: &Piece| piece.columns.len() as f32 + piece.indent as f32;
        let piece = self.pieces(text).get(row - self.rows.first_of(line)).map(end);
        piece.is_some_and(|end| point.x > self.origin.x + end * self.cell.x)
    }

    /// The line under a point, and the character unless the point is beside the text.
    pub(super) fn hovered(&self, buffer: &Buffer, point: Pos2) -> Option<(usize, Option<usize>)> {
        let (line, text, column) = self.locate(buffer, point)?;
        let is_on_text = self.text.contains(point)
            && column < column_of(&text, usize::MAX) as f32
            && !self.is_past_row(&text, line, point);
        Some((line, is_on_text.then(|| character_at(&text, column - 0.5))))
    }

    /// The visible cells and rows.
    pub(super) fn visible(&self) -> [Range<usize>; 2] {
        let [from, to] = [self.text.min, self.text.max].map(|point| (point - self.origin) / self.cell);
        [from.x as usize..to.x.ceil() as usize, from.y as usize..self.rows.count().min(to.y.ceil() as usize)]
    }
}

/// Takes the rows of the hidden lines out of a list of each line's first row.
fn hide(firsts: &mut [usize], hidden: &[Range<usize>]) {
    if hidden.is_empty() {
        return;
    }
    let mut counts = Vec::from_iter(firsts.windows(2).map(|pair| pair[1] - pair[0]));
    for lines in hidden {
        counts[lines.clone()].fill(0);
    }
    for (line, count) in counts.into_iter().enumerate() {
        firsts[line + 1] = firsts[line] + count;
    }
}
