//! Holds the panels, lays them out, and gives each the state that it shows.

use std::path::PathBuf;

use egui::{Align, CentralPanel, Context, Layout, Panel, Ui};
use shadepad_engine::Engine;
use shadepad_engine::explore::Number;
use shadepad_engine::render::Gpu;
use shadepad_sketch::error::Result;
use shadepad_sketch::project::Edit;
use shaderc_core::Diagnostic;

use super::dropping::DropTarget;
use super::recovery;
use super::undo;
use crate::bars::{self, TitleBar};
use crate::browser::Browser;
use crate::command::{self, Command, Status, browser, debug, viewport};
use crate::controls::{self, ControlsTab};
use crate::debug::Debugger;
use crate::devices::Devices;
use crate::dialogs::Dialogs;
use crate::editor::{self, SketchInfo};
use crate::events::EventSender;
use crate::explore::Explore;
use crate::export::Exporter;
use crate::gallery::Gallery;
use crate::inspector::{self, Tab};
use crate::live::Live;
use crate::memory::Memory;
use crate::palette::{self, Palette};
use crate::passes::PassesTab;
use crate::problems::Problems;
use crate::remote::Remote;
use crate::session::Session;
use crate::timeline::TimelinePanel;
use crate::viewport::Viewport;
use crate::{Launch, theme};

/// In a lower window, the gallery closes when the editor or the timeline opens.
const MIN_HEIGHT_FOR_BOTH: f32 = 900.0;

pub(crate) struct Panels {
    pub memory: Memory,
    pub viewport: Viewport,
    pub remote: Remote,
    pub live: Live,
    pub(super) timeline: TimelinePanel,
    pub(super) devices: Devices,
    pub(super) exporter: Exporter,
    pub(super) debugger: Debugger,
    pub explore: Explore,
    pub(super) gallery: Gallery,
    pub(super) browser: Browser,
    passes: PassesTab,
    pub(super) controls: ControlsTab,
    problems: Problems,
    palette: Option<Palette>,
    /// The palette has taken the keyboard focus from the editor, and will give it back.
    was_in_editor: bool,
    pub(super) are_shown: bool,
    /// The window began with only the viewport, and the user has not asked for more.
    is_bare: bool,
    /// The timeline is closed only because the window began with the gallery, so it is remembered as open.
    is_timeline_displaced: bool,
}

impl Panels {
    pub(super) fn new(memory: Memory, launch: &Launch, events: &EventSender) -> Result<Self> {
        let mut timeline = TimelinePanel::new(memory.now.timeline);
        // The gallery takes the timeline's place at the bottom.
        let is_timeline_displaced = timeline.layout.open && launch.shows_gallery;
        timeline.layout.open &= !is_timeline_displaced;
        Ok(Self {
            viewport: Viewport::new(memory.now.shape),
            remote: Remote::new(&launch.remote, launch.request.options.polls, events)?,
            timeline,
            devices: Devices::new(memory.now.volume, memory.now.webcam.clone(), memory.now.audio_input.clone()),
            live: Live::new(memory.now.live.clone(), launch.opens_output, events.clone()),
            exporter: Exporter::new(events.clone()),
            debugger: Debugger::default(),
            explore: Explore::new(memory.now.explore),
            gallery: Gallery::new(launch.shows_gallery, launch.graphics.clone()),
            browser: Browser::new(launch, events.context()),
            passes: PassesTab::default(),
            controls: ControlsTab::default(),
            problems: Problems::default(),
            palette: None,
            was_in_editor: false,
            are_shown: launch.shows_ui,
            is_bare: !launch.shows_ui,
            is_timeline_displaced,
            memory,
        })
    }

    /// Drops all that belongs to the open sketch, before another is opened.
    pub(super) fn forget_sketch(&mut self) {
        self.forget_sketch_but_inputs();
        self.devices.close_inputs();
    }

    /// The microphone and the webcam stay on, as they do through a set.
    pub(super) fn forget_sketch_but_inputs(&mut self) {
        self.live.clear();
        self.debugger.stop();
        self.timeline.clear();
        self.remote.clear();
        self.exporter.clear();
        self.explore.clear();
        self.controls.clear();
    }

    /// Drops all that was made on a device that has been lost. `gpu` is the new one.
    pub(super) fn forget_graphics(&mut self, gpu: &Gpu) {
        self.viewport.forget_graphics();
        self.debugger.forget_graphics();
        self.live.mixer.forget_graphics();
        self.browser.thumbnails.forget_all();
        self.explore = Explore::new(self.explore.options);
        self.gallery = Gallery::new(self.gallery.is_open, gpu.options.clone());
    }

