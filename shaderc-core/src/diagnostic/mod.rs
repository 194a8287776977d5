//! What the compiler says about a shader.

mod render;
mod report;

pub(crate) use report::{Outcome, Report, Reported, Reports, nearest};

use crate::source::Location;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// There is no program.
    Error,
    /// There is a program, but it may not do what its author meant, or not everywhere.
    Warning,
}

/// Identifies the kinds of [`Diagnostic`] that a host may want to act on, so that it need not match their messages.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// No variable of this name is in scope.
    UnknownVariable(String),
    /// No function of this name has been declared.
    UnknownFunction(String),
    /// The function of this name is declared and called, but never defined.
    UndefinedFunction(String),
    /// The shader does not define `main`.
    MissingMain,
    /// A uniform has an initialiser, which the shader's GLSL version does not allow.
    UniformInitialiser,
    /// The file at this path, which is relative to the file that names it, is missing or cannot be read.
    UnreadableFile(String),
}

impl Code {
    /// A stable name for the code, such as `unknown-variable`.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::UnknownVariable(_) => "unknown-variable",
            Self::UnknownFunction(_) => "unknown-function",
            Self::UndefinedFunction(_) => "undefined-function",
            Self::MissingMain => "missing-main",
            Self::UniformInitialiser => "uniform-initialiser",
            Self::UnreadableFile(_) => "unreadable-file",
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

/// An edit that would fix the error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The text to replace; empty for an insertion.
    pub location: Location,
    /// What to put there.
    pub replacement: String,
}

impl Fix {
    /// A host's own fix for a diagnostic.
    pub fn new(location: Location, replacement: impl Into<String>) -> Self {
        Self { location, replacement: replacement.into() }
    }
}

/// An error or a warning. `Display` shows it as `file:line:column` with the source line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The kind of problem, if it is one that has a code.
    pub code: Option<Code>,
    /// One short sentence in lower case, in GLSL's terms.
    pub message: String,
    /// Where it is; absent for an error of the whole program.
    pub location: Option<Location>,
    /// Other places that bear on it.
    pub related: Vec<Related>,
    /// Advice: a likely spelling, the candidates of a call.
    pub hints: Vec<String>,
    /// The edit that would fix it, where one is obvious.
    pub fix: Option<Fix>,
}

impl Diagnostic {
    /// A diagnostic with only a message and a place.
    pub fn new(severity: Severity, message: impl Into<String>, location: Option<Location>) -> Self {
        Self {
            severity,
            code: None,
            message: message.into(),
            location,
            related: Vec::new(),
            hints: Vec::new(),
            fix: None,
        }
    }
}
