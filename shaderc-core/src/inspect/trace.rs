//! The buffer that an instrumented program writes, and what it means.
//!
//! After the header it is made of slots of four words, in one region for each fragment that covers the pixel. A
//! region's first slot says that it is in use and gives the fragment's depth. Then each site has a slot for its count.
//! The hits follow in order, each starting a slot: its site's index plus one, and then the bits of its scalars.

use std::ops::Range;

use super::{Question, Shape, Value};
use crate::Location;

const HEADER_WORDS: usize = 8;
/// Where every line is traced, no site records more hits, so that inner loops leave room for what comes after them.
pub(crate) const MAX_HITS: u32 = 1024;
const SLOTS: usize = 1 << 17;
/// The fragments at one pixel that are told apart.
const OVERLAPS: usize = 8;

/// A place in the code where something is recorded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// Where it starts. For code that a macro made, the use of the macro.
    pub location: Location,
    /// The lines that it stands for.
    pub lines: Range<u32>,
    /// A keyword such as `for` or `return`, an operator or a function's name; empty where the variables say it all.
    pub label: String,
    /// What each hit has the values of. With none, the site is only counted.
    pub variables: Vec<Variable>,
}

/// A variable or an expression that a [`Site`] records.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// As it is written.
    pub name: String,
    /// In GLSL.
    pub ty: String,
    /// The source that declares or writes it.
    pub file: String,
    /// `None` if it is too large to record.
    pub(crate) shape: Option<Shape>,
}

/// What may change from draw to draw without a new build. Start from [`Aim::default`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Aim {
    /// The pixel that is traced, from the bottom left.
    pub pixel: [u32; 2],
    /// Whether several fragments may cover it, as those of a mesh do. The trace is then that of the nearest among
    /// eight, each with an eighth of the room.
    pub may_overlap: bool,
    /// For [`Question::Value`], which time that it is computed is painted, counted from 0; or else the last.
    pub time: Option<u32>,
    /// For [`Question::Cost`], the pixels that are skipped between two samples, each way. Counts have 32 bits.
    pub skip: u32,
}

/// What was recorded in one draw.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Trace {
    /// Whether any fragment covered the pixel.
    pub is_covered: bool,
    /// For each site, how often it ran. These are complete even if the hits are not.
    pub counts: Vec<u32>,
    /// In the order in which they happened.
    pub hits: Vec<Hit>,
    /// Whether some hits found no room.
    pub is_cut_short: bool,
}

/// One run of a site that has variables.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// An index into [`Instruments::sites`].
    pub site: usize,
    /// For each of its variables; `None` for one that has more than 1,024 scalars.
    pub values: Vec<Option<Value>>,
}

/// What a program was given to answer a [`Question`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instruments {
    /// What was asked.
    pub question: Question,
    /// In no particular order. Those of functions that are never called are among them.
    pub sites: Vec<Site>,
}

impl Instruments {
    /// In bytes.
    pub fn buffer_size(&self) -> usize {
        4 * HEADER_WORDS + 16 * self.slots()
    }

    fn slots(&self) -> usize {
        let counts = 1 + self.sites.len();
        match self.question {
            Question::Lines | Question::Scope { .. } => SLOTS + OVERLAPS * counts,
            // Two hits, of which the largest has three matrices.
            Question::NonFinite => OVERLAPS * (counts + 32),
            Question::Value { .. } | Question::Cost => counts,
        }
    }

    /// The start of the buffer, whose other bytes are zero before each draw.
    pub fn header(&self, aim: &Aim) -> Vec<u8> {
        let is_traced = !matches!(self.question, Question::Value { .. } | Question::Cost);
        let regions = if aim.may_overlap && is_traced { OVERLAPS } else { 1 };
        let ([x, y], time) = (aim.pixel, aim.time.unwrap_or(u32::MAX));
        let words: [u32; HEADER_WORDS] =
            [x, y, regions as u32, (self.slots() / regions) as u32, 0, time, aim.skip.saturating_add(1), 0];
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// Bytes that are not such a buffer give an empty trace.
    pub fn read(&self, buffer: &[u8]) -> Trace {
        let words: Vec<u32> = buffer.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let empty = || Trace { counts: vec![0; self.sites.len()], ..Trace::default() };
        let Some((header, body)) = words.split_at_checked(HEADER_WORDS) else { return empty() };
        let regions = body.as_chunks::<4>().0.chunks_exact((header[3] as usize).max(1 + self.sites.len()));
        // Of equal depths the last wins, as in the depth test.
        let used = regions.filter(|region| region[0][0] != 0).rev();
        let nearest = used.min_by(|a, b| f32::from_bits(a[0][1]).total_cmp(&f32::from_bits(b[0][1])));
        nearest.map_or_else(empty, |region| self.read_region(region))
    }

    fn read_region(&self, region: &[[u32; 4]]) -> Trace {
        let (counts, mut slots) = region[1..].split_at(self.sites.len());
        let counts: Vec<u32> = counts.iter().map(|slot| slot[0]).collect();
        let mut hits = Vec::new();
        while let Some((hit, length)) = self.read_hit(slots) {
            hits.push(hit);
            slots = &slots[length..];
        }
        let has_values = |(site, _): &(&Site, &u32)| !site.variables.is_empty();
        let wanted: u64 = self.sites.iter().zip(&counts).filter(has_values).map(|(_, &count)| u64::from(count)).sum();
        Trace { is_covered: true, is_cut_short: wanted > hits.len() as u64, counts, hits }
    }

    /// With the number of its slots.
    fn read_hit(&self, slots: &[[u32; 4]]) -> Option<(Hit, usize)> {
        let mut words = slots.as_flattened().iter().copied();
        let site = words.next()?.checked_sub(1)? as usize;
        let read = |variable: &Variable| variable.shape.as_ref().map_or(Some(None), |it| it.read(&mut words).map(Some));
        let values = self.sites.get(site)?.variables.iter().map(read).collect::<Option<_>>()?;
        Some((Hit { site, values }, slots.len() - words.len() / 4))
    }
}
