//! What keystrokes do to a buffer's text.

use std::ops::Range;

use shaderc_core::TokenClass;

use super::buffer::{Buffer, Selection, UndoGroup};
use super::columns::{TAB_WIDTH, column_of};
use super::motion::{CharClass, Motion, indentation};
use super::syntax::Language;

/// How many lines are looked at to learn how a text is indented.
const SAMPLE_LINES: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Keystroke {
    Go(Motion),
    Extend(Motion),
    SelectAll,
    SelectNextMatch,
    SelectAllMatches,
    /// Adds a caret on the line above if this is negative, and otherwise below.
    AddCaret(isize),
    AddCaretsAtLineEnds,
    Fold,
    Unfold,
    FoldAll,
    UnfoldAll,
    Type(String),
    /// With as many lines as there are carets, each caret gets one.
    Paste(String),
    /// Pastes lines that were copied without a selection. They go above the caret's line.
    PasteLines(String),
    /// Replaces what has been typed of a name.
    Complete(String),
    /// Deletes the selection, or else as far as the motion goes.
    Delete(Motion),
    NewLine,
    Indent,
    Outdent,
    ToggleComment,
    CopyLinesUp,
    CopyLinesDown,
    DeleteLines,
    MoveLinesUp,
    MoveLinesDown,
    Format,
    Undo,
    Redo,
}

impl Keystroke {
    pub(crate) fn changes_text(&self) -> bool {
        use Keystroke::*;
        let selects = matches!(self, Go(_) | Extend(_) | SelectAll | SelectNextMatch | SelectAllMatches);
        !selects && !matches!(self, AddCaret(_) | AddCaretsAtLineEnds | Fold | Unfold | FoldAll | UnfoldAll)
    }
}

impl Buffer {
    pub(crate) fn apply(&mut self, keystroke: Keystroke) {
        let line = self.line_of(self.selection().caret);
        match keystroke {
            Keystroke::Go(motion) => self.at_each_selection(|buffer, _| buffer.go(motion, false)),
            Keystroke::Extend(motion) => self.at_each_selection(|buffer, _| buffer.go(motion, true)),
            Keystroke::SelectAll => self.select(0..self.text().len_chars()),
            Keystroke::SelectNextMatch => self.select_next_match(),
            Keystroke::SelectAllMatches => self.select_all_matches(),
            Keystroke::AddCaret(step) => self.add_caret(step),
            Keystroke::AddCaretsAtLineEnds => self.add_carets_at_line_ends(),
            Keystroke::Fold => self.fold_around(line),
            Keystroke::Unfold => self.unfold(line),
            Keystroke::FoldAll => self.fold_all(),
            Keystroke::UnfoldAll => self.folds.clear(),
            Keystroke::Type(text) => self.at_each_selection(|buffer, _| buffer.type_text(&text)),
            Keystroke::PasteLines(text) if self.selection().is_empty() && self.other_selections().is_empty() => {
                self.insert_above(line, &text)
            }
            Keystroke::Paste(text) | Keystroke::PasteLines(text) => self.paste(&text),
            Keystroke::Complete(name) => {
                self.at_each_selection(|buffer, _| buffer.replace(buffer.typed_prefix(), &name, None))
            }
            Keystroke::Delete(motion) => self.at_each_selection(|buffer, _| buffer.delete(motion)),
            Keystroke::NewLine => {
                let indent_unit = self.indent_unit();
                self.at_each_selection(|buffer, _| buffer.new_line(&indent_unit));
            }
            Keystroke::Indent if self.selection().is_empty() => self.at_each_selection(|buffer, _| buffer.type_tab()),
            Keystroke::Indent => self.at_each_block(Self::indent),
            Keystroke::Outdent => self.at_each_block(Self::outdent),
            Keystroke::ToggleComment => self.at_each_block(Self::toggle_comment),
            Keystroke::CopyLinesUp => self.at_each_block(|buffer, lines| buffer.copy_lines(lines, false)),
            Keystroke::CopyLinesDown => self.at_each_block(|buffer, lines| buffer.copy_lines(lines, true)),
            Keystroke::DeleteLines => self.at_each_block(Self::delete_lines),
            Keystroke::MoveLinesUp => self.at_each_block(|buffer, lines| buffer.move_lines(lines, false)),
            Keystroke::MoveLinesDown => self.at_each_block(|buffer, lines| buffer.move_lines(lines, true)),
            Keystroke::Format if self.language() == Language::Glsl => self.format(),
            Keystroke::Format => {}
            Keystroke::Undo => self.undo(),
            Keystroke::Redo => self.redo(),
        }
    }

