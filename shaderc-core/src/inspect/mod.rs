//! Builds that show what happens inside a shader, and that cannot loop for ever.
//!
//! Both are asked for in [`Options`](crate::Options), and both add a storage block that the host binds like any other.
//!
//! # Asking a question
//!
//! 1. Compile with a [`Question`]. The fragment stage is instrumented, and the program has [`Instruments`].
//! 2. Zero a buffer of [`Instruments::buffer_size`] bytes, write [`Instruments::header`] at its start, and bind it as
//!    [`Block::TRACE`](crate::reflect::Block::TRACE).
//! 3. Draw, and give the buffer's bytes to [`Instruments::read`].
//!
//! A question that [paints](Question::paints) also answers for every pixel, in place of the shader's colours. Draw it
//! to one target of four 32-bit floats, without blending.

mod trace;
mod value;

use std::ops::Range;

pub(crate) use self::trace::MAX_HITS;
pub use self::trace::{Aim, Hit, Instruments, Site, Trace, Variable};
pub(crate) use self::value::Shape;
pub use self::value::Value;

/// What [`Question::Value`] paints in all four channels of a pixel where the value is never computed.
pub const UNREACHED: f32 = f32::MIN;

/// What a build is to find out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Question {
    /// What does each line produce at one pixel? There is a site for every declaration, assignment, parameter,
    /// condition and jump.
    Lines,
    /// Which variables are in scope each time that a line has run at one pixel, and what do they hold? There are no
    /// sites if the line has no statement. Uniforms, constants at file scope and built-in inputs are left out.
    Scope {
        /// The name of a source.
        file: String,
        /// Counted from 1.
        line: u32,
    },
    /// What is this scalar or vector at every pixel? It is the smallest variable or expression that holds `bytes`,
    /// and the first site describes it; there is none if no such thing is there. Unused channels are painted zero.
    Value {
        /// The name of a source.
        file: String,
        /// In that source.
        bytes: Range<usize>,
    },
    /// Which operation first gives a NaN, and which an infinity? Red is painted with one more than the index of the
    /// first's site and green likewise for the second, or with zero. Blue is 1 if a colour output has either. The trace
    /// has the operands and then the result of those operations at one pixel.
    NonFinite,
    /// How much work is each pixel? Red is painted with its loop iterations and green with its texture reads. There is
    /// a site for each loop, whose count is its iterations over all sampled pixels.
    Cost,
}

impl Question {
    /// Whether the answer replaces the shader's colour outputs.
    pub fn paints(&self) -> bool {
        matches!(self, Self::Value { .. } | Self::NonFinite | Self::Cost)
    }
}

/// Stops loops that the compiler cannot prove finite. Start from [`LoopBudget::default`].
///
/// An invocation that runs out leaves all such loops, and writes a number other than zero to the one word of
/// [`Block::LOOPS`](crate::reflect::Block::LOOPS), which [`Program::exhausted_loop`](crate::Program::exhausted_loop)
/// explains. Until the host clears that word, later invocations have no budget at all, so a frame ends soon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LoopBudget {
    /// The iterations that one invocation may spend in them. Without a number it is about two million iterations of a
    /// short loop, and fewer of a long one, down to 4,096, so that running out takes about the same time for any.
    pub turns: Option<u32>,
    /// Whether the adapter lets vertex shaders write to buffers. If not, that stage stops its loops without telling.
    pub vertex_stage_reports: bool,
    /// If one invocation could take more operations than this, even its finite loops draw on the budget. Without a
    /// number it is 2³³.
    pub most_proven_operations: Option<u64>,
}
