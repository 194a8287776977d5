//! What plays in place of parts of the project's timeline, and is never saved.

use shadepad_sketch::plan::Plan;
use shadepad_sketch::project::{Edit, ProjectData};
use shadepad_sketch::timeline::{Tempo, Timeline, Tracks};

#[derive(Clone, Default, PartialEq)]
pub(super) struct Overlay {
    /// Tracks and a tempo from another program.
    pub external_tracks: Tracks,
    pub external_tempo: Option<Tempo>,
    /// A tempo such as a MIDI clock's. It takes precedence over all others.
    pub live_tempo: Option<Tempo>,
    /// A preset or another whole look has been applied by hand, and takes the place of the recorded cues.
    pub overrides_cues: bool,
}

impl Overlay {
    /// Call this before an edit is made to `data`. Cues rest when a whole look is applied, until a new one is recorded.
    pub(super) fn prepare_for(&mut self, edit: &Edit, data: &ProjectData) {
        match edit {
            Edit::AddCue(_) => self.overrides_cues = false,
            Edit::ApplyPreset(_)
            | Edit::FadeToPreset { .. }
            | Edit::BlendPresets { .. }
            | Edit::ReplaceValues(_)
            | Edit::RandomiseValues(_)
            | Edit::ResetAllValues => self.overrides_cues = data.timeline.has_cues(),
            _ => {}
        }
    }

    /// The timeline that plays.
    pub(super) fn timeline(&self, data: &ProjectData, plan: &Plan) -> Timeline {
        let own = if self.overrides_cues {
            data.timeline.with_camera_arcs(plan, &data.values)
        } else {
            data.played_timeline(plan)
        };
        let tempo = self.live_tempo.or(self.external_tempo).unwrap_or(own.tempo);
        Timeline { tempo, ..own.overlaid(&self.external_tracks) }
    }
}
