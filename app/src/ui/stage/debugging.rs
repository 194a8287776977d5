//! What the stage does for the debugger, and about loops that run away.

use shaderc_core::Diagnostic;
use shaderc_core::inspect::Trace;

use super::{Annotations, Stage, Subject};
use crate::fault::tell;

#[derive(Default)]
pub(super) struct Runaway {
    /// Until a frame has run through.
    pub problem: Option<Diagnostic>,
    /// It was this that paused the sketch, which then plays on once it is mended.
    has_paused: bool,
}

impl Stage {
    /// The target that is on show, unless the picture or an input is.
    pub(crate) fn viewed_target(&self) -> Option<&String> {
        self.view.subject.target()
    }

    pub(crate) fn viewed_layer(&self) -> u32 {
        self.view.layer
    }

    pub(crate) fn view_target(&mut self, name: &String) {
        if let Some(plan) = self.player.plan() {
            self.view.turn_to(Subject::of_target(&plan, name), &self.player);
        }
    }

    /// An input has no pass to look into, so the picture takes its place.
    pub(crate) fn annotate(&mut self, annotations: Annotations) {
        let is_looking = annotations.veil.is_some() || annotations.marker.is_some();
        if is_looking && matches!(self.view.subject, Subject::Input(_)) {
            self.view.turn_to(Subject::Picture, &self.player);
        }
        self.view.annotations = annotations;
    }

    /// The pixel that has been clicked or dragged to since the last call, from the bottom left.
    pub(crate) fn take_pick(&mut self) -> Option<[u32; 2]> {
        self.viewport.pick.take()
    }

    pub(crate) fn take_traces(&mut self) -> Vec<(usize, Trace)> {
        std::mem::take(&mut self.traces)
    }

    /// Says whether there is more to show.
    pub(super) fn hear_reports(&mut self) -> bool {
        let reports = self.player.poll_reports();
        self.traces = reports.traces;
        let problem = reports.runaway.map(Diagnostic::from);
        // A new build has reported nothing before its first frame.
        let is_known = problem.is_some() || self.transport.is_playing || (!reports.is_waiting && self.is_at_rest());
        if !is_known || problem == self.runaway.problem {
            return reports.is_waiting;
        }
        tell(problem.as_slice());
        if problem.is_some() {
            self.runaway.has_paused |= std::mem::take(&mut self.transport.is_playing);
        } else {
            self.transport.is_playing |= std::mem::take(&mut self.runaway.has_paused);
        }
        self.runaway.problem = problem;
        true
    }
}
