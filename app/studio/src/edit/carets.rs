//! Adds carets and selections.

use std::ops::Range;

use super::buffer::{Buffer, Selection};
use super::motion::CharClass;
use super::search::Query;

impl Buffer {
    /// Adds a caret, or removes the one that is at the place.
    pub(crate) fn toggle_caret(&mut self, place: usize) {
        let mut all = self.selections();
        let was_there = all.extract_if(.., |it| (it.range().start..=it.range().end).contains(&place)).count() > 0;
        let main = if was_there { all.pop() } else { None };
        self.select_all_of(main.unwrap_or(Selection::at(place)), all);
    }

    /// Adds a caret above the first one if `step` is negative, and otherwise below the last.
    pub(super) fn add_caret(&mut self, step: isize) {
        let all = self.selections();
        let (line, _) = self.position(all[if step < 0 { 0 } else { all.len() - 1 }].caret);
        let character = all.iter().map(|selection| self.position(selection.caret).1).max().unwrap_or(0);
        if let Some(line) = line.checked_add_signed(step).filter(|&line| line < self.line_count()) {
            self.select_all_of(Selection::at(self.place(line, character)), all);
        }
    }

    pub(super) fn add_carets_at_line_ends(&mut self) {
        let lines = self.selections().into_iter().flat_map(|selection| self.lines_of(selection));
        let ends = Vec::from_iter(lines.map(|line| Selection::at(self.line_range(line).end)));
        self.select_all_of(ends[0], ends);
    }

    /// Selects the word at the caret. If there is a selection, it adds the next match of that.
    pub(super) fn select_next_match(&mut self) {
        let (main, all) = (self.selection(), self.selections());
        if main.is_empty() {
            return self.at_each_selection(|buffer, _| buffer.select_word());
        }
        let mut matches = self.matches_of_selection();
        matches.retain(|found| all.binary_search_by_key(&found.start, |it| it.range().start).is_err());
        if let Some(next) = matches.iter().find(|found| found.start >= main.range().end).or(matches.first()) {
            self.select_all_of(next.clone().into(), all);
        }
    }

    pub(super) fn select_all_matches(&mut self) {
        self.select_word();
        self.select_all_of(self.selection(), self.matches_of_selection().into_iter().map(Selection::from));
    }

    fn select_word(&mut self) {
        if self.selection().is_empty() {
            let word = self.word_at(self.selection().caret);
            self.select(word);
        }
    }

    /// A selection that is a whole word matches only whole words.
    fn matches_of_selection(&self) -> Vec<Range<usize>> {
        let (text, range) = (self.selected(), self.selection().range());
        let is_word = |character| CharClass::of(character) == CharClass::Word;
        let mut beside = [range.start.checked_sub(1), Some(range.end)].into_iter().flatten();
        let is_whole_word =
            text.chars().all(is_word) && !beside.any(|at| self.text().get_char(at).is_some_and(is_word));
        self.find(&Query { text, matches_case: true, is_whole_word, is_regex: false })
    }
}
