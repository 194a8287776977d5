//! Small widgets that several panels use.

mod card;
mod color;
mod commands;
mod icons;
mod modal;
mod notice;
mod prompt;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{Button, Color32, Context, Id, Response, RichText, Sense, Ui, Vec2, vec2};
use shaderc_core::Location;

pub(crate) use self::card::Card;
pub(crate) use self::color::{color_button, color_picker};
pub(crate) use self::commands::{Badge, add_pass_menu};
pub(crate) use self::icons::{Icon, diamond, icon_button};
pub(crate) use self::modal::{answer_field, answers, is_dialog_open, modal, short_path, typed_path};
pub(crate) use self::notice::Notice;
pub(crate) use self::prompt::{Prompt, Reply};
use super::theme;

const LABEL_WIDTH: f32 = 64.0;

/// egui's sliders sense only drags, so they miss a click that begins and ends within one frame.
pub(crate) fn slide(ui: &mut Ui, slider: egui::Slider) -> Response {
    let response = ui.add(slider);
    _ = response.interact(Sense::click());
    response
}

/// Gives a widget that has no text, or only its value, a name for screen readers and as its tooltip.
pub(crate) fn named(response: Response, name: &str) -> Response {
    response.accessible_name(name).on_hover_text(name)
}

/// Gives a text field the focus, with all of its `text` selected so that typing replaces it.
pub(crate) fn select_all(context: &Context, field: Id, text: &str) {
    let mut state = TextEditState::default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(context, field);
    context.memory_mut(|memory| memory.request_focus(field));
}

/// A button for one of several options.
pub(crate) fn choice(ui: &mut Ui, text: &str, is_chosen: bool) -> Response {
    ui.add(Button::new(text).selected(is_chosen).wrap_mode(egui::TextWrapMode::Extend))
}

/// Narrow buttons for all of the options, side by side.
pub(crate) fn choices<'a, T: PartialEq>(ui: &mut Ui, chosen: &mut T, all: impl IntoIterator<Item = (T, &'a str)>) {
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().interact_size.x = 0.0;
    for (value, name) in all {
        if choice(ui, name, *chosen == value).clicked() {
            *chosen = value;
        }
    }
}

/// Draws the icons of `content` in the accent colour while what they switch is on.
pub(crate) fn highlight_if<R>(ui: &mut Ui, is_on: bool, content: impl FnOnce(&mut Ui) -> R) -> R {
    let lit = |ui: &mut Ui| {
        if is_on {
            let widgets = &mut ui.visuals_mut().widgets;
            widgets.inactive.fg_stroke.color = theme::ACCENT;
            widgets.hovered.fg_stroke.color = theme::ACCENT;
        }
        content(ui)
    };
    ui.scope(lit).inner
}

/// Whether the pointer has come to rest on a widget, with no button down.
pub(crate) fn is_rested_on(response: &Response) -> bool {
    const DELAY: f32 = 0.3;
    let (rested, is_down) =
        response.ctx.input(|input| (input.pointer.time_since_last_movement(), input.pointer.any_down()));
    if response.hovered() && rested < DELAY {
        response.ctx.request_repaint_after_secs(DELAY - rested);
    }
    response.hovered() && rested >= DELAY && !is_down
}

/// Draws a texture as large as it fits in the middle of `rect`.
pub(crate) fn paint_fitted(ui: &Ui, texture: &egui::TextureHandle, rect: egui::Rect) {
    let size = texture.resolution_vec2() * (rect.size() / texture.resolution_vec2()).min_elem();
    egui::Image::new(texture).paint_at(ui, egui::Rect::from_center_size(rect.center(), size));
}

pub(crate) fn swatch(ui: &mut Ui, color: Color32) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(8.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, color);
    response
}

pub(crate) fn note(text: impl Into<String>) -> RichText {
    RichText::new(text).small().color(theme::DIM)
}

/// Shows a label, and beside it widgets that start at the same place in every row.
pub(crate) fn row(ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui, &Response)) {
    ui.horizontal(|ui| {
        let label = ui.label(name);
        ui.add_space(LABEL_WIDTH - label.rect.width());
        content(ui, &label);
    });
}

/// Shows fields for the two ends of a range, in the width that is left. Says whether one was changed.
pub(crate) fn range_fields(ui: &mut Ui, range: &mut [f32; 2], names: [&str; 2]) -> bool {
    let size = vec2((ui.available_width() - theme::GAP) / 2.0, theme::ROW_HEIGHT);
    let speed = ((f64::from(range[1]) - f64::from(range[0])).abs() / 200.0).max(1e-9);
    let mut is_changed = false;
    for (end, name) in range.iter_mut().zip(names) {
        let field = egui::DragValue::new(end).range(f32::MIN..=f32::MAX).speed(speed).clip_text(true);
        is_changed |= named(ui.add_sized(size, field.update_while_editing(false)), name).changed();
    }
    is_changed
}

/// Formats a place as `a.frag:12`, or with the name of a Shadertoy tab in place of the file's.
pub(crate) fn brief_place(place: &Location) -> String {
    format!("{}:{}", place.file.rsplit(['/', '\\', '#']).next().unwrap_or_default(), place.line)
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Formats a number in about seven characters, and never as 0 unless it is.
pub(crate) fn short(value: f64, decimals: usize) -> String {
    match value.abs() {
        size if size >= 1e5 || (size > 0.0 && size < 0.5 * 0.1_f64.powi(decimals as i32)) => format!("{value:.2e}"),
        size => egui::emath::format_with_decimals_in_range(value, if size < 100.0 { 2..=decimals } else { 0..=1 }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn very_large_and_very_small_numbers_get_an_exponent() {
        let shown = [0.0, 0.125, 250.0, -1.5e7, 2e-6].map(|value| short(value, 3));
        assert_eq!(shown, ["0.00", "0.125", "250", "-1.50e7", "2.00e-6"]);
    }
}
