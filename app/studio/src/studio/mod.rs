//! The owner of the session and the panels, which hands each command to the part that it is for.
//!
//! A frame is [`Studio::handle_events`], then [`Studio::show`], in which the panels push commands and edits, and then
//! [`Studio::update`], which carries those out and draws the sketch.

mod debugging;
mod dropping;
mod input_queue;
mod opening;
mod panels;
mod presentation;
mod question;
mod recovery;
mod stills;
mod transient_work;
mod undo;

use std::sync::mpsc::Receiver;

use egui::{Context, CursorIcon, Ui, ViewportCommand};
use shadepad_engine::playback::Playback;
use shadepad_engine::render::Gpu;
use shadepad_sketch::authoring::{NewPass, PassEdit, PassTemplate, Template};
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::project::Edit;
use shadepad_sketch::{files, listing};

use self::dropping::Drops;
pub(crate) use self::input_queue::InputQueue;
use self::panels::Panels;
use self::presentation::Presentation;
use self::question::{Answer, Purpose, Questions};
use crate::command::{Command, devices, live, passes, play};
use crate::dialogs::Dialogs;
use crate::events::{Event, EventSender};
use crate::memory::Memory;
use crate::palette::Palette;
use crate::session::{self, Session, Structure};
use crate::viewport::Viewport;
use crate::{Launch, theme, widgets};

pub(crate) struct Studio {
    pub session: Session,
    pub panels: Panels,
    /// Panels, shortcuts and dialogs add to these, and they are carried out before the frame is drawn.
    pub commands: Vec<Command>,
    /// A widget has the keyboard focus.
    pub is_typing: bool,
    pub is_quitting: bool,
    /// The user is dragging or typing a number, so the undo step is not over yet.
    is_adjusting: bool,
    presentation: Option<Presentation>,
    questions: Questions,
    drops: Drops,
    dialogs: Dialogs,
    context: Context,
    inbox: Receiver<Event>,
}

impl Studio {
    pub(crate) fn new(gpu: Gpu, memory: Memory, mut launch: Launch, context: &Context) -> Result<Self> {
        theme::apply(context);
        context.add_plugin(InputQueue::default());
        // A press and its release come in separate frames, so after a slow one egui would take a click for a long press.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        let (events, inbox) = EventSender::new(context);
        let editor_layout = memory.now.editor;
        let mut panels = Panels::new(memory, &launch, &events)?;
        opening::at_launch(&mut launch, &mut panels);
        let session = Session::new(gpu, &launch, editor_layout, &events)?;
        Ok(Self {
            panels,
            presentation: launch.presents.then(|| Presentation::new(context, &session.engine.playback, true)),
            session,
            commands: [
                launch.webcam.map(devices::Action::UseWebcam),
                launch.microphone.then_some(devices::Action::ToggleMicrophone),
            ]
            .into_iter()
            .flatten()
            .map(Command::Devices)
            .collect(),
            is_typing: false,
            is_quitting: false,
            is_adjusting: false,
            questions: Questions::default(),
            drops: Drops::default(),
            dialogs: Dialogs::new(events),
            context: context.clone(),
            inbox,
        })
    }

    pub(crate) fn title(&self) -> String {
        let mark = if self.session.has_unsaved_changes() { " *" } else { "" };
        format!("{}{mark} - shadepad", self.session.engine.sketch.name().replace(char::is_control, " "))
    }

