//! Finds matching brackets. Brackets in comments and quotes do not count.

use shaderc_core::TokenClass;

use super::buffer::Buffer;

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
