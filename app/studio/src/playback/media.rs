//! Keeps a sound shader running, and draws a paused frame again once its sound or its video has arrived.

use shadepad_sketch::error::print_diagnostics;
use shaderc_core::Diagnostic;

use super::Playback;

#[derive(Default)]
pub(super) struct Synthesis {
    /// Until the sound shader runs again.
    pub problem: Option<Diagnostic>,
    /// The sound up to the present time was not all there.
    was_missing: bool,
}

impl Playback {
    /// Whether all of the sound is there, or as much as will ever be.
    pub(crate) fn is_sound_ready(&self) -> bool {
        self.synthesis.problem.is_some() || !self.lacks_sound(f64::MAX)
    }

    fn lacks_sound(&self, until: f64) -> bool {
        self.player.soundtrack().is_some_and(|clip| clip.gaps(0.0..until).next().is_some())
    }

    /// Says whether there is more to do.
    pub(super) fn await_media(&mut self) -> bool {
        let outcome = self.player.synthesise().map_err(Diagnostic::from);
        let is_missing = self.lacks_sound(self.player.state.clock.time + 0.01);
        let has_arrived = std::mem::replace(&mut self.synthesis.was_missing, is_missing) && !is_missing;
        self.transport.is_stale |= has_arrived || (self.player.media_inputs.is_behind() && !self.is_drawing());
        match outcome {
            Ok(is_busy) => {
                self.synthesis.problem.take_if(|_| is_busy || self.player.soundtrack().is_none());
                is_busy
            }
            Err(problem) => {
                print_diagnostics(std::slice::from_ref(self.synthesis.problem.insert(problem)));
                true
            }
        }
    }
}
