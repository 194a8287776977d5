//! All that the renderer asks its caller for in one frame.

use std::sync::Arc;

use glam::Mat4;
use shadepad_sketch::model::{Feed, Scope};
use shadepad_sketch::plan::Control;
use shaderc_core::inspect::Aim;

use super::region::Region;
use super::streams::StreamSource;

pub(crate) trait FrameValues: Scope {
    /// The components of a control, if they are not its default.
    fn tweaked(&self, control: &Control) -> Option<&[f64]>;
    /// Appends the components of a feed to `values`.
    fn feed(&self, feed: &Feed, run: &Run, values: &mut Vec<f64>);
    /// Whether the timeline lets a pass run in this frame.
    fn runs(&self, pass: &str) -> bool;
    /// The pixel that debug views trace.
    fn aim(&self) -> Aim;
    /// The part of the screen that has to be drawn.
    fn region(&self) -> Option<Region> {
        None
    }
    /// Four rows of 256 keys: held, just pressed, toggled and just released.
    fn keyboard(&self) -> &[u8];
    /// The texels for the graph's audio or video texture with this index. `None` leaves the texture as it is.
    fn stream_texels(&self, index: usize) -> Option<&Arc<[u8]>>;
}

/// One run of a pass. A pass runs once for each repetition and layer.
pub(crate) struct Run<'a> {
    pub size: [u32; 3],
    pub iteration: u32,
    pub layer: u32,
    pub model: Mat4,
    /// The size of the texture that a sampler reads, by the sampler's name.
    pub texture_size: &'a dyn Fn(&str) -> [u32; 3],
    /// The video or audio that a sampler reads, by the sampler's name.
    pub stream_source: &'a dyn Fn(&str) -> Option<&'a StreamSource>,
}
