//! What a caller hands to the compiler.

use std::fmt;
use std::ops::Range;

use crate::Stage;
use crate::inspect::{LoopBudget, Question};

/// A named piece of GLSL text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// What diagnostics call it, usually a path. `#pragma once` tells files apart by it.
    pub name: String,
    /// The GLSL.
    pub text: String,
}

impl Source {
    /// A source with this name and text.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

/// The text of one stage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shader {
    /// The stage that it is written for.
    pub stage: Stage,
    /// Read in order as one text, each keeping its own line numbers, so that a host can put a prelude before the
    /// user's file. Any of them may begin with the `#version` line, which then holds for all.
    pub sources: Vec<Source>,
}

impl Shader {
    /// A shader of one source.
    pub fn new(stage: Stage, source: Source) -> Self {
        Self { stage, sources: vec![source] }
    }
}

/// A version of the language, by the number on its `#version` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// GLSL ES: 100, 300, 310 or 320.
    Es(u16),
    /// Desktop GLSL: 110 to 460.
    Desktop(u16),
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Es(number) => write!(f, "GLSL ES {}.{:02}", number / 100, number % 100),
            Self::Desktop(number) => write!(f, "GLSL {}.{:02}", number / 100, number % 100),
        }
    }
}

/// Whose rules a shader is held to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// Those of its `#version` line. Without one, whatever any common driver accepts is accepted.
    #[default]
    Declared,
    /// Those of its `#version` line, or of this version if it has none.
    Strict(Version),
    /// Whatever any common driver accepts, with a warning where this version would refuse it.
    Lenient(Version),
}

/// Text that is compiled in place of a part of a source. Diagnostics, reflection and [`Program::source`] still refer to
/// the source as it is written.
///
/// [`Program::source`]: crate::Program::source
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replacement {
    /// The source's name.
    pub file: String,
    /// The bytes to replace, counted after any byte order mark.
    pub bytes: Range<usize>,
    /// What is read instead.
    pub text: String,
}

impl Replacement {
    /// Replaces these bytes of this source.
    pub fn new(file: impl Into<String>, bytes: Range<usize>, text: impl Into<String>) -> Self {
        Self { file: file.into(), bytes, text: text.into() }
    }
}

/// Settings for one compilation. Start from [`Options::default`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Macros defined before the first line, as name and replacement.
    pub defines: Vec<(String, String)>,
    /// Whose rules hold.
    pub rules: Rules,
    /// Reads each included file only the first time, as if all had `#pragma once`.
    pub include_once: bool,
    /// Stops loops that may be endless.
    pub loop_budget: Option<LoopBudget>,
    /// Instruments the fragment stage.
    pub question: Option<Question>,
    /// Also makes the program's [`Live`](crate::Live) variant.
    pub live_numbers: bool,
    /// Makes the live variant's block a read-only storage block, with the same layout. Mesa 22's software driver needs
    /// this: it compiles a shader again for every draw if its branches depend much on a uniform block.
    pub live_numbers_in_storage: bool,
    /// Gives the WGSL, and that of the live variant, in its [`Quick`](crate::Quick) form, whether or not that pays.
    pub quick: bool,
    /// Also makes the [`Quick`](crate::Quick) form of the program and of its live variant, if that pays.
    pub quick_variant: bool,
    /// Leaves it to the GPU to load zero and store nothing outside of a storage image. DX12 does, and needs this: the
    /// guards ask for sizes, and naga 30's HLSL is invalid if it asks that of two images of different access or format.
    pub unguarded_images: bool,
    /// Makes every float division test its divisor, so that zero gives infinity or NaN. Mesa's software driver needs
    /// this: it leaves the quotient undefined whenever inlining or unrolling shows it that the divisor is zero. A
    /// constant zero and the edges of `smoothstep` are always tested.
    pub guarded_division: bool,
    /// Makes `pow` of a negative number NaN on every GPU, as it is on most. Some use the number's magnitude instead.
    pub nan_powers: bool,
    /// Reads each long table of constants through a tree of `select`s. Mesa 22's software driver needs this: it takes
    /// 20 seconds to compile an array of 1,000 elements. A read then takes one operation for each element.
    pub tables_as_selects: bool,
    /// Proves to WGSL's uniformity analysis that a condition on the way to a `barrier()` is the same for the whole
    /// workgroup, where it is. Browsers need this. It costs four bytes of shared memory, and two barriers for each
    /// condition that reads a global, `shared` or writable `buffer` variable.
    pub uniform_barriers: bool,
    /// Makes the texture functions of GLSL ES 3.00, and `textureGather`, count the rows of a `sampler2D` from its top, as
    /// p5.js does. The host binds all textures as usual, so a render target and an image agree.
    pub top_down_textures: bool,
    /// Lets the host run a compute stage as several smaller dispatches, by filling
    /// [`Block::DISPATCH`](crate::reflect::Block::DISPATCH) for each.
    pub partial_dispatch: bool,
    /// The names of the uniforms that hold the pointer's position, for [`Program::has_brush`](crate::Program::has_brush).
    pub pointers: Vec<String>,
    /// Fills [`Program::constants`](crate::Program::constants).
    pub list_constants: bool,
    /// Of replacements that overlap, only the one that starts first applies. One that lies outside its source is ignored.
    pub replacements: Vec<Replacement>,
    /// Lets a `const` or a global take its value from a uniform in any version of GLSL, so that a host can animate a
    /// constant by replacing its value.
    pub run_time_constants: bool,
}

/// Where `#include` finds its files. The compiler itself never touches a disk.
pub trait Includes {
    /// The file that `path` means when the source named `from` includes it.
    ///
    /// # Errors
    /// The cause, in words for the user; the compiler adds the path and the place.
    fn read(&mut self, path: &str, from: &str) -> Result<Source, String>;
}

/// Refuses every `#include`.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoIncludes;

impl Includes for NoIncludes {
    fn read(&mut self, _path: &str, _from: &str) -> Result<Source, String> {
        Err("there are no files to include here".into())
    }
}
