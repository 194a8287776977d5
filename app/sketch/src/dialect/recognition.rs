//! What a text is, as far as that shows without compiling it.

use std::path::{Path, PathBuf};

use shaderc_core::Source;

use super::clues::Clues;
use super::uniforms::{FIRST_IMAGE, ISF_INPUT, PREVIOUS};
use super::{isf, p5, shadertoy, single_file};
use crate::files::Files;
use crate::model::Dialect;
use crate::model::manifest::PassEntry;
use crate::request::Request;

/// Whether a text is JSON and not GLSL, which never begins with a bracket.
pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

/// The extension for a text that has no file, unless it does not look like a shader at all.
pub fn extension_for(text: &str) -> Option<&'static str> {
    if is_json(text) {
        return text.contains("\"renderpass\"").then_some("json");
    }
    let outline = shaderc_core::outline(text);
    let has_entry = outline.void_functions.iter().any(|name| name.starts_with("main"));
    let is_golfed = outline.identifiers.contains("FC") && text.contains(';');
    let extension = if outline.identifiers.contains("local_size_x") { "comp" } else { "frag" };
    let is_transition = outline.identifiers.contains("getToColor");
    (has_entry || is_golfed || is_transition || outline.identifiers.contains("gl_FragColor")).then_some(extension)
}

/// The dialect in which a fragment shader is read if none is named.
pub fn recognise(text: &str) -> Dialect {
    single_file::recognise(text, &Clues::new(text))
}

/// For a single shader that works on an image, the sampler that reads it. A companion file or an earlier pass goes there.
pub fn filter_input(text: &str) -> Option<&'static str> {
    if is_json(text) {
        return None;
    }
    let mentions = |name: &&str| shaderc_core::outline(text).identifiers.contains(*name);
    match recognise(text) {
        Dialect::Isf => isf::is_filter(&Source::new("", text)).then_some(ISF_INPUT),
        Dialect::Shadertoy => Some(shadertoy::CHANNELS[0]).filter(mentions),
        Dialect::Glsl | Dialect::Glslviewer | Dialect::Sandbox => Some(FIRST_IMAGE).filter(mentions),
        Dialect::P5 => Some(p5::FILTER_INPUT),
        Dialect::Vscode | Dialect::Bonzomatic | Dialect::Twigl | Dialect::Transition | Dialect::Kodelife => None,
    }
}

/// If a pass of a manifest with this code is a filter, the sampler that reads the image which it works on.
pub(crate) fn stack_input(entry: &PassEntry, text: &str) -> Option<&'static str> {
    let reads_previous = || shaderc_core::outline(text).identifiers.contains(PREVIOUS);
    let sampler = filter_input(text).or_else(|| reads_previous().then_some(PREVIOUS))?;
    // Shadertoy has no filters as such, and beside other channels the first is as likely to be noise.
    let has_others = entry.textures.keys().any(|name| name != sampler);
    (sampler != shadertoy::CHANNELS[0] || !has_others).then_some(sampler)
}

/// The dialect for a file of functions that has no entry point, and that no known shader includes.
pub fn guess_for_library(text: &str) -> Dialect {
    let is_shadertoy = ["iTime", "iResolution", "iChannel", "iMouse", "iFrame"].iter().any(|name| text.contains(name));
    if is_shadertoy { Dialect::Shadertoy } else { Dialect::Glsl }
}

/// The vertex shader of the same name with which a fragment shader makes a pair for p5.js.
pub fn p5_partner(fragment: &Path, files: &mut Files) -> Option<PathBuf> {
    let vertex = isf::vertex_beside(fragment, files)?;
    let mut request = Request::new(fragment);
    request.source.companions.push(vertex.clone());
    let dialect = single_file::dialect_of(&files.source(fragment).ok()?, &request, files).ok()?;
    (dialect == Dialect::P5).then_some(vertex)
}
