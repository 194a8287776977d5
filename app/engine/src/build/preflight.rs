//! Runs a few pixels of a new build before it is shown, so that an endless loop never replaces a running picture.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use shadepad_sketch::error::catch_panic;

use super::Build;
use crate::player::{Player, State};
use crate::render::{Gpu, Graph};

/// The state of the player that a build would go to. Clones share it.
#[derive(Clone, Default)]
pub struct Preflight(Arc<Mutex<Option<State>>>);

impl Preflight {
    /// With `None`, as when nothing is playing yet, builds are not tried.
    pub fn follow(&self, state: Option<&State>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = state.cloned();
    }

    /// Turns the build into a failed one if a loop runs out of budget. Code in `passed` has not, and is not tried again.
    pub(super) fn run(&self, gpu: &Gpu, build: &mut Build, passed: &mut Vec<u64>) {
        let Some(state) = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone() else { return };
        let Some(graph) = build.graph.take_if(|graph| graph.budgeted_passes().any(|it| !passed.contains(&it))) else {
            return;
        };
        let mut player = Player::new(gpu.clone());
        player.install(graph);
        // The targets are empty, so a simulation has to see its first frame.
        player.state = state;
        player.state.clock.frame = 0;
        match player.sample().ok().and_then(|reports| reports.runaway) {
            Some(error) => build.diagnostics.push(error.into()),
            None => build.graph = player.eject(),
        }
        build.graph.iter().for_each(|graph| *passed = graph.budgeted_passes().collect());
    }
}

/// Draws a few pixels and throws them away, so that the driver has finished its compiling. Says how long that took.
pub(super) fn warm_up(gpu: &Gpu, graph: Graph) -> Duration {
    let (began, mut player) = (Instant::now(), Player::new(gpu.clone()));
    player.install(graph);
    player.state.screen = [16, 16];
    // Whatever goes wrong here is told when the step plays.
    _ = catch_panic(|| player.sample());
    began.elapsed()
}

#[cfg(test)]
mod tests {
    use shadepad_sketch::dialect::Request;
    use shadepad_sketch::files::Files;

    use super::*;
    use crate::render::Cache;

    #[test]
    fn a_build_is_tried_with_the_time_and_the_size_that_it_would_play_at() {
        let folder = tempfile::tempdir().unwrap();
        let request = Request { path: folder.path().join("a.frag"), loop_budget: Some(500), ..Request::default() };
        let code = "uniform float u_time; uniform vec2 u_resolution;\nvoid main() {\n\
                    for (float x = 0.; x < u_time; x += floor(u_resolution.x / 100.)) gl_FragColor.r++; }";
        shadepad_sketch::files::write(&request.path, code.as_bytes()).unwrap();
        let (gpu, preflight) = (Gpu::for_tests(), Preflight::default());
        let failed_line = |time, width| {
            let mut state = State::default();
            (state.clock.time, state.screen) = (time, [width, 50]);
            preflight.follow(Some(&state));
            let mut build = Build::new(&gpu, &request, &mut Files::default(), &mut Cache::default());
            preflight.run(&gpu, &mut build, &mut Vec::new());
            assert_eq!(build.graph.is_some(), build.diagnostics.is_empty());
            build.diagnostics.pop().and_then(|error| error.location).map(|place| place.line)
        };
        assert_eq!([failed_line(400.0, 100), failed_line(600.0, 100), failed_line(1.0, 99)], [None, Some(3), Some(3)]);
    }
}
