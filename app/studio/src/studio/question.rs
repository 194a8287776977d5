//! What the window asks before it goes on: whether to save or to stop an export, where to put a copy, and
//! what went into it.

use std::path::{Path, PathBuf};

use egui::{Context, Label, RichText, ScrollArea, Ui};

use crate::command::Command;
use crate::edit::Copied;
use crate::theme;
use crate::widgets::{answer_field, answers, modal, typed_path};

pub(super) struct Question {
    topic: Topic,
    /// What the user was about to do.
    pub sequel: Option<Command>,
    /// Why the last answer did not work.
    refusal: Option<String>,
    is_new: bool,
}

enum Topic {
    Unsaved {
        /// Of the documents with unsaved text.
        titles: Vec<String>,
        has_values: bool,
    },
    Copied(Box<Copied>),
    /// The path as it is being typed.
    Copy(String),
    /// The file that is being written.
    Exporting(PathBuf),
}

pub(super) enum Answer {
    Continue,
    Save,
    Discard,
    StopExporting,
    Browse(PathBuf),
    CopyTo(PathBuf),
    Cancel,
}

impl Question {
    pub(super) fn unsaved(titles: Vec<String>, has_values: bool, sequel: Command) -> Self {
        Self { topic: Topic::Unsaved { titles, has_values }, sequel: Some(sequel), refusal: None, is_new: true }
    }

    pub(super) fn copied(copied: Copied, sequel: Option<Command>) -> Self {
        Self { topic: Topic::Copied(Box::new(copied)), sequel, refusal: None, is_new: true }
    }

    pub(super) fn copy(suggestion: &Path, sequel: Option<Command>) -> Self {
        Self { topic: Topic::Copy(suggestion.display().to_string()), sequel, refusal: None, is_new: true }
    }

    pub(super) fn exporting(file: &Path) -> Self {
        Self { topic: Topic::Exporting(file.into()), sequel: Some(Command::Quit), refusal: None, is_new: true }
    }

    pub(super) fn is_about_export(&self) -> bool {
        matches!(self.topic, Topic::Exporting(_))
    }

    pub(super) fn refused(self, cause: &str) -> Self {
        Self { refusal: Some(cause.into()), ..self }
    }

    pub(super) fn show(&mut self, context: &Context) -> Option<Answer> {
        let response = modal(context, "question", |ui| {
            // The first frame of a modal only measures it.
            let takes_focus = !ui.is_sizing_pass() && std::mem::take(&mut self.is_new);
            match &mut self.topic {
                Topic::Unsaved { titles, has_values } => unsaved(ui, titles, *has_values, takes_focus),
                Topic::Copied(report) => copied(ui, report, takes_focus),
                Topic::Exporting(file) => exporting(ui, file, takes_focus),
                Topic::Copy(path) => copy(ui, path, self.refusal.as_deref(), takes_focus),
            }
        });
        let is_cancelled = response.should_close();
        response.inner.or(is_cancelled.then_some(Answer::Cancel))
    }
}

fn unsaved(ui: &mut Ui, titles: &[String], has_values: bool, takes_focus: bool) -> Option<Answer> {
    ui.label(theme::heading("Save your changes?"));
    if !titles.is_empty() {
        ui.label(format!("There is unsaved text in {}.", titles.join(", ")));
    }
    if has_values {
        ui.label("There are unsaved values, keys or presets.");
    }
    answers(ui, [("Save changes", Answer::Save), ("Cancel", Answer::Cancel), ("Discard", Answer::Discard)], takes_focus)
}

fn exporting(ui: &mut Ui, file: &Path, takes_focus: bool) -> Option<Answer> {
    ui.label(theme::heading("Stop the export?"));
    ui.label(format!("{} is not finished yet.", file.display()));
    answers(ui, [("Keep exporting", Answer::Cancel), ("Stop and quit", Answer::StopExporting)], takes_focus)
}

fn copy(ui: &mut Ui, path: &mut String, refusal: Option<&str>, takes_focus: bool) -> Option<Answer> {
    ui.label(theme::heading("Save a copy"));
    let is_entered = answer_field(ui, "Where the copy goes", path, refusal, takes_focus);
    let path = typed_path(path);
    let offered = [
        ("Save here", Answer::CopyTo(path.clone())),
        ("Cancel", Answer::Cancel),
        ("Browse…", Answer::Browse(path.clone())),
    ];
    answers(ui, offered, false).or(is_entered.then_some(Answer::CopyTo(path)))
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
