//! Finds and replaces plain text.

use std::ops::Range;

use super::buffer::Buffer;
use super::motion::CharClass;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Query {
    pub text: String,
    pub matches_case: bool,
    pub is_whole_word: bool,
}

impl Buffer {
    /// The matches, in order and without overlaps.
    pub(crate) fn find(&self, query: &Query) -> Vec<Range<usize>> {
        if query.text.is_empty() {
            return Vec::new();
        }
        // Only ASCII is folded, as that keeps every byte in its place. GLSL has no other letters.
        let fold = |text: String| if query.matches_case { text } else { text.to_ascii_lowercase() };
        let (text, wanted) = (fold(self.text().into()), fold(query.text.clone()));
        let is_word = |character| CharClass::of(character) == CharClass::Word;
        let is_alone = |at: usize| !text[..at].ends_with(is_word) && !text[at + wanted.len()..].starts_with(is_word);
        let starts = text.match_indices(&wanted).map(|(at, _)| at).filter(|&at| !query.is_whole_word || is_alone(at));

        let (length, mut byte, mut place) = (wanted.chars().count(), 0, 0);
        let range = |at: usize| {
            place += text[std::mem::replace(&mut byte, at)..at].chars().count();
            place..place + length
        };
        starts.map(range).collect()
    }

    /// All replacements are one undo step.
    pub(crate) fn replace_all(&mut self, query: &Query, new: &str) {
        let edits = Vec::from_iter(self.find(query).into_iter().map(|range| (range, new)));
        self.edit(&edits, None);
    }
}
