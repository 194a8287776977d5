//! The state behind the window: what is open, how it plays, and what commands do to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use egui::{CentralPanel, Panel, Ui};
use shaderc_core::{Diagnostic, Severity};
use winit::event_loop::EventLoopProxy;

use super::command::{Command, Tweak};
use super::dialogs::Dialogs;
use super::presets::Presets;
use super::thumbnails::Thumbnails;
use super::tweaks::Tweaks;
use super::{Event, Launch, bars, inspector, problems, theme, viewport};
use crate::build::{Build, Reloader};
use crate::dialect::Request;
use crate::fault::{Fault, Result, tell};
use crate::media::export::Destination;
use crate::plan::Plan;
use crate::player::{Player, Start};
use crate::render::{Gpu, Graph};
use crate::settings::Settings;
use crate::sketch::{Geometry, Mesh};
use crate::{files, gallery, media};

pub(crate) struct Studio {
    pub player: Player,
    pub request: Request,
    pub tweaks: Tweaks,
    pub presets: Presets,
    pub thumbnails: Thumbnails,
    /// The picture's top left in the window, in pixels.
    pub picture_corner: [u32; 2],
    /// Panels, shortcuts and dialogs add to these, and they are carried out before the frame is drawn.
    pub commands: Vec<Command>,
    /// The latest build failed, so an earlier one is playing.
    pub is_out_of_date: bool,
    /// From the latest build.
    pub build_problems: Vec<Diagnostic>,
    /// From the latest frame.
    pub frame_problems: Vec<Diagnostic>,
    /// The outcome of a command, shown for a moment.
    pub notice: Option<(Result<String>, Instant)>,
    pub is_playing: bool,
    pub shows_ui: bool,
    pub shows_warnings: bool,
    pub is_pointing_at_picture: bool,
    /// A control has the keyboard.
    pub is_typing: bool,
    /// The picture must be drawn again even if it is paused.
    pub is_stale: bool,
    pub toggles_full_screen: bool,
    pub is_quitting: bool,
    reloader: Reloader<Request>,
    /// Apart from the build's files, so that saving a value builds nothing.
    values_watcher: Reloader<PathBuf>,
    /// A drag or a typed number is under way, and is not yet a step to undo or to save.
    is_adjusting: bool,
    /// While a mesh is being tried, the companions to go back to.
    former_companions: Option<Vec<PathBuf>>,
    dialogs: Dialogs,
    /// Until the first build has played.
    start: Option<Start>,
    /// The player still has the sketch that was open before.
    is_opening: bool,
    /// `None` if the next frame is not to move the clock: the first one, and the one after a pause.
    last_frame: Option<Instant>,
}

impl Studio {
    pub(crate) fn new(gpu: Gpu, mut launch: Launch, events: EventLoopProxy<Event>) -> Result<Self> {
        let dialogs = Dialogs::new(events.clone());
        let tweaks = Tweaks::open(&launch.request);
        launch.request.saved_textures = tweaks.keeper.live.texture_choices();
        let builds = events.clone();
        let deliver = move |request, build| _ = builds.send_event(Event::Built(Box::new(request), Box::new(build)));
        let changed = move || _ = events.send_event(Event::ValuesFileChanged);
        Ok(Self {
            reloader: Reloader::building(gpu.clone(), launch.request.clone(), deliver)?,
            values_watcher: Reloader::watching(tweaks.keeper.path.clone(), changed)?,
            is_adjusting: false,
            former_companions: None,
            tweaks,
            presets: Presets::default(),
            player: Player::new(gpu),
            request: launch.request,
            thumbnails: Thumbnails::default(),
            picture_corner: [0; 2],
            commands: Vec::new(),
            is_out_of_date: false,
            build_problems: Vec::new(),
            frame_problems: Vec::new(),
            notice: None,
            is_playing: true,
            shows_ui: launch.shows_ui,
            shows_warnings: false,
            is_pointing_at_picture: false,
            is_typing: false,
            is_stale: true,
            toggles_full_screen: false,
            is_quitting: false,
            dialogs,
            start: Some(launch.start),
            is_opening: false,
            last_frame: None,
        })
    }

    pub(crate) fn name(&self) -> String {
        self.plan().map_or_else(|| files::stem(&self.request.path), |plan| plan.name.clone())
    }

    /// Of the sketch that is open, once it plays.
    fn plan(&self) -> Option<Arc<Plan>> {
        self.player.plan().filter(|_| !self.is_opening)
    }

    /// Whether it would do anything now.
    pub(crate) fn allows(&self, command: &Command) -> bool {
        let Command::Tweak(tweak) = command else { return true };
        let Some(plan) = self.plan() else { return false };
        match tweak {
            Tweak::Undo => self.tweaks.history.can_undo(),
            Tweak::Redo => self.tweaks.history.can_redo(),
            Tweak::ResetAll => plan.settings().any(|parameter| self.player.state.values.tweaked(parameter).is_some()),
            _ => plan.settings().next().is_some(),
        }
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.build_problems.iter().chain(&self.tweaks.problem).chain(&self.frame_problems)
    }

