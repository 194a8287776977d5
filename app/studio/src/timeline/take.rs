//! The row of the take, in which its clips are selected, trimmed and removed.

use egui::{
    Align2, Button, Color32, CursorIcon, Mesh, Painter, PointerButton, Rangef, Rect, Response, Stroke, StrokeKind,
    TextStyle, Ui, pos2,
};
use shadepad_sketch::gestures::GestureUse;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::{Clip, Take, Tracks};

use super::axis::Axis;
use super::keyframes::is_pressed;
use super::model::TimelineModel;
use crate::command::Command;
use crate::command::timeline::Action;
use crate::theme::{self, timeline as look};

/// How near the pointer must be to the end of a clip to trim it, in points.
const GRAB_DISTANCE: f32 = 6.0;

#[derive(Default)]
pub(super) struct TakeEditor {
    /// A time within the selected clip.
    pub selected: Option<f64>,
    /// The end that is being dragged, 0 or 1, and its time so far. A trim makes a simulation run again, so it is made
    /// only when the drag ends.
    pub trim: Option<(usize, f64)>,
}

impl TakeEditor {
    pub(super) fn selected_clip<'a>(&self, take: &'a Take) -> Option<&'a Clip> {
        take.clip_at(self.selected?)
    }

    /// The edit that leaves only `span` of the selected clip.
    pub(super) fn trim_to(&mut self, take: &Take, [from, to]: [f64; 2]) -> Option<Edit> {
        let [start, end] = self.selected_clip(take)?.span();
        let (mut take, [from, to]) = (take.clone(), [from.clamp(start, end), to.clamp(start, end)]);
        take.remove([to, end]);
        take.remove([start, from]);
        self.selected = Some(from.midpoint(to));
        Some(Edit::SetTake(take, Tracks::new()))
    }

    pub(super) fn delete_selected(&mut self, take: &Take) -> Option<Edit> {
        let (span, mut rest) = (self.selected_clip(take)?.span(), take.clone());
        rest.remove(span);
        self.selected = None;
        Some(Edit::SetTake(rest, Tracks::new()))
    }

    pub(super) fn handle_pointer(&mut self, response: &Response, axis: Axis, take: &Take, commands: &mut Vec<Command>) {
        let begins = response.drag_started_by(PointerButton::Primary);
        let origin = if begins { response.ctx.input(|input| input.pointer.press_origin()) } else { None };
        let Some(at) = origin.or(response.interact_pointer_pos()).or(response.hover_pos()) else { return };
        let ends = |clip: &Clip| clip.span().map(|time| axis.x_of_time(time));
        let clip =
            take.clips().find(|clip| (ends(clip)[0] - GRAB_DISTANCE..=ends(clip)[1] + GRAB_DISTANCE).contains(&at.x));
        let end = clip.and_then(|clip| ends(clip).into_iter().position(|x| (x - at.x).abs() <= GRAB_DISTANCE));
        if end.is_some() || self.trim.is_some() {
            response.ctx.set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        if is_pressed(response) {
            self.selected = clip.map(Clip::end);
            self.trim = if begins { end.map(|end| (end, 0.0)) } else { None };
        }
        if let Some(((end, time), at)) = self.trim.as_mut().zip(response.interact_pointer_pos()) {
            *time = axis.tempo.seconds(axis.snap(axis.beat(at.x)));
            let mut span = [f64::MIN, f64::MAX];
            span[*end] = *time;
            if response.drag_stopped() {
                commands.extend(self.trim_to(take, span).map(Command::Edit));
            }
        }
    }

    pub(super) fn show_menu(&mut self, ui: &mut Ui, model: &TimelineModel, commands: &mut Vec<Command>) {
        let take = &model.timeline.take;
        if let Some(clip) = self.selected_clip(take) {
            let mut clip = clip.clone();
            let even = ui
                .add_enabled(model.plan.simulation.is_some(), Button::new("Even out its steps").selected(clip.is_even));
            if even
                .on_hover_text(
                    "Plays the gestures at the sketch's step rate, and not with the steps that were recorded",
                )
                .clicked()
            {
                let mut take = take.clone();
                clip.is_even ^= true;
                take.insert(clip);
                commands.push(Command::Edit(Edit::SetTake(take, Tracks::new())));
            }
            if ui.button("Delete the clip").clicked() {
                commands.extend(self.delete_selected(take).map(Command::Edit));
            }
        }
        ui.add_enabled_ui(!take.is_empty(), |ui| Command::Timeline(Action::RemoveTake).button(ui, commands));
        ui.add_enabled_ui(model.has_logged_gestures(), |ui| Command::Timeline(Action::Keep).button(ui, commands));
    }

    /// The gestures that are only in the log are drawn without a frame.
    pub(super) fn paint(&self, ui: &Ui, rect: Rect, axis: Axis, model: &TimelineModel) {
        let (painter, y_range, take) = (ui.painter_at(rect), rect.y_range().shrink(3.0), &model.timeline.take);
        let used = Some(model.plan.gesture_use().presses()).filter(|it| *it != GestureUse::default());
        let used = used.unwrap_or(GestureUse::ALL);
        for clip in take.clips() {
            let (mut span, is_selected) = (clip.span(), self.selected.is_some_and(|time| clip.contains(time)));
            if is_selected && let Some((end, time)) = self.trim {
                span[end] = time.clamp(span[0], span[1]);
            }
            let edge = Stroke::new(1.0, if is_selected { theme::BRIGHT } else { look::TAKE_EDGE });
            let frame = Rect::from_x_y_ranges(axis.x_of_time(span[0])..=axis.x_of_time(span[1]), y_range);
            painter.rect(frame, theme::RADIUS, look::TAKE, edge, StrokeKind::Inside);
            paint_activity(&painter, axis, y_range.shrink(4.0), (clip, used), look::TAKE_EDGE);
        }
        let color = if model.is_recording { theme::ERROR } else { theme::TEXT };
        for clip in model.playback.logged_input().gestures().clips() {
            paint_activity(&painter, axis, y_range.shrink(4.0), (clip, used), color);
        }
        if take.is_empty() && !model.is_recording {
            let (font, position) = (TextStyle::Small.resolve(ui.style()), pos2(rect.right() - 10.0, y_range.center()));
            painter.text(position, Align2::RIGHT_CENTER, "not saved yet; right-click to keep it", font, theme::DIM);
        }
    }
}

/// Marks each column of points in which something happens.
fn paint_activity(painter: &Painter, axis: Axis, y_range: Rangef, (clip, used): (&Clip, GestureUse), color: Color32) {
    let ([mut time, end], mut mesh) = (axis.beats(axis.x_range).map(|beat| axis.tempo.seconds(beat)), Mesh::default());
    while let Some(next) = clip.activity(time, used).next().filter(|&next| next <= end) {
        let x = axis.x_of_time(next).floor();
        mesh.add_colored_rect(Rect::from_x_y_ranges(x..=x + 1.0, y_range), color);
        time = axis.tempo.seconds(axis.beat(x + 1.0)).max(next);
    }
    painter.add(mesh);
}
