//! What the timeline panel shows.

use shadepad_engine::Engine;
use shadepad_engine::playback::Playback;
use shadepad_sketch::controls::Controls;
use shadepad_sketch::plan::{Plan, is_user_defined};
use shadepad_sketch::project::ProjectData;
use shadepad_sketch::timeline::{Timeline, Tracks};

/// The seconds that are shown while the sketch has no length, or only that of a few keyframes.
const DEFAULT_SECONDS: f64 = 16.0;

pub(super) struct TimelineModel<'a> {
    pub plan: &'a Plan,
    pub data: &'a ProjectData,
    /// The project's timeline, which is the one that can be edited.
    pub timeline: &'a Timeline,
    /// GNU Rocket's tracks, which take the place of the project's.
    pub external: &'a Tracks,
    pub playback: &'a Playback,
    pub is_recording: bool,
    pub overrides_cues: bool,
}

impl<'a> TimelineModel<'a> {
    /// `None` until the sketch has compiled.
    pub(super) fn of(engine: &'a Engine) -> Option<Self> {
        Some(Self {
            plan: engine.sketch.plan.as_deref()?,
            data: engine.project.data(),
            timeline: &engine.project.data().timeline,
            external: engine.external_tracks(),
            playback: &engine.playback,
            is_recording: engine.recorder.is_armed,
            overrides_cues: engine.shown_look().overrides_cues(),
        })
    }

    pub(super) fn controls(&self) -> &'a Controls {
        &self.playback.player.input.controls
    }

    /// The time of the playhead, in seconds.
    pub(super) fn time(&self) -> f64 {
        self.playback.player.input.clock.time
    }

    pub(super) fn has_logged_gestures(&self) -> bool {
        self.playback.logged_input().has_gestures()
    }

    /// Hovering alone does not give the take a row.
    pub(super) fn has_take_row(&self) -> bool {
        let logged = self.playback.logged_input();
        !self.timeline.take.is_empty() || if self.is_recording { logged.has_gestures() } else { logged.has_presses() }
    }

    /// The passes that get a row. A pass that has gone keeps its row while it has spans, so that they can be deleted.
    pub(super) fn passes(&self) -> Vec<String> {
        let passes = self.plan.passes().iter().filter(|pass| pass.is_in_frame()).map(|pass| &pass.desc);
        let own = passes.filter(|pass| is_user_defined(&pass.name) && pass.transition_of.is_none());
        let mut names = Vec::from_iter(own.map(|pass| pass.name.clone()));
        let gone = Vec::from_iter(self.timeline.scenes.keys().filter(|name| !names.contains(name)).cloned());
        names.extend(gone);
        if names.len() > 1 || !self.timeline.scenes.is_empty() { names } else { Vec::new() }
    }

    /// The seconds that the timeline covers. They include keyframes and scenes that lie past the end.
    pub(super) fn duration(&self) -> f64 {
        let player = &self.playback.player;
        let least = if player.first_video().is_some() { 0.0 } else { DEFAULT_SECONDS };
        let last_key = self.timeline.last_time().unwrap_or(0.0);
        player.length().fixed().unwrap_or(player.length().to_export().unwrap_or(0.0).max(least)).max(last_key)
    }
}
