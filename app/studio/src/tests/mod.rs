//! Drives the studio by its labels and keys, without a window, and judges it by values, pixels and files.

mod baking;
mod browsing;
mod camera;
mod constants;
mod copying;
mod debugging;
mod editor;
mod editor_help;
mod editor_safety;
mod editor_symbols;
mod exploring;
mod fixture;
mod folders;
mod getting_around;
mod includes;
mod input;
mod live;
mod media;
mod modulation;
mod passes;
mod performing;
mod playback;
mod remote;
mod resting;
mod scenes;
mod stored_files;
mod takes;
mod timeline;
mod tuning;
mod tweaking;
mod undo;
mod unsaved_values;
mod viewport;
mod wiring;

use egui::{Modifiers, Pos2, pos2};

use self::fixture::{Fixture, PATIENCE};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
const PLAIN: Modifiers = Modifiers::NONE;
const VALUES: &str = "a.frag.values.toml";
/// In the frame, and clear of what lies over it.
const SPOT: Pos2 = pos2(100.0, 300.0);
/// A values file with which the timeline shows 16 beats.
const EIGHT_SECONDS: &str = "format = 1\n[timeline]\nlength = 8\n";

/// A fragment shader whose colour is `vec4(color)`.
fn shader(declarations: &str, color: &str) -> String {
    format!("uniform vec2 u_resolution;\n{declarations}\nvoid main() {{\n    gl_FragColor = vec4({color});\n}}\n")
}
