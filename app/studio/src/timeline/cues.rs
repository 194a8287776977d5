//! The marks of recorded cues, along the bottom of the rows.

use egui::{Color32, Rect, Role, Sense, Stroke, TextStyle, Ui, WidgetInfo, pos2, vec2};
use shadepad_sketch::project::Edit;

use super::axis::Axis;
use super::model::TimelineModel;
use crate::command::Command;
use crate::theme;

const HEIGHT: f32 = 16.0;

/// Each mark has the preset's name, and a bar as long as its fade. Its context menu deletes it. Cues that do not play
/// have the colour of an override.
pub(super) fn show(ui: &Ui, canvas: Rect, axis: Axis, model: &TimelineModel, commands: &mut Vec<Command>) {
    let (painter, top) = (ui.painter_at(canvas), canvas.bottom() - HEIGHT);
    let color = if model.overrides_cues { theme::WARNING } else { theme::GOOD };
    for (index, cue) in model.timeline.cues.all().iter().enumerate() {
        let (x, font) = (axis.x(cue.beat), TextStyle::Small.resolve(ui.style()));
        let text = painter.layout_no_wrap(cue.preset.clone(), font, Color32::BLACK);
        let mark = Rect::from_min_size(pos2(x, top), vec2(text.size().x + 8.0, HEIGHT));
        if !mark.intersects(canvas) {
            continue;
        }
        painter.vline(x, canvas.y_range(), Stroke::new(1.0, color.gamma_multiply(0.4)));
        painter.hline(x..=axis.x(cue.beat + cue.fade), top - 1.5, Stroke::new(3.0, color.gamma_multiply(0.5)));
        painter.rect_filled(mark, 2, color);
        painter.galley(mark.center() - text.size() / 2.0, text, Color32::BLACK);
        let response = ui.interact(mark.intersect(canvas), ui.scope_id().with(("cue", index)), Sense::CLICK);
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
