//! The one path of a control's value: its default, the saved value, its keyframes, and then a live override.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::midi::{Bindings, Kind, Knob, Motion};
use crate::model::{Camera, ConstantValues};
use crate::plan::{Control, Plan};
use crate::project::Edit;
use crate::timeline::{Timeline, track_name};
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
}

impl Controls {
    /// What the shader gets, if that is not the control's default.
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

    /// The camera as its controls have it.
    pub fn camera(&self, plan: &Plan) -> Camera {
        let mut camera = plan.camera;
        for (slots, control) in camera.numbers_mut().into_iter().zip(plan.camera_controls()) {
            for (slot, &number) in slots.iter_mut().zip(control.map_or(&[][..], |control| self.value(control))) {
                *slot = number as f32;
            }
        }
        camera
    }

    /// The edits that move the camera to `camera`.
    pub fn camera_edits(&self, plan: &Plan, camera: Camera) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (numbers, control) in camera.numbers().into_iter().zip(plan.camera_controls()) {
            let numbers = Vec::from_iter(numbers.iter().map(|&number| f64::from(number)));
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
        if self.timeline.tracks.is_empty() {
            return;
        }
        for control in plan.controls.values().filter(|control| control.is_adjustable) {
            if let Some(numbers) = self.timeline.animate(control, self.values.get(control), time) {
                self.keyed.set(control, numbers);
            }
        }
    }

    /// Brings `requested` up to date with the constants' values. Returns whether that calls for another build.
    pub fn update_constants(&self, plan: &Plan, requested: &mut ConstantValues) -> bool {
        let is_current = |control: &Control| {
            let [wanted, known] = [self.tweaked(control), requested.numbers.get(&control.name).map(Vec::as_slice)]
                .map(|numbers| numbers.unwrap_or(&control.default).iter().map(|number| number.to_bits()));
            self.timeline.has_keyframes(control) == requested.keyframed.contains(&control.name)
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
            if self.timeline.has_keyframes(control) {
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

    /// The edits that move every number that a MIDI knob is bound to, across that number's range.
    pub fn midi_edits(&self, plan: &Plan, bindings: &Bindings, motion: Motion) -> Vec<Edit> {
        let mut edits = Vec::new();
        for control in plan.controls.values().filter(|control| control.is_adjustable) {
            let hinted = control.hints.midi_control.map(|number| Knob { channel: None, kind: Kind::Control(number) });
            let mut numbers = self.value(control).to_vec();
            let mut is_bound = false;
            for (index, number) in numbers.iter_mut().enumerate() {
                let knob = bindings.get(&track_name(control, index)).copied().or(hinted);
                if knob.is_some_and(|knob| knob.matches(motion.knob)) {
                    *number = values::at_position(control, index % control.ty.components(), motion.position);
                    is_bound = true;
                }
            }
            if is_bound {
                edits.push(Edit::set_control(control, &numbers));
            }
        }
        edits
    }
}
