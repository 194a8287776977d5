//! Where the characters of a line lie on a grid of equal cells.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub(crate) const TAB_WIDTH: usize = 4;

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
