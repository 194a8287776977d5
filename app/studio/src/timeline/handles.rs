//! The handles that set the slope of a spline at its selected keyframes.

use egui::{CursorIcon, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo, vec2};
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::{Keyframe, Selection, Track};

use super::axis::Axis;
use super::backdrop::two_decimals;
use super::lane::Lane;
use crate::command::Command;
use crate::theme;

/// In points.
const LENGTH: f32 = 30.0;
const GRIP: f32 = 12.0;
/// More handles than this in a lane would hide its curve.
const MAX_KEYFRAMES: usize = 12;

/// Dragging a handle sets the slope, and a double click makes it automatic again.
pub(super) fn show(ui: &Ui, lane: &Lane, axis: Axis, selected: &Track, commands: &mut Vec<Command>) {
    if selected.keyframes().len() > MAX_KEYFRAMES {
        return;
    }
    let painter = ui.painter_at(lane.rect);
    for keyframe in selected.keyframes() {
        let Some((slope, sides)) = lane.track.handle(keyframe.beat) else { continue };
        let centre = lane.position(axis, keyframe);
        let beats_per_point = axis.beat(centre.x + 1.0) - axis.beat(centre.x);
        let direction = vec2(1.0, (-slope * beats_per_point / lane.scale()) as f32).normalized();
        for (has_spline, (sign, side)) in sides.into_iter().zip([(-1.0, "Left"), (1.0, "Right")]) {
            if !has_spline {
                continue;
            }
            // A steep handle is shortened, so that it stays within reach.
            let room =
                if sign * direction.y > 0.0 { lane.rect.bottom() - centre.y } else { centre.y - lane.rect.top() };
            let tip = centre + sign * direction * LENGTH.min(room / direction.y.abs());
            let label = format!("{side} handle of {} at beat {}", lane.name, two_decimals(keyframe.beat));
            let grip = Rect::from_center_size(tip, Vec2::splat(GRIP)).intersect(lane.rect);
            let response = ui.interact(grip, ui.scope_id().with(&label), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
            let color = if keyframe.slope.is_some() { theme::ACCENT } else { theme::DIM };
            painter.line_segment([centre, tip], Stroke::new(1.0, color));
            painter.circle_filled(tip, if response.hovered() { 4.0 } else { 3.0 }, color);

            let slope = match response.interact_pointer_pos() {
                _ if response.double_clicked() => None,
                Some(at) if response.dragged() || response.drag_stopped() => {
                    let offset = sign * (at - centre);
                    let slope = f64::from(-offset.y / offset.x.max(1.0)) * lane.scale() / beats_per_point;
                    Some(egui::emath::smart_aim::best_in_range_f64(0.99 * slope, 1.01 * slope))
                }
                _ => keyframe.slope,
            };
            if slope != keyframe.slope {
                let add = Selection::single(lane.name, Keyframe { slope, ..*keyframe });
                commands.push(Command::Edit(Edit::Keyframes { remove: Selection::default(), add }));
            }
            response
                .on_hover_and_drag_cursor(CursorIcon::Grab)
                .on_hover_text("Drag to tilt the curve, or double-click to reset it");
        }
    }
}
