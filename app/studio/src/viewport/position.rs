//! The scrubber: the line along which time is dragged, with the loop marked on it.

use egui::{CursorIcon, Id, Rangef, Rect, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use shadepad_engine::playback::Transport;
use shadepad_engine::player::Clock;

use crate::theme;

/// The line ends with the sketch, or at the first of these seconds that lies ahead, or else at a whole hour.
const ENDS: [f64; 8] = [10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0];
const KNOB: f32 = 5.0;

/// The scrubber takes all the width that is left. A simulation can be rewound to the `cached` spans at once.
pub(super) fn show(
    ui: &mut Ui,
    transport: &mut Transport,
    clock: &mut Clock,
    length: Option<f64>,
    cached: &[[f64; 2]],
) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), Sense::CLICK | Sense::DRAG);
    let id = Id::unique("position");
    // The scale holds still under a drag, or it would run away from the pointer.
    let held = if ui.input(|input| input.pointer.any_down()) { ui.data(|data| data.get_temp(id)) } else { None };
    let span = held.unwrap_or_else(|| span(transport, clock.time, length));
    ui.data_mut(|data| data.insert_temp(id, span));
    let scale = Scale { span, line: rect.x_range().shrink(KNOB) };

    if let Some(at) = response.interact_pointer_pos()
        && (response.is_pointer_button_down_on() || response.clicked())
    {
        transport.is_scrubbing = true;
        if scale.time(at.x) != clock.time {
            transport.seek(clock, scale.time(at.x));
        }
    }
    response.widget_info(|| WidgetInfo::slider(true, clock.time, "Position"));

    let (y, x) = (rect.center().y, scale.x(clock.time));
    let rail = |from: f32, to: f32| Rect::from_x_y_ranges(from..=to, y - 1.5..=y + 1.5);
    ui.painter().rect_filled(rail(scale.line.min, scale.line.max), 2, ui.style().interact(&response).bg_fill);
    if transport.is_looping {
        let [start, end] = transport.loop_range().map(|time| scale.x(time));
        ui.painter().rect_filled(rail(start, end), 2, ui.visuals().selection.bg_fill);
        for bound in 0..2 {
            loop_handle(ui, transport, bound, scale, y);
        }
    } else {
        ui.painter().rect_filled(rail(scale.line.min, x), 2, theme::DIM);
    }
    for &[from, to] in cached {
        ui.painter().hline(scale.x(from)..=scale.x(to), y + 4.0, Stroke::new(2.0, theme::timeline::CACHED));
    }
    let is_lit = response.hovered() || response.dragged();
    ui.painter().circle_filled(pos2(x, y), KNOB, if is_lit { theme::BRIGHT } else { theme::TEXT });
    if let Some(at) = response.hover_pos()
        && !response.dragged()
    {
        response.on_hover_text_at_pointer(format!("{:.2} s", scale.time(at.x)));
    }
}

fn loop_handle(ui: &mut Ui, transport: &mut Transport, bound: usize, scale: Scale, y: f32) {
    let [here, other] = [bound, 1 - bound].map(|bound| transport.loop_range()[bound]);
    let grip = Rect::from_center_size(pos2(scale.x(here), y), vec2(8.0, theme::ROW_HEIGHT));
    let label = ["Drag the loop's start", "Drag the loop's end"][bound];
    let response =
        ui.interact(grip, Id::unique(label), Sense::DRAG).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    response.widget_info(|| WidgetInfo::slider(true, here, label));
    let wanted = response.interact_pointer_pos().map(|at| scale.time(at.x));
    if let Some(time) = wanted.filter(|time| (time - other) * (here - other) > 0.0) {
        transport.set_loop_bound(bound, time);
    }
    let width = if response.hovered() || response.dragged() { 3.0 } else { 2.0 };
    ui.painter().vline(grip.center().x, y - 7.0..=y + 7.0, Stroke::new(width, theme::ACCENT));
}

/// The seconds at the scrubber's two ends.
fn span(transport: &Transport, time: f64, length: Option<f64>) -> [f64; 2] {
    let [start, end] = if transport.is_looping { transport.loop_range() } else { [time; 2] };
    let latest = end.max(time);
    let hours = (latest / 3600.0).ceil() * 3600.0;
    [start.min(time).min(0.0).floor(), length.into_iter().chain(ENDS).find(|&end| end >= latest).unwrap_or(hours)]
}

#[derive(Clone, Copy)]
struct Scale {
    span: [f64; 2],
    line: Rangef,
}

impl Scale {
    fn x(self, time: f64) -> f32 {
        egui::lerp(self.line, egui::remap_clamp(time, self.span[0]..=self.span[1], 0.0..=1.0) as f32)
    }

    /// The time at `x`, rounded to hundredths of a second.
    fn time(self, x: f32) -> f64 {
        let fraction = f64::from(egui::remap_clamp(x, self.line, 0.0..=1.0));
        (100.0 * egui::lerp(self.span[0]..=self.span[1], fraction)).round() / 100.0
    }
}
