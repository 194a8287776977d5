//! Audio in memory, and the spectra and levels that shaders get from it. Nothing here touches the GPU or a device.

mod analyser;
mod clip;
mod deck;
mod decode;
mod recording;
mod textures;

use std::sync::Arc;

use shadepad_sketch::model::SAMPLE_RATE;

pub use self::analyser::{Analyser, Levels};
pub use self::clip::Clip;
pub use self::deck::{Cueing, Deck};
pub use self::decode::decode;
pub use self::recording::Recording;

/// Left and right, from -1 to 1.
pub type Frame = [f32; 2];

/// What can be analysed.
#[derive(Clone)]
pub enum Signal {
    Clip(Arc<Clip>),
    Live(Arc<Recording>),
}

impl Signal {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Clip(a), Self::Clip(b)) => Arc::ptr_eq(a, b),
            (Self::Live(a), Self::Live(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// The frames that lead up to a time, at [`SAMPLE_RATE`].
    fn frames_before(&self, seconds: f64, count: usize) -> Vec<Frame> {
        let end = (seconds * f64::from(SAMPLE_RATE)).round();
        let times = (0..count).map(|index| (end - (count - index) as f64) / f64::from(SAMPLE_RATE));
        match self {
            Self::Clip(clip) => times.map(|time| clip.at(time)).collect(),
            Self::Live(recording) => recording.at_each(times),
        }
    }
}

/// The value between frames, by a Catmull-Rom spline.
fn interpolate(position: f64, frame: impl Fn(i64) -> Frame) -> Frame {
    // Times that were meant to be those of frames are, but for rounding.
    let whole = (position + 1e-4).floor();
    let (index, t) = (whole.clamp(-4.0, 1e15) as i64, (position - whole) as f32);
    if t.abs() < 1e-4 {
        return frame(index);
    }
    let [a, b, c, d] = [-1, 0, 1, 2].map(|offset| frame(index + offset));
    [0, 1].map(|side| {
        let (a, b, c, d) = (a[side], b[side], c[side], d[side]);
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    })
}
