//! A compiler from GLSL to WGSL.

#![warn(missing_docs)]

mod diagnostic;
mod input;
pub mod reflect;

pub use diagnostic::{Diagnostic, Fix, Location, Related, Severity};
pub use input::{Includes, NoIncludes, Options, Rules, Shader, Source, Stage, Version};

/// The outcome of [`compile`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// Present unless there was an error.
    pub program: Option<Program>,
    /// Errors and warnings, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// A compiled and linked program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// One WGSL module, with an entry point for each stage.
    pub wgsl: String,
    /// What the host binds.
    pub reflection: reflect::Reflection,
}

impl Program {
    /// The GLSL that gave rise to the byte at `offset` in the WGSL.
    pub fn locate(&self, _offset: usize) -> Option<Location> {
        None
    }
}

/// Compiles one shader, or links a vertex shader with a fragment shader.
pub fn compile(_shaders: &[Shader], _options: &Options, _includes: &mut dyn Includes) -> Compilation {
    let missing = Diagnostic::new(Severity::Error, "the compiler's stages are not written yet", None);
    Compilation { program: None, diagnostics: vec![missing] }
}

/// What a text mentions, found without preprocessing or parsing it. A host recognises dialects by this.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// Every identifier outside of comments, those in directives and in inactive `#if` branches included.
    pub identifiers: std::collections::BTreeSet<String>,
    /// The names that stand between `void` and `(`.
    pub void_functions: std::collections::BTreeSet<String>,
}

/// Skims `text` for the names in it.
pub fn outline(_text: &str) -> Outline {
    Outline::default()
}
