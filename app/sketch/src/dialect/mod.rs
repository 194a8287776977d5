//! The readers that turn a sketch's files into a [`Sketch`], one for each dialect.
//!
//! A reader never edits the user's text. What its dialect declares or wraps goes into further sources, so that
//! every line keeps its number.

mod bonzomatic;
mod change;
mod clues;
mod embedded;
mod fitting;
mod folder;
mod glsl;
mod glslviewer;
mod isf;
mod kodelife;
mod lenient_json;
mod p5;
mod parts;
mod recognition;
mod sandbox;
pub mod shadertoy;
mod single_file;
mod top_level;
mod transition;
mod twigl;
mod uniforms;
pub mod usage;
mod vscode;

use std::path::Path;

use shaderc_core::{Code, Diagnostic, Stage};

pub use self::change::first_change;
pub(crate) use self::fitting::image_samplers;
pub use self::fitting::is_fitting;
pub(crate) use self::glsl::MESH_VERTEX_SHADER;
pub use self::glslviewer::{CUBE_MAP, SKYBOX};
pub(crate) use self::isf::vertex_beside as isf_vertex_beside;
pub(crate) use self::parts::is_vertex;
pub(crate) use self::recognition::stack_input;
pub use self::recognition::{extension_for, filter_input, guess_for_library, is_json, p5_partner, recognise};
pub(crate) use self::single_file::dialect_of;
pub(crate) use self::uniforms::ISF_INPUT;
pub use self::uniforms::{FIRST_IMAGE, PREVIOUS};
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::model::{Content, Draw, Feed, Input, Pass, Sketch, Stream, Work, is_user_defined};
use crate::request::{Request, SketchSource};

/// Makes the fragment shader the main file, wherever it stands among its companions.
pub fn sort_files(source: &mut SketchSource) {
    let is_companion = |path: &Path| parts::media(path).is_some() || files::is_mesh(path) || parts::is_vertex(path);
    if is_companion(&source.path)
        && let Some(index) = source.companions.iter().position(|path| !is_companion(path))
    {
        source.companions[..=index].rotate_right(1);
        std::mem::swap(&mut source.path, &mut source.companions[0]);
    }
}

/// Every sketch at the path: one, unless it is a bulk export.
pub fn open_all(request: &Request, files: &mut Files) -> Result<Vec<Sketch>> {
    let mut sketches = read(request, files)?;
    for sketch in &mut sketches {
        let absent = request.source.companions.iter().filter_map(|path| parts::missing_media(path, files));
        sketch.warnings.extend(absent.map(Error::into_warning));
        sketch.companions.clone_from(&request.source.companions);
        apply_overrides(sketch, request);
        fitting::follow_moving_inputs(sketch);
        glslviewer::derive_textures(sketch);
        uniforms::add_common_names(sketch);
        if request.overrides.saved.is_transparent {
            make_transparent(sketch);
        }
        if let Some(tile) = request.options.tile {
            sketch.restrict_to(tile);
        }
    }
    Ok(sketches)
}

/// The first sketch at the path.
pub fn open(request: &Request, files: &mut Files) -> Result<Sketch> {
    let mut sketches = open_all(request, files)?.into_iter();
    let mut first = sketches.next().ok_or_else(|| Error::in_file(&request.source.path, "holds no shader"))?;
    if sketches.len() > 0 {
        let warning = format!("holds {} projects, of which this is the first", sketches.len() + 1);
        let warning = Error::in_file(&request.source.path, warning).hint("choose another with `--project ID`");
        first.warnings.push(warning.into_warning());
    }
    Ok(first)
}

fn read(request: &Request, files: &mut Files) -> Result<Vec<Sketch>> {
    let path = &request.source.path;
    if parts::media(path).is_some() || files::is_mesh(path) {
        return Err(Error::in_file(path, "is not a shader")
            .hint("give a shader that reads it first, or a folder of filters: `shadepad SHADER FILE`"));
    }
    if files::is_folder(path) {
        return Ok(vec![folder::read(&folder::find_manifest(path, files)?, request, files)?]);
    }
    let extension = files::extension(path);
    if extension == "toml" {
        return Ok(vec![folder::read(path, request, files)?]);
    }
    let stage = match request.source.stage {
        Some(stage) => stage,
        None => parts::stage_of(path)?,
    };
    let source = files.source(path)?;
    if extension == "json" || is_json(&source.text) {
        return shadertoy::read_projects(&source, request);
    }
    if stage == Stage::Fragment {
        return Ok(vec![single_file::read(source, request, files)?]);
    }
    request.source.refuse_companions()?;
    Ok(vec![glsl::read_stage(stage, source, request)])
}

