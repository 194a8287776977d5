//! Finds and replaces plain text and regular expressions.

use std::ops::Range;

use regex_lite::{Regex, RegexBuilder};

use super::buffer::Buffer;
use super::motion::CharClass;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Query {
    pub text: String,
    pub matches_case: bool,
    pub is_whole_word: bool,
    pub is_regex: bool,
}

impl Query {
    /// Why the text is not the regular expression that it is meant to be.
    pub(crate) fn error(&self) -> Option<String> {
        self.regex()?.err().map(|error| error.to_string())
    }

    fn regex(&self) -> Option<Result<Regex, regex_lite::Error>> {
        let mut builder = RegexBuilder::new(&self.text);
        self.is_regex.then(|| builder.case_insensitive(!self.matches_case).multi_line(true).crlf(true).build())
    }

    /// The bytes of each match, in order and without overlaps, with what `replacement` comes to there. In a regular
    /// expression's, `$1` stands for its first group.
    fn matches(&self, text: &str, replacement: &str) -> Vec<(Range<usize>, String)> {
        let template = if self.is_regex { with_braces(replacement) } else { String::new() };
        let mut matches = match self.regex() {
            _ if self.text.is_empty() => Vec::new(),
            Some(Err(_)) => Vec::new(),
            Some(Ok(regex)) => Vec::from_iter(regex.captures_iter(text).filter_map(|groups| {
                let mut new = String::new();
                groups.expand(&template, &mut new);
                Some((groups.get(0)?.range(), new))
            })),
            None => {
                // Only ASCII is folded, as that keeps every byte in its place. GLSL has no other letters.
                let fold = |text: &str| if self.matches_case { text.into() } else { text.to_ascii_lowercase() };
                let (text, wanted) = (fold(text), fold(&self.text));
                text.match_indices(&wanted).map(|(at, _)| (at..at + wanted.len(), replacement.into())).collect()
            }
        };
        if self.is_whole_word {
            let is_word = |character| CharClass::of(character) == CharClass::Word;
            matches.retain(|(at, _)| !text[..at.start].ends_with(is_word) && !text[at.end..].starts_with(is_word));
        }
        matches
    }
}

/// Spells `$1` as `${1}`, because the regex crate would take `$1_tint` for a group named `1_tint`, and replace it by nothing.
fn with_braces(replacement: &str) -> String {
    let spell = |part: &str| {
        let mut pieces = part.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            text += &match piece.split_at(piece.find(|c: char| !c.is_ascii_digit()).unwrap_or(piece.len())) {
                ("", rest) if rest.starts_with('{') => format!("${rest}"),
                ("", rest) => format!("$${rest}"),
                (number, rest) => format!("${{{number}}}{rest}"),
            };
        }
        text
    };
    Vec::from_iter(replacement.split("$$").map(spell)).join("$$")
}

impl Buffer {
    /// The matches, in order and without overlaps.
    pub(crate) fn find(&self, query: &Query) -> Vec<Range<usize>> {
        self.replacements(query, "").into_iter().map(|(places, _)| places).collect()
    }

    /// The edits that replace every match.
    pub(crate) fn replacements(&self, query: &Query, new: &str) -> Vec<(Range<usize>, String)> {
        let text = self.text().to_string();
        let (mut byte, mut place) = (0, 0);
        let mut place_of = |at: usize| {
            place += text[std::mem::replace(&mut byte, at)..at].chars().count();
            place
        };
        query.matches(&text, new).into_iter().map(|(at, new)| (place_of(at.start)..place_of(at.end), new)).collect()
    }
}
