//! Checks diagnostics by their places and key words, and leaves their wording free.
//!
//! Each `«stretch»` of a text is where one diagnostic must begin. There must be no other of that severity, which is
//! how cascades are caught. A list gives, for each, the words that its message or hints must have.

use std::ops::RangeInclusive;

use shaderc_core::{Diagnostic, Location, Severity};

use super::{succeed, whole};
use crate::harness::glsl::Glsl;

/// The errors of a fragment shader.
#[track_caller]
pub(crate) fn errors(text: &str, words: &[&str]) -> Vec<Diagnostic> {
    diagnosed(Severity::Error, Glsl::fragment, text, words)
}

/// The warnings of a fragment shader that compiles.
#[track_caller]
pub(crate) fn warnings(text: &str, words: &[&str]) -> Vec<Diagnostic> {
    diagnosed(Severity::Warning, Glsl::fragment, text, words)
}

/// Checks a table of fragment shaders with one error each.
#[track_caller]
pub(crate) fn each_refused(table: &[(&str, &str)]) {
    for (text, words) in table {
        errors(text, &[words]);
    }
}

#[track_caller]
pub(crate) fn diagnosed(
    severity: Severity,
    build: impl FnOnce(&str) -> Glsl,
    text: &str,
    words: &[&str],
) -> Vec<Diagnostic> {
    let (source, marks) = unmark(&whole(text));
    let found = diagnostics(&build(&source), severity);
    assert_eq!(marks.len(), words.len(), "each mark has its words");
    assert_eq!(found.len(), marks.len(), "the number of diagnostics");
    for ((diagnostic, mark), words) in found.iter().zip(marks).zip(words) {
        let start = diagnostic.location.as_ref().map(|location| (location.line, location.column));
        assert!(start.is_some_and(|start| mark.contains(&start)), "expected within {mark:?}:\n{diagnostic}");
        assert_mentions(diagnostic, words);
    }
    found
}

/// The only error of a program, wherever it is.
#[track_caller]
pub(crate) fn only_error(glsl: &Glsl, words: &str) -> Diagnostic {
    let mut found = diagnostics(glsl, Severity::Error);
    assert_eq!(found.len(), 1, "the number of errors");
    assert_mentions(&found[0], words);
    found.remove(0)
}

/// All of one severity. If that is errors there must be no program, and if it is warnings a valid one.
#[track_caller]
pub(crate) fn diagnostics(glsl: &Glsl, severity: Severity) -> Vec<Diagnostic> {
    let compiled = glsl.compile();
    println!("{compiled}");
    match severity {
        Severity::Error => assert!(compiled.result.program.is_none(), "it was accepted"),
        Severity::Warning => _ = succeed(compiled.validated()),
    }
    compiled.result.diagnostics.into_iter().filter(|diagnostic| diagnostic.severity == severity).collect()
}

/// File, line and column.
pub(crate) fn place(location: &Location) -> (&str, u32, u32) {
    (&location.file, location.line, location.column)
}

#[track_caller]
fn assert_mentions(diagnostic: &Diagnostic, words: &str) {
    let said = format!("{} {}", diagnostic.message, diagnostic.hints.join(" "));
    for word in words.split_whitespace() {
        assert!(said.contains(word), "expected a mention of `{word}`:\n{diagnostic}");
    }
}

/// The text without its marks, and their lines and columns. A mark includes the place just after it.
fn unmark(text: &str) -> (String, Vec<RangeInclusive<(u32, u32)>>) {
    let (mut source, mut marks) = (String::new(), Vec::new());
    let (mut here, mut start) = ((1, 1), (1, 1));
    for character in text.chars() {
        match character {
            '«' => start = here,
            '»' => marks.push(start..=here),
            _ => {
                source.push(character);
                here = if character == '\n' { (here.0 + 1, 1) } else { (here.0, here.1 + 1) };
            }
        }
    }
    (source, marks)
}
