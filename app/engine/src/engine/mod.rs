//! A sketch, its project and its playback together. shadepad's window and programs that embed a sketch both use this.

mod overlay;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use glam::Vec2;
use shadepad_sketch::controls::{Controls, Recorder};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::Camera;
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::project::{self, Edit, EditSource, Look, Preset, Project};
use shadepad_sketch::request::{Request, SketchSource, TextureChoice};
use shadepad_sketch::timeline::{Modulation, Take, Tempo, Tracks};
use shadepad_sketch::values::{self, Assignment};
use shaderc_core::Diagnostic;

use self::overlay::Overlay;
use crate::build::FileWatcher;
use crate::hot_reload::{OpenSketch, Reloaded};
use crate::playback::Playback;
use crate::player::{Start, modulation_curves};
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
    /// By the number of an undo step that has replaced one of them, the arguments on the other side of that step.
    other_arguments: HashMap<u64, FileArguments>,
    /// By control, the beat at which it was last set.
    set_at_beat: HashMap<String, f64>,
    /// By constant, its default and its value before that default was edited in the source.
    displaced_values: HashMap<String, [Vec<f64>; 2]>,
    /// What the controls and the build request were last derived from.
    synced: Option<Synced>,
    /// The values file has a watcher of its own, so that saving a value starts no build.
    values_watcher: FileWatcher,
    has_values_file_changed: Arc<AtomicBool>,
    /// Draws the sketch into the caller's textures, which have this format.
    viewer: Option<(wgpu::TextureFormat, Viewer)>,
    opened_at: Instant,
}

