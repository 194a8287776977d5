//! The sketch that is open: the engine that plays it, the editor that holds its text, and its files.
//!
//! Opening, saving, copying and leaving a sketch all go through here, so that no unsaved text or value is ever lost.

mod conversion;
mod renamed_controls;
mod structure;
mod written_values;

use std::path::{Path, PathBuf};
use std::time::Instant;

use egui::Context;
use shadepad_engine::Engine;
use shadepad_engine::build::Build;
use shadepad_engine::mixer::Mixer;
use shadepad_engine::render::Gpu;
use shadepad_sketch::error::{Error, Result, has_errors, print_diagnostics, report_outside_files};
use shadepad_sketch::files::{self, built_in};
use shadepad_sketch::model::{DebugView, Geometry, Mesh};
use shadepad_sketch::project::{self, Edit, EditSource, Project, Uncommitted, UnsavedValues};
use shadepad_sketch::request::{Overrides, Request, SketchSource};
use shadepad_sketch::{defaults, dialect};
use shaderc_core::{Diagnostic, Severity};

pub(crate) use self::conversion::{bake, make_folder};
use self::renamed_controls::RenamedControls;
pub(crate) use self::structure::Structure;
use self::written_values::WrittenValues;
use crate::Launch;
use crate::command::passes;
use crate::edit::{Copied, Document, Drafts, Original, Recovered, SketchFolder, Workspace};
use crate::editor::{self, Editor};
use crate::events::{Event, EventSender};
use crate::settings::Settings;
use crate::widgets::Notice;

pub(crate) struct Session {
    pub engine: Engine,
    pub editor: Editor,
    pub drafts: Drafts,
    pub notice: Notice,
    pub structure: Structure,
    folder: SketchFolder,
    /// The sketch has been opened, copied or moved since [`Self::take_new_path`] was last called.
    has_new_path: bool,
    written_values: Vec<WrittenValues>,
    renamed_controls: RenamedControls,
    /// While a mesh is being tried, the companion files to go back to.
    former_companions: Option<Vec<PathBuf>>,
    /// The open sketch is about to be opened in another form, which goes on from the same moment.
    is_converted: bool,
    /// The error in the values file that the terminal was last shown.
    printed_error: Option<Diagnostic>,
}

