//! The code as an audience sees it: the lines around the caret, with no marks of errors and no panels.

use egui::text::{CCursor, LayoutJob, TextFormat};
use egui::{FontId, Rect, Stroke, Ui, vec2};

use crate::edit::Buffer;
use crate::theme::{self, code as look};

const TEXT_SIZE: f32 = 13.0;
const LINE_HEIGHT: f32 = 17.0;
const MARGIN: f32 = 20.0;
/// The rest of a longer line would lie far outside the window.
const LONGEST_LINE: usize = 300;

pub(super) fn show(ui: &Ui, buffer: &mut Buffer) {
    let area = ui.max_rect().shrink(MARGIN);
    let (caret_line, caret_column) = buffer.position(buffer.selection().caret);
    let rows = (area.height() / LINE_HEIGHT).max(1.0) as usize;
    let first = caret_line.saturating_sub(rows / 2).min(buffer.line_count().saturating_sub(rows));
    for (row, line) in (first..buffer.line_count()).take(rows).enumerate() {
        let text = buffer.line(line);
        let (mut job, mut done) = (LayoutJob::default(), 0);
        for (bytes, class) in buffer.tokens(line, &text).into_iter().take_while(|(bytes, _)| bytes.start < LONGEST_LINE)
        {
            job.append(
                &text[done..bytes.end],
                0.0,
                TextFormat::simple(FontId::monospace(TEXT_SIZE), look::color(class)),
            );
            done = bytes.end;
        }
        let (galley, corner) = (ui.painter().layout_job(job), area.min + vec2(0.0, row as f32 * LINE_HEIGHT));
        let caret = corner.x + galley.pos_from_cursor(CCursor::new(caret_column)).left();
        if done > 0 {
            let ground = Rect::from_min_size(corner, vec2(galley.size().x, LINE_HEIGHT)).expand2(vec2(4.0, 0.0));
            ui.painter().rect_filled(ground, 0, look::GROUND);
        }
        ui.painter().galley(corner, galley, theme::TEXT);
        if line == caret_line {
            ui.painter().vline(caret, corner.y..=corner.y + LINE_HEIGHT, Stroke::new(2.0, theme::ACCENT));
        }
    }
}