/// The textures and the soundtrack that the command line gives, and that take precedence over the project's.
type FileArguments = (Vec<TextureChoice>, Option<PathBuf>);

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
            other_arguments: HashMap::new(),
            set_at_beat: HashMap::new(),
            displaced_values: HashMap::new(),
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

    /// Makes an edit of the user's. Setting a keyframed control also overrides its keyframes, setting a trigger only
    /// fires it, and choosing a file replaces one that the command line gave.
    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        self.apply_from(edit, EditSource::User)
    }

    /// Like [`Self::apply`], for an edit that may come from a controller.
    pub fn apply_from(&mut self, mut edit: Edit, source: EditSource) -> Result<()> {
        if let Some(keyframes) = self.keyframes_for_cues(&edit) {
            self.apply_from(keyframes, source)?;
        }
        if let Edit::SavePreset(name) = &edit
            && let Some(look) = self.prepare_to_save_look(name)
        {
            edit = Edit::SaveLook(name.clone(), look);
        }
        if let (Edit::Modulate(name, modulator), Some(beat)) = (&edit, self.beat_within_cues()) {
            edit = Edit::ModulateCued(name.clone(), *modulator, beat);
        }
        self.overlay.prepare_for(&edit, self.project.data());
        let keyed_values = self.keyed_values_before(&edit);
        let (time, controls) = (self.playback.player.input.clock.time, &mut self.playback.player.input.controls);
        let overrides = &mut self.sketch.request.overrides;
        let arguments = (overrides.textures.clone(), overrides.soundtrack.clone());
        match &edit {
            Edit::SetValue(assignment) if let Some(plan) = &self.sketch.plan => {
                let Some(whole_value) = controls.prepare_set(plan, assignment)? else { return Ok(()) };
                let (control, _) = values::find(plan, &assignment.name)?;
                self.set_at_beat.insert(control.name.clone(), controls.timeline.tempo.beat(time));
                edit = whole_value;
            }
            Edit::ResetAllValues => controls.overridden.clear(),
            Edit::ResetCamera => controls.overridden.retain(|name| !Camera::CONTROLS.contains(&name.as_str())),
            Edit::SetSoundtrack(_) => overrides.soundtrack = None,
            Edit::Wire(_, wiring) if !wiring.has_source() => {}
            Edit::SetTexture(sampler, _) | Edit::Wire(sampler, _) => {
                overrides.textures.retain(|choice| !sampler.is_chosen_by(choice));
            }
            _ => {}
        }
        let replaces_argument = (&overrides.textures, &overrides.soundtrack) != (&arguments.0, &arguments.1);
        let step_before = self.project.last_step();
        let result =
            self.project.apply_from(edit, source).and_then(|()| self.keep_unkeyed_values(keyed_values, source));
        if replaces_argument {
            if self.project.last_step() != step_before {
                self.other_arguments.insert(self.project.last_step(), arguments);
            }
            self.rebuild();
        }
        self.sync_with_project();
        result
    }

    /// The playhead's beat, if recorded cues are playing.
    fn beat_within_cues(&self) -> Option<f64> {
        let are_playing = self.project.data().timeline.has_cues() && !self.overlay.overrides_cues;
        are_playing.then(|| self.controls().timeline.tempo.beat(self.playback.player.input.clock.time))
    }

    /// The modulators of the look that is shown.
    pub fn shown_modulation(&self) -> &Modulation {
        let data = self.project.data();
        let cued = self.beat_within_cues().and_then(|beat| data.look_cued_at(beat));
        cued.map_or(&data.timeline.modulation, |look| &look.modulation)
    }

    /// The look that is shown, which keyframes and cues make another than that of the saved values. If the preset of this
    /// name is the one which is cued, what has been set within it is no longer an override or an adjustment.
    fn prepare_to_save_look(&mut self, name: &str) -> Option<Look> {
        let (plan, data, beat) = (self.sketch.plan.as_ref()?, self.project.data(), self.beat_within_cues());
        let controls = &mut self.playback.player.input.controls;
        let is_cued_at =
            |beat| data.look_cued_at(beat).zip(data.presets.get(name)).is_some_and(|(a, b)| a.looks_like(b, plan));
        let mut look = Look { values: data.values.clone(), beat, own_controls: Vec::new() };
        for control in plan.settings() {
            if controls.follows_keyframes(control) {
                look.values.set(control, controls.value(control).into());
            }
            if beat.is_some_and(is_cued_at) && !data.timeline.has_keyframes(control) {
                controls.overridden.remove(&control.name);
                if self.set_at_beat.get(&control.name).is_some_and(|&then| is_cued_at(then)) {
                    look.own_controls.push(control.name.clone());
                }
            }
        }
        Some(look)
    }

    /// If `edit` may remove a control's last keyframe: each keyframed control, with the value that it shows.
    fn keyed_values_before(&self, edit: &Edit) -> Vec<Assignment> {
        let (Some(plan), Edit::Keyframes { .. } | Edit::DeleteTrack(_)) = (&self.sketch.plan, edit) else {
            return Vec::new();
        };
        let keyed = plan.settings().filter(|control| self.project.data().timeline.has_keyframes(control));
        keyed
            .map(|control| Assignment { name: control.name.clone(), values: self.controls().value(control).into() })
            .collect()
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
        if let Some((textures, soundtrack)) = self.other_arguments.get_mut(&step) {
            std::mem::swap(textures, &mut self.sketch.request.overrides.textures);
            std::mem::swap(soundtrack, &mut self.sketch.request.overrides.soundtrack);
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

    /// The controls that the user has set in spite of their keyframes, each with the beat at which that was. Those that belong
    /// to a painting are left out.
    pub fn overridden_keyframes(&self) -> impl Iterator<Item = (&Control, f64)> {
        let is_keyed = |control: &Control| self.project.data().timeline.has_keyframes(control);
        self.overridden_by_user().filter(move |(it, _)| is_keyed(it) && !self.playback.is_painted_with(&it.name))
    }

    /// Whether the user has set a look that no preset has, and that the cues will hide when they next play.
    pub fn has_look_beside_cues(&self) -> bool {
        let data = self.project.data();
        if self.overrides_cues() {
            return !data.presets.values().chain(&data.opening).any(|preset| self.shows_preset(preset));
        }
        data.timeline.has_cues() && self.overridden_by_user().any(|(control, _)| !data.timeline.has_keyframes(control))
    }

    fn overridden_by_user(&self) -> impl Iterator<Item = (&Control, f64)> {
        let with_beat = |name: &String| Some((self.sketch.plan.as_ref()?.control(name)?, *self.set_at_beat.get(name)?));
        self.controls().overridden.iter().filter_map(with_beat)
    }

    /// The controls as [`Self::release_override`] would leave them all.
    pub fn released_controls(&self) -> Controls {
        let mut controls = self.controls().clone();
        controls.overridden.clear();
        if let Some(plan) = &self.sketch.plan {
            let overlay = Overlay { overrides_cues: false, ..self.overlay.clone() };
            controls.set_timeline(plan, overlay.timeline(self.project.data(), plan), false);
        }
        controls
    }

    /// Whether a preset is the look that is shown: by the cues while those play, and otherwise by the saved values.
    pub fn shows_preset(&self, preset: &Preset) -> bool {
        let (Some(plan), data) = (&self.sketch.plan, self.project.data()) else { return false };
        if self.beat_within_cues().is_none() {
            return data.is_at(preset, plan);
        }
        let values = data.adjusted(preset.values.clone(), plan);
        let mut cued = plan.settings().filter(|control| !control.is_camera && !data.timeline.has_keyframes(control));
        cued.all(|control| control.is_same(values.get(control), self.controls().value(control)))
    }

    /// The name of the preset that is shown, unless cues show one after another.
    pub fn steady_preset(&self) -> Option<&String> {
        let data = self.project.data();
        if data.timeline.has_cues() {
            return None;
        }
        data.presets.iter().find(|(_, preset)| self.shows_preset(preset)).map(|(name, _)| name)
    }

    /// Whether recorded cues are not playing, because a preset has been applied by hand.
    pub fn overrides_cues(&self) -> bool {
        self.overlay.overrides_cues && self.project.data().timeline.has_cues()
    }

    /// Replaces the modulator that has this name with keyframes for its `control`.
    pub fn turn_modulation_into_keyframes(&mut self, control: &str, name: &str) -> Result<()> {
        let control = self.sketch.plan.as_ref().and_then(|plan| plan.control(control));
        let Some((control, &modulator)) = control.zip(self.shown_modulation().get(name)) else {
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
            self.follow_edited_constant(old);
        }
        self.sync_with_project();
        reloaded
    }

    /// A value that was set earlier would hide an edit of the source, so it is put aside until that edit is undone.
    fn follow_edited_constant(&mut self, old: &Control) {
        let Some(new) = self.sketch.plan.as_ref().and_then(|plan| plan.control(&old.name)) else { return };
        let (mut edit, mut source) = (Edit::ResetValue(old.name.clone()), EditSource::Text);
        if let Some(value) = self.project.data().values.tweaked(old) {
            if !new.is_default(value) {
                // The edit may be another editor's, so the window's Undo must be able to bring the value back too.
                source = EditSource::Controller;
                self.displaced_values.insert(old.name.clone(), [old.default.clone(), value.to_vec()]);
            }
        } else if let Some([default, value]) = self.displaced_values.get(&old.name)
            && *default == new.default
        {
            edit = Edit::set_control(new, value);
            self.displaced_values.remove(&old.name);
        }
        _ = self.project.apply_provisionally(edit, source);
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
        self.displaced_values.clear();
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
        let others = self.other_arguments.values_mut();
        let others = others.flat_map(|(choices, audio)| choices.iter_mut().map(|it| &mut it.file).chain(audio));
        for path in lists.chain(textures).chain(&mut overrides.soundtrack).chain(others) {
            *path = new_path(path);
        }
        self.project.move_to(project::values_path(&self.sketch.request), new_path);
        self.values_watcher.open(self.project.path().into());
        self.rebuild();
    }

    fn replace_project(&mut self, project: Project) {
        self.values_watcher.open(project.path().into());
        self.project = project;
        self.other_arguments.clear();
        self.set_at_beat.clear();
        self.synced = None;
    }

    fn rebuild(&mut self) {
        self.project.data().apply_to_request(&mut self.sketch.request);
        self.sketch.rebuild();
    }
}
