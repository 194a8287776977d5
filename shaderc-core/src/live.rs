//! A program's live variant that reads its numbers from a buffer, so that changing one needs no new pipeline.

use crate::Quick;
use crate::reflect::Block;

/// The same program, with its numbers taken out of the code.
///
/// Two texts that differ only in numbers, comments or spacing give the same `wgsl`. So a host compiles each edit,
/// and if it has a pipeline for that WGSL already, it only has to fill the buffer. Macros, includes and `const`
/// values have been resolved by then, and every loop has been judged with the new numbers.
///
/// These stay in the code, so changing one changes the WGSL: array sizes, case labels, constant indices, layout
/// qualifiers, integers given straight to a texture function, what decides an `#if` or a constant `bool`, tables of
/// more than 256 scalars, and whatever does not fit in 64 KiB.
///
/// ```
/// use shaderc_core::{NoIncludes, Options, Shader, Source, Stage, compile};
///
/// let mut options = Options::default();
/// options.live_numbers = true;
/// let [dim, bright] = ["0.25", "0.5 * 1.5 /* brighter */"].map(|level| {
///     let glsl = format!("const float LEVEL = {level}; void main() {{ gl_FragColor = LEVEL * gl_FragCoord; }}");
///     let shader = Shader::new(Stage::Fragment, Source::new("a.frag", glsl));
///     compile(&[shader], &options, &mut NoIncludes).program.and_then(|program| program.live).expect("it is valid")
/// });
/// assert_eq!(dim.wgsl, bright.wgsl);
/// assert_eq!(bright.numbers[..4], 0.75_f32.to_le_bytes());
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Live {
    /// It has the program's entry points and bindings, and `block` besides.
    pub wgsl: String,
    /// A uniform block unless the options ask for storage, for all stages. It takes a binding that the program leaves free, so both fit one layout.
    pub block: Block,
    /// What to fill the block with.
    pub numbers: Vec<u8>,
    /// The quick form of this variant, under the same conditions as [`Program::quick`](crate::Program::quick).
    pub quick: Option<Quick>,
}
