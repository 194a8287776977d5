//! Icons, drawn as shapes so that they are sharp at any scale.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Response, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};

use crate::theme::{self, ROW_HEIGHT};

pub(crate) fn icon_button(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    let look = ui.style().interact(&response);
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, theme::RADIUS, look.bg_fill);
    }
    icon.paint(ui.painter(), rect.center(), look.fg_stroke.color);
    response
}

#[derive(Clone, Copy)]
pub(crate) enum Icon {
    Play,
    Pause,
    Restart,
    Reset,
    Camera,
    Delete,
    StepBack,
    StepForwards,
    Loop,
    Compare,
    Wipe,
    Probe,
    Record,
    Recording,
    Magnet,
    Plus,
    Minus,
    Fit,
    Speaker,
    Muted,
    Locked,
    Unlocked,
    Rename,
    Expanded,
    Up,
    More,
}

impl Icon {
    pub(crate) fn paint(self, painter: &Painter, centre: Pos2, color: Color32) {
        let at = |x: f32, y: f32| centre + vec2(x, y);
        let solid = |corners: &[Pos2]| painter.add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
        let bar = |x: f32, width: f32| {
            painter.rect_filled(egui::Rect::from_min_max(at(x, -5.0), at(x + width, 5.0)), 1, color)
        };
        let stroke = Stroke::new(1.4, color);
        match self {
            Self::Play => _ = solid(&[at(-4.0, -6.0), at(6.0, 0.0), at(-4.0, 6.0)]),
            Self::Pause => _ = [bar(-4.0, 3.0), bar(1.0, 3.0)],
            Self::Restart => _ = [bar(-5.0, 2.0), solid(&[at(5.0, -5.5), at(5.0, 5.5), at(-3.0, 0.0)])],
            Self::Reset => {
                let arc = (0..=16_u8).map(|step| centre + 4.2 * Vec2::angled(TAU * (0.62 + 0.05 * f32::from(step))));
                painter.line(arc.collect(), stroke);
                solid(&[at(-5.5, -5.5), at(-1.0, -1.0), at(-5.5, -1.0)]);
            }
            Self::Delete => _ = [-3.5, 3.5].map(|y| painter.line_segment([at(-3.5, y), at(3.5, -y)], stroke)),
            Self::StepBack => _ = painter.line(vec![at(2.0, -4.5), at(-2.5, 0.0), at(2.0, 4.5)], stroke),
            Self::StepForwards => _ = painter.line(vec![at(-2.0, -4.5), at(2.5, 0.0), at(-2.0, 4.5)], stroke),
            Self::Expanded => _ = painter.line(vec![at(-4.0, -2.0), at(0.0, 2.5), at(4.0, -2.0)], stroke),
            Self::Up => {
                painter.line(vec![at(-4.0, -1.0), at(0.0, -5.0), at(4.0, -1.0)], stroke);
                painter.line_segment([at(0.0, -5.0), at(0.0, 5.0)], stroke);
            }
            Self::More => _ = [-4.5, 0.0, 4.5].map(|x| painter.circle_filled(at(x, 0.0), 1.3, color)),
            Self::Loop => {
                for sign in [1.0, -1.0] {
                    let at = |x: f32, y: f32| at(sign * x, sign * y);
                    painter.line(vec![at(-6.0, 0.5), at(-6.0, -2.0), at(-4.5, -3.5), at(3.0, -3.5)], stroke);
                    solid(&[at(2.5, -6.5), at(6.5, -3.5), at(2.5, -0.5)]);
                }
            }
            Self::Probe => {
                painter.circle_stroke(centre, 4.5, stroke);
                for direction in [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT] {
                    painter.line_segment([centre + 2.5 * direction, centre + 7.5 * direction], stroke);
                }
            }
            Self::Record => _ = painter.circle_stroke(centre, 5.0, Stroke::new(1.6, theme::ERROR)),
            Self::Recording => _ = painter.circle_filled(centre, 5.8, theme::ERROR),
            Self::Magnet => {
                let arc = (0..=8_u8).map(|step| at(0.0, 1.0) + 4.0 * Vec2::angled(TAU * f32::from(step) / 16.0));
                painter.line([at(4.0, -2.5)].into_iter().chain(arc).chain([at(-4.0, -2.5)]).collect(), (2.4, color));
                _ = [-4.0, 4.0].map(|x| painter.line_segment([at(x, -6.0), at(x, -3.8)], (2.4, color)));
            }
            Self::Plus => {
                _ = [Vec2::X, Vec2::Y]
                    .map(|direction| painter.line_segment([centre - 4.5 * direction, centre + 4.5 * direction], stroke))
            }
            Self::Minus => _ = painter.line_segment([at(-4.5, 0.0), at(4.5, 0.0)], stroke),
            Self::Fit => {
                _ = [-1.0, 1.0].map(|x| {
                    painter.line(vec![at(3.0 * x, -4.5), at(6.0 * x, -4.5), at(6.0 * x, 4.5), at(3.0 * x, 4.5)], stroke)
                })
            }
            Self::Speaker | Self::Muted => speaker(painter, centre, stroke, matches!(self, Self::Muted)),
            Self::Locked | Self::Unlocked => padlock(painter, centre, stroke, matches!(self, Self::Locked)),
            Self::Rename => {
                painter.line_segment([at(-2.0, 2.0), at(4.5, -4.5)], (2.8, color));
                solid(&[at(-5.5, 5.5), at(-4.2, 1.8), at(-1.8, 4.2)]);
            }
            Self::Compare => {
                let whole = egui::Rect::from_min_max(at(-6.0, -5.0), at(6.0, 5.0));
                painter.rect_stroke(whole, 1, Stroke::new(1.0, color), egui::StrokeKind::Inside);
                bar(-6.0, 6.0);
            }
            Self::Wipe => {
                _ = [1.0, -1.0].map(|x| solid(&[at(2.5 * x, -4.0 * x), at(7.0 * x, 0.0), at(2.5 * x, 4.0 * x)]))
            }
            Self::Camera => camera(painter, centre, stroke),
        }
    }
}

