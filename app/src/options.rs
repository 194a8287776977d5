//! The options that several commands share.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use shadepad_engine::export;
use shadepad_engine::player::Start;
use shadepad_engine::render::AdapterOptions;
use shadepad_sketch::controls::Controls;
use shadepad_sketch::dialect;
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::files::{Files, lygia};
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::Shape;
use shadepad_sketch::request::{Dialect, Request, SketchSource, TextureChoice};
use shadepad_sketch::values::Assignment;
use shadepad_studio::RemoteOptions;
use shadepad_studio::controllers::osc;
use shadepad_studio::settings::Settings;
use shaderc_core::Stage;

/// The options that say how to read a path as a sketch.
#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ReadOptions {
    /// Look for includes in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = define)]
    defines: Vec<(String, String)>,
    /// The convention that a shader file follows [default: recognised from its content]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    dialect: Option<DialectName>,
    /// The stage of a shader file [default: from its extension]
    #[arg(long, ignore_case = true)]
    stage: Option<StageName>,
    /// The id or name of one project in a bulk export
    #[arg(long, value_name = "ID")]
    project: Option<String>,
    /// The folder that holds Shadertoy's stock media; the window remembers it
    #[arg(long, value_name = "DIR")]
    media: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum DialectName {
    /// A shader with its own `main` and its own uniforms
    Glsl,
    /// `mainImage`, with Shadertoy's uniforms
    Shadertoy,
    /// The Interactive Shader Format, with its JSON header
    Isf,
    /// glslViewer's and glsl-canvas's passes, chosen by macros
    #[value(alias = "glsl-viewer")]
    Glslviewer,
    /// The directives of VS Code's shader-toy extension
    Vscode,
    /// Bonzomatic's uniforms and config.json
    Bonzomatic,
    /// GLSL Sandbox's `time`, `resolution` and `backbuffer`
    #[value(alias = "glslsandbox")]
    Sandbox,
    /// Any of twigl's modes
    Twigl,
    /// A pair of shaders or a filter shader for p5.js
    #[value(alias = "p5js")]
    P5,
    /// A GL Transition, which defines `transition`
    Transition,
    /// The default parameters of KodeLife
    Kodelife,
}

