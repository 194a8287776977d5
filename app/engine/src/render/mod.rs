//! Runs a plan on the GPU. It knows no dialect and no uniform's name, and binds whatever reflection describes.
//!
//! A [`Graph`] is what a build makes and a reload replaces: pipelines, images and meshes. A `Store` is the state that
//! outlives reloads: the contents of render targets and storage buffers. The [`Renderer`] records each frame as a
//! `Job`, which it submits whole or, through the `Pacer`, in slices.
//!
//! Every texture has its bottom row first, as in OpenGL. An image is flipped only on its way out, by [`Viewer`] or
//! [`read_back`].

mod adapter;
mod atomic_image;
mod averaging;
mod binding;
mod blit;
mod cache;
mod capture;
mod checkpoint;
mod cross_fade;
pub(crate) mod descriptors;
mod dispatch;
mod drawing;
mod encoder;
mod frame;
mod frame_values;
mod geometry;
mod gpu;
mod graph;
mod image_stats;
mod images;
mod job;
mod loader;
mod node;
mod op;
mod output;
mod pacer;
mod pipeline;
mod pipeline_cache;
mod readback;
mod region;
mod renderer;
mod report;
pub(crate) mod soft_filter;
mod split;
mod store;
mod streams;
mod texel;
mod texture;
mod timer;
mod uniforms;
mod view_pipelines;
mod viewer;
mod warm_up;

pub use self::adapter::{AdapterOptions, no_adapter};
pub use self::averaging::Averaging;
pub use self::blit::begin_on_black;
pub use self::cache::Cache;
pub use self::capture::FrameCapture;
pub use self::checkpoint::Checkpoint;
pub use self::encoder::Encoder;
pub use self::frame_values::Passes;
pub(crate) use self::frame_values::{FrameValues, PassRun};
pub use self::geometry::vertex_attributes;
pub(crate) use self::geometry::{fullscreen_varying, fullscreen_vertex_shader};
pub use self::gpu::Gpu;
pub use self::graph::Graph;
pub use self::image_stats::{ImageStats, ImageStatsReader, Survey};
pub use self::job::Job;
pub(crate) use self::output::scaled_copy;
pub use self::output::{Thumbnail, canvas, read_back};
pub use self::pacer::{Forecast, Pacer};
pub use self::pipeline_cache::PendingPipeline;
pub use self::readback::Download;
pub use self::region::Region;
pub(crate) use self::renderer::Reset;
pub use self::renderer::{FrameMode, Purpose, Renderer};
pub use self::report::Reports;
pub use self::store::Store;
pub use self::streams::StreamSource;
pub use self::texel::{Texel, TexelReader};
pub use self::texture::Texture;
pub(crate) use self::texture::{TextureDesc, view_dimension};
pub use self::timer::Timer;
pub use self::viewer::{Channel, DisplayOptions, Placement, TexelKind, Viewer};
pub(crate) use self::warm_up::warm_up;
