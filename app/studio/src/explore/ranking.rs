//! The list of the numbers that change the chosen region most, each with its slider and a link to its line.

use std::collections::HashMap;
use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::{Arc, Weak};

use egui::{Align, Button, DragValue, Id, Layout, Rect, RichText, Sense, Slider, SliderClamping, Ui, UiBuilder, vec2};
use shadepad_engine::Engine;
use shadepad_engine::explore::{Influence, Literal, Number, Ranking};
use shadepad_sketch::plan::Plan;
use shaderc_core::{Location, Tokens};

use crate::command::{Command, editor};
use crate::controls::ControlList;
use crate::edit::LiteralKind;
use crate::theme::{self, GAP, ROW_HEIGHT};
use crate::widgets::{brief_place, choices, counted, is_rested_on, note, short, slide};

/// So many more rows are shown with each click.
const PAGE: usize = 4;
/// The characters of a literal's line that are shown before it.
const CONTEXT: usize = 16;

/// For each part of the list: whether it has the controls, what an entry is called, and its heading.
const GROUPS: [(bool, &str, &str); 2] = [(true, "control", "Controls"), (false, "number", "Numbers in the code")];

/// The literals of each source as the latest build has them, or as a slider has set them since.
type LatestLiterals = HashMap<String, Vec<Literal>>;

#[derive(Default)]
pub(super) struct RankedList {
    entries: Vec<Influence>,
    pub progress: f32,
    is_by_color: bool,
    /// For the controls, and for the literals.
    extra_pages: [usize; 2],
    literals: LatestLiterals,
    /// The latest plan that the ranking is known to fit, and its [`Number::layout_digest`].
    ranked_for: Option<(Weak<Plan>, u64)>,
}

impl RankedList {
    /// Empties the list, and keeps its order.
    pub(super) fn clear(&mut self) {
        *self = Self { is_by_color: self.is_by_color, ..Self::default() };
    }

    pub(super) fn set(&mut self, ranking: Ranking, plan: &Arc<Plan>) {
        self.ranked_for.get_or_insert_with(|| (Arc::downgrade(plan), Number::layout_digest(plan)));
        self.entries = ranking.numbers.into_iter().filter(|it| !is_pi(&it.number)).collect();
        for entry in &mut self.entries {
            if let Number::Literal(literal) = &mut entry.number
                && let Some(text) = plan.source(&literal.file)
            {
                *literal = literal.clone().with_sign(text);
            }
        }
        self.progress = ranking.progress;
    }

    /// Returns whether the ranking still fits the code, in which only numbers may have changed.
    pub(super) fn sync_with_build(&mut self, plan: &Arc<Plan>) -> bool {
        let Some((known, digest)) = &mut self.ranked_for else { return true };
        if Weak::ptr_eq(&std::mem::replace(known, Arc::downgrade(plan)), known) {
            return true;
        }
        self.literals.clear();
        *digest == Number::layout_digest(plan)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Returns the number that the pointer rests on.
    pub(super) fn show(&mut self, ui: &mut Ui, engine: &Engine, list: &mut ControlList) -> Option<Number> {
        let plan = engine.sketch.plan.as_ref()?;
        ui.horizontal(|ui| {
            ui.label("Rank by");
            choices(ui, &mut self.is_by_color, [(false, "Any change"), (true, "Mean colour")]);
        });
        let is_by_color = self.is_by_color;
        let strength = |it: &Influence| if is_by_color { it.tint } else { it.change };
        self.entries.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        let mut hovered = None;
        // The strongest literals are mostly those that break a formula, so they must not crowd out the controls.
        for ((is_control, noun, heading), pages) in GROUPS.into_iter().zip(&mut self.extra_pages) {
            let is_listed = |it: &&Influence| matches!(it.number, Number::Control(_)) == is_control;
            let entries = Vec::from_iter(self.entries.iter().filter(is_listed));
            let Some(strongest) = entries.first().map(|entry| strength(entry)) else { continue };
            ui.label(note(heading));
            for entry in entries.iter().take((*pages + 1) * PAGE) {
                // Rows move while a ranking is under way. With an id of its own, a row's slider keeps its drag.
                ui.scope_builder(UiBuilder::new().scope_id(row_id(&entry.number)), |ui| {
                    let share = strength(entry) / strongest;
                    hovered = show_row(ui, (&entry.number, share), plan, &mut self.literals, list).or(hovered.take());
                });
            }
            let more = entries.len().saturating_sub((*pages + 1) * PAGE);
            if more > 0 && ui.small_button(counted(more, &format!("weaker {noun}"))).clicked() {
                *pages += 1;
            }
        }
        hovered.or(list.hovered.take().map(Number::Control))
    }
}

fn row_id(number: &Number) -> Id {
    match number {
        Number::Control(name) => Id::unique(("ranked control", name)),
        Number::Literal(Literal { file, index, .. }) => Id::unique(("ranked literal", file, index)),
    }
}

/// `share` is the number's influence, from 0 to 1. Returns a literal that the pointer rests on.
fn show_row(
    ui: &mut Ui,
    (number, share): (&Number, f64),
    plan: &Plan,
    literals: &mut LatestLiterals,
    list: &mut ControlList,
) -> Option<Number> {
    let (place, hovered) = match number {
        Number::Control(name) => {
            list.show_control(ui, name, plan.control(name)?);
            (number.locate(plan), None)
        }
        Number::Literal(ranked @ Literal { file, index, .. }) => {
            let text = plan.source(file)?;
            let signed = || Literal::all(file, text).map(|literal| literal.with_sign(text)).collect();
            let all = literals.entry(file.clone()).or_insert_with(signed);
            let latest = all.get_mut(*index)?;
            let place = Location::new(file, text, latest.bytes.clone());
            let is_hovered = show_literal(ui, ranked, &place, &mut latest.value, list.commands);
            let hovered = is_hovered.then(|| Number::at(plan, &place)).flatten();
            (Some(place), hovered)
        }
    };
    ui.add_space(-GAP);
    show_strength(ui, share, place.as_ref(), list.commands);
    hovered
}

/// A bar for the influence, from 0 to 1, and the link to the line.
fn show_strength(ui: &mut Ui, share: f64, place: Option<&Location>, commands: &mut Vec<Command>) {
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 14.0), Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        let bar_width = 0.6 * ui.available_width();
        let left = ui.max_rect().left_center();
        ui.painter().rect_filled(Rect::from_min_size(left, vec2(bar_width, 2.0)), 1, theme::LINE);
        ui.painter().rect_filled(Rect::from_min_size(left, vec2(bar_width * share as f32, 2.0)), 1, theme::ACCENT);
        if let Some(place) = place {
            let link = ui.add(Button::new(note(brief_place(place)).underline()).frame(false).truncate());
            if link.on_hover_text("Go to its line").clicked() {
                commands.push(Command::Editor(editor::Action::Show(place.clone())));
            }
        }
    });
}

