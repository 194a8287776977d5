//! All that the renderer asks its caller for in one frame.

use std::sync::Arc;

use glam::Mat4;
use shadepad_sketch::model::{Feed, Scope};
use shadepad_sketch::plan::{Control, LinkedPass, Plan};
use shaderc_core::inspect::Aim;

use super::region::Region;
use super::streams::StreamSource;

/// Which of a sketch's passes are drawn. The simulation's passes and then the others give the same as all at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Passes {
    #[default]
    All,
    /// One step of the simulation, which nobody sees.
    Simulation,
    /// The passes that only show the simulation's state.
    Display,
    /// All passes, for what they leave in their targets. Nobody sees the frame.
    Unseen,
}

impl Passes {
    pub(crate) fn include(self, plan: &Plan, pass: &str) -> bool {
        let is_simulated = || plan.simulation.as_ref().is_some_and(|simulation| simulation.has_pass(pass));
        match self {
            Self::All | Self::Unseen => true,
            Self::Simulation => is_simulated(),
            Self::Display => !is_simulated(),
        }
    }

    /// Whether they leave a frame to be shown.
    pub(crate) fn are_shown(self) -> bool {
        matches!(self, Self::All | Self::Display)
    }
}

pub(crate) trait FrameValues: Scope {
    /// The components of a control, if they are not its default.
    fn tweaked(&self, control: &Control) -> Option<&[f64]>;
    /// Appends the components of a feed to `values`.
    fn feed(&self, feed: &Feed, run: &PassRun, values: &mut Vec<f64>);
    /// Whether a pass runs in this frame.
    fn runs(&self, pass: &str) -> bool;
    fn passes(&self) -> Passes {
        Passes::All
    }
    /// The weight of a pass's image over what is already in its target, while two scenes cross-fade.
    fn cross_fade(&self, _pass: &LinkedPass) -> Option<f64> {
        None
    }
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
pub(crate) struct PassRun<'a> {
    pub size: [u32; 3],
    pub iteration: u32,
    pub layer: u32,
    pub model: Mat4,
    pub harmonics: &'a [f32],
    /// The size of the texture that a sampler reads, by the sampler's name.
    pub texture_size: &'a dyn Fn(&str) -> [u32; 3],
    /// The video or audio that a sampler reads, by the sampler's name.
    pub stream_source: &'a dyn Fn(&str) -> Option<&'a StreamSource>,
}
