//! A text with its selection and its undo history. A "place" is an offset into the text, counted in characters.
//!
//! The text keeps the line ends that it came with, even mixed ones, so saving changes only what was edited.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use ropey::Rope;

use super::syntax::{Language, Syntax, Token};
use super::wrapping::{Untouched, Wrapping};

const MAX_STEPS: usize = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Selection {
    /// The end that stays when the selection is extended.
    pub anchor: usize,
    pub caret: usize,
}

impl Selection {
    pub(crate) fn at(place: usize) -> Self {
        Self { anchor: place, caret: place }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.anchor.min(self.caret)..self.anchor.max(self.caret)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.anchor == self.caret
    }
}

impl From<Range<usize>> for Selection {
    fn from(range: Range<usize>) -> Self {
        Self { anchor: range.start, caret: range.end }
    }
}

/// Consecutive edits of the same group are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UndoGroup {
    Typing,
    Deleting,
    /// Dragging a number or a colour.
    Tuning,
}

/// A state that undo or redo restores. Ropes share their common parts, so a step takes little memory.
struct Step {
    text: Rope,
    selection: Selection,
    /// The lines that are the same in this state and the neighbouring one.
    untouched: Untouched,
}

pub(crate) struct Buffer {
    text: Rope,
    selection: Selection,
    syntax: Syntax,
    wrapping: Wrapping,
    past: VecDeque<Step>,
    future: Vec<Step>,
    group: Option<UndoGroup>,
    revision: u64,
    /// A range that moves with its text through edits. It marks the expression whose value is shown.
    pub pin: Option<Range<usize>>,
}

impl Buffer {
    pub(crate) fn new(text: &str, language: Language) -> Self {
        Self {
            text: text.into(),
            selection: Selection::default(),
            syntax: Syntax::new(language),
            wrapping: Wrapping::default(),
            past: VecDeque::new(),
            future: Vec::new(),
            group: None,
            revision: new_revision(),
            pin: None,
        }
    }

    pub(crate) fn text(&self) -> &Rope {
        &self.text
    }

    pub(crate) fn language(&self) -> Language {
        self.syntax.language
    }

