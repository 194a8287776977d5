//! How the one GPU queue is shared between a slow sketch and the interface.

use std::time::{Duration, Instant};

/// While the user is active, the sketch gets as long as the interface took, within these bounds.
const BUSY: [Duration; 2] = [Duration::from_millis(20), Duration::from_millis(50)];
/// Otherwise the sketch gets this long, which is also the longest that the first input has to wait.
const IDLE: Duration = Duration::from_millis(120);
/// For how long after an input the user counts as active.
const ACTIVE_FOR: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Budget {
    last_input: Option<Instant>,
    /// When the sketch last gave way to the interface.
    spent_at: Option<Instant>,
}

impl Budget {
    pub(super) fn note_input(&mut self, now: Instant) {
        self.last_input = Some(now);
    }

    /// The time that the sketch may take in this frame of the interface.
    pub(super) fn grant(&self, now: Instant) -> Duration {
        let interface = self.spent_at.map_or(Duration::ZERO, |spent_at| now - spent_at);
        if self.last_input.is_some_and(|input| now - input < ACTIVE_FOR) {
            interface.clamp(BUSY[0], BUSY[1])
        } else {
            IDLE
        }
    }

    pub(super) fn note_spent(&mut self, now: Instant) {
        self.spent_at = Some(now);
    }
}
