//! Where the characters of a line lie on a grid of equal cells.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub(crate) const TAB_WIDTH: usize = 4;
/// The number of plain bytes that are skipped at once.
const BLOCK: usize = 256;

/// One grapheme, which the user sees as one character.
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
    cells_near(line, 0)
}

/// The cells that reach past `column`.
pub(crate) fn cells_from(line: &str, column: usize) -> impl Iterator<Item = Cell<'_>> {
    cells_near(line, column).skip_while(move |cell| cell.column + cell.width <= column)
}

/// Whether each byte is one cell. Skipping such text spares going through a minified shader cell by cell.
fn is_plain(text: &[u8]) -> bool {
    text.is_ascii() && !text.contains(&b'\t')
}

/// The cells of a line, less some of those before `place`, which is a character index or a column.
fn cells_near(line: &str, place: usize) -> impl Iterator<Item = Cell<'_>> {
    let blocks = line.as_bytes()[..place.min(line.len())].chunks_exact(BLOCK);
    // The last plain character may have an accent after it.
    let start = (BLOCK * blocks.take_while(|block| is_plain(block)).count()).saturating_sub(1);
    let mut next = Some(Cell { text: "", byte: start, character: start, column: start, width: 0 });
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
    cells_near(line, character)
        .find(|cell| cell.character >= character || cell.width == 0)
        .map_or(0, |cell| cell.column)
}

/// The character before which a caret is nearest to `column`.
pub(crate) fn character_at(line: &str, column: f32) -> usize {
    let is_past = |cell: &Cell| cell.column as f32 + cell.width as f32 / 2.0 >= column || cell.width == 0;
    cells_near(line, column as usize).find(is_past).map_or(0, |cell| cell.character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passing_over_plain_text_finds_the_same_cells() {
        for length in [BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK] {
            let line = format!("{0}\u{301}日\t{0}", "e".repeat(length));
            for cell in cells(&line) {
                assert_eq!(column_of(&line, cell.character), cell.column);
                assert_eq!(character_at(&line, cell.column as f32), cell.character);
                let found = cells_from(&line, cell.column).next().map(|it| it.byte);
                assert_eq!(found, (cell.width > 0).then_some(cell.byte));
            }
        }
    }
}
