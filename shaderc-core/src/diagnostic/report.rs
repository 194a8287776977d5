//! Diagnostics while they are collected, before their spans become lines and columns.

use super::{Code, Diagnostic, Fix, Related, Severity};
use crate::limits;
use crate::source::{Sources, Span};
use crate::symbol::Symbols;

/// An error that has been reported already. Whoever receives it only has to give up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reported;

pub(crate) type Outcome<T> = Result<T, Reported>;

pub(crate) struct Report {
    severity: Severity,
    code: Option<Code>,
    message: String,
    span: Span,
    related: Vec<(Span, String)>,
    hints: Vec<String>,
    fix: Option<(Span, String)>,
}

impl Report {
    fn new(severity: Severity, span: Span, message: String) -> Self {
        Self { severity, code: None, message, span, related: Vec::new(), hints: Vec::new(), fix: None }
    }

    pub(crate) fn code(&mut self, code: Code) -> &mut Self {
        self.code = Some(code);
        self
    }

    pub(crate) fn related(&mut self, span: Span, message: impl Into<String>) -> &mut Self {
        self.related.push((span, message.into()));
        self
    }

    pub(crate) fn hint(&mut self, hint: impl Into<String>) -> &mut Self {
        self.hints.push(hint.into());
        self
    }

    pub(crate) fn fix(&mut self, span: Span, replacement: impl Into<String>) -> &mut Self {
        self.fix = Some((span, replacement.into()));
        self
    }

    /// Offers `spelling` in place of the name that this report is about.
    pub(crate) fn suggest(&mut self, spelling: Option<String>) -> &mut Self {
        let span = self.span;
        match spelling {
            Some(spelling) => self.hint(format!("did you mean `{spelling}`?")).fix(span, spelling),
            None => self,
        }
    }

    /// Ends the report, for a caller that gives up.
    pub(crate) fn fail<T>(&self) -> Outcome<T> {
        Err(Reported)
    }

    fn resolve(self, sources: &Sources, symbols: &Symbols) -> Diagnostic {
        let place = |span| sources.locate_root(span);
        let relate = |location: Option<_>, message| location.map(|location| Related { message, location });
        let mut related: Vec<_> =
            self.related.into_iter().filter_map(|(span, message)| relate(place(span), message)).collect();

        let outwards = |&span: &Span| sources.expansion(span).map(|expansion| expansion.call);
        related.extend(std::iter::successors(Some(self.span), outwards).take(4).filter_map(|span| {
            let name = &symbols[sources.expansion(span)?.name];
            relate(sources.locate(span), format!("in this part of the macro `{name}`"))
        }));

        let includer = |&span: &Span| sources.file(span)?.included_from;
        let includers = std::iter::successors(includer(&sources.root(self.span)), includer);
        related.extend(includers.take(4).filter_map(|span| relate(place(span), "included from here".into())));

        let fix = self.fix.and_then(|(span, replacement)| Some(Fix { location: sources.locate(span)?, replacement }));
        let Self { severity, code, message, hints, .. } = self;
        Diagnostic { severity, code, message, location: place(self.span), related, hints, fix }
    }
}

#[derive(Default)]
pub(crate) struct Reports {
    kept: Vec<Report>,
    errors: usize,
    warnings: usize,
    /// Takes the details of a report that nobody will see.
    dropped: Option<Report>,
}

impl Reports {
    pub(crate) fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Report {
        self.add(Some(Severity::Error), span, message.into())
    }

    pub(crate) fn warning(&mut self, span: Span, message: impl Into<String>) -> &mut Report {
        self.add(Some(Severity::Warning), span, message.into())
    }

    /// Reports with this severity, or not at all.
    pub(crate) fn add(&mut self, severity: Option<Severity>, span: Span, message: String) -> &mut Report {
        let report = Report::new(severity.unwrap_or(Severity::Warning), span, message);
        // An error in a macro's body would otherwise be reported once for each use.
        let same = |old: &Report| old.span.start == span.start && old.message == report.message;
        let count = if severity == Some(Severity::Error) { &mut self.errors } else { &mut self.warnings };
        if severity.is_none() || *count >= limits::REPORTS || self.kept.iter().any(same) {
            return self.dropped.insert(report);
        }
        *count += 1;
        self.kept.push_mut(report)
    }

    /// Reports that the input goes past one of the compiler's limits. That is the last error to be reported.
    pub(crate) fn limit<T>(&mut self, span: Span, what: &str, limit: impl std::fmt::Display) -> Outcome<T> {
        let failure = self.error(span, format!("too many {what}: the limit is {limit}")).fail();
        self.errors = limits::REPORTS;
        failure
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Fails if anything has been reported as an error.
    pub(crate) fn check(&self) -> Outcome<()> {
        if self.has_errors() { Err(Reported) } else { Ok(()) }
    }

    /// Whether further errors would go unseen, so that looking for them is wasted.
    pub(crate) fn is_full(&self) -> bool {
        self.errors >= limits::REPORTS
    }

    pub(crate) fn resolve(mut self, sources: &Sources, symbols: &Symbols) -> Vec<Diagnostic> {
        self.kept.sort_by_cached_key(|report| {
            let includer = |&span: &Span| sources.file(span)?.included_from;
            let outwards = std::iter::successors(Some(sources.root(report.span)), includer);
            let mut path: Vec<u32> = outwards.map(|span| span.start).collect();
            path.reverse();
            (report.span == Span::default(), path)
        });
        self.kept.into_iter().map(|report| report.resolve(sources, symbols)).collect()
    }
}

/// The one of `known` that `wrong` most likely is a misspelling of.
pub(crate) fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LONGEST: usize = 64;
    let reach = if wrong.len() > LONGEST { 0 } else { wrong.len() / 3 };
    let lower = wrong.to_lowercase();
    known
        .into_iter()
        .filter(|name| *name != wrong && name.len().abs_diff(wrong.len()) <= reach && name.len() <= LONGEST)
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= reach)
        .min()
        .map(|(_, name)| name.to_owned())
}
