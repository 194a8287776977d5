//! Writes a sketch for Shadertoy.
//!
//! Passes that are written for the site keep their text (`own_text`). Any others are flattened into plain GLSL ES
//! (`tab`), after `layout` has shared out a frame's draws among the site's four buffers.

mod channels;
mod constants;
mod curve;
mod emulation;
mod file;
mod functions;
mod json;
mod layout;
mod literal;
mod oscillator;
mod own_text;
mod project;
mod refusals;
mod subject;
mod tab;
mod target;
mod uniforms;
mod verify;
mod warnings;

pub use self::file::bake_file;
pub use self::json::ProjectTab;
pub use self::project::bake_project;
