//! A sketch, its project and its playback together. shadepad's window and programs that embed a sketch both use this.

mod displaced_values;
mod file_arguments;
mod overlay;
mod shown_look;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use glam::Vec2;
use shadepad_sketch::controls::{Controls, Recorder};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::Camera;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::{self, Edit, EditSource, Preset, Project};
use shadepad_sketch::request::{Request, SketchSource};
use shadepad_sketch::timeline::{Take, Tempo, Tracks};
use shadepad_sketch::values::{self, Assignment};
use shaderc_core::Diagnostic;

use self::displaced_values::DisplacedValues;
use self::file_arguments::{ArgumentHistory, FileArguments};
use self::overlay::Overlay;
pub use self::shown_look::ShownLook;
use crate::build::FileWatcher;
use crate::hot_reload::{OpenSketch, Reloaded};
use crate::playback::Playback;
use crate::player::{FrameInput, Start, modulation_curves};
use crate::render::{DisplayOptions, Gpu, Placement, Viewer, begin_on_black};

/// Plays a sketch in real time, and reloads it whenever one of its files or its values file changes.
///
/// Builds run on other threads. A build that fails leaves the last good one playing, and time, the controls' values and
/// the contents of buffers survive every reload.
///
/// [`Self::open`], [`Self::set`], [`Self::render`] and [`Self::diagnostics`] are all that most programs need. Nothing
/// is written to disk before [`Project::commit`] is called.
pub struct Engine {
    /// The sketch's request and its latest builds.
    pub sketch: OpenSketch,
    /// The transport, and the input of the next frame, such as the pointer and the keyboard.
    pub playback: Playback,
    /// The user's values, presets, timeline and wiring. The next frame shows whatever changes here.
    pub project: Project,
    pub recorder: Recorder,
    overlay: Overlay,
    argument_history: ArgumentHistory,
    beats_set: BeatsSet,
    displaced_values: DisplacedValues,
    /// What the controls and the build request were last derived from.
    synced: Option<Synced>,
    /// The values file has a watcher of its own, so that saving a value starts no build.
    values_watcher: FileWatcher,
    has_values_file_changed: Arc<AtomicBool>,
    /// Draws the sketch into the caller's textures, which have this format.
    viewer: Option<(wgpu::TextureFormat, Viewer)>,
    opened_at: Instant,
}

/// By control, the beat at which it was last set.
type BeatsSet = HashMap<String, f64>;

struct Synced {
    revision: u64,
    overlay: Overlay,
    /// The curves of cues depend on the controls that the build has.
    plan: Option<Arc<Plan>>,
}

impl Engine {
    /// Starts to build the shader, sketch folder or Shadertoy JSON at `path`, with the values that are saved beside it.
    ///
    /// # Errors
    /// If a thread cannot be started. Errors in the sketch and in its values file are [`Self::diagnostics`].
    pub fn open(gpu: Gpu, path: impl Into<PathBuf>) -> Result<Self> {
        let request = Request::new(path);
        let project = Project::open(project::values_path(&request));
        Self::new(gpu, request, project, Start::default(), || {})
    }

    /// Like [`Self::open`], with all options. `wake` is called on another thread when there is something new to draw.
    pub fn new(
        gpu: Gpu,
        request: Request,
        project: Project,
        start: Start,
        wake: impl Fn() + Clone + Send + Sync + 'static,
    ) -> Result<Self> {
        let request = start.first_request(request, project.data());
        let has_values_file_changed = Arc::new(AtomicBool::new(false));
        let (flag, wake_for_values) = (Arc::clone(&has_values_file_changed), wake.clone());
        let on_change = move || {
            flag.store(true, Ordering::Relaxed);
            wake_for_values();
        };
        Ok(Self {
            values_watcher: FileWatcher::new(project.path().into(), request.options.polls, on_change)?,
            has_values_file_changed,
            sketch: OpenSketch::new(gpu.clone(), request, start, wake)?,
            playback: Playback::new(gpu),
            project,
            recorder: Recorder::default(),
            overlay: Overlay::default(),
            argument_history: ArgumentHistory::default(),
            beats_set: BeatsSet::new(),
            displaced_values: DisplacedValues::default(),
            synced: None,
            viewer: None,
            opened_at: Instant::now(),
        })
    }

    /// Sets a control, by the name that `--set` takes. Matrices go column by column.
    ///
    /// # Errors
    /// If the sketch has no such control, or the numbers do not fit its type. Before the first build that is not yet
    /// known, so the error is then one of the [`Self::diagnostics`].
    pub fn set(&mut self, name: &str, numbers: &[f64]) -> Result<()> {
        let assignment = Assignment { name: name.into(), values: numbers.into() };
        if let Some(start) = self.sketch.start_mut() {
            start.assignments.retain(|earlier| earlier.name != name);
            start.assignments.push(assignment);
            return Ok(());
        }
        self.apply(Edit::SetValue(assignment))
    }