    /// Takes in what other threads have sent.
    pub(crate) fn handle_events(&mut self) {
        while let Ok(event) = self.inbox.try_recv() {
            match event {
                Event::Command(command) => self.commands.push(command),
                Event::Failed(error) => self.session.notice.report(Err(error)),
            }
        }
        self.session.poll(&mut self.panels.live.mixer);
        self.panels.viewport.sync_with_build(&self.session.engine);
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let Self { session, panels, commands, questions, .. } = self;
        let (now, has_input) = ui.input(|input| (input.time, !input.events.is_empty() || input.pointer.any_down()));
        session.engine.playback.tick(now, has_input);
        if let Some(presentation) = &mut self.presentation {
            self.is_typing = false;
            self.is_adjusting = false;
            presentation.show(ui, &mut panels.viewport, (&mut session.engine.playback, &panels.live.mixer), commands);
            ui.set_cursor_icon(if questions.is_open() { CursorIcon::Default } else { CursorIcon::None });
            return questions.show(ui.ctx(), session, panels.exporter.running().is_some(), commands);
        }
        self.is_typing = ui.ctx().egui_wants_keyboard_input();
        let is_keyboard_taken = self.is_typing || panels.viewport.has_keys(&session.engine.playback.player);
        let (has_focus, needs_saving) = (session.editor.has_focus(ui.ctx()), session.needs_saving());
        let mut pressed = Command::from_shortcuts(ui.ctx(), is_keyboard_taken);
        // Behind a dialog, nobody would see what a shortcut has changed.
        pressed.retain(|command| *command == Command::Quit || !widgets::is_dialog_open(ui.ctx()));
        for command in pressed {
            commands.push(command.in_editor(has_focus, needs_saving));
        }
        let drop_target = panels.show(ui, session, commands);
        if !questions.is_open() && !widgets::is_dialog_open(ui.ctx()) {
            dropping::handle_paste(ui.ctx(), drop_target.clone(), &mut session.notice, commands);
        }
        panels.show_forms(ui.ctx(), &mut session.engine, &self.dialogs, commands);
        questions.show(ui.ctx(), session, panels.exporter.running().is_some(), commands);
        let is_in_field = ui.ctx().text_edit_focused() && !session.editor.has_focus(ui.ctx());
        self.is_adjusting =
            ui.input(|input| input.pointer.any_down()) || is_in_field || panels.viewport.is_moving_camera();
        self.drops.handle(ui.ctx(), drop_target, &mut session.notice, commands);
    }

    /// Carries out commands and draws the sketch. Returns whether another frame should follow at once.
    pub(crate) fn update(&mut self) -> bool {
        // Whatever uses the GPU may never return, so edits go to the draft first.
        self.session.update_draft();
        self.session.engine.playback.catch_up();
        let mut needs_frame = self.execute_commands();
        // Controllers give cues, and a cue that is due may open a sketch. Neither is to be a frame late.
        self.session.engine.sync_with_project();
        self.panels.remote.update(&mut self.session.engine, &mut self.session.notice, &mut self.commands);
        needs_frame |= self.execute_commands();
        let (Session { engine, notice, .. }, Panels { live, remote, .. }) = (&mut self.session, &mut self.panels);
        needs_frame |= live.update(engine, remote, notice, &mut self.commands);
        needs_frame |= self.execute_commands();
        self.prepare_frame();

        let Self { session, panels, .. } = self;
        needs_frame |= panels.viewport.update(&mut session.engine.playback);
        needs_frame |= panels.live.mixer.update(&session.engine.playback, panels.live.output.is_wanted);
        needs_frame |= debugging::show_results(&mut panels.debugger, session, &mut self.commands);
        needs_frame |= panels.explore.update(&mut session.engine, &self.context, &mut session.notice);
        print_diagnostics(&session.engine.playback.errors.take_new());
        needs_frame |= self.continue_presentation();

        self.panels.exporter.update(&self.context, &mut self.session.notice);
        needs_frame |= !self.is_adjusting && self.session.commit_if_due(&self.context);
        self.update_undo_position();
        self.panels.remember(&self.context, &mut self.session, !self.is_adjusting);
        self.session.notice.take_is_new() || needs_frame
    }

    /// Takes the place of [`Self::show`] and [`Self::update`] while only the output window can be seen. Of the input,
    /// only the shortcuts for performing count.
    pub(crate) fn update_unattended(&mut self, input: Vec<egui::Event>) -> bool {
        self.session.engine.playback.tick_by_itself();
        let pressed = input.iter().filter_map(Command::from_key_press);
        self.commands.extend(pressed.filter(|command| matches!(command, Command::Live(_) | Command::Play(_))));
        self.is_adjusting = false;
        self.update()
    }

    /// Returns whether there were any.
    fn execute_commands(&mut self) -> bool {
        let commands = std::mem::take(&mut self.commands);
        let has_commands = !commands.is_empty();
        for command in commands {
            self.update_undo_position();
            let result = self.execute(command);
            self.session.notice.report_prominently(result);
            self.session.update_draft();
        }
        has_commands
    }

    fn update_undo_position(&mut self) {
        self.session.editor.set_undo_position(undo::position(&self.session, &self.panels.viewport));
    }

    /// Gives the engine everything that the next frame depends on besides commands.
    fn prepare_frame(&mut self) {
        let Self { session, panels, .. } = self;
        panels.viewport.sync_with_build(&session.engine);
        panels.viewport.output_size = panels.live.output.size;
        debugging::update_request(&mut panels.debugger, &mut panels.viewport, &mut panels.memory, session);

        let Session { engine, notice, .. } = session;
        engine.sync_with_project();
        if engine.sketch.plan.is_some() {
            notice.report(engine.record(self.is_adjusting));
            engine.playback.loop_over_length();
        }
        engine.playback.is_time_shown =
            panels.timeline.layout.open || engine.recorder.is_armed || panels.remote.rocket.is_on();
        notice.report(panels.devices.update(&mut engine.playback));
    }

