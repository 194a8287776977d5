//! Where a sketch ends. That depends on who asks, if the user has given it no length.

use shadepad_sketch::timeline::Timeline;

/// All that a sketch's length can follow from. Every time is in seconds.
#[derive(Clone, Copy)]
pub struct Length<'a> {
    pub(crate) timeline: &'a Timeline,
    pub(crate) audio_file: Option<f64>,
    /// The first video, unless the sketch has audio of its own.
    pub(crate) video: Option<f64>,
    pub(crate) has_sound_shader: bool,
    pub(crate) is_simulation: bool,
}

impl Length<'_> {
    /// The seconds that a loop or an export suggests for a sketch that has no length.
    pub const SUGGESTED: f64 = 10.0;
    /// The length of a sound shader, as on Shadertoy, unless the timeline has one.
    pub const OF_SOUND_SHADER: f64 = 180.0;

    /// The timeline's length, or else the audio file's. What has been recorded so far does not count, as more may follow.
    pub fn fixed(self) -> Option<f64> {
        self.timeline.length.or(self.audio_file)
    }

    /// The fixed length, or else up to the last keyframe, scene, cue or step of the take.
    pub fn of_content(self) -> Option<f64> {
        self.fixed().or_else(|| self.timeline.end_of_content())
    }

    /// The length of an export if nothing had been recorded: the fixed length, or else the video's.
    pub fn given(self) -> Option<f64> {
        self.fixed().or(self.video)
    }

    /// An export has all of the content, and all of the video.
    pub fn to_export(self) -> Option<f64> {
        self.fixed().or_else(|| self.timeline.end_of_content().into_iter().chain(self.video).reduce(f64::max))
    }

    /// A painting has only just been finished when its take ends, so it stays unless it has a length or audio.
    pub fn to_present(self) -> Option<f64> {
        let is_painting = self.is_simulation && self.timeline.take.has_length();
        let length = if is_painting { self.fixed() } else { self.of_content() };
        length.or(self.has_sound_shader.then_some(Self::OF_SOUND_SHADER))
    }

    /// A page without audio goes on after its keyframes. A sound shader's own length is arbitrary, so it ends with them.
    pub(crate) fn of_page(self) -> Option<f64> {
        if self.has_sound_shader && self.timeline.last_beat().is_some() { self.of_content() } else { self.fixed() }
    }
}
