//! Saving a sketch and leaving it, without ever losing its unsaved text or values.

use std::path::{Path, PathBuf};

use shadepad_engine::hot_reload::OpenSketch;
use shadepad_sketch::error::{Error, Result, has_errors, report_outside_files};
use shadepad_sketch::files::{self, built_in};
use shadepad_sketch::request::Request;
use shadepad_sketch::saved::UnsavedValues;
use shadepad_sketch::{defaults, dialect};

use super::Studio;
use super::question::{Answer, Question};
use crate::command::Command;
use crate::edit::{Copied, Document, Drafts, Original, Recovered, SketchFolder, Workspace};
use crate::editor::Editor;
use crate::session::Session;

pub(super) const TEMPLATE: &str = include_str!("../../../../assets/untitled.frag");

impl Studio {
    pub(super) fn has_unsaved_changes(&self) -> bool {
        self.editor.has_unsaved_text() || self.session.tweaks.has_unsaved()
    }

    pub(super) fn keep_draft(&mut self) {
        self.drafts.keep(&self.editor.workspace, self.session.tweaks.unsaved());
    }

    /// If the sketch's folder has been renamed or moved, goes on there.
    pub(super) fn follow_folder(&mut self) {
        let Some(folder) = self.folder.find_move() else { return };
        self.editor.apply_folder_move(&folder);
        self.session.follow_folder(&folder, self.editor.workspace.unsaved());
        self.memory.note_opened(&folder.sketch);
        self.notice.info(format!("The sketch has moved to {}", folder.sketch.display()));
    }

    /// Says whether `command`, which leaves the sketch, has to wait for the user's answer.
    pub(super) fn asks_first(&mut self, command: &Command) -> bool {
        if let Some(file) = self.exporter.running().filter(|_| *command == Command::Quit) {
            self.question = Some(Question::exporting(file));
            return true;
        }
        self.settle();
        let titles = Vec::from_iter(self.editor.workspace.modified().map(Document::title));
        let asks = self.has_unsaved_changes();
        self.question = asks.then(|| Question::unsaved(titles, self.session.tweaks.has_unsaved(), command.clone()));
        asks
    }

    pub(super) fn show_question(&mut self) {
        self.question.take_if(|question| question.is_about_export() && self.exporter.running().is_none());
        if let Some(answer) = self.question.as_mut().and_then(|question| question.show(&self.context)) {
            let outcome = self.answer(answer);
            self.notice.refuse(outcome);
            self.context.request_repaint();
        }
    }

    pub(super) fn answer(&mut self, answer: Answer) -> Result<()> {
        let question = self.question.take();
        let sequel = question.as_ref().and_then(|question| question.sequel.clone());
        match answer {
            Answer::Cancel => {}
            Answer::Continue => self.commands.extend(sequel),
            Answer::Save => self.save(sequel)?,
            Answer::Discard => {
                self.editor.discard();
                self.session.discard_unsaved(&mut self.playback);
                self.commands.extend(sequel);
            }
            Answer::StopExporting => {
                self.exporter.abandon();
                self.commands.extend(sequel);
            }
            Answer::Browse(suggestion) => {
                self.dialogs.choose_copy_path(&suggestion);
                self.question = question;
            }
            Answer::CopyTo(path) => match (self.save_copy(&path), question) {
                (Ok(copied), _) => self.report_copy(copied, sequel),
                (Err(error), Some(question)) => self.question = Some(question.refused(error.message())),
                (Err(error), None) => return Err(error),
            },
        }
        Ok(())
    }

    /// A sketch without a file of its own, or whose values cannot be written, is saved as a copy.
    pub(super) fn save(&mut self, sequel: Option<Command>) -> Result<()> {
        if built_in::contains(self.editor.workspace.sketch()) {
            self.ask_for_copy_path(sequel);
            return Ok(());
        }
        self.follow_folder();
        // Hidden panels would hide the reason for a failure.
        self.editor.save().inspect_err(|_| self.shows_ui = true)?;
        match self.session.tweaks.save() {
            Ok(()) => self.commands.extend(sequel),
            // Plain Ctrl+S was for the text, which is saved now. A dialog would be in the way of typing on.
            Err(error) if sequel.is_none() => return Err(error),
            Err(error) => {
                self.ask_for_copy_path(sequel);
                self.question = self.question.take().map(|question| question.refused(error.message()));
            }
        }
        Ok(())
    }

