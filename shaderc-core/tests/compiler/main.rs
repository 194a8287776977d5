//! Tests of the compiler from the outside: GLSL goes in, and values, reflection or diagnostics are checked.
//!
//! Expected values follow from the GLSL specifications, and from WebGL's where GLSL leaves them open. All tests are
//! in this one binary because each binary links wgpu anew. [`support`] explains the notations that they are written in.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../khronos/mod.rs"]
mod khronos;
mod support;

mod assist;
mod constants;
mod diagnostics;
mod format;
mod inspect;
mod khronos_format;
mod language;
mod limits;
mod live;
mod properties;
mod quick;
mod resources;
mod snapshots;
mod translation;
