//! One replacement in a text.

use std::ops::Range;

use shaderc_core::Location;

use crate::places::byte_at;

/// Begins the text of an edit that adds a comment to a line.
pub(super) const NEW_COMMENT: &str = " //";

pub(super) struct Edit<'a> {
    /// The file's text as the build read it. `bytes` are positions in this.
    pub original: &'a str,
    pub bytes: Range<usize>,
    pub text: String,
}

impl Edit<'_> {
    /// Returns whether `text` still had what the edit replaces. The place is found by line and column, as `text` may
    /// have other line ends, and directives that the compiler never saw.
    pub(super) fn apply(&self, text: &mut String) -> bool {
        let offset = |at: usize| {
            let Location { line, column, .. } = Location::new("", self.original, at..at);
            byte_at(text, line as usize - 1, column as usize - 1)
        };
        let mut bytes = offset(self.bytes.start)..offset(self.bytes.end);
        if !text.get(bytes.clone()).is_some_and(|old| old.lines().eq(self.original[self.bytes.clone()].lines())) {
            return false;
        }
        // Annotations that share a new comment are written last to first, so the comment may be there already.
        if self.text.starts_with(NEW_COMMENT) && text[bytes.end..].starts_with(NEW_COMMENT) {
            bytes.end += NEW_COMMENT.len();
        }
        text.replace_range(bytes, &self.text);
        true
    }
}
