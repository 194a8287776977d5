//! Keeps the strokes of a brush in proportion and in place, though they were painted on screens of several shapes.
//!
//! A screen of a new shape shows the painting so far letterboxed, and strokes may then go into its margins. So each such
//! *canvas* contains the one before it. A new one is recorded at a larger size than any other, which gives their order.

use super::take::Take;
use crate::gestures::{GestureUse, Gestures};
use crate::plan::Plan;

/// A pointer that is within so many pixels of where it was has not moved.
const ROUNDING: f64 = 0.01;

#[derive(Clone, Debug)]
pub struct Canvases {
    /// From the innermost to the outermost.
    sizes: Vec<[u32; 2]>,
    used: GestureUse,
}

impl Canvases {
    /// `None` if the sketch has no brush.
    pub fn of(take: &Take, plan: &Plan) -> Option<Self> {
        let mut canvases = plan.has_brush().then(|| Self { sizes: Vec::new(), used: plan.gesture_use() })?;
        let painted = take.clips().flat_map(|clip| clip.states()).filter(|gestures| canvases.is_painted(gestures));
        canvases.sizes = painted.map(|gestures| gestures.screen).collect();
        canvases.sizes.sort_unstable_by_key(|&size| (area(size), size));
        canvases.sizes.dedup();
        Some(canvases)
    }

    /// Whether the brush has been used by the time of these gestures.
    fn is_painted(&self, Gestures { pointer, .. }: &Gestures) -> bool {
        if self.used.buttons { pointer.drag() != [0.0; 4] } else { pointer.hover.is_some() }
    }

    /// Recorded gestures on the outermost canvas.
    pub fn outermost(&self, gestures: Gestures) -> Gestures {
        let own = area(gestures.screen);
        self.sizes.iter().filter(|&&size| area(size) > own).fold(gestures, |inner, &size| inner.letterboxed(size))
    }

    /// The `live` gestures as they are recorded after the `latest`, which are on the outermost canvas.
    pub fn to_record(&self, live: Gestures, latest: &Gestures) -> Gestures {
        if !self.is_painted(latest) || live.screen == latest.screen {
            return live;
        }
        let on_canvas = live.on_canvas(latest.screen);
        let has_moved =
            |(now, before): ([f64; 2], [f64; 2])| (0..2).any(|axis| (now[axis] - before[axis]).abs() > ROUNDING);
        let is_painting = if self.used.buttons {
            live.pointer.is_pressed()
        } else {
            on_canvas.pointer.hover.zip(latest.pointer.hover).is_some_and(has_moved)
        };
        let has_same_shape = area([live.screen[0], latest.screen[1]]) == area([latest.screen[0], live.screen[1]]);
        if has_same_shape || !is_painting {
            return on_canvas;
        }
        let factor = (area(latest.screen) / area(live.screen).max(1)).isqrt() as u32 + 1;
        live.letterboxed(live.screen.map(|side| side.saturating_mul(factor)))
    }
}

fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}
