//! The one path of a parameter's value: its default, what was saved or set, its keys, and then live control.

use super::{Assignment, State, Values};
use crate::control::midi::{Bindings, Kind, Knob, Motion};
use crate::fault::Result;
use crate::plan::{Parameter, Plan};
use crate::timeline::track_name;

impl State {
    /// What the shader gets in place of the default, as of the latest frame.
    pub(crate) fn tweaked(&self, parameter: &Parameter) -> Option<&[f64]> {
        let keyed = self.keyed.tweaked(parameter).filter(|_| !self.seized.contains(&parameter.name));
        keyed.or_else(|| self.values.tweaked(parameter))
    }

    pub(crate) fn value<'a>(&'a self, parameter: &'a Parameter) -> &'a [f64] {
        self.tweaked(parameter).unwrap_or(&parameter.default)
    }

    /// Works out the keyed values for the clock's time.
    pub(super) fn animate(&mut self, plan: &Plan) {
        self.keyed = Values::default();
        for parameter in plan.parameters.iter().filter(|it| it.has_control && !self.timeline.tracks.is_empty()) {
            if let Some(numbers) = self.timeline.animate(parameter, self.values.get(parameter), self.clock.time) {
                self.keyed.set(parameter, numbers);
            }
        }
    }

    /// Gives a parameter a value that holds until it is taken out of [`Self::seized`], if it has keys.
    pub(crate) fn seize(&mut self, parameter: &Parameter, numbers: Vec<f64>) {
        self.values.set(parameter, numbers);
        self.seized.extend(self.keyed.tweaked(parameter).map(|_| parameter.name.clone()));
    }

    /// From the command line or from OSC.
    pub(crate) fn assign(&mut self, plan: &Plan, assignment: &Assignment) -> Result<()> {
        let parameter = self.values.assign(plan, assignment)?;
        let is_keyed = self.timeline.animate(parameter, &parameter.default, 0.0).is_some();
        self.seized.extend(is_keyed.then(|| parameter.name.clone()));
        Ok(())
    }

    /// Moves every number that the knob is bound to across its range. Says whether there was one.
    pub(crate) fn turn(&mut self, plan: &Plan, bindings: &Bindings, motion: Motion) -> bool {
        let is_moved = |&(parameter, index): &(&Parameter, usize)| {
            let hinted = parameter.hints.midi_control.map(|number| Knob { channel: None, kind: Kind::Control(number) });
            let knob = bindings.get(&track_name(parameter, index)).copied().or(hinted);
            knob.is_some_and(|knob| knob.answers_to(motion.knob))
        };
        let moved = Vec::from_iter(plan.numbers().filter(is_moved));
        for &(parameter, index) in &moved {
            let mut numbers = self.value(parameter).to_vec();
            numbers[index] = super::mix::at_position(parameter, index % parameter.ty.components(), motion.position);
            self.seize(parameter, numbers);
        }
        !moved.is_empty()
    }
}