/// Whether a single shader has both an image and a sound shader, which Shadertoy keeps in two tabs.
pub(crate) fn has_image_and_sound(sketch: &Sketch) -> bool {
    let is_sound = |pass: &&Pass| matches!(pass.work, Work::Sound);
    let (sound, others): (Vec<_>, Vec<_>) = sketch.passes.iter().partition(is_sound);
    !sound.is_empty() && others.iter().any(|pass| is_user_defined(&pass.name))
}

/// Whether a diagnostic only says that the shader has no entry point, which is normal for a file of functions.
pub fn is_missing_entry_point(diagnostic: &Diagnostic) -> bool {
    match &diagnostic.code {
        Some(Code::MissingMain) => true,
        Some(Code::UnknownFunction(name) | Code::UndefinedFunction(name)) => name == "mainImage",
        _ => false,
    }
}

fn apply_overrides(sketch: &mut Sketch, request: &Request) {
    sketch.soundtrack = request.overrides.soundtrack().cloned();
    sketch.constants = request.overrides.constants.clone();
    for pass in &mut sketch.passes {
        let defines = &mut pass.options.defines;
        defines.retain(|(name, _)| request.overrides.defines.iter().all(|(chosen, _)| chosen != name));
        defines.extend(request.overrides.defines.iter().cloned());

        let wiring = request.overrides.saved.wiring.iter().filter(|((name, _), _)| *name == pass.name);
        pass.wiring = wiring.map(|((_, sampler), wiring)| (sampler.clone(), wiring.clone())).collect();
        for choice in request.overrides.texture_choices() {
            let is_chained = pass.chained_inputs.contains(&choice.sampler.as_str());
            if choice.pass.as_ref().map_or(is_chained, |name| *name != pass.name) {
                continue;
            }
            // The file keeps the sampling and the audio layout of the input that it replaces.
            let mut input = Input::file(choice.file.clone());
            let replaced = pass.inputs.get(&choice.sampler).or(sketch.inputs.get(&choice.sampler));
            match (replaced, &mut input.content) {
                (Some(Input { content: Content::Image(_), sampling, .. }), Content::Image(_)) => {
                    input.sampling = *sampling
                }
                (Some(old), Content::Image(_)) if fitting::is_fitted(old, &choice.sampler) => {
                    input.sampling = old.sampling
                }
                (
                    Some(old @ Input { content: Content::Stream(Stream::Audio { layout: wanted, .. }), .. }),
                    Content::Stream(Stream::Audio { layout, .. }),
                ) => {
                    *layout = *wanted;
                    input.sampling = old.sampling;
                }
                _ => {}
            }
            pass.inputs.insert(choice.sampler.clone(), input);
            if let Some(wiring) = pass.wiring.get_mut(&choice.sampler) {
                wiring.forget_source();
            }
        }
    }
}

/// Lets the alpha that the shaders write reach the screen, over a background that is transparent and not black.
fn make_transparent(sketch: &mut Sketch) {
    sketch.is_transparent = true;
    for pass in &mut sketch.passes {
        pass.options.defines.push(("SHADEPAD_TRANSPARENT".into(), "1".into()));
        if let Work::Draw(draw) = &mut pass.work
            && draw.clear == Some(Draw::BLACK)
            && sketch.screen.as_ref().is_some_and(|screen| draw.outputs.contains(screen))
        {
            draw.clear = Some([0.0; 4]);
        }
    }
}

/// What a dialect's own vertex shader gives a varying, as GLSL. `uv` is the name of the texture coordinates, and `vec2`
/// gives the first two components of a feed.
pub fn stock_varying(name: &str, uv: &str, mut vec2: impl FnMut(&Feed) -> Option<String>) -> Option<String> {
    match name {
        "isf_FragNormCoord" => Some(uv.into()),
        "vTexCoord" => Some(format!("vec2({uv}.x, 1.0 - {uv}.y)")),
        "surfacePosition" => {
            Some(format!("{} + ({uv} - 0.5) * {}", vec2(&Feed::CameraTarget)?, vec2(&Feed::ViewSize)?))
        }
        _ => None,
    }
}
