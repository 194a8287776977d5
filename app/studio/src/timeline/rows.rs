//! Lays out the rows of passes and of tracks, each with its name at the left.

use egui::{Align2, Rect, Response, Role, Sense, Stroke, TextStyle, Ui, WidgetInfo, vec2};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::timeline::Selection;

use super::axis::Axis;
use super::lane::{self, Lane};
use super::{Gesture, Subject, TimelinePanel};
use crate::command::Command;
use crate::theme::{self, timeline as look};
use crate::widgets::short;

impl TimelinePanel {
    /// `height` is the room that they have before they scroll.
    pub(super) fn show_rows(
        &mut self,
        ui: &mut Ui,
        subject: &mut Subject,
        axis: Axis,
        height: f32,
        commands: &mut Vec<Command>,
    ) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let passes = subject.passes();
        for pass in &passes {
            self.show_pass(ui, pass, subject, axis);
        }
        let played = subject.timeline.overlaid(subject.foreign);
        let mut lanes = lane::list(subject.plan, &played, subject.foreign);
        let room = height - passes.len() as f32 * theme::ROW_HEIGHT;
        let height = look::LANE_HEIGHTS.clamp((room / lanes.len().max(1) as f32).floor());
        let top = ui.cursor().top();
        for lane in &mut lanes {
            let name;
            (name, lane.rect) = row(ui, axis, height);
            // The scale holds still under a drag, or it would run away from the pointer.
            if let Some(Gesture::Keys(drag)) = &self.gesture
                && let Some(track) = drag.tracks.get(lane.name).filter(|_| !lane.is_foreign)
            {
                lane.range = lane::range(lane.number, track);
            }
            if ui.is_rect_visible(lane.rect) {
                self.show_lane(ui, (lane, name), subject, (axis, top), commands);
            }
        }
        self.drag_keys(ui, &lanes, axis, &mut subject.timeline.tracks);
        self.drag_span(ui, axis, subject.timeline);
        if lanes.is_empty() {
            let (_, rect) = row(ui, axis, height);
            let text = "No keys yet. Click the diamond beside a control, or record and move one.";
            ui.painter_at(rect).text(
                rect.center(),
                Align2::CENTER_CENTER,
                text,
                TextStyle::Body.resolve(ui.style()),
                theme::DIM,
            );
        }
    }

    fn show_pass(&mut self, ui: &mut Ui, pass: &str, subject: &mut Subject, axis: Axis) {
        let (name, rect) = row(ui, axis, theme::ROW_HEIGHT);
        let response = interact(ui, rect, &format!("Spans of {pass}"));
        self.point_at_scenes(&response, pass, axis, subject.timeline);
        response.context_menu(|ui| self.scenes_menu(ui, pass, subject.timeline));
        self.paint_scenes(ui, &response, pass, axis, subject.timeline);
        let input = &subject.playback.player.input;
        let color = if input.controls.timeline.runs(pass, input.clock.time) { theme::TEXT } else { look::FAINT_TEXT };
        let (place, font) = (name.left_center() + vec2(10.0, 0.0), TextStyle::Body.resolve(ui.style()));
        ui.painter_at(name).text(place, Align2::LEFT_CENTER, pass, font, color);
    }

    fn show_lane(
        &mut self,
        ui: &Ui,
        (lane, name): (&Lane, Rect),
        subject: &mut Subject,
        (axis, top): (Axis, f32),
        commands: &mut Vec<Command>,
    ) {
        let heading = interact(ui, name, &format!("Track {}", lane.name));
        let response = interact(ui, lane.rect, &format!("Keys of {}", lane.name));
        let (tracks, mut hovered) = (&mut subject.timeline.tracks, None);
        if !lane.is_foreign {
            hovered = self.point(&response, lane, axis, top, tracks);
            if heading.clicked() || heading.secondary_clicked() {
                (self.selection, self.span, self.chosen) = (Selection::default(), None, Some(lane.name.into()));
                self.selection.add(lane.name, lane.track.keys().iter().copied());
            }
            for part in [&heading, &response] {
                part.context_menu(|ui| self.lane_menu(ui, lane, tracks, commands));
            }
        }
        let (remark, color) = remark(lane, &subject.playback.player.input.controls);
        lane.paint_name(ui, name, (&remark, color), self.chosen.as_deref() == Some(lane.name));
        lane.paint(&ui.painter_at(lane.rect), axis, self.selection.of_track(lane.name), hovered);
        heading.on_hover_text(format!(
            "{}, shown from {} to {}",
            lane.name,
            short(lane.range[0], 3),
            short(lane.range[1], 3)
        ));
    }
}

/// The place of its name, and the rest.
fn row(ui: &mut Ui, axis: Axis, height: f32) -> (Rect, Rect) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, theme::LINE));
    rect.split_left_right_at_x(axis.across.min)
}

fn interact(ui: &Ui, rect: Rect, label: &str) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(label), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    response
}

/// Its value now, and why that may not be its own curve's.
fn remark(lane: &Lane, controls: &Controls) -> (String, egui::Color32) {
    let Some((control, index)) = lane.number else { return ("no such uniform".into(), theme::WARNING) };
    let value = short(controls.value(control)[index], 3);
    match (controls.overridden.contains(&control.name), lane.is_foreign) {
        (true, _) => (format!("{value}, in hand"), theme::WARNING),
        (_, true) => (format!("{value}, from Rocket"), theme::DIM),
        _ => (value, theme::DIM),
    }
}