    /// What has been typed of a name, up to the caret. A manifest's words may have hyphens.
    pub(crate) fn typed_prefix(&self) -> Range<usize> {
        let (caret, has_hyphens) = (self.selection().caret, self.language() == Language::Data);
        let is_in_name = |it: &char| it.is_ascii_alphanumeric() || *it == '_' || has_hyphens && *it == '-';
        caret - self.text().chars_at(caret).reversed().take_while(is_in_name).count()..caret
    }

    fn paste(&mut self, text: &str) {
        let (whole, lines) = (self.with_own_line_ends(text), Vec::from_iter(text.lines()));
        let is_spread = lines.len() > 1 && lines.len() == self.selections().len();
        self.at_each_selection(|buffer, index| {
            buffer.replace(buffer.selection().range(), if is_spread { lines[index] } else { &whole }, None);
        });
    }

    /// The text from the start of the line to the start of the selection.
    fn before_selection(&self) -> String {
        let start = self.selection().range().start;
        self.text().slice(start - self.position(start).1..start).into()
    }

    /// Each word is a step to undo. A `}` that begins a line goes under the line of its `{`.
    fn type_text(&mut self, text: &str) {
        if text.parse().is_ok_and(|character| self.type_bracket(character)) {
            return;
        }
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
        if motion == Motion::Left && self.is_in_empty_pair() {
            return self.replace(selection.caret - 1..selection.caret + 1, "", Some(UndoGroup::Deleting));
        }
        let anchor = if motion == Motion::Left && !before.is_empty() && before.bytes().all(|byte| byte == b' ') {
            selection.caret - 1 - (before.len() - 1) % self.indent_unit().len()
        } else {
            self.destination(motion)
        };
        self.replace(Selection { anchor, ..selection }.range(), "", Some(UndoGroup::Deleting));
    }

    /// Keeps the indentation, and deepens it after an opening bracket.
    fn new_line(&mut self, indent_unit: &str) {
        let (range, before) = (self.selection().range(), self.before_selection());
        let after = self.text().slice(range.end..self.line_range(self.line_of(range.end)).end).to_string();
        let tokens = self.tokens(self.line_of(range.start), &before);
        let last = tokens.into_iter().rfind(|token| token.1 != TokenClass::Comment).map(|token| &before[token.0]);
        let opens = matches!(last, Some("{" | "(" | "["));

        let outer = self.with_own_line_ends("\n") + indentation(&before);
        let inner = if opens { outer.clone() + indent_unit } else { outer.clone() };
        let closing = if opens && after.trim_start().starts_with(['}', ')', ']']) { &outer } else { "" };
        // No whitespace is left at the end of the old line, nor carried to the new one.
        let start = range.start - (before.len() - before.trim_end_matches([' ', '\t']).len());
        self.replace(start..range.end + indentation(&after).len(), &(inner.clone() + closing), None);
        self.select(Selection::at(start + inner.len()));
    }

    /// One level of indentation, as this text has it.
    pub(super) fn indent_unit(&self) -> String {
        let lines = (0..self.line_count().min(SAMPLE_LINES)).map(|line| self.line(line));
        let indented = |line: &String| line.starts_with('\t') || line.starts_with("  ");
        let is_code = |line: &String| line.trim_end().ends_with([';', '{', ',']);
        match lines.filter(indented).find(is_code) {
            Some(line) if line.starts_with('\t') => "\t".into(),
            Some(line) => " ".repeat(indentation(&line).len().min(TAB_WIDTH)),
            None => " ".repeat(TAB_WIDTH),
        }
    }

    /// Fills up to the next level of indentation.
    fn type_tab(&mut self) {
        let (indent_unit, column) = (self.indent_unit(), column_of(&self.before_selection(), usize::MAX));
        self.replace(self.selection().range(), &indent_unit[column % indent_unit.len()..], Some(UndoGroup::Typing));
    }

    /// Only white space changes, so the caret stays beside the same character.
    fn format(&mut self) {
        let is_solid = |character: &char| !character.is_whitespace();
        let before = self.text().slice(..self.selection().caret).chars().filter(is_solid).count();
        let (old, is_after_blank) = (self.text().to_string(), !self.before_selection().ends_with(|c| is_solid(&c)));
        let new = shaderc_core::format(&old, &self.indent_unit());
        if new != old {
            self.set_text(&new);
            let mut solid = new.chars().enumerate().filter(|(_, character)| is_solid(character)).map(|(at, _)| at);
            let caret = if is_after_blank { solid.nth(before) } else { solid.nth(before - 1).map(|at| at + 1) };
            self.select(Selection::at(caret.unwrap_or(usize::MAX)));
        }
    }
}
