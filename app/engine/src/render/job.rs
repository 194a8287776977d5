//! One frame's work, with its inputs fixed. It gives the same pixels whether it is submitted whole or in slices.

use std::ops::Range;

use super::encoder::Encoder;
use super::gpu::Gpu;
use super::op::Op;
use super::store::Store;
use super::timer::{Stamps, Timer};

#[derive(Default)]
pub struct Job {
    entries: Vec<Entry>,
    /// The pieces that have not been submitted.
    rest: Range<usize>,
    /// The passes that run once, which the store counts as done because of this job.
    pub(super) once_passes: Vec<String>,
    /// The index of the pass that is being recorded.
    pass: usize,
}

struct Entry {
    op: Op,
    pass: usize,
    /// The op's pieces, numbered from the start of the job. A piece is the least that a slice can hold: a tile, a pair
    /// of primitives or a workgroup.
    pieces: Range<usize>,
}

impl Job {
    pub(super) fn begin_pass(&mut self, pass: usize) {
        self.pass = pass;
    }

    pub(super) fn push(&mut self, op: Op) {
        let pieces = self.rest.end..self.rest.end + op.pieces();
        self.rest.end = pieces.end;
        self.entries.push(Entry { op, pass: self.pass, pieces });
    }

    /// The pieces that have not been submitted. They are numbered from the start of the job.
    pub fn rest(&self) -> Range<usize> {
        self.rest.clone()
    }

    /// The index of the pass that the next piece belongs to, and how many pieces that pass has left.
    pub(super) fn next_pass(&self) -> Option<(usize, usize)> {
        let entries = self.entries_in(&self.rest).chunk_by(|a, b| a.pass == b.pass).next()?;
        entries.last().map(|last| (last.pass, last.pieces.end - self.rest.start))
    }

    /// An upper estimate of the whole frame's work.
    pub(super) fn most_operations(&self) -> f64 {
        self.entries.iter().map(|entry| entry.op.most_operations()).sum()
    }

    /// How many of the next pieces stay within so many operations, even at their slowest.
    pub(super) fn pieces_within(&self, mut operations: f64) -> usize {
        let mut count = 0;
        for Entry { op, pieces, .. } in self.entries_in(&self.rest) {
            let left = pieces.end - pieces.start.max(self.rest.start);
            let each = op.most_operations() / pieces.len() as f64;
            if each * left as f64 > operations {
                return count + (operations / each) as usize;
            }
            count += left;
            operations -= each * left as f64;
        }
        count
    }

    /// Submits what `encoder` holds, followed by the next `count` pieces.
    pub fn submit(&mut self, gpu: &Gpu, count: usize, mut timer: Option<&mut Timer>, mut encoder: Encoder) {
        let slice = self.rest.start..self.rest.start + count.min(self.rest.len());
        self.rest.start = slice.end;
        let queries = timer.as_deref_mut().map(|timer| timer.begin_slice(gpu));
        let mut timed_passes = Vec::new();
        for entries in self.entries_in(&slice).chunk_by(|a, b| a.pass == b.pass) {
            let is_timed = |entry: &Entry| entry.op.is_timed();
            let (first, last) = (entries.iter().position(is_timed), entries.iter().rposition(is_timed));
            let stamps = queries.as_ref().map_or_else(Stamps::default, |queries| queries.pair(timed_passes.len()));
            if first.is_some() {
                timed_passes.push(entries[0].pass);
            }
            for (index, Entry { op, pieces, .. }) in entries.iter().enumerate() {
                let own = slice.start.max(pieces.start) - pieces.start..slice.end.min(pieces.end) - pieces.start;
                op.encode(own, stamps.only(first == Some(index), last == Some(index)), &mut encoder);
            }
        }
        encoder.submit();
        if let Some((timer, queries)) = timer.zip(queries) {
            timer.end_slice(gpu, queries, timed_passes, [slice.start == 0, self.rest.is_empty()]);
        }
    }

    /// Drops the pieces that have not been submitted. The job's passes that run once will have to run again.
    pub fn abandon(self, store: &mut Store) {
        for name in &self.once_passes {
            store.once_digests.remove(name);
        }
    }

    fn entries_in(&self, pieces: &Range<usize>) -> &[Entry] {
        let first = self.entries.partition_point(|entry| entry.pieces.end <= pieces.start);
        &self.entries[first..self.entries.partition_point(|entry| entry.pieces.start < pieces.end).max(first)]
    }
}
