//! Draws a diagnostic as text, with its source lines.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};

use super::{Diagnostic, Fix, Location, Severity};

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut main = Group::with_title(level.primary_title(&self.message));
        if let Some(place) = &self.location {
            main = main.element(snippet(place).annotation(AnnotationKind::Primary.span(bytes(place))));
        }
        let mut groups = vec![main.elements(self.hints.iter().map(|hint| Level::HELP.message(hint)))];
        groups.extend(self.related.iter().map(|related| {
            let mark = AnnotationKind::Context.span(bytes(&related.location));
            Level::NOTE.secondary_title(&related.message).element(snippet(&related.location).annotation(mark))
        }));
        let is_in_hints = |fix: &&Fix| self.hints.iter().any(|hint| hint.contains(&format!("`{}`", fix.replacement)));
        groups.extend(self.fix.iter().filter(|fix| !is_in_hints(fix)).map(|fix| {
            let patch = Patch::new(bytes(&fix.location), &fix.replacement);
            Level::HELP.secondary_title("write this").element(snippet(&fix.location).patch(patch))
        }));
        f.write_str(&Renderer::plain().render(&groups))
    }
}

fn snippet<T: Clone>(place: &Location) -> Snippet<'_, T> {
    // A line break in a file's name would start what looks like a line of the report.
    let path = place.file.replace('\n', "\\u000a");
    Snippet::source(&place.source_line).line_start(place.line as usize).path(path)
}

fn bytes(place: &Location) -> Range<usize> {
    let line = &place.source_line;
    let offset = |characters: u32| line.char_indices().nth(characters as usize).map_or(line.len(), |(at, _)| at);
    let start = place.column.saturating_sub(1);
    offset(start)..offset(start + place.length)
}
