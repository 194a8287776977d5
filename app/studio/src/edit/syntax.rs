//! Splits a buffer's lines into tokens for highlighting. Lines are lexed only as far down as has been asked for.

use std::ops::Range;
use std::path::Path;

use ropey::{Rope, RopeSlice};
use shadepad_sketch::files;
use shaderc_core::{Highlighter, TokenClass};

/// A range of bytes in a line, and its class.
pub(crate) type Token = (Range<usize>, TokenClass);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Glsl,
    Wgsl,
    /// TOML, or JSON.
    Data,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Self {
        if matches!(files::extension(path).as_str(), "toml" | "json") { Self::Data } else { Self::Glsl }
    }

    pub(super) fn comment_marker(self) -> &'static str {
        if self == Self::Data { "#" } else { "//" }
    }
}

pub(super) struct Syntax {
    pub language: Language,
    /// The state at the start of each line, from the first for as far as it is known.
    states: Vec<Highlighter>,
}

impl Syntax {
    pub(super) fn new(language: Language) -> Self {
        Self { language, states: vec![Highlighter::default()] }
    }

    pub(super) fn forget_from(&mut self, line: usize) {
        self.states.truncate(line + 1);
    }

    pub(super) fn tokens(&mut self, whole: &Rope, line: usize, text: &str) -> Vec<Token> {
        if self.language == Language::Data {
            return data_tokens(text);
        }
        let known = self.states.len() - 1;
        let mut state = self.states[known];
        for earlier in whole.lines_at(known).take(line.saturating_sub(known)) {
            // Only a comment's marks and a backslash change the state, and most lines have neither.
            let has_marks = earlier.chunks().any(|chunk| chunk.contains(['/', '\\']));
            if has_marks || state != Highlighter::default() {
                state.line(&line_text(earlier));
            }
            self.states.push(state);
        }
        let mut tokens = self.states[line].clone().line(text);
        if self.language == Language::Wgsl {
            for (range, class) in &mut tokens {
                *class = wgsl_class(text, range.clone(), *class);
            }
        }
        tokens
    }
}

pub(super) fn line_text(line: RopeSlice) -> String {
    let mut text = String::from(line);
    text.truncate(text.trim_end_matches(['\n', '\r']).len());
    text
}

/// WGSL splits into tokens as GLSL does, and differs only in its keywords and types.
fn wgsl_class(line: &str, range: Range<usize>, class: TokenClass) -> TokenClass {
    let word = &line[range.clone()];
    let is_sized = |prefix| word.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(['2', '3', '4']));
    match word {
        _ if class == TokenClass::Comment => class,
        _ if word == "@" || line[..range.start].ends_with('@') => TokenClass::Directive,
        "fn" | "let" | "var" | "loop" | "continuing" | "alias" | "enable" | "diagnostic" => TokenClass::Keyword,
        "f32" | "i32" | "u32" | "array" | "ptr" | "atomic" => TokenClass::Type,
        _ if is_sized("vec") || is_sized("mat") || word.starts_with("texture_") => TokenClass::Type,
        _ => class,
    }
}

fn data_tokens(line: &str) -> Vec<Token> {
    let is_in_word = |c: char| c.is_alphanumeric() || "_-+.".contains(c);
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = line[start..].chars().next() {
        let rest = &line[start..];
        let (length, class) = match first {
            '#' => (rest.len(), TokenClass::Comment),
            '"' | '\'' => (rest[1..].find(first).map_or(rest.len(), |length| length + 2), TokenClass::Quoted),
            _ if is_in_word(first) => {
                let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
                match rest[length..].trim_start() {
                    after if after.starts_with('=') => (length, TokenClass::Name),
                    _ if line.starts_with('[') => (length, TokenClass::Keyword),
                    _ => (length, TokenClass::Literal),
                }
            }
            _ => (first.len_utf8(), TokenClass::Punctuation),
        };
        tokens.push((start..start + length, class));
        start += length;
    }
    tokens
}
