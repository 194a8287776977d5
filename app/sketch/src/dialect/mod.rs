//! Readers: each turns the files of one convention into a [`Sketch`].
//!
//! A reader never edits the user's text. What its convention declares or wraps goes into further sources, so that
//! every line keeps its number.

mod bonzomatic;
mod clues;
mod folder;
mod glsl;
mod glslviewer;
mod isf;
mod loose;
mod parts;
mod sandbox;
pub mod shadertoy;
mod skim;
mod twigl;
pub mod usage;
mod vscode;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shaderc_core::{Source, Stage};

use self::clues::Clues;
use crate::error::{Error, Result};
use crate::files::{self, Files, Texts};
use crate::model::{Content, DebugView, Draw, Feed, Input, Sketch, Stream, Tile, Wiring, Work};

/// A shader of any convention may declare these.
const MUSIC: [(&str, Feed); 4] =
    [("u_beat", Feed::Beat), ("u_bpm", Feed::Tempo), ("u_audioLevel", Feed::Level), ("u_audioBands", Feed::Bands)];

/// A convention for a single shader file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

impl Dialect {
    /// Those with the surest signs are tried first.
    fn recognise(source: &Source) -> Self {
        let (text, clues) = (source.text.as_str(), &Clues::new(&source.text));
        match text {
            _ if isf::recognise(text, clues) => Self::Isf,
            _ if vscode::recognise(text, clues) => Self::Vscode,
            _ if shadertoy::recognise(text).is_some() => Self::Shadertoy,
            _ if bonzomatic::recognise(clues) => Self::Bonzomatic,
            _ if glslviewer::recognise(clues) => Self::Glslviewer,
            _ if twigl::recognise(clues) => Self::Twigl,
            _ if sandbox::recognise(clues) => Self::Sandbox,
            _ => Self::Glsl,
        }
    }

    fn read(self, source: Source, request: &Request, files: &mut Files) -> Result<Sketch> {
        match self {
            Self::Glsl => glsl::read(source, request, files),
            Self::Shadertoy => Ok(shadertoy::read_shader(source, request)),
            Self::Isf => isf::read(source, request, files),
            Self::Glslviewer => glslviewer::read(&source, request, files),
            Self::Vscode => vscode::read(source, request, files),
            Self::Bonzomatic => bonzomatic::read(source, request, files),
            Self::Sandbox => sandbox::read(source, request, files),
            Self::Twigl => twigl::read(&source, request),
        }
    }
}

/// What to open, and all that the user has said about how.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub path: PathBuf,
    /// Pictures, a mesh or a vertex shader that go with a single shader.
    pub companions: Vec<PathBuf>,
    pub dialect: Option<Dialect>,
    pub stage: Option<Stage>,
    /// Which project of a bulk export, by id or name.
    pub project: Option<String>,
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    /// From the values file. They may name samplers that are gone, and `textures` overrides them.
    pub saved_textures: Vec<TextureChoice>,
    /// From the values file, by pass and sampler.
    pub wiring: BTreeMap<(String, String), Wiring>,
    /// Later ones take precedence.
    pub textures: Vec<TextureChoice>,
    /// Where Shadertoy's stock media may lie, in order of preference.
    pub media: Vec<PathBuf>,
    /// From the values file: the image's alpha is shown and exported.
    pub is_transparent: bool,
    /// From the values file.
    pub saved_soundtrack: Option<PathBuf>,
    /// It takes precedence.
    pub soundtrack: Option<PathBuf>,
    /// The turns that one invocation may spend in loops that are not proven finite, if not the usual.
    pub loop_budget: Option<u32>,
    pub debug_views: Vec<DebugView>,
    pub tile: Option<Tile>,
    /// What the editor has in place of files' content, by their identity.
    pub unsaved: Texts,
    /// Files are read at intervals, as neither events nor their times can be relied on.
    pub polls: bool,
}

impl Request {
    /// Makes the fragment shader the main file, wherever it stands among its companions.
    pub fn sort_files(&mut self) {
        let is_companion = |path: &Path| {
            parts::media(path).is_some()
                || files::is_mesh(path)
                || stage_of(path).is_ok_and(|stage| stage == Stage::Vertex)
        };
        if let Some(index) =
            self.companions.iter().position(|path| !is_companion(path)).filter(|_| is_companion(&self.path))
        {
            self.companions[..=index].rotate_right(1);
            std::mem::swap(&mut self.path, &mut self.companions[0]);
        }
    }

    /// Saved and given, in rising precedence.
    pub fn texture_choices(&self) -> impl Iterator<Item = &TextureChoice> {
        self.saved_textures.iter().chain(&self.textures)
    }

    /// For what has no use for them.
    fn refuse_companions(&self) -> Result<()> {
        let Some(file) = self.companions.first() else { return Ok(()) };
        let error = Error::in_file(file, format_args!("cannot go with {}", self.path.display()));
        Err(error.hint("bind a picture with `--texture NAME=FILE`"))
    }
}

/// A picture that the user put in place of what a sampler would read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureChoice {
    /// `None` for every pass.
    pub pass: Option<String>,
    pub sampler: String,
    pub file: PathBuf,
}

