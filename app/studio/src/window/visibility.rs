//! Whether anybody can see a window. Each window system reports that in its own way. Wayland does not, but withholds
//! redraw events.

use std::time::{Duration, Instant};

use winit::window::Window;

/// A window that has had no redraw event this long after asking for one is taken to be hidden.
pub(super) const REDRAW_TIMEOUT: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Visibility {
    pub is_occluded: bool,
    /// When the window first asked for the redraw event that has not come yet.
    requested: Option<Instant>,
}

impl Visibility {
    pub(super) fn request_redraw(&mut self, window: &Window) {
        self.requested.get_or_insert_with(Instant::now);
        window.request_redraw();
    }

    /// Call this for each redraw event. Says whether it is the timely answer to a request.
    pub(super) fn note_redraw(&mut self) -> bool {
        self.requested.take().is_some_and(|requested| requested.elapsed() < REDRAW_TIMEOUT)
    }

    pub(super) fn is_hidden(&self, window: &Window) -> bool {
        let is_withheld = self.requested.is_some_and(|requested| requested.elapsed() >= REDRAW_TIMEOUT);
        self.is_occluded || is_withheld || window.is_minimized() == Some(true)
    }
}
