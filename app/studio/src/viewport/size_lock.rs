//! Keeps a simulation at its resolution while panels open and the window changes size, since a smaller render target
//! would lose a part of its state. The viewport scales the image instead.

/// A window system may resize a window for so many seconds after it opens or goes full screen.
const SETTLING_TIME: f64 = 1.5;

#[derive(Clone, Copy, Default)]
pub(super) enum SizeLock {
    /// The window may still be getting its size. This holds the time of the first frame since, once there is one.
    Settling(Option<f64>),
    /// The user has asked for another resolution, and no frame has had it yet.
    Released,
    #[default]
    Locked,
}

impl SizeLock {
    /// Call this for each frame of the interface that shows a sketch, with its time in seconds. Once the user does
    /// something, any change of layout is theirs and not the window system's.
    pub(super) fn tick(&mut self, now: f64, has_input: bool) {
        if let Self::Settling(since) = self
            && (has_input || now - *since.get_or_insert(now) > SETTLING_TIME)
        {
            *self = Self::Locked;
        }
    }

    /// The resolution to draw at, given the one that fits the viewport and the one that a simulation has.
    pub(super) fn resolution(&mut self, fitting: [u32; 2], simulation: Option<[u32; 2]>) -> [u32; 2] {
        let simulation = simulation.unwrap_or(fitting);
        if matches!(self, Self::Released) && simulation == fitting {
            *self = Self::Locked;
        }
        if matches!(self, Self::Locked) { simulation } else { fitting }
    }
}
