//! The row of one pass, with the spans in which it runs.

use egui::{Align2, CursorIcon, PointerButton, Rect, Response, Stroke, StrokeKind, TextStyle, Ui, pos2};
use shadepad_sketch::timeline::{Selection, Timeline};

use super::axis::Axis;
use super::{Gesture, TimelinePanel};
use crate::theme::{self, timeline as look};

/// How near the pointer must be to a span's end to take that alone.
const REACH: f32 = 6.0;
/// In beats.
const NEW_LENGTH: f64 = 4.0;

/// A pass, and the beats from which and up to which it runs.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Span {
    pub pass: String,
    pub beats: [f64; 2],
}

pub(super) struct Drag {
    /// As it was when the drag began.
    span: Span,
    others: Vec<[f64; 2]>,
    /// The start (0) or the end (1), unless all of it moves.
    end: Option<usize>,
    from: f64,
}

/// Without its last span, a pass always runs.
pub(super) fn remove(timeline: &mut Timeline, span: &Span) {
    let mut spans = timeline.scenes.remove(&span.pass).unwrap_or_default();
    spans.retain(|&other| other != span.beats);
    timeline.scenes.extend((!spans.is_empty()).then(|| (span.pass.clone(), spans)));
}

/// It becomes one with any that it overlaps, and is given back as it then is.
pub(super) fn add(timeline: &mut Timeline, Span { pass, mut beats }: Span) -> Span {
    let spans = timeline.scenes.entry(pass.clone()).or_default();
    let [from, to] = beats;
    for other in spans.extract_if(.., |other| other[0] < to && from < other[1]) {
        beats = [beats[0].min(other[0]), beats[1].max(other[1])];
    }
    spans.push(beats);
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    Span { pass, beats }
}

/// The span at `x`, and which of its ends if it is at one.
fn span_at(spans: &[[f64; 2]], axis: Axis, x: f32) -> Option<([f64; 2], Option<usize>)> {
    let within =
        |margin: f32| spans.iter().find(|span| (axis.x(span[0]) - margin..=axis.x(span[1]) + margin).contains(&x));
    let span = *within(0.0).or_else(|| within(REACH))?;
    let reach = REACH.min((axis.x(span[1]) - axis.x(span[0])) / 3.0);
    let ends = [x < axis.x(span[0]) + reach, x > axis.x(span[1]) - reach];
    Some((span, ends.into_iter().position(|is_at_it| is_at_it)))
}

impl TimelinePanel {
    pub(super) fn point_at_scenes(&mut self, response: &Response, pass: &str, axis: Axis, timeline: &mut Timeline) {
        let begins = response.drag_started_by(PointerButton::Primary);
        let origin = response.ctx.input(|input| input.pointer.press_origin()).filter(|_| begins);
        let Some(at) = origin.or(response.interact_pointer_pos()).or(response.hover_pos()) else { return };
        let mut others = timeline.scenes.get(pass).cloned().unwrap_or_default();
        let (found, beat) = (span_at(&others, axis, at.x), axis.snap(axis.beat(at.x)));
        if let Some((_, end)) = found {
            response.ctx.set_cursor_icon(if end.is_some() { CursorIcon::ResizeHorizontal } else { CursorIcon::Grab });
        }
        let span = |beats| Span { pass: pass.into(), beats };
        if begins || response.clicked() || response.secondary_clicked() {
            (self.selection, self.span) = (Selection::default(), found.map(|(beats, _)| span(beats)));
        }
        if begins {
            let (beats, end) = found.unwrap_or(([beat; 2], Some(1)));
            others.retain(|&other| other != beats);
            self.gesture = Some(Gesture::Span(Drag { span: span(beats), others, end, from: axis.beat(at.x) }));
        } else if response.double_clicked() && found.is_none() {
            self.span = Some(add(timeline, span([beat, beat + NEW_LENGTH.max(axis.grid())])));
        }
    }

    pub(super) fn drag_span(&mut self, ui: &Ui, axis: Axis, timeline: &mut Timeline) {
        let (Some(Gesture::Span(drag)), Some(at)) = (&self.gesture, ui.pointer_latest_pos()) else { return };
        let [from, to] = drag.span.beats;
        let beats = match drag.end {
            Some(end) => {
                let (fixed, moved) = (drag.span.beats[1 - end], axis.snap(axis.beat(at.x)));
                [fixed.min(moved), fixed.max(moved)]
            }
            None => {
                let start = axis.snap(from + axis.beat(at.x) - drag.from);
                [start, start + (to - from)]
            }
        };
        if beats[0] < beats[1] {
            timeline.scenes.insert(drag.span.pass.clone(), drag.others.clone());
            self.span = Some(add(timeline, Span { pass: drag.span.pass.clone(), beats }));
        }
    }

    pub(super) fn scenes_menu(&mut self, ui: &mut Ui, pass: &str, timeline: &mut Timeline) {
        if let Some(span) = self.span.as_ref().filter(|span| span.pass == pass)
            && ui.button("Delete the span").clicked()
        {
            remove(timeline, span);
        }
        if ui.add_enabled(timeline.scenes.contains_key(pass), egui::Button::new(format!("Always run {pass}"))).clicked()
        {
            timeline.scenes.remove(pass);
        }
    }

    pub(super) fn paint_scenes(&self, ui: &Ui, response: &Response, pass: &str, axis: Axis, timeline: &Timeline) {
        let (painter, down) = (ui.painter_at(response.rect), response.rect.y_range().shrink(3.0));
        let Some(spans) = timeline.scenes.get(pass) else {
            let text = if response.hovered() { "always runs; drag to limit it to a span" } else { "always runs" };
            painter.rect_filled(Rect::from_x_y_ranges(axis.across, down), 0, look::ALWAYS);
            let (place, font) = (pos2(axis.across.min + 16.0, down.center()), TextStyle::Small.resolve(ui.style()));
            painter.text(place, Align2::LEFT_CENTER, text, font, theme::DIM);
            return;
        };
        for &beats in spans {
            let is_selected = self.span.as_ref().is_some_and(|span| span.pass == pass && span.beats == beats);
            let edge = Stroke::new(1.0, if is_selected { theme::BRIGHT } else { look::SPAN_EDGE });
            let rect = Rect::from_x_y_ranges(axis.x(beats[0])..=axis.x(beats[1]), down);
            painter.rect(rect, theme::RADIUS, look::SPAN, edge, StrokeKind::Inside);
        }
    }
}
