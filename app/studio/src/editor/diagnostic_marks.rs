//! Marks diagnostics in the text that they are about.

use std::ops::Range;

use egui::{Color32, RichText, Ui};
use shadepad_sketch::assist::fix_label;
use shaderc_core::{Diagnostic, Fix, Location, Severity};

use super::code::{Annotation, Annotator, Line, Mark, MarkStyle};
use crate::edit::Buffer;
use crate::problems::color;
use crate::theme::{self, code};

/// How many lines a location may have moved by since the build that reported it.
const MAX_DRIFT: usize = 30;
/// The problems list has the rest.
const MAX_SHOWN: usize = 100;

/// Where a location from a build is now. `None` if its line has been edited since.
pub(super) fn find(buffer: &Buffer, place: &Location) -> Option<Range<usize>> {
    let was = place.line.saturating_sub(1) as usize;
    let nearby = (0..MAX_DRIFT).flat_map(|distance| [Some(was + distance), was.checked_sub(distance)]).flatten();
    let line =
        nearby.filter(|&line| line < buffer.line_count()).find(|&line| buffer.line(line) == place.source_line)?;
    let start = place.column.saturating_sub(1) as usize;
    Some(buffer.place(line, start)..buffer.place(line, start + place.length as usize))
}

struct Placed<'a> {
    diagnostic: &'a Diagnostic,
    line: usize,
    /// `None` while the diagnostic's line is being edited.
    characters: Option<Range<usize>>,
}

/// The diagnostics of one buffer, errors first.
pub(super) struct Diagnostics<'a>(Vec<Placed<'a>>);

impl<'a> Diagnostics<'a> {
    pub(super) fn new(buffer: &Buffer, diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Self {
        let place = |diagnostic: &'a Diagnostic| {
            let location = diagnostic.location.as_ref()?;
            let found = find(buffer, location).map(|range| (buffer.position(range.start), range.len()));
            let line = found.map_or(location.line.saturating_sub(1) as usize, |((line, _), _)| line);
            Some(Placed {
                diagnostic,
                line,
                characters: found.map(|((_, start), length)| start..start + length.max(1)),
            })
        };
        let mut diagnostics = Vec::from_iter(diagnostics);
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity != Severity::Error);
        Self(diagnostics.into_iter().take(MAX_SHOWN).filter_map(place).collect())
    }

    fn on(&self, line: usize) -> impl Iterator<Item = &Placed<'a>> {
        self.0.iter().filter(move |placed| placed.line == line)
    }

    pub(super) fn fix_on(&self, line: usize) -> Option<&'a Fix> {
        self.on(line).filter(|placed| placed.characters.is_some()).find_map(|placed| placed.diagnostic.fix.as_ref())
    }

    /// The diagnostics under the pointer. Beside the text, that is all of the line's.
    pub(super) fn at(&self, (line, character): (usize, Option<usize>)) -> Vec<&'a Diagnostic> {
        let is_under =
            |placed: &&Placed| character.is_none_or(|at| placed.characters.as_ref().is_some_and(|it| it.contains(&at)));
        self.on(line).filter(is_under).map(|placed| placed.diagnostic).collect()
    }
}

impl Annotator for Diagnostics<'_> {
    fn annotate(&self, line: &Line, annotation: &mut Annotation) {
        let Some(first) = self.on(line.index).next().map(|placed| placed.diagnostic) else { return };
        annotation.sign = Some(color(first));
        annotation.tint = (first.severity == Severity::Error).then_some(code::ERROR_LINE);
        annotation.note = Some((first.message.lines().next().unwrap_or_default().into(), color(first)));
        annotation.button = self.fix_on(line.index).map(|_| "Fix".into());
        annotation.marks.extend(self.on(line.index).filter_map(|placed| {
            Some(Mark {
                characters: placed.characters.clone()?,
                color: color(placed.diagnostic),
                style: MarkStyle::Squiggle,
            })
        }));
    }

    fn scrollbar_marks(&self) -> Vec<(usize, Color32)> {
        self.0.iter().rev().map(|placed| (placed.line, color(placed.diagnostic))).collect()
    }
}

/// Fills a tooltip.
pub(super) fn explain(ui: &mut Ui, diagnostic: &Diagnostic) {
    ui.label(RichText::new(&diagnostic.message).color(color(diagnostic)));
    for related in &diagnostic.related {
        ui.label(format!("{}, on line {}", related.message, related.location.line));
        ui.label(RichText::new(related.location.source_line.trim()).monospace().color(theme::DIM));
    }
    for hint in &diagnostic.hints {
        ui.label(hint);
    }
    if let Some(fix) = &diagnostic.fix {
        ui.label(RichText::new(format!("Alt+Enter: {}", fix_label(fix))).small().color(theme::DIM));
    }
}
