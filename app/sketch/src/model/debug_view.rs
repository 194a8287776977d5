//! A look inside a pass.

use shaderc_core::inspect::Question;

/// A question about one pass. If the pass runs several times in a frame, it is about the first.
#[derive(Clone, Debug, PartialEq)]
pub struct DebugView {
    pub pass: String,
    pub question: Question,
    /// The face of a cube, or the layer of an array or a volume.
    pub layer: u32,
}