/// The code around a literal, and a slider for its `value`, whose range stays that of the ranked `literal`.
/// Returns whether the pointer rests on the code.
fn show_literal(
    ui: &mut Ui,
    literal: &Literal,
    place: &Location,
    value: &mut f64,
    commands: &mut Vec<Command>,
) -> bool {
    let (start, line) = (place.column as usize - 1, &place.source_line);
    let part = |from: usize, count: usize| String::from_iter(line.chars().skip(from).take(count));
    let before = end_of(&part(0, start));
    let number = part(start, place.length as usize);
    let pieces = [&before, &number, &part(start + place.length as usize, 2 * CONTEXT)];
    let mut code = egui::text::LayoutJob::default();
    for (piece, color) in pieces.into_iter().zip([theme::DIM, theme::BRIGHT, theme::DIM]) {
        RichText::new(piece).monospace().color(color).append_to(
            &mut code,
            ui.style(),
            Default::default(),
            Align::Center,
        );
    }
    let entry = ui.scope(|ui| {
        let label = ui.add(egui::Label::new(code).truncate().show_tooltip_when_elided(false).sense(Sense::hover()));
        ui.add_space(-GAP + 2.0);
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), ROW_HEIGHT),
            Layout::right_to_left(Align::Center),
            |ui| show_literal_slider(ui, literal, place, value, commands),
        );
        is_rested_on(&label.on_hover_text(RichText::new(line.trim()).monospace()))
    });
    entry.response.container_context_menu(|ui| {
        if ui.button("Make this a control…").clicked() {
            let actions = [editor::Action::Show(place.clone()), editor::Action::MakeControl(LiteralKind::Number)];
            commands.extend(actions.map(Command::Editor));
        }
    });
    entry.inner
}

fn show_literal_slider(ui: &mut Ui, literal: &Literal, place: &Location, value: &mut f64, commands: &mut Vec<Command>) {
    let (mut new, name) = (*value, format!("The number at {}:{}", brief_place(place), place.column));
    let (least_reach, decimals) = match literal.is_integer() {
        true => (4.0, 0),
        false => (if literal.value == 0.0 { 1.0 } else { 0.0 }, 6),
    };
    let reach = (2.0 * literal.value.abs()).max(least_reach);
    let range = if literal.value < 0.0 { -reach..=0.0 } else { 0.0..=reach };
    let field = DragValue::new(&mut new).speed(reach / 200.0).max_decimals(decimals).update_while_editing(false);
    let field = ui.add_sized(
        [56.0, ROW_HEIGHT],
        field.custom_formatter(|value, _| if decimals == 0 { value.to_string() } else { short(value, 3) }),
    );
    let field = field.accessible_name(format!("{name}, as text"));
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = Slider::new(&mut new, range).clamping(SliderClamping::Never);
    let slider = slide(ui, slider.step_by(literal.is_integer().into()).show_value(false)).accessible_name(name);
    let is_right_click = ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released());
    let response = slider | field;
    if (response.changed() || response.drag_started()) && !is_right_click {
        *value = if literal.is_integer() { new.round() } else { new };
        let begins_drag = response.drag_started() || !response.dragged();
        commands.push(Command::Editor(editor::Action::SetNumber { place: place.clone(), value: *value, begins_drag }));
    }
}

/// Another value for π only breaks a formula.
fn is_pi(number: &Number) -> bool {
    let is_near = |value: f64| [FRAC_PI_2, PI, TAU].iter().any(|known| (value / known - 1.0).abs() < 1e-3);
    matches!(number, Number::Literal(literal) if is_near(literal.value))
}

/// The last whole tokens of `code` that fit in [`CONTEXT`].
fn end_of(code: &str) -> String {
    let code = code.trim_start();
    match Tokens::new(code).map(|token| token.span().start).find(|&start| code.len() - start <= CONTEXT) {
        Some(0) => code.into(),
        None if code.is_empty() => code.into(),
        start => format!("…{}", code[start.unwrap_or(code.len())..].trim_start()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_code_before_a_number_is_cut_between_tokens() {
        assert_eq!(
            ["  ", "  x = ", "float radius = distanceToEdge * ", "aVeryLongNameIndeed_"].map(end_of),
            ["", "x = ", "…* ", "…"]
        );
    }
}
