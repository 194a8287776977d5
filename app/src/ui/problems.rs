//! Errors and notices, over the picture.

use egui::{Align2, Area, Color32, Context, Id, Label, Rect, RichText, ScrollArea, Sense, Ui, Vec2, vec2};
use shaderc_core::{Diagnostic, Severity};

use super::command::Command;
use super::session::Session;
use super::stage::Stage;
use super::theme;
use crate::gallery;

const MARGIN: f32 = 16.0;
const GREATEST_WIDTH: f32 = 800.0;
/// The rest are on standard error.
const MOST_SHOWN: usize = 50;

#[derive(Default)]
pub(crate) struct Problems {
    shows_warnings: bool,
}

impl Problems {
    pub(crate) fn show(
        &self,
        context: &Context,
        picture: Rect,
        problems: &[Diagnostic],
        session: &Session,
        stage: &Stage,
        commands: &mut Vec<Command>,
    ) {
        let wanted = |severity| problems.iter().filter(move |problem| problem.severity == severity);
        let warnings = wanted(Severity::Warning).filter(|_| self.shows_warnings);
        let shown: Vec<&Diagnostic> = wanted(Severity::Error).chain(warnings).take(MOST_SHOWN).collect();
        if let Some(first) = shown.first() {
            let is_out_of_date = first.severity == Severity::Error && session.is_out_of_date && session.plan.is_some();
            card(context, picture, color(first), |ui| list(ui, &shown, is_out_of_date, picture));
        } else if stage.player.graph().is_some_and(|graph| graph.has_stand_ins) {
            card(context, picture, theme::LINE, |ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.label("Generated pictures stand in for Shadertoy's stock media.");
                    Command::ChooseMedia.offer(ui, commands);
                });
            });
        }
    }

    /// For the right end of the bottom bar, which is filled from the right.
    pub(crate) fn status(&mut self, ui: &mut Ui, problems: &[Diagnostic], session: &Session) {
        let count = |severity| problems.iter().filter(|problem| problem.severity == severity).count();
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (text, color) = match (count(Severity::Error), count(Severity::Warning)) {
            (0, _) if session.plan.is_none() => ("Compiling".into(), theme::DIM),
            (0, 0) if gallery::contains(&session.request.path) => ("Running".into(), theme::GOOD),
            (0, 0) => ("Watching for saves".into(), theme::GOOD),
            (0, warnings) => (counted(warnings, "warning"), theme::WARNING),
            (errors, _) => (counted(errors, "error"), theme::ERROR),
        };
        if color == theme::WARNING {
            ui.toggle_value(&mut self.shows_warnings, text).on_hover_text("Show or hide the warnings");
        } else {
            ui.label(text);
        }
        let (dot, _) = ui.allocate_exact_size(Vec2::splat(8.0), Sense::hover());
        ui.painter().circle_filled(dot.center(), 3.5, color);
    }
}

fn card(context: &Context, picture: Rect, edge: Color32, content: impl FnOnce(&mut Ui)) {
    let area = Area::new(Id::unique("problems"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(picture.left_bottom() + vec2(MARGIN, -MARGIN));
    area.constrain_to(picture).show(context, |ui| {
        ui.set_max_width((picture.width() - 2.0 * MARGIN).clamp(0.0, GREATEST_WIDTH));
        theme::card(edge).show(ui, content)
    });
}

fn list(ui: &mut Ui, problems: &[&Diagnostic], is_out_of_date: bool, picture: Rect) {
    ui.take_available_width();
    let height = 0.4 * picture.height();
    ScrollArea::both().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(ui, |ui| {
        for problem in problems {
            let text = problem.to_string();
            let (headline, detail) = text.split_once('\n').unwrap_or((&text, ""));
            ui.add(Label::new(RichText::new(headline).monospace().color(color(problem))).wrap().selectable(true));
            if !detail.is_empty() {
                ui.add(Label::new(RichText::new(detail).monospace()).extend().selectable(true));
            }
        }
    });
    if is_out_of_date {
        ui.label(RichText::new("The last version that worked is still playing.").small().color(theme::DIM));
    }
}

fn color(problem: &Diagnostic) -> Color32 {
    match problem.severity {
        Severity::Error => theme::ERROR,
        Severity::Warning => theme::WARNING,
    }
}
