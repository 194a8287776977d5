//! The range of time that the timeline shows, and where on the screen each beat lies.

use egui::{PointerButton, Rangef, Rect, Ui};
use shadepad_sketch::timeline::Tempo;

const MIN_SECONDS: f64 = 0.05;
const MAX_SECONDS: f64 = 4.0 * 3600.0;
/// The fraction of the width that lies before the start, so that a keyframe there can be seen whole.
const MARGIN: f64 = 0.012;
/// Lines of the grid are at least so many points apart.
const FINEST_GRID: f32 = 7.0;

/// The view is in seconds, so that the waveform stays in place while the tempo is matched to it.
#[derive(Clone, Copy, Default)]
pub(super) struct View {
    start: f64,
    /// Zero until the view has been fitted.
    length: f64,
    playhead: f64,
}

impl View {
    /// Makes the view fit the whole timeline when it is next shown.
    pub(super) fn refit(&mut self) {
        self.length = 0.0;
    }

    /// Scrolls by a page when the playhead leaves the view, unless the user has scrolled away from the playhead.
    pub(super) fn keep_playhead_visible(&mut self, playhead: f64, duration: f64, may_scroll: bool) {
        if self.length == 0.0 {
            self.set(f64::MIN, duration * (1.0 + 2.0 * MARGIN));
        }
        let shown = self.start..=self.start + self.length;
        let before = std::mem::replace(&mut self.playhead, playhead);
        let has_jumped = (playhead - before).abs() > 0.5;
        if may_scroll && !shown.contains(&playhead) && (shown.contains(&before) || has_jumped) {
            self.set(playhead - 0.05 * self.length, self.length);
        }
    }

    /// The time `about` stays in its place, if it is visible.
    pub(super) fn zoom(&mut self, factor: f64, about: f64) {
        if self.length > 0.0 {
            let fraction = ((about - self.start) / self.length).clamp(0.0, 1.0);
            let length = (self.length / factor).clamp(MIN_SECONDS, MAX_SECONDS);
            self.set(self.start + fraction * (self.length - length), length);
        }
    }

    /// Handles the wheel, a pinch and the middle button within `area`. Over the `ruler` the plain wheel zooms.
    pub(super) fn handle_scrolling(&mut self, ui: &Ui, area: Rect, ruler: Rect) {
        let (Some(pointer), true) = (ui.pointer_hover_pos(), ui.rect_contains_pointer(area)) else { return };
        let (factor, scroll, drag) = ui.input(|input| {
            let drag = if input.pointer.button_down(PointerButton::Middle) { input.pointer.delta().x } else { 0.0 };
            (input.zoom_delta(), input.smooth_scroll_delta(), drag)
        });
        let factor = factor * if ruler.contains(pointer) { (scroll.y / 200.0).exp() } else { 1.0 };
        let seconds = |points: f32| f64::from(points / area.width()) * self.length;
        let (about, shift) = (self.start + seconds(pointer.x - area.left()), seconds(scroll.x + drag));
        self.zoom(factor.into(), about);
        self.set(self.start - shift, self.length);
    }

    fn set(&mut self, start: f64, length: f64) {
        self.length = length.clamp(MIN_SECONDS, MAX_SECONDS);
        self.start = start.clamp(-MARGIN * self.length, 1e9);
    }

    pub(super) fn axis(self, x_range: Rangef, tempo: Tempo, snaps: bool) -> Axis {
        let points_per_beat = f64::from(x_range.span().max(1.0)) / tempo.beats_in(self.length);
        Axis { x_range, tempo, first: tempo.beat(self.start), points_per_beat, snaps }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub x_range: Rangef,
    pub tempo: Tempo,
    first: f64,
    points_per_beat: f64,
    snaps: bool,
}

impl Axis {
    /// A beat that is far out of view is clamped, so that it can still be drawn.
    pub(super) fn x(self, beat: f64) -> f32 {
        self.x_range.min + ((beat - self.first) * self.points_per_beat).clamp(-1e6, 1e6) as f32
    }

    pub(super) fn x_of_time(self, seconds: f64) -> f32 {
        self.x(self.tempo.beat(seconds))
    }

    pub(super) fn beat(self, x: f32) -> f64 {
        self.first + f64::from(x - self.x_range.min) / self.points_per_beat
    }

    pub(super) fn beats(self, x_range: Rangef) -> [f64; 2] {
        [self.beat(x_range.min), self.beat(x_range.max)]
    }

    /// Snaps to the finest visible grid lines, or else to a thousandth of a beat. The result is never before the start.
    pub(super) fn snap(self, beat: f64) -> f64 {
        let step = if self.snaps { self.grid() } else { 1e-3 };
        ((beat / step).round() / step.recip()).max(0.0)
    }

    /// The spacing of the finest visible grid lines, in beats.
    pub(super) fn grid(self) -> f64 {
        self.step(FINEST_GRID)
    }

    /// The fewest beats that are `points` wide: a number of rows that divides a beat, or a power of two.
    pub(super) fn step(self, points: f32) -> f64 {
        let (least, rows) = (f64::from(points) / self.points_per_beat, self.tempo.rows_per_beat);
        let parts = (1..=rows.min(256)).rev().filter(|&parts| rows.is_multiple_of(parts));
        let mut steps = parts.map(|parts| f64::from(parts).recip());
        steps.find(|&step| step >= least).unwrap_or_else(|| least.log2().ceil().exp2())
    }

    /// The visible multiples of `step`, and the last one before those.
    pub(super) fn marks(self, step: f64) -> impl Iterator<Item = f64> {
        let [first, last] = self.beats(self.x_range).map(|beat| (beat / step).max(0.0) as u64);
        (first..=last).take(4096).map(move |index| index as f64 / step.recip())
    }
}
