//! The native window. It joins winit, the wgpu surface and egui, and drives the studio.

mod event_loop;
mod keys;
mod main_window;
mod placement;
mod surface;

pub use self::event_loop::run;
