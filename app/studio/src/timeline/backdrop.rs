//! What lies behind and over all rows: the ruler, the grid, the waveform, the loop and the playhead.

use egui::{Align2, Mesh, Painter, Rect, Sense, Shape, Stroke, TextStyle, Ui, WidgetInfo, pos2, vec2};
use shadepad_engine::audio::Clip;
use shadepad_engine::playback::Playback;

use super::axis::Axis;
use crate::command::Command;
use crate::command::timeline::Action;
use crate::theme::{self, timeline as look};

const LABEL_SPACING: f32 = 76.0;

/// Labels beats, each with its time. Pressing the ruler moves the playhead.
pub(super) fn show_ruler(ui: &Ui, rect: Rect, axis: Axis, playback: &Playback, commands: &mut Vec<Command>) {
    let response = ui.interact(rect, ui.scope_id().with("ruler"), Sense::CLICK | Sense::DRAG);
    let is_pressed = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
    if (is_pressed || response.clicked())
        && let Some(at) = response.interact_pointer_pos()
    {
        let time = axis.tempo.seconds(axis.snap(axis.beat(rect.x_range().clamp(at.x))));
        commands.push(Command::Timeline(Action::Scrub(time)));
    }
    response.widget_info(|| WidgetInfo::slider(true, playback.player.input.clock.time, "Ruler"));

    let (painter, font) = (ui.painter_at(rect), TextStyle::Small.resolve(ui.style()));
    if playback.transport.is_looping {
        let [start, end] = playback.transport.loop_range().map(|time| axis.x_of_time(time));
        painter.rect_filled(Rect::from_x_y_ranges(start..=end, rect.y_range()), 0, look::LOOP);
    }
    for span in playback.cached_spans() {
        let [from, to] = span.map(|time| axis.x_of_time(time));
        painter.hline(from..=to, rect.bottom() - 2.0, Stroke::new(2.0, look::CACHED));
    }
    for beat in axis.marks(axis.step(LABEL_SPACING)) {
        let (x, y) = (axis.x(beat), rect.center().y);
        painter.vline(x, y - 4.0..=rect.bottom(), Stroke::new(1.0, look::BAR));
        let label = painter.text(pos2(x + 4.0, y), Align2::LEFT_CENTER, two_decimals(beat), font.clone(), theme::TEXT);
        let seconds = format_time(axis.tempo.seconds(beat));
        painter.text(pos2(label.right() + 7.0, y), Align2::LEFT_CENTER, seconds, font.clone(), look::FAINT_TEXT);
    }
}

/// As `1:05` or `0:02.25`.
fn format_time(seconds: f64) -> String {
    let seconds = (seconds.max(0.0) * 100.0).round() / 100.0;
    let (minutes, rest) = ((seconds / 60.0).floor(), seconds % 60.0);
    format!("{minutes}:{}{}", if rest < 10.0 { "0" } else { "" }, two_decimals(rest))
}

pub(super) fn two_decimals(number: f64) -> String {
    ((number * 100.0).round() / 100.0).to_string()
}

pub(super) fn paint_background(painter: &Painter, axis: Axis, playback: &Playback) {
    let rect = painter.clip_rect();
    painter.rect_filled(rect, 0, theme::WELL);
    if let Some(clip) = playback.player.soundtrack() {
        waveform(painter, axis, &clip);
    }
    let (grid, bar) = (axis.grid(), axis.step(LABEL_SPACING).max(4.0));
    for beat in axis.marks(grid) {
        let is_on = |step: f64| (beat / step - (beat / step).round()).abs() < 1e-6;
        let color = [(bar, look::BAR), (1.0, look::BEAT)].into_iter().find(|&(step, _)| is_on(step) && step > grid);
        painter.vline(axis.x(beat), rect.y_range(), Stroke::new(1.0, color.map_or(look::ROW, |(_, color)| color)));
    }
    if let Some(length) = playback.player.length().to_export() {
        painter.rect_filled(rect.with_min_x(axis.x_of_time(length)), 0, look::BEYOND);
    }
}

fn waveform(painter: &Painter, axis: Axis, clip: &Clip) {
    let (rect, mut mesh) = (painter.clip_rect(), Mesh::default());
    for x in (0..rect.width() as u16).map(|column| rect.left().floor() + f32::from(column)) {
        let [from, to] = axis.beats((x..=x + 1.0).into()).map(|beat| axis.tempo.seconds(beat));
        let height = 0.94 * rect.height() * clip.peak(from..to);
        mesh.add_colored_rect(
            Rect::from_center_size(pos2(x + 0.5, rect.center().y), vec2(1.0, height)),
            look::WAVEFORM,
        );
    }
    painter.add(mesh);
}

/// `painter` covers the ruler and the rows.
pub(super) fn paint_playhead(painter: &Painter, x: f32, is_recording: bool) {
    let (rect, color) = (painter.clip_rect(), if is_recording { theme::ERROR } else { theme::ACCENT });
    painter.vline(x, rect.y_range(), Stroke::new(1.0, color));
    let tip = [(-5.0, 0.0), (5.0, 0.0), (0.0, 7.0)].map(|(right, down)| pos2(x + right, rect.top() + down));
    painter.add(Shape::convex_polygon(tip.into(), color, Stroke::NONE));
}