    /// Identifies the text. No other state of this buffer or another has the same number.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn selection(&self) -> Selection {
        self.selection
    }

    pub(crate) fn selected(&self) -> String {
        self.text.slice(self.selection.range()).into()
    }

    pub(crate) fn line_count(&self) -> usize {
        self.text.len_lines()
    }

    pub(crate) fn line_of(&self, place: usize) -> usize {
        self.text.char_to_line(place)
    }

    /// The places of a line, without its line end.
    pub(crate) fn line_range(&self, line: usize) -> Range<usize> {
        let (start, whole) = (self.text.line_to_char(line), self.text.line(line));
        let ending = whole.chars_at(whole.len_chars()).reversed().take_while(|c| matches!(c, '\n' | '\r')).count();
        start..start + whole.len_chars() - ending
    }

    pub(crate) fn line(&self, line: usize) -> String {
        super::syntax::line_text(self.text.line(line))
    }

    /// The nearest place to a line and a character in it, both from 0.
    pub(crate) fn place(&self, line: usize, character: usize) -> usize {
        let range = self.line_range(line.min(self.line_count() - 1));
        range.start.saturating_add(character).min(range.end)
    }

    /// The line and the character of a place, both from 0.
    pub(crate) fn position(&self, place: usize) -> (usize, usize) {
        let line = self.line_of(place);
        (line, place - self.text.line_to_char(line))
    }

    /// `text` is the line, or as much of its start as is wanted.
    pub(crate) fn tokens(&mut self, line: usize, text: &str) -> Vec<Token> {
        self.syntax.tokens(&self.text, line, text)
    }

    /// The first row of each line when lines wrap at `width`, and then the number of rows.
    pub(crate) fn first_rows(&mut self, width: usize) -> Vec<usize> {
        self.wrapping.first_rows(&self.text, width)
    }

    pub(crate) fn select(&mut self, selection: impl Into<Selection>) {
        let Selection { anchor, caret } = selection.into();
        // Neither end may lie past the text or between the two characters of a CRLF.
        let [anchor, caret] = [anchor, caret].map(|place| {
            let (line, character) = self.position(place.min(self.text.len_chars()));
            self.place(line, character)
        });
        self.selection = Selection { anchor, caret };
        self.group = None;
    }

    /// `text` with the line ends of this buffer's first line.
    pub(crate) fn with_own_line_ends(&self, text: &str) -> String {
        let first = self.text.slice(self.line_range(0).end..self.text.line_to_char(1)).to_string();
        text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', if first.is_empty() { "\n" } else { &first })
    }

    /// Makes replacements as one undo step. They must be sorted and must not overlap. The selection moves with its
    /// text.
    pub(crate) fn edit(&mut self, edits: &[(Range<usize>, impl AsRef<str>)], group: Option<UndoGroup>) {
        let changes = |(range, new): &(Range<usize>, _)| self.text.slice(range.clone()) != AsRef::<str>::as_ref(new);
        let Some((first, _)) = edits.iter().find(|edit| changes(edit)) else { return };
        let last = self.line_of(edits[edits.len() - 1].0.end);
        // An edit at a line's start can join its line end to the one before.
        let untouched =
            Untouched { head: self.line_of(first.start).saturating_sub(1), tail: self.line_count() - 1 - last };
        if group.is_some()
            && group == self.group
            && let Some(step) = self.past.back_mut()
        {
            step.untouched = step.untouched.and(untouched);
        } else {
            self.past.push_back(Step { text: self.text.clone(), selection: self.selection, untouched });
        }
        self.past.drain(..self.past.len().saturating_sub(MAX_STEPS));
        self.future.clear();

        let mut ends = [self.selection.anchor, self.selection.caret];
        for (range, new) in edits.iter().rev() {
            self.text.remove(range.clone());
            self.text.insert(range.start, new.as_ref());
            let end = range.start + new.as_ref().chars().count();
            ends = ends.map(|place| if place >= range.end { end + place - range.end } else { place.min(end) });
            self.pin = self.pin.take().map(|pin| adjusted_range(pin, range, end));
        }
        self.changed(untouched, Selection { anchor: ends[0], caret: ends[1] });
        self.group = group;
    }

    /// Replaces a range and leaves the caret after the new text.
    pub(crate) fn replace(&mut self, range: Range<usize>, new: &str, group: Option<UndoGroup>) {
        let (end, revision) = (range.start + new.chars().count(), self.revision);
        self.edit(&[(range, new)], group);
        self.select(Selection::at(end));
        if self.revision != revision {
            self.group = group;
        }
    }

    /// Replaces the whole text as one step. Only what differs counts as changed, so the selection keeps its place.
    pub(crate) fn set_text(&mut self, new: &str) {
        let new = Rope::from(new);
        let (old, end) = difference(&self.text, &new);
        self.edit(&[(old.clone(), String::from(new.slice(old.start..end)))], None);
    }

    /// Makes the present text one that undo stops at.
    pub(crate) fn end_undo_group(&mut self) {
        self.group = None;
    }

    /// If edits of this group are under way, undoes them and leaves nothing to redo.
    pub(crate) fn cancel_undo_group(&mut self, group: UndoGroup) {
        if let Some(step) = self.past.pop_back_if(|_| self.group == Some(group)) {
            self.go_to(step);
        }
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub(crate) fn undo(&mut self) {
        if let Some(step) = self.past.pop_back() {
            let left = self.go_to(step);
            self.future.push(left);
        }
    }

    pub(crate) fn redo(&mut self) {
        if let Some(step) = self.future.pop() {
            let left = self.go_to(step);
            self.past.push_back(left);
        }
    }

    /// Restores `step`, and returns the state that it replaces.
    fn go_to(&mut self, step: Step) -> Step {
        let left = Step {
            text: std::mem::replace(&mut self.text, step.text),
            selection: self.selection,
            untouched: step.untouched,
        };
        if let Some(pin) = self.pin.take() {
            let (old, end) = difference(&left.text, &self.text);
            self.pin = Some(adjusted_range(pin, &old, end));
        }
        self.changed(step.untouched, step.selection);
        left
    }

    fn changed(&mut self, untouched: Untouched, selection: Selection) {
        self.revision = new_revision();
        self.syntax.forget_from(untouched.head);
        self.wrapping.untouched = self.wrapping.untouched.and(untouched);
        self.select(selection);
    }
}

/// The range of `old` that differs, and where its replacement ends in `new`.
fn difference(old: &Rope, new: &Rope) -> (Range<usize>, usize) {
    let head = old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count();
    let [old_back, new_back] =
        [old, new].map(|text| text.chars_at(text.len_chars()).reversed().take(text.len_chars() - head));
    let tail = old_back.zip(new_back).take_while(|(old, new)| old == new).count();
    (head..old.len_chars() - tail, new.len_chars() - tail)
}

/// Where `range` is after `old` was replaced by text up to `end`. Text typed at its edges stays outside.
fn adjusted_range(range: Range<usize>, old: &Range<usize>, end: usize) -> Range<usize> {
    let shifted = |place: usize| end + place - old.end;
    if old.end <= range.start {
        shifted(range.start)..shifted(range.end)
    } else if old.start >= range.end {
        range
    } else {
        range.start.min(old.start)..shifted(range.end.max(old.end))
    }
}

fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
