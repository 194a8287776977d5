//! The audio that an analyser reads: a clip, or a microphone.

use std::sync::Arc;

use shadepad_sketch::model::SAMPLE_RATE;

use super::clip::Clip;
use super::recording::Recording;
use super::sample::Frame;

#[derive(Clone)]
pub enum Signal {
    Clip(Arc<Clip>),
    Live(Arc<Recording>),
}

impl Signal {
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Clip(a), Self::Clip(b)) => Arc::ptr_eq(a, b),
            (Self::Live(a), Self::Live(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// The frames that lead up to a time, at [`SAMPLE_RATE`].
    pub(super) fn frames_before(&self, seconds: f64, count: usize) -> Vec<Frame> {
        let end = (seconds * f64::from(SAMPLE_RATE)).round();
        let times = (0..count).map(|index| (end - (count - index) as f64) / f64::from(SAMPLE_RATE));
        match self {
            Self::Clip(clip) => times.map(|time| clip.at(time)).collect(),
            Self::Live(recording) => recording.at_each(times),
        }
    }
}
