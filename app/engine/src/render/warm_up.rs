//! Makes a driver that compiles a pipeline only when it first draws do so ahead of time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shadepad_sketch::error::catch_panic;
use shadepad_sketch::model::{Feed, Scope};
use shadepad_sketch::plan::{Control, Plan};
use shaderc_core::inspect::Aim;

use super::frame_values::{FrameValues, PassRun};
use super::gpu::Gpu;
use super::graph::Graph;
use super::renderer::Renderer;

/// Draws a few pixels of the graph and throws them away. Says how long that took.
pub(crate) fn warm_up(gpu: &Gpu, graph: Graph) -> Duration {
    let began = Instant::now();
    let values = DefaultValues(Arc::clone(&graph.plan));
    let mut renderer = Renderer::new(gpu.clone());
    renderer.replace_graph(Some(graph));
    // Whatever goes wrong here is reported when the pass plays.
    _ = catch_panic(|| renderer.draw_sample(&values));
    began.elapsed()
}

/// A small screen, every control at its default, and zero for all that is fed.
struct DefaultValues(Arc<Plan>);

impl Scope for DefaultValues {
    fn screen(&self) -> [u32; 2] {
        [16, 16]
    }

    fn control(&self, name: &str) -> f64 {
        self.0.control(name).and_then(|control| control.default.first().copied()).unwrap_or(0.0)
    }
}

impl FrameValues for DefaultValues {
    fn tweaked(&self, _: &Control) -> Option<&[f64]> {
        None
    }

    fn feed(&self, _: &Feed, _: &PassRun, _: &mut Vec<f64>) {}

    fn runs(&self, _: &str) -> bool {
        true
    }

    fn aim(&self) -> Aim {
        Aim::default()
    }

    fn keyboard(&self) -> &[u8] {
        &[0; 4 * 256]
    }

    fn stream_texels(&self, _: usize) -> Option<&Arc<[u8]>> {
        None
    }
}
