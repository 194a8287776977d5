//! One frame's work, with its inputs fixed. It gives the same pixels whether it is submitted whole or in slices.

use std::ops::Range;

use wgpu::CommandEncoder;

use super::op::{Op, Stamps};
use super::{Gpu, Store, Timer};

#[derive(Default)]
pub(crate) struct Job {
    entries: Vec<Entry>,
    /// The pieces that have not been submitted.
    rest: Range<usize>,
    /// The passes that run once, and that the store counts as done because of this job.
    pub(super) firsts: Vec<String>,
}

struct Entry {
    op: Op,
    step: usize,
    /// Among those of the whole job.
    pieces: Range<usize>,
}

impl Job {
    pub(super) fn push(&mut self, step: usize, op: Op) {
        let pieces = self.rest.end..self.rest.end + op.pieces();
        self.rest.end = pieces.end;
        self.entries.push(Entry { op, step, pieces });
    }

    /// The pieces that have not been submitted. They are numbered from the start of the job.
    pub(crate) fn rest(&self) -> Range<usize> {
        self.rest.clone()
    }

    /// Those of them that belong to the same step as the first.
    pub(super) fn rest_of_step(&self) -> Range<usize> {
        let entries = self.entries_in(&self.rest);
        let of_step = entries.iter().take_while(|entry| entry.step == entries[0].step);
        self.rest.start..of_step.last().map_or(self.rest.end, |entry| entry.pieces.end)
    }

    /// Adds the next `count` pieces to `encoder`, which must be submitted before any more are encoded.
    pub(crate) fn encode(&mut self, gpu: &Gpu, count: usize, timer: Option<&mut Timer>, encoder: &mut CommandEncoder) {
        let slice = self.rest.start..self.rest.start + count.min(self.rest.len());
        self.rest.start = slice.end;
        let mut timed_steps = Vec::new();
        for entries in self.entries_in(&slice).chunk_by(|a, b| a.step == b.step) {
            let is_timed = |entry: &Entry| entry.op.is_timed();
            let (first, last) = (entries.iter().position(is_timed), entries.iter().rposition(is_timed));
            let query = 2 * timed_steps.len() as u32;
            timed_steps.extend(first.map(|_| entries[0].step));
            for (index, Entry { op, pieces, .. }) in entries.iter().enumerate() {
                let (begin, end) =
                    ((first == Some(index)).then_some(query), (last == Some(index)).then_some(query + 1));
                let set = timer.as_deref().map(Timer::queries).filter(|_| begin.or(end).is_some());
                let own = slice.start.max(pieces.start) - pieces.start..slice.end.min(pieces.end) - pieces.start;
                op.encode(own, set.map(|set| Stamps { set, begin, end }), encoder);
            }
        }
        if let Some(timer) = timer {
            timer.request(gpu, timed_steps, [slice.start == 0, self.rest.is_empty()], encoder);
        }
    }

    /// Gives up the rest. Its passes that run once will have to run again.
    pub(crate) fn abandon(self, store: &mut Store) {
        self.firsts.iter().for_each(|name| _ = store.done.remove(name));
    }

    fn entries_in(&self, pieces: &Range<usize>) -> &[Entry] {
        let first = self.entries.partition_point(|entry| entry.pieces.end <= pieces.start);
        &self.entries[first..self.entries.partition_point(|entry| entry.pieces.start < pieces.end)]
    }
}
