//! Recognises the dialect of one fragment shader, and hands the shader to that dialect's reader.

use shaderc_core::Source;

use super::clues::Clues;
use super::{bonzomatic, glsl, glslviewer, isf, sandbox, shadertoy, twigl, vscode};
use crate::error::Result;
use crate::files::Files;
use crate::model::{Dialect, Sketch};
use crate::request::Request;

/// Tries the dialects with the most distinctive signs first.
pub(super) fn recognise(text: &str, clues: &Clues) -> Dialect {
    match text {
        _ if isf::recognise(text, clues) => Dialect::Isf,
        _ if vscode::recognise(text, clues) => Dialect::Vscode,
        _ if shadertoy::recognise(text).is_some() => Dialect::Shadertoy,
        _ if bonzomatic::recognise(clues) => Dialect::Bonzomatic,
        _ if glslviewer::recognise(clues) => Dialect::Glslviewer,
        _ if twigl::recognise(clues) => Dialect::Twigl,
        _ if sandbox::recognise(clues) => Dialect::Sandbox,
        _ => Dialect::Glsl,
    }
}

/// The dialect of a shader that is not complete GLSL, but needs that dialect's host to declare names or to read its
/// directives.
pub(super) fn recognise_incomplete(text: &str) -> Option<Dialect> {
    let clues = Clues::new(text);
    match recognise(text, &clues) {
        Dialect::Isf => Some(Dialect::Isf),
        Dialect::Vscode if vscode::has_directives(&clues) => Some(Dialect::Vscode),
        Dialect::Twigl if twigl::needs_prelude(&clues) => Some(Dialect::Twigl),
        _ => None,
    }
}

/// Reads a shader in the dialect that the request names, or else in the one that is recognised.
pub(super) fn read(source: Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    match request.source.dialect.unwrap_or_else(|| recognise(&source.text, &Clues::new(&source.text))) {
        Dialect::Glsl => {
            let mut sketch = glsl::read(source, request, files)?;
            for pass in &mut sketch.passes {
                pass.adds_mipmaps = true;
            }
            Ok(sketch)
        }
        Dialect::Shadertoy => Ok(shadertoy::read_shader(source, request)),
        Dialect::Isf => isf::read(source, request, files),
        Dialect::Glslviewer => glslviewer::read(&source, request, files),
        Dialect::Vscode => vscode::read(source, request, files),
        Dialect::Bonzomatic => bonzomatic::read(source, request, files),
        Dialect::Sandbox => sandbox::read(source, request, files),
        Dialect::Twigl => twigl::read(&source, request),
    }
}
