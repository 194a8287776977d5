//! Errors and notices, over the picture.

use egui::{Align2, Area, Color32, Context, Id, Label, Rect, RichText, ScrollArea, Ui, vec2};
use shaderc_core::{Diagnostic, Severity};

use super::command::Command;
use super::studio::Studio;
use super::theme;

const MARGIN: f32 = 16.0;
const GREATEST_WIDTH: f32 = 800.0;
/// The rest are on standard error.
const MOST_SHOWN: usize = 50;

pub(crate) fn show(context: &Context, picture: Rect, studio: &mut Studio) {
    let wanted = |severity| studio.problems().filter(move |problem| problem.severity == severity);
    let warnings = wanted(Severity::Warning).filter(|_| studio.shows_warnings);
    let shown: Vec<&Diagnostic> = wanted(Severity::Error).chain(warnings).take(MOST_SHOWN).collect();
    if let Some(first) = shown.first() {
        let is_out_of_date =
            first.severity == Severity::Error && studio.is_out_of_date && studio.player.graph().is_some();
        card(context, picture, color(first), |ui| list(ui, &shown, is_out_of_date, picture));
    } else if studio.player.graph().is_some_and(|graph| graph.has_stand_ins) {
        card(context, picture, theme::LINE, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label("Generated pictures stand in for Shadertoy's stock media.");
                Command::ChooseMedia.offer(ui, &mut studio.commands);
            });
        });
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
