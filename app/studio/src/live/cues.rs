//! Changes to a preset at once or on the beat, and fades to it. A sketch's cue waits here too.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use shadepad_engine::Engine;
use shadepad_sketch::error::Result;
use shadepad_sketch::project::{Edit, EditSource, Preset};
use shadepad_sketch::timeline::{Cue, Tempo};

/// When a cue takes effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Start {
    #[default]
    Now,
    Beat,
    Bar,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Timing {
    pub start: Start,
    /// In seconds.
    pub fade: f64,
}

impl Timing {
    pub(super) const LONGEST_FADE: f64 = 60.0;

    /// The file that this is remembered in may have been edited.
    pub(super) fn fade(self) -> f64 {
        if self.fade > 0.0 { self.fade.min(Self::LONGEST_FADE) } else { 0.0 }
    }

    /// The beat at which a cue that is given at `beat` takes effect.
    fn due(self, beat: f64) -> f64 {
        match self.start {
            Start::Now => beat,
            Start::Beat => beat.ceil(),
            Start::Bar => (beat / Tempo::BEATS_PER_BAR).ceil() * Tempo::BEATS_PER_BAR,
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Change {
    Preset(String),
    Sketch(PathBuf),
}

struct Waiting {
    change: Change,
    /// In the sketch's seconds.
    asked_at: f64,
    due_beat: f64,
}

struct Fade {
    from: Preset,
    to: String,
    /// In the sketch's seconds.
    began: f64,
    seconds: f64,
}

/// A newer cue replaces one that is still waiting. While time stands still, cues take effect at once.
#[derive(Default)]
pub(super) struct Cues {
    waiting: Option<Waiting>,
    fade: Option<Fade>,
}

impl Cues {
    pub(super) fn waiting(&self) -> Option<&Change> {
        self.waiting.as_ref().map(|waiting| &waiting.change)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.waiting.is_some() || self.fade.is_some()
    }

    /// During a recording, a preset's cue goes to the timeline, and plays from there.
    pub(super) fn give(&mut self, change: Change, timing: Timing, engine: &mut Engine) -> Result<()> {
        let (tempo, time) = (engine.controls().timeline.tempo, engine.playback.player.input.clock.time);
        let due_beat = timing.due(tempo.beat(time));
        match change {
            Change::Preset(preset) if engine.recorder.is_armed => {
                engine.apply(Edit::AddCue(Cue::rounded(due_beat, preset, tempo.beats_in(timing.fade()))))?;
            }
            change => self.waiting = Some(Waiting { change, asked_at: time, due_beat }),
        }
        Ok(())
    }

    /// Call this before each frame. Returns a sketch whose cue is due.
    pub(super) fn update(&mut self, timing: Timing, engine: &mut Engine) -> Result<Option<PathBuf>> {
        let (clock, tempo) = (engine.playback.player.input.clock, engine.controls().timeline.tempo);
        let is_running = engine.playback.transport.is_running() && engine.sketch.plan.is_some();
        // The clock still has the last frame's time, and the frame that is due is the first on or after the beat.
        let is_due = |it: &mut Waiting| {
            !is_running || clock.time < it.asked_at || tempo.beat(clock.time + clock.delta) >= it.due_beat
        };
        match self.waiting.take_if(is_due).map(|waiting| waiting.change) {
            Some(Change::Sketch(path)) => return Ok(Some(path)),
            Some(Change::Preset(to)) if timing.fade() > 0.0 => {
                self.fade =
                    Some(Fade { from: engine.project.data().current(), to, began: clock.time, seconds: timing.fade() });
            }
            Some(Change::Preset(name)) => {
                self.fade = None;
                engine.apply(Edit::ApplyPreset(name))?;
            }
            None => {}
        }
        if let Some(fade) = self.fade.take() {
            let fraction = (clock.time - fade.began) / fade.seconds;
            let fraction = if is_running && fraction >= 0.0 { fraction.min(1.0) } else { 1.0 };
            let edit = Edit::FadeToPreset { from: fade.from.clone(), to: fade.to.clone(), fraction };
            engine.apply_from(edit, EditSource::Controller)?;
            self.fade = (fraction < 1.0).then_some(fade);
        }
        Ok(None)
    }
}
