//! What keystrokes do to a buffer's text.

use std::ops::Range;

use shaderc_core::TokenClass;

use super::buffer::{Buffer, Selection, UndoGroup};
use super::columns::{TAB_WIDTH, column_of};
use super::motion::{CharClass, Motion, indentation};

/// How many lines are looked at to learn how a text is indented.
const SAMPLE_LINES: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Keystroke {
    Go(Motion),
    Extend(Motion),
    SelectAll,
    Type(String),
    Paste(String),
    /// Deletes the selection, or else as far as the motion goes.
    Delete(Motion),
    NewLine,
    Indent,
    Outdent,
    ToggleComment,
    DuplicateLines,
    DeleteLines,
    MoveLinesUp,
    MoveLinesDown,
    Undo,
    Redo,
}

impl Keystroke {
    pub(crate) fn changes_text(&self) -> bool {
        !matches!(self, Self::Go(_) | Self::Extend(_) | Self::SelectAll)
    }
}

impl Buffer {
    pub(crate) fn apply(&mut self, keystroke: Keystroke) {
        let lines = self.selected_lines();
        match keystroke {
            Keystroke::Go(motion) => self.go(motion, false),
            Keystroke::Extend(motion) => self.go(motion, true),
            Keystroke::SelectAll => self.select(0..self.text().len_chars()),
            Keystroke::Type(text) => self.type_text(&text),
            Keystroke::Paste(text) => self.replace(self.selection().range(), &self.with_own_line_ends(&text), None),
            Keystroke::Delete(motion) => self.delete(motion),
            Keystroke::NewLine => self.new_line(),
            Keystroke::Indent => self.indent(lines),
            Keystroke::Outdent => self.outdent(lines),
            Keystroke::ToggleComment => self.toggle_comment(lines),
            Keystroke::DuplicateLines => {
                let range = self.span(lines);
                let copy = self.text().slice(range.clone()).to_string() + &self.with_own_line_ends("\n");
                self.edit(&[(range.start..range.start, copy)], None);
            }
            Keystroke::DeleteLines => self.replace(self.whole_lines(lines), "", None),
            Keystroke::MoveLinesUp if lines.start > 0 => self.swap(lines.start - 1..lines.start, lines),
            Keystroke::MoveLinesDown if lines.end < self.line_count() => {
                self.swap(lines.clone(), lines.end..lines.end + 1)
            }
            Keystroke::MoveLinesUp | Keystroke::MoveLinesDown => {}
            Keystroke::Undo => self.undo(),
            Keystroke::Redo => self.redo(),
        }
    }

    /// A line of which nothing is selected but its start does not count.
    pub(crate) fn selected_lines(&self) -> Range<usize> {
        let range = self.selection().range();
        self.line_of(range.start)..self.line_of(range.end.saturating_sub(1).max(range.start)) + 1
    }

    /// The places of some lines, without the line end of the last.
    fn span(&self, lines: Range<usize>) -> Range<usize> {
        self.line_range(lines.start).start..self.line_range(lines.end - 1).end
    }

    /// The text from the start of the line to the start of the selection.
    fn before_selection(&self) -> String {
        let start = self.selection().range().start;
        self.text().slice(start - self.position(start).1..start).into()
    }

    /// Each word is a step to undo. A `}` that begins a line goes under the line of its `{`.
    fn type_text(&mut self, text: &str) {
        let (mut range, before) = (self.selection().range(), self.before_selection());
        let mut text = self.with_own_line_ends(text);
        if before.ends_with(char::is_whitespace) && text.chars().any(|c| CharClass::of(c) != CharClass::Whitespace) {
            self.end_undo_group();
        }
        if text == "}"
            && indentation(&before) == before
            && let Some(opening) = self.matching_bracket(range.start, '}')
        {
            range.start -= before.len();
            text.insert_str(0, indentation(&self.line(self.line_of(opening))));
        }
        self.replace(range, &text, Some(UndoGroup::Typing));
    }

