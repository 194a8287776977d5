//! Opens sketches and folders, from the command line, the menus and the browser.

use std::path::PathBuf;

use shadepad_sketch::authoring::{NewPass, Template};
use shadepad_sketch::files::{self, Files, Texts};
use shadepad_sketch::request::{Request, SketchSource, TextureChoice};
use shadepad_sketch::values::Values;
use shadepad_sketch::{dialect, listing};

use super::panels::Panels;
use super::question::Questions;
use crate::Launch;
use crate::command::browser::Action;
use crate::command::{Command, passes};
use crate::dialogs::Dialogs;
use crate::session::Session;

/// A folder without a manifest goes to the browser, and a small sketch plays until the user has chosen one.
pub(super) fn at_launch(launch: &mut Launch, panels: &mut Panels) {
    let source = &mut launch.request.source;
    if listing::is_collection(&source.path) {
        let photo = std::mem::take(&mut source.companions).pop();
        let template = if photo.is_some() { Template::FILTER } else { Template::ALL[0] };
        panels.browse(std::mem::replace(&mut source.path, template.path()));
        let choice = photo.map(|file| TextureChoice { pass: None, sampler: dialect::FIRST_IMAGE.into(), file });
        launch.request.overrides.textures.extend(choice);
        panels.browser.is_previewing = true;
    } else {
        panels.browser.offer(&source.path);
    }
}

pub(super) fn open(path: PathBuf, panels: &mut Panels, session: &mut Session) {
    open_as_working_sketch(Request::new(path), panels, session);
}

fn open_as_working_sketch(request: Request, panels: &mut Panels, session: &mut Session) {
    panels.browser.set_working_sketch(&request);
    switch_to(SketchSource { unsaved: Texts::default(), ..request.source }, panels, session);
    session.restore_arguments(request.overrides);
}

/// A sketch that was paused when the browser left it shows the same moment again.
fn return_to(home: Request, panels: &mut Panels, session: &mut Session) {
    open_as_working_sketch(home, panels, session);
    if let Some((time, start)) = panels.browser.working_pause.take().zip(session.engine.sketch.start_mut()) {
        (start.time, start.is_paused) = (time, true);
    }
}

fn switch_to(source: SketchSource, panels: &mut Panels, session: &mut Session) {
    panels.forget_sketch();
    panels.browser.thumbnails.forget(session.path());
    if source.project.is_none() {
        panels.browser.offer(&source.path);
    }
    session.open(source, true);
}

/// Opens the sketch of a set whose cue is due.
pub(super) fn open_cued(path: PathBuf, panels: &mut Panels, session: &mut Session) {
    let request = Request::new(path);
    panels.browser.set_working_sketch(&request);
    panels.forget_sketch_but_inputs();
    // An audience is to see the saved sketch. Its draft waits until it is opened by hand.
    session.open(request.source, false);
    // The build that was made ahead plays in this very frame.
    session.poll(&mut panels.live.mixer);
}

pub(super) fn browse(
    action: Action,
    panels: &mut Panels,
    session: &mut Session,
    questions: &mut Questions,
    dialogs: &Dialogs,
    commands: &mut Vec<Command>,
) {
    let command = Command::Browser(action.clone());
    match action {
        Action::Toggle => panels.browser.toggle(session.path()),
        Action::ChooseFolder => {
            if !panels.browser.is_open {
                panels.browser.toggle(session.path());
            }
            dialogs.choose_folder_to_browse();
        }
        Action::Show(path) => panels.browse(path),
        Action::Open(..) if !panels.browser.is_previewing && questions.ask_before_leaving(&command, session, None) => {}
        Action::Open(..) | Action::Back if questions.ask_to_save_edits(&command, session) => {}
        Action::Open(path, project) => {
            // The sketch may have been saved as a copy since it was opened. For a user who has no sketch yet, the first
            // one that they tune is that.
            let is_tuned =
                session.engine.project.last_step() != 0 && session.engine.project.data().values != Values::default();
            if !panels.browser.is_previewing || (panels.browser.working_sketch.is_none() && is_tuned) {
                panels.browser.set_working_sketch(&session.engine.sketch.request);
                panels.browser.working_name = session.engine.sketch.name();
                let playback = &session.engine.playback;
                panels.browser.working_pause =
                    (!playback.transport.is_playing).then_some(playback.player.input.clock.time);
            }
            let browser = &mut panels.browser;
            browser.is_previewing = true;
            browser.photo = session.photo().cloned().or(browser.photo.take());
            let is_filter = Files::default().source(&path).is_ok_and(|it| dialect::filter_input(&it.text).is_some());
            let mut companions = Vec::from_iter(dialect::p5_partner(&path, &mut Files::default()));
            if is_filter {
                companions.extend(browser.photo.clone());
            }
            switch_to(SketchSource { path, project, companions, ..SketchSource::default() }, panels, session);
        }
        Action::Back => {
            if let Some(home) = panels.browser.sketch_to_return_to().cloned() {
                return_to(home, panels, session);
            }
        }
        Action::AddAsPass(file) => {
            if let Some(home) = panels.browser.sketch_to_return_to().cloned() {
                if questions.ask_to_save_edits(&command, session) {
                    return;
                }
                return_to(home, panels, session);
            } else if panels.browser.is_previewing && files::identity(&file) == files::identity(session.path()) {
                // There is no sketch to add it to, so it becomes the first pass of one.
                return commands.push(Command::MakeFolder);
            }
            commands.push(Command::Passes(passes::Action::add(NewPass::File(files::absolute(&file)))));
        }
    }
}
