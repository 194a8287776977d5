//! Every command without a window, through the real binary.

mod atomics;
mod audio;
mod bake;
mod baked_projects;
#[cfg(target_os = "linux")]
mod browser;
mod camera;
mod cli;
mod constants;
mod dialects;
mod docs;
#[cfg(target_os = "linux")]
mod drivers;
mod exploring;
mod export;
mod export_defaults;
mod feeds;
mod glslviewer;
mod images;
mod inputs;
mod language_server;
mod layers;
mod limits;
mod mixed_dialects;
mod modulation;
mod other_hosts;
#[cfg(target_os = "linux")]
mod pages;
mod platforms;
mod probe;
mod shadertoy;
mod simulations;
mod sketches;
mod stress;
#[path = "../support/mod.rs"]
pub mod support;
mod templates;
mod timeline;
mod values;
mod video;
#[cfg(target_os = "linux")]
mod webgl;

use std::path::{Path, PathBuf};

/// A file or folder of the repository.
fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)).expect("a working folder")
}
