//! Owns every part of the interface and joins them. No part knows the studio.
//!
//! A frame is [`Studio::handle_events`], then [`Studio::show`], in which the panels push commands, and then
//! [`Studio::update`], which carries those out and draws the sketch.

mod debugging;
mod dispatch;
mod dropping;
mod filing;
mod input_queue;
mod layout;
mod performing;
mod presentation;
mod question;
mod recovery;
mod stills;

use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use egui::Context;
use shadepad_engine::playback::Playback;
use shadepad_engine::render::Gpu;
use shadepad_sketch::error::{Result, print_diagnostics};
use shaderc_core::Diagnostic;

pub(crate) use self::input_queue::InputQueue;
use self::presentation::Presentation;
use self::question::Question;
use super::command::{Command, sound};
use super::controls::Controls;
use super::debug::Debugger;
use super::dialogs::Dialogs;
use super::editor::Editor;
use super::events::{Event, EventSender};
use super::export::Exporter;
use super::gallery::Gallery;
use super::memory::Memory;
use super::palette::Palette;
use super::problems::Problems;
use super::remote::Remote;
use super::session::Session;
use super::sound::Sound;
use super::stage::Stage;
use super::timeline::TimelinePanel;
use super::widgets::Notice;
use super::{Launch, theme};
use crate::edit::{Drafts, SketchFolder, Workspace};

/// In a lower window, the gallery makes way for the editor and the timeline.
const ROOM_FOR_BOTH: f32 = 900.0;

pub(crate) struct Studio {
    pub playback: Playback,
    pub stage: Stage,
    pub session: Session,
    /// Panels, shortcuts and dialogs add to these, and they are carried out before the frame is drawn.
    pub commands: Vec<Command>,
    /// A control has the keyboard.
    pub is_typing: bool,
    pub is_quitting: bool,
    pub memory: Memory,
    pub editor: Editor,
    pub remote: Remote,
    pub drafts: Drafts,
    folder: SketchFolder,
    timeline: TimelinePanel,
    sound: Sound,
    exporter: Exporter,
    presentation: Option<Presentation>,
    debugger: Debugger,
    controls: Controls,
    question: Option<Question>,
    /// A file, and when it was dropped, until it is known where.
    dropped: Option<(PathBuf, f64)>,
    gallery: Gallery,
    palette: Option<Palette>,
    /// The palette has taken the keyboard from the editor, and will give it back.
    was_in_editor: bool,
    problems: Problems,
    notice: Notice,
    dialogs: Dialogs,
    context: Context,
    inbox: Receiver<Event>,
    shows_ui: bool,
    /// It began with only the picture, and the user has not asked for more.
    is_bare: bool,
    /// A drag or a typed number is under way, and is not yet a step to undo or to save.
    is_adjusting: bool,
}

impl Studio {
    pub(crate) fn new(gpu: Gpu, mut memory: Memory, mut launch: Launch, context: &Context) -> Result<Self> {
        theme::apply(context);
        context.add_plugin(InputQueue::default());
        let (events, inbox) = EventSender::new(context);
        let layout = memory.now.editor;
        let mut editor = Editor::new(layout, Workspace::new(&launch.request));
        let failures = events.clone();
        let mut drafts = Drafts::new(&launch.state_folder, move |error| failures.post(Event::Failed(error)));
        let mut values = None;
        // Without the panels, nobody would learn that the picture is not the file's.
        if launch.shows_ui && !launch.presents {
            values = filing::recover(&mut drafts, &mut editor, launch.shows_gallery);
        }
        filing::adopt(&mut launch.request, &editor.workspace);
        memory.note_opened(&launch.request.source.path);
        let playback = Playback::new(gpu.clone());
        Ok(Self {
            remote: Remote::new(&launch.remote, launch.request.options.polls, &events)?,
            timeline: TimelinePanel::new(memory.now.timeline),
            sound: Sound::new(memory.now.volume, memory.now.webcam.clone()),
            exporter: Exporter::new(events.clone()),
            presentation: launch.presents.then(|| Presentation::new(context, &playback, true)),
            drafts,
            folder: SketchFolder::of(&launch.request),
            session: Session::new(gpu, launch.request, launch.start, values, &events)?,
            playback,
            stage: Stage::new(memory.now.shape),
            commands: Vec::from_iter(launch.webcam.map(|name| Command::Sound(sound::Action::UseWebcam(name)))),
            is_typing: false,
            is_quitting: false,
            memory,
            editor,
            debugger: Debugger::default(),
            controls: Controls::default(),
            question: None,
            dropped: None,
            gallery: Gallery::new(launch.shows_gallery, launch.graphics),
            palette: None,
            was_in_editor: false,
            problems: Problems::default(),
            notice: Notice::default(),
            dialogs: Dialogs::new(events),
            context: context.clone(),
            inbox,
            shows_ui: launch.shows_ui,
            is_bare: !launch.shows_ui,
            is_adjusting: false,
        })
    }