    /// Takes a build from the reloader. One that failed leaves the last good one playing.
    pub(crate) fn receive(&mut self, request: &Request, build: Build) {
        if (&request.path, &request.companions) != (&self.request.path, &self.request.companions) {
            return;
        }
        if let Some((companions, cause)) =
            self.former_companions.take().and_then(|old| Some((old, mesh_refusal(&build)?)))
        {
            return self.refuse_mesh(companions, cause);
        }
        if std::mem::take(&mut self.is_opening) {
            self.player = Player::new(self.player.gpu.clone());
            self.last_frame = None;
        }
        (self.build_problems, self.is_out_of_date) = (build.diagnostics, build.graph.is_none());
        if let Some(graph) = build.graph {
            self.player.install(graph);
            if let Some(start) = self.start.take() {
                let started = start.apply(&self.request, &self.tweaks.keeper.live, &mut self.player);
                self.build_problems.extend(started.err().map(Diagnostic::from));
                self.tweaks.keeper.assume(&self.player.state.values);
            }
        }
        tell(&self.build_problems);
        self.is_stale = true;
    }

    /// Follows the values file.
    pub(crate) fn refresh_tweaks(&mut self) {
        let before = self.player.state.values.clone();
        self.tweaks.refresh(&mut self.player.state.values);
        self.is_stale |= before != self.player.state.values;
        let choices = self.tweaks.keeper.live.texture_choices();
        if choices != self.request.saved_textures {
            self.request.saved_textures = choices;
            self.reloader.open(self.request.clone());
        }
    }

    /// Makes the changes so far one step, and saves them.
    pub(crate) fn settle(&mut self) {
        if let Some(fault) = self.plan().and_then(|_| self.tweaks.settle(&self.player.state.values)) {
            self.announce(Err(fault));
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) {
        self.is_typing = ui.ctx().egui_wants_keyboard_input();
        let sketch_has_keys = self.is_pointing_at_picture && self.player.graph().is_some_and(Graph::reads_keyboard);
        self.commands.extend(Command::from_shortcuts(ui.ctx(), self.is_typing || sketch_has_keys));
        let mut drop_target = None;
        if self.shows_ui {
            Panel::top("title").frame(theme::bar()).show(ui, |ui| bars::title(ui, self));
            Panel::bottom("transport").frame(theme::bar()).show(ui, |ui| bars::transport(ui, self));
            drop_target = inspector_panel(ui).and_then(|panel| panel.show(ui, |ui| inspector::show(ui, self)).inner);
        }
        let picture = CentralPanel::no_frame().show(ui, |ui| viewport::show(ui, self)).inner;
        if self.shows_ui {
            problems::show(ui.ctx(), picture, self);
        }
        self.is_adjusting = ui.input(|input| input.pointer.any_down()) || ui.ctx().text_edit_focused();
        if let Some(path) = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.drop_file(path, drop_target);
        }
    }

    /// A picture goes to the sampler under the pointer, or else to the first. A mesh joins the shader, and all else is opened.
    fn drop_file(&mut self, path: PathBuf, target: Option<inspector::Sampler>) {
        if !media::is_picture(&path) {
            return self.commands.push(Command::Open(path));
        }
        match target.or_else(|| inspector::first_sampler(&self.player)) {
            Some(sampler) => self.commands.push(Command::BindPicture(sampler, Some(path))),
            None => self.announce(Err(Fault::new("a picture needs a `uniform sampler2D` to go to"))),
        }
    }

    /// Carries out commands and draws the sketch. Says whether another frame should follow at once.
    pub(crate) fn update(&mut self) -> bool {
        let commands = std::mem::take(&mut self.commands);
        let had_commands = !commands.is_empty();
        commands.into_iter().for_each(|command| self.execute(command));

        let is_running = self.is_playing && self.player.graph().is_some();
        let now = is_running.then(Instant::now);
        if let Some((now, last)) = now.zip(std::mem::replace(&mut self.last_frame, now)) {
            self.player.state.clock.advance((now - last).as_secs_f64());
        }
        let has_news = (std::mem::take(&mut self.is_stale) || is_running) && self.draw();
        // After drawing, which uses up the triggers.
        let is_settling = self.tweaks.is_touched && !self.is_adjusting && self.plan().is_some();
        if is_settling {
            self.settle();
        }
        is_running || had_commands || has_news || is_settling
    }

    /// Says whether the frame's problems differ from the last one's.
    fn draw(&mut self) -> bool {
        let problems: Vec<Diagnostic> = self.player.draw().into_iter().map(Diagnostic::from).collect();
        let has_news = problems != self.frame_problems;
        if has_news {
            tell(&problems);
            self.frame_problems = problems;
        }
        has_news
    }

