//! `shadepad render`: exports a still, a sequence, a video or audio.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use shadepad_engine::export::{Export, Output, Progress, Settings, time_frames};
use shadepad_engine::player::Player;
use shadepad_sketch::error::{Error, Result, print_diagnostics};

use super::options::{number, positive};
use super::output::print_json;
use super::run::RunOptions;

#[derive(Args)]
pub(crate) struct Render {
    /// A shader, a sketch folder or its manifest, or Shadertoy JSON
    path: PathBuf,
    /// The last frame as .png, .jpg or .exr; every frame, with a number such as f%04d.png; .mp4, .webm, .gif; or .wav
    #[arg(short, long, value_name = "OUT", value_parser = PathBufValueParser::new().try_map(output))]
    #[arg(required_unless_present = "timings")]
    output: Option<Output>,
    /// In place of writing OUT, print how long each frame and pass takes, as JSON
    #[arg(long, conflicts_with_all = ["output", "supersample", "motion_blur", "shutter"])]
    timings: bool,
    /// How many seconds to run, in place of --frames
    #[arg(long, value_name = "S", value_parser = positive, conflicts_with = "frames")]
    duration: Option<f64>,
    /// Make each pixel the mean of N by N samples
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=16))]
    supersample: u32,
    /// Make each frame the mean of N samples in time
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=1024))]
    motion_blur: u32,
    /// The fraction of a frame's time that those samples are spread over
    #[arg(long, value_name = "FRACTION", default_value = "0.5", value_parser = number, requires = "motion_blur")]
    shutter: f64,
    /// Keep the alpha that the shader writes in a PNG, WebM or GIF, even if the sketch is not set to be transparent
    #[arg(long)]
    alpha: bool,
    #[command(flatten)]
    run: RunOptions,
}

impl Render {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let request = self.run.playing.request(&self.run.reading, self.path.clone())?;
        let Some(sketch) = self.run.load(request)? else { return Ok(ExitCode::FAILURE) };
        let settings = self.settings(&sketch.player, self.alpha || sketch.request.overrides.saved.is_transparent)?;
        let Some(output) = &self.output else {
            return print_json(&time_frames(sketch, settings)?).map(|()| ExitCode::SUCCESS);
        };

        let (bar, is_interrupted) = (bar(), interruption());
        let observer = &mut |progress: Progress| {
            bar.set_length(progress.total.into());
            bar.set_position(progress.done.into());
            if is_interrupted.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let outcome = Export { sketch, settings, output, observer }.run();
        bar.finish_and_clear();
        let leftovers = outcome?;
        if leftovers > 0 {
            print_diagnostics(&[
                Error::new(format!("removed {leftovers} later frames of an older sequence")).into_warning()
            ]);
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Video and audio run to the sketch's end, unless the options give a length.
    fn settings(&self, player: &Player, is_transparent: bool) -> Result<Settings> {
        let (start, wanted) = (self.run.playing.start().time, self.run.fps);
        let fps = self.output.as_ref().map(|output| output.frame_rate(wanted)).or(wanted);
        let fps = fps.unwrap_or(Settings::default().fps);
        if wanted.is_some_and(|wanted| wanted > fps) {
            print_diagnostics(&[Error::new(format!(
                "the GIF has {fps} frames a second, as players slow down any more"
            ))
            .into_warning()]);
        }
        let end = match self.output {
            None | Some(Output::Images(_)) => None,
            Some(Output::Video(..)) => player.length(),
            Some(Output::Audio(_)) => player.length().or(Some(Player::DEFAULT_SOUND_SECONDS)),
        };
        if matches!(self.output, Some(Output::Video(..)))
            && self.duration.or(end).is_none()
            && self.run.frames.is_none()
        {
            let notice = Error::new("the sketch has no length, so the video has one frame");
            print_diagnostics(&[notice.hint("give its seconds with `--duration S`").into_warning()]);
        }
        let seconds = self.duration.or(end.map(|end| end - start));
        let frames = match (self.run.frames, seconds) {
            (None, Some(seconds)) => Settings::frames_in(seconds, fps)?,
            (frames, _) => frames.unwrap_or(1),
        };
        let Self { supersample, motion_blur, shutter, .. } = *self;
        Ok(Settings { size: self.run.size(), start, fps, frames, supersample, motion_blur, shutter, is_transparent })
    }
}

/// A progress bar, which shows only on a terminal.
fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left; Ctrl+C cancels");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A flag that a signal sets, so that the export can clean up before the program ends.
fn interruption() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    {
        let flag = Arc::clone(&flag);
        _ = shadepad_studio::signals::listen(move |_| flag.store(true, Ordering::Relaxed), || {});
    }
    #[cfg(not(unix))]
    {
        // A second Ctrl+C ends the program at once.
        _ = signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, Arc::clone(&flag));
        _ = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&flag));
    }
    flag
}

fn output(path: PathBuf) -> Result<Output, String> {
    Output::new(path).map_err(|error| error.message().into())
}
