//! The row of one pass, with the spans in which it runs.

use egui::{Align2, Button, CursorIcon, PointerButton, Rect, Response, Stroke, StrokeKind, TextStyle, Ui, pos2};
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::{Span, Timeline};

use super::axis::Axis;
use super::keyframes::is_pressed;
use crate::command::Command;
use crate::theme::{self, timeline as look};

/// How near the pointer must be to the end of a span to drag only that end, in points.
const GRAB_DISTANCE: f32 = 6.0;
/// The length of a span that a double click adds, in beats.
const NEW_LENGTH: f64 = 4.0;

#[derive(Default)]
pub(super) struct SpanEditor {
    /// A pass, and one of its spans.
    pub selected: Option<(String, Span)>,
    pub drag: Option<Drag>,
}

pub(super) struct Drag {
    pass: String,
    /// The dragged span and the pass's others, as they were when the drag began.
    span: Span,
    others: Vec<Span>,
    /// All spans of the pass, as the drag has left them so far.
    current: Vec<Span>,
    /// The start (0) or the end (1), unless the whole span moves.
    end: Option<usize>,
    /// The beat at which the drag began.
    from: f64,
}

impl SpanEditor {
    /// Selects `new`, joined with any spans that it overlaps, and returns the edit that puts it in place of `old`.
    pub(super) fn replace(&mut self, pass: &str, old: Option<Span>, new: Span, timeline: &Timeline) -> Edit {
        let remove = spans_of(timeline, pass).to_vec();
        let others = Vec::from_iter(remove.iter().copied().filter(|&span| Some(span) != old));
        let (joined, add) = join(new, &others);
        self.selected = Some((pass.into(), joined));
        Edit::Spans { pass: pass.into(), remove, add }
    }

    pub(super) fn delete_selected(&mut self) -> Option<Edit> {
        let (pass, span) = self.selected.take()?;
        Some(Edit::Spans { pass, remove: vec![span], add: Vec::new() })
    }

    /// Handles clicks on the row of a pass, and begins drags.
    pub(super) fn handle_pointer(
        &mut self,
        response: &Response,
        pass: &str,
        axis: Axis,
        timeline: &Timeline,
        commands: &mut Vec<Command>,
    ) {
        let begins = response.drag_started_by(PointerButton::Primary);
        let origin = if begins { response.ctx.input(|input| input.pointer.press_origin()) } else { None };
        let Some(at) = origin.or(response.interact_pointer_pos()).or(response.hover_pos()) else { return };
        let spans = spans_of(timeline, pass);
        let found = span_at(spans, axis, at.x);
        if let Some((_, end)) = found {
            response.ctx.set_cursor_icon(if end.is_some() { CursorIcon::ResizeHorizontal } else { CursorIcon::Grab });
        }
        if is_pressed(response) {
            self.selected = found.map(|(span, _)| (pass.into(), span));
        }
        let beat = axis.snap(axis.beat(at.x));
        if begins {
            let (span, end) = found.unwrap_or(([beat; 2], Some(1)));
            let others = spans.iter().copied().filter(|&other| other != span).collect();
            self.drag =
                Some(Drag { pass: pass.into(), span, others, current: spans.into(), end, from: axis.beat(at.x) });
        } else if response.double_clicked() && found.is_none() {
            let span = [beat, beat + NEW_LENGTH.max(axis.grid())];
            commands.push(Command::Edit(self.replace(pass, None, span, timeline)));
        }
    }

