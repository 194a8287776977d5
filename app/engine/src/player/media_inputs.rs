//! Gives a frame its sound and its video.

use std::sync::{Arc, LazyLock};

use shadepad_sketch::error::Result;
use shadepad_sketch::model::SAMPLE_RATE;

use crate::audio::{Analyser, Clip, Levels, Recording, Signal};
use crate::media::Webcam;
use crate::media::video::VideoPlayer;
use crate::render::StreamSource;

static SILENCE: LazyLock<Arc<Clip>> = LazyLock::new(|| Arc::new(Clip::unfilled(SAMPLE_RATE, 0)));
static NO_WEBCAM: LazyLock<Arc<[u8]>> = LazyLock::new(|| crate::media::view(Webcam::SIZE).into_raw().into());

/// It outlasts builds, so that a video plays on through a reload.
#[derive(Default)]
pub struct MediaInputs {
    /// While the user has it on.
    pub microphone: Option<Arc<Recording>>,
    /// Likewise. One that fails is taken away, with an error.
    pub webcam: Option<Webcam>,
    analysers: Vec<Analyser>,
    video_players: Vec<VideoPlayer>,
}

/// The senses during one frame. Those that it does not use are closed at its end.
pub(super) struct FrameMedia<'a> {
    media_inputs: &'a mut MediaInputs,
    idle: (Vec<Analyser>, Vec<VideoPlayer>),
    soundtrack: Option<Arc<Clip>>,
    seconds: f64,
    /// Whether to wait for the very frames of videos.
    is_exact: bool,
}

impl MediaInputs {
    pub(super) fn at(&mut self, seconds: f64, soundtrack: Option<Arc<Clip>>, is_exact: bool) -> FrameMedia<'_> {
        let idle = (std::mem::take(&mut self.analysers), std::mem::take(&mut self.video_players));
        FrameMedia { media_inputs: self, idle, soundtrack, seconds, is_exact }
    }

    /// Whether a video has yet to catch up with the latest frame, which should then be drawn again.
    pub fn is_behind(&self) -> bool {
        self.video_players.iter().any(|video_player| video_player.is_behind)
    }
}

impl FrameMedia<'_> {
    pub(super) fn levels(&mut self) -> Levels {
        self.analyser(None).levels()
    }

    pub(super) fn texels(&mut self, stream_source: &StreamSource) -> Result<Arc<[u8]>> {
        match stream_source {
            StreamSource::Audio(layout, clip) => Ok(self.analyser(clip.as_ref()).texels(*layout).into()),
            StreamSource::Video(video) => {
                let is_it = |video_player: &VideoPlayer| Arc::ptr_eq(&video_player.video, video);
                let video_player = revive(&mut self.media_inputs.video_players, &mut self.idle.1, is_it, || {
                    VideoPlayer::new(Arc::clone(video))
                });
                video_player.frame(self.seconds, self.is_exact)
            }
            StreamSource::Webcam => {
                let frame = self.media_inputs.webcam.as_ref().map_or(Ok(None), Webcam::frame);
                let frame = frame.inspect_err(|_| self.media_inputs.webcam = None)?;
                Ok(frame.unwrap_or_else(|| Arc::clone(&NO_WEBCAM)))
            }
        }
    }

    fn analyser(&mut self, own: Option<&Arc<Clip>>) -> &mut Analyser {
        let signal = match (own, &self.media_inputs.microphone) {
            (None, Some(recording)) => Signal::Live(Arc::clone(recording)),
            (own, _) => Signal::Clip(Arc::clone(own.or(self.soundtrack.as_ref()).unwrap_or(&SILENCE))),
        };
        let is_it = |analyser: &Analyser| analyser.listens_to(&signal);
        let analyser =
            revive(&mut self.media_inputs.analysers, &mut self.idle.0, is_it, || Analyser::new(signal.clone()));
        analyser.go_to(self.seconds);
        analyser
    }
}

/// The one that is wanted: among those in use, or else from those of the last frame, or else new.
fn revive<'a, T>(
    used: &'a mut Vec<T>,
    idle: &mut Vec<T>,
    is_it: impl Fn(&T) -> bool,
    new: impl FnOnce() -> T,
) -> &'a mut T {
    let index = used.iter().position(&is_it).unwrap_or_else(|| {
        used.push(idle.iter().position(&is_it).map_or_else(new, |index| idle.swap_remove(index)));
        used.len() - 1
    });
    &mut used[index]
}
