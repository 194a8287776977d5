//! The keystrokes that work on whole lines.

use std::ops::Range;

use super::buffer::{Buffer, Selection};
use super::columns::TAB_WIDTH;
use super::motion::indentation;

impl Buffer {
    /// A line of which nothing is selected but its start does not count.
    pub(crate) fn lines_of(&self, selection: Selection) -> Range<usize> {
        let range = selection.range();
        self.line_of(range.start)..self.line_of(range.end.saturating_sub(1).max(range.start)) + 1
    }

    /// The runs of lines that have a selection, in order. A folded block counts as a whole.
    pub(crate) fn selected_blocks(&self) -> Vec<Range<usize>> {
        let lines = self.selections().into_iter().map(|selection| self.lines_of(selection));
        let mut blocks = Vec::from_iter(lines.map(|lines| lines.start..self.end_of_fold(lines.end - 1)));
        blocks.dedup_by(|later, earlier| {
            let is_joined = later.start <= earlier.end;
            if is_joined {
                earlier.end = earlier.end.max(later.end);
            }
            is_joined
        });
        blocks
    }

    pub(super) fn at_each_block(&mut self, change: impl Fn(&mut Self, Range<usize>)) {
        self.as_one_step(|buffer| {
            for lines in buffer.selected_blocks().into_iter().rev() {
                change(buffer, lines);
            }
        });
    }

    /// The places of some lines, without the line end of the last.
    fn span(&self, lines: Range<usize>) -> Range<usize> {
        self.line_range(lines.start).start..self.line_range(lines.end - 1).end
    }

    pub(super) fn indent(&mut self, lines: Range<usize>) {
        let indent_unit = self.indent_unit();
        let filled = lines.map(|line| self.line_range(line)).filter(|range| !range.is_empty());
        self.edit(&Vec::from_iter(filled.map(|range| (range.start..range.start, &indent_unit))), None);
    }

    pub(super) fn outdent(&mut self, lines: Range<usize>) {
        let indent_unit = self.indent_unit();
        let most = if indent_unit == "\t" { TAB_WIDTH } else { indent_unit.len() };
        let edits = lines.map(|line| {
            let (text, start) = (self.line(line), self.line_range(line).start);
            let length = if text.starts_with('\t') { 1 } else { indentation(&text).len().min(most) };
            (start..start + length, "")
        });
        self.edit(&Vec::from_iter(edits), None);
    }

    /// Removes the comment markers if every line has one, and otherwise adds them, all in one column.
    pub(super) fn toggle_comment(&mut self, lines: Range<usize>) {
        let sign = self.language().comment_marker();
        let mut lines = Vec::from_iter(lines.map(|line| (self.line_range(line).start, self.line(line))));
        if lines.len() > 1 {
            lines.retain(|(_, text)| !text.trim().is_empty());
        }
        let removals = lines.iter().map(|(start, text)| {
            let depth = indentation(text).len();
            let has_space = text[depth..].strip_prefix(sign)?.starts_with(' ');
            Some((start + depth..start + depth + sign.len() + usize::from(has_space), String::new()))
        });
        let edits = removals.collect::<Option<Vec<_>>>().unwrap_or_else(|| {
            let depth = lines.iter().map(|(_, text)| indentation(text).len()).min().unwrap_or(0);
            lines.iter().map(|(start, _)| (start + depth..start + depth, format!("{sign} "))).collect()
        });
        self.edit(&edits, None);
    }

    /// The selections end up in the lower copy, or else in the upper one.
    pub(super) fn copy_lines(&mut self, lines: Range<usize>, is_down: bool) {
        let range = self.span(lines);
        let copy = self.text().slice(range.clone()).to_string() + &self.with_own_line_ends("\n");
        let shift = if is_down { copy.chars().count() as isize } else { 0 };
        self.edit_and_shift(&[(range.start..range.start, copy)], range, shift);
    }

    pub(super) fn insert_above(&mut self, line: usize, text: &str) {
        let (range, text) = (self.line_range(line), self.with_own_line_ends(text));
        let shift = text.chars().count() as isize;
        self.edit_and_shift(&[(range.start..range.start, text)], range, shift);
    }

    pub(super) fn delete_lines(&mut self, lines: Range<usize>) {
        self.edit(&[(self.whole_lines(lines), "")], None);
    }

    /// Swaps the lines with the one below them, or else with the one above.
    pub(super) fn move_lines(&mut self, lines: Range<usize>, is_down: bool) {
        let [upper, lower] = match is_down {
            true if lines.end < self.line_count() => [lines.clone(), lines.end..lines.end + 1],
            false if lines.start > 0 => [lines.start - 1..lines.start, lines.clone()],
            _ => return,
        }
        .map(|lines| self.span(lines));
        let shift = if is_down { (lower.end - upper.end) as isize } else { -((lower.start - upper.start) as isize) };
        let [first, second] = [&upper, &lower].map(|range| self.text().slice(range.clone()).to_string());
        self.edit_and_shift(&[(upper, second), (lower, first)], self.span(lines), shift);
    }
}
