//! The texts of a compilation, and positions in them that survive macros and includes.

mod location;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use self::location::Location;
pub(crate) use self::location::first_line;
use crate::symbol::Symbol;

/// Where a token or a tree was spelled. Offsets run on from one file to the next; the default is nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
    /// For text in a macro's body, the use of the macro that brought it here, counted from 1.
    pub expansion: u32,
}

impl Span {
    /// The empty span just after this one.
    pub(crate) fn after(self) -> Self {
        Self { start: self.end, ..self }
    }

    fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// A span that is located only if somebody asks. A [`Location`] copies its line, which may be a whole shader.
#[derive(Clone, Debug)]
pub(crate) struct Place(Span, OnceLock<Option<Location>>);

impl Place {
    pub(crate) fn new(span: Span) -> Self {
        Self(span, OnceLock::new())
    }

    pub(crate) fn locate(&self, sources: &Sources) -> Option<&Location> {
        self.1.get_or_init(|| sources.locate_root(self.0)).as_ref()
    }
}

/// One use of a macro.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expansion {
    pub name: Symbol,
    pub call: Span,
    /// The outermost use that led to this one.
    root: Span,
}

#[derive(Debug)]
pub(crate) struct File {
    pub name: String,
    pub text: Arc<str>,
    /// The offset of its first byte.
    pub base: u32,
    pub included_from: Option<Span>,
    line_starts: OnceLock<Vec<u32>>,
}

impl File {
    /// The place in its text of a span that starts there.
    pub(crate) fn bytes(&self, span: Span) -> Range<usize> {
        (span.start - self.base) as usize..(span.end - self.base) as usize
    }

    /// The line of `offset`, from 1, and where that line starts in the text.
    pub(crate) fn line(&self, offset: u32) -> (u32, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset - self.base);
        (line as u32, starts[line - 1] as usize)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Sources {
    files: Vec<File>,
    expansions: Vec<Expansion>,
}

impl Sources {
    pub(crate) fn add(&mut self, name: &str, text: &str, included_from: Option<Span>) -> &File {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).into();
        // The gap keeps the end of one file apart from the start of the next, and offset 0 free to mean nowhere.
        let base = self.bytes() as u32 + 1;
        self.files.push(File { name: name.to_owned(), text, base, included_from, line_starts: OnceLock::new() });
        &self.files[self.files.len() - 1]
    }

    /// The size of all files so far.
    pub(crate) fn bytes(&self) -> usize {
        self.files.last().map_or(0, |file| file.base as usize + file.text.len())
    }

    pub(crate) fn file(&self, span: Span) -> Option<&File> {
        self.files[..self.files.partition_point(|file| file.base <= span.start)].last()
    }

    pub(crate) fn files(&self) -> &[File] {
        &self.files
    }

    pub(crate) fn named(&self, name: &str) -> Option<&File> {
        self.files.iter().find(|file| file.name == name)
    }

    /// Records a use of a macro, and returns the number for the spans of its body.
    pub(crate) fn expand(&mut self, name: Symbol, call: Span) -> u32 {
        self.expansions.push(Expansion { name, call, root: self.root(call) });
        self.expansions.len() as u32
    }

    pub(crate) fn expansion(&self, span: Span) -> Option<Expansion> {
        span.expansion.checked_sub(1).map(|index| self.expansions[index as usize])
    }

    /// The text outside of any macro's body that gave rise to `span`.
    pub(crate) fn root(&self, span: Span) -> Span {
        self.expansion(span).map_or(span, |expansion| expansion.root)
    }

    /// The span itself, or the outermost `#include` that it came in through.
    pub(crate) fn outside_includes(&self, span: Span) -> Span {
        let include = self.file(self.root(span)).and_then(|file| file.included_from);
        include.map_or(span, |include| self.outside_includes(include))
    }

    /// The span from `first` to `last`, as nearly as one span can say it.
    #[inline]
    pub(crate) fn join(&self, first: Span, last: Span) -> Span {
        if first.expansion == last.expansion && first.start <= last.start {
            return Span { end: last.end, ..first };
        }
        self.join_across_macros(first, last)
    }

    fn join_across_macros(&self, first: Span, last: Span) -> Span {
        let (from, to) = (self.root(first), self.root(last));
        if from.contains(to) {
            first
        } else if to.contains(from) {
            last
        } else {
            Span { end: to.end.max(from.end), ..from }
        }
    }

    /// The text at `span`, if it lies in one file.
    pub(crate) fn text(&self, span: Span) -> Option<&str> {
        let file = self.file(span)?;
        file.text.get(file.bytes(span))
    }

    /// The line on which `span` was spelled, from 1; 0 for nowhere.
    pub(crate) fn line(&self, span: Span) -> u32 {
        self.file(span).map_or(0, |file| file.line(span.start).0)
    }

    /// The lines of the text that gave rise to `span`.
    pub(crate) fn lines(&self, span: Span) -> Range<u32> {
        let span = self.root(span);
        let last = self.file(span).map(|file| file.line(span.end.saturating_sub(1).max(span.start)).0);
        last.map_or(0..0, |last| self.line(span)..last + 1)
    }

    /// Where the text that gave rise to `span` is.
    pub(crate) fn locate_root(&self, span: Span) -> Option<Location> {
        self.locate(self.root(span))
    }

    /// Where `span` was spelled.
    pub(crate) fn locate(&self, span: Span) -> Option<Location> {
        let file = self.file(span)?;
        let (line, line_start) = file.line(span.start);
        let within = |offset: u32| (offset - file.base) as usize - line_start;
        Some(Location::on_line(&file.name, line, &file.text[line_start..], within(span.start)..within(span.end)))
    }
}
