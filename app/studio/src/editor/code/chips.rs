//! Values after a line's end, each with its swatch or its small plot.

use egui::{Align2, FontId, Painter, Rangef, Rect, Stroke, Vec2, pos2, vec2};

use super::annotation::Chip;
use crate::theme::{self, code};

const GAP: f32 = 5.0;
const PLOT_WIDTH: f32 = 44.0;

/// Fills `room` from the left, and returns the part that was used.
pub(super) fn paint(painter: &Painter, room: Rect, font: &FontId, chips: &[Chip]) -> Rect {
    let (font, row) = (FontId::monospace(font.size - 1.5), room.shrink2(vec2(0.0, 1.0)));
    let mut x = row.left();
    for chip in chips {
        let (background, left) = (painter.add(egui::Shape::Noop), x);
        x += GAP;
        let write = |x: &mut f32, text: &str, color| {
            *x = painter.text(pos2(*x, row.center().y), Align2::LEFT_CENTER, text, font.clone(), color).right() + GAP;
        };
        let place = |x: &mut f32, size: Vec2| {
            let rect = Align2::LEFT_CENTER.anchor_size(pos2(*x, row.center().y), size);
            *x = rect.right() + GAP;
            rect
        };
        write(&mut x, &chip.name, theme::DIM);
        if let Some(color) = chip.swatch {
            let rect = place(&mut x, Vec2::splat(row.height() - 6.0));
            painter.rect(rect, 2, color, Stroke::new(1.0, code::LINE_NUMBER), egui::StrokeKind::Outside);
        }
        if !chip.curves.is_empty() {
            plot(painter, place(&mut x, vec2(PLOT_WIDTH, row.height() - 5.0)), &chip.curves);
        }
        write(&mut x, &chip.value, if chip.has_non_finite { theme::ERROR } else { code::VALUE });
        if chip.count > 1 {
            write(&mut x, &format!("×{}", chip.count), theme::DIM);
        }
        painter
            .set(background, egui::Shape::rect_filled(row.with_min_x(left).with_max_x(x), theme::RADIUS, code::CHIP));
        x += GAP;
    }
    room.with_max_x(x.min(room.right()))
}

/// Draws the curves on one scale, and returns its range. Infinities and NaNs are marked, and left out of the curves.
pub(crate) fn plot(painter: &Painter, rect: Rect, curves: &[Vec<f32>]) -> Rangef {
    let finite = curves.iter().flatten().filter(|value| value.is_finite());
    let range = finite.fold(Rangef::NOTHING, |range, &value| Rangef::new(range.min.min(value), range.max.max(value)));
    let fraction =
        |value: f32| Some((value - range.min) / range.span()).filter(|fraction| fraction.is_finite()).unwrap_or(0.5);
    for (curve, color) in curves.iter().zip(if curves.len() == 1 { [code::VALUE; 4] } else { code::COMPONENTS }) {
        let x = |iteration: usize| rect.left() + rect.width() * iteration as f32 / (curve.len() - 1).max(1) as f32;
        let iterations = curve.iter().enumerate().step_by(curve.len() / (2.0 * rect.width()).max(1.0) as usize + 1);
        let points = iterations
            .filter(|(_, value)| value.is_finite())
            .map(|(iteration, &value)| pos2(x(iteration), rect.bottom() - rect.height() * fraction(value)));
        painter.line(points.collect(), Stroke::new(1.2, color));
        if let Some(iteration) = curve.iter().position(|value| !value.is_finite()) {
            painter.vline(x(iteration), rect.y_range(), Stroke::new(1.0, theme::ERROR));
        }
    }
    range
}
