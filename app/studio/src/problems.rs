//! The list of errors and warnings: under the code, or on a card over the viewport while the editor is closed.

use egui::{
    Align, Align2, Area, Button, Color32, Context, CursorIcon, Frame, Id, Label, Layout, Panel, Rect, RichText,
    ScrollArea, Sense, Ui, Vec2, vec2,
};
use shadepad_engine::hot_reload::OpenSketch;
use shadepad_sketch::assist::fix_label;
use shadepad_sketch::authoring::MissingFile;
use shadepad_sketch::files::built_in;
use shaderc_core::{Diagnostic, Severity};

use super::command::editor::Action;
use super::command::{Command, passes};
use super::theme;
use super::widgets::{Icon, brief_place, counted, icon_button, note};

const MARGIN: f32 = 16.0;
const GREATEST_WIDTH: f32 = 800.0;
/// The width of the longest status. A wide bar keeps it free, so that the buttons stay put when the status changes.
const STATUS_WIDTH: f32 = 150.0;
const WIDE_BAR: f32 = 800.0;
/// Any more are only on standard error.
const MAX_SHOWN: usize = 50;
/// Under the code, a list of more rows than this scrolls.
const MAX_ROWS: f32 = 4.5;

#[derive(Default)]
pub(crate) struct Problems {
    shows_warnings: bool,
    has_closed_media_hint: bool,
}

impl Problems {
    /// The errors, and then the warnings if they are wanted.
    pub(crate) fn listed<'a>(&self, problems: &'a [Diagnostic]) -> Vec<&'a Diagnostic> {
        let wanted = |severity| problems.iter().filter(move |problem| problem.severity == severity);
        let mut listed = Vec::from_iter(wanted(Severity::Error));
        if self.shows_warnings {
            listed.extend(wanted(Severity::Warning));
        }
        listed.truncate(MAX_SHOWN);
        listed
    }

    /// Shows the card over the viewport's bottom left.
    pub(crate) fn show_card(
        &mut self,
        context: &Context,
        image: Rect,
        listed: &[&Diagnostic],
        sketch: &OpenSketch,
        has_stand_ins: bool,
        commands: &mut Vec<Command>,
    ) {
        if let Some(first) = listed.first() {
            let is_out_of_date = first.severity == Severity::Error && sketch.is_out_of_date && sketch.plan.is_some();
            card(context, image, color(first), |ui| list(ui, listed, is_out_of_date, image, commands));
        } else if has_stand_ins && !self.has_closed_media_hint {
            card(context, image, theme::LINE, |ui| {
                ui.horizontal_wrapped(|ui| {
                    self.has_closed_media_hint = icon_button(ui, Icon::Delete, "Close the hint").clicked();
                    ui.label("Generated images stand in for Shadertoy's stock media.");
                    Command::ChooseMedia.button(ui, commands);
                });
            });
        }
    }

    /// Shows the build's status at the right end of the bottom bar, which is filled from the right.
    pub(crate) fn status(&mut self, ui: &mut Ui, problems: &[Diagnostic], sketch: &OpenSketch) {
        let count = |severity| problems.iter().filter(|problem| problem.severity == severity).count();

        let (text, color) = match (count(Severity::Error), count(Severity::Warning)) {
            (0, _) if sketch.plan.is_none() => ("Compiling".into(), theme::DIM),
            (0, 0) if !sketch.request.source.unsaved.is_empty() => ("Running unsaved text".into(), theme::ACCENT),
            (0, 0) if built_in::contains(&sketch.request.source.path) => ("Running".into(), theme::GOOD),
            (0, 0) => ("Watching for saves".into(), theme::GOOD),
            (0, warnings) => (counted(warnings, "warning"), theme::WARNING),
            (errors, _) => (counted(errors, "error"), theme::ERROR),
        };
        let room = ui.available_width();
        if color == theme::WARNING {
            ui.toggle_value(&mut self.shows_warnings, text).on_hover_text("Show or hide the warnings");
        } else {
            ui.label(text);
        }
        let (dot, _) = ui.allocate_exact_size(Vec2::splat(8.0), Sense::hover());
        ui.painter().circle_filled(dot.center(), 3.5, color);
        if room > WIDE_BAR {
            ui.add_space((ui.available_width() - (room - STATUS_WIDTH)).max(0.0));
        }
    }
}

