//! Plays a sketch: pipelines, the render graph, media, the clock and export.
//!
//! Nothing here opens a window, a port or an audio device.

pub mod audio;
pub mod bake;
pub mod build;
pub mod export;
pub mod media;
pub mod player;
pub mod render;