    pub(crate) fn title(&self) -> String {
        let mark = if self.has_unsaved_changes() { " *" } else { "" };
        format!("{}{mark} - shadepad", self.session.sketch.name().replace(char::is_control, " "))
    }

    /// Takes in what other threads have sent.
    pub(crate) fn handle_events(&mut self) {
        let earlier = self.session.sketch.plan.clone();
        // The watchers report a file as missing only after a while, so a folder that is being swapped is not followed.
        while let Ok(event) = self.inbox.try_recv() {
            match event {
                Event::ValuesFileChanged => {
                    self.follow_folder();
                    self.session.refresh_tweaks(&mut self.playback);
                }
                Event::Command(command) => self.commands.push(command),
                Event::Failed(error) => self.notice.complain(Err(error)),
            }
        }
        while let Some(build) = self.session.sketch.poll() {
            self.follow_folder();
            if build.request.source.path != self.session.sketch.request.source.path {
                continue;
            }
            self.editor.sync_with_build(&build);
            match self.session.judge_mesh(&build) {
                Ok(()) => self.session.sketch.offer(build),
                refusal => self.notice.complain(refusal),
            }
        }
        let taken = self.session.install_builds(&mut self.playback);
        self.ask_for_sound(earlier.as_deref());
        self.notice.complain(taken);
        self.stage.follow(&self.playback);
    }

    fn all_problems(&self) -> Vec<Diagnostic> {
        self.session.problems().chain(self.playback.errors()).chain(self.remote.rocket.problems()).cloned().collect()
    }

    /// Carries out commands and draws the sketch. Says whether another frame should follow at once.
    pub(crate) fn update(&mut self) -> bool {
        // Whatever uses the GPU may never return, so edits go to the draft first.
        self.keep_draft();
        self.playback.catch_up();
        let commands = std::mem::take(&mut self.commands);
        let had_commands = !commands.is_empty();
        for command in commands {
            let outcome = self.execute(command);
            self.notice.refuse(outcome);
            self.keep_draft();
        }
        self.stage.follow(&self.playback);
        self.revise();

        self.perform();
        let is_moving = self.stage.update(&mut self.playback) | self.show_findings();
        print_diagnostics(&self.playback.take_new_errors());
        let is_presenting = self.present();
        self.exporter.update(&self.context, &mut self.notice);
        // After drawing, which uses up the triggers.
        let is_settling = self.is_settling();
        if is_settling {
            self.settle();
        }
        self.make_room();
        self.remember_panels();
        self.notice.take_news() || is_moving || had_commands || is_settling || is_presenting
    }

    /// Closes the gallery for a panel that has just opened.
    fn make_room(&mut self) {
        let before = &self.memory.now;
        let has_opened =
            (self.editor.layout.open && !before.editor.open) || (self.timeline.layout.open && !before.timeline.open);
        self.gallery.is_open &= !has_opened || self.context.content_rect().height() >= ROOM_FOR_BOTH;
    }

    fn remember_panels(&mut self) {
        let now = &mut self.memory.now;
        (now.editor, now.timeline, now.volume) = (self.editor.layout, self.timeline.layout, self.sound.volume);
        now.webcam.clone_from(&self.sound.webcam_name);
        now.shape = self.stage.shape();
        if !self.is_adjusting {
            self.memory.save_panels();
        }
    }

    /// Whether the changes so far are to become a step now.
    fn is_settling(&mut self) -> bool {
        let tweaks = &self.session.tweaks;
        if self.is_adjusting || self.timeline.recorder.is_taking() || self.session.sketch.plan.is_none() {
            return false;
        } else if tweaks.is_touched {
            self.editor.pass_undo_to_project();
            return true;
        }
        tweaks.remote_delay().inspect(|&delay| self.context.request_repaint_after(delay)).is_some_and(|it| it.is_zero())
    }

    /// Saves what the user has chosen so far.
    pub(crate) fn settle(&mut self) {
        self.follow_folder();
        let tweaks = &mut self.session.tweaks;
        if self.timeline.recorder.is_taking() {
            tweaks.is_touched |=
                self.timeline.recorder.stop(&mut self.playback.player.input.controls, &mut tweaks.timeline);
        }
        let settled = self.session.settle(&self.playback);
        self.notice.complain(settled);
        self.keep_draft();
    }
}
