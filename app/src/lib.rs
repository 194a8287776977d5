//! A desktop playground for GLSL. The command line is the interface; `docs/architecture.md` is the map.

#![cfg_attr(not(feature = "devices"), expect(dead_code, reason = "only devices call some of the sound and MIDI code"))]

mod assist;
mod bake;
mod build;
mod cli;
mod control;
mod defaults;
mod dialect;
mod diff;
mod edit;
mod error;
mod export;
mod files;
mod gallery;
mod media;
mod named;
mod places;
mod plan;
mod player;
mod render;
mod saved;
mod settings;
#[cfg(unix)]
mod signals;
mod sketch;
mod sound;
mod threads;
mod timeline;
mod ui;
mod values;

pub use cli::run;
