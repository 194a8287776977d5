//! Two graphical widgets, a dial for an angle and a pad for a point, and the buttons of a stepper.

use std::f64::consts::TAU;

use egui::{Key, Modifiers, Response, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, emath, pos2};

use crate::theme::{self, ROW_HEIGHT};
use crate::widgets::Icon;

/// Shift snaps an angle to this fraction of a full turn, and an arrow key moves it by as much.
const NOTCH: f64 = 1.0 / 24.0;

/// `turns` counts anticlockwise from the right, as `cos` and `sin` do. Dragging round and round goes on counting.
pub(super) fn dial(ui: &mut Ui, turns: &mut f64, label: &str) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(ROW_HEIGHT), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, format!("Turn {label}")));
    if let Some(pointer) = response.interact_pointer_pos().filter(|&pointer| pointer != rect.center()) {
        let pointed = -f64::from((pointer - rect.center()).angle()) / TAU;
        let whole = (*turns - pointed).round();
        *turns = pointed + if whole.is_finite() { whole } else { 0.0 };
        if ui.input(|input| input.modifiers.shift) {
            *turns = (*turns / NOTCH).round() * NOTCH;
        }
    }
    let [right, up] = arrows(ui, &response);
    *turns += (right + up) * NOTCH;

    let (visuals, radius) = (ui.style().interact(&response), ROW_HEIGHT / 2.0 - 0.5);
    ui.painter().circle(rect.center(), radius, visuals.bg_fill, Stroke::new(1.0, theme::DIM.gamma_multiply(0.5)));
    let tip = rect.center() + (radius - 2.0) * Vec2::angled(-(turns.fract() * TAU) as f32);
    ui.painter().line_segment([rect.center(), tip], Stroke::new(2.0, theme::ACCENT));
}

/// y is up. A point beyond the ranges is drawn at the edge.
pub(super) fn pad(ui: &mut Ui, point: &mut [f64; 2], ranges: [[f64; 2]; 2], size: Vec2, label: &str) {
    let (frame, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, format!("Move {label}")));
    let field = frame.shrink(4.0);
    let spans = [f64::from(field.left())..=field.right().into(), f64::from(field.bottom())..=field.top().into()];
    let steps = arrows(ui, &response);
    for (axis, value) in point.iter_mut().enumerate() {
        let [low, high] = ranges[axis];
        if let Some(pointer) = response.interact_pointer_pos() {
            // The roundest number within half a point of the pointer.
            let at =
                |offset: f32| emath::remap_clamp(f64::from(pointer[axis] + offset), spans[axis].clone(), low..=high);
            *value = emath::smart_aim::best_in_range_f64(at(-0.5), at(0.5));
        }
        *value += steps[axis] * (high - low) / 100.0;
    }

    let place = |point: [f64; 2]| {
        let [x, y] = [0, 1].map(|axis| {
            let [low, high] = ranges[axis];
            emath::remap_clamp(point[axis], low..=high, spans[axis].clone()) as f32
        });
        pos2(x, y)
    };
    let (painter, line) = (ui.painter(), Stroke::new(1.0, theme::DIM.gamma_multiply(0.3)));
    painter.rect_filled(frame, theme::RADIUS, ui.style().interact(&response).bg_fill);
    let middle = place(ranges.map(|[low, high]| if low < 0.0 && high > 0.0 { 0.0 } else { low.midpoint(high) }));
    painter.hline(frame.x_range(), middle.y, line);
    painter.vline(middle.x, frame.y_range(), line);
    if place(*point).is_finite() {
        painter.circle(place(*point), 3.5, theme::ACCENT, Stroke::new(1.0, theme::WELL));
    }
}

/// The net presses of the arrow keys to the right and up, while the widget has the focus.
fn arrows(ui: &Ui, response: &Response) -> [f64; 2] {
    if !response.has_focus() {
        return [0.0; 2];
    }
    let filter = egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    let count = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f64;
    [count(Key::ArrowRight) - count(Key::ArrowLeft), count(Key::ArrowUp) - count(Key::ArrowDown)]
}

/// A button that adds `step`.
pub(super) fn nudge(ui: &mut Ui, value: &mut f64, step: f64, label: &str) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(ROW_HEIGHT), Sense::click());
    let verb = if step > 0.0 { "Raise" } else { "Lower" };
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {label}")));
    let visuals = ui.style().interact(&response);
    ui.painter().rect_filled(rect, theme::RADIUS, visuals.bg_fill);
    if step > 0.0 { Icon::Plus } else { Icon::Minus }.paint(ui.painter(), rect.center(), visuals.fg_stroke.color);
    if response.clicked() {
        *value += step;
    }
}
