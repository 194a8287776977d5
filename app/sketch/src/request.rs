//! What a build is asked for: what to open, what to override in it, and how to build it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use shaderc_core::Stage;

use crate::error::{Error, Result};
use crate::files::{Files, Texts};
pub use crate::model::Dialect;
use crate::model::{ConstantValues, DebugView, Tile, Wiring};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub source: SketchSource,
    pub overrides: Overrides,
    pub options: BuildOptions,
}

impl Request {
    /// The options of the command line that decide how the source is read.
    pub fn reading_arguments(&self) -> impl Iterator<Item = String> {
        let defines = self.overrides.defines.iter().map(|(name, value)| format!("-D{name}={value}"));
        defines
            .chain(self.source.dialect.map(|dialect| format!("--dialect={}", dialect.name())))
            .chain(self.source.stage.map(|stage| format!("--stage={stage}")))
            .chain(self.source.project.iter().map(|project| format!("--project={project}")))
    }

    /// The sketch at `path`, with nothing overridden.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        SketchSource { path: path.into(), ..SketchSource::default() }.into()
    }

    /// The request for another sketch. The search folders and the build options carry over, and the overrides do not.
    pub fn for_another(&self, source: SketchSource) -> Self {
        let SketchSource { include_folders, media, .. } = self.source.clone();
        Self {
            source: SketchSource { include_folders, media, ..source },
            overrides: Overrides::default(),
            options: BuildOptions { debug_views: Vec::new(), ..self.options.clone() },
        }
    }
}

impl From<SketchSource> for Request {
    fn from(source: SketchSource) -> Self {
        Self { source, ..Self::default() }
    }
}

/// Which sketch to open, and where its files are.
#[derive(Clone, Debug, Default)]
pub struct SketchSource {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON.
    pub path: PathBuf,
    /// Images, a mesh or a vertex shader that go with a single shader.
    pub companions: Vec<PathBuf>,
    /// The microphone or the soundtrack counts as one more companion.
    pub has_audio_input: bool,
    /// Recognised from the text if not given.
    pub dialect: Option<Dialect>,
    /// Taken from the file's extension if not given.
    pub stage: Option<Stage>,
    /// The id or name of one project in a bulk export.
    pub project: Option<String>,
    pub include_folders: Vec<PathBuf>,
    /// The folders that may hold Shadertoy's stock media, in order of preference.
    pub media: Vec<PathBuf>,
    /// The editor's unsaved texts, which are read in place of their files. The keys are
    /// [`identity`](crate::files::identity) paths.
    pub unsaved: Texts,
}

impl SketchSource {
    /// A reader for one build of this sketch.
    pub fn files(&self) -> Files {
        Files::new(&self.include_folders).with_unsaved(self.unsaved.clone())
    }

    /// Fails if there are companion files, for the kinds of sketch that take none.
    pub(crate) fn refuse_companions(&self) -> Result<()> {
        let Some(file) = self.companions.first() else { return Ok(()) };
        let error = Error::in_file(file, format_args!("cannot go with {}", self.path.display()));
        Err(error.hint("bind an image with `--texture NAME=FILE`"))
    }
}

/// What takes the place of the sketch's own macros, constants, textures and soundtrack.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub defines: Vec<(String, String)>,
    pub constants: ConstantValues,
    /// Later choices take precedence over earlier ones, and all of them over `saved`.
    pub textures: Vec<TextureChoice>,
    /// Takes precedence over the saved soundtrack.
    pub soundtrack: Option<PathBuf>,
    pub saved: SavedOverrides,
}

impl Overrides {
    /// In order of rising precedence.
    pub fn texture_choices(&self) -> impl Iterator<Item = &TextureChoice> {
        self.saved.textures.iter().chain(&self.textures)
    }

    pub(crate) fn soundtrack(&self) -> Option<&PathBuf> {
        self.soundtrack.as_ref().or(self.saved.soundtrack.as_ref())
    }
}

/// The part of the values file that a build depends on. It may name passes and samplers that no longer exist.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedOverrides {
    pub textures: Vec<TextureChoice>,
    /// By pass and sampler.
    pub wiring: BTreeMap<(String, String), Wiring>,
    pub soundtrack: Option<PathBuf>,
    /// The image's alpha is shown and exported.
    pub is_transparent: bool,
}

/// A file that the user has bound to a sampler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureChoice {
    /// `None` for every pass.
    pub pass: Option<String>,
    pub sampler: String,
    pub file: PathBuf,
}

#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// The iterations that one invocation may spend in loops that are not proven finite, if not the default.
    pub loop_budget: Option<u32>,
    /// Instrumented copies of passes to add to the plan.
    pub debug_views: Vec<DebugView>,
    /// Builds the sketch to draw one part of a larger image.
    pub tile: Option<Tile>,
    /// The watcher reads the files at intervals, for drives whose events and modification times are unreliable.
    pub polls: bool,
}
