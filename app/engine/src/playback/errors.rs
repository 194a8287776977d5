//! The errors that playing a sketch has, some of which pause it for as long as they last.

use std::time::Duration;

use shadepad_sketch::error::Error;
use shadepad_sketch::plan::Plan;
use shaderc_core::Diagnostic;

use super::transport::Transport;
use crate::render::Forecast;

/// A frame that would take longer is most likely a mistake, such as a zero too many in a loop's bound.
const LONGEST_FRAME: Duration = Duration::from_secs(60);
/// Input waits for a slice, so longer ones make a window unusable.
const LONGEST_SLICE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct PlaybackErrors {
    /// The errors of the latest frame.
    frame: Vec<Diagnostic>,
    /// A loop has run out of budget.
    runaway: AutoPause,
    /// A frame was far too slow to wait for.
    slow_frame: AutoPause,
    /// The user has chosen to wait for the current build's frames, however slow.
    accepts_slow_frames: bool,
    pub(super) sound_shader: Option<Diagnostic>,
    /// The errors that have arisen since they were last taken.
    new: Vec<Diagnostic>,
}

impl PlaybackErrors {
    pub fn current(&self) -> impl Iterator<Item = &Diagnostic> {
        let others = [&self.runaway.error, &self.slow_frame.error, &self.sound_shader];
        self.frame.iter().chain(others.into_iter().flatten())
    }

    /// The errors that have arisen since the last call, for a log. One that lasts for many frames is given once.
    pub fn take_new(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.new)
    }

    fn note(&mut self, error: &Diagnostic) {
        if !self.current().any(|known| known == error) {
            self.new.push(error.clone());
        }
    }

    /// Replaces the errors of the last frame with those of one that has begun.
    pub(super) fn begin_frame(&mut self, errors: Vec<Error>) {
        let errors = Vec::from_iter(errors.into_iter().map(Diagnostic::from));
        for error in &errors {
            self.note(error);
        }
        self.frame = errors;
    }

    pub(super) fn add_to_frame(&mut self, error: Error) {
        let error = error.into();
        self.note(&error);
        if !self.frame.contains(&error) {
            self.frame.push(error);
        }
    }

    pub(super) fn set_sound_shader_error(&mut self, error: Error) {
        let error = error.into();
        self.note(&error);
        self.sound_shader = Some(error);
    }

    /// Says whether that is a change.
    pub(super) fn set_runaway(&mut self, error: Option<Diagnostic>, transport: &mut Transport) -> bool {
        let is_change = error != self.runaway.error;
        if is_change {
            self.new.extend(error.clone());
            self.runaway.set(error, transport);
        }
        is_change
    }

    /// Call this when a build is installed, whose frames the user has not yet chosen to wait for.
    pub(super) fn note_build(&mut self) {
        self.accepts_slow_frames = false;
    }

    /// Call this while the sketch plays. Playing in spite of a slow frame accepts it.
    pub(super) fn accept_slow_frame(&mut self) {
        self.accepts_slow_frames |= std::mem::take(&mut self.slow_frame).error.is_some();
    }

    /// Call this when a frame is complete, and so was not too slow.
    pub(super) fn clear_slow_frame(&mut self, transport: &mut Transport) {
        self.slow_frame.set(None, transport);
    }

    /// Says whether the frame that is under way is too slow, and has paused the sketch.
    pub(super) fn pause_if_too_slow(&mut self, forecast: Forecast, plan: &Plan, transport: &mut Transport) -> bool {
        if self.accepts_slow_frames || (forecast.time_left < LONGEST_FRAME && forecast.slice_time < LONGEST_SLICE) {
            return false;
        }
        let time = match forecast.time_left.as_secs() {
            seconds @ ..120 => format!("{} seconds", seconds.max(2)),
            seconds @ ..7200 => format!("{} minutes", seconds / 60),
            seconds => format!("{} hours", seconds / 3600),
        };
        let error = Error::new(format!("one frame would take about {time}, so the sketch is paused"))
            .at(plan.all_passes.get(forecast.pass).and_then(|pass| pass.origin()))
            .hint("look for a loop bound or a count that is too large, or lower the resolution")
            .hint("press play to draw it anyway");
        if self.slow_frame.error.is_none() {
            self.new.push(error.clone().into());
        }
        self.slow_frame.set(Some(error.into()), transport);
        true
    }
}

/// An error that pauses playback for as long as it lasts.
#[derive(Default)]
struct AutoPause {
    error: Option<Diagnostic>,
    /// The sketch was playing when the error came, so it plays on once the error is gone.
    resumes: bool,
}

impl AutoPause {
    fn set(&mut self, error: Option<Diagnostic>, transport: &mut Transport) {
        if error.is_some() {
            self.resumes |= std::mem::take(&mut transport.is_playing);
        } else {
            transport.is_playing |= std::mem::take(&mut self.resumes);
        }
        self.error = error;
    }
}