    pub(super) fn toggle(&mut self) {
        self.are_shown ^= true;
        self.is_bare = false;
    }

    pub(super) fn open_palette(&mut self, palette: Palette, is_in_editor: bool) {
        self.was_in_editor |= is_in_editor;
        self.palette = Some(palette);
    }

    pub(super) fn browse(&mut self, path: PathBuf) {
        self.browser.show_path(path);
        self.are_shown = true;
    }

    /// Carries out a command of the editor's, and shows the panels if the editor needs them to be seen.
    pub(super) fn execute_in_editor(&mut self, action: command::editor::Action, session: &mut Session) -> Result<()> {
        let problems = self.all_problems(&session.engine);
        let editor = &mut session.editor;
        // Toggling an editor that is open but hidden shows it.
        let is_hidden = !self.are_shown && (self.is_bare || !editor.layout.overlay);
        if is_hidden && action == command::editor::Action::Toggle {
            editor.layout.open = false;
        }
        if let Some(text) = editor.execute(action, &problems)? {
            session.notice.info(text);
        }
        if editor.layout.open {
            self.is_bare = false;
            self.are_shown |= !editor.layout.overlay;
        }
        Ok(())
    }

    pub(super) fn execute_in_viewport(&mut self, action: viewport::Action, session: &mut Session) -> Result<()> {
        let is_resize = matches!(action, viewport::Action::Shape(_) | viewport::Action::RenderScale(_));
        self.viewport.execute(action, &mut session.engine)?;
        let has_state = session.engine.playback.player.renderer.simulation_size().is_some();
        if is_resize && has_state && self.viewport.is_resize_next(true, &session.engine) {
            session.notice.info(
                "The simulation keeps what fits, but exports and Replay scale the strokes. Undo brings it all back"
                    .into(),
            );
        }
        Ok(())
    }

    /// Updates what is remembered between runs, and with `saves` writes it to disk.
    pub(super) fn remember(&mut self, context: &Context, session: &mut Session, saves: bool) {
        if let Some(path) = session.take_new_path() {
            self.memory.note_opened(path);
        }
        let now = &mut self.memory.now;
        let had_timeline = now.timeline.open && !self.is_timeline_displaced;
        let has_opened_panel =
            (session.editor.layout.open && !now.editor.open) || (self.timeline.layout.open && !had_timeline);
        self.is_timeline_displaced &= !self.timeline.layout.open;
        if has_opened_panel && context.content_rect().height() < MIN_HEIGHT_FOR_BOTH {
            self.gallery.is_open = false;
        }
        now.editor = session.editor.layout;
        now.timeline = self.timeline.layout;
        now.timeline.open |= self.is_timeline_displaced;
        now.explore = self.explore.options;
        now.volume = self.devices.volume;
        now.webcam.clone_from(&self.devices.webcam_name);
        now.audio_input.clone_from(&self.devices.audio_input.options);
        now.live.clone_from(&self.live.options);
        now.shape = self.viewport.default_shape;
        if saves {
            self.memory.save_panels();
        }
    }

    /// How a command looks in the menus and the palette.
    pub(super) fn status(&self, command: &Command, session: &Session) -> Status {
        let engine = &session.engine;
        let is_built = engine.sketch.plan.is_some();
        match command {
            Command::Edit(edit) => controls::edit_status(edit, engine),
            Command::Undo | Command::Redo => {
                Status::ready_if(undo::next(*command == Command::Undo, session, &self.viewport).is_some())
            }
            Command::Play(action) => action.status(&engine.playback),
            Command::Viewport(action) => self.viewport.status(action, &engine.playback),
            Command::Debug(action) => self.debugger.status(action),
            Command::Explore(action) => self.explore.status(action, engine),
            Command::Timeline(action) => self.timeline.status(action, engine),
            Command::Devices(action) => self.devices.status(action, engine),
            Command::Remote(action) => self.remote.status(action, engine),
            Command::Live(action) => self.live.status(action, engine, &self.remote),
            Command::Editor(action) => session.editor.status(action),
            Command::ChooseExport => Status::ready_if(is_built && self.exporter.running().is_none()),
            Command::RunAgain => Status::ready_if(engine.sketch.is_held()),
            Command::WriteValues if engine.sketch.is_out_of_date => Status::Disabled,
            Command::WriteValues => controls::edit_status(&Edit::ResetAllValues, engine),
            Command::Save => Status::ready_if(session.has_unsaved_changes() || self.browser.is_previewing),
            Command::SaveStill | Command::ChooseStillPath | Command::TogglePresenting => Status::ready_if(is_built),
            Command::ToggleTransparent => Status::checked_if(engine.project.data().is_transparent),
            Command::ToggleInspector => Status::checked_if(self.memory.now.inspector.open),
            Command::Browser(browser::Action::Toggle) => Status::checked_if(self.browser.is_open),
            Command::Bake => Status::ready_if(is_built),
            Command::MakeFolder => Status::ready_if(session.editor.workspace.manifest().is_none()),
            Command::ToggleGallery => Status::checked_if(self.gallery.is_open),
            _ => Status::Ready,
        }
    }

