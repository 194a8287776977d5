//! Sound in memory, what shaders are told of it, and the devices that play and record it. Nothing here touches the GPU.

mod analyser;
mod clip;
mod deck;
mod decode;
#[cfg_attr(not(feature = "devices"), path = "no_devices.rs")]
mod devices;
mod recording;
mod textures;

use std::sync::Arc;

pub(crate) use analyser::{Analyser, Levels};
pub(crate) use clip::{BLOCK_SIDE, Clip};
pub(crate) use deck::{Cueing, Deck};
pub(crate) use decode::decode;
pub(crate) use devices::{Microphone, Speaker};
pub(crate) use recording::Recording;

/// Left and right, from -1 to 1.
pub(crate) type Frame = [f32; 2];

/// Of sound shaders, and of every convention's analysis.
pub(crate) const RATE: u32 = 44_100;

/// What can be analysed.
#[derive(Clone)]
pub(crate) enum Signal {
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

    /// The frames that lead up to a time, at [`RATE`].
    fn frames_before(&self, seconds: f64, count: usize) -> Vec<Frame> {
        let end = (seconds * f64::from(RATE)).round();
        let times = (0..count).map(|index| (end - (count - index) as f64) / f64::from(RATE));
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