/// Every sketch at the path: one, unless it is a bulk export.
pub fn open_all(request: &Request, files: &mut Files) -> Result<Vec<Sketch>> {
    let mut sketches = read(request, files)?;
    for sketch in &mut sketches {
        let absent = request.companions.iter().filter_map(|path| parts::absence(path, files));
        sketch.notices.extend(absent.map(Error::into_warning));
        apply_choices(sketch, request);
        if request.is_transparent {
            make_transparent(sketch);
        }
        request.tile.into_iter().for_each(|tile| tile.apply(sketch));
    }
    Ok(sketches)
}

/// The first sketch at the path.
pub fn open(request: &Request, files: &mut Files) -> Result<Sketch> {
    let mut sketches = open_all(request, files)?.into_iter();
    let mut first = sketches.next().ok_or_else(|| Error::in_file(&request.path, "holds no shader"))?;
    if sketches.len() > 0 {
        let notice = format!("holds {} projects, of which this is the first", sketches.len() + 1);
        let notice = Error::in_file(&request.path, notice).hint("choose another with `--project ID`");
        first.notices.push(notice.into_warning());
    }
    Ok(first)
}

fn read(request: &Request, files: &mut Files) -> Result<Vec<Sketch>> {
    let path = &request.path;
    if files::is_image(path) || files::is_mesh(path) {
        return Err(Error::in_file(path, "is not a shader").hint("name it after a shader that uses it"));
    }
    if files::is_folder(path) {
        return Ok(vec![folder::read(&folder::find_manifest(path, files)?, request, files)?]);
    }
    let extension = files::extension(path);
    if extension == "toml" {
        return Ok(vec![folder::read(path, request, files)?]);
    }
    let stage = request.stage.map_or_else(|| stage_of(path), Ok)?;
    let source = files.source(path)?;
    if extension == "json" || is_json(&source.text) {
        return shadertoy::read_projects(&source, request);
    }
    Ok(vec![match stage {
        Stage::Fragment => {
            request.dialect.unwrap_or_else(|| Dialect::recognise(&source)).read(source, request, files)?
        }
        Stage::Vertex | Stage::Compute => {
            request.refuse_companions().map(|()| glsl::read_stage(stage, source, request))?
        }
    }])
}

/// No GLSL begins with a bracket.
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
    (has_entry || is_golfed || outline.identifiers.contains("gl_FragColor")).then_some(extension)
}

fn stage_of(path: &Path) -> Result<Stage> {
    let lacking = |stage: &str| Err(Error::in_file(path, format_args!("WebGPU has no {stage} stage")));
    match files::extension(path).as_str() {
        "vert" | "vs" => Ok(Stage::Vertex),
        "comp" => Ok(Stage::Compute),
        "geom" => lacking("geometry"),
        "tesc" | "tese" => lacking("tessellation"),
        _ => Ok(Stage::Fragment),
    }
}

fn apply_choices(sketch: &mut Sketch, request: &Request) {
    sketch.soundtrack = request.soundtrack.clone().or(request.saved_soundtrack.clone());
    for pass in &mut sketch.passes {
        for (name, feed) in MUSIC {
            pass.feeds.entry(name.into()).or_insert(feed);
        }
        let defines = &mut pass.options.defines;
        defines.retain(|(name, _)| request.defines.iter().all(|(chosen, _)| chosen != name));
        defines.extend(request.defines.iter().cloned());

        let wiring = request.wiring.iter().filter(|((name, _), _)| *name == pass.name);
        pass.wiring = wiring.map(|((_, sampler), wiring)| (sampler.clone(), wiring.clone())).collect();
        for choice in
            request.texture_choices().filter(|choice| choice.pass.as_ref().is_none_or(|name| *name == pass.name))
        {
            let mut input = Input::file(choice.file.clone());
            let replaced = pass.inputs.get(&choice.sampler).or(sketch.inputs.get(&choice.sampler));
            match (replaced, &mut input.content) {
                (Some(Input { content: Content::Image(_), sampling, .. }), Content::Image(_)) => {
                    input.sampling = *sampling
                }
                (
                    Some(old @ Input { content: Content::Stream(Stream::Audio { layout: wanted, .. }), .. }),
                    Content::Stream(Stream::Audio { layout, .. }),
                ) => {
                    (*layout, input.sampling) = (*wanted, old.sampling);
                }
                _ => {}
            }
            pass.inputs.insert(choice.sampler.clone(), input);
            pass.wiring.get_mut(&choice.sampler).into_iter().for_each(Wiring::forget_source);
        }
    }
}

/// Lets the alpha that the shaders write reach the screen, over a background that is clear and not black.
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

/// What a dialect's own vertex shader gives a varying, as GLSL in terms of `uv` and Shadertoy's uniforms.
pub fn stock_varying(name: &str) -> Option<&'static str> {
    match name {
        "isf_FragNormCoord" => Some("uv"),
        "surfacePosition" => Some("(uv - 0.5) * vec2(iResolution.x / iResolution.y, 1.0)"),
        _ => None,
    }
}
