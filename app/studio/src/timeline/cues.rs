//! The marks of recorded cues, along the bottom of the rows.

use egui::{Color32, PointerButton, Pos2, Rect, Response, Role, Sense, Stroke, TextStyle, Ui, WidgetInfo, pos2, vec2};
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::{Cue, Timeline};

use super::axis::Axis;
use super::keyframes::is_pressed;
use super::model::TimelineModel;
use crate::command::Command;
use crate::theme;

const HEIGHT: f32 = 16.0;
/// In rows.
const LONGEST_NUDGE: u8 = 64;

#[derive(Default)]
pub(super) struct CueEditor {
    /// The beat of the selected cue.
    pub selected: Option<f64>,
}

impl CueEditor {
    pub(super) fn selected_cue<'a>(&self, timeline: &'a Timeline) -> Option<&'a Cue> {
        timeline.cues.at(self.selected?)
    }

    /// The edit that moves the selected cue. There is none if that would replace another cue or a keyframe.
    pub(super) fn move_to(&mut self, beat: f64, model: &TimelineModel) -> Option<Edit> {
        let (from, to) = (self.selected_cue(model.timeline)?.beat, beat.max(0.0));
        if !model.data.can_move_cue([from, to], model.plan) {
            return None;
        }
        self.selected = Some(to);
        Some(Edit::MoveCue([from, to]))
    }

    /// The edit that moves the selected cue by `beats`, or by a multiple of that if something is in the way.
    pub(super) fn nudge(&mut self, beats: f64, model: &TimelineModel) -> Option<Edit> {
        let from = self.selected?;
        (1..=LONGEST_NUDGE).find_map(|steps| self.move_to(from + f64::from(steps) * beats, model))
    }

    pub(super) fn delete_selected(&mut self) -> Option<Edit> {
        Some(Edit::RemoveCues(vec![self.selected.take()?]))
    }

    /// Each mark has the preset's name, and a bar as long as its fade. Cues that do not play have the colour of an
    /// override. Says whether one has been pressed.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        (canvas, axis): (Rect, Axis),
        model: &TimelineModel,
        commands: &mut Vec<Command>,
    ) -> bool {
        let (painter, top) = (ui.painter_at(canvas), canvas.bottom() - HEIGHT);
        let color = if model.overrides_cues { theme::WARNING } else { theme::GOOD };
        let mut has_press = false;
        for (index, cue) in model.timeline.cues.all().iter().enumerate() {
            let text = painter.layout_no_wrap(cue.preset.clone(), TextStyle::Small.resolve(ui.style()), Color32::BLACK);
            let mark_at = |beat| Rect::from_min_size(pos2(axis.x(beat), top), vec2(text.size().x + 8.0, HEIGHT));
            if !mark_at(cue.beat).intersects(canvas) {
                continue;
            }
            let id = ui.scope_id().with(("cue", index));
            let response = ui.interact(mark_at(cue.beat).intersect(canvas), id, Sense::CLICK | Sense::DRAG);
            if is_pressed(&response) {
                (self.selected, has_press) = (Some(cue.beat), true);
            }
            let fill = if self.selected == Some(cue.beat) { theme::BRIGHT } else { color };
            let beat = dragged_beat(&response, cue.beat, axis).unwrap_or(cue.beat);
            if response.drag_stopped() && beat != cue.beat {
                self.selected = Some(beat);
                commands.push(Command::Edit(Edit::MoveCue([cue.beat, beat])));
            }
            let (x, mark) = (axis.x(beat), mark_at(beat));
            painter.vline(x, canvas.y_range(), Stroke::new(1.0, color.gamma_multiply(0.4)));
            painter.hline(x..=axis.x(beat + cue.fade), top - 1.5, Stroke::new(3.0, color.gamma_multiply(0.5)));
            painter.rect_filled(mark, 2, fill);
            painter.galley(mark.center() - text.size() / 2.0, text, Color32::BLACK);
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("Cue {} at beat {}", cue.preset, cue.beat))
            });
            response.context_menu(|ui| {
                if ui.button("Delete the cue").clicked() {
                    commands.push(Command::Edit(Edit::RemoveCues(vec![cue.beat])));
                }
            });
        }
        has_press
    }
}

/// Where a drag has taken the cue at `beat`. The project changes only when the drag ends, so that a cue replaces none that it passes.
fn dragged_beat(response: &Response, beat: f64, axis: Axis) -> Option<f64> {
    if !response.dragged_by(PointerButton::Primary) && !response.drag_stopped_by(PointerButton::Primary) {
        return None;
    }
    // egui has forgotten where the press was by the frame in which the drag ends.
    let press = response.ctx.input(|input| input.pointer.press_origin());
    let origin = response.ctx.data_mut(|data| {
        if let Some(press) = press {
            data.insert_temp(response.id, press);
        }
        data.get_temp::<Pos2>(response.id)
    })?;
    Some(axis.snap(axis.beat(axis.x(beat) + response.interact_pointer_pos()?.x - origin.x)))
}
