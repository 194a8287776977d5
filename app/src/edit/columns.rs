//! Where the characters of a line lie on a grid of equal cells.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::Buffer;

pub(crate) const TAB_WIDTH: usize = 4;
/// How much deeper than its line the rest of a wrapped line begins.
const HANG: usize = 2;

/// What the user takes for one character.
#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    pub text: &'a str,
    pub byte: usize,
    pub character: usize,
    pub column: usize,
    pub width: usize,
}

/// The cells of a line, and an empty one at its end.
pub(crate) fn cells(line: &str) -> impl Iterator<Item = Cell<'_>> {
    let mut next = Some(Cell { text: "", byte: 0, character: 0, column: 0, width: 0 });
    std::iter::from_fn(move || {
        let mut cell = next.take()?;
        let rest = &line[cell.byte..];
        (cell.text, cell.width) = match rest.as_bytes() {
            [] => return Some(Cell { text: "", width: 0, ..cell }),
            [b'\t', ..] => ("\t", TAB_WIDTH - cell.column % TAB_WIDTH),
            [..0x80] | [..0x80, ..0x80, ..] => (&rest[..1], 1),
            _ => rest.graphemes(true).next().map(|text| (text, text.width().max(1)))?,
        };
        let (byte, character) = (cell.byte + cell.text.len(), cell.character + cell.text.chars().count());
        next = Some(Cell { byte, character, column: cell.column + cell.width, ..cell });
        Some(cell)
    })
}

/// The column of a character; past the last, the width of the line.
pub(crate) fn column_of(line: &str, character: usize) -> usize {
    cells(line).find(|cell| cell.character >= character || cell.width == 0).map_or(0, |cell| cell.column)
}

/// The character before which a caret is nearest to `column`.
pub(crate) fn character_at(line: &str, column: f32) -> usize {
    let is_past = |cell: &Cell| cell.column as f32 + cell.width as f32 / 2.0 >= column || cell.width == 0;
    cells(line).find(is_past).map_or(0, |cell| cell.character)
}

/// The part of a line that is on one row.
pub(crate) struct Piece {
    /// The last piece has no end.
    pub columns: Range<usize>,
    /// The empty cells before it.
    pub indent: usize,
}

impl Piece {
    /// The cells of its row that hold these columns, as far as it has them.
    pub(crate) fn cells(&self, columns: Range<usize>) -> Range<usize> {
        let cell =
            |column: usize| column.clamp(self.columns.start, self.columns.end) - self.columns.start + self.indent;
        cell(columns.start)..cell(columns.end)
    }
}

/// Breaks a line into rows of at most `width` cells, after a blank where there is one.
pub(crate) fn pieces(line: &str, width: usize) -> Vec<Piece> {
    let (mut pieces, mut start, mut indent) = (Vec::new(), 0, 0);
    if line.len() > width || line.contains('\t') {
        let is_blank = |cell: &Cell| matches!(cell.text, " " | "\t");
        let depth = cells(line).find(|cell| !is_blank(cell)).map_or(0, |cell| cell.column);
        let mut after_blank = 0;
        for cell in cells(line) {
            while indent + cell.column + cell.width - start > width && cell.column > start {
                let end = if after_blank > start.max(depth) { after_blank } else { cell.column };
                pieces.push(Piece { columns: start..end, indent });
                (start, indent) = (end, (depth + HANG).min(width / 2));
            }
            if is_blank(&cell) {
                after_blank = cell.column + cell.width;
            }
        }
    }
    pieces.push(Piece { columns: start..usize::MAX, indent });
    pieces
}

impl Buffer {
    /// The first row of each line when lines wrap at `width`, and then the number of rows.
    pub(crate) fn first_rows(&self, width: usize) -> Vec<usize> {
        if width == usize::MAX {
            return (0..=self.line_count()).collect();
        }
        let (text, mut firsts) = (String::from(self.text()), vec![0]);
        let mut lines = text.split('\n').peekable();
        while let Some(line) = lines.next() {
            let line = line.strip_suffix('\r').filter(|_| lines.peek().is_some()).unwrap_or(line);
            for line in line.split('\r') {
                let is_short = line.len() <= width && !line.contains('\t');
                firsts.push(firsts[firsts.len() - 1] + if is_short { 1 } else { pieces(line, width).len() });
            }
        }
        firsts
    }
}
