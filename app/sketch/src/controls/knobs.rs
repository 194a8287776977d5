//! Turns the moves of MIDI knobs into edits.

use std::collections::HashMap;

use shaderc_core::reflect::Scalar;

use super::state::Controls;
use crate::midi::{Bindings, Kind, Knob, Mode, Motion};
use crate::model::Style;
use crate::plan::{Control, Plan};
use crate::project::Edit;
use crate::timeline::track_name;
use crate::values::{at_position, position_of};

/// The steps from one end of a knob to the other.
const STEPS: f64 = 127.0;

/// Where each knob was last seen, which soft takeover needs.
#[derive(Default)]
pub struct Knobs(HashMap<Knob, f64>);

impl Knobs {
    /// The edits of every number that the knob is bound to. With `takes_over`, soft takeover is skipped.
    pub fn edits(
        &mut self,
        (plan, controls): (&Plan, &Controls),
        bindings: &Bindings,
        motion: Motion,
        takes_over: bool,
    ) -> Vec<Edit> {
        let previous = self.0.insert(motion.knob, motion.position).unwrap_or(motion.position);
        let mut edits = Vec::new();
        for control in plan.controls.values().filter(|control| control.is_adjustable) {
            let hinted = control.hints.midi_control.map(|number| Knob::new(None, Kind::Control(number)));
            let mut numbers = controls.value(control).to_vec();
            let mut has_moved = false;
            for (index, number) in numbers.iter_mut().enumerate() {
                let knob = bindings.get(&track_name(control, index)).copied().or(hinted);
                let Some(knob) = knob.filter(|knob| knob.matches(motion.knob)) else { continue };
                let component = index % control.ty.components();
                let must_wait = knob.mode == Mode::Pickup && !takes_over;
                *number = match knob.mode.steps(motion.position) {
                    Some(steps) => after_steps(control, component, *number, steps),
                    None if must_wait && !has_reached(control, component, *number, [previous, motion.position]) => {
                        continue;
                    }
                    None => at_position(control, component, motion.position),
                };
                has_moved = true;
            }
            // The release of a key must not take back a trigger that no frame has had yet.
            if has_moved && !(control.is_trigger() && numbers.iter().all(|&number| number == 0.0)) {
                edits.push(Edit::set_control(control, &numbers));
            }
        }
        edits
    }
}

/// Whether a knob that moves between two positions passes the one that gives `value`, or comes within a step of it.
fn has_reached(control: &Control, component: usize, value: f64, [from, to]: [f64; 2]) -> bool {
    let position = position_of(control, component, value);
    let is_where_it_was = control.is_same(&[value], &[at_position(control, component, from)]);
    is_where_it_was || (from.min(to) - 1.5 / STEPS..=from.max(to) + 1.5 / STEPS).contains(&position)
}

/// The value after so many clicks of an endless encoder. A click is a step of a knob, or of the control if it has any.
fn after_steps(control: &Control, component: usize, value: f64, steps: f64) -> f64 {
    let [low, high] = control.reach(component);
    let is_whole = control.ty.scalar != Scalar::Float;
    let click = match (&control.hints.style, control.hints.step.or(is_whole.then_some(1.0))) {
        (Some(Style::Menu(entries)), _) => (entries.len() as f64).recip(),
        (_, Some(step)) => return (value + steps * step).min(low.max(high)).max(low.min(high)),
        _ => STEPS.recip(),
    };
    at_position(control, component, (position_of(control, component, value) + steps * click).clamp(0.0, 1.0))
}
