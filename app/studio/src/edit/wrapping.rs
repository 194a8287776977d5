//! Breaks long lines into rows.

use std::ops::Range;

use ropey::Rope;

use super::columns::{Cell, cells};

/// The extra indentation of a wrapped line's further rows, in cells.
const HANGING_INDENT: usize = 2;

/// The part of a line that is on one row.
#[derive(Clone)]
pub(crate) struct Piece {
    /// The range of the last piece ends at `usize::MAX`.
    pub columns: Range<usize>,
    /// The number of empty cells before the piece.
    pub indent: usize,
}

impl Piece {
    /// The cells of the piece's row that hold these columns, clamped to the piece.
    pub(crate) fn cells(&self, columns: Range<usize>) -> Range<usize> {
        let cell =
            |column: usize| column.clamp(self.columns.start, self.columns.end) - self.columns.start + self.indent;
        cell(columns.start)..cell(columns.end)
    }
}

/// Breaks a line into rows of at most `width` cells, after whitespace where there is some, or else after a separator.
pub(crate) fn pieces(line: &str, width: usize) -> Vec<Piece> {
    let (mut pieces, mut start, mut indent) = (Vec::new(), 0, 0);
    if line.len() > width || line.contains('\t') {
        let is_blank = |cell: &Cell| matches!(cell.text, " " | "\t");
        let depth = cells(line).find(|cell| !is_blank(cell)).map_or(0, |cell| cell.column);
        let (mut after_blank, mut after_separator) = (0, 0);
        for cell in cells(line) {
            while indent + cell.column + cell.width - start > width && cell.column > start {
                let end = [after_blank, after_separator]
                    .into_iter()
                    .find(|&end| end > start.max(depth))
                    .unwrap_or(cell.column);
                pieces.push(Piece { columns: start..end, indent });
                (start, indent) = (end, (depth + HANGING_INDENT).min(width / 2));
            }
            if is_blank(&cell) {
                after_blank = cell.column + cell.width;
            } else if matches!(cell.text, "," | ";" | "(" | ")") {
                after_separator = cell.column + cell.width;
            }
        }
    }
    pieces.push(Piece { columns: start..usize::MAX, indent });
    pieces
}

/// The number of rows of each line. After an edit, only the lines that it touched are counted again.
#[derive(Default)]
pub(super) struct Wrapping {
    width: usize,
    counts: Vec<usize>,
    /// The lines that have not changed since `counts` was made.
    pub untouched: Untouched,
}

impl Wrapping {
    pub(super) fn first_rows(&mut self, text: &Rope, width: usize) -> Vec<usize> {
        let lines = text.len_lines();
        let Untouched { head, tail } = if width == self.width { self.untouched } else { Untouched::default() };
        let head = head.min(lines).min(self.counts.len());
        let tail = tail.min(lines - head).min(self.counts.len() - head);
        // One plain string is much quicker to go through than a rope's lines.
        let changed = String::from(text.slice(text.line_to_char(head)..text.line_to_char(lines - tail)));
        let changed = changed.replace("\r\n", "\n").replace('\r', "\n");
        let counts = changed.split('\n').take(lines - tail - head).map(|line| pieces(line, width).len());
        self.counts.splice(head..self.counts.len() - tail, counts);
        self.width = width;
        self.untouched = Untouched { head: lines, tail: lines };

        let mut firsts = Vec::with_capacity(lines + 1);
        let mut total = 0;
        for count in &self.counts {
            firsts.push(total);
            total += count;
        }
        firsts.push(total);
        firsts
    }
}

/// How many lines at the start and at the end of a text a change has left as they were.
#[derive(Clone, Copy, Default)]
pub(super) struct Untouched {
    pub head: usize,
    pub tail: usize,
}

impl Untouched {
    pub(super) fn and(self, other: Self) -> Self {
        Self { head: self.head.min(other.head), tail: self.tail.min(other.tail) }
    }
}
