//! The options and the loading that the commands which draw share.

use clap::Args;
use shadepad_engine::export::Settings;
use shadepad_engine::player::{Clock, Loaded, Start};
use shadepad_engine::render::{Gpu, Reports};
use shadepad_sketch::error::{Error, Result, print_diagnostics};
use shadepad_sketch::request::Request;
use shaderc_core::Diagnostic;

use super::options::{PlayOptions, ReadOptions, positive};

#[derive(Args)]
pub(crate) struct RunOptions {
    /// How many frames to run [default: 1; for video or audio, to the sketch's end if it has one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Settings::MAX_FRAMES)))]
    pub frames: Option<u32>,
    /// Frames to a second of the sketch's time [default: 60; for a GIF 25, and at most 50]
    #[arg(long, value_name = "F", value_parser = positive)]
    pub fps: Option<f64>,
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
        sketch.player.input.screen = self.size();
        if let Some(plan) = sketch.player.plan() {
            self.playing.add_rocket_tracks(&plan, &mut sketch.player.input.controls, &mut sketch.files)?;
        }
        Ok(Some(sketch))
    }

    /// Draws so many frames. Gives the reports of the last, or of the first in which a loop runs out of budget.
    pub(crate) fn play(&self, sketch: &mut Loaded, frames: u32) -> Result<Reports> {
        let (mut reports, first_date) = (Reports::default(), sketch.player.input.date);
        for frame in 0..frames {
            let clock = self.clock(frame);
            sketch.player.input.clock = clock;
            sketch.player.input.date = first_date.after(f64::from(frame) / clock.rate);
            sketch.update_constants()?;
            if let Some(error) = sketch.player.draw().into_iter().next() {
                return Err(error);
            }
            reports = sketch.player.renderer.await_reports()?;
            if reports.runaway.is_some() {
                break;
            }
        }
        Ok(reports)
    }

    pub(crate) fn clock(&self, frame: u32) -> Clock {
        Clock::steady(self.playing.start().time, self.fps.unwrap_or(Settings::default().fps), frame)
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.playing.size.unwrap_or(Settings::default().size)
    }
}
