//! What the compiler says about a shader.

mod render;
mod report;

pub(crate) use report::{Outcome, Report, Reported, Reports, nearest};

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// There is no program.
    Error,
    /// There is a program, but it may not do what its author meant, or not everywhere.
    Warning,
}

/// A stretch of one line of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The source's name.
    pub file: String,
    /// Counted from 1. `#line` does not change it, so it always leads to the text.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    /// In characters; it stops at the end of the line.
    pub length: u32,
    /// The whole line, without its line end.
    pub source_line: String,
}

impl Location {
    /// The place of the bytes `range` in `text`, for a host's own diagnostics about its own files.
    pub fn new(file: &str, text: &str, range: std::ops::Range<usize>) -> Self {
        let start = text.floor_char_boundary(range.start);
        let before = &text[..start];
        let line_start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        Self::on_line(file, line as u32, &text[line_start..], start - line_start..range.end.max(start) - line_start)
    }

    /// The place of `range` in `rest`, which is the text from the start of `line` onwards.
    pub(crate) fn on_line(file: &str, line: u32, rest: &str, range: std::ops::Range<usize>) -> Self {
        let text = crate::source::first_line(rest);
        let start = text.floor_char_boundary(range.start);
        let end = text.floor_char_boundary(range.end).max(start);
        Self {
            file: file.to_owned(),
            line,
            column: 1 + text[..start].chars().count() as u32,
            length: text[start..end].chars().count() as u32,
            source_line: text.to_owned(),
        }
    }
}

/// Another place that explains a [`Diagnostic`]: an earlier declaration, a macro, an `#include`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// What this place has to do with it.
    pub message: String,
    /// The place.
    pub location: Location,
}

/// An edit that would mend the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The text to replace; empty for an insertion.
    pub location: Location,
    /// What to put there.
    pub replacement: String,
}

/// An error or a warning. `Display` shows it as `file:line:column` with the source line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// One short sentence in lower case, in GLSL's terms.
    pub message: String,
    /// Where it is; absent for a fault of the whole program.
    pub location: Option<Location>,
    /// Other places that bear on it.
    pub related: Vec<Related>,
    /// Advice: a likely spelling, the candidates of a call.
    pub hints: Vec<String>,
    /// The edit that would mend it, where one is obvious.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    /// A diagnostic with only a message and a place.
    pub fn new(severity: Severity, message: impl Into<String>, location: Option<Location>) -> Self {
        Self { severity, message: message.into(), location, related: Vec::new(), hints: Vec::new(), fix: None }
    }
}
