//! The expression whose value is shown in the viewport in place of the frame.

use std::ops::Range;

use super::code::{Annotation, Annotator, Line, Mark, MarkStyle};
use crate::theme;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pick {
    /// The source's name.
    pub file: String,
    /// The range in the text that builds are given.
    pub bytes: Range<usize>,
}

pub(super) struct Pinned(pub Option<Range<usize>>);

impl Annotator for Pinned {
    fn annotate(&self, line: &Line, annotation: &mut Annotation) {
        let Some(pin) = &self.0 else { return };
        let (start, end) = (pin.start.max(line.range.start), pin.end.min(line.range.end));
        if start < end {
            let characters = start - line.range.start..end - line.range.start;
            annotation.marks.push(Mark { characters, color: theme::ACCENT, style: MarkStyle::Outline });
        }
    }
}
