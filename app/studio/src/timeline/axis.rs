//! Which stretch of time is on show, and where on the screen each beat lies.

use egui::{PointerButton, Rangef, Rect, Ui};
use shadepad_sketch::timeline::Tempo;

const SHORTEST: f64 = 0.05;
const LONGEST: f64 = 4.0 * 3600.0;
/// The share of the width that lies before the start, so that a key there can be seen whole.
const MARGIN: f64 = 0.012;
/// Lines of the grid are at least so many points apart.
const FINEST_GRID: f32 = 7.0;

/// In seconds, so that the waveform stays in place while the tempo is matched to it.
#[derive(Clone, Copy, Default)]
pub(super) struct View {
    start: f64,
    /// Zero until it has been fitted.
    length: f64,
    playhead: f64,
}

impl View {
    /// It is fitted again when it is next shown.
    pub(super) fn forget(&mut self) {
        self.length = 0.0;
    }

    /// Turns the page when the playhead leaves it, unless the user has scrolled away from the playhead.
    pub(super) fn follow(&mut self, playhead: f64, whole: f64, may_turn: bool) {
        if self.length == 0.0 {
            self.set(f64::MIN, whole * (1.0 + 2.0 * MARGIN));
        }
        let shown = self.start..=self.start + self.length;
        let before = std::mem::replace(&mut self.playhead, playhead);
        let has_jumped = (playhead - before).abs() > 0.5;
        if may_turn && !shown.contains(&playhead) && (shown.contains(&before) || has_jumped) {
            self.set(playhead - 0.05 * self.length, self.length);
        }
    }

    /// The time `about` stays in its place, if it is on show.
    pub(super) fn zoom(&mut self, factor: f64, about: f64) {
        if self.length > 0.0 {
            let share = ((about - self.start) / self.length).clamp(0.0, 1.0);
            let length = (self.length / factor).clamp(SHORTEST, LONGEST);
            self.set(self.start + share * (self.length - length), length);
        }
    }

    /// Answers the wheel, a pinch and the middle button within `area`. Over the `ruler` the plain wheel zooms.
    pub(super) fn steer(&mut self, ui: &Ui, area: Rect, ruler: Rect) {
        let Some(pointer) = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area)) else { return };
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
        self.length = length.clamp(SHORTEST, LONGEST);
        self.start = start.clamp(-MARGIN * self.length, 1e9);
    }

    pub(super) fn axis(self, across: Rangef, tempo: Tempo, snaps: bool) -> Axis {
        let points_per_beat = f64::from(across.span().max(1.0)) / tempo.beat(self.length);
        Axis { across, tempo, first: tempo.beat(self.start), points_per_beat, snaps }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub across: Rangef,
    pub tempo: Tempo,
    first: f64,
    points_per_beat: f64,
    snaps: bool,
}

impl Axis {
    /// What is far out of sight is brought nearer, so that it can be drawn.
    pub(super) fn x(self, beat: f64) -> f32 {
        self.across.min + ((beat - self.first) * self.points_per_beat).clamp(-1e6, 1e6) as f32
    }

    pub(super) fn x_of_time(self, seconds: f64) -> f32 {
        self.x(self.tempo.beat(seconds))
    }

    pub(super) fn beat(self, x: f32) -> f64 {
        self.first + f64::from(x - self.across.min) / self.points_per_beat
    }

    pub(super) fn beats(self, across: Rangef) -> [f64; 2] {
        [self.beat(across.min), self.beat(across.max)]
    }

    /// To the finest lines that are on show, or else to a thousandth of a beat. Never before the start.
    pub(super) fn snap(self, beat: f64) -> f64 {
        let step = if self.snaps { self.grid() } else { 1e-3 };
        ((beat / step).round() / step.recip()).max(0.0)
    }

    /// In beats.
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

    /// The multiples of `step` that are on show, from the last one before those.
    pub(super) fn marks(self, step: f64) -> impl Iterator<Item = f64> {
        let [first, last] = self.beats(self.across).map(|beat| (beat / step).max(0.0) as u64);
        (first..=last).take(4096).map(move |index| index as f64 / step.recip())
    }
}
