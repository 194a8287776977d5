//! Pauses a sketch whose frame is far too slow to wait for, as after a zero too many in a loop's bound.

use std::time::Duration;

use shadepad_engine::render::Forecast;
use shadepad_sketch::error::{Error, print_diagnostics};
use shaderc_core::Diagnostic;

use super::Playback;

/// A change does not wait for a frame that has more than this to go.
const WORTH_FINISHING: Duration = Duration::from_secs(2);
const LONGEST_FRAME: Duration = Duration::from_secs(60);
/// Input waits for a slice, so longer ones make the window unusable.
const LONGEST_SLICE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct SlowFrame {
    /// Until a frame has been completed, or the user plays on.
    pub problem: Option<Diagnostic>,
    /// It was this that paused the sketch, which then plays on once it is fast again.
    has_paused: bool,
    /// The user has chosen to wait for the present build.
    pub is_accepted: bool,
}

impl Playback {
    /// Whether the frame that is under way should be given up if something changes.
    pub(super) fn is_frame_long(&self) -> bool {
        self.player.forecast().is_some_and(|forecast| forecast.time_left > WORTH_FINISHING)
    }

    /// Before a frame: playing on in spite of the message accepts the wait.
    pub(super) fn accept_slow_frames(&mut self) {
        if self.transport.is_playing && self.slow_frame.problem.is_some() {
            self.slow_frame = SlowFrame { is_accepted: true, ..SlowFrame::default() };
        }
    }

    /// After some slices have run.
    pub(super) fn guard_against_slow_frame(&mut self) {
        if self.player.is_whole() && self.slow_frame.problem.take().is_some() {
            self.transport.is_playing |= std::mem::take(&mut self.slow_frame.has_paused);
        }
        let Some(forecast) = self.player.forecast() else { return };
        if self.slow_frame.is_accepted || (forecast.time_left < LONGEST_FRAME && forecast.slice_time < LONGEST_SLICE) {
            return;
        }
        let problem = self.describe(forecast).into();
        if self.slow_frame.problem.is_none() {
            print_diagnostics(std::slice::from_ref(&problem));
        }
        self.slow_frame.problem = Some(problem);
        self.slow_frame.has_paused |= std::mem::take(&mut self.transport.is_playing);
        self.abandon_frame();
    }

    fn describe(&self, forecast: Forecast) -> Error {
        let time = match forecast.time_left.as_secs() {
            seconds @ ..120 => format!("{} seconds", seconds.max(2)),
            seconds @ ..7200 => format!("{} minutes", seconds / 60),
            seconds => format!("{} hours", seconds / 3600),
        };
        Error::new(format!("one frame would take about {time}, so the sketch is paused"))
            .at(self.player.plan().and_then(|plan| plan.steps.get(forecast.step)?.origin()))
            .hint("look for a loop bound or a count that is too large, or lower the resolution")
            .hint("press play to draw it anyway")
    }
}