    /// Installs any new build, draws the sketch at the size of `target`, and submits the latest complete frame to it,
    /// with its top row first. A slow frame is spread over several calls.
    ///
    /// Says whether there was such a frame. If not, `target` is left as it is.
    ///
    /// # Errors
    /// Unless `target` is a render attachment of a format that is not sRGB. Shaders give colours as they are to be
    /// shown, which such a format would encode a second time.
    pub fn render(&mut self, target: &wgpu::Texture) -> Result<bool> {
        let format = target.format();
        if format.is_srgb() || !target.usage().contains(wgpu::TextureUsages::RENDER_ATTACHMENT) {
            return Err(Error::new("the target must be a render attachment of a format that is not sRGB"));
        }
        if self.take_values_file_change() {
            self.project.reload();
        }
        while let Some(build) = self.sketch.poll() {
            self.sketch.offer(build);
        }
        self.install_builds();
        self.playback.player.input.screen = [target.width(), target.height()];
        self.playback.loop_over_length();
        self.playback.tick(self.opened_at.elapsed().as_secs_f64(), true);
        self.playback.update(None);
        self.playback.errors.take_new();

        let player = &self.playback.player;
        let (Ok(screen), 1..) = (player.screen(), player.renderer.frames_drawn()) else {
            return Ok(false);
        };
        self.viewer.take_if(|(own, _)| *own != format);
        let (_, viewer) = self.viewer.get_or_insert_with(|| (format, Viewer::new(&player.gpu, format)));
        let size = Vec2::new(target.width() as f32, target.height() as f32);
        let placement = Placement { texture: screen, layer: 0, origin: Vec2::ZERO, size };
        let view = target.create_view(&wgpu::TextureViewDescriptor::default());
        let mut encoder = player.gpu.encoder();
        viewer.draw(&player.gpu, placement, &DisplayOptions::default(), &mut begin_on_black(&mut encoder, &view, None));
        encoder.submit();
        Ok(true)
    }

