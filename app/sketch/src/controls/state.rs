//! The one path of a control's value: its default, the saved value, its keyframes, and then a live override.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::midi::{Bindings, Kind, Knob, Motion};
use crate::model::Style;
use crate::plan::{Control, Plan};
use crate::timeline::{Timeline, track_name};
use crate::values::{self, Assignment, Values};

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

    pub(super) fn without_keyframes(&self, control: &Control) -> Option<&[f64]> {
        if is_trigger(control) { self.triggers.tweaked(control) } else { self.values.tweaked(control) }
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
        for control in plan.controls.iter().filter(|control| control.is_adjustable) {
            if let Some(numbers) = self.timeline.animate(control, self.values.get(control), time) {
                self.keyed.set(control, numbers);
            }
        }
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

    /// Sets a control. If it has keyframes, it ignores them until it is taken out of [`Self::overridden`].
    pub fn set_override(&mut self, control: &Control, numbers: Vec<f64>) {
        let layer = if is_trigger(control) { &mut self.triggers } else { &mut self.values };
        layer.set(control, numbers);
        if self.keyed.tweaked(control).is_some() {
            self.overridden.insert(control.name.clone());
        }
    }

    /// Applies a `--set` option, which may also fix a uniform that is fed. With `expects_tracks`, keyframes from
    /// elsewhere are still to come, and the value overrides those too.
    pub fn assign(&mut self, plan: &Plan, assignment: &Assignment, expects_tracks: bool) -> Result<()> {
        let (control, _) = values::find(plan, &assignment.name)?;
        let layer = if is_trigger(control) { &mut self.triggers } else { &mut self.values };
        layer.assign(plan, assignment)?;
        if expects_tracks || self.timeline.animate(control, &control.default, 0.0).is_some() {
            self.overridden.insert(control.name.clone());
        }
        Ok(())
    }

    /// Sets a control by name, as its widget would. A uniform that is fed is refused, as nothing could release it.
    pub fn set_by_name(&mut self, plan: &Plan, assignment: &Assignment) -> Result<()> {
        let (control, _) = values::find(plan, &assignment.name)?;
        if !control.is_adjustable {
            return Err(Error::new(format!("`{}` has no control", control.name)));
        }
        let mut values = Values::default();
        values.set(control, self.value(control).into());
        values.assign(plan, assignment)?;
        self.set_override(control, values.get(control).into());
        Ok(())
    }

    /// Moves every number that a MIDI knob is bound to across its range. Says whether there was one.
    pub fn apply_midi(&mut self, plan: &Plan, bindings: &Bindings, motion: Motion) -> bool {
        let mut is_bound = false;
        for (control, index) in plan.numbers() {
            let hinted = control.hints.midi_control.map(|number| Knob { channel: None, kind: Kind::Control(number) });
            let knob = bindings.get(&track_name(control, index)).copied().or(hinted);
            if knob.is_some_and(|knob| knob.answers_to(motion.knob)) {
                let mut numbers = self.value(control).to_vec();
                numbers[index] = values::at_position(control, index % control.ty.components(), motion.position);
                self.set_override(control, numbers);
                is_bound = true;
            }
        }
        is_bound
    }
}

fn is_trigger(control: &Control) -> bool {
    control.hints.style == Some(Style::Trigger)
}