    pub(super) fn continue_drag(&mut self, ui: &Ui, axis: Axis, commands: &mut Vec<Command>) {
        let (Some(drag), Some(at)) = (&mut self.drag, ui.pointer_latest_pos()) else { return };
        let span = match drag.end {
            Some(end) => {
                let (fixed, moved) = (drag.span[1 - end], axis.snap(axis.beat(at.x)));
                [fixed.min(moved), fixed.max(moved)]
            }
            None => {
                let [from, to] = drag.span;
                let start = axis.snap(from + axis.beat(at.x) - drag.from);
                [start, start + (to - from)]
            }
        };
        if span[0] >= span[1] {
            return;
        }
        let (joined, add) = join(span, &drag.others);
        self.selected = Some((drag.pass.clone(), joined));
        if add != drag.current {
            let remove = std::mem::replace(&mut drag.current, add.clone());
            commands.push(Command::Edit(Edit::Spans { pass: drag.pass.clone(), remove, add }));
        }
    }

    pub(super) fn show_menu(&mut self, ui: &mut Ui, pass: &str, timeline: &Timeline, commands: &mut Vec<Command>) {
        if self.selected.as_ref().is_some_and(|(selected, _)| selected == pass)
            && ui.button("Delete the span").clicked()
        {
            commands.extend(self.delete_selected().map(Command::Edit));
        }
        if ui.add_enabled(timeline.scenes.contains_key(pass), Button::new(format!("Always run {pass}"))).clicked() {
            commands.push(Command::Edit(Edit::AlwaysRun(pass.into())));
        }
    }

    pub(super) fn paint(&self, ui: &Ui, response: &Response, pass: &str, axis: Axis, timeline: &Timeline) {
        let painter = ui.painter_at(response.rect);
        let y_range = response.rect.y_range().shrink(3.0);
        let spans = spans_of(timeline, pass);
        if spans.is_empty() {
            let (state, tip) = if timeline.scenes.contains_key(pass) {
                ("never runs", "drag to give it a span, or right-click to run it always")
            } else {
                painter.rect_filled(Rect::from_x_y_ranges(axis.x_range, y_range), 0, look::ALWAYS);
                ("always runs", "drag to limit it to a span")
            };
            let text = if response.hovered() { format!("{state}; {tip}") } else { state.into() };
            let font = TextStyle::Small.resolve(ui.style());
            painter.text(pos2(axis.x_range.min + 16.0, y_range.center()), Align2::LEFT_CENTER, text, font, theme::DIM);
        }
        for span in spans {
            let is_selected = self.selected.as_ref().is_some_and(|(name, selected)| name == pass && selected == span);
            let edge = Stroke::new(1.0, if is_selected { theme::BRIGHT } else { look::SPAN_EDGE });
            let rect = Rect::from_x_y_ranges(axis.x(span[0])..=axis.x(span[1]), y_range);
            painter.rect(rect, theme::RADIUS, look::SPAN, edge, StrokeKind::Inside);
        }
    }
}

pub(super) fn spans_of<'a>(timeline: &'a Timeline, pass: &str) -> &'a [Span] {
    timeline.scenes.get(pass).map_or(&[], |spans| spans)
}

/// Joins `span` with those of `others` that it overlaps. Returns the joined span, and all spans that result.
fn join(span: Span, others: &[Span]) -> (Span, Vec<Span>) {
    let (mut joined, mut all) = (span, Vec::new());
    for &other in others {
        if other[0] < span[1] && span[0] < other[1] {
            joined = [joined[0].min(other[0]), joined[1].max(other[1])];
        } else {
            all.push(other);
        }
    }
    all.push(joined);
    (joined, all)
}

/// The span at `x`, and which of its ends is there, if any.
fn span_at(spans: &[Span], axis: Axis, x: f32) -> Option<(Span, Option<usize>)> {
    let within =
        |margin: f32| spans.iter().find(|span| (axis.x(span[0]) - margin..=axis.x(span[1]) + margin).contains(&x));
    let span = *within(0.0).or_else(|| within(GRAB_DISTANCE))?;
    let reach = GRAB_DISTANCE.min((axis.x(span[1]) - axis.x(span[0])) / 3.0);
    let ends = [x < axis.x(span[0]) + reach, x > axis.x(span[1]) - reach];
    Some((span, ends.into_iter().position(|is_at_end| is_at_end)))
}
