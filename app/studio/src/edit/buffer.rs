//! A text with its selections and its undo history. A "place" is an offset into the text, counted in characters.
//!
//! The text keeps the line ends that it came with, even mixed ones, so saving changes only what was edited.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use ropey::Rope;

use super::syntax::{Language, Syntax, Token};
use super::undo_position::UndoPosition;
use super::wrapping::{Untouched, Wrapping};

const MAX_STEPS: usize = 2000;
pub(super) const MAX_CARETS: usize = 1000;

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
    others: Vec<Selection>,
    /// The lines that are the same in this state and the neighbouring one.
    untouched: Untouched,
    /// When the edit was made, as a revision and beside the other histories. `None` if only the editor can undo it.
    made: Option<(u64, UndoPosition)>,
    /// When undo or redo left this state, as a revision and as the number of steps that the project had had.
    left_at_revision: u64,
    left_at_project_step: u64,
}

pub(crate) struct Buffer {
    text: Rope,
    /// The main selection, which the view follows.
    selection: Selection,
    /// Further selections, in order. None overlaps another.
    others: Vec<Selection>,
    /// While one keystroke is applied at many carets, the revision that it began with.
    joined_since: Option<u64>,
    /// The places of closing brackets that came with their opening ones, and can be typed over.
    pub(super) closers: Vec<usize>,
    /// The hidden ranges. Each runs from the end of a line to the end of a later one.
    pub(super) folds: Vec<Range<usize>>,
    syntax: Syntax,
    wrapping: Wrapping,
    past: VecDeque<Step>,
    future: Vec<Step>,
    group: Option<UndoGroup>,
    revision: u64,
    /// Where an edit that is made now belongs.
    pub undo_position: UndoPosition,
    /// A range that moves with its text through edits. It marks the expression whose value is shown.
    pub pin: Option<Range<usize>>,
}

