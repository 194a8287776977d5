//! Plays a sketch without a window, for the commands that do.

use clap::Args;
use shadepad_engine::build::Build;
use shadepad_engine::export::Settings;
use shadepad_engine::player::Player;
use shadepad_engine::render::{Cache, Gpu};
use shadepad_sketch::dialect::Request;
use shadepad_sketch::error::{Error, Result, has_errors, print_diagnostics};
use shadepad_sketch::files::Files;
use shadepad_sketch::saved::{self, Saved};

use super::options::{Playing, Reading, positive};

#[derive(Args)]
pub(crate) struct Run {
    /// How many frames to run [default: 1; for a video or a sound, to the sketch's end if it has one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Settings::MOST_FRAMES)))]
    pub frames: Option<u32>,
    /// Frames to a second of the sketch's time [default: 60; for a GIF 25, and at most 50]
    #[arg(long, value_name = "F", value_parser = positive)]
    pub fps: Option<f64>,
    #[command(flatten)]
    pub playing: Playing,
    #[command(flatten)]
    pub reading: Reading,
}

impl Run {
    /// A player before its first frame. `None` if the build had errors, which have been told.
    pub(crate) fn start(&self, request: &mut Request, inputs: &mut Files) -> Result<Option<Player>> {
        let mut player = Player::new(Gpu::headless(&self.playing.graphics.choice())?);
        let mut saved = Saved::read(&saved::path_for(request), inputs)?;
        saved.inform(request);
        let build = Build::new(&player.gpu, request, inputs, &mut Cache::default());
        print_diagnostics(&build.diagnostics);
        let Some(graph) = build.graph.filter(|_| !has_errors(&build.diagnostics)) else { return Ok(None) };
        player.install(graph);
        player.state.screen = self.size();
        if self.playing.remote().osc.is_some() {
            print_diagnostics(&[Error::new(
                "OSC is for the window: what is drawn without one depends only on its time",
            )
            .into_warning()]);
        }
        if let Some(plan) = player.plan() {
            self.playing.fixed_start(&plan, &mut saved, inputs)?.apply(request, &saved, &mut player)?;
        }
        Ok(Some(player))
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.playing.size.unwrap_or(Settings::default().size)
    }
}
