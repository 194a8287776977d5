//! Live frames from a camera, through ffmpeg.

use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::threads;

use super::cameras::{self, CaptureApi};
use super::ffmpeg::Ffmpeg;
use super::video::{Frame, stream_frames};

/// avfoundation names no rate, so ffmpeg would take its time base for one and repeat each frame 33,000 times.
const RATE: u32 = 30;

/// A running camera, which is turned off when this is dropped.
pub struct Webcam {
    latest: Arc<Mutex<Result<Option<Frame>>>>,
    /// Holds the process once that has started.
    _ffmpeg: Receiver<Ffmpeg>,
}

impl Webcam {
    /// Every camera's frames are scaled and cropped to this size.
    pub(crate) const SIZE: [u32; 2] = [1280, 720];

    /// The camera of that name, or else the first. It is looked for on another thread, as that can take seconds.
    pub fn open(name: Option<String>) -> Result<Self> {
        let latest = Arc::new(Mutex::new(Ok(None)));
        let (sender, ffmpeg) = mpsc::channel();
        let shared = Arc::clone(&latest);
        let publish = move |frame| *shared.lock().unwrap_or_else(PoisonError::into_inner) = frame;
        let publish_frame = publish.clone();
        let deliver = move |frame: Result<Vec<u8>, Option<String>>| {
            let stopped = |cause: Option<String>| {
                Error::new(format!("the webcam gives no frames: {}", cause.as_deref().unwrap_or("it has stopped")))
            };
            publish_frame(frame.map(|frame| Some(frame.into())).map_err(stopped));
            true
        };
        let start = move || {
            let camera = cameras::named(cameras::list()?, name.as_deref())?;
            stream_frames(&mut capture(&CaptureApi::NATIVE.input(&camera)), Self::SIZE, deliver)
        };
        threads::spawn("webcam", move || match start() {
            Ok(ffmpeg) => _ = sender.send(ffmpeg),
            Err(error) => publish(Err(error)),
        })?;
        Ok(Self { latest, _ffmpeg: ffmpeg })
    }

    /// The latest frame, or `None` until the first has come.
    pub fn frame(&self) -> Result<Option<Frame>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn capture(input: &[String]) -> Command {
    let [width, height] = Webcam::SIZE;
    let fit = format!("scale={width}:{height}:force_original_aspect_ratio=increase,crop={width}:{height}");
    let mut command = Ffmpeg::command();
    command.args(input).args(["-vf", &format!("fps={RATE},{fit}")]);
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_camera_that_counts_in_microseconds_gives_each_frame_once() {
        let camera = "color=s=16x16:r=1000000,format=gbrp,geq=r=10*N:g=0:b=0,setpts=N*33333";
        let (sender, frames) = mpsc::channel();
        let mut command = capture(&["-f", "lavfi", "-i", camera].map(String::from));
        let deliver = move |frame: Result<Vec<u8>, _>| frame.is_ok_and(|frame| sender.send(frame[0]).is_ok());
        let _ffmpeg = stream_frames(command.args(["-frames:v", "5"]), Webcam::SIZE, deliver).unwrap();
        assert_eq!(Vec::from_iter(frames), [0, 10, 20, 30, 40]);
    }
}
