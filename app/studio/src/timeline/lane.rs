//! The row of one track: its name, its curve and its keyframes.

use std::collections::HashMap;

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rangef, Rect, Stroke, TextStyle, Ui, pos2, vec2};
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::timeline::{Easing, Keyframe, Timeline, Track, Tracks};

use super::axis::Axis;
use crate::theme::{self, timeline as look};
use crate::widgets::diamond;

const PADDING: f32 = 8.0;
const KEYFRAME_RADIUS: f32 = 4.5;
/// How near the pointer must be to a keyframe to grab it, in points.
const GRAB_DISTANCE: f32 = 9.0;
/// With fewer points than this for each visible keyframe, they are too close to draw one by one.
const MIN_SPACING: f32 = 4.0;

pub(super) struct Lane<'a> {
    pub name: &'a str,
    pub track: &'a Track,
    /// The control and the index of the number that the track animates. `None` if no uniform has the track's name.
    pub number: Option<(&'a Control, usize)>,
    /// The track is GNU Rocket's, and cannot be edited here.
    pub is_external: bool,
    /// The area of the curve, without the name beside it.
    pub rect: Rect,
    /// The values at the bottom and the top of the lane.
    pub range: [f64; 2],
}

/// The lanes in the order of the uniforms, and then those that fit no uniform. They have no `rect` yet.
pub(super) fn list<'a>(plan: &'a Plan, played: &'a Timeline, external: &Tracks) -> Vec<Lane<'a>> {
    let keyed = plan.numbers().filter(|&(control, _)| played.may_animate(control)).enumerate();
    let numbers: HashMap<_, _> =
        keyed.map(|(order, (it, index))| (played.name_of(it, index), (order, (it, index)))).collect();
    let mut tracks = Vec::from_iter(played.tracks.iter().map(|(name, track)| (name, track, numbers.get(name))));
    tracks.sort_by_key(|(.., number)| number.map_or(usize::MAX, |&(order, _)| order));
    let lane = |(name, track, number): (&'a String, &'a Track, Option<&(usize, _)>)| {
        let number = number.map(|&(_, number)| number);
        let is_external = external.get(name).is_some_and(|track| !track.keyframes().is_empty());
        Lane { name, track, number, is_external, rect: Rect::NOTHING, range: range(number, track) }
    };
    tracks.into_iter().map(lane).collect()
}

/// The control's range, widened to hold all keyframes.
pub(super) fn range(number: Option<(&Control, usize)>, track: &Track) -> [f64; 2] {
    let [from, to] = number.map_or([0.0, 1.0], |(control, index)| control.reach(index));
    let widen = |[low, high]: [f64; 2], keyframe: &Keyframe| [low.min(keyframe.value), high.max(keyframe.value)];
    let [low, high] = track.keyframes().iter().fold([from.min(to), from.max(to)], widen);
    [low, if high > low { high } else { low + 1.0 }]
}

