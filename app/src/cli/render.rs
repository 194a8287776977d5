//! `shadepad render`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::options::{Playing, Reading, number};
use super::report;
use crate::build::Build;
use crate::fault::{Result, has_errors};
use crate::files::Files;
use crate::media::export::Destination;
use crate::player::{Clock, Player};
use crate::render::{Cache, Gpu};
use crate::saved::{self, Saved};

const USUAL_SIZE: [u32; 2] = [1280, 720];
/// How many frames may be queued on the GPU. Without a bound, memory would grow with the length of the run.
const FRAMES_IN_FLIGHT: u32 = 8;

#[derive(Args)]
pub(crate) struct Render {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON
    path: PathBuf,
    /// A .png, .jpg or .exr file for the last frame; with a number such as f%04d.png, for every frame
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(destination))]
    output: Destination,
    /// How many frames to run
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Frames to a second of the sketch's time
    #[arg(long, value_name = "F", default_value = "60", value_parser = rate)]
    fps: f64,
    #[command(flatten)]
    playing: Playing,
    #[command(flatten)]
    reading: Reading,
}

impl Render {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let mut request = self.playing.request(&self.reading, self.path.clone())?;
        let mut player = Player::new(Gpu::headless()?);
        let mut inputs = Files::new(&request.include_folders);
        let saved = Saved::read(&saved::path_for(&request), &mut inputs)?;
        request.saved_textures = saved.texture_choices();
        let build = Build::new(&player.gpu, &request, &mut inputs, &mut Cache::default());
        let status = report(&build.diagnostics);
        let Some(graph) = build.graph.filter(|_| !has_errors(&build.diagnostics)) else { return Ok(status) };
        let outputs = if self.output.is_sequence() { self.frames } else { 1 };
        (0..outputs).try_for_each(|frame| inputs.protect_from(&self.output.path(frame)))?;
        player.install(graph);
        player.state.screen = self.playing.size.unwrap_or(USUAL_SIZE);
        let start = self.playing.start();
        start.apply(&request, &saved, &mut player)?;

        for frame in 0..self.frames {
            player.state.clock = Clock::steady(start.time, self.fps, frame);
            if let Some(fault) = player.draw().into_iter().next() {
                return Err(fault);
            }
            if self.output.is_sequence() || frame + 1 == self.frames {
                self.output.write(frame, player.picture()?)?;
            } else if frame.is_multiple_of(FRAMES_IN_FLIGHT) {
                player.gpu.finish()?;
            }
        }
        Ok(status)
    }
}

fn destination(path: PathBuf) -> Result<Destination, String> {
    Destination::single_or_numbered(path).map_err(|fault| fault.message().into())
}

fn rate(text: &str) -> Result<f64, String> {
    Some(number(text)?).filter(|&rate| rate > 0.0).ok_or_else(|| "the rate must be above 0".into())
}
