//! The options and the loading that the commands which draw share.

use clap::Args;
use shadepad_engine::export::{Settings, Stage};
use shadepad_engine::player::{Date, Loaded, Run, Start, Timing};
use shadepad_engine::render::Gpu;
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::request::Request;
use shaderc_core::Diagnostic;

use super::options::{PlayOptions, ReadOptions, positive};
use super::progress::Bar;

#[derive(Args)]
pub(crate) struct RunOptions {
    /// How many frames to run [default: 1; for video or audio, to the sketch's end if it has one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Settings::MAX_FRAMES)))]
    pub frames: Option<u32>,
    /// Frames to a second of the sketch's time [default: 60, or for a video that of the one it reads; for a GIF 25, and at most 50]
    #[arg(long, value_name = "F", value_parser = positive)]
    pub fps: Option<f64>,
    /// The local date and time of the first frame [default: now]
    #[arg(long, value_name = "YYYY-MM-DDTHH:MM:SS")]
    date: Option<Date>,
    #[command(flatten)]
    pub playing: PlayOptions,
    #[command(flatten)]
    pub reading: ReadOptions,
}

impl RunOptions {
    /// Builds the sketch and prints its diagnostics. `None` if it has errors.
    pub(crate) fn load(&self, request: Request) -> Result<Option<Loaded>> {
        self.load_with(Loaded::open, request)
    }

    pub(crate) fn load_with(
        &self,
        open: fn(Gpu, Request, &Start) -> Result<Loaded, Vec<Diagnostic>>,
        request: Request,
    ) -> Result<Option<Loaded>> {
        let gpu = Gpu::headless(&self.playing.graphics.adapter_options())?;
        let loaded = open(gpu, request, &self.playing.start());
        let Ok(mut sketch) = loaded.inspect_err(|diagnostics| print_diagnostics(diagnostics)) else { return Ok(None) };
        print_diagnostics(&sketch.warnings);
        if self.playing.remote().osc.is_some() {
            let message = "OSC is for the window: what is drawn without one depends only on its time";
            print_diagnostics(&[Error::new(message).into_warning()]);
        }
        sketch.player.input.screen = self.playing.size_for(sketch.shape);
        sketch.player.input.date = self.date.unwrap_or_default();
        if let Some(plan) = sketch.player.plan() {
            self.playing.add_rocket_tracks(&plan, &mut sketch.player.input.controls, &mut sketch.files)?;
        }
        Ok(Some(sketch))
    }

    /// Runs up to the last of the frames that the options ask for, and leaves that to be drawn.
    pub(crate) fn run_up(&self, sketch: &mut Loaded) -> Result<Run> {
        let (mut run, bar) = (Run::new(sketch, self.timing(self.fps))?, Bar::new());
        run.seek(sketch, self.frames.unwrap_or(1) - 1, &mut |done, total| {
            bar.show(Stage::RunUp, done, total);
            Ok(())
        })?;
        Ok(run)
    }

    pub(crate) fn timing(&self, fps: Option<f64>) -> Timing {
        let Start { time, is_cold, .. } = self.playing.start();
        Timing { start: time, fps: fps.unwrap_or(Timing::default().fps), is_cold }
    }
}
