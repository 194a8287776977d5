//! Hides the lines that are indented under another.

use std::ops::Range;

use super::buffer::{Buffer, Selection};
use super::columns::column_of;
use super::motion::indentation;

impl Buffer {
    /// The column at which a line's text starts. Blank lines and directives say nothing about nesting.
    fn depth(&self, line: usize) -> Option<usize> {
        let text = self.line(line);
        let length = indentation(&text).len();
        (length < text.len() && !text[length..].starts_with('#')).then(|| column_of(&text, length))
    }

    /// The later lines that are indented deeper than `line`, without the blank ones.
    fn lines_under(&self, line: usize) -> impl Iterator<Item = usize> {
        let own = self.depth(line);
        let later = (line + 1..self.line_count()).filter_map(|line| Some((line, self.depth(line)?)));
        later.take_while(move |&(_, depth)| own.is_some_and(|own| depth > own)).map(|(line, _)| line)
    }

    pub(crate) fn can_fold(&self, line: usize) -> bool {
        self.lines_under(line).next().is_some()
    }

    pub(crate) fn is_folded(&self, line: usize) -> bool {
        self.folds.iter().any(|fold| self.line_of(fold.start) == line)
    }

    /// The ranges of lines that are hidden. They may lie within each other.
    pub(crate) fn hidden_lines(&self) -> Vec<Range<usize>> {
        self.folds.iter().map(|fold| self.line_of(fold.start) + 1..self.line_of(fold.end) + 1).collect()
    }

    /// The line after `line`, or if that is folded, after its hidden lines and the bracket that closes them.
    pub(super) fn end_of_fold(&self, line: usize) -> usize {
        let Some(hidden) = self.hidden_lines().into_iter().find(|hidden| hidden.start == line + 1) else {
            return line + 1;
        };
        let is_closing = |line| matches!(self.line(line).trim(), "}" | "};" | ");" | ")");
        hidden.end + usize::from(hidden.end < self.line_count() && is_closing(hidden.end))
    }

    pub(crate) fn toggle_fold(&mut self, line: usize) {
        if self.is_folded(line) { self.unfold(line) } else { self.fold(line) }
    }

    /// A caret in the hidden lines moves to the end of `line`.
    fn fold(&mut self, line: usize) {
        let Some(last) = self.lines_under(line).last() else { return };
        let fold = self.line_range(line).end..self.line_range(last).end;
        if self.selections().iter().any(|selection| (fold.start..=fold.end).contains(&selection.caret)) {
            self.select(Selection::at(fold.start));
        }
        self.folds.push(fold);
    }

    pub(super) fn unfold(&mut self, line: usize) {
        let places = self.whole_lines(line..line + 1);
        self.folds.retain(|fold| !places.contains(&fold.start));
    }

    /// Folds the innermost block that begins at `line` or holds it, and that is not folded yet.
    pub(super) fn fold_around(&mut self, line: usize) {
        let holds = |header: usize| self.lines_under(header).last().is_some_and(|last| last >= line);
        if let Some(header) = (0..=line).rev().find(|&header| !self.is_folded(header) && holds(header)) {
            self.fold(header);
        }
    }

    /// Folds every block at the top level.
    pub(super) fn fold_all(&mut self) {
        self.folds.clear();
        for line in 0..self.line_count() {
            if self.depth(line) == Some(0) {
                self.fold(line);
            }
        }
    }
}