    fn all_problems(&self, engine: &Engine) -> Vec<Diagnostic> {
        engine.diagnostics().chain(self.remote.rocket.problems()).cloned().collect()
    }

    /// Returns what a file would go to if it were dropped now.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        commands: &mut Vec<Command>,
    ) -> Option<DropTarget> {
        let problems = self.all_problems(&session.engine);
        let (mut drop_target, mut hovered_number) = (None, None);
        self.explore.is_shown = false;
        if self.are_shown {
            self.show_title_bar(ui, session, commands);
            let engine = &mut session.engine;
            self.passes.sync_with(&session.editor.workspace);
            if self.memory.now.inspector.shows(Tab::Passes) {
                self.passes.sync_includes_with(&session.editor.workspace);
            }
            self.show_bottom_bar(ui, engine, &problems, commands);
            (drop_target, hovered_number) = self.show_inspector(ui, engine, commands);
            self.browser.show(ui, &engine.sketch, commands);
            let player = &engine.playback.player;
            let has_begun = player.renderer.frames_drawn() > 0 || engine.sketch.is_out_of_date;
            let time = has_begun.then_some(player.input.clock.time);
            self.gallery.show(ui, &engine.sketch.request.source.path, time, commands);
            self.timeline.show(ui, engine, commands);
        }
        self.viewport.select_regions(self.explore.is_shown);
        self.show_middle(ui, session, &problems, commands);
        commands
            .extend(self.viewport.take_region().map(|region| Command::Explore(command::explore::Action::Rank(region))));
        let in_editor = session.editor.take_hovered_number().zip(session.engine.sketch.plan.as_ref());
        self.explore.hover(hovered_number.or_else(|| in_editor.and_then(|(place, plan)| Number::at(plan, &place))));
        self.show_palette(ui.ctx(), session, commands);
        self.browser.update();
        drop_target
    }

    /// Shows the panels' modal dialogs.
    pub(super) fn show_forms(
        &mut self,
        context: &Context,
        engine: &mut Engine,
        dialogs: &Dialogs,
        commands: &mut Vec<Command>,
    ) {
        self.remote.show_prompt(context);
        self.devices.show_chooser(context, commands);
        if let Some(choices) = self.exporter.show_form(context, engine, dialogs, commands) {
            self.memory.note_export(&engine.sketch.request.source.path, choices);
        }
    }

    fn show_title_bar(&self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        Panel::top("title").frame(theme::bar()).show(ui, |ui| {
            let status = &|command: &Command| self.status(command, session);
            let subject = &|command: &Command| match command {
                Command::Undo | Command::Redo => {
                    undo::describe_next(*command == Command::Undo, session, &self.viewport)
                }
                _ => None,
            };
            let badges = self.devices.badges().chain(self.live.badges()).chain(self.remote.badges()).collect();
            let name = &session.engine.sketch.name();
            let (recent, thumbnails) = (&self.memory.now.recent, &self.browser.thumbnails);
            TitleBar { name, path: session.path(), badges, recent, thumbnails, status, subject, commands }.show(ui);
        });
    }

    fn show_bottom_bar(
        &mut self,
        ui: &mut Ui,
        engine: &mut Engine,
        problems: &[Diagnostic],
        commands: &mut Vec<Command>,
    ) {
        let is_probing = self.debugger.status(&debug::Action::ToggleProbe) == Status::Checked;
        Panel::bottom("transport").frame(theme::bar()).show(ui, |ui| {
            let status = |ui: &mut Ui| self.problems.status(ui, problems, &engine.sketch);
            bars::bottom(ui, status, |ui| {
                if engine.playback.player.soundtrack().is_some() {
                    self.devices.show_volume(ui, commands);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    self.viewport.show_transport(ui, &mut engine.playback, is_probing, commands)
                });
            });
        });
    }

    /// Returns what a file would go to, and the number that the pointer rests on.
    fn show_inspector(
        &mut self,
        ui: &mut Ui,
        engine: &Engine,
        commands: &mut Vec<Command>,
    ) -> (Option<DropTarget>, Option<Number>) {
        let (mut drop_target, mut number, cursor) = (None, None, self.timeline.cursor(&engine.playback));
        inspector::show(ui, &mut self.memory.now.inspector, |ui, tab| match (tab, &engine.sketch.plan) {
            (Tab::Live, _) => self.live.show_tab(ui, engine, (&self.remote, &mut self.devices), commands),
            (_, None) => {}
            (Tab::Controls, _) => {
                let images = (&mut self.viewport.thumbnails, &mut self.explore.images.presets);
                let hovered = self.controls.show(ui, engine, images, cursor, commands);
                (drop_target, number) =
                    (hovered.sampler.map(DropTarget::Sampler), hovered.control.map(Number::Control));
            }
            (Tab::Explore, _) => {
                drop_target = ui.rect_contains_pointer(ui.clip_rect()).then_some(DropTarget::Fit);
                number = self.explore.show_tab(ui, engine, cursor, commands);
            }
            (Tab::Passes, _) => self.passes.show(ui, &engine.playback.player, &mut self.viewport, commands),
            (Tab::History, _) => self.viewport.show_history(ui, &engine.playback, commands),
            (Tab::Debug, Some(plan)) => crate::debug::show_tab(ui, &mut self.debugger, plan, commands),
        });
        (drop_target, number)
    }

    /// Shows the viewport and the editor. Code that lies over the viewport stays when the panels are hidden.
    fn show_middle(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        problems: &[Diagnostic],
        commands: &mut Vec<Command>,
    ) {
        let next_steps = [false, true].map(|is_undo| undo::next(is_undo, session, &self.viewport));
        let Session { engine: Engine { sketch, playback, project, .. }, editor, notice, .. } = session;
        let listed = &self.problems.listed(problems);
        let info = SketchInfo {
            request: &sketch.request,
            problems,
            listed,
            plan: sketch.plan.as_ref(),
            is_out_of_date: sketch.is_out_of_date,
            next_steps,
        };
        let editor::Layout { open, overlay, .. } = editor.layout;
        self.viewport.is_beside_editor = open && !overlay && self.are_shown;
        if self.viewport.is_beside_editor {
            editor.show_beside(ui, &info, self.browser.is_open, commands);
        }
        let viewport_rect = CentralPanel::no_frame()
            .show(ui, |ui| self.viewport.show(ui, (playback, &self.live.mixer), self.are_shown, commands))
            .inner;
        if self.viewport.shows_screen() {
            let image = self.viewport.image(&playback.player) / ui.pixels_per_point();
            self.explore.paint_over(ui, [image, viewport_rect], self.viewport.dragged_region());
        }
        self.debugger.show_legend(ui.ctx(), viewport_rect, &playback.player, commands);
        // This shows even without the panels, as nothing else would say why the sketch has stopped.
        if sketch.is_held() {
            recovery::show_device_lost(ui.ctx(), viewport_rect, commands);
        }
        self.exporter.show_progress(ui.ctx(), crate::debug::area_above_legend(ui.ctx(), viewport_rect));
        self.remote.midi.show_learning(ui.ctx(), viewport_rect, commands);
        let shows_overlay = open && overlay && (self.are_shown || !self.is_bare);
        if shows_overlay {
            editor.show_over(ui, viewport_rect, &info, commands);
        } else if self.are_shown {
            let has_stand_ins = playback.player.graph().is_some_and(|graph| graph.has_stand_ins);
            let listed = if open { &[][..] } else { listed };
            self.problems.show_card(ui.ctx(), viewport_rect, listed, sketch, has_stand_ins, commands);
        }
        if project.is_recovered() && self.are_shown {
            recovery::show_recovered_values(ui.ctx(), viewport_rect, commands);
        }
        notice.show(ui.ctx(), viewport_rect, self.are_shown || shows_overlay);
        if self.are_shown {
            self.live.suggestion.show(ui.ctx(), viewport_rect, &session.engine, commands);
        }
    }

    fn show_palette(&mut self, context: &Context, session: &mut Session, commands: &mut Vec<Command>) {
        let Some(mut palette) = self.palette.take() else { return };
        let mut items = palette::items(context, &self.memory.now.recent, session.engine.project.data().presets.keys());
        self.passes.sync_with(&session.editor.workspace);
        self.passes.sync_includes_with(&session.editor.workspace);
        items.extend(palette::sketch_items(&session.editor.workspace, self.passes.commands()));
        items.retain(|item| self.status(&item.command, session) != Status::Disabled);
        if palette.show(context, &items, commands) {
            self.palette = Some(palette);
        } else if std::mem::take(&mut self.was_in_editor) {
            session.editor.open_and_focus();
        }
    }
}