impl Lane<'_> {
    pub(super) fn default_easing(&self) -> Easing {
        self.number.map_or(Easing::Linear, |(control, _)| Easing::default_for(control))
    }

    /// The value that one point of height stands for.
    pub(super) fn scale(&self) -> f64 {
        (self.range[1] - self.range[0]) / f64::from(self.rect.height() - 2.0 * PADDING)
    }

    fn y(&self, value: f64) -> f32 {
        self.rect.bottom() - PADDING - ((value - self.range[0]) / self.scale()) as f32
    }

    pub(super) fn value_at(&self, y: f32) -> f64 {
        self.round_value(self.range[0] + f64::from(self.rect.bottom() - PADDING - y) * self.scale())
    }

    /// The roundest value within half a point that the lane has room for.
    pub(super) fn round_value(&self, value: f64) -> f64 {
        let [low, high] = [-0.5, 0.5].map(|points| (value + points * self.scale()).clamp(self.range[0], self.range[1]));
        if self.default_easing() == Easing::Step {
            low.midpoint(high).round()
        } else {
            egui::emath::smart_aim::best_in_range_f64(low, high)
        }
    }

    pub(super) fn position(&self, axis: Axis, keyframe: &Keyframe) -> Pos2 {
        pos2(axis.x(keyframe.beat), self.y(keyframe.value))
    }

    pub(super) fn keyframe_near(&self, axis: Axis, at: Pos2) -> Option<Keyframe> {
        let near = self.track.within(axis.beats(Rangef::point(at.x).expand(GRAB_DISTANCE))).iter();
        let distances = near.map(|keyframe| (self.position(axis, keyframe).distance(at), *keyframe));
        distances
            .filter(|&(distance, _)| distance <= GRAB_DISTANCE)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, keyframe)| keyframe)
    }

    pub(super) fn keyframes_in(&self, axis: Axis, area: Rect) -> impl Iterator<Item = Keyframe> {
        let keyframes = self.track.within(axis.beats(area.x_range())).iter();
        keyframes.filter(move |keyframe| area.y_range().contains(self.y(keyframe.value))).copied()
    }

    fn color(&self) -> Color32 {
        match self.number {
            None => theme::DIM,
            Some((control, _)) if control.ty.rows == 1 => look::CURVE,
            Some((control, index)) => theme::code::COMPONENTS[index % usize::from(control.ty.rows)],
        }
    }

    /// Draws the track's name, and `caption` below it.
    pub(super) fn paint_name(&self, ui: &Ui, rect: Rect, caption: (&str, Color32), is_chosen: bool) {
        let painter = ui.painter_at(rect.shrink2(vec2(4.0, 0.0)));
        let [left, middle] = [rect.left() + 10.0, rect.top() + 20.0];
        painter.rect_filled(Rect::from_x_y_ranges(left..=left + 2.0, rect.y_range().shrink(6.0)), 1, self.color());
        let color = if is_chosen { theme::ACCENT } else { theme::TEXT };
        painter.text(
            pos2(left + 9.0, middle),
            Align2::LEFT_BOTTOM,
            self.name,
            TextStyle::Body.resolve(ui.style()),
            color,
        );
        painter.text(
            pos2(left + 9.0, middle + 1.0),
            Align2::LEFT_TOP,
            caption.0,
            TextStyle::Small.resolve(ui.style()),
            caption.1,
        );
    }

    pub(super) fn paint(&self, painter: &Painter, axis: Axis, selected: Option<&Track>, hovered: Option<Keyframe>) {
        let beats = axis.beats(axis.x_range.expand(KEYFRAME_RADIUS));
        let (shown, color) =
            (self.track.within(beats), self.color().gamma_multiply(if self.is_external { 0.6 } else { 1.0 }));
        if shown.len() as f32 * MIN_SPACING > axis.x_range.span() {
            return self.paint_band(painter, axis, color, selected);
        }
        painter.line(self.curve(axis, beats), Stroke::new(1.3, color));
        for keyframe in shown {
            let is_selected = selected.is_some_and(|track| track.keyframe_at(keyframe.beat).is_some());
            let radius = KEYFRAME_RADIUS + if hovered == Some(*keyframe) || is_selected { 1.5 } else { 0.0 };
            let fill = if is_selected { theme::BRIGHT } else { color };
            painter.add(diamond(self.position(axis, keyframe), radius, fill, Stroke::new(1.0, theme::WELL)));
        }
    }

    fn curve(&self, axis: Axis, [first, last]: [f64; 2]) -> Vec<Pos2> {
        let at = |beat: f64| pos2(axis.x(beat), self.y(self.track.value(beat).unwrap_or_default()));
        let mut points = vec![at(first)];
        let mut from = first;
        for to in self.track.within([first, last]).iter().map(|keyframe| keyframe.beat).chain([last]) {
            match self.track.easing_at(from) {
                Some(Easing::Step) => points.push(pos2(axis.x(to), at(from).y)),
                Some(Easing::Linear) | None => {}
                Some(_) => {
                    let pieces = ((axis.x(to) - axis.x(from)) / 4.0).clamp(1.0, 48.0) as u8;
                    points.extend(
                        (1..pieces).map(|piece| at(egui::lerp(from..=to, f64::from(piece) / f64::from(pieces)))),
                    );
                }
            }
            points.push(at(to));
            from = to;
        }
        points.dedup();
        points
    }

    /// Draws a dense track as a band that covers all the curve's values in each column.
    fn paint_band(&self, painter: &Painter, axis: Axis, color: Color32, selected: Option<&Track>) {
        let mut mesh = Mesh::default();
        for x in (0..axis.x_range.span() as u16).map(|column| axis.x_range.min.floor() + f32::from(column)) {
            let beats = axis.beats((x..=x + 1.0).into());
            let ends = beats.into_iter().filter_map(|beat| self.track.value(beat));
            let values = self.track.within(beats).iter().map(|keyframe| keyframe.value).chain(ends);
            let [low, high] = values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]);
            let is_selected = selected.is_some_and(|track| !track.within(beats).is_empty());
            let column = Rect::from_x_y_ranges(x..=x + 1.0, self.y(high) - 0.7..=self.y(low) + 0.7);
            mesh.add_colored_rect(column, if is_selected { theme::BRIGHT } else { color });
        }
        painter.add(mesh);
    }
}
