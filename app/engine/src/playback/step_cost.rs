//! Whether the GPU can take a simulation's steps as fast as they fall due.

use std::time::{Duration, Instant};

/// Steps that take more than this fraction of the time that they cover would leave too little for frames.
const MAX_LOAD: f64 = 0.7;
/// So many slow steps in a row are no accident.
const SLOW_STEPS: u32 = 3;
/// Another step is timed after a second, or after so many times the length of the last if that is longer.
const RETRY_FACTOR: u32 = 30;

#[derive(Default)]
pub(super) struct StepCost {
    slow_steps: u32,
    retry_at: Option<Instant>,
}

impl StepCost {
    /// Notes that a step has taken `time`, and that one falls due every `period` seconds.
    pub(super) fn note(&mut self, time: Duration, period: f64, now: Instant) {
        self.slow_steps = if time.as_secs_f64() > MAX_LOAD * period { self.slow_steps + 1 } else { 0 };
        let wait = (RETRY_FACTOR * time).max(Duration::from_secs(1));
        self.retry_at = (self.slow_steps >= SLOW_STEPS).then(|| now + wait);
    }

    pub(super) fn is_too_high(&self, now: Instant) -> bool {
        self.retry_at.is_some_and(|retry_at| now < retry_at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_several_slow_steps_in_a_row_count_and_only_until_the_next_try() {
        let (mut cost, now) = (StepCost::default(), Instant::now());
        let verdicts = [20, 20, 5, 20, 20, 20].map(|milliseconds| {
            cost.note(Duration::from_millis(milliseconds), 1.0 / 60.0, now);
            cost.is_too_high(now)
        });
        assert_eq!(verdicts, [false, false, false, false, false, true]);
        assert!(!cost.is_too_high(now + Duration::from_secs(1)));
    }
}
