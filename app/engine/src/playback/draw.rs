//! One run of the render graph that playback asks for.

use crate::player::FrameInput;
use crate::render::{FrameMode, Purpose, Reset};

/// A frame may take several: the steps of a simulation, and then the passes that show it.
pub(super) struct Draw {
    pub input: FrameInput,
    pub mode: FrameMode,
    pub purpose: Purpose,
    pub reset: Option<Reset>,
}
