//! What frames report: the traces of debug views, and loops that run away.

use shadepad_sketch::error::print_diagnostics;
use shaderc_core::Diagnostic;
use shaderc_core::inspect::Trace;

use super::Playback;

#[derive(Default)]
pub(super) struct Runaway {
    /// Until a frame has run through.
    pub problem: Option<Diagnostic>,
    /// It was this that paused the sketch, which then plays on once it is mended.
    has_paused: bool,
}

impl Playback {
    pub(crate) fn take_traces(&mut self) -> Vec<(usize, Trace)> {
        std::mem::take(&mut self.traces)
    }

    /// Says whether there is more to show.
    pub(super) fn hear_reports(&mut self) -> bool {
        // A frame that was given up has nothing to report.
        if !self.player.is_whole() && !self.is_drawing() {
            return false;
        }
        let reports = self.player.poll_reports();
        self.traces = reports.traces;
        let problem = reports.runaway.map(Diagnostic::from);
        // A new build has reported nothing before its first frame.
        let is_known = problem.is_some() || self.transport.is_playing || (!reports.is_waiting && self.is_at_rest());
        if !is_known || problem == self.runaway.problem {
            return reports.is_waiting;
        }
        print_diagnostics(problem.as_slice());
        if problem.is_some() {
            self.runaway.has_paused |= std::mem::take(&mut self.transport.is_playing);
        } else {
            self.transport.is_playing |= std::mem::take(&mut self.runaway.has_paused);
        }
        self.runaway.problem = problem;
        true
    }
}
