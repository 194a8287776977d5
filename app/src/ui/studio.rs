//! The state behind the window: what is open, how it plays, and what commands do to it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use egui::{CentralPanel, Panel, Ui};
use shaderc_core::Diagnostic;
use winit::event_loop::EventLoopProxy;

use super::command::Command;
use super::dialogs::Dialogs;
use super::thumbnails::Thumbnails;
use super::{Event, Launch, bars, inspector, problems, theme, viewport};
use crate::build::{Build, Reloader};
use crate::dialect::{Request, TextureChoice};
use crate::fault::{Fault, Result, tell};
use crate::media::export::Destination;
use crate::player::{Player, Start};
use crate::render::{Gpu, Graph};
use crate::settings::Settings;
use crate::{files, gallery, media};

pub(crate) struct Studio {
    pub player: Player,
    pub request: Request,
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
    reloader: Reloader,
    dialogs: Dialogs,
    /// Until the first build has played.
    start: Option<Start>,
    /// The player still has the sketch that was open before.
    is_opening: bool,
    /// `None` if the next frame is not to move the clock: the first one, and the one after a pause.
    last_frame: Option<Instant>,
}

impl Studio {
    pub(crate) fn new(gpu: Gpu, launch: Launch, events: EventLoopProxy<Event>) -> Result<Self> {
        let dialogs = Dialogs::new(events.clone());
        let deliver = move |path, build| _ = events.send_event(Event::Built(path, Box::new(build)));
        Ok(Self {
            reloader: Reloader::start(gpu.clone(), launch.request.clone(), deliver)?,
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
        self.player
            .plan()
            .filter(|_| !self.is_opening)
            .map_or_else(|| files::stem(&self.request.path), |plan| plan.name.clone())
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.build_problems.iter().chain(&self.frame_problems)
    }

    /// Takes a build from the reloader. One that failed leaves the last good one playing.
    pub(crate) fn receive(&mut self, path: &Path, build: Build) {
        if path != self.request.path {
            return;
        }
        if std::mem::take(&mut self.is_opening) {
            self.player = Player::new(self.player.gpu.clone());
            self.last_frame = None;
        }
        (self.build_problems, self.is_out_of_date) = (build.diagnostics, build.graph.is_none());
        if let Some(graph) = build.graph {
            self.player.install(graph);
            let started = self.start.take().map(|start| start.apply(&self.request, &mut self.player));
            self.build_problems.extend(started.and_then(Result::err).map(Diagnostic::from));
        }
        tell(&self.build_problems);
        self.is_stale = true;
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
        if let Some(path) = ui.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned())) {
            self.drop_file(path, drop_target);
        }
    }

    /// A picture goes to the sampler under the pointer, or else to the first. Anything else is opened.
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
        if std::mem::take(&mut self.is_stale) || is_running {
            let problems: Vec<Diagnostic> = self.player.draw().into_iter().map(Diagnostic::from).collect();
            if problems != self.frame_problems {
                tell(&problems);
                self.frame_problems = problems;
                return true;
            }
        }
        is_running || had_commands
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

    /// What was said about the last sketch does not carry over; where things are found does.
    fn open(&mut self, path: PathBuf) {
        let Request { include_folders, media, .. } = std::mem::take(&mut self.request);
        self.request = Request { path, include_folders, media, ..Request::default() };
        (self.start, self.is_opening, self.is_playing) = (None, true, true);
        self.reloader.open(self.request.clone());
    }

    fn bind_picture(&mut self, sampler: &inspector::Sampler, file: Option<PathBuf>) {
        self.request.textures.retain(|choice| !sampler.is_chosen_by(choice));
        let choice = |(pass, file): (&String, PathBuf)| TextureChoice {
            pass: Some(pass.clone()),
            sampler: sampler.name.clone(),
            file,
        };
        self.request.textures.extend(sampler.passes.iter().filter_map(|pass| Some((pass, file.clone()?))).map(choice));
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

/// It takes at most half of the window, so a narrow one has none.
fn inspector_panel(ui: &Ui) -> Option<Panel> {
    let widths = 260.0..=(ui.available_width() / 2.0).min(560.0);
    (!widths.is_empty()).then(|| Panel::right("inspector").frame(theme::panel()).default_size(310.0).size_range(widths))
}
