//! The one path of a parameter's value: its default, what was saved or set, its keys, and then live control.

use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::midi::{Bindings, Kind, Knob, Motion};
use shadepad_sketch::plan::{Control, Plan};
use shadepad_sketch::timeline::{Timeline, track_name};
use shadepad_sketch::values::{self, Assignment, Values};

use super::State;

impl State {
    /// What the shader gets in place of the default, as of the latest frame.
    pub fn tweaked(&self, control: &Control) -> Option<&[f64]> {
        let keyed = self.keyed.tweaked(control).filter(|_| !self.overridden.contains(&control.name));
        keyed.or_else(|| self.values.tweaked(control))
    }

    pub fn value<'a>(&'a self, control: &'a Control) -> &'a [f64] {
        self.tweaked(control).unwrap_or(&control.default)
    }

    /// Works out the keyed values for the clock's time.
    pub(super) fn animate(&mut self, plan: &Plan) {
        self.keyed = Values::default();
        for control in plan.controls.iter().filter(|it| it.is_adjustable && !self.timeline.tracks.is_empty()) {
            if let Some(numbers) = self.timeline.animate(control, self.values.get(control), self.clock.time) {
                self.keyed.set(control, numbers);
            }
        }
    }

    /// Plays `timeline` from now on, and says whether it is another. With `releases`, a parameter whose keys have been
    /// edited follows them again.
    pub fn follow(&mut self, plan: &Plan, timeline: Timeline, releases: bool) -> bool {
        if *self.timeline == timeline {
            return false;
        }
        let old = std::mem::replace(&mut self.timeline, timeline.into());
        let is_edited = |control: &Control| {
            let tracks = |index| [&old, &self.timeline].map(|timeline| timeline.track(control, index));
            (0..control.default.len()).map(tracks).any(|[old, new]| old.is_some() && old != new)
        };
        self.overridden.retain(|name| !(releases && plan.control(name).is_some_and(is_edited)));
        self.animate(plan);
        true
    }

    /// Gives a parameter a value that holds until it is taken out of [`Self::overridden`], if it has keys.
    pub fn set_override(&mut self, control: &Control, numbers: Vec<f64>) {
        self.values.set(control, numbers);
        self.overridden.extend(self.keyed.tweaked(control).map(|_| control.name.clone()));
    }

    /// From the command line. `expects_keys` says that tracks from elsewhere are still to come.
    pub(crate) fn assign(&mut self, plan: &Plan, assignment: &Assignment, expects_keys: bool) -> Result<()> {
        let control = self.values.assign(plan, assignment)?;
        let is_keyed = expects_keys || self.timeline.animate(control, &control.default, 0.0).is_some();
        self.overridden.extend(is_keyed.then(|| control.name.clone()));
        Ok(())
    }

    /// As its control would set it. A uniform that is fed has none, and nothing could release it.
    pub fn steer(&mut self, plan: &Plan, assignment: &Assignment) -> Result<()> {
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

    /// Moves every number that the knob is bound to across its range. Says whether there was one.
    pub fn turn(&mut self, plan: &Plan, bindings: &Bindings, motion: Motion) -> bool {
        let is_moved = |&(control, index): &(&Control, usize)| {
            let hinted = control.hints.midi_control.map(|number| Knob { channel: None, kind: Kind::Control(number) });
            let knob = bindings.get(&track_name(control, index)).copied().or(hinted);
            knob.is_some_and(|knob| knob.answers_to(motion.knob))
        };
        let moved = Vec::from_iter(plan.numbers().filter(is_moved));
        for &(control, index) in &moved {
            let mut numbers = self.value(control).to_vec();
            numbers[index] = values::at_position(control, index % control.ty.components(), motion.position);
            self.set_override(control, numbers);
        }
        !moved.is_empty()
    }
}
