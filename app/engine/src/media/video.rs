//! Video files and animated GIFs, decoded to rows of RGBA bytes with the top row first.

use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::TemporaryFolder;
use shadepad_sketch::threads;

use super::ffmpeg::{self, Ffmpeg};
use super::gif::Animation;
use super::images::check_sides;
use super::probe::{VideoStream, unreadable};

/// To reach a frame that is further ahead than this many seconds, seeking is quicker than decoding.
const LONGEST_SKIP: f64 = 2.0;
const FRAMES_AHEAD: usize = 3;
/// The colours are tagged as sRGB, so that a browser leaves them as they are. Frequent key frames make seeking quick.
const WEBM_OPTIONS: &str = "-map_metadata -1 -c:v libvpx-vp9 -crf 20 -b:v 0 -g 30 -cpu-used 5 -row-mt 1 -color_range tv \
                            -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";

pub type Frame = Arc<[u8]>;

/// What is known of a video file or an animated GIF.
#[derive(Debug)]
pub struct VideoInfo {
    pub size: [u32; 2],
    pub first_frame: Frame,
    /// Frames a second. For a GIF, whose frames have their own delays, it is the mean.
    pub rate: f64,
    pub frames: u64,
    source: Source,
}

#[derive(Debug)]
enum Source {
    Video(VideoStream),
    Gif(Arc<Animation>),
}

impl VideoInfo {
    /// No side may be longer than `side_limit`.
    pub fn open(path: &Path, side_limit: u32) -> Result<Self> {
        let stream = VideoStream::probe(path)?;
        let VideoStream { size, rate, frames, .. } = stream;
        check_sides(size, side_limit).map_err(|cause| Error::in_file(path, cause))?;

        let (sender, first) = mpsc::channel();
        let _ffmpeg =
            stream_frames(stream.frames_from(0).args(["-frames:v", "1"]), size, move |it| sender.send(it).is_ok())?;
        let first_frame = first.recv().unwrap_or(Err(None)).map_err(|cause| unreadable(path, cause))?.into();
        Ok(Self { size, first_frame, rate, frames, source: Source::Video(stream) })
    }

    /// `None` for a still image, and for a file that cannot be read, whose error comes from reading it as one.
    pub(crate) fn from_gif(bytes: Vec<u8>, side_limit: u32) -> Option<Self> {
        let animation = Animation::read(bytes)?;
        check_sides(animation.size, side_limit).ok()?;
        let (size, frames) = (animation.size, animation.frame_count());
        let (first_frame, rate) = (animation.frames().next()?.into(), frames as f64 / animation.seconds());
        Some(Self { size, first_frame, rate, frames, source: Source::Gif(Arc::new(animation)) })
    }

    pub(crate) fn is_gif(&self) -> bool {
        matches!(self.source, Source::Gif(_))
    }

    /// The video's file, if that has an audio track.
    pub fn file_with_audio(&self) -> Option<&Path> {
        match &self.source {
            Source::Video(stream) if stream.has_audio => Some(&stream.path),
            _ => None,
        }
    }

    /// The duration, after which the video repeats.
    pub fn seconds(&self) -> f64 {
        self.frames as f64 / self.rate
    }

    /// The number of the frame that is shown at a time.
    pub(crate) fn frame_at(&self, seconds: f64) -> u64 {
        match &self.source {
            Source::Video(stream) => {
                let frame = (seconds * self.rate + 1e-6).floor().rem_euclid(self.frames as f64) as u64;
                frame.min(stream.last_frame)
            }
            Source::Gif(animation) => animation.frame_at((seconds + 1e-6).rem_euclid(self.seconds())),
        }
    }

    /// The frames of a GIF, each with the time at which it ends. Any other video gives none.
    pub(crate) fn gif_frames(&self) -> impl Iterator<Item = (Vec<u8>, f64)> {
        let animation = if let Source::Gif(animation) = &self.source { Some(animation) } else { None };
        animation.into_iter().flat_map(|animation| animation.frames().zip(animation.ends()))
    }

