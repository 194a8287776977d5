//! Runs a plan on the GPU. It knows no dialect and no uniform's name: it binds what reflection describes.
//!
//! A [`Graph`] is what a build makes and a reload replaces: pipelines, pictures and meshes. A [`Store`] is what
//! outlives reloads: the contents of targets and storage buffers. Every texture has its bottom row first, as in
//! OpenGL, and a picture is turned over only as it leaves, through [`Viewer`] or [`read_back`].
//!
//! A frame is first written down as a [`Job`], which is then submitted whole or, by the [`Pacer`], in slices.

mod adapter;
mod averaging;
mod binding;
mod blit;
mod cache;
mod capture;
mod checkpoint;
mod dispatch;
mod drawing;
mod encoder;
mod frame;
mod geometry;
mod gpu;
mod graph;
mod images;
mod job;
mod node;
mod op;
mod output;
mod pacer;
mod pipeline;
mod pipeline_cache;
mod readback;
mod report;
mod soft_filter;
mod split;
mod store;
mod streams;
mod survey;
mod texel;
mod texture;
mod timer;
mod uniforms;
mod viewer;

use std::fmt::Display;
use std::time::Duration;

use glam::Mat4;
use shadepad_sketch::model::{Feed, Scope};
use shadepad_sketch::plan::Control;
use shaderc_core::inspect::Aim;
use shaderc_core::reflect::Scalar;

pub use self::adapter::{AdapterOptions, no_adapter};
pub use self::averaging::Averaging;
pub use self::blit::begin_on_black;
pub use self::cache::Cache;
pub use self::capture::FrameCapture;
pub use self::checkpoint::Checkpoint;
pub use self::encoder::Encoder;
pub(crate) use self::geometry::cover_value;
pub use self::gpu::Gpu;
pub use self::graph::Graph;
pub use self::job::Job;
pub use self::output::{Thumbnail, canvas, read_back};
pub use self::pacer::{Forecast, Pacer};
pub use self::pipeline_cache::PendingPipeline;
pub use self::readback::Download;
pub use self::report::Reports;
pub use self::store::Store;
pub use self::streams::StreamSource;
pub use self::survey::{Survey, Surveyor};
pub use self::texel::{Texel, TexelReader};
pub use self::texture::Texture;
pub use self::timer::Timer;
pub use self::viewer::{Channel, Look, Meaning, Placed, Viewer};

/// The values of one frame.
pub trait FrameValues: Scope {
    /// The components of a parameter, if the user has changed it.
    fn tweaked(&self, control: &Control) -> Option<&[f64]>;
    /// Appends the components of a feed to `values`.
    fn feed(&self, feed: &Feed, run: &Run, values: &mut Vec<f64>);
    /// Whether a pass has its turn at this time.
    fn runs(&self, pass: &str) -> bool;
    /// Where debug views look.
    fn aim(&self) -> Aim;
    /// Four rows of 256: held, just pressed, toggled, just released.
    fn keyboard(&self) -> &[u8];
}

/// One run of a pass.
pub struct Run<'a> {
    pub size: [u32; 3],
    pub iteration: u32,
    pub layer: u32,
    pub model: Mat4,
    /// By the name of a sampler.
    pub texture_size: &'a dyn Fn(&str) -> [u32; 3],
    /// The video or audio that a sampler reads, by its name.
    pub stream_source: &'a dyn Fn(&str) -> Option<&'a StreamSource>,
}

fn wgsl_scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Float => "f32",
        Scalar::Int => "i32",
        Scalar::Uint | Scalar::Bool => "u32",
    }
}

/// For `RUST_LOG=shadepad=debug`, and the benchmark of reloads.
pub(crate) fn log_driver_time(time: Duration, what: impl Display) {
    log::debug!("the driver took {:.2} ms over {what}", 1000.0 * time.as_secs_f64());
}
