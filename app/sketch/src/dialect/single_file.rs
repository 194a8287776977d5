//! Recognises the dialect of one fragment shader, and hands the shader to that dialect's reader.

use shaderc_core::Source;

use super::clues::Clues;
use super::{bonzomatic, glsl, glslviewer, isf, kodelife, p5, parts, sandbox, shadertoy, transition, twigl, vscode};
use crate::error::Result;
use crate::files::Files;
use crate::model::{Dialect, Sketch};
use crate::request::Request;

/// Tries the dialects with the most distinctive signs first.
pub(super) fn recognise(text: &str, clues: &Clues) -> Dialect {
    match text {
        _ if isf::recognise(text, clues) => Dialect::Isf,
        _ if transition::recognise(clues) => Dialect::Transition,
        _ if vscode::recognise(text, clues) => Dialect::Vscode,
        _ if shadertoy::recognise(text).is_some() => Dialect::Shadertoy,
        _ if bonzomatic::recognise(clues) => Dialect::Bonzomatic,
        _ if glslviewer::recognise(clues) => Dialect::Glslviewer,
        _ if kodelife::recognise(clues) => Dialect::Kodelife,
        _ if p5::is_filter(clues) => Dialect::P5,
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
        dialect @ (Dialect::Isf | Dialect::Transition) => Some(dialect),
        Dialect::Vscode if vscode::has_directives(&clues) => Some(Dialect::Vscode),
        Dialect::Twigl if twigl::needs_prelude(&clues) => Some(Dialect::Twigl),
        _ => None,
    }
}

/// The dialect that the request names, or else the one that is recognised. A pair of shaders for p5.js shows its dialect only in the vertex shader.
pub(crate) fn dialect_of(source: &Source, request: &Request, files: &mut Files) -> Result<Dialect> {
    if let Some(dialect) = request.source.dialect {
        return Ok(dialect);
    }
    let clues = Clues::new(&source.text);
    let dialect = recognise(&source.text, &clues);
    let Some(vertex) = request.source.companions.iter().find(|path| parts::is_vertex(path)) else { return Ok(dialect) };
    // These are recognised by names that a p5.js sketch may have chosen too.
    let could_be_p5 =
        matches!(dialect, Dialect::Glsl | Dialect::Sandbox | Dialect::Twigl | Dialect::Kodelife | Dialect::P5)
            && !clues.mentions("backbuffer");
    Ok(match dialect {
        _ if could_be_p5 && p5::is_vertex_shader(&files.source(vertex)?.text) => Dialect::P5,
        Dialect::P5 if sandbox::recognise(&clues) => Dialect::Sandbox,
        Dialect::P5 => Dialect::Glsl,
        _ => dialect,
    })
}

pub(super) fn read(source: Source, request: &Request, files: &mut Files) -> Result<Sketch> {
    match dialect_of(&source, request, files)? {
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
        Dialect::P5 => p5::read(source, request, files),
        Dialect::Transition => transition::read(source, request),
        Dialect::Kodelife => kodelife::read(source, request, files),
    }
}
