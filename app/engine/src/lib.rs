//! Plays GLSL sketches on wgpu, with hot reload. A sketch is a shader, or a set of passes, with its media.
//!
//! To embed a sketch in a program, give a [`Gpu`] made from your own device to [`Engine::open`], and call
//! [`Engine::render`] for each frame. `examples/embed.rs` does that.
//!
//! ```no_run
//! # fn play(adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue, texture: wgpu::Texture) -> shadepad_engine::Result<()> {
//! use shadepad_engine::{Engine, Gpu};
//!
//! let mut engine = Engine::open(Gpu::from_device(adapter, device, queue), "sketch.frag")?;
//! engine.set("tint", &[1.0, 0.5, 0.2])?;
//! loop {
//!     engine.render(&texture)?;
//! }
//! # }
//! ```
//!
//! The public modules are the lower-level API behind [`Engine`], which shadepad's window and command line use. [`build`]
//! compiles a sketch into a [`render`] graph, [`player`] draws one frame of it, and [`playback`] decides when to draw the
//! next. [`mixer`] decides what an audience sees of it. [`export`] writes frames to files, [`bake`] writes a web page or a shader for Shadertoy, and
//! [`explore`] draws the sketch with other numbers, to rank, vary and fit them. No module opens a
//! window, a port or an audio device.

pub mod audio;
pub mod bake;
pub mod build;
mod engine;
pub mod explore;
pub mod export;
pub mod hot_reload;
pub mod media;
pub mod mixer;
pub mod playback;
pub mod player;
pub mod render;

pub use shadepad_sketch::error::{Error, Result};

pub use self::engine::{Engine, ShownLook};
pub use self::render::Gpu;
