//! The modal questions about a sketch's files: whether to save or to stop an export, where to put a copy, and what to call
//! a pass or an include. It also reports what went into a copy.

use std::path::{Path, PathBuf};

use egui::{Context, Label, RichText, ScrollArea, Ui};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files;

use super::transient_work::TransientWork;
use crate::command::Command;
use crate::command::passes::Naming;
use crate::edit::{Copied, Document};
use crate::export;
use crate::session::{self, Session};
use crate::theme;
use crate::widgets::{Prompt, Reply, answer_field, answers, modal, typed_path};

#[derive(Default)]
pub(super) struct Questions {
    open: Option<Question>,
    naming: Option<(Naming, Prompt)>,
    /// The user has just answered for the transient work, so the pending command need not ask again.
    has_settled_work: bool,
}

struct Question {
    topic: Topic,
    /// The command that waits for the answer.
    pending: Option<Command>,
    /// Why the last answer did not work.
    error: Option<Error>,
    is_new: bool,
}

enum Topic {
    Unsaved {
        /// The titles of the documents with unsaved text.
        titles: Vec<String>,
        has_values: bool,
        /// Each with whether saving keeps it.
        transient: Vec<(TransientWork, bool)>,
    },
    Copied(Box<Copied>),
    /// With the answer as it is being typed.
    Path(Purpose, String),
    /// The file that is being written.
    Exporting(PathBuf),
}

/// What is written to the path that is asked for.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Copy,
    Folder,
    Bake,
}

pub(super) enum Answer {
    Continue,
    Save,
    Discard,
    StopExporting,
    Browse(PathBuf),
    Path(PathBuf),
    Cancel,
}

impl Questions {
    pub(super) fn is_open(&self) -> bool {
        self.open.is_some() || self.naming.is_some()
    }

    /// Commits the session's edits, and returns whether `command`, which leaves the sketch, must wait for an answer.
    pub(super) fn ask_before_leaving(
        &mut self,
        command: &Command,
        session: &mut Session,
        export: Option<&Path>,
    ) -> bool {
        if let (Command::Quit, Some(file)) = (command, export) {
            self.open = Some(Question::new(Topic::Exporting(file.into()), Some(Command::Quit)));
            return true;
        }
        // The folder has all that the sketch had, and the report of its copy may be open, with a command that waits.
        if session.is_converted() && matches!(command, Command::Open(_)) {
            return false;
        }
        // A recording that is under way goes into the take first.
        session.commit();
        let mut transient =
            if std::mem::take(&mut self.has_settled_work) { Vec::new() } else { TransientWork::of(&session.engine) };
        // Looking around a built-in sketch is no work.
        transient
            .retain(|work| *work == TransientWork::Gestures || !session.is_built_in() || session.has_unsaved_changes());
        self.ask_to_save(command, session, transient)
    }

    /// Like [`Self::ask_before_leaving`], where gestures and overrides are only play, as in a preview or a performance.
    pub(super) fn ask_to_save_edits(&mut self, command: &Command, session: &mut Session) -> bool {
        session.commit();
        self.ask_to_save(command, session, Vec::new())
    }

    fn ask_to_save(&mut self, command: &Command, session: &Session, transient: Vec<TransientWork>) -> bool {
        // Whoever saves something else should not find their curves changed by a value that they only tried.
        let is_sole_question = !session.has_unsaved_changes() && transient.len() == 1;
        let with_choice = |work: TransientWork| {
            let is_kept = is_sole_question || !work.changes_curves();
            (work, is_kept)
        };
        self.open = (session.has_unsaved_changes() || !transient.is_empty()).then(|| {
            let transient = transient.into_iter().map(with_choice).collect();
            let titles = session.editor.workspace.modified().map(Document::title).collect();
            let has_values = session.engine.project.has_unsaved();
            Question::new(Topic::Unsaved { titles, has_values, transient }, Some(command.clone()))
        });
        self.open.is_some()
    }

    /// `error` is why the sketch could not be saved in place.
    pub(super) fn ask_for_copy_path(&mut self, pending: Option<Command>, error: Option<Error>, session: &mut Session) {
        self.ask_for_path(Purpose::Copy, pending, session);
        self.open = self.open.take().map(|question| Question { error, ..question });
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose, pending: Option<Command>, session: &mut Session) {
        session.check_for_folder_move();
        let workspace = &session.editor.workspace;
        let suggestion = match purpose {
            Purpose::Copy => workspace.free_path_for_copy(),
            Purpose::Folder => workspace.free_path_with("".as_ref()),
            Purpose::Bake => workspace.free_path_with("shadertoy.glsl".as_ref()),
        };
        self.open = Some(Question::new(Topic::Path(purpose, suggestion.display().to_string()), pending));
    }

