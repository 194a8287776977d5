//! Finds matching brackets, and closes those that are typed. Brackets in comments and quotes do not count.

use std::ops::Range;

use shaderc_core::TokenClass;

use super::buffer::{Buffer, MAX_CARETS, Selection, UndoGroup};

const PAIRS: [[char; 2]; 3] = [['(', ')'], ['[', ']'], ['{', '}']];
/// How many lines are searched. This bounds the work for an unmatched bracket.
const MAX_LINES: usize = 1000;

impl Buffer {
    /// The places of the bracket beside the caret and of its match.
    pub(crate) fn brackets_at_caret(&mut self) -> Option<[usize; 2]> {
        let caret = self.selection().caret;
        let beside = self.brackets(self.line_of(caret));
        let &(place, bracket) = beside.iter().rfind(|(place, _)| *place == caret || place + 1 == caret)?;
        Some([place, self.matching_bracket(place, bracket)?])
    }

    /// The place of the bracket that matches, or would match, `bracket` at `place`.
    pub(super) fn matching_bracket(&mut self, place: usize, bracket: char) -> Option<usize> {
        let pair = PAIRS.into_iter().find(|pair| pair.contains(&bracket))?;
        let (is_opening, first, mut depth) = (bracket == pair[0], self.line_of(place), 1);
        for distance in 0..MAX_LINES {
            let line = if is_opening { first + distance } else { first.checked_sub(distance)? };
            if line >= self.line_count() {
                return None;
            }
            let mut brackets = self.brackets(line);
            brackets.retain(|&(at, other)| pair.contains(&other) && if is_opening { at > place } else { at < place });
            if !is_opening {
                brackets.reverse();
            }
            for (at, other) in brackets {
                depth += if other == bracket { 1 } else { -1 };
                if depth == 0 {
                    return Some(at);
                }
            }
        }
        None
    }

    /// Closes an opening bracket, puts a pair around the selection, or steps over a bracket that was closed like that.
    /// Returns whether the character has been dealt with.
    pub(super) fn type_bracket(&mut self, typed: char) -> bool {
        let Some([opening, closing]) = PAIRS.into_iter().find(|pair| pair.contains(&typed)) else { return false };
        let Range { start, end } = self.selection().range();
        let next = self.text().get_char(end);
        if typed == closing {
            let steps_over = start == end && next == Some(closing) && self.closers.contains(&end);
            if steps_over {
                self.closers.retain(|&closer| closer != end);
                self.select(Selection::at(end + 1));
            }
            return steps_over || (typed == '}' && start == end && self.step_over_closer_below(end));
        }
        let is_before_code = next.is_some_and(|next| !next.is_whitespace() && !")]};,".contains(next));
        if start == end && (is_before_code || self.is_in_comment(start)) {
            return false;
        }
        self.edit(&[(start..start, opening.to_string()), (end..end, closing.to_string())], Some(UndoGroup::Typing));
        self.select(start + 1..end + 1);
        self.continue_undo_group(UndoGroup::Typing);
        self.closers.push(end + 1);
        self.closers.drain(..self.closers.len().saturating_sub(4 * MAX_CARETS));
        true
    }

    /// After Enter between braces, the closing one waits on the next line. Typing it on an empty line above that goes
    /// there, and removes the empty line.
    fn step_over_closer_below(&mut self, caret: usize) -> bool {
        let line = self.line_of(caret);
        let closer = caret + self.text().chars_at(caret).take_while(|it| it.is_whitespace()).count();
        let is_next = self.closers.contains(&closer) && self.text().get_char(closer) == Some('}');
        if !is_next || self.line_of(closer) != line + 1 || !self.line(line).trim().is_empty() {
            return false;
        }
        self.closers.retain(|&other| other != closer);
        let empty = self.text().line_to_char(line)..self.text().line_to_char(line + 1);
        self.edit(&[(empty.clone(), String::new())], Some(UndoGroup::Typing));
        self.select(Selection::at(closer + 1 - empty.len()));
        true
    }

    /// Whether the caret is between an opening bracket and the closing one that came with it.
    pub(super) fn is_in_empty_pair(&self) -> bool {
        let caret = self.selection().caret;
        let around = || [self.text().char(caret - 1), self.text().char(caret)];
        caret > 0 && self.closers.contains(&caret) && PAIRS.contains(&around())
    }

    fn is_in_comment(&mut self, place: usize) -> bool {
        let (line, character) = self.position(place);
        let before = self.text().slice(place - character..place).to_string();
        self.tokens(line, &before).last().is_some_and(|token| token.1 == TokenClass::Comment) && !before.ends_with("*/")
    }

    fn brackets(&mut self, line: usize) -> Vec<(usize, char)> {
        let (text, start) = (self.line(line), self.text().line_to_char(line));
        let tokens = self.tokens(line, &text);
        let is_sign = |byte| {
            tokens
                .binary_search_by_key(&byte, |token| token.0.start)
                .is_ok_and(|at| tokens[at].1 == TokenClass::Punctuation)
        };
        let signs = (start..).zip(text.char_indices());
        let brackets = signs.filter(|&(_, (byte, sign))| PAIRS.as_flattened().contains(&sign) && is_sign(byte));
        brackets.map(|(place, (_, bracket))| (place, bracket)).collect()
    }
}