    /// The errors and warnings of the latest build, any error in the values file, and the errors of playing.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.sketch.diagnostics.iter().chain(self.values_file_error()).chain(self.playback.errors.current())
    }

    /// Why the values file, or the take in it, cannot be read.
    pub fn values_file_error(&self) -> Option<&Diagnostic> {
        self.project.read_error().or(self.project.data().take_error.as_ref())
    }

    /// The controls as the next frame gets them.
    pub fn controls(&self) -> &Controls {
        &self.playback.player.input.controls
    }

    pub fn shown_look(&self) -> ShownLook<'_> {
        let Self { sketch, project, playback, overlay, beats_set, .. } = self;
        ShownLook { plan: sketch.plan.as_deref(), data: project.data(), playback, overlay, beats_set }
    }

    /// Makes an edit of the user's. Setting a keyframed control also overrides its keyframes, setting a trigger only
    /// fires it, and choosing a file replaces one that the command line gave.
    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        self.apply_from(edit, EditSource::User)
    }

    /// Like [`Self::apply`], for an edit that may come from a controller.
    pub fn apply_from(&mut self, edit: Edit, source: EditSource) -> Result<()> {
        if let Some(keyframes) = self.keyframes_for_cues(&edit) {
            self.apply_from(keyframes, source)?;
        }
        let Some(edit) = self.prepare(edit)? else { return Ok(()) };
        self.overlay.prepare_for(&edit, self.project.data());
        let keyed_values = match &edit {
            Edit::Keyframes { remove, .. } => self.shown_look().keyed_values(|track| remove.of_track(track).is_some()),
            Edit::DeleteTrack(name) => self.shown_look().keyed_values(|track| track == name),
            _ => Vec::new(),
        };
        let arguments = FileArguments::remove_replaced(&mut self.sketch.request.overrides, &edit);
        let step_before = self.project.last_step();
        let result =
            self.project.apply_from(edit, source).and_then(|()| self.keep_unkeyed_values(keyed_values, source));
        if let Some(arguments) = arguments {
            if self.project.last_step() != step_before {
                self.argument_history.record(self.project.last_step(), arguments);
            }
            self.rebuild();
        }
        self.sync_with_project();
        result
    }

    /// Begins or ends the overrides that `edit` calls for, and returns the edit that the project is to make for it, given
    /// what is shown. There is none for firing a trigger.
    fn prepare(&mut self, edit: Edit) -> Result<Option<Edit>> {
        let Some(plan) = self.sketch.plan.clone() else { return Ok(Some(edit)) };
        let beat_within_cues = self.shown_look().beat_within_cues();
        let FrameInput { controls, clock, .. } = &mut self.playback.player.input;
        match &edit {
            Edit::SetValue(assignment) => {
                let Some(whole_value) = controls.prepare_set(&plan, assignment)? else { return Ok(None) };
                let (control, _) = values::find(&plan, &assignment.name)?;
                self.beats_set.insert(control.name.clone(), controls.timeline.tempo.beat(clock.time));
                return Ok(Some(whole_value));
            }
            Edit::Modulate(name, modulator) if let Some(beat) = beat_within_cues => {
                return Ok(Some(Edit::ModulateCued(name.clone(), *modulator, beat)));
            }
            Edit::SavePreset(name) => return Ok(self.prepare_to_save(name, &plan)),
            Edit::ResetAllValues => controls.overridden.clear(),
            Edit::ResetCamera => controls.overridden.retain(|name| !Camera::CONTROLS.contains(&name.as_str())),
            _ => {}
        }
        Ok(Some(edit))
    }

    /// What has been set while the cues show this preset goes into it, and so is no longer an override.
    fn prepare_to_save(&mut self, name: &str, plan: &Plan) -> Option<Edit> {
        let look = self.shown_look().look_to_save(name)?;
        if self.shown_look().is_cued_by(name) {
            for control in plan.settings().filter(|control| !self.project.data().timeline.has_keyframes(control)) {
                self.playback.player.input.controls.overridden.remove(&control.name);
            }
        }
        Some(Edit::SaveLook(name.into(), look))
    }

    /// A control that has lost its keyframes stays as it was shown, and not as it was last set, unless cues take over.
    fn keep_unkeyed_values(&mut self, before: Vec<Assignment>, source: EditSource) -> Result<()> {
        for assignment in before {
            let (control, timeline) =
                (self.sketch.plan.as_ref().and_then(|it| it.control(&assignment.name)), &self.project.data().timeline);
            if control.is_some_and(|control| !timeline.has_keyframes(control)) && !timeline.has_cues() {
                self.project.apply_from(Edit::SetValue(assignment), source)?;
            }
        }
        Ok(())
    }

    /// The keyframes that a recording needs before `edit`, if that mixes cues with moves of controls.
    fn keyframes_for_cues(&mut self, edit: &Edit) -> Option<Edit> {
        let (true, Some(plan)) = (self.recorder.is_armed, &self.sketch.plan) else { return None };
        let (data, input) = (self.project.data(), &mut self.playback.player.input);
        match edit {
            Edit::AddCue(cue) => self.recorder.key_cue(cue, plan, &mut input.controls, data),
            Edit::SetValue(assignment) if self.playback.transport.is_running() && !self.overlay.overrides_cues => {
                let (control, _) = values::find(plan, &assignment.name).ok()?;
                Recorder::key_earlier_cues(control, plan, data, input.controls.timeline.tempo.beat(input.clock.time))
            }
            _ => None,
        }
    }

    /// Undoes one step. Overrides end, as they would be left with values that nobody has chosen for them.
    pub fn undo(&mut self) {
        let step = self.project.last_step();
        self.project.undo();
        self.swap_arguments(step);
        self.release_override(None);
        self.sync_with_project();
    }

    pub fn redo(&mut self) {
        if self.project.can_redo() {
            self.project.redo();
            self.swap_arguments(self.project.last_step());
        }
        self.release_override(None);
        self.sync_with_project();
    }

    fn swap_arguments(&mut self, step: u64) {
        if self.argument_history.swap(step, &mut self.sketch.request.overrides) {
            self.rebuild();
        }
    }

    /// Lets an overridden control follow its keyframes again. `None` releases all controls, and the cues.
    pub fn release_override(&mut self, control: Option<&str>) {
        let overridden = &mut self.playback.player.input.controls.overridden;
        match control {
            Some(name) => _ = overridden.remove(name),
            None => {
                overridden.clear();
                self.overlay.overrides_cues = false;
            }
        }
    }

    /// Replaces the modulator that has this name with keyframes for its `control`.
    pub fn turn_modulation_into_keyframes(&mut self, control: &str, name: &str) -> Result<()> {
        let control = self.sketch.plan.as_ref().and_then(|plan| plan.control(control));
        let Some((control, modulator)) = control.zip(self.shown_look().modulation().get(name).copied()) else {
            return Ok(());
        };
        let tracks = modulation_curves::sample(&mut self.playback.player, control, (name, modulator))?;
        self.playback.player.input.controls.overridden.remove(&control.name);
        self.apply(Edit::ReplaceModulator(name.into(), tracks))
    }

    pub fn live_tempo(&self) -> Option<Tempo> {
        self.overlay.live_tempo
    }

    /// Plays at another tempo than the project's, without saving it.
    pub fn set_live_tempo(&mut self, tempo: Option<Tempo>) {
        self.overlay.live_tempo = tempo;
        self.sync_with_project();
    }

    pub fn external_tracks(&self) -> &Tracks {
        &self.overlay.external_tracks
    }

    /// Plays tracks from another program, such as GNU Rocket, in place of the project's tracks of the same names.
    pub fn set_external_tracks(&mut self, tracks: &Tracks, tempo: Option<Tempo>) {
        if (tracks, tempo) != (&self.overlay.external_tracks, self.overlay.external_tempo) {
            (self.overlay.external_tracks, self.overlay.external_tempo) = (tracks.clone(), tempo);
            self.sync_with_project();
        }
    }

    /// Call this before each frame. While the recorder is armed and time runs, moves of controls become keyframes, and
    /// the pointer and the keyboard go into the take.
    pub fn record(&mut self, is_dragging: bool) -> Result<()> {
        let (result, is_recording) = match &self.sketch.plan {
            Some(plan) if self.recorder.is_armed && self.playback.transport.is_running() => {
                let (input, timeline) = (&mut self.playback.player.input, &self.project.data().timeline);
                let edit = self.recorder.record(plan, &mut input.controls, input.clock.time, timeline, is_dragging);
                (edit.map_or(Ok(()), |edit| self.apply(edit)), true)
            }
            _ => (self.flush_recording(), false),
        };
        self.playback.set_recording(is_recording);
        // A move that has been recorded must not be kept a second time.
        let recorded = self.recorder.take_recorded();
        if !recorded.is_empty() {
            self.playback.forget_logged_moves(|control| recorded.contains(control));
        }
        result
    }

    /// Puts all that has been recorded so far into the project.
    pub fn flush_recording(&mut self) -> Result<()> {
        if let Some(edit) = self.recorder.stop(&mut self.playback.player.input.controls, &self.project.data().timeline)
        {
            self.apply(edit)?;
        }
        let (timeline, player) = (&self.project.data().timeline, &self.playback.player);
        if !self.recorder.is_armed
            && let Some(edit) = self.recorder.close(timeline, player.input.clock.time, player.length().given())
        {
            self.apply(edit)?;
        }
        if self.playback.is_recording() && self.playback.logged_input().has_gestures() {
            self.apply(Edit::SetTake(self.take_with_logged_gestures(), Tracks::new()))?;
        }
        Ok(())
    }

    /// Whether [`Self::keep_logged_input`] has anything to keep.
    pub fn has_logged_input(&self) -> bool {
        self.playback.logged_input().has_gestures() || self.playback.logged_input().has_moves()
    }

    /// Makes what the user has just done a part of the project, as if it had been recorded: the gestures go into the
    /// take, and the moves of controls become keyframes.
    pub fn keep_logged_input(&mut self) -> Result<()> {
        self.apply(Edit::SetTake(self.take_with_logged_gestures(), self.playback.logged_input().tracks()))?;
        self.release_override(None);
        self.playback.forget_logged_moves(|_| true);
        Ok(())
    }

    /// The project's take, with what the user has done since on top.
    pub fn take_with_logged_gestures(&self) -> Take {
        let take = &self.project.data().timeline.take;
        if self.playback.logged_input().has_gestures() {
            self.playback.logged_input().laid_over(take)
        } else {
            take.clone()
        }
    }

    /// Call this when the values are written into the source, which is to leave them as they are.
    pub fn forget_displaced_values(&mut self) {
        self.displaced_values = DisplacedValues::default();
    }

    /// Whether the values file has changed on disk since the last call, so that the project should be reloaded.
    pub fn take_values_file_change(&self) -> bool {
        self.has_values_file_changed.swap(false, Ordering::Relaxed)
    }

    /// Plays the builds that have been offered to [`Self::sketch`], if the playback is ready for them.
    pub fn install_builds(&mut self) -> Reloaded {
        self.install_builds_keeping(false)
    }

    /// With `keeps_outgoing`, the result has a playback in which the replaced build goes on.
    pub(crate) fn install_builds_keeping(&mut self, keeps_outgoing: bool) -> Reloaded {
        let reloaded = self.sketch.install_offered(&mut self.playback, self.project.data(), keeps_outgoing);
        if let Some(plan) = &self.sketch.plan {
            self.project.set_plan(Arc::clone(plan));
        }
        if reloaded.has_started {
            self.project.set_start_values(self.controls().values.clone(), self.controls().timeline.modulation.clone());
        }
        for old in &reloaded.edited_constants {
            if let Some(new) = self.sketch.plan.as_ref().and_then(|plan| plan.control(&old.name)) {
                let (edit, source) =
                    self.displaced_values.edit_for_new_default([old, new], &self.project.data().values);
                _ = self.project.apply_provisionally(edit, source);
            }
        }
        self.sync_with_project();
        reloaded
    }

    /// Gives the project's values and timeline to the next frame, and starts a build if its constants, textures, wiring
    /// or soundtrack have changed. A paused frame is redrawn because its input then differs.
    pub fn sync_with_project(&mut self) {
        let (revision, plan) = (self.project.revision(), &self.sketch.plan);
        let is_current = |synced: &Synced| {
            let has_same_plan = synced.plan.as_ref().map(Arc::as_ptr) == plan.as_ref().map(Arc::as_ptr);
            synced.revision == revision && has_same_plan && synced.overlay == self.overlay
        };
        if !self.synced.as_ref().is_some_and(is_current) {
            self.synced = Some(Synced { revision, overlay: self.overlay.clone(), plan: plan.clone() });
            self.copy_from_project();
        }
        let OpenSketch { plan, request, .. } = &mut self.sketch;
        let controls = &self.playback.player.input.controls;
        if plan.as_ref().is_some_and(|plan| controls.update_constants(plan, &mut request.overrides.constants)) {
            self.sketch.rebuild();
        }
    }

    fn copy_from_project(&mut self) {
        let data = self.project.data();
        if data.apply_to_request(&mut self.sketch.request) {
            self.sketch.rebuild();
        }
        // Until the first build, the playback may still show the sketch that was open before.
        let Some(plan) = &self.sketch.plan else { return };
        let timeline = self.overlay.timeline(data, plan);
        let controls = &mut self.playback.player.input.controls;
        controls.values.clone_from(&data.values);
        controls.set_timeline(plan, timeline, !self.recorder.is_in_move());
    }

    /// Opens another sketch. The last one stays on the screen until the new one has been built.
    pub fn open_another(&mut self, request: Request, project: Project) {
        self.sketch.open(Start::default().first_request(request, project.data()));
        self.recorder = Recorder::default();
        self.overlay = Overlay::default();
        self.displaced_values = DisplacedValues::default();
        self.replace_project(project);
    }

    /// Builds a sketch in the background, so that it plays at once if it is opened next.
    pub fn build_ahead(&mut self, source: SketchSource) -> Result<()> {
        let request = self.sketch.request.for_another(source);
        let project = Project::open(project::values_path(&request));
        self.sketch.build_ahead(&self.playback.player.gpu, Start::default().first_request(request, project.data()))
    }

    /// Plays on from a copy of the sketch, whose values file has all that the project holds.
    pub fn continue_in_copy(&mut self, request: Request) {
        let mut project = Project::open(project::values_path(&request));
        if let Some(plan) = &self.sketch.plan {
            project.set_plan(Arc::clone(plan));
            let Preset { values, modulation, .. } = self.project.data().current();
            project.set_start_values(values, modulation);
        }
        self.sketch.request = request;
        self.replace_project(project);
        self.rebuild();
    }

    /// Plays on after the sketch's folder has moved. The sketch is now at `sketch`, and `new_path` says where every
    /// other file is. Values and their history stay as they are.
    pub fn move_files(&mut self, sketch: PathBuf, new_path: impl Fn(&Path) -> PathBuf) {
        let Request { source, overrides, .. } = &mut self.sketch.request;
        source.path = sketch;
        let lists = source.companions.iter_mut().chain(&mut source.include_folders).chain(&mut source.media);
        let textures = overrides.textures.iter_mut().map(|choice| &mut choice.file);
        for path in lists.chain(textures).chain(&mut overrides.soundtrack).chain(self.argument_history.paths_mut()) {
            *path = new_path(path);
        }
        self.project.move_to(project::values_path(&self.sketch.request), new_path);
        self.values_watcher.open(self.project.path().into());
        self.rebuild();
    }

    fn replace_project(&mut self, project: Project) {
        self.values_watcher.open(project.path().into());
        self.project = project;
        self.argument_history = ArgumentHistory::default();
        self.beats_set.clear();
        self.synced = None;
    }

    fn rebuild(&mut self) {
        self.project.data().apply_to_request(&mut self.sketch.request);
        self.sketch.rebuild();
    }
}