    pub(super) fn ask_for_name(&mut self, naming: Naming) {
        let prompt = match &naming {
            Naming::Pass(name) => Prompt::new("Rename the pass", "Name", "Rename", name),
            Naming::NewInclude => Prompt::new("Include a file", "Name", "Include it", "common.glsl"),
            Naming::Include(file) => Prompt::new(
                "Rename the file",
                "Name",
                "Rename",
                &file.file_name().unwrap_or_default().to_string_lossy(),
            ),
        };
        self.naming = Some((naming, prompt));
    }

    /// Saves the text and the project, and then goes on with `pending`. For a sketch that has no file of its own, or
    /// whose values file cannot be written, it asks where to save a copy.
    pub(super) fn save(
        &mut self,
        pending: Option<Command>,
        session: &mut Session,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        if session.is_built_in() {
            self.ask_for_copy_path(pending, None, session);
            return Ok(());
        }
        session.check_for_folder_move();
        // Hidden panels would hide the reason for a failure.
        session.editor.save().inspect_err(|_| commands.push(Command::ShowUi))?;
        session.engine.project.confirm_provisional();
        match session.engine.project.save() {
            Ok(()) => commands.extend(pending),
            // Plain Ctrl+S was for the text, which is saved now. A dialog would interrupt the typing.
            Err(error) if pending.is_none() => return Err(error),
            Err(error) => self.ask_for_copy_path(pending, Some(error), session),
        }
        Ok(())
    }

    pub(super) fn show(
        &mut self,
        context: &Context,
        session: &mut Session,
        is_exporting: bool,
        commands: &mut Vec<Command>,
    ) {
        self.open.take_if(|question| matches!(question.topic, Topic::Exporting(_)) && !is_exporting);
        if let Some(answer) = self.open.as_mut().and_then(|question| question.show(context)) {
            let result = self.answer(answer, session, commands);
            // After a failure the sketch stays open, and may be painted on.
            self.has_settled_work &= result.is_ok();
            session.notice.report_prominently(result);
            context.request_repaint();
        } else if self.open.is_none() {
            self.show_naming(context, session);
        }
    }

    fn show_naming(&mut self, context: &Context, session: &mut Session) {
        let Some((naming, prompt)) = &mut self.naming else { return };
        let Some(reply) = prompt.show(context) else { return };
        match reply {
            Reply::Accepted(name) if let Err(error) = session.restructure(naming.clone().with_name(name.clone())) => {
                prompt.refusal = Some(error.message().into());
            }
            _ => self.naming = None,
        }
        context.request_repaint();
    }

    pub(super) fn answer(&mut self, answer: Answer, session: &mut Session, commands: &mut Vec<Command>) -> Result<()> {
        let question = self.open.take();
        let pending = question.as_ref().and_then(|question| question.pending.clone());
        if let Some(Question { topic: Topic::Unsaved { transient, .. }, .. }) = &question
            && !transient.is_empty()
        {
            self.has_settled_work = pending.is_some();
            for (work, is_kept) in transient {
                if *is_kept && matches!(answer, Answer::Save) {
                    work.keep(&mut session.engine)?;
                }
            }
        }
        match answer {
            // The report of a copy only informs, so closing it in any way goes on.
            Answer::Cancel if matches!(question, Some(Question { topic: Topic::Copied(_), .. })) => {
                commands.extend(pending)
            }
            Answer::Cancel => self.has_settled_work = false,
            Answer::Continue => commands.extend(pending),
            Answer::Save => self.save(pending, session, commands)?,
            Answer::Discard => {
                session.editor.discard();
                session.engine.project.discard_unsaved();
                commands.extend(pending);
            }
            Answer::StopExporting => {
                commands.push(Command::StopExport);
                commands.extend(pending);
            }
            Answer::Browse(suggestion) => {
                commands.push(Command::BrowseCopyPath(suggestion));
                self.open = question;
            }
            Answer::Path(path) => {
                let purpose =
                    if let Some(Question { topic: Topic::Path(it, _), .. }) = question { it } else { Purpose::Copy };
                let copied = match write(purpose, &path, session, commands) {
                    Ok(copied) => copied,
                    Err(error) => {
                        let Some(question) = question else { return Err(error) };
                        self.open = Some(Question { error: Some(error), ..question });
                        return Ok(());
                    }
                };
                let mut pending = pending;
                if let (Some(Command::Passes(action)), Some(copied)) = (&mut pending, &copied) {
                    action.follow_moves(&copied.moves);
                }
                match copied.filter(Copied::needs_report) {
                    // Files that came from outside the sketch's folder are listed before anything else happens.
                    Some(copied) => self.open = Some(Question::new(Topic::Copied(Box::new(copied)), pending)),
                    None => commands.extend(pending),
                }
            }
        }
        Ok(())
    }
}

