//! Maps between the line numbers of a buffer and those of an earlier text.

use super::buffer::Buffer;

/// Assumes one changed range of lines, which is what typing makes between two builds.
pub(crate) struct LineMap {
    /// The numbers of lines that are the same at the start and at the end.
    head: usize,
    tail: usize,
    counts: [usize; 2],
}

impl LineMap {
    /// `old` may have spaces where a dialect has blanked out its directives.
    pub(crate) fn new(old: &str, buffer: &Buffer) -> Self {
        let count = buffer.line_count();
        if buffer.text() == old {
            return Self { head: count, tail: 0, counts: [count; 2] };
        }
        let texts = [old, &String::from(buffer.text())].map(|text| text.replace("\r\n", "\n"));
        let [old, new] = texts.each_ref().map(|text| Vec::from_iter(text.split(['\n', '\r'])));
        let is_same = |(old, new): &(&&str, &&str)| {
            old == new
                || old.len() == new.len() && old.bytes().zip(new.bytes()).all(|(old, new)| old == new || old == b' ')
        };
        let head = old.iter().zip(&new).take_while(is_same).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
        Self { head, tail, counts: [old.len(), new.len()] }
    }

    pub(crate) fn old_line(&self, line: usize) -> Option<usize> {
        self.across(line, self.counts[1], self.counts[0])
    }

    pub(crate) fn new_line(&self, line: usize) -> Option<usize> {
        self.across(line, self.counts[0], self.counts[1])
    }

    /// Within the changed range, a line keeps its number if the other text has enough lines there.
    fn across(&self, line: usize, from: usize, to: usize) -> Option<usize> {
        if line >= self.head && line >= from - self.tail {
            return (line + to).checked_sub(from);
        }
        (line < to - self.tail).then_some(line)
    }
}