    /// The video as a WebM file with one frame for each of ours, and without audio. `None` for a GIF.
    pub(crate) fn to_webm(&self, flip: bool, red_only: bool) -> Result<Option<Vec<u8>>> {
        let Source::Video(stream) = &self.source else { return Ok(None) };
        let failed = |cause: String| Error::new(format!("cannot convert a video for the page: {cause}"));
        let folder = TemporaryFolder::new_in(&std::env::temp_dir()).map_err(|error| failed(error.to_string()))?;
        let file = folder.path().join("video.webm");
        let adjustments = [(flip, "vflip,"), (red_only, "colorchannelmixer=gg=0:bb=0,")];
        let adjustments = String::from_iter(adjustments.iter().filter(|(is_wanted, _)| *is_wanted).map(|it| it.1));
        let mut command = stream.filtered_from(0, &format!("{adjustments}scale=out_color_matrix=bt709,format=yuv420p"));
        command.args(WEBM_OPTIONS.split_whitespace()).arg(ffmpeg::file(&file));
        let (mut encoder, log) = Ffmpeg::start(&mut command)?;
        let cause = log.summary().first_error;
        if !encoder.0.wait().is_ok_and(|status| status.success()) {
            return Err(failed(cause.unwrap_or("ffmpeg has failed".into())));
        }
        std::fs::read(file).map(Some).map_err(|error| failed(error.to_string()))
    }

    /// How many frames it is better to decode and skip than to seek over. A GIF can only be decoded from its start.
    fn longest_skip(&self) -> u64 {
        if self.is_gif() { u64::MAX } else { (LONGEST_SKIP * self.rate) as u64 }
    }
}

/// Starts ffmpeg, and hands each frame to `deliver` on another thread for as long as that returns true. The end of the
/// frames comes as an error, with its cause if ffmpeg reports one.
pub(super) fn stream_frames(
    command: &mut Command,
    [width, height]: [u32; 2],
    mut deliver: impl FnMut(Result<Vec<u8>, Option<String>>) -> bool + Send + 'static,
) -> Result<Ffmpeg> {
    command.args(["-s", &format!("{width}x{height}"), "-f", "rawvideo", "-pix_fmt", "rgba", "-"]);
    let (mut ffmpeg, log) = Ffmpeg::start(command)?;
    let mut output = ffmpeg.0.stdout.take();
    let mut read = move || {
        let mut frame = vec![0; 4 * width as usize * height as usize];
        output.as_mut()?.read_exact(&mut frame).ok().map(|()| frame)
    };
    threads::spawn("video", move || {
        if std::iter::from_fn(&mut read).all(|frame| deliver(Ok(frame))) {
            deliver(Err(log.summary().first_error));
        }
    })?;
    Ok(ffmpeg)
}

/// Gives the frame of a video for any time, and decodes ahead so that playing is smooth.
pub struct VideoPlayer {
    pub video: Arc<VideoInfo>,
    /// The latest frame, and its number.
    frame: (Frame, u64),
    /// The last frame and its number, if the frames have turned out to end before the file's duration.
    last: Option<(Frame, u64)>,
    decoder: Option<Decoder>,
    /// The frame that is wanted has not been decoded yet.
    pub is_behind: bool,
}

struct Decoder {
    frames: Receiver<Vec<u8>>,
    /// The numbers of the first frame that the decoder gives, and of its next.
    start: u64,
    next: u64,
    /// Decoding stops when this is dropped.
    worker: Worker,
}

enum Worker {
    Ffmpeg(Ffmpeg),
    Gif { _guard: mpsc::Sender<()> },
}

impl Decoder {
    /// Call this once the frames have ended. It fails unless that was the end of the video.
    fn finish(&mut self) -> Result<()> {
        let Worker::Ffmpeg(ffmpeg) = &mut self.worker else { return Ok(()) };
        if ffmpeg.0.wait().is_ok_and(|status| status.success()) {
            return Ok(());
        }
        Err(Error::new("ffmpeg has failed while it was decoding a video").hint("check that the file is still there"))
    }
}

impl VideoPlayer {
    pub fn new(video: Arc<VideoInfo>) -> Self {
        Self { frame: (Arc::clone(&video.first_frame), 0), video, last: None, decoder: None, is_behind: false }
    }

