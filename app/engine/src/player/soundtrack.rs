//! What is heard: a file, or else the sketch's sound shader.

use std::ops::Range;
use std::sync::Arc;

use shadepad_sketch::error::Result;

use super::Player;
use crate::audio::Clip;

impl Player {
    /// The length of a sound shader, as on Shadertoy, unless the timeline has one.
    pub const USUAL_SOUND_SECONDS: f64 = 180.0;

    /// That of a sound shader is filled by [`Self::synthesise`], and replaced when its code or its values change.
    pub fn soundtrack(&self) -> Option<Arc<Clip>> {
        self.graph.as_ref()?.soundtrack.clone().or_else(|| Some(Arc::clone(&self.synth.as_ref()?.clip)))
    }

    /// In seconds: as the timeline says, or else that of a sound file, or else up to the last key or scene.
    pub fn length(&self) -> Option<f64> {
        let timeline = &self.state.timeline;
        let keys = timeline.last_beat().map(|beat| timeline.tempo.seconds(beat)).filter(|&seconds| seconds > 0.0);
        self.fixed_length().or(keys)
    }

    /// The length, unless it is only that of the keys so far, beyond which more are likely to come.
    pub fn fixed_length(&self) -> Option<f64> {
        self.state.timeline.length.or_else(|| Some(self.graph.as_ref()?.soundtrack.as_ref()?.seconds()))
    }

    /// Takes a sound shader a step further, without waiting. Says whether there is more to do.
    pub fn synthesise(&mut self) -> Result<bool> {
        let time = self.state.clock.time;
        self.tuned_synth().map_or(Ok(false), |synth| synth.proceed(time))
    }

    /// The soundtrack, once these seconds of it are there.
    pub(crate) fn complete_soundtrack(&mut self, seconds: Range<f64>) -> Result<Option<Arc<Clip>>> {
        self.tuned_synth().map_or(Ok(()), |synth| synth.complete(seconds))?;
        Ok(self.soundtrack())
    }

    fn tuned_synth(&mut self) -> Option<&mut super::Synth> {
        let synth = self.synth.as_mut().filter(|_| self.graph.as_ref().is_some_and(|it| it.soundtrack.is_none()))?;
        let timeline = &self.state.timeline;
        synth.follow(&self.state.values, timeline.tempo, timeline.length.unwrap_or(Self::USUAL_SOUND_SECONDS));
        Some(synth)
    }
}
