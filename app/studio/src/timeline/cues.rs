//! The marks of recorded cues, along the bottom of the rows.

use egui::{Color32, PointerButton, Pos2, Rect, Response, Role, Sense, Stroke, TextStyle, Ui, WidgetInfo, pos2, vec2};
use shadepad_sketch::error::Result;
use shadepad_sketch::project::Edit;
use shadepad_sketch::timeline::{Cue, Cues};

use super::axis::Axis;
use super::keyframes::is_pressed;
use super::model::TimelineModel;
use crate::command::Command;
use crate::command::timeline::Action;
use crate::theme;

const HEIGHT: f32 = 16.0;
/// In rows.
const LONGEST_NUDGE: u8 = 64;

#[derive(Default)]
pub(super) struct CueEditor {
    /// The beats of the selected cues.
    pub selected: Vec<f64>,
    /// Empty unless cues were copied more recently than keyframes.
    pub clipboard: Cues,
    /// How far a drag has taken them. The project changes only when the drag ends.
    dragged_beats: f64,
}

impl CueEditor {
    /// In order of time.
    pub(super) fn selection<'a>(&self, cues: &'a Cues) -> Vec<&'a Cue> {
        cues.all().iter().filter(|cue| self.selected.contains(&cue.beat)).collect()
    }

    /// The edit that makes a change to each selected cue.
    pub(super) fn change(&mut self, cues: &Cues, change: impl Fn(Cue) -> Cue) -> Edit {
        let changed = Vec::from_iter(self.selection(cues).into_iter().map(|cue| (cue.beat, change(cue.clone()))));
        self.selected = changed.iter().map(|(_, cue)| cue.beat).collect();
        Edit::ChangeCues(changed)
    }

    /// The edit that moves the selected cues, so that the first is at `beat`. It fails if that would replace another.
    pub(super) fn move_to(&mut self, beat: f64, cues: &Cues) -> Result<Edit> {
        let first = self.first_beat();
        let moved = |from: f64| beat.max(0.0) + (from - first);
        let others = Cues::from_iter(cues.all().iter().filter(|cue| !self.selected.contains(&cue.beat)).cloned());
        self.selected.iter().try_for_each(|&from| others.check_is_free(moved(from)))?;
        Ok(self.change(cues, |cue| Cue { beat: moved(cue.beat), ..cue }))
    }

    /// The edit that moves the selected cues by `beats`, or by a multiple of that if another is in the way.
    pub(super) fn nudge(&mut self, beats: f64, cues: &Cues) -> Option<Edit> {
        let first = self.first_beat();
        (1..=LONGEST_NUDGE).find_map(|steps| self.move_to(first + f64::from(steps) * beats, cues).ok())
    }

    /// Selects copies of `cues`, with the first at `beat`, and returns the edit that adds them.
    pub(super) fn paste(&mut self, cues: &Cues, beat: f64) -> Edit {
        let first = cues.all().first().map_or(0.0, |cue| cue.beat);
        let copies =
            Vec::from_iter(cues.all().iter().map(|cue| Cue { beat: beat + (cue.beat - first), ..cue.clone() }));
        self.selected = copies.iter().map(|cue| cue.beat).collect();
        Edit::PasteCues(copies)
    }

    pub(super) fn delete_selected(&mut self) -> Option<Edit> {
        (!self.selected.is_empty()).then(|| Edit::RemoveCues(std::mem::take(&mut self.selected)))
    }

    fn first_beat(&self) -> f64 {
        self.selected.iter().copied().reduce(f64::min).unwrap_or(0.0)
    }

    /// Each mark has the preset's name, and a bar as long as its fade. Cues that do not play have the colour of an
    /// override. Says whether the pointer is pressing one.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        (canvas, axis): (Rect, Axis),
        model: &TimelineModel,
        commands: &mut Vec<Command>,
    ) -> bool {
        let (painter, top) = (ui.painter_at(canvas), canvas.bottom() - HEIGHT);
        let color = if model.overrides_cues { theme::WARNING } else { theme::GOOD };
        let (cues, dragged_beats) = (&model.timeline.cues, std::mem::take(&mut self.dragged_beats));
        let (selected, mut has_press) = (self.selected.clone(), false);
        for (index, cue) in cues.all().iter().enumerate() {
            let text = painter.layout_no_wrap(cue.preset.clone(), TextStyle::Small.resolve(ui.style()), Color32::BLACK);
            let mark_at = |beat| Rect::from_min_size(pos2(axis.x(beat), top), vec2(text.size().x + 8.0, HEIGHT));
            if mark_at(cue.beat).intersects(canvas) {
                let id = ui.scope_id().with(("cue", index));
                let response = ui.interact(mark_at(cue.beat).intersect(canvas), id, Sense::CLICK | Sense::DRAG);
                has_press |= is_pressed(&response) || response.is_pointer_button_down_on();
                self.handle_pointer(&response, cue, axis, commands);
            }
            let (fill, beat) = if selected.contains(&cue.beat) {
                (theme::BRIGHT, cue.beat + dragged_beats)
            } else {
                (color, cue.beat)
            };
            let (x, mark) = (axis.x(beat), mark_at(beat));
            painter.vline(x, canvas.y_range(), Stroke::new(1.0, color.gamma_multiply(0.4)));
            painter.hline(x..=axis.x(beat + cue.fade), top - 1.5, Stroke::new(3.0, color.gamma_multiply(0.5)));
            painter.rect_filled(mark, 2, fill);
            painter.galley(mark.center() - text.size() / 2.0, text, Color32::BLACK);
        }
        has_press
    }

    fn handle_pointer(&mut self, response: &Response, cue: &Cue, axis: Axis, commands: &mut Vec<Command>) {
        let extends = response.ctx.input(|input| input.modifiers.shift || input.modifiers.command);
        match (is_pressed(response), self.selected.contains(&cue.beat)) {
            (true, true) if response.clicked() && extends => self.selected.retain(|&beat| beat != cue.beat),
            (true, false) if extends => self.selected.push(cue.beat),
            (true, is_selected) if response.clicked() || !is_selected => self.selected = vec![cue.beat],
            _ => {}
        }
        if let Some(beat) = dragged_beat(response, cue.beat, axis) {
            let first = (beat - (cue.beat - self.first_beat())).max(0.0);
            if !response.drag_stopped() {
                self.dragged_beats = first - self.first_beat();
            } else if beat != cue.beat {
                commands.push(Command::Timeline(Action::MoveCuesTo(first)));
            }
        }
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Button, true, format!("Cue {} at beat {}", cue.preset, cue.beat))
        });
        response.context_menu(|ui| {
            if ui.button("Delete the cue").clicked() {
                commands.push(Command::Edit(Edit::RemoveCues(vec![cue.beat])));
            }
        });
    }
}

/// Where a drag has taken the cue at `beat`.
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
