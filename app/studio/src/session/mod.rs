//! The sketch that is open: its builds, and what the user has chosen for it.

mod choices;
mod tweaks;
mod undo;

use std::path::PathBuf;

use shadepad_engine::build::FileWatcher;
use shadepad_engine::hot_reload::OpenSketch;
use shadepad_engine::playback::Playback;
use shadepad_engine::player::Start;
use shadepad_engine::render::Gpu;
use shadepad_sketch::error::{Result, print_diagnostics};
use shadepad_sketch::files::Texts;
use shadepad_sketch::model::DebugView;
use shadepad_sketch::request::{BuildOptions, Overrides, Request, SketchSource};
use shadepad_sketch::saved::{self, UnsavedValues};
use shaderc_core::Diagnostic;

pub(crate) use self::tweaks::Tweaks;
use super::events::{Event, EventSender};
use crate::edit::FolderMove;

pub(crate) struct Session {
    pub sketch: OpenSketch,
    pub tweaks: Tweaks,
    /// Values have been written into the source, so the next good build has them as its defaults.
    pub expects_defaults: bool,
    /// It is separate from the build's watcher, so that saving a value starts no build.
    values_watcher: FileWatcher,
    /// While a mesh is being tried, the companions to go back to.
    former_companions: Option<Vec<PathBuf>>,
}

impl Session {
    pub(crate) fn new(
        gpu: Gpu,
        mut request: Request,
        start: Start,
        recovered: Option<UnsavedValues>,
        events: &EventSender,
    ) -> Result<Self> {
        let tweaks = Tweaks::open(&request, recovered);
        tweaks.values_file.live.inform(&mut request);
        let values = events.clone();
        let changed = move || values.post(Event::ValuesFileChanged);
        Ok(Self {
            values_watcher: FileWatcher::new(tweaks.values_file.path.clone(), request.options.polls, changed)?,
            sketch: OpenSketch::new(gpu, request, start, events.waker())?,
            tweaks,
            expects_defaults: false,
            former_companions: None,
        })
    }

    /// The search folders and the build options carry over from the last sketch. Its overrides do not.
    pub(crate) fn open(&mut self, path: PathBuf, unsaved: Texts, recovered: Option<UnsavedValues>) {
        let Request { source: SketchSource { include_folders, media, .. }, options, .. } = self.sketch.request.clone();
        let mut request = Request {
            source: SketchSource { path, include_folders, media, unsaved, ..SketchSource::default() },
            overrides: Overrides::default(),
            options: BuildOptions { debug_views: Vec::new(), ..options },
        };
        self.tweaks = Tweaks::open(&request, recovered);
        self.tweaks.values_file.live.inform(&mut request);
        self.former_companions = None;
        self.expects_defaults = false;
        self.values_watcher.open(self.tweaks.values_file.path.clone());
        self.sketch.open(request);
    }

    /// Goes on with a copy of the sketch, whose values file has all that the user had chosen.
    pub(crate) fn continue_in_copy(&mut self, request: Request, playback: &mut Playback) {
        self.sketch.request = request;
        self.tweaks = Tweaks::open(&self.sketch.request, None);
        if self.sketch.plan.is_some() {
            self.tweaks.values_file.assume(&mut playback.player.input.controls.values);
        }
        self.reload_from_new_paths();
    }

    /// Goes on where the sketch's folder is now. Values and their history stay as they are.
    pub(crate) fn follow_folder(&mut self, folder: &FolderMove, unsaved: Texts) {
        let SketchSource { path, companions, include_folders, media, .. } = &mut self.sketch.request.source;
        let Overrides { textures, soundtrack, .. } = &mut self.sketch.request.overrides;
        *path = folder.sketch.clone();
        let lists = companions.iter_mut().chain(include_folders).chain(media);
        let choices = textures.iter_mut().map(|choice| &mut choice.file);
        for path in lists.chain(choices).chain(soundtrack).chain(&mut self.tweaks.timeline.soundtrack) {
            *path = folder.new_path(path);
        }
        self.sketch.request.source.unsaved = unsaved;
        self.tweaks.values_file.move_to(saved::path_for(&self.sketch.request), |path| folder.new_path(path));
        self.reload_from_new_paths();
    }

    fn reload_from_new_paths(&mut self) {
        self.tweaks.values_file.live.inform(&mut self.sketch.request);
        self.values_watcher.open(self.tweaks.values_file.path.clone());
        self.sketch.rebuild();
    }

    /// Builds with these debug views, and with `unsaved` in place of their files' texts.
    pub(crate) fn revise(&mut self, unsaved: Option<Texts>, debug_views: Vec<DebugView>) {
        let Request { source, options, .. } = &mut self.sketch.request;
        let unsaved = unsaved.filter(|unsaved| *unsaved != source.unsaved);
        if unsaved.is_some() || debug_views != options.debug_views {
            options.debug_views = debug_views;
            if let Some(unsaved) = unsaved {
                source.unsaved = unsaved;
            }
            self.sketch.rebuild();
        }
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.sketch.diagnostics.iter().chain(&self.tweaks.problem)
    }

    /// Plays the latest build, if the playback is ready for it. Call this before each frame.
    pub(crate) fn install_builds(&mut self, playback: &mut Playback) -> Result<()> {
        let reloaded = self.sketch.install_offered(playback, &self.tweaks.values_file.live);
        if reloaded.has_started {
            self.tweaks.values_file.assume(&mut playback.player.input.controls.values);
        }
        if !reloaded.has_new_diagnostics {
            return Ok(());
        }
        // Errors in half-typed text are of no interest in a terminal.
        if !reloaded.is_unsaved {
            print_diagnostics(&self.sketch.diagnostics);
        }
        self.drop_written_values(playback)
    }
}
