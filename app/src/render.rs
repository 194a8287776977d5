//! `shadepad render`: exports a still, a sequence, a video or audio.

use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use shadepad_engine::export::{Container, Export, Output, Progress, Settings, time_frames};
use shadepad_engine::player::{Length, Player, Timing};
use shadepad_sketch::error::{Error, Result, print_diagnostics};

use super::options::{number, positive};
use super::output::print_json;
use super::progress::Bar;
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
    /// Play the sketch X times as fast. --time, --duration and --cross-fade are still in the sketch's seconds
    #[arg(long, value_name = "X", default_value = "1", value_parser = speed)]
    speed: f64,
    /// Write only frames A to B-1 of a sequence, under their own numbers
    #[arg(long, value_name = "A..B", value_parser = range, conflicts_with = "timings")]
    range: Option<Range<u32>>,
    /// Make each pixel the mean of N by N samples
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=16))]
    supersample: u32,
    /// Make each frame the mean of N samples in time
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=1024))]
    motion_blur: u32,
    /// The fraction of a frame's time that those samples are spread over
    #[arg(long, value_name = "FRACTION", default_value = "0.5", value_parser = number, requires = "motion_blur")]
    shutter: f64,
    /// Run a simulation through the frames once before, so that its trails go on across the seam of a loop
    #[arg(long = "loop", conflicts_with_all = ["timings", "range", "cold_start"])]
    is_loop: bool,
    /// Fade the first S seconds in from what would follow the last frame, so that any sketch loops
    #[arg(long, value_name = "S", value_parser = positive, conflicts_with_all = ["timings", "range"])]
    cross_fade: Option<f64>,
    /// Write a video without audio
    #[arg(long)]
    no_audio: bool,
    /// Keep the alpha that the shader writes in a PNG, WebM or GIF, even if the sketch is not set to be transparent
    #[arg(long)]
    alpha: bool,
    #[command(flatten)]
    run: RunOptions,
}

impl Render {
    pub(crate) fn run(self) -> Result<ExitCode> {
        if self.range.is_some() && !self.output.as_ref().is_some_and(Output::is_sequence) {
            let error = Error::new("`--range` needs a sequence of images to write");
            return Err(error.hint("put a frame number into the name, such as `-o f%04d.png`"));
        }
        let has_frames = |output: &Output| output.is_sequence() || matches!(output, Output::Video(..));
        if self.cross_fade.is_some() && !self.output.as_ref().is_some_and(has_frames) {
            return Err(Error::new("`--cross-fade` needs a video or a sequence of images to write"));
        }
        let request = self.run.playing.request(&self.run.reading, self.path.clone())?;
        let Some(sketch) = self.run.load(request)? else { return Ok(ExitCode::FAILURE) };
        let settings = self.settings(&sketch.player, self.alpha || sketch.request.overrides.saved.is_transparent)?;
        let Some(output) = &self.output else {
            return print_json(&time_frames(sketch, settings)?).map(|()| ExitCode::SUCCESS);
        };

        let (bar, is_interrupted) = (Bar::new(), interruption());
        let observer = &mut |progress: Progress| {
            bar.show(progress.stage, progress.done, progress.total);
            if is_interrupted.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let outcome = Export { sketch, settings, output, observer }.run();
        drop(bar);
        let leftovers = outcome?;
        if leftovers > 0 {
            print_diagnostics(&[
                Error::new(format!("removed {leftovers} later frames of an older sequence")).into_warning()
            ]);
        }
        Ok(ExitCode::SUCCESS)
    }

    /// A video that is made from a video keeps its rate, unless the options count frames.
    fn frame_rate(&self, player: &Player) -> Option<f64> {
        let Some(output) = &self.output else { return self.run.fps };
        let follows_video =
            matches!(output, Output::Video(_, it) if *it != Container::Gif) && self.run.frames.is_none();
        let video = player.first_video().filter(|_| follows_video);
        Some(output.frame_rate(self.run.fps.or(video.map(|video| video.rate))))
    }

    /// Video and audio run to the sketch's end, unless the options give a length.
    fn settings(&self, player: &Player, is_transparent: bool) -> Result<Settings> {
        let wanted = self.run.fps;
        let timing @ Timing { start, fps, .. } = self.run.timing(self.frame_rate(player));
        let timing = Timing { fps: fps / self.speed, ..timing };
        if wanted.is_some_and(|wanted| wanted > fps) {
            print_diagnostics(&[Error::new(format!(
                "the GIF has {fps} frames a second, as players slow down any more"
            ))
            .into_warning()]);
        }
        let end = match self.output {
            None | Some(Output::Images(_)) => None,
            Some(Output::Video(..)) => player.length().to_export(),
            Some(Output::Audio(_)) => player.length().to_export().or(Some(Length::OF_SOUND_SHADER)),
        };
        if matches!(self.output, Some(Output::Video(..)))
            && self.duration.or(end).is_none()
            && self.run.frames.is_none()
        {
            let notice = Error::new("the sketch has no length, so the video has one frame");
            print_diagnostics(&[notice.hint("give its seconds with `--duration S`").into_warning()]);
        }
        // A cross-fade needs what follows the last frame, and nothing follows the sketch's end.
        let seconds = self.duration.or(end.map(|end| end - start - self.cross_fade.unwrap_or(0.0)));
        let length = match (self.run.frames, seconds) {
            (None, Some(seconds)) => Some(Settings::frames_in(seconds, timing.fps)?),
            (frames, _) => frames,
        };
        let (frames, part_start) = match &self.range {
            None => (length.unwrap_or(1), None),
            Some(range) => (range.end.min(length.unwrap_or(u32::MAX)), Some(range.start)),
        };
        if let Some(first) = part_start.filter(|&first| first >= frames) {
            return Err(Error::new(format!("the range begins at frame {first}, but the last frame is {}", frames - 1)));
        }
        let Self { speed, supersample, motion_blur, shutter, is_loop, .. } = *self;
        Ok(Settings {
            size: player.input.screen,
            timing,
            speed,
            frames,
            part_start,
            supersample,
            motion_blur,
            shutter,
            is_loop,
            cross_fade: self.cross_fade.unwrap_or(0.0),
            is_muted: self.no_audio,
            is_transparent,
        })
    }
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

fn range(text: &str) -> Result<Range<u32>, String> {
    let frame = |text: &str| text.trim().parse().ok().filter(|&frame| frame <= Settings::MAX_FRAMES);
    match text.split_once("..").and_then(|(first, end)| Some(frame(first)?..frame(end)?)) {
        Some(range) if range.is_empty() => {
            Err("the range has no frames: it ends before B, which must be above A".into())
        }
        Some(range) => Ok(range),
        None => Err(format!("expected two frame numbers up to {}, such as 100..200", Settings::MAX_FRAMES)),
    }
}

fn speed(text: &str) -> Result<f64, String> {
    let (slowest, fastest) = Settings::SPEEDS.into_inner();
    let speed = Some(number(text)?).filter(|speed| Settings::SPEEDS.contains(speed));
    speed.ok_or_else(|| format!("expected a speed from {slowest} to {fastest}"))
}

fn output(path: PathBuf) -> Result<Output, String> {
    Output::new(path).map_err(|error| error.message().into())
}
