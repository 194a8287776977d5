//! The row of one track: its name, its curve and its keys.

use std::collections::HashMap;

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rangef, Rect, Stroke, TextStyle, Ui, pos2, vec2};
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::timeline::{Easing, Key, Timeline, Track, Tracks};

use super::axis::Axis;
use crate::theme::{self, timeline as look};
use crate::widgets::diamond;

const PADDING: f32 = 8.0;
const KEY_RADIUS: f32 = 4.5;
/// How near the pointer must be to a key to take it.
const REACH: f32 = 9.0;
/// With fewer points than this for each key on show, keys are too close to tell apart.
const LEAST_ROOM: f32 = 4.0;

pub(super) struct Lane<'a> {
    pub name: &'a str,
    pub track: &'a Track,
    /// The number that it moves, unless no uniform has its name.
    pub number: Option<(&'a Control, usize)>,
    /// It is GNU Rocket's, and cannot be changed here.
    pub is_foreign: bool,
    /// Without the name beside it.
    pub rect: Rect,
    /// The values at its bottom and its top.
    pub range: [f64; 2],
}

/// In the order of the uniforms, and then those that fit none. They have no place on the screen yet.
pub(super) fn list<'a>(plan: &'a Plan, played: &'a Timeline, foreign: &Tracks) -> Vec<Lane<'a>> {
    let keyed = plan.numbers().filter(|&(control, _)| played.may_move(control)).enumerate();
    let numbers: HashMap<_, _> =
        keyed.map(|(order, (it, index))| (played.name_of(it, index), (order, (it, index)))).collect();
    let mut tracks = Vec::from_iter(played.tracks.iter().map(|(name, track)| (name, track, numbers.get(name))));
    tracks.sort_by_key(|(.., number)| number.map_or(usize::MAX, |&(order, _)| order));
    let lane = |(name, track, number): (&'a String, &'a Track, Option<&(usize, _)>)| {
        let number = number.map(|&(_, number)| number);
        let is_foreign = foreign.get(name).is_some_and(|track| !track.keys().is_empty());
        Lane { name, track, number, is_foreign, rect: Rect::NOTHING, range: range(number, track) }
    };
    tracks.into_iter().map(lane).collect()
}

/// That of its control, and as much more as its keys need.
pub(super) fn range(number: Option<(&Control, usize)>, track: &Track) -> [f64; 2] {
    let [from, to] = number.map_or([0.0, 1.0], |(control, index)| control.reach(index));
    let widen = |[low, high]: [f64; 2], key: &Key| [low.min(key.value), high.max(key.value)];
    let [low, high] = track.keys().iter().fold([from.min(to), from.max(to)], widen);
    [low, if high > low { high } else { low + 1.0 }]
}