impl From<DialectName> for Dialect {
    fn from(name: DialectName) -> Self {
        match name {
            DialectName::Glsl => Self::Glsl,
            DialectName::Shadertoy => Self::Shadertoy,
            DialectName::Isf => Self::Isf,
            DialectName::Glslviewer => Self::Glslviewer,
            DialectName::Vscode => Self::Vscode,
            DialectName::Bonzomatic => Self::Bonzomatic,
            DialectName::Sandbox => Self::Sandbox,
            DialectName::Twigl => Self::Twigl,
            DialectName::P5 => Self::P5,
            DialectName::Transition => Self::Transition,
            DialectName::Kodelife => Self::Kodelife,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Backend {
    Vulkan,
    Metal,
    Dx12,
}

#[derive(Clone, Copy, ValueEnum)]
enum StageName {
    #[value(alias = "vert")]
    Vertex,
    #[value(alias = "frag")]
    Fragment,
    #[value(alias = "comp")]
    Compute,
}

impl ReadOptions {
    pub(crate) fn request(&self, path: PathBuf) -> Request {
        let stage = self.stage.map(|name| match name {
            StageName::Vertex => Stage::Vertex,
            StageName::Fragment => Stage::Fragment,
            StageName::Compute => Stage::Compute,
        });
        let mut request = Request::from(SketchSource {
            path,
            stage,
            dialect: self.dialect.map(Dialect::from),
            project: self.project.clone(),
            include_folders: self.include_folders.clone(),
            ..SketchSource::default()
        });
        request.overrides.defines.clone_from(&self.defines);
        // A damaged settings file is reported by the commands that read media.
        if lygia::find(&request.source.path, &self.include_folders).is_none() {
            request.source.include_folders.extend(Settings::load().ok().and_then(|settings| settings.lygia));
        }
        request
    }

    /// For a command that reads media: adds the folder that was given, or else the one that is remembered.
    pub(crate) fn request_with_media(&self, path: PathBuf) -> Result<Request> {
        let folder = match &self.media {
            Some(folder) if !folder.is_dir() => return Err(Error::in_file(folder, "there is no such folder")),
            Some(folder) => Some(folder.clone()),
            None => or_warn(Settings::load()).and_then(|settings| settings.media),
        };
        let mut request = self.request(path);
        request.source.media.extend(folder);
        Ok(request)
    }

    /// Remembers where the stock media and LYGIA are.
    pub(crate) fn remember_folders(&self, shader: &Path) {
        if let Some(folder) = &self.media {
            or_warn(Settings::remember_media(folder));
        }
        // A copy of a sketch has only a part of LYGIA, so one that is merely found never takes the place of another.
        let is_known = Settings::load().is_ok_and(|settings| settings.lygia.is_some_and(|folder| folder.is_dir()));
        let is_given = |folder: &PathBuf| self.include_folders.iter().any(|given| folder.starts_with(given));
        if let Some(folder) = lygia::find(shader, &self.include_folders).filter(|it| !is_known || is_given(it)) {
            or_warn(Settings::remember_lygia(&folder));
        }
    }
}

fn or_warn<T>(outcome: Result<T>) -> Option<T> {
    outcome.map_err(|error| print_diagnostics(&[error.into_warning()])).ok()
}

/// The options that say how to play a sketch.
#[derive(Args)]
pub(crate) struct PlayOptions {
    /// Images, a mesh or a vertex shader that go with a single shader
    #[arg(value_name = "FILE")]
    companions: Vec<PathBuf>,
    /// Set a uniform, a constant or a switch (0 or 1); a matrix goes column by column
    #[arg(long = "set", value_name = "NAME=V[,V...]")]
    assignments: Vec<Assignment>,
    /// Start from a saved preset
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Blend that preset with another, whose weight is from 0 to 1
    #[arg(long, value_name = "NAME=WEIGHT", value_parser = blend, requires = "preset")]
    blend: Option<(String, f64)>,
    /// Bind an image, a video or an audio file to a sampler
    #[arg(long = "texture", value_name = "NAME=FILE", value_parser = texture)]
    textures: Vec<TextureChoice>,
    /// The size in pixels [default: 1280x720, unless the sketch has a shape, a video or a filtered photo]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Hold the mouse at this pixel, counted from the bottom left, in place of any take
    #[arg(long, value_name = "X,Y", value_parser = position, allow_hyphen_values = true)]
    mouse: Option<[f64; 2]>,
    /// The time of the first frame, in seconds; a simulation first runs up to it
    #[arg(long, value_name = "S", default_value = "0", value_parser = number, allow_hyphen_values = true)]
    time: f64,
    /// Begin the sketch at --time, with empty buffers and frame 0; without a window, take one step for each frame
    #[arg(long)]
    cold_start: bool,
    /// The soundtrack, which also feeds audio samplers that have no other source
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// Turn on the microphone, in the window; a single shader reads the audio as its next `u_tex` sampler
    #[arg(long)]
    pub microphone: bool,
    /// Take tracks from a .rocket file, or from a running GNU Rocket editor
    #[arg(long, value_name = "FILE|HOST:PORT")]
    rocket: Option<PathBuf>,
    /// Listen for OSC on this port of the loopback address, or on ADDRESS:PORT
    #[arg(long, value_name = "PORT", value_parser = osc::address)]
    osc: Option<SocketAddr>,
    /// The iterations that one pixel may spend in loops not proven finite [default: by the cost of an iteration]
    #[arg(long, value_name = "N")]
    loop_budget: Option<u64>,
    #[command(flatten)]
    pub graphics: GraphicsOptions,
}

/// The options that choose a graphics adapter.
#[derive(Args)]
#[command(next_help_heading = "Graphics")]
pub(crate) struct GraphicsOptions {
    /// The graphics API [default: whichever has the best adapter]
    #[arg(long, value_name = "API", ignore_case = true)]
    backend: Option<Backend>,
    /// The adapter, by its number in `shadepad adapters` or by a part of its name
    #[arg(long, value_name = "NUMBER|NAME")]
    adapter: Option<String>,
    /// Use only what WebGPU promises everywhere: its default limits, and no optional feature
    #[arg(long)]
    baseline: bool,
    /// The most memory that a sketch's render targets and buffers may take [default: 5]
    #[arg(long, value_name = "GIB", value_parser = positive)]
    memory_limit: Option<f64>,
}

impl GraphicsOptions {
    pub(crate) fn adapter_options(&self) -> AdapterOptions {
        AdapterOptions {
            backend: self.backend.map(|backend| match backend {
                Backend::Vulkan => wgpu::Backend::Vulkan,
                Backend::Metal => wgpu::Backend::Metal,
                Backend::Dx12 => wgpu::Backend::Dx12,
            }),
            adapter: self.adapter.clone(),
            is_baseline: self.baseline,
            memory_limit: self.memory_limit,
            no_float_filter: std::env::var_os("SHADEPAD_NO_FLOAT_FILTER").is_some(),
            side_limit: std::env::var("SHADEPAD_SIDE_LIMIT").ok().and_then(|limit| limit.parse().ok()),
        }
    }
}

impl PlayOptions {
    /// The size of an image that is drawn without a window.
    pub(crate) fn size_for(&self, shape: Shape) -> [u32; 2] {
        self.size.unwrap_or(shape.size_or(export::Settings::default().size))
    }

    pub(crate) fn request(&self, reading: &ReadOptions, path: PathBuf) -> Result<Request> {
        let mut request = reading.request_with_media(path)?;
        request.source.companions.clone_from(&self.companions);
        request.source.has_audio_input = self.microphone;
        request.overrides.textures.clone_from(&self.textures);
        request.options.loop_budget = self.loop_budget.map(|iterations| iterations.try_into().unwrap_or(u32::MAX));
        request.overrides.soundtrack.clone_from(&self.audio);
        dialect::sort_files(&mut request.source);
        Ok(request)
    }

    /// Without a window nothing stays connected to Rocket, so its tracks are read once.
    pub(crate) fn add_rocket_tracks(&self, plan: &Plan, controls: &mut Controls, files: &mut Files) -> Result<()> {
        if let Some(rocket) = self.remote().rocket {
            controls.timeline = rocket.timeline(plan, &controls.timeline, files)?.into();
        }
        Ok(())
    }

    pub(crate) fn start(&self) -> Start {
        Start {
            is_paused: false,
            time: self.time,
            is_cold: self.cold_start,
            mouse: self.mouse,
            preset: self.preset.clone(),
            blend: self.blend.clone(),
            assignments: self.assignments.clone(),
            expects_tracks: self.rocket.is_some(),
        }
    }

    pub(crate) fn remote(&self) -> RemoteOptions {
        RemoteOptions { rocket: self.rocket.clone().map(Into::into), osc: self.osc }
    }
}

fn define(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        return Err("a macro's name begins with a letter or `_`".into());
    }
    Ok((name.into(), value.into()))
}

fn blend(text: &str) -> Result<(String, f64), String> {
    let (name, weight) = text.rsplit_once('=').ok_or("expected NAME=WEIGHT, such as dusk=0.25")?;
    let weight = number(weight)?;
    if !(0.0..=1.0).contains(&weight) {
        return Err("the weight must be from 0 to 1".into());
    }
    Ok((name.into(), weight))
}

fn texture(text: &str) -> Result<TextureChoice, &'static str> {
    let (sampler, file) = text.split_once('=').ok_or("expected NAME=FILE, such as iChannel0=photo.png")?;
    Ok(TextureChoice { pass: None, sampler: sampler.trim().into(), file: file.into() })
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&pixels| pixels > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a width and a height above 0, such as 1920x1080")
}

pub(crate) fn position(text: &str) -> Result<[f64; 2], String> {
    let (x, y) = text.split_once(',').ok_or("expected X,Y, such as 100,50")?;
    Ok([number(x)?, number(y)?])
}

pub(crate) fn number(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| format!("`{text}` is not a number"))
}

pub(crate) fn positive(text: &str) -> Result<f64, String> {
    Some(number(text)?).filter(|&number| number > 0.0).ok_or_else(|| "it must be above 0".into())
}
