//! The steps of a simulation, and the gestures in each, as its rate and its takes give them.

use shadepad_sketch::gestures::Gestures;
use shadepad_sketch::model::Schedule;
use shadepad_sketch::plan::Plan;
use shadepad_sketch::timeline::{TIME_EPSILON, Take, Tick, Timeline};

use super::clock::Clock;
use crate::render::Passes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SimulationStep {
    /// It counts from 0, and shaders get it as the frame number.
    pub number: u32,
    pub tick: Tick,
}

impl SimulationStep {
    pub(crate) fn time(self) -> f64 {
        self.tick.time
    }

    /// Whether a frame at `time` shows the result of this step, or of a later one.
    pub(crate) fn is_due_by(self, time: f64) -> bool {
        self.tick.time <= time + TIME_EPSILON
    }

    pub(crate) fn is_at(self, time: f64) -> bool {
        (self.tick.time - time).abs() <= TIME_EPSILON
    }

    pub(crate) fn clock(self) -> Clock {
        let delta = f64::from(self.tick.delta);
        Clock {
            time: self.tick.time,
            shutter_offset: 0.0,
            delta,
            frame: self.number,
            rate: (1e3 / delta).round() / 1e3,
        }
    }

    /// The passes to draw if nobody sees the step, and the next is at `next`. Besides the simulation, these are the
    /// passes whose result stays: those that run once, and a scene in its last frame.
    pub(crate) fn unseen_passes(self, next: f64, plan: &Plan, timeline: &Timeline) -> Passes {
        let mut once = plan.passes().iter().filter(|pass| pass.desc.schedule == Schedule::Once);
        let is_first_run = self.number == 0 && once.any(|pass| Passes::Display.include(plan, &pass.desc.name));
        if is_first_run || timeline.has_scene_end([self.tick.time, next]) { Passes::Unseen } else { Passes::Simulation }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Script<'a> {
    /// Where both have a clip, the second counts.
    pub takes: [&'a Take; 2],
    /// The steps in a second, where no take says otherwise.
    pub rate: f64,
    /// The time of step 0.
    pub origin: f64,
}

impl Script<'_> {
    /// With `None`, step 0.
    pub(crate) fn step_after(&self, previous: Option<SimulationStep>) -> SimulationStep {
        let time = self.time_of(previous);
        let regular = match previous {
            Some(_) => Tick::regular_after(time, self.rate),
            None => Tick::new(self.origin, self.rate.recip()),
        };
        let tick = self.takes.iter().fold(regular, |own, take| take.tick_after(time, own, self.rate));
        SimulationStep { number: previous.map_or(0, |step| step.number.wrapping_add(1)), tick }
    }

    /// With `None`, the time one step before the origin.
    pub(crate) fn time_of(&self, step: Option<SimulationStep>) -> f64 {
        step.map_or(self.origin - self.rate.recip(), SimulationStep::time)
    }

    /// `None` before the first clip.
    pub(crate) fn gestures(&self, tick: Tick) -> Option<Gestures> {
        let latest_input = |take: &Take| take.clip_before(tick.time).map_or(f64::MIN, |clip| clip.end().min(tick.time));
        let [first, second] = self.takes;
        if latest_input(first) > latest_input(second) + TIME_EPSILON { first } else { second }.gestures(tick)
    }
}
