//! The names of the dialects, by which a manifest or the command line asks for one.

use serde::Deserialize;

/// A convention for a single shader file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// A shader with its own `main` and its own uniforms
    Glsl,
    /// `mainImage`, with Shadertoy's uniforms
    Shadertoy,
    /// The Interactive Shader Format, with its JSON header
    Isf,
    /// glslViewer's and glsl-canvas's passes, chosen by macros
    Glslviewer,
    /// The directives of VS Code's shader-toy extension
    Vscode,
    /// Bonzomatic's uniforms and config.json
    Bonzomatic,
    /// GLSL Sandbox's `time`, `resolution` and `backbuffer`
    Sandbox,
    /// Any of twigl's modes
    Twigl,
    /// A pair of shaders or a filter shader for p5.js
    P5,
    /// A GL Transition, which defines `transition`
    Transition,
    /// The default parameters of KodeLife
    Kodelife,
}

impl Dialect {
    /// As a manifest and the command line spell it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
