//! The stretches of time in which a pass runs.

use std::ops::Deref;

use crate::diff::{Group, OnConflict};

/// The beat from which a pass runs, and the beat at which it stops.
pub type Span = [f64; 2];

/// The spans of one pass, in order of time and without duplicates.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spans(Vec<Span>);

impl Deref for Spans {
    type Target = [Span];

    fn deref(&self) -> &[Span] {
        &self.0
    }
}

impl FromIterator<Span> for Spans {
    fn from_iter<T: IntoIterator<Item = Span>>(spans: T) -> Self {
        let mut spans = Vec::from_iter(spans);
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        spans.dedup();
        Self(spans)
    }
}

impl Group for Spans {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A span is either there or not, so two changes to it cannot conflict.
    fn merge(&mut self, old: &Self, new: &Self, _: OnConflict) {
        let kept = self.iter().filter(|span| new.contains(span) || !old.contains(span));
        let added = new.iter().filter(|span| !old.contains(span));
        *self = kept.chain(added).copied().collect();
    }
}
