//! Compiles GLSL, runs the result on a GPU and reads values back, knowing only the compiler's public API.

pub(crate) mod glsl;
pub(crate) mod gpu;
pub(crate) mod report;
pub(crate) mod value;
