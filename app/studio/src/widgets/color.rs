//! The colour picker, and the button that opens it.

use egui::color_picker::{Alpha, color_picker_hsva_2d, show_color_at};
use egui::ecolor::Hsva;
use egui::{Color32, DragValue, Popup, PopupCloseBehavior, Response, Role, Sense, Ui, WidgetInfo, vec2};

use super::note;
use crate::theme::ROW_HEIGHT;

const PICKER_WIDTH: f32 = 240.0;
const HEX_WIDTH: f32 = 120.0;

/// A swatch that opens the picker, for three or four bytes. Alpha is not premultiplied.
pub(crate) fn color_button(ui: &mut Ui, bytes: &mut [u8]) -> Response {
    let rgba @ [red, green, blue, opacity] = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(u8::MAX));
    let (rect, mut response) = ui.allocate_exact_size(ui.spacing().interact_size, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::ColorWell, ui.is_enabled(), "Colour"));
    let look = ui.style().interact(&response);
    ui.painter().rect_filled(rect, look.corner_radius, look.bg_fill);
    show_color_at(ui.painter(), Color32::from_rgba_unmultiplied(red, green, blue, opacity), rect.shrink(2.0));

    let alpha = if bytes.len() == 4 { Alpha::OnlyBlend } else { Alpha::Opaque };
    Popup::from_toggle_button_response(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        // The bytes of a grey have no hue, so the picker's own colour is kept for as long as it matches them.
        let kept = ui.data(|data| data.get_temp::<Hsva>(response.id)).filter(|it| it.to_srgba_unmultiplied() == rgba);
        let mut color = kept.unwrap_or(Hsva { a: f32::from(opacity) / 255.0, ..Hsva::from_srgb([red, green, blue]) });
        if color_picker(ui, &mut color, alpha) {
            bytes.copy_from_slice(&color.to_srgba_unmultiplied()[..bytes.len()]);
            response.mark_changed();
        }
        ui.data_mut(|data| data.insert_temp(response.id, color));
    });
    response
}

/// egui's picker, with a field for a hex code. Says whether the colour's bytes have changed.
pub(crate) fn color_picker(ui: &mut Ui, color: &mut Hsva, alpha: Alpha) -> bool {
    let before = color.to_srgba_unmultiplied();
    ui.spacing_mut().slider_width = PICKER_WIDTH;
    color_picker_hsva_2d(ui, color, alpha);
    ui.horizontal(|ui| {
        let (label, [red, green, blue]) = (ui.label(note("Hex")), color.to_srgb());
        let mut code = u32::from_be_bytes([0, red, green, blue]);
        let field = DragValue::new(&mut code).min_size(vec2(HEX_WIDTH, ROW_HEIGHT));
        let field = field.speed(0.0).custom_formatter(|code, _| format!("#{:06X}", code as u32));
        if ui.add(field.custom_parser(|text| parse_hex(text).map(f64::from))).labelled_by(label.id).changed() {
            let [_, rgb @ ..] = code.to_be_bytes();
            *color = Hsva { a: color.a, ..Hsva::from_srgb(rgb) };
        }
    });
    color.to_srgba_unmultiplied() != before
}

/// Only all six digits count, so that a code that is half typed changes nothing.
fn parse_hex(text: &str) -> Option<u32> {
    let digits = text.trim().trim_start_matches('#');
    u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6)
}