fn camera(painter: &Painter, centre: Pos2, stroke: Stroke) {
    let right_half = [(2.0, -5.5), (3.5, -3.5), (7.0, -3.5), (7.0, 5.5)];
    let body = right_half.into_iter().chain(right_half.into_iter().rev().map(|(x, y): (f32, f32)| (-x, y)));
    painter.add(Shape::closed_line(body.map(|(x, y)| centre + vec2(x, y)).collect(), stroke));
    painter.circle_stroke(centre + vec2(0.0, 0.8), 2.3, stroke);
}

fn speaker(painter: &Painter, centre: Pos2, stroke: Stroke, is_muted: bool) {
    let at = |x: f32, y: f32| centre + vec2(x, y);
    painter.rect_filled(egui::Rect::from_min_max(at(-7.0, -2.5), at(-3.0, 2.5)), 0, stroke.color);
    painter.add(Shape::convex_polygon(vec![at(-6.0, 0.0), at(0.0, -5.5), at(0.0, 5.5)], stroke.color, Stroke::NONE));
    for (radius, y) in [(3.5, -2.5), (6.5, 2.5)] {
        let wave = (-3..=3_i8).map(|step| centre + radius * Vec2::angled(0.25 * f32::from(step)));
        painter.line(if is_muted { vec![at(2.5, y), at(7.5, -y)] } else { wave.collect() }, stroke);
    }
}

fn padlock(painter: &Painter, centre: Pos2, stroke: Stroke, is_closed: bool) {
    let body = egui::Rect::from_min_max(centre + vec2(-4.5, -0.5), centre + vec2(4.5, 5.5));
    let fill = if is_closed { stroke.color } else { Color32::TRANSPARENT };
    painter.rect(body, 1, fill, Stroke::new(1.0, stroke.color), egui::StrokeKind::Inside);
    let arc = (0..=8_u8).map(|step| centre + vec2(0.0, -3.0) + 2.7 * Vec2::angled(-TAU * f32::from(step) / 16.0));
    let far_end = is_closed.then_some(centre + vec2(-2.7, 0.0));
    painter.line([centre + vec2(2.7, 0.0)].into_iter().chain(arc).chain(far_end).collect(), stroke);
}

/// The symbol of a keyframe.
pub(crate) fn diamond(centre: Pos2, radius: f32, fill: Color32, stroke: Stroke) -> Shape {
    Shape::convex_polygon(
        [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|direction| centre + radius * direction).into(),
        fill,
        stroke,
    )
}
