//! How the samples of supersampling and motion blur are combined. `blit.wgsl` does the same on the GPU.

/// A weight that makes a fully transparent pixel keep its colour, and is too small to show beside any other.
const MIN_WEIGHT: f32 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Averaging {
    /// The mean of each channel, for a file of floats.
    Plain,
    /// Values are first clamped to 0 to 1, so that bright edges are smooth too.
    Clamped,
    /// Colours are also weighted by their alpha, so that an invisible colour leaves no fringe.
    ByAlpha,
}

impl Averaging {
    /// What a sample adds to the sum.
    pub(crate) fn term(self, sample: [f32; 4]) -> [f32; 4] {
        let clamped = sample.map(|value| if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) });
        let ([red, green, blue, _], weight) = (clamped, clamped[3].max(MIN_WEIGHT));
        match self {
            Self::Plain => sample,
            Self::Clamped => clamped,
            Self::ByAlpha => [red * weight, green * weight, blue * weight, weight],
        }
    }

    /// The final pixel, given the mean of the samples' terms.
    pub fn result(self, mean @ [red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
        if self == Self::ByAlpha { [red / alpha, green / alpha, blue / alpha, alpha] } else { mean }
    }
}
