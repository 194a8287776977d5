//! What the window asks before it goes on: whether to save, and where to put a copy.

use std::path::{Path, PathBuf};

use egui::{Align, Button, Context, Id, Key, Layout, Modal, RichText, TextEdit, Ui};

use crate::ui::command::Command;
use crate::ui::theme;

const WIDTH: f32 = 440.0;

pub(super) struct Question {
    topic: Topic,
    /// What the user was about to do.
    pub sequel: Option<Command>,
    /// Why the last answer did not work.
    refusal: Option<String>,
    is_new: bool,
}

enum Topic {
    /// The titles of the documents.
    Unsaved(Vec<String>),
    /// The path as it is being typed.
    Copy(String),
}

pub(super) enum Answer {
    Save,
    Discard,
    Browse(PathBuf),
    CopyTo(PathBuf),
    Cancel,
}

impl Question {
    pub(super) fn unsaved(titles: Vec<String>, sequel: Command) -> Self {
        Self { topic: Topic::Unsaved(titles), sequel: Some(sequel), refusal: None, is_new: true }
    }

    pub(super) fn copy(suggestion: &Path, sequel: Option<Command>) -> Self {
        Self { topic: Topic::Copy(suggestion.display().to_string()), sequel, refusal: None, is_new: true }
    }

    pub(super) fn refused(self, cause: &str) -> Self {
        Self { refusal: Some(cause.into()), ..self }
    }

    pub(super) fn show(&mut self, context: &Context) -> Option<Answer> {
        let frame = theme::card(theme::LINE).fill(theme::PANEL).inner_margin(18);
        let response = Modal::new(Id::unique("question")).frame(frame).show(context, |ui| {
            ui.set_width(WIDTH.min(context.content_rect().width() - 64.0).max(0.0));
            ui.spacing_mut().item_spacing.y = 10.0;
            // The first frame of a modal only measures it.
            let takes_focus = !ui.is_sizing_pass() && std::mem::take(&mut self.is_new);
            match &mut self.topic {
                Topic::Unsaved(titles) => unsaved(ui, titles, takes_focus),
                Topic::Copy(path) => copy(ui, path, self.refusal.as_deref(), takes_focus),
            }
        });
        let is_cancelled = response.should_close();
        response.inner.or(is_cancelled.then_some(Answer::Cancel))
    }
}

fn unsaved(ui: &mut Ui, titles: &[String], takes_focus: bool) -> Option<Answer> {
    ui.label(RichText::new("Save your changes?").heading().color(theme::BRIGHT));
    ui.label(format!("There is unsaved text in {}.", titles.join(", ")));
    buttons(ui, [("Save changes", Answer::Save), ("Cancel", Answer::Cancel), ("Discard", Answer::Discard)], takes_focus)
}

fn copy(ui: &mut Ui, path: &mut String, refusal: Option<&str>, takes_focus: bool) -> Option<Answer> {
    ui.label(RichText::new("Save a copy").heading().color(theme::BRIGHT));
    let label = ui.label("Where the copy goes");
    let field = ui.add(TextEdit::singleline(path).desired_width(f32::INFINITY).margin(6.0)).labelled_by(label.id);
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if takes_focus || is_entered {
        field.request_focus();
    }
    if let Some(refusal) = refusal {
        ui.label(RichText::new(refusal).color(theme::ERROR));
    }
    let typed = Path::new(path.trim());
    let path =
        typed.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(typed.into(), |(rest, home)| home.join(rest));
    let answers = [
        ("Save here", Answer::CopyTo(path.clone())),
        ("Cancel", Answer::Cancel),
        ("Browse…", Answer::Browse(path.clone())),
    ];
    buttons(ui, answers, false).or(is_entered.then_some(Answer::CopyTo(path)))
}

/// From the right. The first is the usual answer.
fn buttons(ui: &mut Ui, answers: [(&str, Answer); 3], takes_focus: bool) -> Option<Answer> {
    let size = egui::vec2(ui.available_width(), theme::ROW_HEIGHT);
    let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let mut chosen = None;
        for (index, (label, answer)) in answers.into_iter().enumerate() {
            let text = if index == 0 { RichText::new(label).color(theme::ACCENT) } else { label.into() };
            let response = ui.add(Button::new(text));
            if index == 0 && takes_focus {
                response.request_focus();
            }
            chosen = chosen.or(response.clicked().then_some(answer));
        }
        chosen
    });
    row.inner
}
