//! The sketch that is open: its builds, and what the user has chosen for it.

mod builds;
mod choices;
mod tweaks;
mod undo;

use std::path::PathBuf;
use std::sync::Arc;

use shadepad_engine::build::Reloader;
use shadepad_engine::player::{Start, State};
use shadepad_engine::render::Gpu;
use shadepad_sketch::dialect::Request;
use shadepad_sketch::error::{Result, print_diagnostics};
use shadepad_sketch::files::{self, Texts};
use shadepad_sketch::model::DebugView;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::saved::{self, UnsavedValues};
use shaderc_core::Diagnostic;

use self::builds::Builds;
pub(crate) use self::tweaks::Tweaks;
use super::events::{BuildResult, Event, EventSender};
use super::playback::Playback;
use crate::edit::FolderMove;

pub(crate) struct Session {
    pub request: Request,
    pub tweaks: Tweaks,
    /// Of the build that plays. While it is `None`, the playback may still show the sketch that was open before.
    pub plan: Option<Arc<Plan>>,
    /// The latest build failed, so an earlier one is playing.
    pub is_out_of_date: bool,
    /// What `plan` was built from.
    pub texts: Texts,
    /// Values have been written into the source, so the next good build has them as its defaults.
    pub expects_defaults: bool,
    /// From the latest build.
    problems: Vec<Diagnostic>,
    builds: Builds,
    /// Apart from the build's files, so that saving a value builds nothing.
    values_watcher: Reloader<PathBuf>,
    /// While a mesh is being tried, the companions to go back to.
    former_companions: Option<Vec<PathBuf>>,
    /// Until the first build has played.
    start: Option<Start>,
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
            builds: Builds::new(gpu, &request, events)?,
            values_watcher: Reloader::watching(tweaks.values_file.path.clone(), request.polls, changed)?,
            request,
            tweaks,
            plan: None,
            is_out_of_date: false,
            texts: Texts::new(),
            expects_defaults: false,
            problems: Vec::new(),
            former_companions: None,
            start: Some(start),
        })
    }

    /// What was said about the last sketch does not carry over; where things are found does.
    pub(crate) fn open(&mut self, path: PathBuf, unsaved: Texts, recovered: Option<UnsavedValues>) {
        let Request { include_folders, media, loop_budget, polls, .. } = std::mem::take(&mut self.request);
        self.request = Request { path, include_folders, media, loop_budget, polls, unsaved, ..Request::default() };
        self.tweaks = Tweaks::open(&self.request, recovered);
        self.tweaks.values_file.live.inform(&mut self.request);
        (self.plan, self.start, self.former_companions) = (None, Some(Start::default()), None);
        (self.problems, self.is_out_of_date, self.expects_defaults) = Default::default();
        self.builds.clear();
        self.values_watcher.open(self.tweaks.values_file.path.clone());
        self.rebuild();
    }

    /// Goes on with a copy of the sketch, whose values file has all that the user had chosen.
    pub(crate) fn continue_in_copy(&mut self, request: Request, playback: &mut Playback) {
        self.request = request;
        self.tweaks = Tweaks::open(&self.request, None);
        if self.plan.is_some() {
            self.tweaks.values_file.assume(&mut playback.player.state.values);
        }
        self.reload_from_new_paths();
    }

    /// Goes on where the sketch's folder is now. Values and their history stay as they are.
    pub(crate) fn follow_folder(&mut self, folder: &FolderMove, unsaved: Texts) {
        let Request { path, companions, include_folders, media, textures, soundtrack, .. } = &mut self.request;
        *path = folder.sketch.clone();
        let lists = companions.iter_mut().chain(include_folders).chain(media);
        let choices = textures.iter_mut().map(|choice| &mut choice.file);
        for path in lists.chain(choices).chain(soundtrack).chain(&mut self.tweaks.timeline.soundtrack) {
            *path = folder.new_path(path);
        }
        self.request.unsaved = unsaved;
        self.tweaks.values_file.move_to(saved::path_for(&self.request), |path| folder.new_path(path));
        self.reload_from_new_paths();
    }

    fn reload_from_new_paths(&mut self) {
        self.tweaks.values_file.live.inform(&mut self.request);
        self.values_watcher.open(self.tweaks.values_file.path.clone());
        self.rebuild();
    }

    /// Builds with these debug views, and with `unsaved` in place of their files' texts. Builds are tried in `state`.
    pub(crate) fn revise(&mut self, unsaved: Option<Texts>, debug_views: Vec<DebugView>, state: &State) {
        self.builds.try_in(self.plan.as_ref().map(|_| state));
        let unsaved = unsaved.filter(|unsaved| *unsaved != self.request.unsaved);
        if unsaved.is_some() || debug_views != self.request.debug_views {
            self.request.debug_views = debug_views;
            self.request.unsaved = unsaved.unwrap_or(std::mem::take(&mut self.request.unsaved));
            self.rebuild();
        }
    }

    /// Builds on another device from now on.
    pub(crate) fn move_to(&mut self, gpu: Gpu) -> Result<()> {
        self.builds.move_to(gpu, &self.request)
    }

    /// From the loss of the device until the sketch is to run again.
    pub(crate) fn is_held(&self) -> bool {
        self.builds.is_held()
    }

    #[cfg(test)]
    pub(crate) fn has_withheld_a_build(&self) -> bool {
        self.builds.has_withheld()
    }

    pub(crate) fn run_again(&mut self, playback: &mut Playback) -> Result<()> {
        self.builds.release().map_or(Ok(()), |result| self.receive(result, playback))
    }

    /// A build may arrive after another sketch has been opened, or after its device has been lost.
    pub(crate) fn awaits(&self, BuildResult { request, gpu, .. }: &BuildResult) -> bool {
        (&request.path, &request.companions) == (&self.request.path, &self.request.companions) && !gpu.is_lost()
    }

    /// After a change to the request.
    pub(crate) fn rebuild(&self) {
        self.builds.order(&self.request);
    }

    pub(crate) fn name(&self) -> String {
        self.plan.as_ref().map_or_else(|| files::stem(&self.request.path), |plan| plan.name.clone())
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.problems.iter().chain(&self.tweaks.problem)
    }

    /// Takes a build from the reloader, for [`Self::take_up`].
    pub(crate) fn offer(&mut self, result: Box<BuildResult>, playback: &mut Playback) -> Result<()> {
        self.builds.arrive(result).map_or(Ok(()), |earlier| self.receive(earlier, playback))
    }

    /// Before a frame. Plays the latest build, if the playback is ready for it.
    pub(crate) fn take_up(&mut self, playback: &mut Playback) -> Result<()> {
        let ready = self.builds.take_unless(|graph| playback.delays(graph));
        ready.map_or(Ok(()), |result| self.receive(result, playback))
    }

    /// A build that failed leaves the last good one playing.
    fn receive(&mut self, result: Box<BuildResult>, playback: &mut Playback) -> Result<()> {
        if self.builds.suspects(&result.build) {
            (self.problems, self.is_out_of_date) = (result.build.diagnostics.clone(), result.build.graph.is_none());
            self.builds.withhold(result);
            return Ok(());
        }
        let BuildResult { request, build, .. } = *result;
        if build.graph.is_some() {
            self.builds.release();
        }
        self.judge_mesh(&build)?;
        if self.plan.is_none() {
            playback.clear();
        }
        (self.problems, self.is_out_of_date) = (build.diagnostics, build.graph.is_none());
        if let Some(graph) = build.graph {
            self.plan = Some(Arc::clone(&graph.plan));
            playback.install(graph, &build.texts);
            if let Some(start) = self.start.take() {
                let started = start.apply(&self.request, &self.tweaks.values_file.live, &mut playback.player);
                self.problems.extend(started.err().map(Diagnostic::from));
                self.tweaks.values_file.assume(&mut playback.player.state.values);
            }
            self.texts = build.texts;
        }
        // What is half typed is of no interest in a terminal.
        if request.unsaved.is_empty() {
            print_diagnostics(&self.problems);
        }
        self.drop_written_values(playback)
    }
}