    fn execute(&mut self, command: Command) {
        match command {
            Command::TogglePlaying => self.is_playing = !self.is_playing,
            Command::Restart => {
                self.player.restart();
                (self.last_frame, self.is_stale) = (None, true);
            }
            Command::ResetCamera => {
                self.player.reset_camera();
                self.is_stale = true;
            }
            Command::ToggleUi => self.shows_ui = !self.shows_ui,
            Command::ToggleFullScreen => self.toggles_full_screen = true,
            Command::Quit => self.is_quitting = true,
            Command::ChooseSketch => self.dialogs.choose_sketch(),
            Command::Open(path) if media::is_mesh(&path) => self.try_mesh(path),
            Command::Tweak(tweak) => self.tweak(tweak),
            Command::Open(path) => self.open(path),
            Command::SaveStill => self.save_still(self.free_still_path()),
            Command::ChooseStillPath => self.dialogs.choose_still_path(&self.free_still_path()),
            Command::SaveStillAs(path) => self.save_still(path),
            Command::ChoosePicture(sampler) => self.dialogs.choose_picture(sampler),
            Command::BindPicture(sampler, file) => self.bind_picture(&sampler, file),
            Command::ChooseMedia => self.dialogs.choose_media(),
            Command::UseMedia(folder) => {
                self.announce(
                    Settings::remember_media(&folder).map(|()| format!("Stock media are in {}", folder.display())),
                );
                self.request.media = vec![folder];
                self.reloader.open(self.request.clone());
            }
        }
    }

    fn tweak(&mut self, tweak: Tweak) {
        let Some(plan) = self.plan() else { return };
        if let Err(fault) = self.tweaks.execute(tweak, &plan, &mut self.player.state.values) {
            self.announce(Err(fault));
        }
        self.is_stale = true;
    }

    /// The mesh joins the shader as on the command line, in place of any other. Its build decides whether it stays.
    fn try_mesh(&mut self, mesh: PathBuf) {
        self.former_companions.get_or_insert_with(|| self.request.companions.clone());
        self.request.companions.retain(|path| !media::is_mesh(path));
        self.request.companions.push(mesh);
        self.reloader.open(self.request.clone());
    }

    fn refuse_mesh(&mut self, companions: Vec<PathBuf>, cause: &str) {
        let fault = Fault::new(format!("the mesh is left out: {cause}"));
        tell(&[fault.clone().into_warning()]);
        self.announce(Err(fault));
        self.request.companions = companions;
        self.reloader.open(self.request.clone());
    }

    /// What was said about the last sketch does not carry over; where things are found does.
    fn open(&mut self, path: PathBuf) {
        self.settle();
        let Request { include_folders, media, .. } = std::mem::take(&mut self.request);
        self.request = Request { path, include_folders, media, ..Request::default() };
        (self.tweaks, self.presets) = (Tweaks::open(&self.request), Presets::default());
        self.request.saved_textures = self.tweaks.keeper.live.texture_choices();
        (self.start, self.former_companions) = (Some(Start::default()), None);
        (self.is_opening, self.is_playing) = (true, true);
        self.values_watcher.open(self.tweaks.keeper.path.clone());
        self.reloader.open(self.request.clone());
    }

    fn bind_picture(&mut self, sampler: &inspector::Sampler, file: Option<PathBuf>) {
        let Some(plan) = self.plan() else { return };
        self.tweaks.choose_picture(&plan, sampler, file.as_deref());
        self.request.textures.retain(|choice| !sampler.is_chosen_by(choice));
        self.request.saved_textures = self.tweaks.keeper.live.texture_choices();
        self.reloader.open(self.request.clone());
    }

    /// Beside the sketch; for one from the gallery, in the working folder.
    fn free_still_path(&self) -> PathBuf {
        let path = &self.request.path;
        let folder = if gallery::contains(path) {
            Path::new("")
        } else if path.is_dir() {
            path
        } else {
            files::folder_of(path)
        };
        let numbered = |number: u32| folder.join(format!("{}-{number:03}.png", files::stem(path)));
        (1..u32::MAX).map(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
    }

    fn save_still(&mut self, mut path: PathBuf) {
        if path.extension().is_none() {
            path.set_extension("png");
        }
        let saved = Destination::single(path).and_then(|destination| {
            destination.write(0, self.player.picture()?)?;
            Ok(format!("Saved {}", destination.path(0).display()))
        });
        self.announce(saved);
    }

    pub(crate) fn announce(&mut self, outcome: Result<String>) {
        self.notice = Some((outcome, Instant::now()));
    }
}

/// Why a build with a new mesh is not to be played.
fn mesh_refusal(build: &Build) -> Option<&str> {
    let error = build.diagnostics.iter().find(|problem| problem.severity == Severity::Error);
    let mut draws = build.graph.iter().flat_map(|graph| &graph.plan.steps).filter_map(|step| step.pass.draw());
    let is_drawn = draws.any(|draw| matches!(draw.geometry, Geometry::Mesh(Mesh::File(_))));
    error.map(|error| error.message.as_str()).or((!is_drawn).then_some("this kind of shader takes none"))
}

/// It takes at most half of the window, so a narrow one has none.
fn inspector_panel(ui: &Ui) -> Option<Panel> {
    let widths = 260.0..=(ui.available_width() / 2.0).min(560.0);
    (!widths.is_empty()).then(|| Panel::right("inspector").frame(theme::panel()).default_size(310.0).size_range(widths))
}
