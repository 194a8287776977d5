//! The real window on a virtual display, driven by edits and by xdotool and judged by its pixels.
#![cfg(target_os = "linux")]

mod audio;
mod browsing;
mod desktop;
mod editing;
mod ordering;
mod output;
mod program;
mod reloading;
mod resting;
mod saving;
mod signals;
mod slow;
mod stress;
#[path = "../support/mod.rs"]
pub mod support;
mod system;
mod takes;
mod using;
mod values;
mod wayland;