    /// Among the spaces that indent a line, Backspace goes back by a level.
    fn delete(&mut self, motion: Motion) {
        let (selection, before) = (self.selection(), self.before_selection());
        if !selection.is_empty() {
            return self.replace(selection.range(), "", None);
        }
        let anchor = if motion == Motion::Left && !before.is_empty() && before.bytes().all(|byte| byte == b' ') {
            selection.caret - 1 - (before.len() - 1) % self.indent_unit().len()
        } else {
            self.destination(motion)
        };
        self.replace(Selection { anchor, ..selection }.range(), "", Some(UndoGroup::Deleting));
    }

    /// Keeps the indentation, and deepens it after an opening bracket.
    fn new_line(&mut self) {
        let (range, before) = (self.selection().range(), self.before_selection());
        let after = self.text().slice(range.end..self.line_range(self.line_of(range.end)).end).to_string();
        let tokens = self.tokens(self.line_of(range.start), &before);
        let last = tokens.into_iter().rfind(|token| token.1 != TokenClass::Comment).map(|token| &before[token.0]);
        let opens = matches!(last, Some("{" | "(" | "["));

        let outer = self.with_own_line_ends("\n") + indentation(&before);
        let inner = if opens { outer.clone() + &self.indent_unit() } else { outer.clone() };
        let closing = if opens && after.trim_start().starts_with(['}', ')', ']']) { &outer } else { "" };
        // No whitespace is left at the end of the old line, nor carried to the new one.
        let start = range.start - (before.len() - before.trim_end_matches([' ', '\t']).len());
        self.replace(start..range.end + indentation(&after).len(), &(inner.clone() + closing), None);
        self.select(Selection::at(start + inner.len()));
    }

    /// One level of indentation, as this text has it.
    fn indent_unit(&self) -> String {
        let lines = (0..self.line_count().min(SAMPLE_LINES)).map(|line| self.line(line));
        let indented = |line: &String| line.starts_with('\t') || line.starts_with("  ");
        let is_code = |line: &String| line.trim_end().ends_with([';', '{', ',']);
        match lines.filter(indented).find(is_code) {
            Some(line) if line.starts_with('\t') => "\t".into(),
            Some(line) => " ".repeat(indentation(&line).len().min(TAB_WIDTH)),
            None => " ".repeat(TAB_WIDTH),
        }
    }

    fn indent(&mut self, lines: Range<usize>) {
        let (indent_unit, selection) = (self.indent_unit(), self.selection());
        if selection.is_empty() {
            let column = column_of(&self.before_selection(), usize::MAX);
            return self.replace(
                selection.range(),
                &indent_unit[column % indent_unit.len()..],
                Some(UndoGroup::Typing),
            );
        }
        let filled = lines.map(|line| self.line_range(line)).filter(|range| !range.is_empty());
        self.edit(&Vec::from_iter(filled.map(|range| (range.start..range.start, &indent_unit))), None);
    }

    fn outdent(&mut self, lines: Range<usize>) {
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
    fn toggle_comment(&mut self, lines: Range<usize>) {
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

    /// Swaps two neighbouring ranges of lines. The selection is in one of them, and moves with it.
    fn swap(&mut self, upper: Range<usize>, lower: Range<usize>) {
        let (upper, lower, Selection { anchor, caret }) = (self.span(upper), self.span(lower), self.selection());
        let shift = if anchor.min(caret) < lower.start {
            (lower.end - upper.end) as isize
        } else {
            -((lower.start - upper.start) as isize)
        };
        let [first, second] = [&upper, &lower].map(|range| self.text().slice(range.clone()).to_string());
        self.edit(&[(upper, second), (lower, first)], None);
        self.select(Selection {
            anchor: anchor.saturating_add_signed(shift),
            caret: caret.saturating_add_signed(shift),
        });
    }
}