    /// Another player at the same frame, which starts a decoder of its own when it needs one.
    pub fn fork(&self) -> Self {
        Self { frame: self.frame.clone(), last: self.last.clone(), ..Self::new(Arc::clone(&self.video)) }
    }

    /// With `waits`, gives the exact frame for that time. Otherwise gives the nearest that has been decoded.
    pub fn frame(&mut self, seconds: f64, waits: bool) -> Result<Frame> {
        let wanted = self.video.frame_at(seconds);
        self.is_behind = false;
        if self.frame.1 == wanted {
            return Ok(Arc::clone(&self.frame.0));
        }
        if let Some((last, _)) = self.last.as_ref().filter(|(_, number)| wanted >= *number) {
            return Ok(Arc::clone(last));
        }
        let reach = self.video.longest_skip();
        // A decoder that is still seeking is kept, or a slow seek would never end while the clock runs.
        let is_usable = |decoder: &Decoder| {
            decoder.next <= wanted && (wanted - decoder.next <= reach || (!waits && decoder.next == decoder.start))
        };
        let mut decoder = self.decoder.take().filter(is_usable).map_or_else(|| self.seek_to(wanted), Ok)?;
        while decoder.next <= wanted {
            let next = if waits {
                decoder.frames.recv().map_err(|_| TryRecvError::Disconnected)
            } else {
                decoder.frames.try_recv()
            };
            match next {
                Ok(bytes) => self.frame = (bytes.into(), decoder.next),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return self.end_at(decoder, wanted, waits),
            }
            decoder.next += 1;
        }
        self.is_behind = decoder.next <= wanted;
        self.decoder = Some(decoder);
        Ok(Arc::clone(&self.frame.0))
    }

    /// The frames have ended before the file's duration, so the last one holds.
    fn end_at(&mut self, mut decoder: Decoder, wanted: u64, waits: bool) -> Result<Frame> {
        decoder.finish()?;
        let earlier = wanted.saturating_sub(self.video.longest_skip());
        if decoder.next > decoder.start {
            self.last = Some(self.frame.clone());
        } else if waits && earlier < decoder.start {
            let mut decoder = self.seek_to(earlier)?;
            self.frame.0 = decoder.frames.iter().last().map_or_else(|| Arc::clone(&self.video.first_frame), Arc::from);
            decoder.finish()?;
        }
        self.frame.1 = wanted;
        Ok(Arc::clone(&self.frame.0))
    }

    fn seek_to(&self, frame: u64) -> Result<Decoder> {
        let (sender, frames) = mpsc::sync_channel(FRAMES_AHEAD);
        let worker = match &self.video.source {
            Source::Video(stream) => {
                let deliver = move |frame: Result<_, _>| frame.is_ok_and(|frame| sender.send(frame).is_ok());
                Worker::Ffmpeg(stream_frames(&mut stream.frames_from(frame), self.video.size, deliver)?)
            }
            Source::Gif(animation) => {
                let (animation, (guard, wanted)) = (Arc::clone(animation), mpsc::channel::<()>());
                threads::spawn("gif", move || {
                    let decoded = animation.frames().take_while(|_| wanted.try_recv() == Err(TryRecvError::Empty));
                    _ = decoded.skip(frame as usize).try_for_each(|frame| sender.send(frame));
                })?;
                Worker::Gif { _guard: guard }
            }
        };
        Ok(Decoder { frames, start: frame, next: frame, worker })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_video_that_is_gone_is_an_error_and_no_frozen_frame() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.mkv");
        let source = ["-v", "error", "-f", "lavfi", "-i", "color=s=16x16:r=5:d=9,format=gray,geq=5*N", "-c:v", "ffv1"];
        assert!(Command::new("ffmpeg").args(source).arg(&path).status().unwrap().success());
        let mut player = VideoPlayer::new(VideoInfo::open(&path, 64).unwrap().into());
        assert_eq!(player.frame(8.0, true).unwrap()[0], 200);
        std::fs::remove_file(path).unwrap();
        assert!(player.frame(1.0, true).unwrap_err().message().contains("ffmpeg has failed"));
    }
}
