//! The one error type. It is the compiler's diagnostic, so every error is shown in the same way.

use std::fmt;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use shaderc_core::{Code, Diagnostic, Location, Severity};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something wrong with the user's input or machine, in words for the user.
#[derive(Clone, Debug)]
pub struct Error(Box<Diagnostic>);

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(diagnostic))
    }
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Diagnostic::new(Severity::Error, message, None)))
    }

    /// An error of a whole file.
    pub fn in_file(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("{}: {cause}", printable_path(path)))
    }

    /// Gives the error a place, unless it has one.
    pub fn at(mut self, place: impl Into<Option<Location>>) -> Self {
        self.0.location = self.0.location.take().or(place.into());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hints.push(hint.into());
        self
    }

    pub fn code(mut self, code: Code) -> Self {
        self.0.code = Some(code);
        self
    }

    /// Suggests the one of `known` that is nearest to `name`.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(name, known) {
            Some((nearest, _)) => self.hint(format!("did you mean `{nearest}`?")),
            None => self,
        }
    }

    pub fn into_warning(mut self) -> Diagnostic {
        self.0.severity = Severity::Warning;
        *self.0
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        *error.0
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The one of `known` that takes the fewest edits to become `name`, and their number. Letter case is ignored.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<(&'a str, usize)> {
    let name: String = name.to_lowercase().chars().take(100).collect();
    let edits = |other: &'a str| (other, strsim::osa_distance(&name, &other.to_lowercase()));
    known.into_iter().map(edits).min_by_key(|&(_, edits)| edits)
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
}

/// The first error among diagnostics that have one.
pub fn first_error(diagnostics: Vec<Diagnostic>) -> Error {
    let error = diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    error.map_or_else(|| Error::new("the sketch has errors"), Error::from)
}

/// Turns a panic into an error, so that a bug that one shader triggers ends neither the window nor the rest of a batch.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::new(format!("internal error: {}", text.unwrap_or("a panic"))).hint("this is a bug in shadepad")
    })
}

/// An error's message followed by those of its causes.
pub fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(|error| error.to_string().trim().to_owned()).collect::<Vec<_>>().join(": ")
}

/// Writes diagnostics to standard error.
pub fn print_diagnostics(diagnostics: &[Diagnostic]) {
    print_to_stderr(&String::from_iter(diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n\n"))));
}

/// Everything for standard error goes through here, so that no text from a file can control the terminal.
pub fn print_to_stderr(text: &str) {
    // A failure to write to standard error cannot be reported anywhere.
    _ = std::io::stderr().write_all(printable(text).as_bytes());
}

/// Escapes the control characters in a text of several lines. Line feeds and tabs stay.
pub fn printable(text: &str) -> String {
    escape_controls(text, &['\n', '\t'])
}

/// A path for a list with one path on each line.
pub fn printable_path(path: &Path) -> String {
    escape_controls(&path.to_string_lossy(), &[])
}

/// Also escapes the characters that change the direction of text. The escapes are JSON's, so JSON keeps its meaning.
fn escape_controls(text: &str, kept: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let changes_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (character.is_control() || changes_direction) && !kept.contains(&character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Lists the files from outside a sketch's folder that have gone into a copy or a baked shader.
pub fn report_outside_files(paths: &[PathBuf]) {
    for path in paths {
        print_to_stderr(&format!("note: taken from outside the sketch's folder: {}\n", printable_path(path)));
    }
}
