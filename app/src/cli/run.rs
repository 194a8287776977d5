//! Plays a sketch without a window, for the commands that do.

use clap::Args;

use super::options::{Playing, Reading, number};
use crate::build::Build;
use crate::dialect::Request;
use crate::fault::{Result, has_errors, tell};
use crate::files::Files;
use crate::player::{Clock, Player};
use crate::render::{Cache, Gpu};
use crate::saved::{self, Saved};

const USUAL_SIZE: [u32; 2] = [1280, 720];
/// How many frames may be queued on the GPU. Without a bound, memory would grow with the length of the run.
const FRAMES_IN_FLIGHT: u32 = 8;

#[derive(Args)]
pub(crate) struct Run {
    /// How many frames to run
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: u32,
    /// Frames to a second of the sketch's time
    #[arg(long, value_name = "F", default_value = "60", value_parser = rate)]
    pub fps: f64,
    #[command(flatten)]
    pub playing: Playing,
    #[command(flatten)]
    pub reading: Reading,
}

impl Run {
    /// A player before its first frame. `None` if the build had errors, which have been told.
    pub(crate) fn start(&self, mut request: Request, inputs: &mut Files) -> Result<Option<Player>> {
        let mut player = Player::new(Gpu::headless()?);
        let saved = Saved::read(&saved::path_for(&request), inputs)?;
        request.saved_textures = saved.texture_choices();
        let build = Build::new(&player.gpu, &request, inputs, &mut Cache::default());
        tell(&build.diagnostics);
        let Some(graph) = build.graph.filter(|_| !has_errors(&build.diagnostics)) else { return Ok(None) };
        player.install(graph);
        player.state.screen = self.size();
        self.playing.start().apply(&request, &saved, &mut player)?;
        Ok(Some(player))
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.playing.size.unwrap_or(USUAL_SIZE)
    }

    /// Submits a frame.
    pub(crate) fn draw(&self, player: &mut Player, frame: u32) -> Result<()> {
        if frame.is_multiple_of(FRAMES_IN_FLIGHT) {
            finish(player)?;
        }
        player.state.clock = Clock::steady(self.playing.start().time, self.fps, frame);
        player.draw().into_iter().next().map_or(Ok(()), Err)
    }
}

/// Waits for the frames so far. A loop that ran out in any of them is a fault.
pub(crate) fn finish(player: &mut Player) -> Result<()> {
    player.await_reports()?.runaway.map_or(Ok(()), Err)
}

fn rate(text: &str) -> Result<f64, String> {
    Some(number(text)?).filter(|&rate| rate > 0.0).ok_or_else(|| "the rate must be above 0".into())
}