impl Lane<'_> {
    pub(super) fn usual_easing(&self) -> Easing {
        self.number.map_or(Easing::Linear, |(control, _)| Easing::usual_for(control))
    }

    /// The value that one point of height stands for.
    pub(super) fn scale(&self) -> f64 {
        (self.range[1] - self.range[0]) / f64::from(self.rect.height() - 2.0 * PADDING)
    }

    fn y(&self, value: f64) -> f32 {
        self.rect.bottom() - PADDING - ((value - self.range[0]) / self.scale()) as f32
    }

    pub(super) fn value_at(&self, y: f32) -> f64 {
        self.tidy(self.range[0] + f64::from(self.rect.bottom() - PADDING - y) * self.scale())
    }

    /// The roundest value within half a point that the lane has room for.
    pub(super) fn tidy(&self, value: f64) -> f64 {
        let [low, high] = [-0.5, 0.5].map(|points| (value + points * self.scale()).clamp(self.range[0], self.range[1]));
        if self.usual_easing() == Easing::Step {
            low.midpoint(high).round()
        } else {
            egui::emath::smart_aim::best_in_range_f64(low, high)
        }
    }

    pub(super) fn place(&self, axis: Axis, key: &Key) -> Pos2 {
        pos2(axis.x(key.beat), self.y(key.value))
    }

    pub(super) fn key_near(&self, axis: Axis, at: Pos2) -> Option<Key> {
        let near = self.track.within(axis.beats(Rangef::point(at.x).expand(REACH))).iter();
        let distances = near.map(|key| (self.place(axis, key).distance(at), *key));
        distances.filter(|&(distance, _)| distance <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, key)| key)
    }

    pub(super) fn keys_in(&self, axis: Axis, area: Rect) -> impl Iterator<Item = Key> {
        let keys = self.track.within(axis.beats(area.x_range())).iter();
        keys.filter(move |key| area.y_range().contains(self.y(key.value))).copied()
    }

    fn color(&self) -> Color32 {
        match self.number {
            None => theme::DIM,
            Some((control, _)) if control.ty.rows == 1 => look::CURVE,
            Some((control, index)) => theme::code::COMPONENTS[index % usize::from(control.ty.rows)],
        }
    }

    /// Its name, and below that `remark`.
    pub(super) fn paint_name(&self, ui: &Ui, rect: Rect, remark: (&str, Color32), is_chosen: bool) {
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
            remark.0,
            TextStyle::Small.resolve(ui.style()),
            remark.1,
        );
    }

    pub(super) fn paint(&self, painter: &Painter, axis: Axis, selected: Option<&Track>, hovered: Option<Key>) {
        let beats = axis.beats(axis.across.expand(KEY_RADIUS));
        let (shown, color) =
            (self.track.within(beats), self.color().gamma_multiply(if self.is_foreign { 0.6 } else { 1.0 }));
        if shown.len() as f32 * LEAST_ROOM > axis.across.span() {
            return self.paint_band(painter, axis, color, selected);
        }
        painter.line(self.curve(axis, beats), Stroke::new(1.3, color));
        for key in shown {
            let is_selected = selected.is_some_and(|track| track.key(key.beat).is_some());
            let radius = KEY_RADIUS + if hovered == Some(*key) || is_selected { 1.5 } else { 0.0 };
            let fill = if is_selected { theme::BRIGHT } else { color };
            painter.add(diamond(self.place(axis, key), radius, fill, Stroke::new(1.0, theme::WELL)));
        }
    }

    fn curve(&self, axis: Axis, [first, last]: [f64; 2]) -> Vec<Pos2> {
        let at = |beat: f64| pos2(axis.x(beat), self.y(self.track.value(beat).unwrap_or_default()));
        let mut points = vec![at(first)];
        let mut from = first;
        for to in self.track.within([first, last]).iter().map(|key| key.beat).chain([last]) {
            match self.track.within([f64::MIN, from]).last().map(|key| key.easing) {
                Some(Easing::Step) => points.push(pos2(axis.x(to), at(from).y)),
                Some(Easing::Smooth | Easing::Ramp) => {
                    let pieces = ((axis.x(to) - axis.x(from)) / 4.0).clamp(1.0, 48.0) as u8;
                    points.extend(
                        (1..pieces).map(|piece| at(egui::lerp(from..=to, f64::from(piece) / f64::from(pieces)))),
                    );
                }
                Some(Easing::Linear) | None => {}
            }
            points.push(at(to));
            from = to;
        }
        points.dedup();
        points
    }

    /// For each column of points, all the values that the curve takes there.
    fn paint_band(&self, painter: &Painter, axis: Axis, color: Color32, selected: Option<&Track>) {
        let mut mesh = Mesh::default();
        for x in (0..axis.across.span() as u16).map(|column| axis.across.min.floor() + f32::from(column)) {
            let beats = axis.beats((x..=x + 1.0).into());
            let ends = beats.into_iter().filter_map(|beat| self.track.value(beat));
            let values = self.track.within(beats).iter().map(|key| key.value).chain(ends);
            let [low, high] = values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)]);
            let is_selected = selected.is_some_and(|track| !track.within(beats).is_empty());
            let column = Rect::from_x_y_ranges(x..=x + 1.0, self.y(high) - 0.7..=self.y(low) + 0.7);
            mesh.add_colored_rect(column, if is_selected { theme::BRIGHT } else { color });
        }
        painter.add(mesh);
    }
}