/// Returns the copy that this has taken, if any.
fn write(purpose: Purpose, path: &Path, session: &mut Session, commands: &mut Vec<Command>) -> Result<Option<Copied>> {
    match purpose {
        Purpose::Copy => session.save_copy(path).map(Some),
        Purpose::Folder => {
            let (copied, folder) = session::make_folder(session, path)?;
            commands.extend(folder.map(Command::Open));
            Ok(copied)
        }
        Purpose::Bake => {
            let baked = session::bake(session)?;
            let remarks = String::from_iter(export::remarks(&baked).iter().map(|it| format!("\nNote that {it}.")));
            files::create_all(Path::new(""), &[(path.into(), baked.bytes)])?;
            session.notice.info(format!("Saved {}{remarks}", path.display()));
            Ok(None)
        }
    }
}

impl Question {
    fn new(topic: Topic, pending: Option<Command>) -> Self {
        Self { topic, pending, error: None, is_new: true }
    }

    fn show(&mut self, context: &Context) -> Option<Answer> {
        let response = modal(context, "question", |ui| {
            // The first frame of a modal only measures it.
            let takes_focus = !ui.is_sizing_pass() && std::mem::take(&mut self.is_new);
            let error = self.error.as_ref().map(Error::message);
            match &mut self.topic {
                Topic::Unsaved { titles, has_values, transient } => {
                    unsaved(ui, titles, *has_values, transient, takes_focus)
                }
                Topic::Copied(report) => copied(ui, report, takes_focus),
                Topic::Exporting(file) => exporting(ui, file, takes_focus),
                Topic::Path(purpose, typed) => path(ui, *purpose, typed, error, takes_focus),
            }
        });
        let is_cancelled = response.should_close();
        response.inner.or(is_cancelled.then_some(Answer::Cancel))
    }
}

fn unsaved(
    ui: &mut Ui,
    titles: &[String],
    has_values: bool,
    transient: &mut [(TransientWork, bool)],
    takes_focus: bool,
) -> Option<Answer> {
    ui.label(theme::heading("Save your changes?"));
    if !titles.is_empty() {
        ui.label(format!("There is unsaved text in {}.", titles.join(", ")));
    }
    if has_values {
        ui.label("There are unsaved values, keyframes or presets.");
    }
    for (work, is_kept) in transient {
        let [remark, offer] = work.describe();
        ui.label(remark);
        ui.checkbox(is_kept, offer);
    }
    answers(ui, [("Save changes", Answer::Save), ("Cancel", Answer::Cancel), ("Discard", Answer::Discard)], takes_focus)
}

fn exporting(ui: &mut Ui, file: &Path, takes_focus: bool) -> Option<Answer> {
    ui.label(theme::heading("Stop the export?"));
    ui.label(format!("{} is not finished yet.", file.display()));
    answers(ui, [("Keep exporting", Answer::Cancel), ("Stop and quit", Answer::StopExporting)], takes_focus)
}

fn path(ui: &mut Ui, purpose: Purpose, typed: &mut String, error: Option<&str>, takes_focus: bool) -> Option<Answer> {
    let [heading, label] = match purpose {
        Purpose::Copy => ["Save the sketch", "Where it goes"],
        Purpose::Folder => ["Give the sketch a folder", "The folder"],
        Purpose::Bake => ["Bake for Shadertoy", "Where the shader goes"],
    };
    ui.label(theme::heading(heading));
    if matches!(purpose, Purpose::Folder) {
        ui.label(
            "Passes are files in a folder. The sketch is copied there with its values, and you go on in the copy.",
        );
    }
    let is_entered = answer_field(ui, label, typed, error, takes_focus);
    let path = typed_path(typed);
    let offered = [
        ("Save here", Answer::Path(path.clone())),
        ("Cancel", Answer::Cancel),
        ("Browse…", Answer::Browse(path.clone())),
    ];
    answers(ui, offered, false).or(is_entered.then_some(Answer::Path(path)))
}

fn copied(ui: &mut Ui, copied: &Copied, takes_focus: bool) -> Option<Answer> {
    ui.label(theme::heading("What is in the copy"));
    ScrollArea::vertical().max_height(ui.ctx().content_rect().height() / 2.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for (heading, paths) in [
            ("Taken from outside the sketch's folder:", &copied.from_outside),
            ("Left out, as the sketch uses nothing from them:", &copied.left_out),
            ("Missing, so they could not be copied:", &copied.missing),
        ] {
            if !paths.is_empty() {
                ui.label(heading);
            }
            for path in paths {
                ui.add(Label::new(RichText::new(path.display().to_string()).monospace().color(theme::BRIGHT)).wrap());
            }
        }
        if !copied.arguments.is_empty() {
            ui.label(format!("Open the copy with these arguments again: {}", copied.arguments.join(" ")));
        }
    });
    answers(ui, [("OK", Answer::Continue)], takes_focus)
}
