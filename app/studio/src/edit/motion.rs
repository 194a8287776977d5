//! Moves the caret.

use std::ops::Range;

use super::buffer::{Buffer, Selection};
use super::columns::cells;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Left,
    Right,
    WordLeft,
    WordRight,
    /// Up and down depend on how lines are wrapped, so the view works out where they lead.
    To(usize),
    /// Down by this many lines, however they are wrapped. Several carets move like this.
    Lines(isize),
    /// To the first character that is not blank, and from there to the very start.
    LineStart,
    LineEnd,
    Start,
    End,
    /// To the match of the bracket beside the caret.
    Bracket,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CharClass {
    Whitespace,
    Word,
    Punctuation,
}

impl CharClass {
    pub(super) fn of(character: char) -> Self {
        match character {
            _ if character.is_whitespace() => Self::Whitespace,
            _ if character.is_alphanumeric() || character == '_' => Self::Word,
            _ => Self::Punctuation,
        }
    }
}

impl Buffer {
    pub(crate) fn go(&mut self, motion: Motion, extends: bool) {
        let selection = self.selection();
        let caret = match motion {
            Motion::Left if !extends && !selection.is_empty() => selection.range().start,
            Motion::Right if !extends && !selection.is_empty() => selection.range().end,
            _ => self.destination(motion),
        };
        self.select(Selection { anchor: if extends { selection.anchor } else { caret }, caret });
    }

    pub(super) fn destination(&mut self, motion: Motion) -> usize {
        let caret = self.selection().caret;
        let (line, character) = self.position(caret);
        let (text, range) = (self.line(line), self.line_range(line));
        let stops = || cells(&text).map(|cell| range.start + cell.character);
        match motion {
            Motion::Left | Motion::WordLeft if caret == range.start => {
                line.checked_sub(1).map_or(0, |above| self.line_range(above).end)
            }
            Motion::Right | Motion::WordRight if caret == range.end => self.text().line_to_char(line + 1),
            Motion::Left => stops().take_while(|&stop| stop < caret).last().unwrap_or(caret),
            Motion::Right => stops().find(|&stop| stop > caret).unwrap_or(caret),
            Motion::WordLeft => caret - word_length(self.text().chars_at(caret).reversed().take(character)),
            Motion::WordRight => caret + word_length(text.chars().skip(character)),
            Motion::To(place) => place,
            Motion::Lines(step) => self.place(line.saturating_add_signed(step), character),
            Motion::LineStart if character == indentation(&text).len() => range.start,
            Motion::LineStart => range.start + indentation(&text).len(),
            Motion::LineEnd => range.end,
            Motion::Start => 0,
            Motion::End => self.text().len_chars(),
            Motion::Bracket => self.brackets_at_caret().map_or(caret, |[_, partner]| partner),
        }
    }

    /// What a double click selects: a name or an entire number, or else a run of whitespace or of punctuation.
    pub(crate) fn word_at(&mut self, place: usize) -> Range<usize> {
        let (line, character) = self.position(place);
        let (text, start) = (self.line(line), place - character);
        let byte = text.char_indices().nth(character).map_or(text.len(), |(byte, _)| byte);
        let is_number = |word: &str| word.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
        let mut touching = self.tokens(line, &text).into_iter().map(|(range, _)| range);
        let number = touching.find(|range| range.start <= byte && byte <= range.end && is_number(&text[range.clone()]));
        if let Some(range) = number.filter(|range| !text[range.clone()].contains(' ')) {
            let from = start + text[..range.start].chars().count();
            return from..from + text[range].chars().count();
        }
        let (before, after) = (text[..byte].chars().rev().map(CharClass::of), text[byte..].chars().map(CharClass::of));
        let (left, right) = (before.clone().next(), after.clone().next());
        let class = if left == Some(CharClass::Word) { left } else { right.or(left) };
        let is_same = |other: &CharClass| Some(*other) == class;
        place - before.take_while(is_same).count()..place + after.take_while(is_same).count()
    }

    /// The places of whole lines, with their line ends.
    pub(crate) fn whole_lines(&self, lines: Range<usize>) -> Range<usize> {
        self.text().line_to_char(lines.start)..self.text().line_to_char(lines.end)
    }
}

pub(super) fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The length of any whitespace and of the word or punctuation that follows it.
fn word_length(characters: impl Iterator<Item = char>) -> usize {
    let mut current = CharClass::Whitespace;
    let goes_on = |&class: &CharClass| [CharClass::Whitespace, class].contains(&std::mem::replace(&mut current, class));
    characters.map(CharClass::of).take_while(goes_on).count()
}
