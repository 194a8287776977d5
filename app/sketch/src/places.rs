//! Places in a text: from lines and columns to bytes, and from bytes to what a diagnostic shows.

use std::ops::Range;

use shaderc_core::{Location, Source};

pub fn place(source: &Source, span: Range<usize>) -> Location {
    Location::new(&source.name, &source.text, span)
}

/// The byte at a line and a column of characters, both counted from 0. Beyond the text, it is the end.
pub fn byte_at(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    start + text[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
}

/// Finds many places in one text. Unlike [`place`], it counts the lines only once.
pub struct Places<'a> {
    source: &'a Source,
    line_starts: Vec<usize>,
}

impl<'a> Places<'a> {
    pub fn new(source: &'a Source) -> Self {
        let later = source.text.match_indices('\n').map(|(at, _)| at + 1);
        Self { source, line_starts: [0].into_iter().chain(later).collect() }
    }

    pub fn of(&self, span: Range<usize>) -> Location {
        let passed = self.line_starts.partition_point(|&start| start <= span.start) - 1;
        let start = self.line_starts[passed];
        let mut place =
            Location::new(&self.source.name, &self.source.text[start..], span.start - start..span.end - start);
        place.line += passed as u32;
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_index_gives_the_same_places_as_counting_lines() {
        let source = Source::new("a", "é = 1\r\n\nb = 2\nc\n");
        let places = Places::new(&source);
        for at in 0..=source.text.len() {
            assert_eq!(places.of(at..at + 2), place(&source, at..at + 2));
        }
    }
}