/// Shows a row for each problem, at the bottom of the room that is left.
pub(crate) fn panel(ui: &mut Ui, frame: Frame, listed: &[&Diagnostic], commands: &mut Vec<Command>) {
    let height = (listed.len() as f32).min(MAX_ROWS) * theme::ROW_HEIGHT + frame.total_margin().sum().y;
    Panel::bottom("problems").frame(frame).resizable(false).exact_size(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false);
        area.show(ui, |ui| {
            for problem in listed {
                row(ui, problem, commands);
            }
        });
    });
}

fn row(ui: &mut Ui, problem: &Diagnostic, commands: &mut Vec<Command>) {
    let size = vec2(ui.available_width(), theme::ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        offer_fix(ui, problem, commands);
        if let Some(place) = &problem.location {
            ui.label(note(brief_place(place)));
        }
        let message = RichText::new(problem.message.lines().next().unwrap_or_default()).color(color(problem));
        let label = Label::new(message).truncate().show_tooltip_when_elided(false);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            link(ui, label, problem, commands).on_hover_ui(|ui| _ = ui.monospace(problem.to_string()));
        });
    });
}

/// Shows a label that opens the problem's place in the editor when it is clicked.
fn link(ui: &mut Ui, label: Label, problem: &Diagnostic, commands: &mut Vec<Command>) -> egui::Response {
    let Some(place) = &problem.location else { return ui.add(label) };
    let response = ui.add(label.sense(Sense::click())).on_hover_cursor(CursorIcon::PointingHand);
    if response.clicked() {
        commands.push(Command::Editor(Action::Show(place.clone())));
    }
    response
}

fn offer_fix(ui: &mut Ui, problem: &Diagnostic, commands: &mut Vec<Command>) {
    if let Some(missing) = MissingFile::of(problem) {
        let label = format!("Create {}", missing.path.file_name().unwrap_or_default().display());
        let button = ui.add(Button::new(RichText::new(label).small()).small());
        if button.on_hover_text(missing.path.display().to_string()).clicked() {
            commands.push(Command::Passes(passes::Action::Create(missing)));
        }
    }
    if let Some(fix) = &problem.fix
        && ui.add(Button::new(RichText::new(fix_label(fix)).small()).small()).clicked()
    {
        commands.push(Command::Editor(Action::Fix(fix.clone())));
    }
}

fn card(context: &Context, image: Rect, edge: Color32, content: impl FnOnce(&mut Ui)) {
    let area = Area::new(Id::unique("problems"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(image.left_bottom() + vec2(MARGIN, -MARGIN));
    area.constrain_to(image).show(context, |ui| {
        ui.set_max_width((image.width() - 2.0 * MARGIN).clamp(0.0, GREATEST_WIDTH));
        theme::card(edge).show(ui, content)
    });
}

fn list(ui: &mut Ui, problems: &[&Diagnostic], is_out_of_date: bool, image: Rect, commands: &mut Vec<Command>) {
    ui.take_available_width();
    let height = 0.4 * image.height();
    ScrollArea::both().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(ui, |ui| {
        for problem in problems {
            let text = problem.to_string();
            let (headline, detail) = text.split_once('\n').unwrap_or((&text, ""));
            let headline = Label::new(RichText::new(headline).monospace().color(color(problem))).wrap();
            link(ui, headline.selectable(true), problem, commands);
            if !detail.is_empty() {
                ui.add(Label::new(RichText::new(detail).monospace()).extend().selectable(true));
            }
            offer_fix(ui, problem, commands);
        }
    });
    if is_out_of_date {
        ui.label(RichText::new("The last version that worked is still playing.").small().color(theme::DIM));
    }
}

pub(crate) fn color(problem: &Diagnostic) -> Color32 {
    match problem.severity {
        Severity::Error => theme::ERROR,
        Severity::Warning => theme::WARNING,
    }
}
