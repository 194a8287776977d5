//! A request to show values from inside a pass.

use shaderc_core::inspect::Question;

/// What to show about one pass. If the pass runs several times in a frame, the view shows its first run.
#[derive(Clone, Debug, PartialEq)]
pub struct DebugView {
    pub pass: String,
    pub question: Question,
    /// The face of a cube, or the layer of an array or a volume.
    pub layer: u32,
}
