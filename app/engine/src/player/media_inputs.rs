//! Reads the audio spectra and the video frames that a frame needs.

use std::sync::{Arc, LazyLock};

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::model::SAMPLE_RATE;

use super::input::FrameInput;
use crate::audio::{self, Analyser, Clip, Levels, Signal};
use crate::media::Webcam;
use crate::media::video::VideoPlayer;
use crate::render::StreamSource;

static SILENCE: LazyLock<Arc<Clip>> = LazyLock::new(|| Arc::new(Clip::unfilled(SAMPLE_RATE, 0)));
static NO_WEBCAM: LazyLock<Arc<[u8]>> = LazyLock::new(|| crate::media::landscape_image(Webcam::SIZE).into_raw().into());

/// The open analysers and decoders. They outlast builds, so that a video plays on through a reload.
#[derive(Default)]
pub(super) struct MediaInputs {
    analysers: Vec<Analyser>,
    /// Each with the number of frames by which it is behind the clock.
    video_players: Vec<(VideoPlayer, u32)>,
}

/// What one frame gets from audio and video.
#[derive(Default)]
pub(super) struct FrameMedia {
    pub levels: Levels,
    /// For each of the graph's stream sources. `None` if it could not be read.
    pub texels: Vec<Option<Arc<[u8]>>>,
}

/// Reads the media of one frame. The analysers and decoders that it does not use are closed when it is dropped.
pub(super) struct Reader<'a> {
    used: &'a mut MediaInputs,
    unused: MediaInputs,
    input: &'a FrameInput,
    /// The signal of whatever has no audio file of its own.
    heard: Option<Signal>,
    /// Whether to wait for a video's exact frame.
    waits: bool,
}

impl MediaInputs {
    pub(super) fn reader<'a>(&'a mut self, input: &'a FrameInput, heard: Option<Signal>, waits: bool) -> Reader<'a> {
        Reader { unused: std::mem::take(self), used: self, input, heard, waits }
    }

    /// The inputs of another player, whose videos go on from the same frames.
    pub(super) fn fork(&self) -> Self {
        let video_players = self.video_players.iter().map(|(player, behind)| (player.fork(), *behind)).collect();
        Self { analysers: Vec::new(), video_players }
    }

    /// Whether a video has yet to catch up with the latest frame.
    pub(super) fn is_behind(&self) -> bool {
        self.video_players.iter().any(|(player, _)| player.is_behind)
    }
}

impl Reader<'_> {
    pub(super) fn read(&mut self, sources: &[StreamSource], wants_levels: bool, errors: &mut Vec<Error>) -> FrameMedia {
        let levels = if wants_levels { self.main_analyser().levels() } else { Levels::default() };
        let texels = sources.iter().map(|source| self.texels(source).map_err(|error| errors.push(error)).ok());
        FrameMedia { levels, texels: texels.collect() }
    }

    /// The analyser of the microphone, or else of the soundtrack.
    pub(super) fn main_analyser(&mut self) -> &mut Analyser {
        self.analyser(None)
    }

    fn texels(&mut self, source: &StreamSource) -> Result<Arc<[u8]>> {
        match source {
            StreamSource::Audio(layout, clip) => Ok(audio::texels(self.analyser(clip.as_ref()), *layout).into()),
            StreamSource::Video(video, behind) => {
                let plays_it = |it: &(VideoPlayer, u32)| Arc::ptr_eq(&it.0.video, video) && it.1 == *behind;
                let open = || (VideoPlayer::new(Arc::clone(video)), *behind);
                let (player, _) =
                    find_or_open(&mut self.used.video_players, &mut self.unused.video_players, plays_it, open);
                player.frame(self.input.clock.media_time() - f64::from(*behind) / video.rate, self.waits)
            }
            StreamSource::Webcam => Ok(self.input.webcam.clone().unwrap_or_else(|| Arc::clone(&NO_WEBCAM))),
        }
    }

    /// The analyser of a sampler's own clip, or else of the microphone, or else of the soundtrack.
    fn analyser(&mut self, own: Option<&Arc<Clip>>) -> &mut Analyser {
        let signal = own.cloned().map(Signal::Clip).or_else(|| self.heard.clone());
        let signal = signal.unwrap_or_else(|| Signal::Clip(Arc::clone(&SILENCE)));
        let analyses_it = |analyser: &Analyser| analyser.analyses(&signal);
        let open = || Analyser::new(signal.clone());
        let analyser = find_or_open(&mut self.used.analysers, &mut self.unused.analysers, analyses_it, open);
        analyser.seek(self.input.clock.media_time());
        analyser
    }
}

/// The wanted item among those that this frame has used, or else among the last frame's, or else a new one.
fn find_or_open<'a, T>(
    used: &'a mut Vec<T>,
    unused: &mut Vec<T>,
    is_wanted: impl Fn(&T) -> bool,
    open: impl FnOnce() -> T,
) -> &'a mut T {
    if let Some(index) = used.iter().position(&is_wanted) {
        return &mut used[index];
    }
    used.push_mut(match unused.iter().position(&is_wanted) {
        Some(index) => unused.swap_remove(index),
        None => open(),
    })
}
