//! What a sketch is: its files and dialects, the compiled plan, its controls and timeline, and what the user has saved.
//!
//! Nothing here needs a GPU. `docs/contributing/architecture.md` lists the modules in order.

pub mod assist;
pub mod authoring;
pub mod controls;
pub mod defaults;
pub mod dialect;
mod diff;
pub mod error;
pub mod files;
pub mod gallery;
pub mod gestures;
pub mod listing;
pub mod mesh;
pub mod midi;
pub mod model;
pub mod named;
pub mod places;
pub mod plan;
pub mod project;
pub mod request;
pub mod threads;
pub mod timeline;
pub mod values;
pub mod variation;