impl Session {
    pub(crate) fn new(gpu: Gpu, launch: &Launch, layout: editor::Layout, events: &EventSender) -> Result<Self> {
        let mut request = launch.request.clone();
        let mut editor = Editor::new(layout, Workspace::new(&request));
        let failures = events.clone();
        let mut drafts = Drafts::new(&launch.state_folder, move |error| failures.post(Event::Failed(error)));
        // Without the panels, nobody would learn that the text that plays is a draft's and not the file's.
        let may_recover = launch.shows_ui && !launch.presents;
        let values = if may_recover { recover_draft(&mut drafts, &mut editor, launch.shows_gallery) } else { None };
        // The draft may be of another sketch.
        if files::identity(&request.source.path) != editor.workspace.sketch() {
            request.source.path = editor.workspace.sketch().into();
            request.source.project = editor.workspace.project().map(String::from);
        }
        request.source.unsaved = editor.workspace.unsaved();
        let project = open_project(&request, values);
        let folder = SketchFolder::of(&request);
        let mut engine = Engine::new(gpu, request, project, launch.start.clone(), events.waker())?;
        engine.playback.rewind_bytes = launch.rewind_bytes;
        Ok(Self {
            folder,
            engine,
            editor,
            drafts,
            notice: Notice::default(),
            structure: Structure::default(),
            has_new_path: true,
            written_values: Vec::new(),
            renamed_controls: RenamedControls::default(),
            former_companions: None,
            is_converted: false,
            printed_error: None,
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.engine.sketch.request.source.path
    }

    /// Whether the sketch has just been written as a folder, which is to be opened next.
    pub(crate) fn is_converted(&self) -> bool {
        self.is_converted
    }

    /// The sketch's path, if it is new since the last call.
    pub(crate) fn take_new_path(&mut self) -> Option<&Path> {
        if std::mem::take(&mut self.has_new_path) { Some(self.path()) } else { None }
    }

    /// Opens another sketch, and with `recovers` any draft that it has. Unsaved changes to the current sketch are dropped.
    pub(crate) fn open(&mut self, source: SketchSource, recovers: bool) {
        self.editor.open(Workspace::new(&source.clone().into()));
        let values = if recovers { recover_draft(&mut self.drafts, &mut self.editor, false) } else { None };
        if source.path.starts_with(built_in::templates()) {
            self.editor.open_and_focus();
        }
        self.play_editors_sketch(source, values);
    }

    /// Opens a text as a sketch that has no file.
    pub(crate) fn open_text(&mut self, text: &str) {
        self.editor.open(Workspace::untitled(text, dialect::extension_for(text).unwrap_or("frag")));
        self.editor.open_and_focus();
        self.play_editors_sketch(Request::new(self.editor.workspace.sketch()).source, None);
    }

    fn play_editors_sketch(&mut self, source: SketchSource, recovered: Option<UnsavedValues>) {
        let unsaved = self.editor.workspace.unsaved();
        let request = self.engine.sketch.request.for_another(SketchSource { unsaved, ..source });
        self.folder = SketchFolder::of(&request);
        self.has_new_path = true;
        self.former_companions = None;
        self.written_values.clear();
        if !self.is_converted {
            self.renamed_controls = RenamedControls::default();
        }
        self.structure = Structure::default();
        let project = open_project(&request, recovered);
        self.engine.open_another(request, project);
        let Engine { sketch, playback, .. } = &mut self.engine;
        let is_converted = std::mem::take(&mut self.is_converted);
        if is_converted && let Some(start) = sketch.start_mut() {
            start.is_paused = !playback.transport.is_playing;
            // A simulation would have to run all the way there again.
            if playback.player.plan().is_some_and(|plan| plan.simulation.is_none()) {
                start.time = playback.player.input.clock.time;
            }
        }
    }

    /// Gives a sketch that has been opened again the textures, macros and soundtrack that the command line gave it.
    pub(crate) fn restore_arguments(&mut self, Overrides { textures, defines, soundtrack, .. }: Overrides) {
        if !textures.is_empty() || !defines.is_empty() || soundtrack.is_some() {
            let overrides = &mut self.engine.sketch.request.overrides;
            *overrides = Overrides { textures, defines, soundtrack, ..std::mem::take(overrides) };
            self.engine.sketch.rebuild();
        }
    }

    /// The image or video that the user has given the sketch.
    pub(crate) fn photo(&self) -> Option<&PathBuf> {
        let Request { source, overrides, .. } = &self.engine.sketch.request;
        let chosen = source.companions.iter().chain(overrides.texture_choices().map(|choice| &choice.file));
        chosen.filter(|file| files::is_image(file) || files::is_video(file)).last()
    }

    /// Takes in changes to the values file and finished builds. Call this before each frame.
    pub(crate) fn poll(&mut self, mixer: &mut Mixer) {
        // The watchers report a file as missing only after a while, so a folder that is being swapped is not followed.
        if self.engine.take_values_file_change() {
            self.check_for_folder_move();
            self.engine.project.reload();
        }
        if self.engine.values_file_error() != self.printed_error.as_ref() {
            self.printed_error = self.engine.values_file_error().cloned();
            print_diagnostics(self.printed_error.as_slice());
        }
        while let Some(build) = self.engine.sketch.poll() {
            self.check_for_folder_move();
            let SketchSource { path, project, .. } = &self.engine.sketch.request.source;
            if (&build.request.source.path, &build.request.source.project) != (path, project) {
                continue;
            }
            let had_conflict = self.editor.workspace.first_conflict().is_some();
            self.editor.sync_with_build(&build);
            // Without the editor and its banner, the save would seem to be ignored.
            if !had_conflict
                && !self.editor.layout.open
                && let Some(title) = self.editor.workspace.first_conflict().map(Document::title)
            {
                self.notice.info(format!(
                    "{title} has changed on disk, but its unsaved text is playing. Choose in the editor."
                ));
            }
            match self.end_mesh_trial(&build) {
                Ok(()) => self.engine.sketch.offer(build),
                error => self.notice.report(error),
            }
        }
        self.install_builds(mixer);
    }

    fn install_builds(&mut self, mixer: &mut Mixer) {
        let was_listening = self.engine.sketch.plan.as_ref().is_some_and(|plan| plan.lacks_audio_source());
        let reloaded = mixer.install_builds(&mut self.engine);
        if !reloaded.has_new_diagnostics {
            return;
        }
        let Engine { sketch, playback, .. } = &self.engine;
        // Errors in half-typed text are of no interest in a terminal.
        if !reloaded.is_unsaved && !reloaded.is_repeat {
            print_diagnostics(&sketch.diagnostics);
        }
        let is_listening = sketch.plan.as_ref().is_some_and(|plan| plan.lacks_audio_source());
        if is_listening && !was_listening && playback.player.input.microphone.is_none() {
            self.notice.info(
                "This sketch reacts to audio. Drop an audio file here, or turn on the microphone under Inputs".into(),
            );
        }
        if !sketch.is_out_of_date {
            let outcome = self.follow_source_edits(!reloaded.is_unsaved);
            self.notice.report(outcome);
        }
    }

    /// Keeps the project in step with renames and with values that were written into the source, after a good build.
    fn follow_source_edits(&mut self, is_saved: bool) -> Result<()> {
        self.renamed_controls.follow_build(&mut self.engine, is_saved)?;
        let (workspace, mut has_changed, mut saves) = (&self.editor.workspace, false, false);
        if self.written_values.is_empty() || !workspace.holds(&self.engine.sketch.texts) {
            return Ok(());
        }
        // Several may have been undone since the last build, the latest first, or redone, the earliest first.
        let (applied, others): (Vec<_>, Vec<_>) = self.written_values.iter_mut().partition(|it| it.is_applied());
        for written in applied.into_iter().rev().chain(others) {
            if written.follow_build(&mut self.engine, workspace)? {
                has_changed = true;
                saves |= written.saves(&self.engine.sketch.texts, workspace);
            }
        }
        if saves && !is_saved {
            self.editor.save()?;
        }
        if has_changed {
            self.engine.sync_with_project();
            self.commit();
        }
        Ok(())
    }

    /// Builds again if the editor's text is due or the debug views have changed.
    pub(crate) fn update_request(&mut self, unsaved: Option<files::Texts>, debug_views: Vec<DebugView>) {
        let Request { source, options, .. } = &mut self.engine.sketch.request;
        let unsaved = unsaved.filter(|unsaved| *unsaved != source.unsaved);
        if unsaved.is_some() || debug_views != options.debug_views {
            options.debug_views = debug_views;
            if let Some(unsaved) = unsaved {
                source.unsaved = unsaved;
            }
            self.engine.sketch.rebuild();
        }
    }

    pub(crate) fn use_media_folder(&mut self, folder: PathBuf) -> Result<()> {
        self.engine.sketch.request.source.media = vec![folder.clone()];
        self.engine.sketch.rebuild();
        Settings::remember_media(&folder)?;
        self.notice.info(format!("Stock media are in {}", folder.display()));
        Ok(())
    }

    /// Takes the old and the new names of controls that were renamed in the source.
    pub(crate) fn rename_controls(&mut self, controls: Vec<[String; 2]>) -> Result<()> {
        self.renamed_controls.add(controls, &mut self.engine)
    }

    /// The mesh joins the shader as on the command line, in place of any other. Its build decides whether it stays.
    pub(crate) fn try_mesh(&mut self, mesh: PathBuf) {
        let companions = &mut self.engine.sketch.request.source.companions;
        self.former_companions.get_or_insert_with(|| companions.clone());
        companions.retain(|path| !files::is_mesh(path));
        companions.push(mesh);
        self.engine.sketch.rebuild();
    }

    /// Takes a mesh that is being tried out again if its build has an error or does not draw it.
    fn end_mesh_trial(&mut self, build: &Build) -> Result<()> {
        let Some(companions) = self.former_companions.take() else { return Ok(()) };
        let mut draws = build.graph.iter().flat_map(|graph| &graph.plan.all_passes).filter_map(|pass| pass.desc.draw());
        let cause = match build.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
            Some(error) => &error.message,
            None if draws.any(|draw| matches!(draw.geometry, Geometry::Mesh(Mesh::File(_)))) => return Ok(()),
            None => "this kind of shader takes none",
        };
        let error = Error::new(format!("the mesh is left out: {cause}"));
        print_diagnostics(&[error.clone().into_warning()]);
        self.engine.sketch.request.source.companions = companions;
        self.engine.sketch.rebuild();
        Err(error)
    }

    /// If the sketch's folder has been renamed or moved, goes on there.
    pub(crate) fn check_for_folder_move(&mut self) {
        let Some(folder) = self.folder.find_move() else { return };
        self.editor.apply_folder_move(&folder);
        self.engine.sketch.request.source.unsaved = self.editor.workspace.unsaved();
        self.engine.move_files(folder.sketch.clone(), |path| folder.new_path(path));
        self.has_new_path = true;
        self.notice.info(format!("The sketch has moved to {}", folder.sketch.display()));
    }

    /// Gives the editor the texts of an earlier build.
    pub(crate) fn restore_build(&mut self, texts: &files::Texts) {
        self.engine.playback.history.keep_current();
        if self.editor.restore(texts) && self.editor.has_unsaved_text() {
            self.notice.info("That build's code is back, and is not saved yet".into());
        }
    }

    /// Changes the sketch's passes or files.
    pub(crate) fn restructure(&mut self, action: passes::Action) -> Result<()> {
        self.commit();
        let result = self.structure.execute(action, &mut self.engine, &mut self.editor);
        self.commit();
        result
    }

    /// Commits the project's edits if they are due, and returns whether they were. Do not call this during a drag.
    pub(crate) fn commit_if_due(&mut self, context: &Context) -> bool {
        self.confirm_provisional_values();
        match self.engine.project.uncommitted() {
            _ if self.engine.recorder.is_in_move() => return false,
            Uncommitted::Nothing => return false,
            Uncommitted::UserEdits => {}
            Uncommitted::ControllerEdits { due } => {
                if let Some(delay) = due.checked_duration_since(Instant::now()) {
                    context.request_repaint_after(delay);
                    return false;
                }
            }
        }
        self.commit();
        true
    }

    /// Makes the project's edits so far one undo step, and saves them.
    pub(crate) fn commit(&mut self) {
        self.check_for_folder_move();
        self.confirm_provisional_values();
        let (recorded, mut saved) = (self.engine.flush_recording(), self.engine.project.commit());
        // A template or a new shader is meant to be tried before it has a file. Leaving it asks whether to save.
        if built_in::is_new_sketch(self.path()) {
            saved = Ok(());
        }
        // That the gallery cannot be saved is no failure, so it is not shown as one.
        let is_expected = recorded.is_ok() && self.is_built_in();
        if let Err(error) = recorded.and(saved) {
            print_diagnostics(&[error.clone().into_warning()]);
            if is_expected {
                self.notice.info("To keep your changes to a sketch of the gallery, save a copy".into());
            } else {
                self.notice.report(Err(error));
            }
        }
        self.update_draft();
    }

    /// A value that an edit of the text has replaced leaves the values file only once that text is saved.
    fn confirm_provisional_values(&mut self) {
        if self.engine.project.has_provisional() && !self.editor.has_unsaved_text() {
            self.engine.project.confirm_provisional();
        }
    }

    /// Whether there are changes that are not saved as the user goes: to the text, or to the values of a gallery sketch.
    pub(crate) fn needs_saving(&self) -> bool {
        self.editor.has_unsaved_text() || (self.is_built_in() && self.engine.project.has_unsaved())
    }

    pub(crate) fn has_unsaved_changes(&self) -> bool {
        self.editor.has_unsaved_text() || self.engine.project.has_unsaved()
    }

    pub(crate) fn update_draft(&mut self) {
        self.drafts.keep(&self.editor.workspace, self.engine.project.unsaved());
    }

    /// Whether the sketch has no file of its own, so that only a copy of it can be saved.
    pub(crate) fn is_built_in(&self) -> bool {
        built_in::contains(self.editor.workspace.sketch())
    }

    /// Writes a copy, and plays on from there.
    pub(crate) fn save_copy(&mut self, path: &Path) -> Result<Copied> {
        self.commit();
        let Engine { sketch, project, .. } = &self.engine;
        let original = Original {
            request: &sketch.request,
            saved: project.data(),
            values_file: project.path(),
            plan: sketch.plan.as_deref(),
        };
        let copied = self.editor.save_copy(&original, path)?;
        // A build that plays in spite of errors lacks media, and so will the copy's.
        let lacks_media = !sketch.is_out_of_date && has_errors(&sketch.diagnostics);
        self.engine.continue_in_copy(copied.request.clone());
        self.folder = SketchFolder::of(&copied.request);
        self.has_new_path = true;

        let path = copied.request.source.path.display();
        if copied.has_errors || lacks_media {
            self.notice.report(Err(Error::new(format!("The copy at {path} has errors"))));
        } else {
            self.notice.info(format!("Saved {path}"));
        }
        report_outside_files(&copied.from_outside);
        Ok(copied)
    }

    /// Makes the controls' values the defaults in the source. The text is saved at once, unless there is other unsaved
    /// text that would be saved with it.
    pub(crate) fn write_values_into_source(&mut self) -> Result<()> {
        self.editor.workspace.read_all();
        let Engine { sketch, project, .. } = &self.engine;
        let Some(plan) = &sketch.plan else { return Ok(()) };
        let mut unplaced = Vec::new();
        let write = |sources: &mut _| unplaced = defaults::write(plan, &project.data().unkeyed_values(plan), sources);
        let texts = self.editor.workspace.rewritten(&sketch.texts, write);
        let texts = texts.ok_or_else(|| Error::new("the text has changed since the last build; compile it first"))?;
        let saves = !self.editor.has_unsaved_text() && !self.is_built_in();
        if self.editor.restore(&texts) {
            self.engine.forget_displaced_values();
            self.written_values.push(WrittenValues::new(&self.engine, &self.editor.workspace, saves));
            self.engine.apply_from(Edit::KeepDefaultsInPresets, EditSource::Text)?;
            self.commit();
            if saves {
                self.editor.save()?;
            }
            let remark = if saves { "" } else { ", which is not saved yet" };
            self.notice.info(format!("The values are in the source{remark}"));
        }
        match unplaced.as_slice() {
            [] => Ok(()),
            names => Err(Error::new(format!("the source has no place for the value of {}", names.join(", ")))),
        }
    }
}

/// Gives the editor the draft of its sketch, or with `takes_any` the newest of any sketch. Returns the draft's values.
fn recover_draft(drafts: &mut Drafts, editor: &mut Editor, takes_any: bool) -> Option<UnsavedValues> {
    let Recovered { workspace, values } = drafts.recover(if takes_any { None } else { Some(&editor.workspace) })?;
    editor.recover(workspace);
    values
}

fn open_project(request: &Request, recovered: Option<UnsavedValues>) -> Project {
    let mut project = Project::open(project::values_path(request));
    if let Some(recovered) = recovered
        && let Err(error) = project.recover(recovered)
    {
        print_diagnostics(&[error.into_warning()]);
    }
    project
}