    pub(super) fn ask_for_copy_path(&mut self, sequel: Option<Command>) {
        self.follow_folder();
        self.question = Some(Question::copy(&self.editor.workspace.free_path_for_copy(), sequel));
    }

    /// The sketch plays on from its new place.
    fn save_copy(&mut self, path: &Path) -> Result<Copied> {
        self.settle();
        let Session { tweaks, sketch: OpenSketch { plan, request, .. }, .. } = &self.session;
        let original =
            Original { request, saved: tweaks.choices(), values_file: tweaks.values_file(), plan: plan.as_deref() };
        let copied = self.editor.save_copy(&original, path)?;
        self.session.continue_in_copy(copied.request.clone(), &mut self.playback);
        self.folder = SketchFolder::of(&copied.request);
        self.memory.note_opened(&copied.request.source.path);
        Ok(copied)
    }

    /// Files that came from outside the sketch's folder are listed before anything else happens.
    fn report_copy(&mut self, copied: Copied, sequel: Option<Command>) {
        let path = copied.request.source.path.display();
        // A build that plays in spite of errors lacks media, and so will the copy's.
        let lacks_media =
            !self.session.sketch.is_out_of_date && has_errors(&Vec::from_iter(self.session.problems().cloned()));
        if copied.has_errors || lacks_media {
            self.notice.complain(Err(Error::new(format!("The copy at {path} has errors"))));
        } else {
            self.notice.info(format!("Saved {path}"));
        }
        report_outside_files(&copied.from_outside);
        if copied.needs_report() {
            self.question = Some(Question::copied(copied, sequel));
        } else {
            self.commands.extend(sequel);
        }
    }

    /// It is saved at once, unless there is other unsaved text that would be saved with it.
    pub(super) fn write_values(&mut self) -> Result<()> {
        let (Some(plan), mut unplaced) = (&self.session.sketch.plan, Vec::new()) else { return Ok(()) };
        let write =
            |sources: &mut _| unplaced = defaults::write(plan, &self.playback.player.input.controls.values, sources);
        let texts = self.editor.workspace.rewritten(&self.session.sketch.texts, write);
        let texts = texts.ok_or_else(|| Error::new("the text has changed since the last build; compile it first"))?;
        let saves = !self.editor.has_unsaved_text() && !built_in::contains(self.editor.workspace.sketch());
        if self.editor.restore(&texts) {
            self.session.expects_defaults = true;
            if saves {
                self.editor.save()?;
            }
            self.notice
                .info(format!("The values are in the source{}", if saves { "" } else { ", which is not saved yet" }));
        }
        match unplaced.as_slice() {
            [] => Ok(()),
            names => Err(Error::new(format!("the source has no place for the value of {}", names.join(", ")))),
        }
    }

    pub(super) fn open(&mut self, path: PathBuf) {
        self.leave();
        self.memory.note_opened(&path);
        self.editor.open(Workspace::new(&Request::new(path.clone())));
        let values = recover(&mut self.drafts, &mut self.editor, false);
        self.session.open(path, self.editor.workspace.unsaved(), values);
        self.folder = SketchFolder::of(&self.session.sketch.request);
    }

    pub(super) fn open_text(&mut self, text: &str) {
        self.leave();
        self.editor.open(Workspace::untitled(text, dialect::extension_for(text).unwrap_or("frag")));
        self.editor.open_and_focus();
        self.session.open(self.editor.workspace.sketch().into(), self.editor.workspace.unsaved(), None);
        self.folder = SketchFolder::of(&self.session.sketch.request);
    }

    /// Saves what belongs to the sketch that was open, and lets go of it.
    fn leave(&mut self) {
        self.settle();
        self.debugger.stop();
        self.timeline.clear();
        self.remote.clear();
        self.sound.close_inputs();
        self.exporter.clear();
    }
}

/// Takes up the draft of the editor's sketch, or with `takes_any` of whichever sketch. Returns the draft's values.
pub(super) fn recover(drafts: &mut Drafts, editor: &mut Editor, takes_any: bool) -> Option<UnsavedValues> {
    let Recovered { workspace, values } = drafts.recover(if takes_any { None } else { Some(&editor.workspace) })?;
    editor.recover(workspace);
    values
}

/// Makes the request that of the editor's sketch, which a recovered draft may have changed.
pub(super) fn adopt(request: &mut Request, workspace: &Workspace) {
    if files::identity(&request.source.path) != workspace.sketch() {
        (request.source.path, request.source.project) =
            (workspace.sketch().into(), workspace.project().map(String::from));
    }
    request.source.unsaved = workspace.unsaved();
}
