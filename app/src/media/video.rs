//! Video files and the webcam, decoded by ffmpeg to rows of RGBA bytes with the top row first.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};

use ffmpeg_sidecar::command::FfmpegCommand;
use ffmpeg_sidecar::event::{FfmpegEvent, LogLevel};

use super::ffmpeg::{self, Ffmpeg};
use crate::fault::{Fault, Result};

/// To reach a frame that is further ahead than so many seconds, it is quicker to start again there.
const LONGEST_SKIP: f64 = 2.0;
const FRAMES_AHEAD: usize = 3;
pub(crate) const WEBCAM_SIZE: [u32; 2] = [1280, 720];

type Frame = Arc<[u8]>;

/// What is known of a video file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Film {
    pub path: PathBuf,
    pub size: [u32; 2],
    pub first_frame: Frame,
    rate: f64,
    /// By its duration, which may be a few frames too many.
    frames: u64,
}

impl Film {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let mut command = Ffmpeg::command();
        read_file(&mut command, path).args(["-frames:v", "1"]);
        let (mut ffmpeg, mut rate, mut seconds, mut cause) = (start(&mut command)?, None, None, None);
        for event in ffmpeg.0.iter().map_err(|error| Fault::in_file(path, error))? {
            match event {
                FfmpegEvent::ParsedDuration(duration) => seconds = Some(duration.duration),
                FfmpegEvent::ParsedInputStream(stream) => rate = rate.or(stream.video_data().map(|video| video.fps)),
                FfmpegEvent::Log(LogLevel::Error | LogLevel::Fatal, line) => cause = cause.or(Some(line)),
                FfmpegEvent::OutputFrame(frame) => {
                    let rate = exact_rate(rate.filter(|&rate| rate > 0.0).map_or(30.0, f64::from));
                    let frames = seconds.map_or(u64::MAX, |seconds| ((seconds * rate).round() as u64).max(1));
                    let size = [frame.width, frame.height];
                    return Ok(Self { path: path.into(), size, first_frame: frame.data.into(), rate, frames });
                }
                _ => {}
            }
        }
        let cause = cause.as_deref().map_or("it has no picture", ffmpeg::cause);
        Err(Fault::in_file(path, format_args!("cannot be read as video: {cause}")))
    }

    /// It repeats for ever.
    fn frame_at(&self, seconds: f64) -> u64 {
        (seconds * self.rate + 1e-6).floor().rem_euclid(self.frames as f64) as u64
    }
}

/// ffmpeg tells 30000/1001 as 29.97.
fn exact_rate(told: f64) -> f64 {
    let television = (told * 1.001).round() / 1.001;
    if told.fract() != 0.0 && (television - told).abs() < 0.006 { television } else { told }
}

/// A playlist in a file that is called a video must not reach the network.
fn read_file<'a>(command: &'a mut FfmpegCommand, path: &Path) -> &'a mut FfmpegCommand {
    command.args(["-protocol_whitelist", "file", "-i"]).arg(ffmpeg::file(path))
}

fn start(command: &mut FfmpegCommand) -> Result<Ffmpeg> {
    Ffmpeg::start(command.args(["-nostats", "-map", "0:v:0", "-f", "rawvideo", "-pix_fmt", "rgba", "-"]))
}

/// Hands each frame to `deliver` on another thread, until that returns false. Then it calls `end` with any error.
fn pump(
    command: &mut FfmpegCommand,
    mut deliver: impl FnMut(Vec<u8>) -> bool + Send + 'static,
    end: impl FnOnce(Option<String>) + Send + 'static,
) -> Result<Ffmpeg> {
    let mut ffmpeg = start(command)?;
    let events = ffmpeg.0.iter().map_err(|error| Fault::new(format!("cannot read from ffmpeg: {error}")))?;
    let work = move || {
        let mut cause = None;
        for event in events {
            if let FfmpegEvent::Log(LogLevel::Error | LogLevel::Fatal, line) = &event {
                cause.get_or_insert_with(|| ffmpeg::cause(line).into());
            } else if let FfmpegEvent::OutputFrame(frame) = event
                && !deliver(frame.data)
            {
                break;
            }
        }
        end(cause);
    };
    let thread = std::thread::Builder::new().name("video".into()).spawn(work);
    thread.map(|_| ffmpeg).map_err(|error| Fault::new(format!("cannot start a thread: {error}")))
}

/// Follows a clock through a film.
pub(crate) struct Projector {
    pub film: Arc<Film>,
    /// The latest frame, and its number.
    frame: (Frame, u64),
    reel: Option<Reel>,
    /// The frame that is wanted has not been decoded yet.
    pub is_behind: bool,
}

struct Reel {
    frames: Receiver<Vec<u8>>,
    /// The number of the first that it gives, and of the next.
    start: u64,
    next: u64,
    _ffmpeg: Ffmpeg,
}

