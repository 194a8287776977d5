//! The native window. It joins winit, the wgpu surface and egui, and drives the studio.

mod attributes;
mod egui_painter;
mod event_loop;
mod keys;
mod main_window;
mod monitors;
mod output_window;
mod placement;
mod surface;
mod swapchain;
mod visibility;

pub use self::event_loop::run;
