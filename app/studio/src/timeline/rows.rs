//! Lays out the rows of the take, of passes and of tracks, each with its name at the left.

use egui::{Align2, Color32, Rect, Response, Role, Sense, Stroke, TextStyle, Ui, WidgetInfo, vec2};
use shadepad_sketch::controls::Controls;
use shadepad_sketch::timeline::Selection;

use super::axis::Axis;
use super::handles;
use super::keyframes::{KeyframeEditor, is_pressed};
use super::lane::{self, Lane};
use super::model::TimelineModel;
use super::scenes::SpanEditor;
use super::take::TakeEditor;
use crate::command::Command;
use crate::theme::{self, timeline as look};
use crate::widgets::short;

pub(super) struct Rows<'a> {
    pub model: &'a TimelineModel<'a>,
    pub axis: Axis,
    pub keyframes: &'a mut KeyframeEditor,
    pub spans: &'a mut SpanEditor,
    pub take: &'a mut TakeEditor,
    pub commands: &'a mut Vec<Command>,
}

impl Rows<'_> {
    /// `height` is the room that the rows have before they scroll.
    pub(super) fn show(mut self, ui: &mut Ui, height: f32) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let TimelineModel { plan, timeline, external, .. } = self.model;
        let first_top = ui.cursor().top();
        if self.model.has_take_row() {
            self.show_take(ui);
        }
        for pass in &self.model.passes() {
            self.show_pass(ui, pass);
        }
        let played = timeline.overlaid(external);
        let mut lanes = lane::list(plan, &played, external);
        let room = height - (ui.cursor().top() - first_top);
        let height = look::LANE_HEIGHTS.clamp((room / lanes.len().max(1) as f32).floor());
        let top = ui.cursor().top();
        for lane in &mut lanes {
            let (name_rect, rect) = allocate_row(ui, self.axis, height);
            lane.rect = rect;
            if self.keyframes.track_to_reveal.take_if(|name| name == lane.name).is_some() {
                ui.scroll_to_rect(rect, None);
            }
            // The scale holds still during a drag, or the keyframe would run away from the pointer.
            if !lane.is_external
                && let Some(track) = self.keyframes.track_before_drag(lane.name)
            {
                lane.range = lane::range(lane.number, track);
            }
            if ui.is_rect_visible(lane.rect) {
                self.show_lane(ui, lane, name_rect, top);
            }
        }
        self.keyframes.continue_drag(ui, (&lanes, &timeline.tracks), self.axis, self.commands);
        self.spans.continue_drag(ui, self.axis, self.commands);
        if lanes.is_empty() && !timeline.has_cues() {
            let (_, rect) = allocate_row(ui, self.axis, height);
            let text = "No keyframes yet. Click the diamond beside a control, or record while you move it.";
            let font = TextStyle::Body.resolve(ui.style());
            ui.painter_at(rect).text(rect.center(), Align2::CENTER_CENTER, text, font, theme::DIM);
        }
    }

    fn show_take(&mut self, ui: &mut Ui) {
        let (name_rect, rect) = allocate_row(ui, self.axis, theme::ROW_HEIGHT);
        let response = interact(ui, rect, "Clips of the take");
        if is_pressed(&response) {
            (self.keyframes.selection, self.spans.selected) = (Selection::default(), None);
        }
        self.take.handle_pointer(&response, self.axis, &self.model.timeline.take, self.commands);
        response.context_menu(|ui| self.take.show_menu(ui, self.model, self.commands));
        self.take.paint(ui, rect, self.axis, self.model);
        paint_name(ui, name_rect, "Take", theme::TEXT);
    }

    fn show_pass(&mut self, ui: &mut Ui, pass: &str) {
        let timeline = self.model.timeline;
        let (name_rect, rect) = allocate_row(ui, self.axis, theme::ROW_HEIGHT);
        let response = interact(ui, rect, &format!("Spans of {pass}"));
        if is_pressed(&response) {
            (self.keyframes.selection, self.take.selected) = (Selection::default(), None);
        }
        self.spans.handle_pointer(&response, pass, self.axis, timeline, self.commands);
        response.context_menu(|ui| self.spans.show_menu(ui, pass, timeline, self.commands));
        self.spans.paint(ui, &response, pass, self.axis, timeline);
        let color = if timeline.runs(pass, self.model.time()) { theme::TEXT } else { look::FAINT_TEXT };
        paint_name(ui, name_rect, pass, color);
    }

    /// `top` is that of the first lane.
    fn show_lane(&mut self, ui: &Ui, lane: &Lane, name_rect: Rect, top: f32) {
        let heading = interact(ui, name_rect, &format!("Track {}", lane.name));
        let response = interact(ui, lane.rect, &format!("Keyframes of {}", lane.name));
        let mut hovered = None;
        if !lane.is_external {
            let tracks = &self.model.timeline.tracks;
            hovered = self.keyframes.handle_pointer(&response, lane, (self.axis, top), tracks, self.commands);
            let is_heading_clicked = heading.clicked() || heading.secondary_clicked();
            if is_heading_clicked {
                self.keyframes.active_track = Some(lane.name.into());
                self.keyframes.selection = Selection::default();
                self.keyframes.selection.add(lane.name, lane.track.keyframes().iter().copied());
            }
            if is_heading_clicked || is_pressed(&response) {
                (self.spans.selected, self.take.selected) = (None, None);
            }
            for part in [&heading, &response] {
                part.context_menu(|ui| self.keyframes.show_menu(ui, lane, self.commands));
            }
        }
        let (caption, color) = caption(lane, self.model.controls());
        lane.paint_name(ui, name_rect, (&caption, color), self.keyframes.active_track.as_deref() == Some(lane.name));
        lane.paint(&ui.painter_at(lane.rect), self.axis, self.keyframes.selection.of_track(lane.name), hovered);
        if self.keyframes.gesture.is_none()
            && let Some(selected) = self.keyframes.selection.of_track(lane.name)
        {
            handles::show(ui, lane, self.axis, selected, self.commands);
        }
        let [low, high] = lane.range.map(|end| short(end, 3));
        heading.on_hover_text(format!("{}, shown from {low} to {high}", lane.name));
    }
}

fn paint_name(ui: &Ui, rect: Rect, name: &str, color: Color32) {
    let position = rect.left_center() + vec2(10.0, 0.0);
    ui.painter_at(rect).text(position, Align2::LEFT_CENTER, name, TextStyle::Body.resolve(ui.style()), color);
}

/// Returns the rectangle for the row's name, and the rest.
fn allocate_row(ui: &mut Ui, axis: Axis, height: f32) -> (Rect, Rect) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, Stroke::new(1.0, theme::LINE));
    rect.split_left_right_at_x(axis.x_range.min)
}

fn interact(ui: &Ui, rect: Rect, label: &str) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(label), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    response
}

/// The current value of a lane's number, with the reason if that does not come from the project's keyframes.
fn caption(lane: &Lane, controls: &Controls) -> (String, Color32) {
    let Some((control, index)) = lane.number else { return ("no such uniform".into(), theme::WARNING) };
    if !control.is_in_frame {
        return ("no effect on audio".into(), theme::WARNING);
    }
    let value = short(controls.value(control)[index], 3);
    if controls.overridden.contains(&control.name) {
        (format!("{value}, overridden"), theme::WARNING)
    } else if lane.is_external {
        (format!("{value}, from Rocket"), theme::DIM)
    } else {
        (value, theme::DIM)
    }
}
