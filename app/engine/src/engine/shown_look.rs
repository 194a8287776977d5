//! The look that is shown. Keyframes, cues and overrides make it differ from the saved values.

use std::borrow::Cow;

use shadepad_sketch::controls::Controls;
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::project::{Look, Preset, ProjectData};
use shadepad_sketch::timeline::Modulation;
use shadepad_sketch::values::Assignment;

use super::BeatsSet;
use super::overlay::Overlay;
use crate::playback::Playback;

/// The values and the modulators that the next frame gets, and where they come from.
#[derive(Clone, Copy)]
pub struct ShownLook<'a> {
    pub(super) plan: Option<&'a Plan>,
    pub(super) data: &'a ProjectData,
    pub(super) playback: &'a Playback,
    pub(super) overlay: &'a Overlay,
    pub(super) beats_set: &'a BeatsSet,
}

impl<'a> ShownLook<'a> {
    pub fn modulation(self) -> Cow<'a, Modulation> {
        match self.beat_within_cues() {
            Some(beat) => Cow::Owned(self.data.modulation_cued_at(beat)),
            None => Cow::Borrowed(&self.data.timeline.modulation),
        }
    }

    /// Whether this is the look of a preset: by the cues while those play, and otherwise by the saved values.
    pub fn matches_preset(self, preset: &Preset) -> bool {
        let Some(plan) = self.plan else { return false };
        if self.beat_within_cues().is_none() {
            return self.data.is_at(preset, plan);
        }
        let values = self.data.adjusted(preset.values.clone(), plan);
        let mut cued = plan.settings().filter(|control| !control.is_camera && !self.is_keyed(control));
        cued.all(|control| control.is_same(values.get(control), self.controls().value(control)))
    }

    /// The name of the preset that is shown, unless cues show one after another.
    pub fn steady_preset(self) -> Option<&'a String> {
        if self.data.timeline.has_cues() {
            return None;
        }
        self.data.presets.iter().find(|(_, preset)| self.matches_preset(preset)).map(|(name, _)| name)
    }

    /// Whether recorded cues are not playing, because a preset has been applied by hand.
    pub fn overrides_cues(self) -> bool {
        self.overlay.overrides_cues && self.data.timeline.has_cues()
    }

    /// Whether the user has set a look that no preset has, and that the cues will hide when they next play.
    pub fn will_be_hidden_by_cues(self) -> bool {
        if self.overrides_cues() {
            let mut looks = self.data.presets.values().chain(&self.data.opening);
            return !looks.any(|look| self.matches_preset(look)) || self.data.differs_from_cues_in_shared_modulators();
        }
        self.data.timeline.has_cues() && self.overridden_by_user().any(|(control, _)| !self.is_keyed(control))
    }

    /// The controls that the user has set in spite of their keyframes, each with the beat at which that was. Those that
    /// belong to a painting are left out.
    pub fn overridden_keyframes(self) -> impl Iterator<Item = (&'a Control, f64)> {
        self.overridden_by_user().filter(move |(it, _)| self.is_keyed(it) && !self.playback.is_painted_with(&it.name))
    }

    /// The controls as they would be if every override were released.
    pub fn released_controls(self) -> Controls {
        let mut controls = self.controls().clone();
        controls.overridden.clear();
        if let Some(plan) = self.plan {
            let overlay = Overlay { overrides_cues: false, ..self.overlay.clone() };
            controls.set_timeline(plan, overlay.timeline(self.data, plan), false);
        }
        controls
    }

    /// The playhead's beat, if recorded cues are playing.
    pub(super) fn beat_within_cues(self) -> Option<f64> {
        let are_playing = self.data.timeline.has_cues() && !self.overlay.overrides_cues;
        are_playing.then(|| self.controls().timeline.tempo.beat(self.playback.player.input.clock.time))
    }

    /// Whether the cues play, and are at the look of the preset that has this name.
    pub(super) fn is_cued_by(self, name: &str) -> bool {
        self.beat_within_cues().is_some_and(|beat| self.is_cued_at(beat, name))
    }

    /// What the preset of this name is to hold. If that is the one which is cued, the controls that have been set within
    /// it become its own, and are no longer adjustments of all cues.
    pub(super) fn look_to_save(self, name: &str) -> Option<Look> {
        let (plan, controls, mut values) = (self.plan?, self.controls(), self.data.values.clone());
        for control in plan.settings().filter(|control| controls.follows_keyframes(control)) {
            values.set(control, controls.value(control).into());
        }
        let was_set_within =
            |it: &Control| self.beats_set.get(&it.name).is_some_and(|&beat| self.is_cued_at(beat, name));
        let own = plan.settings().filter(|it| self.is_cued_by(name) && !self.is_keyed(it) && was_set_within(it));
        Some(Look { values, beat: self.beat_within_cues(), own_controls: own.map(|it| it.name.clone()).collect() })
    }

    /// The values of the keyframed controls that have a track which `is_wanted`.
    pub(super) fn keyed_values(self, is_wanted: impl Fn(&str) -> bool) -> Vec<Assignment> {
        let has_wanted_track =
            |it: &Control| (0..it.default.len()).any(|index| is_wanted(&self.data.timeline.name_of(it, index)));
        let keyed =
            self.plan.into_iter().flat_map(Plan::settings).filter(|it| self.is_keyed(it) && has_wanted_track(it));
        keyed.map(|it| Assignment { name: it.name.clone(), values: self.controls().value(it).into() }).collect()
    }

    fn controls(self) -> &'a Controls {
        &self.playback.player.input.controls
    }

    fn is_keyed(self, control: &Control) -> bool {
        self.data.timeline.has_keyframes(control)
    }

    fn is_cued_at(self, beat: f64, name: &str) -> bool {
        match (self.data.look_cued_at(beat), self.data.presets.get(name), self.plan) {
            (Some(cued), Some(named), Some(plan)) => self.data.look_alike([cued, named], plan),
            _ => false,
        }
    }

    fn overridden_by_user(self) -> impl Iterator<Item = (&'a Control, f64)> {
        let with_beat = move |name: &String| Some((self.plan?.control(name)?, *self.beats_set.get(name)?));
        self.controls().overridden.iter().filter_map(with_beat)
    }
}