    fn execute(&mut self, command: Command) -> Result<()> {
        dropping::notify_if_delayed(&command, &mut self.session);
        if matches!(command, Command::Save | Command::Undo) {
            self.session.notice.withdraw_info();
        }
        let Self { session, panels, questions, commands, dialogs, context, .. } = self;
        let engine = &mut session.engine;
        match command {
            Command::Edit(_) if engine.sketch.plan.is_none() => {}
            Command::Edit(edit) => engine.apply(edit)?,
            Command::Undo => undo::undo_or_redo(true, session, &mut panels.viewport)?,
            Command::Redo => undo::undo_or_redo(false, session, &mut panels.viewport)?,
            Command::ToggleTransparent => engine.apply(Edit::SetTransparent(!engine.project.data().is_transparent))?,
            Command::KeepRecovered => engine.project.keep_recovered(),
            Command::DiscardRecovered => engine.project.discard_unsaved(),
            Command::RunAgain => engine.sketch.run_again(),

            Command::Play(action) => play(action, &mut panels.viewport, &mut engine.playback),
            Command::Viewport(action) => panels.execute_in_viewport(action, session)?,
            Command::Timeline(action) => panels.timeline.execute(action, engine, context)?,
            Command::Devices(action) => panels.devices.execute(action, engine, dialogs)?,
            Command::Remote(action) => panels.remote.execute(action, engine, dialogs, &mut session.notice)?,
            Command::Live(action) => self.execute_live(action)?,
            Command::Explore(action) => {
                if panels.explore.execute(action, engine, dialogs)? {
                    panels.memory.now.inspector.show_explorer();
                    panels.are_shown = true;
                }
            }
            Command::Debug(action) => debugging::execute(action, &mut panels.debugger, &mut panels.memory, session),
            Command::Editor(action) => panels.execute_in_editor(action, session)?,
            Command::Passes(action) => self.change_passes(action)?,
            Command::Browser(action) => opening::browse(action, panels, session, questions, dialogs, commands),
            Command::RenameControls(controls) => session.rename_controls(controls)?,
            Command::ReportError(cause) => session.notice.report(Err(Error::new(cause))),
            Command::ReportInfo(text) => session.notice.info(text),
            Command::Restore(texts) => session.restore_build(&texts),

            Command::ToggleUi => panels.toggle(),
            Command::ShowUi => panels.are_shown = true,
            Command::ToggleInspector => panels.memory.now.inspector.open ^= true,
            Command::ToggleGallery => panels.gallery.is_open ^= true,
            Command::ShowPalette => panels.open_palette(Palette::default(), session.editor.has_focus(context)),
            Command::ChooseSymbol(symbols) => panels.open_palette(Palette::of_symbols(symbols), true),
            Command::TogglePresenting => self.toggle_presenting(),
            Command::ToggleFullScreen => toggle_full_screen(context),

            Command::ChooseSketch => dialogs.choose_sketch(),
            Command::Open(path) if dropping::is_attachment(&path) => dropping::attach(path, session, commands)?,
            Command::Open(path) if listing::is_collection(&path) => panels.browse(path),
            Command::Quit | Command::Open(_) | Command::New | Command::OpenText(_)
                if questions.ask_before_leaving(&command, session, panels.exporter.running()) => {}
            Command::Quit => self.is_quitting = true,
            Command::Open(path) => opening::open(path, panels, session),
            Command::New => return self.execute(Command::OpenText(Template::single_shader())),
            Command::OpenText(text) => {
                panels.forget_sketch();
                session.open_text(&text);
                panels.browser.set_working_sketch(&session.engine.sketch.request);
            }
            Command::Save => self.save()?,
            Command::WriteValues => session.write_values_into_source()?,
            Command::ChooseCopyPath => questions.ask_for_copy_path(None, None, session),
            Command::BrowseCopyPath(suggestion) => dialogs.choose_copy_path(&suggestion),
            Command::SaveCopy(path) => questions.answer(Answer::Path(path), session, commands)?,
            Command::MakeFolder => questions.ask_for_path(Purpose::Folder, None, session),
            Command::Bake => session::bake(session).map(|_| questions.ask_for_path(Purpose::Bake, None, session))?,

            Command::SaveStill => stills::save(stills::names(session).file("png"), session)?,
            Command::ChooseStillPath => {
                dialogs.choose_still_path(&files::absolute(&stills::names(session).file("png")))
            }
            Command::SaveStillAs(path) => stills::save(path, session)?,
            Command::ChooseExport => stills::choose_export(panels, session),
            Command::UseExportPath(path) => panels.exporter.use_path(&path),
            Command::StopExport => panels.exporter.abandon(),
            Command::ChooseImage(sampler) => dialogs.choose_image(sampler),
            Command::ChooseMedia => dialogs.choose_media(),
            Command::UseMedia(folder) => session.use_media_folder(folder)?,
        }
        Ok(())
    }