impl Buffer {
    pub(crate) fn new(text: &str, language: Language) -> Self {
        Self {
            text: text.into(),
            selection: Selection::default(),
            others: Vec::new(),
            joined_since: None,
            closers: Vec::new(),
            folds: Vec::new(),
            syntax: Syntax::new(language),
            wrapping: Wrapping::default(),
            past: VecDeque::new(),
            future: Vec::new(),
            group: None,
            revision: new_revision(),
            undo_position: UndoPosition::default(),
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

    pub(crate) fn other_selections(&self) -> &[Selection] {
        &self.others
    }

    /// All selections, in order.
    pub(crate) fn selections(&self) -> Vec<Selection> {
        let mut all = self.others.clone();
        all.insert(all.partition_point(|other| other.range().start < self.selection.range().start), self.selection);
        all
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

    /// Makes this the only selection.
    pub(crate) fn select(&mut self, selection: impl Into<Selection>) {
        self.selection = self.clamped(selection.into());
        self.group = None;
        if self.joined_since.is_none() {
            self.others.clear();
            self.unfold_at_carets();
        }
    }

    /// Selections that overlap become one.
    pub(crate) fn select_all_of(&mut self, main: Selection, others: impl IntoIterator<Item = Selection>) {
        let main = self.clamped(main);
        let others = others.into_iter().filter(|other| *other != main).take(MAX_CARETS - 1);
        let mut all = Vec::from_iter(others.map(|other| self.clamped(other)).chain([main]));
        all.sort_by_key(|selection| (selection.range().start, selection.range().end));
        all.dedup_by(|later, earlier| {
            let (first, second) = (earlier.range(), later.range());
            let overlap =
                second.start < first.end || second.start == first.end && (first.is_empty() || second.is_empty());
            if overlap && second.end > first.end {
                *earlier = (first.start..second.end).into();
            }
            overlap
        });
        self.selection = all.remove(all.partition_point(|other| other.range().start <= main.range().start) - 1);
        self.others = all;
        self.group = None;
        self.unfold_at_carets();
    }

    /// Neither end may lie past the text or between the two characters of a CRLF.
    fn clamped(&self, Selection { anchor, caret }: Selection) -> Selection {
        let [anchor, caret] = [anchor, caret].map(|place| {
            let place = place.min(self.text.len_chars());
            let is_in_crlf = place > 0 && self.text.get_char(place) == Some('\n') && self.text.char(place - 1) == '\r';
            place - usize::from(is_in_crlf)
        });
        Selection { anchor, caret }
    }

    /// Makes all edits of `change` one undo step, through which every selection moves with its text.
    pub(super) fn as_one_step(&mut self, change: impl FnOnce(&mut Self)) {
        self.joined_since = Some(self.revision);
        change(self);
        self.joined_since = None;
        let (group, others) = (self.group, std::mem::take(&mut self.others));
        self.select_all_of(self.selection, others);
        self.group = group;
    }

    /// Calls `change` with each selection as the main one, and its index in order. It goes from the last to the first,
    /// so that lines are lexed only once.
    pub(super) fn at_each_selection(&mut self, mut change: impl FnMut(&mut Self, usize)) {
        let (all, group, revision) = (self.selections(), self.group, self.revision);
        let main = all.iter().position(|selection| *selection == self.selection).unwrap_or(0);
        self.as_one_step(|buffer| {
            buffer.others = all;
            for index in (0..buffer.others.len()).rev() {
                buffer.selection = buffer.others[index];
                if buffer.revision == revision {
                    buffer.group = group;
                }
                change(buffer, index);
                buffer.others[index] = buffer.selection;
            }
            buffer.selection = buffer.others.remove(main);
        });
    }

    /// Makes edits, after which the selections that began in `moved` are `shift` places from where they were. All others
    /// must lie outside the edits.
    pub(super) fn edit_and_shift(&mut self, edits: &[(Range<usize>, String)], moved: Range<usize>, shift: isize) {
        let (main, others) = (self.selection, self.others.clone());
        self.edit(edits, None);
        for (old, new) in others.into_iter().zip(&mut self.others).chain([(main, &mut self.selection)]) {
            if (moved.start..=moved.end).contains(&old.range().start) {
                let [anchor, caret] = [old.anchor, old.caret].map(|place| place.saturating_add_signed(shift));
                *new = Selection { anchor, caret };
            }
        }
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
        let is_joined = self.joined_since.is_some_and(|revision| revision != self.revision);
        if let Some(step) = self.past.back_mut()
            && (is_joined || group.is_some() && group == self.group)
            && step.made.is_none_or(|(_, position)| position.is_at(self.undo_position))
        {
            step.untouched = step.untouched.and(untouched);
        } else {
            let (text, others) = (self.text.clone(), self.others.clone());
            let made = Some((new_revision(), self.undo_position));
            self.past.push_back(Step {
                text,
                selection: self.selection,
                others,
                untouched,
                made,
                left_at_revision: 0,
                left_at_project_step: 0,
            });
        }
        self.past.drain(..self.past.len().saturating_sub(MAX_STEPS));
        self.future.clear();

        for (range, new) in edits.iter().rev() {
            self.text.remove(range.clone());
            self.text.insert(range.start, new.as_ref());
            let end = range.start + new.as_ref().chars().count();
            let moved = |place: usize| if place >= range.end { end + place - range.end } else { place.min(end) };
            for selection in self.others.iter_mut().chain([&mut self.selection]) {
                *selection = Selection { anchor: moved(selection.anchor), caret: moved(selection.caret) };
            }
            self.closers.retain(|closer| !range.contains(closer));
            for closer in &mut self.closers {
                *closer = moved(*closer);
            }
            self.adjust_ranges(range, end);
        }
        self.changed(untouched);
        self.select(self.selection);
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

    /// Like [`Self::set_text`], for a change that is not the window's to undo as text: another program's, or one that has a
    /// history of its own. If it takes such a change back, or makes it again, the steps around that one stay as they are.
    pub(super) fn set_text_untracked(&mut self, new: &str) {
        let leads_there = |step: &Step| step.made.is_none() && step.text == new;
        if self.past.back().is_some_and(leads_there) {
            self.undo();
        } else if self.future.last().is_some_and(leads_there) {
            self.redo();
        } else if self.text != new {
            self.end_undo_group();
            self.set_text(new);
            if let Some(step) = self.past.back_mut() {
                step.made = None;
            }
        }
    }

    /// The revision of the edit that the window's Undo would apply to, if the other histories are back where it was made.
    pub(crate) fn next_undo(&self, position: UndoPosition) -> Option<u64> {
        self.past.back()?.made.filter(|(_, own)| own.is_at(position)).map(|(revision, _)| revision)
    }

    /// The same for Redo, which ends with any step since the Undo. `last_edit` is the latest of all buffers.
    pub(crate) fn next_redo(&self, position: UndoPosition, last_edit: u64) -> Option<u64> {
        let step = self.future.last().filter(|step| {
            step.left_at_revision > last_edit && step.left_at_project_step == position.project_steps_made
        })?;
        step.made.filter(|(_, own)| own.is_at(position)).map(|(revision, _)| revision)
    }

    /// The revision of the latest edit, even if that has been undone.
    pub(crate) fn last_edit(&self) -> u64 {
        let steps = self.past.back().into_iter().chain(self.future.first());
        steps.filter_map(|step| step.made).map(|(revision, _)| revision).max().unwrap_or(0)
    }

    /// Whether the edit with this revision is in effect. It is if it may be too old to be undone.
    pub(crate) fn has_edit(&self, revision: u64) -> bool {
        self.past.len() == MAX_STEPS || self.past.iter().any(|step| step.made.is_some_and(|(own, _)| own == revision))
    }

    /// Makes the present text one that undo stops at.
    pub(crate) fn end_undo_group(&mut self) {
        self.group = None;
    }

    /// Lets the next edit of this group join the last undo step, although the selection has been set since.
    pub(super) fn continue_undo_group(&mut self, group: UndoGroup) {
        self.group = Some(group);
    }

    /// If edits of this group are under way, undoes them and leaves nothing to redo.
    pub(crate) fn cancel_undo_group(&mut self, group: UndoGroup) {
        if let Some(step) = self.past.pop_back_if(|_| self.group == Some(group)) {
            self.go_to(step);
        }
    }

    #[cfg(test)]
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
            others: std::mem::take(&mut self.others),
            untouched: step.untouched,
            made: step.made,
            left_at_revision: new_revision(),
            left_at_project_step: self.undo_position.project_steps_made,
        };
        if self.pin.is_some() || !self.folds.is_empty() {
            let (old, end) = difference(&left.text, &self.text);
            self.adjust_ranges(&old, end);
        }
        self.closers.clear();
        self.changed(step.untouched);
        self.select_all_of(step.selection, step.others);
        left
    }

    /// Moves the pin and the folds after `old` was replaced by text up to `end`. A fold that was edited opens.
    fn adjust_ranges(&mut self, old: &Range<usize>, end: usize) {
        self.pin = self.pin.take().map(|pin| adjusted_range(pin, old, end));
        self.folds.retain(|fold| old.end <= fold.start || old.start > fold.end);
        for fold in &mut self.folds {
            *fold = adjusted_range(fold.clone(), old, end);
        }
    }

    fn unfold_at_carets(&mut self) {
        let carets = || self.others.iter().chain([&self.selection]).map(|selection| selection.caret);
        self.folds.retain(|fold| !carets().any(|caret| fold.start < caret && caret <= fold.end));
    }

    fn changed(&mut self, untouched: Untouched) {
        self.revision = new_revision();
        self.syntax.forget_from(untouched.head);
        self.wrapping.untouched = self.wrapping.untouched.and(untouched);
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
