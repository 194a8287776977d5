//! The one path of a control's value: its default, the saved value, its keyframes, a live override, and then
//! modulation.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use shaderc_core::Diagnostic;

use crate::error::{Error, Result};
use crate::model::{Camera, ConstantValues, Scope};
use crate::plan::{Control, Plan};
use crate::project::Edit;
use crate::timeline::{Timeline, Track, modulation};
use crate::values::{self, Assignment, Values};

/// A snapshot of the project's values and timeline, with the live state that is never saved.
#[derive(Clone, Default)]
pub struct Controls {
    pub values: Values,
    pub timeline: Arc<Timeline>,
    /// The keyframed controls that take their entry in `values` in spite of their keyframes.
    pub overridden: BTreeSet<String>,
    /// The triggers that fire in the next frame. They are kept apart from `values` so that they are never saved.
    triggers: Values,
    /// The values of the keyframed controls at `time`.
    keyed: Values,
    time: f64,
    /// The values of the modulated controls in the frame that was last prepared.
    modulated: Values,
}

impl Controls {
    /// What the shader gets, if that is not the control's default.
    pub fn played(&self, control: &Control) -> Option<&[f64]> {
        self.modulated.tweaked(control).or_else(|| self.tweaked(control))
    }

    /// The value before modulation, if that is not the control's default.
    pub fn tweaked(&self, control: &Control) -> Option<&[f64]> {
        self.keyed_value(control, &self.overridden).or_else(|| self.without_keyframes(control))
    }

    pub fn value<'a>(&'a self, control: &'a Control) -> &'a [f64] {
        self.tweaked(control).unwrap_or(&control.default)
    }

    pub(super) fn keyed_value(&self, control: &Control, overridden: &BTreeSet<String>) -> Option<&[f64]> {
        if overridden.contains(&control.name) { None } else { self.keyed.tweaked(control) }
    }

    /// The value that has been set or fired, whether or not keyframes hide it.
    pub fn without_keyframes(&self, control: &Control) -> Option<&[f64]> {
        if control.is_trigger() { self.triggers.tweaked(control) } else { self.values.tweaked(control) }
    }

    /// The curve that one number of a control follows, unless it is overridden.
    pub fn track(&self, control: &Control, index: usize) -> Option<&Track> {
        if self.follows_keyframes(control) { self.timeline.curve(control, index) } else { None }
    }

    pub fn follows_keyframes(&self, control: &Control) -> bool {
        control.is_adjustable && self.timeline.has_keyframes(control) && !self.overridden.contains(&control.name)
    }

    /// Whether any modulator follows audio.
    pub fn follow_audio(&self) -> bool {
        self.timeline.all_modulators().any(|(_, modulator)| modulator.source.is_audio())
    }

    /// Whether frames depend on the soundtrack or the microphone.
    pub fn needs_audio(&self, plan: &Plan) -> bool {
        plan.uses_audio_level() || plan.reads_soundtrack() || self.follow_audio()
    }