    fn execute_live(&mut self, action: live::Action) -> Result<()> {
        let Self { session, panels, questions, dialogs, .. } = self;
        let cued = if let live::Action::Switch(path) = &action { Some(path.clone()) } else { None };
        if cued.is_some() && questions.ask_to_save_edits(&Command::Live(action.clone()), session) {
            return Ok(());
        }
        panels.live.execute(action, &mut session.engine, &mut panels.remote, dialogs)?;
        if let Some(path) = cued {
            opening::open_cued(path, panels, session);
        }
        Ok(())
    }

    /// Saving ends the browser's preview, and makes this the sketch that Back returns to.
    fn save(&mut self) -> Result<()> {
        self.panels.browser.set_working_sketch(&self.session.engine.sketch.request);
        self.questions.save(None, &mut self.session, &mut self.commands)
    }

    fn change_passes(&mut self, action: passes::Action) -> Result<()> {
        let workspace = &self.session.editor.workspace;
        match action {
            _ if Structure::needs_folder(&action, workspace) => {
                self.questions.ask_for_path(Purpose::Folder, Some(Command::Passes(action)), &mut self.session);
            }
            // A tab is added to the JSON file itself, which therefore has to have all the text.
            _ if Structure::adds_tab(&action, workspace) => {
                let command = Command::Passes(action.clone());
                let has_unsaved_text = self.session.editor.has_unsaved_text();
                if !(has_unsaved_text && self.questions.ask_to_save_edits(&command, &mut self.session)) {
                    self.session.restructure(action)?;
                }
            }
            passes::Action::ChooseFile => self.dialogs.choose_pass(),
            passes::Action::ChooseTransition(pass) => self.dialogs.choose_transition(pass),
            passes::Action::AskForName(naming) => self.questions.ask_for_name(naming),
            _ => {
                if matches!(action, passes::Action::Edit(PassEdit::Add(_))) {
                    self.panels.controls.await_new_pass(&self.session.engine);
                }
                self.panels.timeline.layout.open |=
                    action == passes::Action::add(NewPass::Template(PassTemplate::Scene));
                self.session.restructure(action)?;
                self.panels.browser.set_working_sketch(&self.session.engine.sketch.request);
            }
        }
        Ok(())
    }

    fn toggle_presenting(&mut self) {
        let playback = &mut self.session.engine.playback;
        match self.presentation.take() {
            // Nobody may be there to answer a question. What a controller has changed is saved, or stays in the draft.
            Some(presentation) if presentation.exits => self.is_quitting = true,
            Some(presentation) => presentation.end(&self.context, playback),
            None => {
                self.panels.debugger.stop();
                self.panels.viewport.select_regions(false);
                self.panels.explore.hover(None);
                self.presentation = Some(Presentation::new(&self.context, playback, false));
            }
        }
    }

    /// Call this after each frame. Returns whether a presentation needs another frame at once.
    fn continue_presentation(&mut self) -> bool {
        let Some(presentation) = &mut self.presentation else { return false };
        if presentation.update(&mut self.session.engine, &mut self.panels.viewport) {
            return self.session.engine.playback.transport.is_playing;
        }
        self.toggle_presenting();
        true
    }

    /// Goes on with a new device after the old one is lost. All text and values stay, and the sketch waits to be run.
    pub(crate) fn move_to(&mut self, gpu: Gpu) -> Result<()> {
        print_diagnostics(&[Error::new("the graphics device was lost, and has been set up again").into_warning()]);
        self.panels.forget_graphics(&gpu);
        let engine = &mut self.session.engine;
        engine.sketch.move_to(gpu, &mut engine.playback)
    }
}

fn toggle_full_screen(context: &Context) {
    let is_full = context.input(|input| input.viewport().fullscreen == Some(true));
    context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
}

fn play(action: play::Action, viewport: &mut Viewport, playback: &mut Playback) {
    // A replay runs at the size that the sketch has when it begins.
    if action == play::Action::Replay {
        viewport.restore_shape(&mut playback.player);
    }
    action.apply(playback);
}
