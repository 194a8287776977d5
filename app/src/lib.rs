//! A desktop playground for GLSL. The command line is the interface; `docs/architecture.md` is the map.

mod build;
mod changes;
mod cli;
#[cfg_attr(not(test), expect(dead_code, reason = "the editor is being joined"))]
mod defaults;
mod dialect;
mod fault;
mod files;
mod gallery;
mod media;
mod plan;
mod player;
mod render;
mod saved;
mod settings;
mod sketch;
mod ui;

pub use cli::run;