impl Projector {
    pub(crate) fn new(film: Arc<Film>) -> Self {
        Self { frame: (Arc::clone(&film.first_frame), 0), film, reel: None, is_behind: false }
    }

    /// With `waits`, the very frame for that time. Otherwise the nearest that has been decoded.
    pub(crate) fn frame(&mut self, seconds: f64, waits: bool) -> Result<Frame> {
        let wanted = self.film.frame_at(seconds);
        self.is_behind = false;
        if self.frame.1 == wanted {
            return Ok(Arc::clone(&self.frame.0));
        }
        let reach = (LONGEST_SKIP * self.film.rate) as u64;
        // One that is still seeking is let be, or a slow seek would never end while the clock runs.
        let is_usable =
            |reel: &Reel| reel.next <= wanted && (wanted - reel.next <= reach || (!waits && reel.next == reel.start));
        let mut reel = self.reel.take().filter(is_usable).map_or_else(|| self.wind_to(wanted), Ok)?;
        while reel.next <= wanted {
            let next =
                if waits { reel.frames.recv().map_err(|_| TryRecvError::Disconnected) } else { reel.frames.try_recv() };
            match next {
                Ok(bytes) if bytes.len() == self.film.first_frame.len() => self.frame = (bytes.into(), reel.next),
                Ok(_) => return Err(Fault::in_file(&self.film.path, "has changed its size")),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return self.end_at(&reel, wanted, waits),
            }
            reel.next += 1;
        }
        (self.is_behind, self.reel) = (reel.next <= wanted, Some(reel));
        Ok(Arc::clone(&self.frame.0))
    }

    /// The pictures have ended before the file's duration, so the last one holds.
    fn end_at(&mut self, reel: &Reel, wanted: u64, waits: bool) -> Result<Frame> {
        let earlier = wanted.saturating_sub((LONGEST_SKIP * self.film.rate) as u64);
        if reel.next == reel.start && waits && earlier < reel.start {
            let reel = self.wind_to(earlier)?;
            self.frame.0 = reel.frames.iter().last().map_or_else(|| Arc::clone(&self.film.first_frame), Arc::from);
        }
        self.frame.1 = wanted;
        Ok(Arc::clone(&self.frame.0))
    }

    fn wind_to(&self, frame: u64) -> Result<Reel> {
        let (mut command, rate) = (Ffmpeg::command(), self.film.rate);
        // A little early, so that rounding cannot lose the first frame.
        command.args(["-ss", &format!("{:.6}", (frame as f64 - 0.25).max(0.0) / rate)]);
        read_file(&mut command, &self.film.path).args(["-vf", &format!("fps={rate}:start_time=0")]);
        let (sender, frames) = mpsc::sync_channel(FRAMES_AHEAD);
        let ffmpeg = pump(&mut command, move |frame| sender.send(frame).is_ok(), drop)?;
        Ok(Reel { frames, start: frame, next: frame, _ffmpeg: ffmpeg })
    }
}

/// It runs until it is dropped.
pub(crate) struct Webcam {
    latest: Arc<Mutex<Result<Option<Frame>>>>,
    _ffmpeg: Ffmpeg,
}

impl Webcam {
    /// `device` is as ffmpeg names it on this system. Its pictures are cropped to [`WEBCAM_SIZE`].
    pub(crate) fn open(device: Option<&str>) -> Result<Self> {
        let input: &[&str] = match (std::env::consts::OS, device) {
            ("macos", _) => &["avfoundation", "-framerate", "30", "-i", device.unwrap_or("default")],
            ("windows", Some(name)) => &["dshow", "-i", &format!("video={name}")],
            ("windows", None) => &["vfwcap", "-i", "0"],
            _ => &["v4l2", "-i", device.unwrap_or("/dev/video0")],
        };
        let [width, height] = WEBCAM_SIZE;
        let fit = format!("scale={width}:{height}:force_original_aspect_ratio=increase,crop={width}:{height}");
        let latest = Arc::new(Mutex::new(Ok(None)));
        let [frames, end] = [(); 2].map(|()| {
            let latest = Arc::clone(&latest);
            move |news| *latest.lock().unwrap_or_else(PoisonError::into_inner) = news
        });
        let stopped = |cause: Option<String>| {
            Fault::new(format!("the webcam gives no picture: {}", cause.as_deref().unwrap_or("it has stopped")))
        };
        let deliver = move |frame: Vec<u8>| {
            frames(Ok(Some(frame.into())));
            true
        };
        let ffmpeg = pump(Ffmpeg::command().arg("-f").args(input).args(["-vf", &fit]), deliver, move |cause| {
            end(Err(stopped(cause)))
        })?;
        Ok(Self { latest, _ffmpeg: ffmpeg })
    }

    /// `None` until the first has come.
    pub(crate) fn frame(&self) -> Result<Option<Frame>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