    /// What formulas see on a screen of this size.
    pub fn scope<'a>(&'a self, plan: &'a Plan, screen: [u32; 2]) -> impl Scope {
        ControlScope { controls: self, plan, screen }
    }

    /// The camera as its controls have it, before modulation.
    pub fn camera(&self, plan: &Plan) -> Camera {
        camera_with(plan, |control| self.tweaked(control))
    }

    pub fn played_camera(&self, plan: &Plan) -> Camera {
        camera_with(plan, |control| self.played(control))
    }

    /// The edits that move the camera to `camera`.
    pub fn camera_edits(&self, plan: &Plan, camera: Camera) -> Vec<Edit> {
        // An orbit that comes back to an axis misses it by a rounding error, which would fill the number's field.
        let noise = 1e-6 * Vec3::from(camera.eye).distance(camera.target.into());
        let (mut edits, clean) = (Vec::new(), |number: f32| if number.abs() < noise { 0.0 } else { f64::from(number) });
        for (numbers, control) in camera.numbers().into_iter().zip(plan.camera_controls()) {
            let numbers = Vec::from_iter(numbers.iter().copied().map(clean));
            let control = control.filter(|control| !control.is_same(self.value(control), &numbers));
            edits.extend(control.map(|control| Edit::set_control(control, &numbers)));
        }
        edits
    }

    /// Whether every control has the same value in both, at any time.
    pub fn has_same_values_as(&self, other: &Self) -> bool {
        (&self.values, &self.overridden, &self.triggers) == (&other.values, &other.overridden, &other.triggers)
            && (Arc::ptr_eq(&self.timeline, &other.timeline) || self.timeline == other.timeline)
    }

    /// Evaluates the keyframes at a time in seconds.
    pub fn animate(&mut self, plan: &Plan, time: f64) {
        self.time = time;
        self.keyed = Values::default();
        self.modulated = Values::default();
        if self.timeline.tracks.is_empty() {
            return;
        }
        for control in plan.controls.values().filter(|control| control.is_adjustable) {
            if let Some(numbers) = self.timeline.animate(control, self.values.get(control), time) {
                self.keyed.set(control, numbers);
            }
        }
    }

    /// Evaluates the modulation, after [`Self::animate`], and returns the values that it has changed.
    pub fn modulate(&mut self, plan: &Plan, audio: &mut modulation::Audio) -> &Values {
        if self.timeline.has_modulation() {
            for control in plan.settings().filter(|control| !control.is_compiled_in()) {
                if let Some(numbers) = self.timeline.modulate(control, self.value(control), self.time, audio) {
                    self.modulated.set(control, numbers);
                }
            }
        }
        &self.modulated
    }

    /// A warning for each constant that is modulated but has to stay constant, such as the size of an array.
    pub fn modulation_warnings<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = Diagnostic> {
        plan.constants().filter(|it| it.is_compiled_in() && self.timeline.is_modulated(it)).map(|control| {
            let message = format!("`{}` is not modulated, as the shader needs it to be constant", control.name);
            Error::new(message).at(plan.locate(control)).into_warning()
        })
    }

    /// Brings `requested` up to date with the constants' values. Returns whether that calls for another build.
    pub fn update_constants(&self, plan: &Plan, requested: &mut ConstantValues) -> bool {
        let is_current = |control: &Control| {
            let [wanted, known] = [self.tweaked(control), requested.numbers.get(&control.name).map(Vec::as_slice)]
                .map(|numbers| numbers.unwrap_or(&control.default).iter().map(|number| number.to_bits()));
            self.timeline.moves(control) == requested.keyframed.contains(&control.name)
                && (!control.is_compiled_in() || wanted.eq(known))
        };
        if plan.constants().all(is_current) {
            return false;
        }
        // The other values go along, as a switch or an edit may bring their constants into the code.
        requested.numbers = self.values.by_name();
        for control in plan.constants() {
            match self.tweaked(control) {
                Some(numbers) => requested.numbers.insert(control.name.clone(), numbers.into()),
                None => requested.numbers.remove(&control.name),
            };
            requested.keyframed.remove(&control.name);
            if self.timeline.moves(control) {
                requested.keyframed.insert(control.name.clone());
            }
        }
        true
    }

    /// Call this once a frame has been given the triggers.
    pub fn release_triggers(&mut self) {
        self.triggers = Values::default();
    }

    /// With `releases_edited`, an overridden control whose keyframes have changed follows them again.
    pub fn set_timeline(&mut self, plan: &Plan, timeline: Timeline, releases_edited: bool) {
        if *self.timeline == timeline {
            return;
        }
        let old = std::mem::replace(&mut self.timeline, timeline.into());
        let is_edited = |control: &Control| {
            let tracks = |index| [&old, &self.timeline].map(|timeline| timeline.track(control, index));
            (0..control.default.len()).map(tracks).any(|[old, new]| old.is_some() && old != new)
        };
        if releases_edited {
            self.overridden.retain(|name| !plan.control(name).is_some_and(is_edited));
        }
        self.animate(plan, self.time);
    }

    /// Gives a control a value in spite of any keyframes.
    pub fn override_with(&mut self, control: &Control, numbers: Vec<f64>) {
        self.values.set(control, numbers);
        self.overridden.insert(control.name.clone());
    }

    /// Overrides the controls that have curves here but no keyframes in `own`, with the values that they have at `time`.
    /// Those are the ones that follow cues. Other values, such as a preset's, can then take their place.
    pub fn hold_cues(&mut self, plan: &Plan, own: &Timeline, time: f64) {
        self.animate(plan, time);
        for control in plan.settings().filter(|control| !own.has_keyframes(control)) {
            if self.follows_keyframes(control) {
                self.override_with(control, self.value(control).into());
            }
        }
    }

    /// Makes the next frame fire a trigger.
    pub fn fire(&mut self, trigger: &Control, numbers: Vec<f64>) {
        self.triggers.set(trigger, numbers);
    }

    /// Applies a `--set` option, which may also fix a uniform that is fed. With `expects_tracks`, keyframes from
    /// elsewhere are still to come, and the value overrides those too.
    pub fn assign(&mut self, plan: &Plan, assignment: &Assignment, expects_tracks: bool) -> Result<()> {
        let (control, _) = values::find(plan, &assignment.name)?;
        let layer = if control.is_trigger() { &mut self.triggers } else { &mut self.values };
        layer.assign(plan, assignment)?;
        if expects_tracks || self.timeline.has_keyframes(control) {
            self.overridden.insert(control.name.clone());
        }
        Ok(())
    }

    /// Does the part of setting a control that is never saved: a keyframed control becomes overridden, and a trigger
    /// fires. Returns the edit for the project, with the control's whole value, unless the control is a trigger.
    ///
    /// A uniform that is fed is refused, as nothing could release it again.
    pub fn prepare_set(&mut self, plan: &Plan, assignment: &Assignment) -> Result<Option<Edit>> {
        let (control, _) = values::find(plan, &assignment.name)?;
        if !control.is_adjustable {
            return Err(Error::new(format!("`{}` has no control", control.name)));
        }
        // The other elements of an array stay as they are now, even if they come from keyframes.
        let mut values = Values::default();
        values.set(control, self.value(control).into());
        values.assign(plan, assignment)?;
        if self.keyed.tweaked(control).is_some() {
            self.overridden.insert(control.name.clone());
        }
        if control.is_trigger() {
            self.fire(control, values.get(control).into());
            return Ok(None);
        }
        Ok(Some(Edit::set_control(control, values.get(control))))
    }
}

struct ControlScope<'a> {
    controls: &'a Controls,
    plan: &'a Plan,
    screen: [u32; 2],
}

impl Scope for ControlScope<'_> {
    fn screen(&self) -> [u32; 2] {
        self.screen
    }

    fn control(&self, name: &str) -> f64 {
        self.plan.control(name).and_then(|control| self.controls.value(control).first().copied()).unwrap_or(0.0)
    }
}

fn camera_with<'a>(plan: &'a Plan, value: impl Fn(&'a Control) -> Option<&'a [f64]>) -> Camera {
    let mut camera = plan.camera;
    for (slots, control) in camera.numbers_mut().into_iter().zip(plan.camera_controls()) {
        let numbers = control.map_or(&[][..], |control| value(control).unwrap_or(&control.default));
        for (slot, &number) in slots.iter_mut().zip(numbers) {
            *slot = number as f32;
        }
    }
    camera
}
